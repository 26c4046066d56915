"""What the positives are worth, where missing one costs its amount.

A second tally counts each positive as often as its amount says, in whole units. On that tally the
TPR is the share of the amount that is caught, and the usual search finds the cheapest rule.
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np
from scipy.special import gammaincinv

from rocreport._record.format import Estimate
from rocreport._stats.curves.cost import Balance, Cost
from rocreport._stats.curves.exact import Integers
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.designs.clustered import Clustered
from rocreport._stats.designs.design import Design, parts
from rocreport._stats.designs.weighted import Weighted


@dataclass(frozen=True)
class AmountBalance(Balance):
    """A balance whose positives together hold `total` units of amount.

    A positive that counts once and holds one unit costs `worth` if it is missed. `units` has each
    positive's own, in the input's order.
    """

    total: int = 0
    worth: Fraction = Fraction(1)
    units: Integers | None = field(default=None, compare=False)

    def cost(self, alpha: Fraction) -> Cost:
        cases = super().cost(alpha)
        return replace(cases, per_fn=cases.per_fn * self.worth, positives=self.total)


def tally_by_amount(tally: Tally, units: Integers, worth: Fraction) -> Tally:
    """The tally of amounts. `units` has each positive's, with its weight, in the input's order."""
    own, held = tally.positives, np.flatnonzero(units)
    clusters = None if own.clusters is None else own.clusters[held]
    positives = ClassScores.of(own.rows[held], units[held], clusters)
    return replace(tally, positives=positives, unit=worth * (tally.unit or 1))


def cases_with_amounts(tally: Tally, units: Integers) -> ClassScores:
    """The rows of `tally_by_amount`'s positives, counted as cases and not by their amounts."""
    own, held = tally.positives, np.flatnonzero(units)
    counts = np.ones(len(held), np.int64) if own.counts is None else own.counts[held]
    return ClassScores.of(own.rows[held], counts)


def design_by_amount(design: Design, tally: Tally) -> Design:
    """Amounts vary as sampling weights do, so they get the intervals and tests of weights."""
    if not design.sampled:
        return design
    return (Clustered if tally.clusters else Weighted)(design.confidence, design.seed)


def missed_amount(tally: Tally, design: Design, cut: float, positives: float) -> Estimate:
    """The amount that a cut misses, in a sample with so many effective `positives`.

    The interval is a gamma one, as for a weighted sum of rare events (Fay and Feuer, 1997). Its
    upper end allows for one more miss than was seen, as large as the largest row or cluster, or
    larger still where the low scores were sampled thinly, as in an audit.
    """
    caught, missed = parts(tally.positives, cut)
    unit, total = tally.unit or Fraction(1), tally.positives.total
    value = float(missed.cases * unit)
    if not isinstance(design, Weighted) or total == 0:
        return Estimate(value, reason="no_cases" if design.sampled else design.reason)
    squares, _ = design.spread(tally, missed, caught, 0.0)
    variance = max(squares - float(missed.cases) ** 2 / positives, 0.0) * float(unit) ** 2
    side, tail = tally.positives, (1 - design.confidence) / 2
    largest = float((side.cluster_totals if tally.clusters else side.weights).max())
    more = max(largest, total / design.trials(tally, *parts(side, -np.inf))) * float(unit)

    def quantile(mean: float, spread: float, share: float) -> float:
        return float(gammaincinv(mean**2 / spread, share)) * spread / mean if spread else mean

    low = quantile(value, variance if value else 0.0, tail)
    high = quantile(value + more, variance + more**2, 1 - tail)
    return Estimate(value, variance**0.5, min(low, value), high)


def share_of_largest(tally: Tally, count: int) -> float:
    """The share of the total amount that so many of the largest rows hold."""
    units = tally.positives.counts
    assert units is not None
    rest = max(len(units) - count, 0)
    return int(np.partition(units, rest)[rest:].sum()) / tally.positives.total
