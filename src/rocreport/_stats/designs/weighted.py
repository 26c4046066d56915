"""The design for a sample with sampling weights.

A unit is what was drawn independently: a row here, and a cluster in the subclass `Clustered`. Every
variance is found by adding up what each unit contributes to the estimate's error.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, log, sqrt
from sys import float_info
from typing import Any

import numpy as np
from scipy.special import betainc, stdtr, stdtrit

from rocreport._record.format import DatasetSummary, Estimate
from rocreport._stats.curves.areas import Auc
from rocreport._stats.curves.cost import Cost
from rocreport._stats.curves.exact import Floats, Integers, Scores, dot
from rocreport._stats.curves.rules import Bound, Cutoff
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.designs.design import Influence, Part, Rechoice, Rows, parts
from rocreport._stats.designs.sampled import Sampled
from rocreport._stats.inference import bootstrap, grouped, intervals
from rocreport._stats.inference.cells import FOLDS
from rocreport._stats.inference.paired import Difference

# A variance this far under that of independent cases is rounding error.
_NOTHING = 1e-10
# For `_most_cases`: how many rows give the mean weight at a class's edge, and how many times
# heavier the rows beyond it must be to count as sampled more thinly.
_EDGE, _HEAVIER = 30, 2


@dataclass(frozen=True)
class Weighted(Sampled):
    #: Each row's fold, kept for a model's next aim, since dealing many units is slow.
    _folds: dict[Tally, list[Integers]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def lone_sums(self, tally: Tally, side: ClassScores, values: Floats) -> Floats:
        """Add up `values` by unit, given one for each row in the order of the sorted scores.

        The order of the resulting units may differ between models; `summed` keeps it the same.
        """
        return values

    def summed(self, tally: Tally, side: ClassScores, values: Floats) -> Floats:
        """Add up `values` by unit, given one for each row in the order of the input."""
        return values

    def units(self, tally: Tally) -> int:
        return sum(len(side.rows) for side in tally.classes)

    def unit_of(self, tally: Tally) -> list[Integers]:
        """Each row's unit, by class."""
        return np.split(np.arange(self.units(tally)), [len(tally.positives.rows)])

    def crossed(self, positives: Floats, negatives: Floats) -> float:
        """The sum over the units of the two classes' errors multiplied; 0 if each unit is a row."""
        return 0.0

    def spread(self, tally: Tally, part: Rows, rest: Rows, share: float) -> tuple[float, float]:
        """Two sums over the units for a share: of squared residuals, and of squared weights."""
        first, second = _squares(part), _squares(rest)
        return (1 - share) ** 2 * first + share**2 * second, first + second

    def tail_spread(self, tally: Tally, side: ClassScores, rows: Any, wrong: Floats) -> Floats:
        """The sum of squared residuals of a class's rate, as a rule gets more of `rows` wrong.

        Entry i is for getting the first i + 1 of them wrong, which are the share `wrong[i]`.
        """
        taken, every = np.cumsum(side.weights[rows] ** 2), _squares(_whole(side))
        squares: Floats = (1 - wrong) ** 2 * taken + wrong**2 * (every - taken)
        return squares

    def effective(self, tally: Tally) -> tuple[float, float]:
        sizes = [self._sizes(tally, *parts(s, -np.inf))[2] if s.total else 0 for s in tally.classes]
        return sizes[0], sizes[1]

    def described(self, summary: DatasetSummary, tally: Tally) -> DatasetSummary:
        positives, negatives = self.effective(tally)
        summary = super().described(summary, tally)
        return replace(summary, effective_positives=positives, effective_negatives=negatives)

    def trials(self, tally: Tally, part: Rows, rest: Rows) -> float:
        """The effective sample size of a share, reduced if units are few (Korn and Graubard)."""
        _, cases, units = self._sizes(tally, part, rest)
        return cases * (intervals.z_value(self.confidence) / self._t(units)) ** 2

    def share(self, tally: Tally, part: Rows, rest: Rows) -> Estimate:
        if (total := part.cases + rest.cases) == 0:
            return intervals.UNDEFINED
        variance, cases, units = self._sizes(tally, part, rest)
        limits = intervals.wilson(
            part.cases / total * cases, cases, self.confidence, self._t(units)
        )
        return replace(limits, value=part.cases / total, se=sqrt(variance))

    def _sizes(self, tally: Tally, part: Rows, rest: Rows) -> tuple[float, float, float]:
        """A share's variance, its effective sample size, and Kish's effective number of units."""
        total, count = float(part.cases + rest.cases), self.units(tally)
        share = part.cases / total
        residuals, totals = self.spread(tally, part, rest, share)
        variance, units = count / max(count - 1, 1) * residuals / total**2, total**2 / totals
        cases = _cases(np.float64(share), np.float64(variance), _kish(tally, part, rest), units)
        is_class = isinstance(part, Part) and isinstance(rest, Part) and part.side is rest.side
        most = _most_cases(tally, part.pieces[0].side) if is_class else inf
        return variance, min(float(cases), most), units

    def _t(self, units: float) -> float:
        return float(stdtrit(max(units - 1, 1), (1 + self.confidence) / 2))

    def linearised(self, tally: Tally, influences: Sequence[Influence]) -> tuple[float, float]:
        sums = [
            self.lone_sums(tally, side, np.repeat(values, np.diff(bounds)) * side.weights)
            for side, (values, bounds) in zip(tally.classes, influences, strict=True)
        ]
        return sqrt(self._variance(tally, sums) or 0), self._t(min(self.effective(tally)))

    def working_share(self, tally: Tally, side: ClassScores, bound: Bound) -> Fraction | None:
        """The least share whose lower confidence limit meets the target, or None.

        It starts from the rule that gets the whole class right, and gives up cases until the limit
        would fall short.
        """
        due = float(bound.due)
        step = -1 if bound.side else 1
        scores, wrong = side.ascending[::step], np.cumsum(side.weights[::step]) / side.total
        reach = min(int(wrong.searchsorted(1 - due, "right")), len(scores) - 1)
        rows = np.arange(len(scores))[::step][:reach]
        # A rule can stop only where the score changes.
        stops = np.flatnonzero(scores[:reach] != scores[1 : reach + 1])
        count, everything = self.units(tally), parts(side, -np.inf)
        squares = self.tail_spread(tally, side, rows, wrong[:reach])[stops]
        variance = np.r_[0, squares] * count / max(count - 1, 1) / float(side.total) ** 2
        right, units = 1 - np.r_[0, wrong[stops]], self._sizes(tally, *everything)[2]
        cases = _cases(right, variance, _kish(tally, *everything), units)
        cases = np.minimum(cases, _most_cases(tally, side))
        # Hoeffding's bound settles most rules cheaply; only the others need the exact test.
        holds = 2 * cases * (right - due) ** 2 >= -log(1 - self.confidence)
        chance = betainc((right * cases)[~holds], ((1 - right) * cases + 1)[~holds], due)
        holds[~holds] = chance <= 1 - self.confidence
        if not (passed := int(np.r_[holds, False].argmin())):
            return None
        given_up = int(np.r_[0, stops + 1][passed - 1])
        kept = (0, len(scores) - given_up) if bound.side else (given_up, len(scores))
        return Fraction(Part(side, *kept).cases, side.total)

    def auc(self, tally: Tally, auc: Auc) -> Estimate:
        placed = zip(tally.classes, _placed(tally, float(auc.value)), strict=True)
        variance = self._variance(tally, [self.lone_sums(tally, *each) for each in placed])
        exact = None if variance is None else Fraction(variance if 0 < auc.value < 1 else 0)
        units = min(*self.effective(tally), *(_most_cases(tally, side) for side in tally.classes))
        return intervals.auc_interval(Auc(auc.value, exact), self.confidence, self._t(units))

    def _auc_errors(self, tally: Tally, auc: float) -> list[Floats]:
        """What each unit adds to the AUC's error, for each class, in one order for all models."""
        errors = []
        for side, placed in zip(tally.classes, _placed(tally, auc), strict=True):
            in_order = np.empty_like(placed)
            in_order[side.order] = placed
            errors.append(self.summed(tally, side, in_order))
        return errors

    def _variance(self, tally: Tally, errors: Sequence[Floats]) -> float | None:
        """Obuchowski's variance from each class's errors, or None if a class has a single unit."""
        held = [self.units_holding(tally, side) for side in tally.classes]
        if min(held) < 2:
            return None
        own = sum(k / (k - 1) * dot(e, e) for k, e in zip(held, errors, strict=True))
        count = self.units(tally)
        variance = own + 2 * count / (count - 1) * self.crossed(errors[0], errors[1])
        return variance if variance > _NOTHING * own and own > 1e-28 else 0.0

    def units_holding(self, tally: Tally, side: ClassScores) -> int:
        return len(side.rows)

    def auc_gaps(
        self, tallies: Sequence[Tally], aucs: Sequence[Fraction], pairs: Sequence[tuple[int, int]]
    ) -> list[Difference]:
        errors = [self._auc_errors(t, float(auc)) for t, auc in zip(tallies, aucs, strict=True)]
        units, gaps = min(self.effective(tallies[0])), []
        for a, b in pairs:
            variance = self._variance(tallies[0], [errors[a][s] - errors[b][s] for s in (0, 1)])
            gaps.append(self._test(float(aucs[a] - aucs[b]), variance, units))
        return gaps

    def rule_gaps(
        self, pair: Sequence[Tally], rules: Sequence[Cutoff], cost: Cost | None
    ) -> list[Difference]:
        """The differences between two fixed rules in TPR, FPR and any cost, with Wald tests.

        As with independent cases, one case is added to each kind of disagreement.
        """
        tally, units = pair[0], self.effective(pair[0])
        values, errors, padding, differ = [], [], [], []
        for a, b in zip(*(t.classes for t in pair), strict=True):
            with np.errstate(over="ignore"):
                signs = (a.rows >= rules[0].cut).astype(np.int8) - (b.rows >= rules[1].cut)
            weights = np.ones(len(signs), np.int64) if a.counts is None else a.counts
            values.append(int(signs @ weights) / a.total)
            errors.append(self.summed(tally, a, weights * (signs - values[-1]) / a.total))
            padding.append(2 / _kish(tally, *parts(a, -np.inf)) ** 2)
            differ.append(signs.any())
        gaps = []
        for scale in [
            (1.0, 0.0),
            (0.0, 1.0),
            *([(-cost.per_rate[1], cost.per_rate[0])] if cost else []),
        ]:
            used = [side for side in (0, 1) if scale[side]]
            if not any(differ[side] for side in used):
                gaps.append(Difference(Estimate(0.0, reason="same_cases")))
                continue
            variance = self._variance(tally, [scale[s] * errors[s] for s in (0, 1)])
            if variance is not None:
                variance += sum(scale[s] ** 2 * padding[s] for s in used)
            value = sum(scale[s] * values[s] for s in used)
            gaps.append(self._test(value, variance, min(units[side] for side in used)))
        return gaps

    def _test(self, value: float, variance: float | None, units: float) -> Difference:
        if not variance:
            reason = "single_case" if variance is None else "zero_variance"
            return Difference(Estimate(value, reason=reason))
        se = sqrt(variance)
        p = max(2 * float(stdtr(max(units - 1, 1), -abs(value) / se)), float_info.min)
        reach = self._t(units) * se
        return Difference(Estimate(value, se, value - reach, value + reach), p)

    def folds(self, tally: Tally, cuts: Scores) -> Integers:
        if tally not in self._folds:
            rng = np.random.default_rng(self.seed)
            self._folds[tally] = grouped.dealt([tally], self.unit_of(tally), FOLDS, rng)
        return grouped.flagged(tally, self._folds[tally], FOLDS, cuts).round().astype(np.int64)

    def searched_gap(self, pair: Sequence[Tally], search: Rechoice, value: float) -> Difference:
        """The difference between two models at their best rules, by a bootstrap of whole units.

        The replicates are spread out by the ratio of t to z, to allow for a small number of units.
        """
        if min(self.units_holding(pair[0], side) for side in pair[0].classes) < 2:
            return Difference(Estimate(value, reason="single_case"))
        units = self.unit_of(pair[0])
        batches = grouped.resampled(pair, units, search.cuts(), self.seed)
        a, b = np.hstack([search.outcomes(batch) for batch in batches])
        replicates = np.where(np.abs(a - b) <= 1e-13 * np.abs(a), 0, a - b)
        wider = self._t(min(self.effective(pair[0]))) / intervals.z_value(self.confidence)
        return bootstrap.percentile_test(
            value, value + wider * (replicates - value), self.confidence
        )


