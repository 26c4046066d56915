"""The default grid: round thresholds that follow where the scores lie."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count, pairwise
from math import ceil, floor

import numpy as np

from rocreport._stats.curves.tally import Tally

_FEWEST, _MOST = 11, 21
_SAMPLED = 200
# An interval that holds more than this share of the scores, classes weighing alike, is split.
_CROWDED = 0.12


def default_grid(tallies: Sequence[Tally]) -> list[Decimal]:
    """Thresholds for one model on all its datasets, ascending, in the model's own direction."""
    shares = (np.arange(_SAMPLED) + 0.5) / _SAMPLED
    spread = [(t, s.ranked((shares * s.total).astype(int) + 1)) for t in tallies for s in t.classes]
    scores = sorted(_decimal(tally, score) for tally, some in spread for score in some)
    ends = [_decimal(tally, score) for tally in tallies for score in tally.extent]
    grid = set(_even_steps(scores))
    if min(ends) >= 0 and max(ends) <= 1:
        grid.add(Decimal("0.5"))
    elif min(ends) < 0 < max(ends):
        grid.add(Decimal(0))
    while len(grid) < _MOST and (extra := _split_fullest(sorted(grid), scores)) is not None:
        grid.add(extra)
    return sorted(grid)


def _decimal(tally: Tally, score: object) -> Decimal:
    return -Decimal(str(score)) if tally.lower_is_positive else Decimal(str(score))


def _round_steps(span: Decimal) -> Iterator[Decimal]:
    """Yield round numbers (5, 2.5, 2 or 1 times a power of ten), falling from above `span`."""
    for exponent in count(span.adjusted() + 1, -1):
        for digit in ("5", "2.5", "2", "1"):
            yield Decimal(digit).scaleb(exponent)


def _even_steps(scores: Sequence[Decimal]) -> list[Decimal]:
    """Evenly spaced round thresholds that cover the sorted scores."""
    # The outer hundredths are left out, so that one wild score cannot stretch the grid.
    margin = len(scores) // 100
    low, high = scores[margin], scores[-1 - margin]
    if low == high:
        low, high = scores[0], scores[-1]
    if low == high:
        return [low]
    whole = all(score == score.to_integral_value() for score in scores)

    def fits(step: Decimal) -> bool:
        if whole and step != step.to_integral_value():
            return False
        return ceil(high / step) - floor(low / step) + 1 >= _FEWEST or (whole and step == 1)

    step = next(filter(fits, _round_steps(high - low)))
    return [step * multiple for multiple in range(floor(low / step), ceil(high / step) + 1)]


def _split_fullest(grid: Sequence[Decimal], scores: Sequence[Decimal]) -> Decimal | None:
    """A round threshold that splits the grid's fullest interval, or None if none is crowded."""
    bounds = [bisect_left(scores, threshold) for threshold in grid]
    intervals = (scores[start:stop] for start, stop in pairwise(bounds))
    inside = max((s for s in intervals if s and s[0] < s[-1]), key=len, default=[])
    if len(inside) <= _CROWDED * len(scores):
        return None
    low, high = inside[len(inside) // 4], inside[3 * len(inside) // 4]
    if low == high:
        low, high = inside[0], inside[-1]
    multiples = (step * floor(high / step) for step in _round_steps(high - low))
    return next(multiple for multiple in multiples if multiple > low)
