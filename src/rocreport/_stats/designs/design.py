"""What every design answers. Here the answers are bare values; a sample's design adds to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar, Self

from rocreport._record.format import Estimate, Point
from rocreport._stats import intervals, paired
from rocreport._stats.areas import Auc
from rocreport._stats.cost import Cost
from rocreport._stats.exact import Integers, Scores
from rocreport._stats.paired import Difference
from rocreport._stats.rules import Bound, Rule, measure
from rocreport._stats.tally import Tally


@dataclass(frozen=True)
class Design:
    confidence: float
    seed: int

    #: Whether the numbers carry sampling error, and the reason that the bare ones give.
    sampled: ClassVar[bool]
    reason: ClassVar[str]

    def among(self, models: int) -> Self:
        """At the confidence that each model needs, so that a claim survives picking the best."""
        return replace(self, confidence=1 - (1 - self.confidence) / models)

    def auc(self, tally: Tally, auc: Auc) -> Estimate:
        return Estimate(float(auc.value), reason=self.reason)

    def share(self, count: int, total: int) -> Estimate:
        """A rate or a precision."""
        return Estimate(count / total, reason=self.reason) if total else intervals.UNDEFINED

    def qualified(self, estimate: Estimate, reason: str | None = None) -> Estimate:
        """An estimate from `intervals` with as much as holds here. `reason` speaks against it."""
        return intervals.without_interval(estimate, self.reason)

    def price(self, tally: Tally, bound: Bound, point: Point) -> Estimate:
        """The other class's rate at the rule that was chosen here for a bound."""
        return self.share(*Bound(1 - bound.side, bound.value).counts(point))

    def assured(self, tally: Tally, bound: Bound) -> Rule | None:
        return None

    def folds(self, tally: Tally, cuts: Scores) -> Integers | None:
        """What each cut flags, by class and fold. The cuts fall, and the last flags all."""
        return None

    def shortfall_p(self, tally: Tally, rule: Rule, bound: Bound) -> float:
        return float(bound.holds(Fraction(*bound.counts(measure(tally, rule)))))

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

    def price_gap(self, pair: Sequence[Tally], bound: Bound, value: float) -> Difference:
        return self._bare(value)

    def cost_gap(self, pair: Sequence[Tally], cost: Cost, value: float) -> Difference:
        return self._bare(value)

    def _bare(self, value: float | None) -> Difference:
        return Difference(Estimate(value, reason=self.reason))


class Census(Design):
    """Every case of interest is there, so nothing is left to chance."""

    sampled, reason = False, "census"
