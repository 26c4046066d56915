"""How far a rule's rates lie apart across the groups of one column."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations
from math import comb, hypot

from rocreport._options.metric_limits import Limit
from rocreport._record.format import Estimate
from rocreport._stats.inference.intervals import least_ratio
from rocreport._stats.metrics.scored import Applied

#: A group with fewer effective cases than this in the class that matters is too small to tell.
SMALL_GROUP = 30


@dataclass(frozen=True, eq=False)
class Groups:
    """One rule in each group of a column, by the group's value."""

    applied: Mapping[str, Applied]

    def too_small(self, rate: str) -> list[str]:
        """The groups that are left out of a comparison of "tpr", "fpr" or "flagged"."""

        def size(applied: Applied) -> float:
            needs_labels = rate != "flagged" or applied.balance.prevalence
            positives, negatives = applied.design.effective(
                applied.tally if needs_labels else applied.everyone
            )
            return {"tpr": positives, "fpr": negatives}.get(rate, positives + negatives)

        return [
            value
            for value, applied in self.applied.items()
            if size(applied) < (SMALL_GROUP if applied.design.sampled else 1)
        ]

    def break_by(self, group: str, rate: str, limit: Limit) -> tuple[float, float] | None:
        """How one group stands against the others: its gap or ratio, and the exact test of that.

        The p-value is two-sided, for the claim that this group alone puts the gap past the limit.
        Each other group counts only with the end of its interval that is nearest to this one.
        Returns None if the group's own estimate does not break the limit.
        """
        rates: dict[str, Estimate] = {g: getattr(own, rate) for g, own in self.applied.items()}
        own, applied = rates.pop(group), self.applied[group]
        others = [each for each in rates.values() if each.low is not None]
        if own.value is None or not others or (applied.balance.prevalence and rate == "flagged"):
            return None
        highest, lowest = max(e.low or 0 for e in others), min(e.high or 0 for e in others)
        values, bound = [each.value or 0 for each in others], float(limit.value)
        if limit.is_minimum:
            least, most = highest * bound, lowest / bound if bound > 0 else 1.0
        else:
            least, most = highest - bound, lowest + bound
        tally, part, rest = applied.rows_of(rate)
        if own.value < least:
            ends, claim = (own.value, max(values)), (part, rest, Fraction(least))
        elif own.value > most:
            ends, claim = (min(values), own.value), (rest, part, 1 - Fraction(most))
        else:
            return None
        apart = ends[0] / ends[1] if limit.is_minimum else ends[1] - ends[0]
        return apart, min(2 * applied.design.shortfall_p(tally, *claim), 1.0)

    def gap(self, rate: str) -> Estimate:
        """The highest group's rate less the lowest's."""

        def difference(a: Estimate, b: Estimate) -> tuple[float, float]:
            gap, (_, down, up), (_, b_down, b_up) = (
                (a.value or 0) - (b.value or 0),
                a.spread,
                b.spread,
            )
            return gap - hypot(down, b_up), gap + hypot(up, b_down)

        return self._extreme(rate, lambda values: max(values) - min(values), difference, max, 0.0)

    def ratio(self, rate: str) -> Estimate:
        """The lowest group's rate over the highest's."""

        def quotient(a: Estimate, b: Estimate) -> tuple[float, float]:
            (_, down, up), (_, b_down, b_up) = a.spread, b.spread
            inverse = least_ratio(b.value or 0, b_down, a.value or 0, up)
            return least_ratio(
                a.value or 0, down, b.value or 0, b_up
            ), 1 / inverse if inverse else 1.0

        def lowest_over_highest(values: list[float]) -> float | None:
            return min(values) / max(values) if max(values) else None

        return self._extreme(rate, lowest_over_highest, quotient, min, 1.0)

    def _extreme(
        self,
        rate: str,
        value_of: Callable[[list[float]], float | None],
        ends_of: Callable[[Estimate, Estimate], tuple[float, float]],
        worst: Callable[[list[float]], float],
        level: float,
    ) -> Estimate:
        """The worst of a comparison over all pairs. `level` is its value for two equal groups.

        Each pair's interval is widened (Bonferroni), so that they hold for all pairs at once.
        """
        small = self.too_small(rate)
        kept = [applied for value, applied in self.applied.items() if value not in small]
        if len(kept) < 2:
            return Estimate(None, reason="few_groups")
        pairs = comb(len(kept), 2)
        rates: list[Estimate] = [
            getattr(replace(a, design=a.design.among(pairs)), rate) for a in kept
        ]
        if (value := value_of([each.value or 0 for each in rates])) is None:
            return Estimate(None, reason="zero_cell")
        if any(each.low is None for each in rates):
            return Estimate(value, reason=rates[0].reason)
        lows, highs = zip(*(ends_of(a, b) for a, b in permutations(rates, 2)), strict=True)
        return Estimate(value, None, worst([level, *lows]), worst([level, *highs]))
