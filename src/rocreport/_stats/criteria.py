"""Choosing a rule: for a required TPR, an FPR limit, or the lowest cost."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Literal, Self

from rocreport._record import Mixture, Point
from rocreport._stats.hull import Hull
from rocreport._stats.rules import Rule, measure_all, rules_flagging
from rocreport._stats.tally import Tally


@dataclass(frozen=True)
class RateTarget:
    """TPR of at least `value`, or FPR of at most `value`."""

    kind: Literal["min_tpr", "max_fpr"]
    value: Fraction

    def merit(self, tp: int, fp: int) -> tuple[Fraction | int, int]:
        """A sort key among rules that reach the target; the least is best."""
        return (fp, -tp) if self.kind == "min_tpr" else (-tp, fp)


@dataclass(frozen=True)
class Cost:
    """What one false positive and one false negative add to the cost per case."""

    per_fp: Fraction
    per_fn: Fraction
    positives: int

    @classmethod
    def of(cls, alpha: Fraction, size: tuple[int, int], prevalence: Fraction | None = None) -> Self:
        positives, negatives = size
        share = Fraction(positives, positives + negatives) if prevalence is None else prevalence
        return cls(alpha * (1 - share) / negatives, share / positives, positives)

    def per_case(self, tp: int, fp: int) -> Fraction:
        return self.per_fp * fp + self.per_fn * (self.positives - tp)

    def merit(self, tp: int, fp: int) -> tuple[Fraction | int, int]:
        """A sort key among rules; the least is best."""
        return self.per_case(tp, fp), fp


def choose(tally: Tally, hull: Hull, criterion: RateTarget | Cost) -> Rule:
    if isinstance(criterion, Cost):
        return rules_flagging(tally, hull.scores[[cheapest(hull, criterion)]])[0]
    return rules_flagging(tally, tally.corners.scores[[best_corner(tally, criterion)]])[0]


def best_counts(tally: Tally, hull: Hull, criterion: RateTarget | Cost) -> tuple[int, int]:
    """TP and FP of the rule that `choose` gives, without the work of printing its threshold."""
    if isinstance(criterion, Cost):
        vertex = cheapest(hull, criterion)
        return int(hull.tp[vertex]), int(hull.fp[vertex])
    corner = best_corner(tally, criterion)
    return int(tally.corners.tp[corner]), int(tally.corners.fp[corner])


def best_corner(tally: Tally, target: RateTarget) -> int:
    positives, negatives = tally.size
    tp, fp = tally.corners.tp, tally.corners.fp
    if target.kind == "min_tpr":
        allowed = fp[tp.searchsorted(ceil(target.value * positives))]
    else:
        allowed = floor(target.value * negatives)
    most_tp = tp[fp.searchsorted(allowed, "right") - 1]
    return int(tp.searchsorted(most_tp))


def cheapest(hull: Hull, cost: Cost) -> int:
    """The hull vertex of lowest cost; of tied ones, that with the fewest false positives."""
    return bisect_left(range(len(hull.tp) - 1), True, key=lambda v: _saving(hull, cost, v) <= 0)


def tied_optimum(tally: Tally, hull: Hull, cost: Cost) -> Point | None:
    """The most lenient rule that costs as little as the chosen one, if that is another."""
    vertex = cheapest(hull, cost)
    if vertex == len(hull.tp) - 1 or _saving(hull, cost, vertex) != 0:
        return None
    return measure_all(tally, rules_flagging(tally, hull.scores[[vertex + 1]]))[0]


def _saving(hull: Hull, cost: Cost, vertex: int) -> int:
    """A number with the sign of what moving on to the next vertex saves."""
    ratio = cost.per_fp / cost.per_fn
    gained, paid = (int(counts[vertex + 1] - counts[vertex]) for counts in (hull.tp, hull.fp))
    return gained * ratio.denominator - paid * ratio.numerator


def mixture(tally: Tally, hull: Hull, target: RateTarget) -> Mixture | None:
    """The randomised rule on the hull at the target, if it beats every single threshold."""
    positives, negatives = tally.size
    along, total = (hull.tp, positives) if target.kind == "min_tpr" else (hull.fp, negatives)
    goal = target.value * total
    end = int(along.searchsorted(ceil(goal)))
    if int(along[end]) == goal:
        return None
    strict, lenient = measure_all(tally, rules_flagging(tally, hull.scores[end - 1 : end + 1]))
    share = (goal - int(along[end - 1])) / int(along[end] - along[end - 1])
    tp = strict.tp + share * (lenient.tp - strict.tp)
    fp = strict.fp + share * (lenient.fp - strict.fp)
    plain_tp, plain_fp = best_counts(tally, hull, target)
    if not (fp < plain_fp if target.kind == "min_tpr" else tp > plain_tp):
        return None
    return Mixture(strict, lenient, float(share), float(tp / positives), float(fp / negatives))
