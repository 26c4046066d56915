"""What every criterion knows: how to choose a rule, rank the models and judge a rule."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import isqrt
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rocreport._options.declared import Options
from rocreport._record.format import (
    CriterionKind,
    Estimate,
    Metric,
    OperatingPoint,
    PartialAuc,
    Quantity,
    Verdict,
)
from rocreport._stats.cost import Balance, Cost
from rocreport._stats.designs.design import Design, Search
from rocreport._stats.exact import Floats, Integers, Scores
from rocreport._stats.paired import Difference
from rocreport._stats.rules import Rule, rules_flagging
from rocreport._stats.scored import Scored
from rocreport._stats.tally import Tally

#: A sort key among the models' best rules. The least is best, and its first part is the metric.
Merit = tuple[Fraction, int]
_MOST_RESAMPLED = 256
#: Resampled counts are floats, and one that sits right on a target must still meet it.
SLACK = 1 + 1e-12


class Corner(NamedTuple):
    """A point of a curve, and the lowest score that it flags."""

    score: Any
    tp: int
    fp: int


class Judgement(NamedTuple):
    """A verdict, the quantity that it is about, and the limit that the quantity was held to."""

    verdict: Verdict
    estimate: Estimate
    limit: float


@dataclass(frozen=True)
class Criterion(ABC):
    """A criterion with its target. `text` is the target as it was given."""

    value: Fraction
    text: str = field(default="", compare=False)

    #: Its option, and its name in the record.
    kind: ClassVar[CriterionKind]
    #: What ranks the models, and what a verdict is about.
    metric: ClassVar[Metric]
    judged: ClassVar[Quantity]
    #: Its name with a target and without, and which rule it chooses. `Words.fill` has the fields.
    label: ClassVar[str]
    title: ClassVar[str]
    method: ClassVar[str] = ""
    #: Its marker in a figure; the rate whose target is a line there, and where the best rule lies.
    marker: ClassVar[str]
    guide: ClassVar[Quantity | None] = None
    place: ClassVar[str] = ""
    #: What its card adds, and what that says if the best rule is to flag every case or none.
    remark: ClassVar[str] = ""
    futile: ClassVar[str] = "no threshold of {model} does better than {baseline}"
    #: The targets that the explorer offers, and its first if the report has none.
    usual: ClassVar[Fraction] = Fraction(9, 10)
    stops: ClassVar[Sequence[Fraction]] = [Fraction(percent, 100) for percent in range(1, 101)]

    @classmethod
    def asked(cls, options: Options) -> list[Self]:
        return [cls(given.value, given.text) for given in getattr(options, cls.kind)]

    @property
    def keyword(self) -> str:
        """As it is asked for in Python."""
        return f"{self.kind}={repr(self.text) if '/' in self.text else self.text}"

    @property
    def is_cost(self) -> bool:
        return self.metric == "cost"

    @property
    def target(self) -> float:
        return float(self.value)

    @property
    @abstractmethod
    def aims(self) -> tuple[str, str]:
        """How a sentence opens that gives advice, and how one that gives none."""

    @abstractmethod
    def best(self, scored: Scored) -> Corner: ...

    @abstractmethod
    def merit(self, scored: Scored) -> Merit: ...

    def gap(self, a: Scored, b: Scored) -> Difference:
        """The difference in the metric between two models, each at its best rule."""
        return a.design.searched_gap((a.tally, b.tally), self._search(a, b), self._gap(a, b))

    def _gap(self, a: Scored, b: Scored) -> float:
        gap = float(self.merit(a)[0] - self.merit(b)[0])
        return 0.0 - gap if self.metric == "tpr" else gap

    def _search(self, a: Scored, b: Scored) -> Search:
        def outcome(tp: Floats, fp: Floats) -> Floats:
            best = self.pick(tp, fp, a.balance)[:, None]
            tpr, fpr = (np.take_along_axis(n, best, axis=1)[:, 0] / n[:, -1] for n in (tp, fp))
            return self._metric_at(tpr, fpr, a.balance)

        return Search(lambda: [self.cuts(scored, _MOST_RESAMPLED) for scored in (a, b)], outcome)

    def _metric_at(self, tpr: Floats, fpr: Floats, balance: Balance) -> Floats:
        return tpr if self.metric == "tpr" else fpr

    @abstractmethod
    def pick(self, tp: Floats, fp: Floats, balance: Balance) -> Integers:
        """In each row of resampled counts, the best cut. The cuts fall, and the last flags all."""

    @abstractmethod
    def judge(self, measured: OperatingPoint, balance: Balance) -> Judgement | None:
        """How a rule that was fixed beforehand does against the target."""

    def cuts(self, scored: Scored, most: int) -> Scores:
        """The cuts that a resample chooses among: all, or a spread that is finest near the best."""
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

    def choose(self, scored: Scored) -> Rule:
        return rules_flagging(scored.tally, np.array([self.best(scored).score]))[0]

    def assured(self, scored: Scored, models: int) -> Rule | None:
        """The rule that meets the target on new cases, even as the best of so many models."""
        return None

    def cost(self, balance: Balance) -> Cost | None:
        return None

    def alpha(self, balance: Balance) -> Fraction:
        """For a cost, the misses that one false alarm is worth."""
        return self.value

    def cases_to_assure(self, confidence: float) -> tuple[int | None, int]:
        """How many cases an assured threshold needs, and of which class."""
        return None, 0

    def cases_judged(self, effective: tuple[float, float]) -> float:
        return min(effective)

    def shortfall_p(
        self, design: Design, tally: Tally, rule: Rule, balance: Balance
    ) -> float | None:
        """The p-value for a subgroup's missing the target. The balance is the subgroup's."""
        return None

    def where_chosen(self, measured: OperatingPoint, scored: Scored) -> OperatingPoint:
        """An operating point with what can be said of it only on the data that chose it."""
        return measured

    def apart(self, a: Scored, b: Scored, models: int) -> bool:
        """Whether two models differ clearly although no paired test applies."""
        return False

    def lead(self, winner: Scored, loser: Scored) -> tuple[float, float] | tuple[None, None]:
        """The stretch of targets around this one over which the winner is ahead."""
        return None, None

    def tie_decides(self, scored: Scored) -> bool:
        return False

    def partial_auc(self, tally: Tally) -> PartialAuc | None:
        return None


def most_caught(tp: Floats, allowed: NDArray[np.bool]) -> Integers:
    """In each row, the first of the allowed cuts that catch the most."""
    best: Integers = np.where(allowed, tp, -1).argmax(axis=1)
    return best
