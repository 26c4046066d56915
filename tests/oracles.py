"""Slow, obvious versions of the statistics, in exact fractions, on plain lists."""

from fractions import Fraction
from itertools import combinations, pairwise
from statistics import variance


def counts(positives, negatives, threshold):
    """FP and TP when cases at or above the threshold are flagged."""
    return sum(s >= threshold for s in negatives), sum(s >= threshold for s in positives)


def applied(positives, negatives, point):
    """FP and TP from applying a record's rule to the raw scores again."""
    flags = {
        "flag_none": lambda score: False,
        "flag_all": lambda score: True,
        "at_least": lambda score: score >= point["threshold"],
        "at_most": lambda score: score <= point["threshold"],
    }[point["rule"]]
    return sum(map(flags, negatives)), sum(map(flags, positives))


def roc(positives, negatives):
    thresholds = sorted({*positives, *negatives}, reverse=True)
    return [(0, 0), *(counts(positives, negatives, t) for t in thresholds)]


def placements(positives, negatives):
    wins = [[Fraction((p > n) + (p >= n), 2) for n in negatives] for p in positives]
    by_positive = [sum(row) / len(negatives) for row in wins]
    return by_positive, [sum(column) / len(positives) for column in zip(*wins, strict=True)]


def auc(positives, negatives):
    return sum(placements(positives, negatives)[0]) / len(positives)


def delong_variance(positives, negatives):
    return sum(variance(side) / len(side) for side in placements(positives, negatives))


def paired_variance(a, b):
    sides = zip(placements(*a), placements(*b), strict=True)
    gaps = [[x - y for x, y in zip(*side, strict=True)] for side in sides]
    return sum(variance(side) / len(side) for side in gaps)


def hull(points):
    """The points that lie strictly above every chord across them."""
    points = sorted(set(points))

    def covered(c):
        return any(
            a < c < b and (c[1] - a[1]) * (b[0] - a[0]) <= (b[1] - a[1]) * (c[0] - a[0])
            for a, b in combinations(points, 2)
        )

    return [point for point in points if not covered(point)]


def area(points):
    doubled = sum((x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(points))
    return Fraction(doubled, 2 * points[-1][0] * points[-1][1])


def min_tpr(points, target):
    allowed = [(fp, tp) for fp, tp in points if tp >= target * points[-1][1]]
    return min(allowed, key=lambda point: (point[0], -point[1]))


def max_fpr(points, target):
    allowed = [(fp, tp) for fp, tp in points if fp <= target * points[-1][0]]
    return min(allowed, key=lambda point: (-point[1], point[0]))


def cost(point, size, alpha, prevalence=None):
    (fp, tp), (negatives, positives) = point, size
    if prevalence is None:
        return Fraction(alpha * fp + positives - tp, positives + negatives)
    missed = Fraction(positives - tp, positives)
    return alpha * (1 - prevalence) * Fraction(fp, negatives) + prevalence * missed


def cheapest(points, alpha, prevalence=None):
    return min(points, key=lambda point: (cost(point, points[-1], alpha, prevalence), point[0]))


def best_mixture(points, kind, target):
    """The least FP at a required TPR, or the most TP at an FPR limit, mixing any two points."""
    axis = 1 if kind == "min_tpr" else 0
    goal = target * points[-1][axis]
    reached = [
        a[1 - axis] + (b[1 - axis] - a[1 - axis]) * (goal - a[axis]) / (b[axis] - a[axis])
        for a, b in combinations(points, 2)
        if a[axis] <= goal <= b[axis] and a[axis] < b[axis]
    ]
    return min(reached) if kind == "min_tpr" else max(reached)


def area_up_to(points, limit):
    """The area under a polyline, from x = 0 to x = limit."""
    total = Fraction(0)
    for (x0, y0), (x1, y1) in pairwise(points):
        end = min(x1, limit)
        if end > x0:
            total += (end - x0) * (2 * y0 + (y1 - y0) * Fraction(end - x0, x1 - x0)) / 2
    return total


def partial_auc(points, kind, target):
    negatives, positives = points[-1]
    if kind == "max_fpr":
        return area_up_to(points, target * negatives) / (positives * negatives)
    mirrored = [(positives - tp, negatives - fp) for fp, tp in reversed(points)]
    return area_up_to(mirrored, (1 - target) * positives) / (positives * negatives)


def _alerts(point, size, prevalence):
    """The shares of all cases that are false alarms, and that are caught."""
    share = Fraction(size[1], sum(size)) if prevalence is None else prevalence
    return (1 - share) * Fraction(point[0], size[0]), share * Fraction(point[1], size[1])


def min_precision(points, target, prevalence=None):
    shares = {point: _alerts(point, points[-1], prevalence) for point in points[1:]}
    allowed = [point for point, (fp, tp) in shares.items() if tp / (tp + fp) >= target]
    return min([(0, 0), *allowed], key=lambda point: (-point[1], point[0]))


def max_flagged(points, target, prevalence=None):
    allowed = [point for point in points if sum(_alerts(point, points[-1], prevalence)) <= target]
    return min(allowed, key=lambda point: (-point[1], point[0]))


def youden(points):
    negatives, positives = points[-1]
    return min(points, key=lambda p: (Fraction(p[0], negatives) - Fraction(p[1], positives), p[0]))