def _placed(tally: Tally, auc: float) -> Iterator[Floats]:
    """Yield, for each class, what each row adds to the AUC's error, in the order of the scores.

    That is the row's DeLong placement minus the AUC, times its share of the class's weight.
    """
    for side, other, centre in zip(tally.classes, tally.classes[::-1], (1 - auc, auc), strict=True):
        placed = other.doubled_above(side.ascending)
        placed /= 2 * other.total
        placed -= centre
        placed *= side.weights
        placed /= side.total if side is tally.negatives else -side.total
        yield placed


def _whole(side: ClassScores) -> Part:
    return Part(side, 0, len(side.rows))


def _squares(rows: Rows) -> float:
    weights = (part.side.weights[part.start : part.stop] for part in rows.pieces)
    return sum(dot(each, each) for each in weights)


def _kish(tally: Tally, part: Rows, rest: Rows) -> float:
    """Kish's effective sample size of two parts' rows; without weights, their number of cases."""
    total = float(part.cases + rest.cases)
    return total if tally.unit is None else total**2 / (_squares(part) + _squares(rest))


def _most_cases(tally: Tally, side: ClassScores) -> float:
    """An upper limit on a class's effective sample size, for when some scores were sampled thinly.

    Say an audit checks every alert and one in fifty of the rest. If that draws no positive among
    the rest, the positives' weights look even, but each unseen miss would weigh fifty. The other
    class reveals this: its rows are heavier beyond this class's worst score than just inside it.
    Returns infinity if there is no such sign.
    """
    is_positive = side is tally.positives
    other, step = (tally.negatives, 1) if is_positive else (tally.positives, -1)
    if tally.unit is None or not (side.total and other.total):
        return inf
    worst = side.ascending[::step][0]
    beyond = _rows_up_to(other, worst, step, False)
    if not 0 < beyond < len(other.rows):
        return inf
    weights, (own, inside) = (
        other.weights[::step],
        (_edge(side, 0, step), _edge(other, beyond, step)),
    )
    heavier = float(weights[:beyond].mean()) / inside
    # A few rows can be heavier by chance, so they must be heavier still.
    is_clear = heavier > _HEAVIER * (1 + _EDGE**0.5 / beyond)
    return max(side.total / (own * heavier), 2) if is_clear else inf


def _rows_up_to(side: ClassScores, score: Any, step: int, inclusive: bool) -> int:
    """The rows before `score`, counted from the bottom, or from the top if `step` is -1."""
    place = int(side.ascending.searchsorted(score, "right" if inclusive == (step > 0) else "left"))
    return place if step > 0 else len(side.rows) - place


def _edge(side: ClassScores, start: int, step: int) -> float:
    """The mean weight of the `_EDGE` rows from `start` on, and of any that tie with the last."""
    last = side.ascending[::step][start : start + _EDGE][-1]
    return float(side.weights[::step][start : _rows_up_to(side, last, step, True)].mean())


def _cases(share: Any, variance: Any, rows: float, units: float) -> Any:
    """The number of independent cases that would give a share this variance, at most `rows`.

    Where the variance or the share says nothing, as at a share of 0 or 1, it is `units`.
    """
    binomial = share * (1 - share)
    varies = variance * rows > _NOTHING * binomial
    return np.where(
        varies & (binomial > 0), np.minimum(binomial / np.where(varies, variance, 1), rows), units
    )
