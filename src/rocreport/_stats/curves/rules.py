"""Rules: the printed threshold for a cut, and the counts that a rule gives on any tally."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from rocreport._record.format import Point, Recommendation, RuleKind, Totals
from rocreport._stats.curves.exact import Scores
from rocreport._stats.curves.tally import Tally

_ROUND_DOWN = [Context(prec=digits, rounding=ROUND_FLOOR) for digits in range(4, 18)]


@dataclass(frozen=True)
class Cutoff:
    """Which cases are flagged: those from a threshold up or down, or all, or none."""

    kind: RuleKind
    threshold: float | None = None

    @property
    def cut(self) -> float:
        """The lowest score that is flagged, in a tally's terms, where high means positive."""
        if self.threshold is None:
            return np.inf if self.kind == "flag_none" else -np.inf
        return -self.threshold if self.kind == "at_most" else self.threshold


@dataclass(frozen=True)
class Bound:
    """A limit on the share of one class that is flagged.

    It is a minimum for the positives (`side` 0), and a maximum for the negatives (1).
    """

    side: int
    value: Fraction

    @property
    def due(self) -> Fraction:
        """The least share of the class that a rule must get right."""
        return 1 - self.value if self.side else self.value


def rule_of(point: Point | Recommendation) -> Cutoff:
    return Cutoff(point.rule, point.threshold)


def fixed_rule(tally: Tally, threshold: float) -> Cutoff:
    return Cutoff("at_most" if tally.lower_is_positive else "at_least", threshold + 0.0)


def rules_flagging(tally: Tally, scores: Scores) -> list[Cutoff]:
    """For each score, the rule with the shortest threshold that flags it and nothing lower."""
    unflagged = np.full_like(scores, -np.inf)
    for side in (side for side in tally.classes if side.total):
        positions = side.ascending.searchsorted(scores)
        below = np.where(positions > 0, side.ascending[positions - 1], unflagged)
        unflagged = np.maximum(unflagged, below)
    # Python's own floats are quicker, where they have the same precision.
    ends = (each.tolist() if each.dtype == np.float64 else each for each in (scores, unflagged))
    with np.errstate(over="ignore"):
        return [_shortest(tally, *gap) for gap in zip(*ends, strict=True)]


def _shortest(tally: Tally, flagged: Any, unflagged: Any) -> Cutoff:
    if flagged == np.inf:
        return Cutoff("flag_none")
    if unflagged == -np.inf:
        return Cutoff("flag_all")
    decimal = Decimal(str(flagged))
    candidates = (float(context.plus(decimal)) for context in _ROUND_DOWN)
    in_precision = type(flagged)
    cut = next((c for c in candidates if unflagged < in_precision(c) <= flagged), float(flagged))
    return fixed_rule(tally, tally.as_given(cut))


def measure_all(tally: Tally, rules: Sequence[Cutoff]) -> tuple[Point, ...]:
    cuts = [rule.cut for rule in rules]
    cases = _tables([side.at_least(cuts).tolist() for side in tally.classes], tally.size)
    if (unit := tally.unit) is None:
        return tuple(Point(r.kind, r.threshold, *t) for r, t in zip(rules, cases, strict=True))
    flagged = [(len(side.rows) - side.position(cuts)).tolist() for side in tally.classes]
    rows = _tables(flagged, [len(side.rows) for side in tally.classes])
    totals = [Totals(*(n * unit.numerator / unit.denominator for n in table)) for table in cases]
    return tuple(
        Point(r.kind, r.threshold, *t, w) for r, t, w in zip(rules, rows, totals, strict=True)
    )


def _tables(flagged: Sequence[list[int]], size: Sequence[int]) -> list[tuple[int, int, int, int]]:
    return [(tp, fp, size[0] - tp, size[1] - fp) for tp, fp in zip(*flagged, strict=True)]


def measure(tally: Tally, rule: Cutoff) -> Point:
    """The confusion table of a rule, compared in the precision of the tally's own scores."""
    return measure_all(tally, [rule])[0]
