"""Order statistics: what a sample's ranks say about the population's quantiles."""

from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache

from scipy.special import betainc


def at_most(successes: float, trials: float, chance: float) -> float:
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


def assured_rank(cases: int, share: Fraction, confidence: float) -> int | None:
    """The least k with P(Beta(k, cases - k + 1) >= share) >= confidence, if there is one."""
    rank = quantile(confidence, cases, float(share)) + 1
    return rank if rank <= cases else None
