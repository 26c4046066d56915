"""A sample in which whole clusters were drawn, such as a patient's visits. It may have weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._stats.curves.exact import Floats, Integers, dot
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.designs.design import Part, Rows
from rocreport._stats.designs.weighted import Weighted


class Clustered(Weighted):
    def summed(self, tally: Tally, side: ClassScores, values: Floats) -> Floats:
        assert side.clusters is not None
        return np.bincount(side.clusters, values, tally.clusters).astype(float, copy=False)

    def lone_sums(self, tally: Tally, side: ClassScores, values: Floats) -> Floats:
        return np.bincount(side.sorted_clusters, values, tally.clusters).astype(float, copy=False)

    def units(self, tally: Tally) -> int:
        return tally.clusters

    def unit_of(self, tally: Tally) -> list[Integers]:
        return [side.clusters for side in tally.classes if side.clusters is not None]

    def units_holding(self, tally: Tally, side: ClassScores) -> int:
        return int(np.count_nonzero(side.cluster_totals))

    def crossed(self, positives: Floats, negatives: Floats) -> float:
        return dot(positives, negatives)

    def spread(self, tally: Tally, part: Rows, rest: Rows, share: float) -> tuple[float, float]:
        if isinstance(part, Part) and isinstance(rest, Part) and part.side is rest.side:
            # The two make up a class, whose totals are known, so only the smaller is added up.
            totals = _padded(tally, part.side.cluster_totals)
            if rest.stop - rest.start < part.stop - part.start:
                part, share = rest, 1 - share
            own = _totals(tally, part)
        else:
            totals = (own := _totals(tally, part)) + _totals(tally, rest)
        residuals = own - share * totals
        return dot(residuals, residuals), dot(totals, totals)

    def tail_spread(self, tally: Tally, side: ClassScores, rows: Any, wrong: Floats) -> Floats:
        clusters, weights, totals = (
            side.sorted_clusters[rows],
            side.weights[rows],
            side.cluster_totals,
        )
        # For each row, the weight of the earlier rows of its cluster, from a running sum.
        order = np.argsort(clusters, kind="stable")
        running = np.cumsum(weights[order]) - weights[order]
        starts = np.diff(clusters[order], prepend=-1) != 0
        before = np.empty_like(running)
        before[order] = running - np.maximum.accumulate(np.where(starts, running, 0))
        lost, mixed = (
            np.cumsum(weights * (2 * before + weights)),
            np.cumsum(weights * totals[clusters]),
        )
        squares: Floats = np.maximum(lost - 2 * wrong * mixed + wrong**2 * dot(totals, totals), 0)
        return squares


def _totals(tally: Tally, rows: Rows) -> Floats:
    totals = np.zeros(tally.clusters)
    for side, start, stop in rows.pieces:
        clusters, weights = side.sorted_clusters[start:stop], side.weights[start:stop]
        totals += np.bincount(clusters, weights, tally.clusters)
    return totals


def _padded(tally: Tally, totals: NDArray[Any]) -> Floats:
    return np.concatenate([totals, np.zeros(tally.clusters - len(totals))])
