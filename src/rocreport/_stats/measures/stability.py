"""Bands of scores, and how far the cases have moved among them (the population stability index)."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import count, pairwise
from math import log
from typing import Any, NamedTuple

import numpy as np

from rocreport._record.format import Baseline, Estimate, ShiftBand
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import Floats, Scores
from rocreport._stats.curves.rules import rules_flagging
from rocreport._stats.curves.tally import Tally

BANDS = 10
#: A score with at most this many distinct values has a band for each.
MOST_VALUES_AS_BANDS = 25
#: With fewer cases than this to a band, on average, PSI is mostly noise.
FEWEST_TO_A_BAND = 30
#: A score with many values needs so many bands. With fewer, a shift within one would go unseen.
FEWEST_BANDS = 3
_TENTHS = np.arange(1, BANDS) / BANDS


class Volume(NamedTuple):
    """All the cases of a slice, for the numbers that need no outcome.

    In `tally`, those whose outcome is not known yet are among the negatives. `grades` has each
    grade's positives, negatives and cases with no outcome.
    `are_probabilities` is about the scores of the whole dataset.
    """

    tally: Tally
    grades: Mapping[str, tuple[float, float, float]] | None = None
    are_probabilities: bool = False

    @property
    def observations(self) -> int:
        """The cases that were observed: with weights, the rows."""
        return sum(self.tally.observed)


def natural_cuts(tally: Tally, balance: Balance) -> list[float]:
    """Ascending cuts between bands: at each distinct score if they are few, else at quantiles."""
    few = tally.few_distinct(MOST_VALUES_AS_BANDS)
    scores, ties = _Quantiles(tally, balance).cuts() if few is None else (few[:-1], few[:0])
    cuts = [rule.threshold for rule in rules_flagging(tally, scores)]
    cuts += (_just_past(tally, tie) for tie in ties)
    return sorted({cut for cut in cuts if cut is not None})


def _just_past(tally: Tally, tie: Any) -> float | None:
    """A short threshold right above a tie, so that later scores beside it are not in its band."""
    if (above := tally.next_above(tie)) == np.inf:
        return None
    start = Decimal(str(tie))
    steps = (Decimal(10) ** n for n in count((Decimal(str(above)) - start).adjusted() - 6))
    cuts = (float(start + step) for step in steps)
    return tally.as_given(min(next(cut for cut in cuts if type(tie)(cut) > tie), float(above)))


class _Quantiles(NamedTuple):
    """Finds the scores that flag given shares of the cases. No tie is split."""

    tally: Tally
    balance: Balance

    def cuts(self) -> tuple[Scores, Scores]:
        """The scores at which bands start, and the ties that swallow several deciles.

        Such a tie gets a band of its own. Each stretch of other scores is then cut at its own
        quantiles, into its part of the remaining bands, as far as those keep enough cases.
        """
        near = self._near(_TENTHS)
        ends = self._flagged(near, "above"), self._flagged(near)
        swallowed = (ends[0][:, None] < _TENTHS) & (ends[1][:, None] >= _TENTHS)
        is_large = swallowed.sum(axis=1) > 1
        if not is_large.any():
            return self._nearest(near, _TENTHS), near[:0]
        ties = near[is_large]
        starts, stops = np.r_[0, ends[1][is_large]], np.r_[ends[0][is_large], 1]
        widths, cases = (stops - starts).round(12), sum(self.tally.observed)
        spare = (BANDS - len(ties)) * widths / (widths.sum() or 1)
        bands = (np.minimum(spare, widths * cases / FEWEST_TO_A_BAND) + 1e-6).astype(int)
        spans = zip(starts, stops, bands, strict=True)
        inner = np.concatenate([np.linspace(start, stop, n + 1)[1:-1] for start, stop, n in spans])
        return np.union1d(ties, self._nearest(self._near(inner), inner)), ties

    def _flagged(self, scores: Scores, how: str = "at_least") -> Floats:
        pairs = zip(self.tally.classes, self.balance.per_case, strict=True)
        shares: Floats = np.sum([float(w) * getattr(side, how)(scores) for side, w in pairs], 0)
        return shares.round(12)

    def _near(self, shares: Floats) -> Scores:
        """The scores on either side of each share, highest first."""
        near = []
        for scores in (side.ascending for side in self.tally.classes if side.total):
            low, high = np.zeros(len(shares), int), np.full(len(shares), len(scores) - 1)
            while (high - low > 1).any():
                is_over = self._flagged(scores[middle := (low + high) // 2]) > shares
                low, high = np.where(is_over, middle, low), np.where(is_over, high, middle)
            near += [scores[low], scores[high]]
        return np.unique(np.concatenate(near))[::-1]

    def _nearest(self, near: Scores, shares: Floats) -> Scores:
        candidates = near[near > self.tally.extent[0]]
        return candidates[nearest_to(self._flagged(candidates), shares)]


def nearest_to(shares: Floats, wanted: Floats = _TENTHS) -> list[int]:
    """The indices of the shares that lie nearest to each wanted one; by default, to each tenth."""
    return sorted({int(np.abs(shares - w).round(12).argmin()) for w in wanted if len(shares)})


def band_shares(tally: Tally, balance: Balance, cuts: Sequence[float]) -> list[float]:
    """The share of all cases in each band, from low scores to high."""
    step = -1 if tally.lower_is_positive else 1
    inner = [-np.inf, *(tally.as_given(cut) for cut in cuts[::step]), np.inf]
    cases = [np.diff(side.cases_before(side.position(inner))) for side in tally.classes]
    shares: Floats = np.array([*map(float, balance.per_case)]) @ cases
    return [float(share) for share in shares.clip(max=1)[::step]]


def grade_shares(
    grades: Mapping[str, tuple[float, float, float]], balance: Balance
) -> dict[str, float]:
    """Each grade's share of the cases that `counted_in` gives this balance for."""
    per_positive, per_other = map(float, balance.per_case)
    return {
        name: min(per_positive * p + per_other * (n if balance.prevalence else n + pending), 1.0)
        for name, (p, n, pending) in grades.items()
    }


