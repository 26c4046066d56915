"""The limits of a run: the user's, checked against the registry of metrics, and an audience's."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, Self

from rocreport._errors import COLUMN, Opt, Placeholder, RocReportError, listing, nearest
from rocreport._options.criteria import Criteria, Criterion
from rocreport._options.declared import Options
from rocreport._options.metric_limits import Limit
from rocreport._record.format import LimitLevel, SliceKind
from rocreport._stats.metrics.registry import (
    AGAINST_CHAMPION,
    GROUP_METRICS,
    METRICS,
    NAMED,
    AnyMetric,
)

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
    """Every limit, with its metric's first name. A user's limit replaces that metric's default.

    One for each group does not: a lower bar for groups must not lower the bar for all cases.
    """
    levels: tuple[LimitLevel, ...] = ("require", "watch")
    own = [
        Asked(_named(given.value, level), level)
        for level in levels
        for given in getattr(options, level)
    ]
    limited = {asked.limit.metric for asked in own if asked.limit.each != "group"}
    defaults = (
        limit for limit in _DEFAULTS.get(options.audience, ()) if limit.metric not in limited
    )
    return [*dict.fromkeys(own), *(Asked(limit, "watch", True) for limit in defaults)]


def _named(limit: Limit, level: LimitLevel) -> Limit:
    if limit.metric not in NAMED:
        raise RocReportError(
            Opt(level, limit.text),
            f" names no metric.{nearest(limit.metric, NAMED)} "
            f"The metrics are {listing([*NAMED], len(NAMED))}.",
        )
    metric = NAMED[limit.metric]
    if abs(limit.value) > metric.most:
        raise RocReportError(
            Opt(level, limit.text),
            f" has a number that {metric.name} never reaches, as it is at most {metric.most}. "
            "For a percentage, add a % sign.",
        )
    if not limit.against_champion:
        return replace(limit, metric=metric.name)
    if level != "require" or limit.each or metric.name not in AGAINST_CHAMPION:
        raise RocReportError(
            Opt(level, limit.text),
            " cannot be judged. A limit against the champion goes with ",
            Opt("require"),
            f", is for whole datasets, and is on {listing([*AGAINST_CHAMPION])}.",
        )
    return replace(limit, metric=AGAINST_CHAMPION[metric.name].name)


def check_limits(options: Options) -> None:
    """Refuse a limit that the other options give nothing to judge."""
    # The champion's own threshold is no rule to review, where it is only the yardstick.
    owners = {given.value[0] for given in options.threshold}
    has_rule = Criteria(options) or owners - {options.yardstick or ""}
    for limit, level, *_ in limits_of(options):
        metric, given = METRICS[limit.metric], Opt(level, limit.text)
        if limit.against_champion and options.champion is None:
            raise RocReportError(
                given,
                " needs the model in use. Name it with ",
                Opt("champion", Placeholder("MODEL")),
                ".",
            )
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
        if metric.is_of_a_rule and not has_rule:
            lack = "no challenger has one" if options.yardstick else "there is none"
            raise RocReportError(
                given,
                f" is about a rule, and {lack}. Give one with ",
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
