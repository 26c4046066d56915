"""The binomial distribution, and the confidence limits that it gives for a quantile."""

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
    """The two ranks whose scores are a confidence interval for the population's `share` quantile.

    They are 0 or `cases` + 1 where the interval reaches beyond the sample.
    """
    tail = (1 - confidence) / 2
    return quantile(tail, cases, float(share)), quantile(1 - tail, cases, float(share)) + 1


def assured_rank(cases: int, share: Fraction, confidence: float) -> int | None:
    """How many of the cases a rule must get right to assure `share`, or None if all are too few.

    That is the least k with P(Beta(k, cases - k + 1) >= share) >= confidence.
    """
    rank = quantile(confidence, cases, float(share)) + 1
    return rank if rank <= cases else None
