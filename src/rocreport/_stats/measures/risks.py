"""How well probabilities match the outcomes: Brier score, observed/expected and slope."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, expit, log_expit

from rocreport._parallel import kept, parallel_map
from rocreport._record.format import Estimate
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import Floats, Integers, dot
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.designs.design import Design, Part
from rocreport._stats.designs.sampled import Sampled
from rocreport._stats.inference.intervals import UNDEFINED, on_log_scale, z_value
from rocreport._stats.measures.linearised import Scale, Stretches, interval

_MOST_STEPS = 200
#: A class with more rows than this is fitted by stretches of log odds of this width.
MOST_ROWS_FITTED, _WIDTH = 100_000, 1 / 256
_CHUNK, _FEW_CHUNKS = 1 << 16, 16


class _Class(NamedTuple):
    """One class's probabilities by stretch. A stretch of scores of 0 or 1 is not `inside`.

    Each has its `cases`, its mean score, and the mean and standard deviation of its log odds.
    """

    stretches: Stretches
    cases: Floats
    scores: Floats
    logits: Floats
    spreads: Floats

    @property
    def inside(self) -> NDArray[np.bool]:
        return np.isfinite(self.logits)


@dataclass(frozen=True, eq=False)
class Risks:
    """A tally whose scores are probabilities, at some balance of the classes."""

    tally: Tally
    balance: Balance
    design: Design

    @kept
    def _classes(self) -> list[_Class]:
        return [_summarised(side) for side in self.tally.classes]

    @property
    def _per_case(self) -> list[float]:
        """The share of all cases that one case of each class stands for."""
        return [float(share) for share in self.balance.per_case]

    @property
    def mean_score(self) -> float:
        pairs = zip(self._classes, self._per_case, strict=True)
        return sum(share * dot(own.cases, own.scores) for own, share in pairs)

    @property
    def left_out(self) -> int:
        """The scores of exactly 0 or 1, which have no log odds. With weights, their rows."""
        sizes = (np.diff(c.stretches.bounds) if self.tally.unit else c.cases for c in self._classes)
        return sum(int(n[~c.inside].sum()) for n, c in zip(sizes, self._classes, strict=True))

    def brier(self, value: float | None = None) -> Estimate:
        """The mean squared gap between probability and outcome. `value` spares working it out."""
        if value is None:
            value = sum(
                share * dot(side.weights, np.square(side.ascending.astype(float) - outcome))
                for side, share, outcome in zip(
                    self.tally.classes, self._per_case, (1, 0), strict=True
                )
            )
        gaps = zip(self._classes, (1, 0), strict=True)
        return self._interval(value, [(c.scores - y) ** 2 - value for c, y in gaps], "log")

    @kept
    def observed_expected(self) -> Estimate:
        observed, expected = float(self.balance.share), self.mean_score
        if not expected > observed * 1e-300 or not expected:
            return UNDEFINED
        ratio = observed / expected
        if self.design.is_simple and not self.balance.prevalence and 0 < observed < 1:
            error = sqrt((1 - observed) / self.tally.positives.total)
            return on_log_scale(ratio, error, self.design.confidence)
        gaps = zip(self._classes, (1, 0), strict=True)
        return self._interval(ratio, [(y - ratio * c.scores) / expected for c, y in gaps], "log")

    def jeffreys_p(self, design: Sampled) -> Estimate:
        """A p-value that is small if the probabilities understate the share of positives.

        A probability is a claim about chance, so it is tested on a census too, by that `design`.
        """
        if self.balance.prevalence:
            return Estimate(None, reason="projected")
        rows = [Part(side, 0, len(side.rows)) for side in self.tally.classes]
        return Estimate(jeffreys_p(self.tally, rows, self.mean_score, design), reason="no_method")

    @kept
    def intercept(self) -> Estimate:
        """Of the logistic regression of the outcome on the log odds, with the slope fixed at 1."""
        if not all(own.inside.any() for own in self._classes):
            return Estimate(None, reason="extreme_scores")
        return self._last_coefficient(with_slope=False)

    @kept
    def slope(self) -> Estimate:
        if not all(own.inside.any() for own in self._classes):
            return Estimate(None, reason="extreme_scores")
        positives, negatives = (own.logits[own.inside] for own in self._classes)
        if positives[0] >= negatives[-1] or positives[-1] <= negatives[0]:
            is_flat = positives[0] == positives[-1] == negatives[0] == negatives[-1]
            return Estimate(None, reason="zero_variance" if is_flat else "separation")
        return self._last_coefficient(with_slope=True)

    def _last_coefficient(self, with_slope: bool) -> Estimate:
        points = [
            _points(own, share) for own, share in zip(self._classes, self._per_case, strict=True)
        ]
        x, weights = (np.concatenate(column) for column in zip(*points, strict=True))
        sign = np.where(np.arange(len(x)) < len(points[0][0]), 1.0, -1.0)
        if (fit := _logistic_fit(x, sign, weights, with_slope)) is None:
            return Estimate(None, reason="no_fit")
        beta, inverse = fit
        value = float(beta[-1])
        if self.design.is_simple and not self.balance.prevalence:
            error = sqrt(abs(inverse[-1, -1]) / sum(self.tally.size))
            reach = z_value(self.design.confidence) * error
            return Estimate(value, error, value - reach, value + reach)
        slopes = []
        for own, outcome in zip(self._classes, (1, 0), strict=True):
            terms, offset = _terms(np.where(own.inside, own.logits, 0), with_slope)
            slopes.append(
                own.inside * (inverse[-1] @ terms) * (outcome - expit(beta @ terms + offset))
            )
        return self._interval(value, slopes, "identity")

    def _interval(self, value: float, slopes: Sequence[Floats], scale: Scale) -> Estimate:
        by_class = [
            (own.stretches, slope) for own, slope in zip(self._classes, slopes, strict=True)
        ]
        return interval(value, by_class, (self.tally, self.balance, self.design), scale)


def jeffreys_p(tally: Tally, rows: Sequence[Part], mean_score: float, design: Sampled) -> float:
    """The Jeffreys test of some positives and negatives, which count as their effective number."""
    positives, negatives = rows
    share = Fraction(positives.cases, positives.cases + negatives.cases)
    trials = design.trials(tally, positives, negatives)
    return float(
        betainc(float(share) * trials + 0.5, float(1 - share) * trials + 0.5, min(mean_score, 1))
    )


def _summarised(side: ClassScores) -> _Class:
    rows = len(side.rows)
    if rows <= MOST_ROWS_FITTED:
        stretches, scores = Stretches(side, np.arange(rows + 1)), side.ascending.astype(float)
        return _Class(stretches, stretches.cases, scores, _logits(scores), np.zeros(rows))
    stretches = Stretches(side, _narrow_bounds(side))
    lowest = side.ascending[stretches.bounds[:-1]].astype(float)
    above, squares = _sums_above(lowest, stretches) / stretches.cases
    scores, rest = lowest + above, (1 - lowest) - above
    # Over so narrow a stretch, a parabola follows the log odds to about nine decimals. So their
    # mean and spread follow from those of the scores, and no row needs a logarithm.
    with np.errstate(divide="ignore", invalid="ignore"):
        spreads = np.sqrt(np.maximum(squares - above**2, 0)) / (scores * rest)
        logits = np.log(scores / rest) + spreads**2 * (scores - 0.5)
    return _Class(stretches, stretches.cases, scores, logits, spreads)


def _narrow_bounds(side: ClassScores) -> Integers:
    """Cut a class into stretches of close log odds. Scores of 0 and of 1 are set apart."""
    rows = len(side.rows)
    start, stop = side.ascending.searchsorted(0, "right"), side.ascending.searchsorted(1)
    # A stretch never spans two chunks, whose arrays are small enough to stay in the cache.
    bounds = np.r_[np.arange(0, rows, _CHUNK), start, stop, rows]
    if start < stop:
        low, high = _logits(side.ascending[[start, stop - 1]].astype(float))
        # SciPy's expit gives 0 for the very smallest probabilities.
        cuts = np.exp(log_expit(np.arange(np.floor(low), high, _WIDTH)))
        bounds = np.r_[bounds, side.position(cuts)]
    return np.unique(bounds)


def _sums_above(lowest: Floats, stretches: Stretches) -> Floats:
    """For each stretch, the sum of how far its scores lie above its lowest, and of the squares."""
    side, bounds = stretches
    rows = len(side.rows)

    def of_chunk(start: int) -> list[Floats]:
        span = slice(start, min(start + _CHUNK, rows))
        first, last = bounds.searchsorted([span.start, span.stop])
        above = side.ascending[span] - lowest[first:last].repeat(np.diff(bounds[first : last + 1]))
        weighed = above if side.cumulative is None else above * side.weights[span]
        return [np.add.reduceat(x, bounds[first:last] - start) for x in (weighed, weighed * above)]

    starts = range(0, rows, _CHUNK)
    is_long = len(starts) > _FEW_CHUNKS
    return np.hstack(parallel_map(of_chunk, starts) if is_long else [*map(of_chunk, starts)])


def _logits(scores: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        logits: Floats = np.log(scores / (1 - scores))
    return logits


def _points(own: _Class, per_case: float) -> tuple[Floats, Floats]:
    """Log odds and their weights. A stretch is two points, which have its mean and spread."""
    logits, spreads = own.logits[own.inside], own.spreads[own.inside]
    weights = own.cases[own.inside] * per_case
    if not spreads.any():
        return logits, weights
    return np.r_[logits - spreads, logits + spreads], np.r_[weights, weights] / 2


def _terms(x: Floats, with_slope: bool) -> tuple[Floats, Floats | float]:
    """The regression's terms, and its offset."""
    return (np.array([np.ones(len(x)), x]), 0.0) if with_slope else (np.ones((1, len(x))), x)


def _logistic_fit(
    x: Floats, sign: Floats, weights: Floats, with_slope: bool
) -> tuple[Floats, Floats] | None:
    """The coefficients and the inverse of the information, by Newton's method; None if it fails."""
    terms, offset = _terms(x, with_slope)

    def likelihood(beta: Floats) -> float:
        return dot(weights, log_expit(sign * (beta @ terms + offset)))

    beta = np.zeros(len(terms))
    reached = likelihood(beta)
    for _ in range(_MOST_STEPS):
        wrong = expit(-sign * (beta @ terms + offset))
        information = (terms * (weights * wrong * (1 - wrong))) @ terms.T
        if not np.linalg.det(information) > 1e-200:
            return None
        inverse = np.linalg.inv(information).astype(float)
        step = inverse @ (terms @ (weights * sign * wrong))
        if np.abs(step).max() <= 1e-10 * (1 + np.abs(beta).max()):
            return beta + step, inverse
        # A step that overshoots is halved.
        while (better := likelihood(beta + step)) < reached * (1 + 1e-12):
            step /= 2
        beta, reached = beta + step, better
    return None
