"""What `--zones` needs of the other options."""

from rocreport._errors import Opt, RocReportError
from rocreport._evaluation.limits import limits_of
from rocreport._options.declared import Options

#: The criteria that set a target for the high zone.
OF_THE_FLAGGED = ("max_fpr", "min_precision", "max_flagged")


def check_zones(options: Options, models: list[str]) -> None:
    """Refuse options that do not make zones."""
    zones = Opt("zones", True)
    if options.amount:
        raise RocReportError(
            Opt("amount"),
            " serves a cost, which chooses one threshold, and ",
            zones,
            " needs two. Run them separately.",
        )
    for name in (name for name in ("alpha", "youden") if getattr(options, name)):
        raise RocReportError(
            Opt(name), " chooses one threshold, and ", zones, " needs two. Run them separately."
        )
    for name in (name for name in ("min_tpr", *OF_THE_FLAGGED) if len(getattr(options, name)) > 1):
        raise RocReportError(zones, " makes one rule, so give ", Opt(name), " once.")
    has_low, has_high = bool(options.min_tpr), any(getattr(options, n) for n in OF_THE_FLAGGED)
    if not options.threshold and not (has_low and has_high):
        raise RocReportError(
            zones,
            " needs two thresholds. Give both with ",
            Opt("threshold"),
            ", or have them chosen by ",
            Opt("min_tpr", 0.9),
            " and ",
            Opt("max_fpr", 0.1),
            " or ",
            Opt("min_precision", 0.5),
            ".",
        )
    edges = {asked.metric.zone for asked in limits_of(options) if asked.narrows}
    if (has_low or "low" in edges) != (has_high or "high" in edges):
        raise RocReportError(
            "With ",
            zones,
            " each threshold needs a target of its own, or one of them would pass untested. Give "
            "both ",
            Opt("min_tpr", 0.9),
            " and ",
            Opt("max_fpr", 0.1),
            ", or limits on NPV and on specificity or precision.",
        )
    given = [threshold.value for threshold in options.threshold]
    for model in models:
        if (count := len({value for name, value in given if name in (None, model)})) not in (0, 2):
            raise RocReportError(
                zones,
                f" needs two thresholds, and {model!r} has {count}. Check ",
                Opt("threshold"),
                ".",
            )
