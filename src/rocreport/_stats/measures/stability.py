"""Bands of scores, and how far the cases have moved among them (the population stability index)."""

from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from rocreport._record.format import Baseline, Estimate
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import Floats, Scores
from rocreport._stats.curves.rules import rules_flagging
from rocreport._stats.curves.tally import Tally

BANDS = 10
#: A score with at most this many distinct values has a band for each.
MOST_VALUES_AS_BANDS = 25
#: With fewer cases than this to a band, on average, PSI is mostly noise.
FEWEST_TO_A_BAND = 30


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
    """Ascending cuts between bands: at each distinct score if they are few, else at deciles."""
    few = tally.few_distinct(MOST_VALUES_AS_BANDS)
    rules = rules_flagging(tally, _deciles(tally, balance) if few is None else few[:-1])
    return sorted(rule.threshold for rule in rules if rule.threshold is not None)


def _deciles(tally: Tally, balance: Balance) -> Scores:
    """The scores that come nearest to flagging each tenth of the cases. No tie is split."""
    per_tp, per_fp = map(float, balance.per_case)

    def flagged(scores: Scores) -> Floats:
        return per_tp * tally.positives.at_least(scores) + per_fp * tally.negatives.at_least(scores)

    tenths, near = np.arange(1, BANDS) / BANDS, []
    for scores in (side.ascending for side in tally.classes if side.total):
        # Bisect for the last score that flags more than each tenth, and the first that does not.
        low, high = np.zeros(len(tenths), int), np.full(len(tenths), len(scores) - 1)
        while (high - low > 1).any():
            is_over = flagged(scores[middle := (low + high) // 2]) > tenths
            low, high = np.where(is_over, middle, low), np.where(is_over, high, middle)
        near += [scores[low], scores[high]]
    candidates = np.unique(np.concatenate(near))[::-1]
    candidates = candidates[candidates > tally.extent[0]]
    return candidates[nearest_deciles(flagged(candidates))]


def nearest_deciles(shares: Floats) -> list[int]:
    """The indices of the shares that lie nearest to each tenth."""
    tenths = np.arange(1, BANDS) / BANDS if len(shares) else ()
    return sorted({int(np.abs(shares - tenth).round(12).argmin()) for tenth in tenths})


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


def psi_of(volume: Volume, labelled: Tally, balance: Balance, baseline: Baseline) -> Estimate:
    """PSI over the grades if both sides have them, and otherwise over the baseline's bands."""
    tally, balance = counted_in(volume, labelled, balance)
    if not sum(tally.size):
        return Estimate(None, reason="no_cases")
    if volume.grades is not None and baseline.grades:
        ours, theirs = (
            grade_shares(volume.grades, balance),
            dict(zip(baseline.grades, baseline.grade_shares, strict=True)),
        )
        names = sorted(
            name for name in ours.keys() | theirs.keys() if ours.get(name) or theirs.get(name)
        )
        shares, expected = ([each.get(name, 0.0) for name in names] for each in (ours, theirs))
    elif baseline.shares:
        shares, expected = band_shares(tally, balance, baseline.cuts), list(baseline.shares)
    else:
        return Estimate(None, reason="no_reference")
    if min(volume.observations, baseline.cases) < FEWEST_TO_A_BAND * len(shares):
        return Estimate(None, reason="few_cases")
    return Estimate(psi(shares, volume.observations, expected, baseline.cases), reason="no_method")


def psi(shares: Sequence[float], cases: int, expected: Sequence[float], of: int) -> float:
    """PSI of `shares`, from so many `cases`, against the `expected` ones, from `of` cases.

    A band that is empty on one side counts as half a case there.
    """
    pairs = (
        (a or 0.5 / cases, e or 0.5 / of) for a, e in zip(shares, expected, strict=True) if a or e
    )
    return sum((a - e) * log(a / e) for a, e in pairs)
