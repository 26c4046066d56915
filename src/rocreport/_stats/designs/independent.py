"""A simple random sample."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from rocreport._record.format import Estimate
from rocreport._stats.curves.areas import Auc
from rocreport._stats.curves.cost import Cost
from rocreport._stats.curves.exact import Floats, Integers, Scores, dot
from rocreport._stats.curves.rules import Bound, Cutoff
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.designs.design import Influence, Rechoice, Rows
from rocreport._stats.designs.sampled import Sampled
from rocreport._stats.inference import binomial, bootstrap, intervals, paired
from rocreport._stats.inference.cells import dealt
from rocreport._stats.inference.paired import Difference


class Independent(Sampled):
    is_simple = True

    def trials(self, tally: Tally, part: Rows, rest: Rows) -> float:
        return part.cases + rest.cases

    def auc(self, tally: Tally, auc: Auc) -> Estimate:
        return intervals.auc_interval(auc, self.confidence)

    def share(self, tally: Tally, part: Rows, rest: Rows) -> Estimate:
        return intervals.wilson(part.cases, part.cases + rest.cases, self.confidence)

    def linearised(self, tally: Tally, influences: Sequence[Influence]) -> tuple[float, float]:
        variance = sum(
            dot(np.diff(side.cases_before(bounds)), values**2)
            for side, (values, bounds) in zip(tally.classes, influences, strict=True)
        )
        return variance**0.5, intervals.z_value(self.confidence)

    def working_share(self, tally: Tally, side: ClassScores, bound: Bound) -> Fraction | None:
        right = binomial.assured_rank(side.total, bound.due, self.confidence)
        return None if right is None else Fraction(right, side.total)

    def folds(self, tally: Tally, cuts: Scores) -> Integers:
        rng = np.random.default_rng(self.seed)
        between = (np.diff(side.at_least(cuts), prepend=0) for side in tally.classes)
        return np.cumsum([dealt(counts, rng) for counts in between], axis=2)

    def auc_gaps(
        self, tallies: Sequence[Tally], aucs: Sequence[Fraction], pairs: Sequence[tuple[int, int]]
    ) -> list[Difference]:
        return paired.auc_differences(tallies, aucs, pairs, self.confidence)

    def rule_gaps(
        self, pair: Sequence[Tally], rules: Sequence[Cutoff], cost: Cost | None
    ) -> list[Difference]:
        return paired.rule_differences(pair, rules, cost, self.confidence)

    def searched_gap(self, pair: Sequence[Tally], search: Rechoice, value: float) -> Difference:
        def replicates(seed: int) -> Floats:
            batches = bootstrap.flagged_batches(pair, search.cuts(), seed)
            return np.concatenate([a - b for a, b in map(search.outcomes, batches)])

        return self._resampled(pair, replicates, value)

    def _untied_gap(
        self, pair: Sequence[Tally], bound: Bound, search: Rechoice, value: float
    ) -> Difference:
        return self._resampled(pair, partial(bootstrap.target_replicates, pair, bound), value)

    def cost_gap(
        self, pair: Sequence[Tally], cost: Cost, search: Rechoice, value: float
    ) -> Difference:
        return self._resampled(pair, partial(bootstrap.cost_replicates, pair, cost), value)

    def _resampled(
        self, pair: Sequence[Tally], replicates: Callable[[int], Floats], value: float
    ) -> Difference:
        if min(pair[0].size) < 2:
            return Difference(Estimate(value, reason="single_case"))
        return bootstrap.percentile_test(value, replicates(self.seed), self.confidence)
