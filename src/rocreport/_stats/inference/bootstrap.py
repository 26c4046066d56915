"""The bootstrap for comparing two models, each at its own best threshold.

Both models see the same resampled cases, drawn within each class, and each chooses its threshold
again in every replicate.
"""

from collections.abc import Iterator, Sequence
from math import ceil, floor, sqrt

import numpy as np

from rocreport._record.format import Estimate
from rocreport._stats.curves.cost import Cost
from rocreport._stats.curves.exact import Floats, Scores
from rocreport._stats.curves.rules import Bound
from rocreport._stats.curves.tally import Tally
from rocreport._stats.inference.cells import REPLICATES, Cells
from rocreport._stats.inference.paired import Difference
from rocreport._stats.inference.significance import normal_p

# A threshold that trails the optimum by more standard errors than this is never the cheapest.
_COST_REACH = 4.5
# Where the cost is flat every threshold can matter, and the work would grow as rows x replicates.
MOST_COST_CANDIDATES = 256
# With so many candidates the sample is large. Choosing again then moves the lowest cost far less
# than resampling does, so a few candidates near the optimum give the same interval.
_LARGE, _REACH_IF_LARGE, _CANDIDATES_IF_LARGE = 1024, 3, 32


def target_replicates(pair: Sequence[Tally], target: Bound, seed: int) -> Floats:
    """Bootstrap replicates of the two models' difference in FPR at a TPR target, or the reverse.

    The class that the target is about fixes the thresholds by itself. In the other class only the
    cases on which the two rules disagree matter, so one trinomial draw resamples it.
    """
    rng = np.random.default_rng(seed)
    side = target.side
    fixed, free = ([tally.classes[s] for tally in pair] for s in (side, 1 - side))
    goal = target.value * fixed[0].total
    rank = ceil(goal) if side == 0 else floor(goal) + 1
    if not 1 <= rank <= fixed[0].total:
        return np.zeros(REPLICATES)
    reach = ceil(6 * sqrt(goal * (1 - target.value))) + 10
    windows = [scores.distinct_between(rank - reach, rank + reach) for scores in fixed]
    picks = Cells.of(fixed, windows).first_reaching(rank, rng)
    cuts, chosen = [], []
    for window, pick in zip(windows, picks, strict=True):
        used, index = np.unique(pick, return_inverse=True)
        # For an FPR limit, the cut lies just above the first negative that would exceed it.
        cuts.append(window[used] if side == 0 else np.nextafter(window[used], np.inf))
        chosen.append(index)
    cells = Cells.of(free, cuts)
    flagged = np.zeros((len(cuts[0]) + 1, len(cuts[1]) + 1), np.int64)
    flagged[cells.first_flagged] = cells.counts
    flagged = flagged.cumsum(axis=0).cumsum(axis=1)
    both = flagged[chosen[0], chosen[1]]
    only_a, only_b = flagged[chosen[0], -1] - both, flagged[-1, chosen[1]] - both
    total = free[0].total
    draws = rng.multinomial(total, np.c_[only_a, only_b, total - only_a - only_b] / total)
    return (draws[:, 0] - draws[:, 1]) / total


def cost_replicates(pair: Sequence[Tally], cost: Cost, seed: int) -> Floats:
    """Replicates of the difference in lowest cost per case."""
    return np.concatenate(list(cost_batches(pair, cost, seed)))


def flagged_batches(
    pair: Sequence[Tally], cuts: Sequence[Scores], seed: int
) -> Iterator[list[tuple[Floats, Floats]]]:
    """Yield batches of replicates: each model's true and false positives at each of its cuts."""
    rng = np.random.default_rng(seed)
    tps, fps = (Cells.of([t.classes[s] for t in pair], cuts).resampled(rng) for s in (0, 1))
    for batch in zip(tps, fps, strict=True):
        yield [(tp.astype(float), fp.astype(float)) for tp, fp in zip(*batch, strict=True)]


def cost_batches(pair: Sequence[Tally], cost: Cost, seed: int) -> Iterator[Floats]:
    per_fp, per_fn, positives = map(float, (cost.per_fp, cost.per_fn, cost.positives))
    for batch in flagged_batches(pair, [_cost_candidates(tally, cost) for tally in pair], seed):
        a, b = ((per_fp * fp + per_fn * (positives - tp)).min(axis=1) for tp, fp in batch)
        # Equal costs made of different counts can differ in the last bit, and must count as equal.
        yield np.where(np.abs(a - b) <= 1e-14 * a, 0.0, a - b)


def _cost_candidates(tally: Tally, cost: Cost) -> Scores:
    """The cuts that could be cheapest in a replicate, highest first."""
    corners = tally.corners
    per_fp, per_fn = float(cost.per_fp), float(cost.per_fn)
    # A corner loses to the next in every replicate if that one adds no false positive.
    useful = np.flatnonzero(np.r_[corners.fp[1:] > corners.fp[:-1], True])
    tp, fp = corners.tp[useful], corners.fp[useful]
    costs = per_fp * fp - per_fn * tp
    best = int(costs.argmin())
    noise = np.sqrt(per_fp**2 * np.abs(fp - fp[best]) + per_fn**2 * np.abs(tp - tp[best]))
    near = np.flatnonzero(costs - costs[best] <= _COST_REACH * noise)
    most = MOST_COST_CANDIDATES
    if len(near) > _LARGE:
        near = np.flatnonzero(costs - costs[best] <= _REACH_IF_LARGE * noise)
        most = _CANDIDATES_IF_LARGE
    if len(near) > most:
        stretches = np.array_split(near, most)
        near = np.array([stretch[costs[stretch].argmin()] for stretch in stretches])
    return corners.scores[useful[near]]


def percentile_test(value: float, replicates: Floats, confidence: float) -> Difference:
    """The percentile interval of the replicates, and the p-value for a difference of zero.

    Counting replicates cannot give a p under 0.001, which Holm's adjustment needs for eleven models
    or more. So when no replicate reaches zero, p comes from a normal distribution with their mean
    and spread.
    """
    if replicates.min() == replicates.max():
        return Difference(Estimate(value, reason="zero_variance"))
    tail = (1 - confidence) / 2
    low, high = np.quantile(replicates, [tail, 1 - tail]).tolist()
    se = float(replicates.std(ddof=1))
    across = int(min((replicates <= 0).sum(), (replicates >= 0).sum()))
    p = min(2 * (across + 1) / (len(replicates) + 1), 1.0)
    if across == 0:
        p = min(p, normal_p(float(replicates.mean()) / se))
    return Difference(Estimate(value, se, low, high), p)
