"""What the search for every criterion can do: choose a rule, and rank and compare the models."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocreport._options.criteria import Criterion
from rocreport._record.format import (
    OperatingPoint,
    PartialAuc,
)
from rocreport._stats.curves.cost import Balance, Cost
from rocreport._stats.curves.exact import Floats, Integers, Scores
from rocreport._stats.curves.rules import Cutoff, rules_flagging
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs.design import Rechoice
from rocreport._stats.inference.paired import Difference
from rocreport._stats.metrics.scored import Scored

#: A key that sorts the models' best rules from best to worst: the metric, then a tie-breaker.
Merit = tuple[Fraction, int]
_MOST_RESAMPLED = 256
#: Resampled counts are floats, and one that sits right on a target must still meet it.
SLACK = 1 + 1e-12


class Corner(NamedTuple):
    """A point of a curve, and the lowest score that it flags."""

    score: Any
    tp: int
    fp: int


@dataclass(frozen=True)
class Search(ABC):
    """The search for the best rule under one criterion."""

    criterion: Criterion

    #: The targets that the explorer offers for this kind of criterion.
    stops: ClassVar[Sequence[Fraction]] = [Fraction(percent, 100) for percent in range(1, 101)]

    @property
    def value(self) -> Fraction:
        return self.criterion.value

    @property
    def target(self) -> float:
        return self.criterion.target

    @abstractmethod
    def best(self, scored: Scored) -> Corner:
        """The point of the curve that does best under the criterion."""

    def merit(self, scored: Scored) -> Merit:
        """How good the model's best rule is. Less is better."""
        _, tp, fp = self.best(scored)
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
        return a.design.searched_gap((a.tally, b.tally), self._rechoice(a, b), self._gap(a, b))

    def _gap(self, a: Scored, b: Scored) -> float:
        gap = float(self.merit(a)[0] - self.merit(b)[0])
        return 0.0 - gap if self.criterion.metric == "tpr" else gap

    def _rechoice(self, a: Scored, b: Scored) -> Rechoice:
        def outcome(tp: Floats, fp: Floats) -> Floats:
            best = self.pick(tp, fp, a.balance)[:, None]
            tpr, fpr = (np.take_along_axis(n, best, axis=1)[:, 0] / n[:, -1] for n in (tp, fp))
            return self._metric_at(tpr, fpr, a.balance)

        return Rechoice(lambda: [self.cuts(scored, _MOST_RESAMPLED) for scored in (a, b)], outcome)

    def _metric_at(self, tpr: Floats, fpr: Floats, balance: Balance) -> Floats:
        return tpr if self.criterion.metric == "tpr" else fpr

    @abstractmethod
    def pick(self, tp: Floats, fp: Floats, balance: Balance) -> Integers:
        """The index of the best cut in each resample.

        `tp` and `fp` have a row for each resample and a column for each cut, from the strictest
        to the one that flags every case.
        """

    def cuts(self, scored: Scored, most: int) -> Scores:
        """The thresholds that a resample may choose among, from strict to lenient.

        A curve with more than `most` corners is thinned, keeping most of those near the best one.
        """
        corners = scored.tally.corners
        last, best = len(corners.tp) - 1, int(corners.tp.searchsorted(self.best(scored).tp))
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

    def assured(self, scored: Scored, models: int) -> Cutoff | None:
        """The rule with enough margin to meet the target on new cases, if the data allows one.

        The margin allows for this model being picked as the best of `models`.
        """
        return None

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


def most_caught(tp: Floats, allowed: NDArray[np.bool]) -> Integers:
    """For each resample, the index of the strictest allowed cut that catches the most."""
    best: Integers = np.where(allowed, tp, -1).argmax(axis=1)
    return best
