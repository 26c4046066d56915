"""Paired comparisons in closed form: DeLong's test, and differences between fixed rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import hypot, sqrt
from operator import add

import numpy as np

from rocreport._parallel import parallel_map
from rocreport._record.format import Estimate
from rocreport._stats.curves.areas import delong_variance
from rocreport._stats.curves.cost import Cost
from rocreport._stats.curves.exact import product_sum
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.curves.tally import Tally
from rocreport._stats.inference.intervals import z_value
from rocreport._stats.inference.placements import CHUNK, Placer
from rocreport._stats.inference.significance import normal_p


@dataclass(frozen=True)
class Difference:
    """An estimated difference between two models, and its p-value if it could be tested."""

    estimate: Estimate
    p: float | None = None

    def reversed(self) -> "Difference":
        return Difference(self.estimate.opposite, self.p)


def auc_differences(
    tallies: Sequence[Tally],
    aucs: Sequence[Fraction],
    pairs: Sequence[tuple[int, int]],
    confidence: float,
) -> list[Difference]:
    """DeLong's paired test for each pair. The sums are integers, so row order cannot matter."""
    positives, negatives = size = tallies[0].size
    squares = _squared_differences(tallies, pairs)
    differences = []
    for (a, b), positive_squares, negative_squares in zip(pairs, *squares, strict=True):
        gap = aucs[a] - aucs[b]
        total = 2 * positives * negatives * gap
        variance = delong_variance(size, total, positive_squares, negative_squares)
        if variance:
            differences.append(wald(float(gap), float(gap), sqrt(variance), confidence))
        else:
            reason = "single_case" if variance is None else "zero_variance"
            differences.append(Difference(Estimate(float(gap), reason=reason)))
    return differences


def _squared_differences(
    tallies: Sequence[Tally], pairs: Sequence[tuple[int, int]]
) -> list[list[int]]:
    """For each class and pair, the sum of the squared differences in doubled placement."""
    classes = tallies[0].classes
    size = sum(len(side.rows) for side in classes)
    placers = parallel_map(lambda tally: [*map(Placer, tally.classes)], tallies, size)

    def of_chunk(chunk: tuple[int, int]) -> list[int]:
        side, start = chunk
        span, counts = slice(start, start + CHUNK), classes[side].counts
        rows = (tally.classes[side].rows[span] for tally in tallies)
        placed = [own[1 - side].place(scores) for own, scores in zip(placers, rows, strict=True)]
        weights = [] if counts is None else [counts[span]]
        gaps = (np.abs(placed[a] - placed[b]) for a, b in pairs)
        return [product_sum(gap, gap, *weights) for gap in gaps]

    chunks = [(s, start) for s in (0, 1) for start in range(0, len(classes[s].rows), CHUNK)]
    totals = [[0] * len(pairs) for _ in classes]
    for (side, _), sums in zip(chunks, parallel_map(of_chunk, chunks, size), strict=True):
        totals[side] = [*map(add, totals[side], sums)]
    return totals


@dataclass(frozen=True)
class Disagreement:
    """How many of a class's `cases` only the first rule flags, and how many only the second."""

    only_a: int
    only_b: int
    cases: int


def rule_differences(
    pair: Sequence[Tally], rules: Sequence[Cutoff], cost: Cost | None, confidence: float
) -> list[Difference]:
    """The differences between two fixed rules in TPR, in FPR and, if `cost` is given, in cost."""
    counts = []
    for side_a, side_b in zip(*(tally.classes for tally in pair), strict=True):
        with np.errstate(over="ignore"):
            flags_a, flags_b = side_a.rows >= rules[0].cut, side_b.rows >= rules[1].cut
        only_a, only_b = (
            int(np.count_nonzero(only) if side_a.counts is None else side_a.counts[only].sum())
            for only in (flags_a & ~flags_b, flags_b & ~flags_a)
        )
        counts.append(Disagreement(only_a, only_b, side_a.total))
    rates = [rate_difference(side, confidence) for side in counts]
    return rates if cost is None else [*rates, cost_difference(counts, cost, confidence)]


def rate_difference(counts: Disagreement, confidence: float) -> Difference:
    """The difference in one rate, with McNemar's test and Tango's score interval.

    The interval excludes 0 exactly when the test rejects.
    """
    b, c, n = counts.only_a, counts.only_b, counts.cases
    if b + c == 0:
        return Difference(Estimate(0.0, reason="same_cases"))
    z = z_value(confidence)

    def accepted(delta: float) -> bool:
        linear = -b - c + (2 * n - b + c) * delta
        root = sqrt(max(linear**2 + 8 * n * c * delta * (1 - delta), 0))
        variance = n * ((root - linear) / (2 * n) + delta * (1 - delta))
        return (b - c - n * delta) ** 2 <= z * z * variance

    def limit(outside: float) -> float:
        inside = (b - c) / n
        for _ in range(100):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if accepted(middle) else (inside, middle)
        return inside

    se = sqrt(b + c - Fraction((b - c) ** 2, n)) / n
    estimate = Estimate((b - c) / n, se, limit(-1), limit(1))
    return Difference(estimate, normal_p((b - c) / sqrt(b + c)))


def cost_difference(counts: Sequence[Disagreement], cost: Cost, confidence: float) -> Difference:
    """The difference in cost per case, with a Wald test and interval.

    One case is added to each kind of disagreement, as Bonett and Price advise for small counts.
    """
    if not any(side.only_a + side.only_b for side in counts):
        return Difference(Estimate(0.0, reason="same_cases"))
    value, centre, errors = Fraction(0), Fraction(0), []
    for side, weight in zip(counts, (-cost.per_fn, cost.per_fp), strict=True):
        gap, padded = side.only_a - side.only_b, side.cases + 2
        scale = weight * side.cases / padded
        value += weight * gap
        centre += scale * gap
        errors.append(scale * sqrt(side.only_a + side.only_b + 2 - Fraction(gap**2, padded)))
    return wald(float(value), float(centre), hypot(*errors), confidence)


def wald(value: float, centre: float, se: float, confidence: float) -> Difference:
    """A difference of `value`, whose normal interval and test are centred on `centre`."""
    reach = z_value(confidence) * se
    return Difference(Estimate(value, se, centre - reach, centre + reach), normal_p(centre / se))
