"""What every design answers. Here the answers are bare values; a sample's design adds to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self

from rocreport._record.format import DatasetSummary, Estimate
from rocreport._stats import intervals, paired
from rocreport._stats.areas import Auc
from rocreport._stats.cost import Balance, Cost
from rocreport._stats.exact import Floats, Integers, Scores
from rocreport._stats.paired import Difference
from rocreport._stats.rules import Bound, Rule
from rocreport._stats.tally import ClassScores, Tally


class Part(NamedTuple):
    """Some rows of one class, by their places among its sorted scores."""

    side: ClassScores
    start: int
    stop: int

    @property
    def cases(self) -> int:
        if self.side.cumulative is None:
            return self.stop - self.start
        return int(self.side.cumulative[self.stop] - self.side.cumulative[self.start])


def parts(side: ClassScores, cut: Any) -> tuple[Part, Part]:
    """The rows that a cut flags, and the others."""
    below = int(side.position(cut))
    return Part(side, below, len(side.rows)), Part(side, 0, below)


class Search(NamedTuple):
    """How a criterion chooses again in a resample.

    `cuts` gives each model's candidates, falling to one that flags all. `outcome` turns rows of
    true and false positives at those cuts into the metric at the best one.
    """

    cuts: Callable[[], Sequence[Scores]]
    outcome: Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Design:
    confidence: float
    seed: int

    #: Whether the numbers carry sampling error, and the reason that the bare ones give.
    sampled: ClassVar[bool]
    reason: ClassVar[str]
    #: Whether methods for independent cases of equal weight hold.
    is_simple: ClassVar[bool] = False

    def among(self, models: int) -> Self:
        """At the confidence that each model needs, so that a claim survives picking the best."""
        return replace(self, confidence=1 - (1 - self.confidence) / models)

    def described(self, summary: DatasetSummary, tally: Tally) -> DatasetSummary:
        """A dataset's summary, with the sizes that the design adds."""
        if tally.unit is not None:
            positives, negatives = (float(total * tally.unit) for total in tally.size)
            summary = replace(summary, weighted_positives=positives, weighted_negatives=negatives)
        return replace(summary, clusters=tally.clusters or None)

    def effective(self, tally: Tally) -> tuple[float, float]:
        """How many independent positives and negatives these cases are worth."""
        return tally.size

    def auc(self, tally: Tally, auc: Auc) -> Estimate:
        return Estimate(float(auc.value), reason=self.reason)

    def share(self, tally: Tally, part: Part, rest: Part) -> Estimate:
        """A rate or a predictive value: one part's share of the two."""
        total = part.cases + rest.cases
        return Estimate(part.cases / total, reason=self.reason) if total else intervals.UNDEFINED

    def qualified(self, estimate: Estimate, reason: str | None = None) -> Estimate:
        """An estimate from `intervals` with as much as holds here. `reason` speaks against it."""
        return intervals.without_interval(estimate, self.reason)

    def objection(self, balance: Balance) -> str | None:
        """Why a method for independent cases of equal weight does not hold here, if it does not."""
        if not self.is_simple:
            return "design" if self.sampled else self.reason
        return "projected" if balance.prevalence else None

    def price(self, tally: Tally, bound: Bound, rule: Rule) -> Estimate:
        """The other class's rate at the rule that was chosen here for a bound."""
        return self.share(tally, *parts(tally.classes[1 - bound.side], rule.cut))

    def assured(self, tally: Tally, bound: Bound) -> Rule | None:
        return None

    def folds(self, tally: Tally, cuts: Scores) -> Integers | None:
        """What each cut flags, by class and fold. The cuts fall, and the last flags all."""
        return None

    def shortfall_p(self, tally: Tally, right: Part, wrong: Part, due: Fraction) -> float:
        """The p-value for the right part's share being under what is due."""
        return float(right.cases >= due * (right.cases + wrong.cases))

    def tie_decides(self, tally: Tally, bound: Bound) -> bool:
        return False

    def auc_gaps(
        self, tallies: Sequence[Tally], aucs: Sequence[Fraction], pairs: Sequence[tuple[int, int]]
    ) -> list[Difference]:
        return [self._bare(float(aucs[a] - aucs[b])) for a, b in pairs]

    def rule_gaps(
        self, pair: Sequence[Tally], rules: Sequence[Rule], cost: Cost | None
    ) -> list[Difference]:
        """The differences in TPR, in FPR and in any cost between two fixed rules."""
        gaps = paired.rule_differences(pair, rules, cost, self.confidence)
        return [self._bare(gap.estimate.value) for gap in gaps]

    def searched_gap(self, pair: Sequence[Tally], search: Search, value: float) -> Difference:
        """The difference between two models, each at the best rule that a search finds."""
        return self._bare(value)

    def price_gap(
        self, pair: Sequence[Tally], bound: Bound, search: Search, value: float
    ) -> Difference:
        return self.searched_gap(pair, search, value)

    def cost_gap(
        self, pair: Sequence[Tally], cost: Cost, search: Search, value: float
    ) -> Difference:
        return self.searched_gap(pair, search, value)

    def _bare(self, value: float | None) -> Difference:
        return Difference(Estimate(value, reason=self.reason))


class Census(Design):
    """Every case of interest is there, so nothing is left to chance."""

    sampled, reason = False, "census"
