"""A model or a rule against the champion's, on the same cases."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from rocreport._record.format import Estimate
from rocreport._stats.curves.exact import Scores
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.inference.intervals import z_value
from rocreport._stats.metrics.scored import Scored

_EQUAL = Estimate(0.0, reason="certain")


@dataclass(frozen=True)
class Paired:
    """Differences are the `challenger`'s value less the `champion`'s. `rules` are in that order."""

    challenger: Scored
    champion: Scored
    rules: tuple[Cutoff, Cutoff] | None = None

    @property
    def auc(self) -> Estimate:
        both = self.challenger, self.champion
        tallies, aucs = [own.tally for own in both], [own.auc.value for own in both]
        [gap] = self.challenger.design.auc_gaps(tallies, aucs, [(0, 1)])
        if gap.estimate.reason == "zero_variance" and _are_in_one_order(*map(_scores, both)):
            return _EQUAL
        return self._with_a_width(gap.estimate, (0, 1))

    def rate(self, side: int) -> Estimate:
        """The difference in TPR, for side 0, or in FPR."""
        assert self.rules is not None
        both = self.challenger, self.champion
        is_a_copy = self.rules[0].cut == self.rules[1].cut and np.array_equal(
            _scores(self.challenger), _scores(self.champion)
        )
        if is_a_copy and self.challenger.design.sampled:
            return _EQUAL
        gaps = self.challenger.design.rule_gaps([own.tally for own in both], self.rules, None)
        return self._with_a_width(gaps[side].estimate, (side,))

    def _with_a_width(self, gap: Estimate, sides: tuple[int, ...]) -> Estimate:
        """Two models that differ on none of these cases may still differ on a few in general.

        Wilson's interval for 0 of n says on how many. For a rate that is Tango's interval too.
        """
        if gap.value is None or gap.reason not in ("same_cases", "zero_variance"):
            return gap
        design = self.challenger.design
        cases = min(design.effective(self.challenger.tally)[side] for side in sides)
        z_squared = z_value(design.confidence) ** 2
        reach = z_squared / (cases + z_squared)
        return Estimate(gap.value, None, gap.value - reach, gap.value + reach)

    def values(self, exact: Callable[[Any], Fraction]) -> tuple[Fraction, Fraction]:
        """A metric's exact value for the challenger, and for the champion."""
        if self.rules is None:
            return exact(self.challenger), exact(self.champion)
        return exact(self.challenger.at(self.rules[0])), exact(self.champion.at(self.rules[1]))


def _scores(scored: Scored) -> Scores:
    """Every case's score, in an order that is the same for each model."""
    return np.concatenate([own.rows for own in scored.tally.classes])


def _are_in_one_order(a: Scores, b: Scores) -> bool:
    order = np.argsort(a)
    a, b = a[order], b[order]
    return np.array_equal(a[1:] > a[:-1], b[1:] > b[:-1]) and bool(np.all(b[1:] >= b[:-1]))
