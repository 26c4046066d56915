"""A simple random sample."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from rocreport._record.format import Estimate, Point
from rocreport._stats import binomial, bootstrap, intervals, paired
from rocreport._stats.areas import Auc
from rocreport._stats.cells import dealt
from rocreport._stats.cost import Cost
from rocreport._stats.designs.design import Design
from rocreport._stats.exact import Floats, Integers, Scores
from rocreport._stats.paired import Difference
from rocreport._stats.rules import Bound, Rule, measure, rules_flagging
from rocreport._stats.tally import Tally


class Independent(Design):
    sampled = True

    def auc(self, tally: Tally, auc: Auc) -> Estimate:
        return intervals.auc_interval(auc, self.confidence)

    def share(self, count: int, total: int) -> Estimate:
        return intervals.wilson(count, total, self.confidence)

    def qualified(self, estimate: Estimate, reason: str | None = None) -> Estimate:
        return intervals.without_interval(estimate, reason) if reason else estimate

    def price(self, tally: Tally, bound: Bound, point: Point) -> Estimate:
        return intervals.price_of_target(tally, bound, point, self.confidence)

    def assured(self, tally: Tally, bound: Bound) -> Rule | None:
        cases = tally.classes[bound.side]
        right = binomial.assured_rank(cases.total, bound.due, self.confidence)
        if right is None:
            return None
        score = (
            tally.next_above(cases.ranked(cases.total + 1 - right))
            if bound.side
            else cases.ranked(right)
        )
        return rules_flagging(tally, np.array([score]))[0]

    def folds(self, tally: Tally, cuts: Scores) -> Integers:
        rng = np.random.default_rng(self.seed)
        between = (np.diff(side.at_least(cuts), prepend=0) for side in tally.classes)
        return np.cumsum([dealt(counts, rng) for counts in between], axis=2)

    def shortfall_p(self, tally: Tally, rule: Rule, bound: Bound) -> float:
        """Twice the exact chance of doing this badly if the rule were right on its target."""
        flagged, cases = bound.counts(measure(tally, rule))
        right = cases - flagged if bound.side else flagged
        return min(2 * binomial.at_most(right, cases, float(bound.due)), 1.0)

    def tie_decides(self, tally: Tally, bound: Bound) -> bool:
        return bootstrap.tie_decides(tally, bound, self.confidence)

    def auc_gaps(
        self, tallies: Sequence[Tally], aucs: Sequence[Fraction], pairs: Sequence[tuple[int, int]]
    ) -> list[Difference]:
        return paired.auc_differences(tallies, aucs, pairs, self.confidence)

    def rule_gaps(
        self, pair: Sequence[Tally], rules: Sequence[Rule], cost: Cost | None
    ) -> list[Difference]:
        return paired.rule_differences(pair, rules, cost, self.confidence)

    def price_gap(self, pair: Sequence[Tally], bound: Bound, value: float) -> Difference:
        if min(pair[0].size) > 1 and any(self.tie_decides(tally, bound) for tally in pair):
            return Difference(Estimate(value, reason="large_tie"))
        return self._resampled(pair, partial(bootstrap.target_replicates, pair, bound), value)

    def cost_gap(self, pair: Sequence[Tally], cost: Cost, value: float) -> Difference:
        return self._resampled(pair, partial(bootstrap.cost_replicates, pair, cost), value)

    def _resampled(
        self, pair: Sequence[Tally], replicates: Callable[[int], Floats], value: float
    ) -> Difference:
        if min(pair[0].size) < 2:
            return Difference(Estimate(value, reason="single_case"))
        return bootstrap.percentile_test(value, replicates(self.seed), self.confidence)
