"""Order statistics: what a sample's ranks say about the population's quantiles."""

from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache
from math import ceil, log, log1p

from scipy.special import betainc

from rocreport._stats.rules import Rule, rules_flagging
from rocreport._stats.tally import Tally


def at_most(successes: int, trials: int, chance: float) -> float:
    """The binomial distribution function."""
    if successes >= trials:
        return 1.0
    return float(betainc(trials - successes, successes + 1, 1 - chance))


@lru_cache(maxsize=1024)
def quantile(level: float, trials: int, chance: float) -> int:
    """The least count whose distribution function reaches `level`."""
    return bisect_left(range(trials), True, key=lambda k: at_most(k, trials, chance) >= level)


def plausible_ranks(cases: int, share: Fraction, confidence: float) -> tuple[int, int]:
    """Two ranks whose scores bracket the true threshold. They may be 0 and `cases` + 1."""
    tail = (1 - confidence) / 2
    return quantile(tail, cases, float(share)), quantile(1 - tail, cases, float(share)) + 1


def assurance_level(confidence: float, models: int) -> float:
    """The confidence that each model needs, so that the assurance survives picking the best."""
    return 1 - (1 - confidence) / models


def assured_rank(positives: int, min_tpr: Fraction, confidence: float) -> int | None:
    """The least k with P(Beta(k, P - k + 1) >= min_tpr) >= confidence, if there is one."""
    rank = quantile(confidence, positives, float(min_tpr)) + 1
    return rank if rank <= positives else None


def assured_rule(tally: Tally, min_tpr: Fraction, confidence: float) -> Rule | None:
    """The rule that reaches `min_tpr` on new cases with this confidence."""
    rank = assured_rank(tally.positives.total, min_tpr, confidence)
    return None if rank is None else rules_flagging(tally, tally.positives.ranked([rank]))[0]


def positives_to_assure(min_tpr: Fraction, confidence: float) -> int | None:
    """The fewest positives that can assure `min_tpr`. No sample assures a TPR of 1."""
    if min_tpr == 1:
        return None
    return ceil(log(1 - confidence) / log1p(float(min_tpr - 1))) if min_tpr else 1