def counted_in(volume: Volume, labelled: Tally, balance: Balance) -> tuple[Tally, Balance]:
    """The cases that fill the bands. A stated prevalence can weigh only those with an outcome."""
    return (
        (labelled, balance) if balance.prevalence else (volume.tally, Balance(*volume.tally.size))
    )


def shift_of(
    volume: Volume, labelled: Tally, balance: Balance, baseline: Baseline
) -> tuple[Estimate, tuple[ShiftBand, ...]]:
    """PSI, and the bands that add up to it. They are the grades, if both sides have them.

    A band that is empty on one side counts as half a case there.
    """
    tally, balance = counted_in(volume, labelled, balance)
    if not sum(tally.size):
        return Estimate(None, reason="no_cases"), ()
    bands: list[tuple[str | None, float | None, float | None, float, float]]
    if volume.grades is not None and baseline.grades:
        ours = grade_shares(volume.grades, balance)
        theirs = dict(zip(baseline.grades, baseline.grade_shares, strict=True))
        names = sorted(name for name in {*ours, *theirs} if ours.get(name) or theirs.get(name))
        bands = [(name, None, None, ours.get(name, 0.0), theirs.get(name, 0.0)) for name in names]
    elif baseline.shares:
        spans, shares = (
            pairwise([None, *baseline.cuts, None]),
            band_shares(tally, balance, baseline.cuts),
        )
        bands = [
            (None, *span, a, e) for span, a, e in zip(spans, shares, baseline.shares, strict=True)
        ]
    else:
        return Estimate(None, reason="no_reference"), ()
    if min(volume.observations, baseline.cases) < FEWEST_TO_A_BAND * len(bands):
        return Estimate(None, reason="few_cases"), ()
    if len(bands) == 1 or (baseline.is_too_tied and bands[0][0] is None):
        return Estimate(None, reason="few_bands"), ()

    def term(share: float, expected: float) -> float:
        a, e = share or 0.5 / volume.observations, expected or 0.5 / baseline.cases
        return (a - e) * log(a / e) if share or expected else 0.0

    parts = tuple(ShiftBand(*band, term(*band[3:])) for band in bands)
    return Estimate(sum(part.psi for part in parts), reason="no_method"), parts
