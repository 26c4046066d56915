"""Which model leads where: the joint hull, and the ranges of required TPR."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

import numpy as np

from rocreport._stats.curves.cost import Cost
from rocreport._stats.curves.exact import Integers
from rocreport._stats.curves.hull import Hull, upper_hull
from rocreport._stats.curves.rules import Bound
from rocreport._stats.curves.tally import Tally


@dataclass(frozen=True)
class JointVertex:
    """A corner of the hull over all models, which is cheapest for a range of alpha.

    `owners` has a (model index, index in its own hull) pair for each model that reaches the corner.
    A bound of None is infinite.
    """

    owners: list[tuple[int, int]]
    alpha_low: Fraction | None
    alpha_high: Fraction | None


def joint_hull(hulls: Sequence[Hull], unit: Cost) -> list[JointVertex]:
    """The hull over all models. `unit` is the cost at alpha 1."""
    owners: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for model, hull in enumerate(hulls):
        for vertex, point in enumerate(zip(hull.fp.tolist(), hull.tp.tolist(), strict=True)):
            owners.setdefault(point, []).append((model, vertex))
    points = sorted(owners)
    fp, tp = np.array(points).T
    corners = [points[index] for index in upper_hull(fp, tp)]
    ratio = unit.per_fn / unit.per_fp
    breaks = [
        ratio * Fraction(tp1 - tp0, fp1 - fp0) if fp1 > fp0 else None
        for (fp0, tp0), (fp1, tp1) in pairwise(corners)
    ]
    bounds = pairwise([None, *breaks, Fraction(0)])
    return [
        JointVertex(owners[corner], low, high)
        for corner, (high, low) in zip(corners, bounds, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Leads:
    """Which models need the fewest false positives, for each range of required true positives.

    Range k runs from just above `ends[k - 1]` up to `ends[k]`. Bit i of `leaders[k]` is set if
    model i leads there. An `alternating` range was merged from short ones, and its bit is set if
    the model leads in any of them.
    """

    ends: Integers
    leaders: Integers
    alternating: Integers


def tpr_leads(tallies: Sequence[Tally]) -> Leads:
    """The exact ranges in which each model needs the fewest false positives."""
    ends = _union([tally.corners.tp[1:] for tally in tallies])
    fewest = np.full(len(ends), np.iinfo(np.int64).max)
    leaders = np.zeros(len(ends), np.int64)
    for model, tally in enumerate(tallies):
        needed = tally.corners.fp[tally.corners.tp.searchsorted(ends)]
        leaders[needed < fewest] = 0
        leaders[needed <= fewest] |= 1 << model
        np.minimum(fewest, needed, out=fewest)
    last = np.flatnonzero(np.r_[leaders[1:] != leaders[:-1], True])
    return Leads(ends[last], leaders[last], np.zeros(len(last), np.int64))


def merge_short_leads(leads: Leads, most: int) -> Leads:
    """Join neighbouring short ranges until at most `most` remain.

    Curves that run close together swap the lead thousands of times, and a list of the swaps would
    grow with the rows and say nothing.
    """
    widths = np.diff(leads.ends, prepend=0)
    merged, limit = leads, int(leads.ends[-1]) / 1024
    while len(merged.ends) > most:
        short = widths <= limit
        starts = np.flatnonzero(np.r_[True, ~(short[1:] & short[:-1])])
        stops = np.r_[starts[1:], len(short)]
        leaders = np.bitwise_or.reduceat(leads.leaders, starts)
        merged = Leads(leads.ends[stops - 1], leaders, (stops - starts > 1).astype(np.int64))
        limit *= 1.5
    return merged


def lead_around(winner: Tally, loser: Tally, target: Bound) -> tuple[float, float]:
    """The range of targets around this one (TPRs or FPRs) over which `winner` beats `loser`."""
    positives, negatives = winner.size
    a, b = winner.corners, loser.corners
    if target.side == 0:
        steps = _union([a.tp, b.tp])
        ahead = a.fp[a.tp.searchsorted(steps)] < b.fp[b.tp.searchsorted(steps)]
        here = int(steps.searchsorted(ceil(target.value * positives)))
        edges = np.r_[0, steps] / positives
    else:
        steps = _union([a.fp, b.fp])
        a_tp, b_tp = (c.tp[c.fp.searchsorted(steps, "right") - 1] for c in (a, b))
        ahead = a_tp > b_tp
        here = int(steps.searchsorted(floor(target.value * negatives), "right")) - 1
        edges = np.r_[steps, negatives] / negatives
    behind = np.r_[-1, np.flatnonzero(~ahead), len(steps)]
    after = int(behind.searchsorted(here))
    return float(edges[behind[after - 1] + 1]), float(edges[behind[after]])


def _union(sorted_arrays: Sequence[Integers]) -> Integers:
    # A stable sort merges sorted runs in linear time, which np.unique's hashing does not match.
    merged = np.sort(np.concatenate(sorted_arrays), kind="stable")
    distinct: Integers = merged[np.r_[True, merged[1:] != merged[:-1]]]
    return distinct
