"""Intervals for any smooth metric, from how much each case moves it (the delta method).

Neighbouring rows that move a metric alike are handled as one stretch, so that the work does not
grow with every row. The design adds the movements up by row or by cluster.
"""

from collections.abc import Sequence
from math import atanh, exp, log, tanh
from typing import Literal, NamedTuple

import numpy as np

from rocreport._record.format import Estimate
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import Floats, Integers
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.designs.design import Design, Influence

Scale = Literal["identity", "log", "logit", "atanh"]
#: With fewer effective cases than this in a class, such an interval cannot be trusted.
FEWEST_IN_CLASS = 10


class Stretches(NamedTuple):
    """A class's sorted rows, cut into stretches: where each starts, and last where all end."""

    side: ClassScores
    bounds: Integers

    @property
    def cases(self) -> Floats:
        return np.diff(self.side.cases_before(self.bounds)).astype(float)


def interval(
    value: float,
    slopes: Sequence[tuple[Stretches, Floats]],
    sample: tuple[Tally, Balance, Design],
    scale: Scale = "identity",
) -> Estimate:
    """The estimate of a metric with its interval, which is symmetric on the given scale.

    `slopes` has, for each class, the metric's derivative by the share of all cases that lies in
    each stretch. The share of positives is left to chance at a stated prevalence too, as it is in
    a slice, whose share follows from the cases that fall into it.
    """
    tally, balance, design = sample
    if not design.sampled:
        return Estimate(value, reason=design.reason)
    if min(design.effective(tally)) < FEWEST_IN_CLASS:
        return Estimate(value, reason="few_cases")
    influences = []
    for (stretches, slope), per_case in zip(slopes, balance.per_case, strict=True):
        influences.append(Influence(slope * float(per_case), stretches.bounds))
    error, reach = design.linearised(tally, influences)
    centre = on_scale(value, scale)
    if not error > 0 or centre is None:
        return Estimate(value, reason="zero_variance")
    stretch = {"identity": 1, "log": value, "logit": value * (1 - value), "atanh": 1 - value**2}
    low, high = (_back(centre + sign * reach * error / stretch[scale], scale) for sign in (-1, 1))
    return Estimate(value, error, low, high)


def on_scale(value: float, scale: Scale) -> float | None:
    """A value on the scale of its interval; None if it lies at or past the end of that scale."""
    if scale == "identity":
        return value
    if scale == "atanh":
        return atanh(value) if abs(value) < 1 else None
    if scale == "log":
        return log(value) if value > 0 else None
    return log(value / (1 - value)) if 0 < value < 1 else None


def _back(value: float, scale: Scale) -> float:
    if scale in ("identity", "atanh"):
        return value if scale == "identity" else tanh(value)
    odds = exp(min(value, 700))
    return odds if scale == "log" else odds / (1 + odds)
