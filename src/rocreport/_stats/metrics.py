"""The registry of metrics. A new metric is one entry of `MODEL_METRICS` or `RULE_METRICS`.

Every metric is measured on every slice where it is defined, and is then in the record's `measures`,
in the tidy table of that name and in `Report.metrics()`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeVar

from rocreport._record.format import Estimate
from rocreport._stats.scored import Applied, Scored

_Subject = TypeVar("_Subject", Scored, Applied)


@dataclass(frozen=True)
class Metric(Generic[_Subject]):
    """A number about a model, or about a rule. `about` is its row in the manual.

    `estimate` gives the value, with an interval if the sample's design allows one. `exact` gives
    the value as a fraction, for comparing it with a limit where there is no interval.
    """

    name: str
    about: str
    estimate: Callable[[_Subject], Estimate]
    exact: Callable[[_Subject], Fraction] | None = None
    needs_probabilities: bool = False

    def of(self, subject: _Subject) -> Estimate | None:
        """The estimate, or None if the metric is not defined on these cases."""
        tally = subject.tally
        if isinstance(subject, Scored) and min(tally.size) == 0:
            return None
        if self.needs_probabilities and not tally.is_probability:
            return None
        estimate = self.estimate(subject)
        return None if estimate.value is None else estimate


def _gini(scored: Scored) -> Estimate:
    auc = scored.auc_estimate
    low, high = (None if end is None else 2 * end - 1 for end in (auc.low, auc.high))
    return Estimate(float(2 * scored.auc.value - 1), auc.se and 2 * auc.se, low, high, auc.reason)


def _bare(value: float) -> Estimate:
    return Estimate(value, reason="no_method")


def _exact_precision(rule: Applied) -> Fraction:
    caught, alarms = rule.balance.shares_flagged(rule.point)
    return caught / (caught + alarms)


MODEL_METRICS: tuple[Metric[Scored], ...] = (
    Metric("auc", "The chance that a positive outscores a negative", lambda m: m.auc_estimate),
    Metric("gini", "2 × AUC − 1", _gini),
    Metric("ks", "The highest TPR − FPR of any threshold", lambda m: _bare(m.ks)),
    Metric(
        "average_precision",
        "The mean, over the positives, of the precision at each one's score",
        lambda m: _bare(m.average_precisions[-1]),
    ),
    Metric(
        "brier",
        "The mean squared gap between probability and outcome",
        lambda m: _bare(m.calibrations[-1].brier),
        needs_probabilities=True,
    ),
)
RULE_METRICS: tuple[Metric[Applied], ...] = (
    Metric(
        "tpr",
        "The share of the positives that are flagged",
        lambda rule: rule.tpr,
        lambda rule: rule.point.exact(0),
    ),
    Metric(
        "fpr",
        "The share of the negatives that are flagged",
        lambda rule: rule.fpr,
        lambda rule: rule.point.exact(1),
    ),
    Metric(
        "specificity",
        "The share of the negatives that are not flagged",
        lambda rule: rule.fpr.complement,
    ),
    Metric(
        "precision",
        "The share of the flagged cases that are positive",
        lambda rule: rule.precision,
        _exact_precision,
    ),
    Metric("npv", "The share of the unflagged cases that are negative", lambda rule: rule.npv),
    Metric(
        "flagged",
        "The share of all cases that are flagged",
        lambda rule: rule.flagged,
        lambda rule: sum(rule.balance.shares_flagged(rule.point), Fraction()),
    ),
)
