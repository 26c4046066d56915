"""The registry of metrics. A new metric is one entry here.

It is then measured on every slice where it is defined, can be given a limit, and is in the record's
`measures`, in the tidy table of that name, in `Report.metrics()` and in the manual's list.

This module imports no NumPy, so that limits can be read and worded without it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from rocreport._record.format import Edge, Estimate

if TYPE_CHECKING:
    from rocreport._stats.curves.rules import Cutoff
    from rocreport._stats.measures.linearised import Scale
    from rocreport._stats.metrics.against import Paired
    from rocreport._stats.metrics.gaps import Groups
    from rocreport._stats.metrics.scored import Applied, Scored

_Subject = TypeVar("_Subject", "Scored", "Applied", "Groups", "Paired")
Better = Literal["higher", "lower"] | None
Need = Literal["labels", "both_classes", "probabilities", "reference", "amounts"]
_RANKING: tuple[Need, ...] = ("labels", "both_classes")
_RISKS: tuple[Need, ...] = ("labels", "probabilities")
_NEVER_TINY = (0.01, inf)


@dataclass(frozen=True, eq=False)
class Metric(Generic[_Subject]):
    """A number about a model, a rule, a rule across groups, or a difference from the champion.

    `label` names it in a table, and `about` in the manual. `estimate` gives the value, with an
    interval if the sample allows one. That interval is symmetric on `scale`. `exact` gives the
    value as a fraction, for where a limit goes by the value alone. It always does if the metric is
    judged `by_value`. `better` is the direction in which a model or rule improves, if there is one.

    The other fields say how a limit on this metric is treated.
    """

    name: str
    label: str
    about: str
    estimate: Callable[[_Subject], Estimate]
    needs: tuple[Need, ...] = ("labels",)
    unit: Literal["share", "number", "count", "p"] = "number"
    scale: "Scale" = "identity"
    exact: Callable[[_Subject], Fraction] | None = None
    by_value: bool = False
    other_names: tuple[str, ...] = ()
    better: Better = "higher"
    #: No value lies further from 0, so a limit beyond this is refused.
    most: float = 1
    #: A limit outside this range, other than 0, probably has its % sign wrong.
    plausible: tuple[float, float] = (0, inf)
    #: A required limit on a whole dataset narrows the search for a threshold.
    narrows: bool = False
    #: The side on which a margin on the choosing data makes a limit hold on new cases.
    margin: Literal["minimum", "maximum"] | None = None
    #: It does not vary with a group's mix of cases, so a limit is also looked at in each group.
    in_groups: bool = False
    #: The threshold of two that answers for it: the low one, if it is about the cleared cases.
    zone: Edge = "high"
    #: A stated prevalence changes it.
    is_projected: bool = True
    #: The classes without which a dataset is no judge of it: 0 is the positives, 1 the negatives.
    sides: tuple[int, ...] = (0, 1)
    #: The metric in which this is the difference from the champion.
    difference_in: "Metric[Any] | None" = None

    @property
    def is_of_a_rule(self) -> bool:
        return (self.difference_in or self) not in MODEL_METRICS

    def of(self, scored: "Scored", rule: "Cutoff | None" = None) -> Estimate:
        """This metric of a model, or of its rule. If it is not defined, the reason says why."""
        if "reference" in self.needs and scored.later:
            scored = scored.drifting
            if not sum(scored.everyone.tally.size):
                return Estimate(None, reason="no_later_period")
        for need in self.needs:
            if reason := _lack_of(need, scored):
                return Estimate(None, reason=reason)
        if not sum(scored.everyone.tally.size) and self.unit != "count":
            return Estimate(None, reason="no_cases")
        # A stated prevalence can weigh only cases that have an outcome.
        if scored.balance.prevalence and not sum(scored.tally.size) and self.unit != "count":
            return Estimate(None, reason="projected")
        subject: Any = scored if rule is None else scored.at(rule)
        return self.estimate(subject)


def _lack_of(need: Need, scored: "Scored") -> str | None:
    """The reason why some scores do not meet one of a metric's needs, or None if they do."""
    if need == "labels" and not sum(scored.tally.size):
        return "no_outcomes" if sum(scored.everyone.tally.size) else "no_cases"
    if need == "both_classes" and not min(scored.tally.size):
        return "one_class"
    if need == "probabilities" and not scored.everyone.are_probabilities:
        return "no_probability"
    if need == "amounts" and not (scored.by_amount and scored.by_amount.tally.positives.total):
        return "no_amounts"
    return "no_reference" if need == "reference" and scored.baseline is None else None


