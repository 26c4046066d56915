"""What the designs for samples share, chiefly the uncertainty of a threshold chosen on one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from rocreport._record.format import Estimate
from rocreport._stats.curves.rules import Bound, Cutoff
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs.design import Design, Part, Rechoice, Rows, parts
from rocreport._stats.inference import binomial, intervals
from rocreport._stats.inference.paired import Difference

_LARGE_TIE = 5


class Sampled(Design, ABC):
    sampled = True

    @abstractmethod
    def trials(self, tally: Tally, part: Rows, rest: Rows) -> float:
        """The effective sample size of the share `part` / (`part` + `rest`)."""

    def qualified(self, estimate: Estimate, reason: str | None = None) -> Estimate:
        return intervals.without_interval(estimate, reason) if reason else estimate

    def price(self, tally: Tally, bound: Bound, rule: Cutoff) -> Estimate:
        """The price of a target, with an interval that allows for the threshold's uncertainty."""
        fixed, free = tally.classes[bound.side], tally.classes[1 - bound.side]
        first, last = self._plausible_ranks(tally, bound)

        def at(rank: int) -> Estimate:
            score = fixed.ranked(rank)
            # For an FPR limit, the cut lies just above the first negative that would exceed it.
            return self.share(tally, *parts(free, tally.next_above(score) if bound.side else score))

        low = at(first).low if first >= 1 else 0.0
        high = at(last).high if last <= fixed.total else 1.0
        return Estimate(parts(free, rule.cut)[0].cases / free.total, None, low, high)

    def shortfall_p(self, tally: Tally, right: Rows, wrong: Rows, due: Fraction) -> float:
        """The exact chance of doing this badly or worse, if the rule were right on its target."""
        trials = self.trials(tally, right, wrong)
        successes = right.cases * (trials / (right.cases + wrong.cases))
        return binomial.at_most(successes, trials, float(due))

    def tie_decides(self, tally: Tally, bound: Bound) -> bool:
        """Whether reaching the target may or may not take one large group of tied scores.

        The price of the target then jumps from sample to sample, and the bootstrap undercovers. A
        tie is large if it holds a third of the other class's cases among the plausible thresholds.
        """
        fixed, free = tally.classes[bound.side], tally.classes[1 - bound.side]
        scores = fixed.distinct_between(*self._plausible_ranks(tally, bound))
        at_least, above = free.at_least(scores), free.above(scores)
        largest, per_case = (
            int((at_least - above).max()),
            free.total / len(free.rows) if tally.unit else 1,
        )
        return len(scores) > 1 and largest >= max(
            _LARGE_TIE * per_case, (at_least[-1] - above[0]) / 3
        )

    def price_gap(
        self, pair: Sequence[Tally], bound: Bound, search: Rechoice, value: float
    ) -> Difference:
        if min(pair[0].size) > 1 and any(self.tie_decides(tally, bound) for tally in pair):
            return Difference(Estimate(value, reason="large_tie"))
        return self._untied_gap(pair, bound, search, value)

    def _untied_gap(
        self, pair: Sequence[Tally], bound: Bound, search: Rechoice, value: float
    ) -> Difference:
        return self.searched_gap(pair, search, value)

    def _plausible_ranks(self, tally: Tally, bound: Bound) -> tuple[int, int]:
        """The ranks whose scores are a confidence interval for the threshold that meets `bound`.

        They may lie outside the sample.
        """
        side = tally.classes[bound.side]
        near = side.ranked(min(max(ceil(bound.value * side.total), 1), side.total))
        trials = max(round(self.trials(tally, *parts(side, near))), 1)
        first, last = binomial.plausible_ranks(trials, bound.value, self.confidence)
        return first * side.total // trials, -(-last * side.total // trials)


def allows_no_mistake(tally: Tally, bound: Bound) -> bool:
    """Whether a rule must get a whole class right, so that its single worst case sets the cut.

    No resample has a worse case than the sample's own, so the bootstrap varies far too little.
    """
    side = tally.classes[bound.side]
    row = len(side.rows) - 1 if bound.side else 0
    worst = Part(side, row, row + 1)
    return (1 - bound.due) * side.total < (worst.cases if tally.unit else 1)
