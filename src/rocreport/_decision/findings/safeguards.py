"""Findings about a model or rule that meets its limits, and may still be of no use."""

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._errors import Message, Opt
from rocreport._stats.metrics.registry import METRICS
from rocreport._text.grammar import number, quoted
from rocreport._text.limits import label_of, place_of, value_of
from rocreport._text.reasons import both_rates, due

_LIMITED: Need = (
    Message(Opt("require"), " or ", Opt("watch")),
    lambda run: run.options.require or run.options.watch,
)


@finding(22, "warning", _LIMITED, caution="always")
def no_better_than_chance(run: Evidence) -> Findings:
    """A model or rule with only limits may not beat chance, or loses to it in a group."""
    told = set()
    for check in run.record.checks:
        is_weak = check.kind == "chance" and check.recommendation is None
        if not is_weak or (check.model, check.dataset, check.subgroup) in told:
            continue
        told.add((check.model, check.dataset, check.subgroup))
        subject, cause = quoted(check.model), "there are too few cases"
        if check.metric != "auc":
            rules = (r for r in run.recommendations if r.model == check.model)
            advice = next(r for r in rules if r.threshold == check.threshold)
            subject = run.say.advice(advice)
            cause = both_rates(run, advice.points[check.dataset])
        elif check.estimate.reason != "few_cases":
            cause = f"its AUC is {run.say.auc(check.estimate.value)}, and guessing gives 0.5"
        claim = "is not shown to beat guessing"
        if check.subgroup:
            claim = f"does clearly worse than guessing {place_of(run, check.subgroup)}"
        text = f"On {run.say.dataset(check.dataset)}, {subject} {claim}: {cause}."
        remedy = (
            "Find out why before you use it there."
            if check.subgroup
            else "Measure it on more cases, or find a better model."
        )
        yield Raised(f"{text} {remedy}", check.model, check.dataset)


@finding(21, "warning", _LIMITED, caution="always")
def limit_may_be_mistyped(run: Evidence) -> Findings:
    """A limit asks for a worse model instead of a better one, or has its % sign wrong."""
    asked = run.study.limits
    sides = {(each.limit.metric, each.level, each.limit.is_minimum) for each in asked}
    for limit, level, *_ in asked:
        better, (least, most) = METRICS[limit.metric].better, METRICS[limit.metric].plausible
        is_range = (limit.metric, level, not limit.is_minimum) in sides
        opening = f"The limit {quoted(limit.text)} may be mistyped."
        if better == ("lower" if limit.is_minimum else "higher") and not is_range:
            text = (
                f"{opening} A limit says what must hold, and a {better} value is better here, so "
                f"a worse model meets it more easily. Write {'<=' if limit.is_minimum else '>='} "
                "instead, or give both ends of a range."
            )
            yield Raised(text)
        elif 0 < float(limit.value) < least:
            yield Raised(f"{opening} It asks for less than 1%, which is next to nothing.")
        elif abs(limit.value) >= most:
            text = f"{opening} The number is far too high, unless it is a percentage. Add a % sign."
            yield Raised(text)


@finding(33, "warning", (Message(Opt("date")), lambda run: run.options.date), caution="always")
def latest_period_fails(run: Evidence) -> Findings:
    """The latest period clearly misses a requirement, or shows that the model has broken down."""
    for check in run.record.checks:
        if check.kind not in ("latest", "collapse") or check.subgroup is None:
            continue
        at = (
            ""
            if check.threshold is None
            else f" at the {run.terms.threshold} {number(check.threshold)}"
        )
        opening = f"On {run.say.dataset(check.dataset)}, {quoted(check.model)}{at}"
        when = place_of(run, check.subgroup)
        flags = "no case" if check.is_minimum else "every case"
        text = f"{opening} flags {flags} {when}. Check that the latest cases were scored."
        if check.kind == "collapse":
            now, whole = check.estimate.value, run.auc(check.dataset, check.model)
            text = (
                f"{opening} has lately become much weaker. Its AUC is {run.say.auc(now)} {when}, "
                f"against {run.say.auc(whole)} overall."
            )
        elif check.metric == "cost":
            text = f"{opening} has lately stopped paying. It does no better than no model {when}."
        elif check.metric != "alerts":
            value = value_of(run, check.metric, check.estimate.value)
            text = (
                f"{opening} has lately fallen short. Its {label_of(run, check.metric)} is "
                f"{value} {when}, but {due(check)}."
            )
        if check.metric != "alerts":
            text += " Find out what has changed, and review it again on the latest cases."
        yield Raised(text, check.model, check.dataset)