def _twice(estimate: Estimate, less: float = 0) -> Estimate:
    """Twice an estimate, less a constant."""
    value, low, high = (
        None if x is None else 2 * x - less for x in (estimate.value, estimate.low, estimate.high)
    )
    return Estimate(value, estimate.se and 2 * estimate.se, low, high, estimate.reason)


def _share(
    name: str, label: str, about: str, estimate: Callable[["Applied"], Estimate], **more: Any
) -> Metric["Applied"]:
    """A rate of a rule, which is one part of its confusion table over a larger part."""
    return Metric(
        name,
        label,
        about,
        estimate,
        unit="share",
        scale="logit",
        exact=lambda rule: rule.exact(name),
        **more,
    )


MODEL_METRICS: tuple[Metric["Scored"], ...] = (
    Metric(
        "auc",
        "AUC",
        "The chance that a positive outscores a negative",
        lambda m: m.auc_estimate,
        _RANKING,
        scale="logit",
        exact=lambda m: m.auc.value,
        plausible=_NEVER_TINY,
        is_projected=False,
    ),
    Metric(
        "gini",
        "Gini",
        "2 × AUC − 1",
        lambda m: _twice(m.auc_estimate, 1),
        _RANKING,
        scale="atanh",
        exact=lambda m: 2 * m.auc.value - 1,
        plausible=_NEVER_TINY,
        is_projected=False,
    ),
    Metric(
        "ks",
        "KS",
        "The highest TPR − FPR of any threshold",
        lambda m: m.ks,
        _RANKING,
        plausible=_NEVER_TINY,
        is_projected=False,
    ),
    Metric(
        "average_precision",
        "average precision",
        "The mean, over the positives, of the precision at each one's score",
        lambda m: m.average_precision,
        _RANKING,
        scale="logit",
    ),
    Metric(
        "brier",
        "Brier score",
        "The mean squared gap between probability and outcome",
        lambda m: m.brier,
        _RISKS,
        scale="log",
        better="lower",
        sides=(),
    ),
    Metric(
        "observed_expected",
        "observed ÷ predicted {terms.positives}",
        "The positives that were observed, over those that the probabilities predict",
        lambda m: m.risks.observed_expected,
        _RISKS,
        scale="log",
        better=None,
        most=inf,
        plausible=(0, 10),
        in_groups=True,
        sides=(),
    ),
    Metric(
        "calibration_slope",
        "calibration slope",
        "1 if the probabilities are right, and under 1 if they are too extreme",
        lambda m: m.risks.slope,
        (*_RISKS, "both_classes"),
        better=None,
        most=inf,
        plausible=(0, 10),
    ),
    Metric(
        "jeffreys_p",
        "Jeffreys p",
        "A p-value that is small if the probabilities understate the risk",
        lambda m: m.jeffreys_p,
        _RISKS,
        "p",
        sides=(),
        by_value=True,
    ),
    Metric(
        "psi",
        "score shift (PSI)",
        "How far the scores have moved from the reference",
        lambda m: m.shift[0],
        ("reference",),
        sides=(),
        by_value=True,
        better="lower",
        most=inf,
        plausible=(0, 5),
    ),
    Metric(
        "auc_drop",
        "fall in AUC",
        "The reference's AUC, less this one",
        lambda m: m.auc_drop,
        (*_RANKING, "reference"),
        better="lower",
        is_projected=False,
    ),
    Metric(
        "gini_drop",
        "fall in Gini",
        "The reference's Gini, less this one",
        lambda m: _twice(m.auc_drop),
        (*_RANKING, "reference"),
        better="lower",
        most=2,
        is_projected=False,
    ),
)
RULE_METRICS: tuple[Metric["Applied"], ...] = (
    _share(
        "tpr",
        "{terms.tpr}",
        "The share of the positives that are flagged",
        lambda rule: rule.tpr,
        sides=(0,),
        other_names=("sensitivity", "recall"),
        plausible=_NEVER_TINY,
        narrows=True,
        margin="minimum",
        in_groups=True,
        zone="low",
        is_projected=False,
    ),
    _share(
        "fpr",
        "{terms.fpr}",
        "The share of the negatives that are flagged",
        lambda rule: rule.fpr,
        sides=(1,),
        better="lower",
        narrows=True,
        margin="maximum",
        in_groups=True,
        is_projected=False,
    ),
    _share(
        "specificity",
        "specificity",
        "The share of the negatives that are not flagged",
        lambda rule: rule.fpr.complement,
        sides=(1,),
        plausible=_NEVER_TINY,
        narrows=True,
        margin="minimum",
        in_groups=True,
        is_projected=False,
    ),
    _share(
        "precision",
        "{terms.precision}",
        "The share of the flagged cases that are positive",
        lambda rule: rule.precision,
        other_names=("ppv",),
        narrows=True,
    ),
    _share(
        "npv",
        "NPV",
        "The share of the unflagged cases that are negative",
        lambda rule: rule.npv,
        plausible=_NEVER_TINY,
        narrows=True,
        zone="low",
    ),
    _share(
        "flagged",
        "share flagged",
        "The share of all cases that are flagged",
        lambda rule: rule.flagged,
        needs=(),
        sides=(),
        better=None,
        narrows=True,
        margin="maximum",
    ),
    Metric(
        "alerts",
        "number of alerts",
        "The number of cases that are flagged",
        lambda rule: rule.alerts,
        (),
        "count",
        sides=(),
        by_value=True,
        better=None,
        most=inf,
        margin="maximum",
        is_projected=False,
    ),
    _share(
        "accuracy",
        "accuracy",
        "The share of all cases that the rule gets right",
        lambda rule: rule.accuracy,
        plausible=_NEVER_TINY,
    ),
    Metric(
        "f1",
        "F1",
        "The harmonic mean of precision and TPR",
        lambda rule: rule.f1,
        _RANKING,
        scale="logit",
    ),
    Metric(
        "mcc",
        "MCC",
        "Matthews's correlation between the class and the flag",
        lambda rule: rule.mcc,
        _RANKING,
        scale="atanh",
    ),
    _share(
        "amount_caught",
        "share of the amount caught",
        "The share of the positives' total amount that is flagged",
        lambda rule: rule.amount_caught,
        sides=(0,),
        needs=("labels", "amounts"),
        zone="low",
        is_projected=False,
    ),
)
GROUP_METRICS: tuple[Metric["Groups"], ...] = (
    Metric(
        "tpr_gap",
        "gap in {terms.tpr}",
        "The highest group's TPR, less the lowest's",
        lambda groups: groups.gap("tpr"),
        sides=(0,),
        unit="share",
        better="lower",
        zone="low",
        is_projected=False,
    ),
    Metric(
        "fpr_gap",
        "gap in {terms.fpr}",
        "The highest group's FPR, less the lowest's",
        lambda groups: groups.gap("fpr"),
        sides=(1,),
        unit="share",
        better="lower",
        is_projected=False,
    ),
    Metric(
        "flagged_ratio",
        "lowest ÷ highest share flagged",
        "The lowest group's share flagged, over the highest's",
        lambda groups: groups.ratio("flagged"),
        needs=(),
        sides=(),
    ),
)
AnyMetric = Metric["Scored"] | Metric["Applied"] | Metric["Groups"] | Metric["Paired"]
_EVERY: tuple[AnyMetric, ...] = (*MODEL_METRICS, *RULE_METRICS, *GROUP_METRICS)
#: The metrics that a limit can name, under their names and their other names.
NAMED = {name: metric for metric in _EVERY for name in (metric.name, *metric.other_names)}


def _difference(name: str, estimate: Callable[["Paired"], Estimate]) -> Metric["Paired"]:
    own = NAMED[name]
    return Metric(
        f"{name}_less_champion",
        f"{own.label} against the champion",
        f"{own.about}, less the champion's",
        estimate,
        _RANKING,
        own.unit,
        better=own.better,
        plausible=(0, 0.5),
        zone=own.zone,
        is_projected=False,
        difference_in=own,
    )


#: What a limit against the champion is on, by the metric that it names.
AGAINST_CHAMPION = {
    "auc": _difference("auc", lambda pair: pair.auc),
    "gini": _difference("gini", lambda pair: _twice(pair.auc)),
    "tpr": _difference("tpr", lambda pair: pair.rate(0)),
    "fpr": _difference("fpr", lambda pair: pair.rate(1)),
    "specificity": _difference("specificity", lambda pair: pair.rate(1).opposite),
}
#: Every metric that a check can have.
METRICS: dict[str, AnyMetric] = NAMED | {m.name: m for m in AGAINST_CHAMPION.values()}


def rate_of(metric: AnyMetric) -> str:
    """The rate that a metric across groups compares: the part of its name before the underscore."""
    return metric.name.partition("_")[0]
