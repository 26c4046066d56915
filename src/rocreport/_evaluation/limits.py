"""The limits of a run: the user's, checked against the registry of metrics, and an audience's."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, Self

from rocreport._errors import COLUMN, Opt, RocReportError, listing, nearest
from rocreport._options.criteria import Criteria, Criterion
from rocreport._options.declared import Options
from rocreport._options.metric_limits import Limit
from rocreport._record.format import LimitLevel, SliceKind
from rocreport._stats.metrics.registry import GROUP_METRICS, METRICS, AnyMetric

_SLICED_BY: dict[SliceKind, str] = {"period": "date", "group": "by", "grade": "grade"}
_CALIBRATED = (
    Limit("observed_expected", True, Fraction("0.8"), "observed_expected >= 0.8"),
    Limit("observed_expected", False, Fraction("1.25"), "observed_expected <= 1.25"),
)
_DEFAULTS = {
    "clinical": _CALIBRATED,
    "credit": (*_CALIBRATED, Limit("psi", False, Fraction("0.25"), "psi <= 0.25")),
}


class Asked(NamedTuple):
    """A limit and its level. One that `is_default` comes from the audience.

    A target, such as `--min-tpr 0.9`, is a required limit that also has its `criterion`.
    """

    limit: Limit
    level: LimitLevel = "require"
    is_default: bool = False
    criterion: Criterion | None = None

    @classmethod
    def of(cls, target: Criterion) -> Self:
        return cls(target.limit, criterion=target)

    @property
    def metric(self) -> AnyMetric:
        return METRICS[self.limit.metric]

    @property
    def narrows(self) -> bool:
        """Whether only the thresholds that keep to it are searched."""
        return self.level == "require" and self.limit.each is None and self.metric.narrows


def limits_of(options: Options) -> list[Asked]:
    """Every limit, with its metric's first name. A user's limit replaces that metric's default."""
    levels: tuple[LimitLevel, ...] = ("require", "watch")
    own = [
        Asked(_named(given.value, level), level)
        for level in levels
        for given in getattr(options, level)
    ]
    limited = {asked.limit.metric for asked in own}
    defaults = (
        limit for limit in _DEFAULTS.get(options.audience, ()) if limit.metric not in limited
    )
    return [*dict.fromkeys(own), *(Asked(limit, "watch", True) for limit in defaults)]


def _named(limit: Limit, level: LimitLevel) -> Limit:
    if limit.metric not in METRICS:
        raise RocReportError(
            Opt(level, limit.text),
            f" names no metric.{nearest(limit.metric, METRICS)} "
            f"The metrics are {listing([*METRICS], len(METRICS))}.",
        )
    metric = METRICS[limit.metric]
    if abs(limit.value) > metric.most:
        raise RocReportError(
            Opt(level, limit.text),
            f" has a number that {metric.name} never reaches, as it is at most {metric.most}. "
            "For a percentage, add a % sign.",
        )
    return replace(limit, metric=metric.name)


def check_limits(options: Options) -> None:
    """Refuse a limit that the other options give nothing to judge."""
    for limit, level, *_ in limits_of(options):
        metric, given = METRICS[limit.metric], Opt(level, limit.text)
        if metric in GROUP_METRICS and limit.each:
            raise RocReportError(
                given, f" compares the groups with each other. Leave out 'in each {limit.each}'."
            )
        if "reference" in metric.needs and limit.each == "grade":
            raise RocReportError(
                given, " is about drift, which one grade cannot show. Leave out 'in each grade'."
            )
        if metric.name == "jeffreys_p" and options.prevalence:
            raise RocReportError(
                given,
                " tests the data's own share of positives, which ",
                Opt("prevalence"),
                " replaces. Leave one of them out, or put a limit on observed_expected.",
            )
        needed = "by" if metric in GROUP_METRICS else limit.each and _SLICED_BY[limit.each]
        for option in (needed, "amount" if "amounts" in metric.needs else None):
            if option and not getattr(options, option):
                raise RocReportError(given, " needs ", Opt(option, COLUMN), ".")
        if metric.is_of_a_rule and not (Criteria(options) or options.threshold):
            raise RocReportError(
                given,
                " is about a rule, and there is none. Give one with ",
                Opt("threshold"),
                ", or a criterion to choose one by, such as ",
                Opt("min_tpr", 0.9),
                " or ",
                Opt("alpha", 1),
                ".",
            )
    for option in ("period", "outcomes_until"):
        if getattr(options, option) is not None and options.date is None:
            raise RocReportError(Opt(option), " needs ", Opt("date", COLUMN), ".")
