"""The lowest cost where each miss costs its amount: alpha x FP + the missed amounts."""

from dataclasses import replace

from rocreport._stats.curves.exact import Integers
from rocreport._stats.curves.large import sorted_with_order
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.inference.paired import Difference
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.alpha import Alpha


class Amount(Alpha):
    """The search for alpha, carried out on the tally of amounts."""

    def caught_at(self, scored: Scored, corners: Integers) -> Integers:
        return _by_amount(scored).tally.positives.at_least(scored.tally.corners.scores[corners])

    def costed(self, scored: Scored) -> Scored:
        return _by_amount(scored)

    def gap(self, a: Scored, b: Scored) -> Difference:
        return Alpha(self.criterion).gap(_for_tests(a), _for_tests(b))

    def cost_gap_at(self, pair: tuple[Scored, Scored], rules: list[Cutoff]) -> Difference:
        """The difference in cost between two fixed rules."""
        a, b = map(_by_amount, pair)
        return a.design.rule_gaps([a.tally, b.tally], rules, self.cost(a.balance))[-1]


def _by_amount(scored: Scored) -> Scored:
    assert scored.by_amount is not None
    return scored.by_amount


def _for_tests(scored: Scored) -> Scored:
    """The amounts with the order that sorts the negatives too, which resampling needs."""
    own = _by_amount(scored)
    if (side := own.tally.negatives).order is not None or not own.design.sampled:
        return own
    negatives = replace(side, order=sorted_with_order(side.rows)[0])
    return replace(own, tally=replace(own.tally, negatives=negatives))
