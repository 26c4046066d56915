"""The lowest cost where each miss costs its amount: alpha x FP + the missed amounts."""

from collections.abc import Sequence
from dataclasses import replace

from rocreport._stats.curves.exact import Floats, Integers, Scores
from rocreport._stats.curves.large import sorted_with_order
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs.design import Rechoice
from rocreport._stats.inference.paired import Difference
from rocreport._stats.measures.amounts import AmountBalance, cases_with_amounts
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.alpha import Alpha
from rocreport._stats.searches.search import MOST_RESAMPLED


class Amount(Alpha):
    """The search for alpha, carried out on the tally of amounts."""

    def caught_at(self, scored: Scored, corners: Integers) -> Integers:
        return _by_amount(scored).tally.positives.at_least(scored.tally.corners.scores[corners])

    def costed(self, scored: Scored) -> Scored:
        return _by_amount(scored)

    def _resampled_gap(self, a: Scored, b: Scored) -> Difference:
        """Limits count cases and the cost counts amounts, so a resample then needs both tallies."""
        design, value = _by_amount(a).design, self._gap(a, b)
        tallies = [_for_tests(scored) for scored in (a, b)]
        if self.limits:
            tallies += [_as_cases(scored, own) for scored, own in zip((a, b), tallies, strict=True)]

        def cuts() -> list[Scores]:
            return [self.cuts(scored, MOST_RESAMPLED) for scored in (a, b)] * (len(tallies) // 2)

        def outcomes(resamples: Sequence[tuple[Floats, Floats]]) -> list[Floats]:
            pairs = zip(resamples[:2], resamples[-2:], strict=True)
            return [self._best_metric(*amounts, cases, a) for amounts, cases in pairs]

        return design.searched_gap(tallies, Rechoice(cuts, outcomes), value)

    def cost_gap_at(self, pair: tuple[Scored, Scored], rules: list[Cutoff]) -> Difference:
        """The difference in cost between two fixed rules."""
        a, b = map(_by_amount, pair)
        return a.design.rule_gaps([a.tally, b.tally], rules, self.cost(a.balance))[-1]


def _by_amount(scored: Scored) -> Scored:
    assert scored.by_amount is not None
    return scored.by_amount


def _for_tests(scored: Scored) -> Tally:
    """The amounts with the order that sorts the negatives too, which resampling needs."""
    own = _by_amount(scored)
    if (side := own.tally.negatives).order is not None or not own.design.sampled:
        return own.tally
    return replace(own.tally, negatives=replace(side, order=sorted_with_order(side.rows)[0]))


def _as_cases(scored: Scored, amounts: Tally) -> Tally:
    """The same rows as in the tally of amounts, each counted as a case."""
    balance = _by_amount(scored).balance
    assert isinstance(balance, AmountBalance) and balance.units is not None
    return replace(amounts, positives=cases_with_amounts(scored.tally, balance.units))
