"""Whether a rule does better than flagging cases at random: Fisher's exact test."""

from math import ceil, erfc, floor, sqrt

import numpy as np

from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs.design import parts
from rocreport._stats.designs.sampled import Sampled

# With a larger standard deviation than this, the normal curve is as good as the exact sum.
_WIDEST_SUMMED = 2000
_ROUNDING = 1e-9


def chance_p_values(tally: Tally, rule: Cutoff, design: Sampled) -> tuple[float, float]:
    """One-sided p-values for the rule's TPR being above its FPR, and for its being below.

    Weighted or clustered cases count as their effective number. Fractions of a case are rounded
    against the claim that is tested.
    """
    sizes, flagged = [], []
    for side in tally.classes:
        own, others = parts(side, rule.cut)
        sizes.append(max(round(design.trials(tally, own, others)), 1))
        flagged.append(own.cases if sizes[-1] == side.total else own.cases * sizes[-1] / side.total)
    (positives, negatives), (tp, fp) = sizes, flagged
    better = fisher_p(floor(tp + _ROUNDING), positives, ceil(fp - _ROUNDING), negatives)
    worse = fisher_p(floor(fp + _ROUNDING), negatives, ceil(tp - _ROUNDING), positives)
    return better, worse


def fisher_p(hits: int, size: int, other_hits: int, other_size: int) -> float:
    """The chance of this many hits or more in the first group, if both groups hit equally often."""
    total, drawn = size + other_size, hits + other_hits
    mean = drawn * size / total
    spread = sqrt(mean * other_size / total * (total - drawn) / (total - 1))
    if spread > _WIDEST_SUMMED:
        return erfc((hits - 0.5 - mean) / spread / sqrt(2)) / 2
    # Counts further than this from the mean are too unlikely to add anything to either sum.
    reach = ceil(40 * spread) + 200
    first = max(drawn - other_size, 0, round(mean) - reach)
    last = min(drawn, size, round(mean) + reach)
    k = np.arange(first, last, dtype=np.int64)
    # The chance of k + 1 hits, divided by that of k.
    steps = (size - k) / (k + 1) * ((drawn - k) / (other_size - drawn + k + 1))
    logs = np.r_[0, np.cumsum(np.log(steps))]
    chances = np.exp(logs - logs.max())
    return float(chances[max(hits - first, 0) :].sum() / chances.sum())
