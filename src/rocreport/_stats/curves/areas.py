"""Areas: AUC with DeLong's variance, partial AUC and average precision."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from rocreport._stats.curves.exact import Floats, product_sum
from rocreport._stats.curves.large import by_spans, together
from rocreport._stats.curves.tally import Tally


@dataclass(frozen=True)
class Auc:
    """An exact AUC. Its variance is undefined when a class has a single case."""

    value: Fraction
    variance: Fraction | None


def auc(tally: Tally) -> Auc:
    """The exact AUC and DeLong's variance. With weights the variance is left to the design.

    A case's placement is the number of cases of the other class that it is ranked wrongly against.
    A tie counts as half, so placements are doubled to stay whole numbers. Cases between the same
    two corners of the curve share a placement, so the sums run over corners and not over cases.
    """
    positives, negatives = tally.size
    corners = tally.corners
    gained = np.diff(corners.tp)
    outranked_by = (corners.fp + corners.fp_above)[1:]
    doubled = product_sum(gained, outranked_by)
    value = 1 - Fraction(doubled, 2 * positives * negatives)
    # DeLong's formula counts cases, so it does not hold for weights.
    if tally.unit is not None:
        return Auc(value, None)

    def negative_squares() -> int:
        missed = positives - corners.tp
        untied = corners.fp_above[1:] - corners.fp[:-1]
        tied = np.flatnonzero(corners.fp != corners.fp_above)
        placement, cases = (
            missed[tied] + missed[tied - 1],
            corners.fp[tied] - corners.fp_above[tied],
        )
        squares = 4 * product_sum(untied, missed[:-1], missed[:-1])
        return squares + product_sum(cases, placement, placement)

    sums = (lambda: product_sum(gained, outranked_by, outranked_by), negative_squares)
    return Auc(value, delong_variance(tally.size, doubled, *together(len(gained), *sums)))


def delong_variance(
    size: tuple[int, int], total: int | Fraction, positive_squares: int, negative_squares: int
) -> Fraction | None:
    """DeLong's variance of an AUC, or None if a class has fewer than two cases.

    `total` is the sum of the doubled placements (see `auc`), which is the same in each class. The
    last two arguments are the sums of their squares.
    """
    if min(size) < 2:
        return None

    def part(squares: int, own: int, other: int) -> Fraction:
        return (squares - Fraction(total**2, own)) / (4 * other**2 * own * (own - 1))

    return part(positive_squares, *size) + part(negative_squares, *size[::-1])


def partial_auc_above_tpr(tally: Tally, min_tpr: Fraction) -> Fraction:
    """The area right of the curve where TPR is at least `min_tpr`."""
    positives, negatives = tally.size
    start = min_tpr * positives
    first = int(tally.corners.tp.searchsorted(int(start), "right")) - 1
    lost = _area_left_of_curve(tally, Fraction(positives), first)
    lost -= _area_left_of_curve(tally, start, first)
    return ((positives - start) * negatives - lost) / (positives * negatives)


def partial_auc_below_fpr(tally: Tally, max_fpr: Fraction) -> Fraction:
    """The area under the curve where FPR is at most `max_fpr`."""
    positives, negatives = tally.size
    corners = tally.corners
    limit = max_fpr * negatives
    last = int(corners.fp.searchsorted(int(limit), "right")) - 1
    height = Fraction(int(corners.tp[last]))
    if last + 1 < len(corners.fp) and limit > (above := int(corners.fp_above[last + 1])):
        along_tie = (limit - above) / (int(corners.fp[last + 1]) - above)
        height += along_tie * int(corners.tp[last + 1] - corners.tp[last])
    return (limit * height - _area_left_of_curve(tally, height)) / (positives * negatives)


def mcclish(raw: Fraction, width: Fraction) -> float | None:
    """A partial AUC rescaled so that chance is 1/2 and perfection 1. Undefined below chance."""
    chance = width**2 / 2
    if width == 0 or raw < chance:
        return None
    return float((1 + (raw - chance) / (width - chance)) / 2)


def _area_left_of_curve(tally: Tally, height: Fraction, first: int = 0) -> Fraction:
    """The integral of FP over TP, from the `first` corner up to `height`."""
    corners = tally.corners
    end = int(corners.tp.searchsorted(int(height), "right"))
    widths = corners.fp[first + 1 : end] + corners.fp_above[first + 1 : end]
    area = Fraction(product_sum(np.diff(corners.tp[first:end]), widths), 2)
    rest = height - int(corners.tp[end - 1])
    if rest:
        above, tied = int(corners.fp_above[end]), int(corners.fp[end] - corners.fp_above[end])
        area += rest * (above + tied * rest / (2 * int(corners.tp[end] - corners.tp[end - 1])))
    return area


def average_precision(tally: Tally, per_negative: float = 1) -> float:
    """The mean, over the positives, of the precision at each one's score.

    A negative counts as `per_negative` positives, which gives another prevalence.
    """
    before, tp, fp = tally.corners.tp[:-1], tally.corners.tp[1:], tally.corners.fp[1:]

    def gain(span: slice) -> Floats:
        return (tp[span] - before[span]) * (tp[span] / (tp[span] + per_negative * fp[span]))

    return float(by_spans(gain, len(tp), float).sum() / tally.positives.total)
