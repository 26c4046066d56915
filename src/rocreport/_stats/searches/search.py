"""What the search for every criterion can do: choose a rule, and rank and compare the models."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isqrt
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from rocreport._options.criteria import Criterion
from rocreport._options.metric_limits import Limit
from rocreport._record.format import (
    Estimate,
    OperatingPoint,
    PartialAuc,
)
from rocreport._stats.curves.cost import Balance, Cost
from rocreport._stats.curves.exact import Floats, Integers, Scores
from rocreport._stats.curves.rules import Bound, Cutoff, rules_flagging
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs.design import Rechoice
from rocreport._stats.designs.sampled import allows_no_mistake
from rocreport._stats.inference.paired import Difference
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.within import (
    Mask,
    flag_some,
    within_by_estimate,
    within_in_resamples,
)

#: A key that sorts the models' best rules from best to worst: the metric, then a tie-breaker.
Merit = tuple[Fraction, int]
MOST_RESAMPLED = 256


class Corner(NamedTuple):
    """A point of a curve, and the lowest score that it flags."""

    score: Any
    tp: int
    fp: int


@dataclass(frozen=True)
class Search(ABC):
    """The search for the best rule under one criterion, among those that keep to some `limits`."""

    criterion: Criterion
    limits: tuple[Limit, ...] = ()

    #: The targets that the explorer offers for this kind of criterion.
    stops: ClassVar[Sequence[Fraction]] = [Fraction(percent, 100) for percent in range(1, 101)]

    @property
    def value(self) -> Fraction:
        return self.criterion.value

    @property
    def target(self) -> float:
        return self.criterion.target

    @property
    def every_limit(self) -> tuple[Limit, ...]:
        """The criterion's own target, if it has one, and then the other limits."""
        return self.limits if self.criterion.is_cost else (self.criterion.limit, *self.limits)

    def at(self, target: Fraction) -> Self:
        """The same search for another target."""
        return replace(self, criterion=replace(self.criterion, value=target))

    def allowed(self, scored: Scored) -> Mask:
        """The corners of the curve that keep to every limit, and are of use as a rule."""
        allowed: Mask = flag_some(scored) | self.criterion.is_cost
        for limit in self.every_limit:
            allowed &= within_by_estimate(scored, limit)
        return allowed

    def best(self, scored: Scored) -> Corner:
        """The best point within the limits or, if there is none, under the criterion alone."""
        if not (self.limits and len(allowed := np.flatnonzero(self.allowed(scored)))):
            return self.optimum(scored)
        first, corners = self.best_first(scored, allowed)[:1], scored.tally.corners
        [caught] = self.caught_at(scored, first)
        return Corner(corners.scores[first[0]], int(caught), int(corners.fp[first[0]]))

    @abstractmethod
    def optimum(self, scored: Scored) -> Corner:
        """The point of the curve that does best under the criterion alone."""

    def merit(self, scored: Scored, best: Corner | None = None) -> Merit:
        """How good the model's `best` point is, which is found if not given. Less is better."""
        _, tp, fp = best or self.best(scored)
        return self._merit(scored, tp, fp)

    def merit_at(self, scored: Scored, corner: int) -> Merit:
        [caught] = self.caught_at(scored, np.array([corner]))
        return self._merit(scored, int(caught), int(scored.tally.corners.fp[corner]))

    def caught_at(self, scored: Scored, corners: Integers) -> Integers:
        """What some corners of the curve catch, in the units that this search counts."""
        return scored.tally.corners.tp[corners]

    def costed(self, scored: Scored) -> Scored:
        """The scores with each positive counted as this search counts it."""
        return scored

    def _merit(self, scored: Scored, tp: int, fp: int) -> Merit:
        """Unless a search says otherwise: the most true positives, then the fewest false ones."""
        return Fraction(-tp, scored.balance.positives), fp

    def best_first(self, scored: Scored, corners: Integers) -> Integers:
        """Some corners of the curve, given by index, in the order of their merit."""
        tp, fp = scored.tally.corners.tp[corners], scored.tally.corners.fp[corners]
        return corners[np.lexsort((-tp, fp) if self.criterion.metric == "fpr" else (fp, -tp))]

    def gap(self, a: Scored, b: Scored) -> Difference:
        """The difference in the metric between two models, each at its best rule."""
        if min(a.tally.size) > 1 and self._is_at_the_end(a, b):
            return Difference(Estimate(self._gap(a, b), reason="end_of_curve"))
        return self._resampled_gap(a, b)

    def _resampled_gap(self, a: Scored, b: Scored) -> Difference:
        return a.design.searched_gap((a.tally, b.tally), self._rechoice(a, b), self._gap(a, b))

    def _is_at_the_end(self, *models: Scored) -> bool:
        """Whether a limit leaves a single case of a sample to set a threshold."""
        bounds = [
            Bound(int(limit.metric == "fpr"), limit.value)
            for limit in (each.on_flags for each in self.every_limit)
            if (limit.metric, limit.is_minimum) in (("tpr", True), ("fpr", False))
        ]
        sampled = (each for each in models if each.design.sampled)
        return any(allows_no_mistake(each.tally, bound) for each in sampled for bound in bounds)

    def _is_narrowed(self, *models: Scored) -> bool:
        """Whether the limits move any of these models from the criterion's own optimum."""
        return any(self.limits and self.best(each) != self.optimum(each) for each in models)

    def _gap(self, a: Scored, b: Scored) -> float:
        gap = float(self.merit(a)[0] - self.merit(b)[0])
        return 0.0 - gap if self.criterion.metric == "tpr" else gap

    def _rechoice(self, a: Scored, b: Scored) -> Rechoice:
        def outcomes(resamples: Sequence[tuple[Floats, Floats]]) -> list[Floats]:
            return [self._best_metric(*own, own, a) for own in resamples]

        return Rechoice(lambda: [self.cuts(scored, MOST_RESAMPLED) for scored in (a, b)], outcomes)

    def _best_metric(
        self, tp: Floats, fp: Floats, cases: tuple[Floats, Floats], scored: Scored
    ) -> Floats:
        """The metric at each resample's best cut. `cases` has the counts that the limits go by."""
        balance = self.costed(scored).balance
        best = self._best_of(tp, fp, self._allowed_in(*cases, scored.balance), balance)[:, None]
        tpr, fpr = (np.take_along_axis(n, best, axis=1)[:, 0] / n[:, -1] for n in (tp, fp))
        return self._metric_at(tpr, fpr, balance)

    def _metric_at(self, tpr: Floats, fpr: Floats, balance: Balance) -> Floats:
        return tpr if self.criterion.metric == "tpr" else fpr

    def pick(self, tp: Floats, fp: Floats, balance: Balance) -> Integers:
        """The index of the best cut in each resample.

        `tp` and `fp` have a row for each resample and a column for each cut, from the strictest
        to the one that flags every case.
        """
        return self._best_of(tp, fp, self._allowed_in(tp, fp, balance), balance)

    def _allowed_in(self, tp: Floats, fp: Floats, balance: Balance) -> Mask:
        """Each limit in turn narrows a resample's cuts, unless it would leave none."""
        allowed = np.ones(tp.shape, bool)
        for limit in self.every_limit:
            fewer = allowed & within_in_resamples(limit, tp, fp, balance)
            allowed = np.where(fewer.any(axis=1, keepdims=True), fewer, allowed)
        return allowed

    def _best_of(self, tp: Floats, fp: Floats, allowed: Mask, balance: Balance) -> Integers:
        """Unless a search says otherwise: the strictest allowed cut that catches the most."""
        best: Integers = np.where(allowed, tp, -1).argmax(axis=1)
        return best

    def cuts(self, scored: Scored, most: int) -> Scores:
        """The thresholds that a resample may choose among, from strict to lenient.

        A curve with more than `most` corners is thinned, keeping most of those near the best one.
        """
        corners = scored.tally.corners
        last = len(corners.tp) - 1
        best = last - int(corners.scores[::-1].searchsorted(self.best(scored).score))
        kept = np.arange(last + 1)
        if last > most:
            reach = max(most // 4, 6 * isqrt(min(best, last - best)))
            steps = np.r_[
                np.linspace(0, reach, most // 4 + 1), np.geomspace(reach, last, most // 4)
            ]
            kept = np.unique(np.clip(best + np.r_[-steps, steps].round().astype(int), 0, last))
        return np.append(corners.scores[kept], corners.scores.dtype.type(-np.inf))

    def choose(self, scored: Scored) -> Cutoff:
        return rules_flagging(scored.tally, np.array([self.best(scored).score]))[0]

    def cost(self, balance: Balance) -> Cost | None:
        return None

    def where_chosen(self, measured: OperatingPoint, scored: Scored) -> OperatingPoint:
        """Add to an operating point what is known only on the data that chose it, such as ties."""
        return measured

    def apart(self, a: Scored, b: Scored, models: int) -> bool:
        """Whether two models clearly differ. This is asked only where no paired test applies."""
        return False

    def lead(self, winner: Scored, loser: Scored) -> tuple[float, float] | tuple[None, None]:
        """The stretch of targets around this one over which the winner is ahead."""
        return None, None

    def tie_decides(self, scored: Scored) -> bool:
        """Whether one large group of tied scores decides what the target costs."""
        return False

    def partial_auc(self, tally: Tally) -> PartialAuc | None:
        return None
