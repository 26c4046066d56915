"""Findings about the recommended rules: their subgroups, their margins and their curves."""

from dataclasses import replace

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._errors import Message, Opt
from rocreport._record.format import ASSURED, RATES, Check, OperatingPoint
from rocreport._text.grammar import (
    percent,
    quoted,
)
from rocreport._text.reasons import lack_of_margin, lower_bar, shortfall

_MOST_GROUPS_TOLD = 3
_GROUPED: Need = (
    Message(Opt("by"), ", and a criterion such as ", Opt("min_tpr"), " or a limit to look at"),
    lambda run: (
        any(check.is_look for check in run.record.checks) or (run.options.by and run.criteria)
    ),
)


def _about(text: str, point: OperatingPoint) -> Raised:
    return Raised(text, point.model, point.measured_on, point)


@finding(80, "warning", _GROUPED, caution="model")
def subgroup_below_target(run: Evidence) -> Findings:
    """A subgroup clearly misses a target or limit, or a rule is worse than chance there."""
    missed: dict[tuple[int | None, str, str], list[Check]] = {}
    for check in run.record.checks:
        # A model's own check against chance has a finding of its own.
        if check.is_look and check.verdict == "not_met" and check.metric != "auc":
            missed.setdefault((check.recommendation, check.model, check.dataset), []).append(check)
    for (index, model, name), checks in missed.items():
        rule = None if index is None else run.recommendations[index]
        if rule and rule.for_comparison:
            continue
        has_several = sum(each.model == model for each in run.recommendations) > 1
        subject = run.say.advice(rule, with_aim=False) if rule and has_several else quoted(model)
        groups = "one group" if len({check.subgroup for check in checks}) == 1 else "several groups"
        texts = [shortfall(run, rule, check) for check in checks[:_MOST_GROUPS_TOLD]]
        more = ["See the subgroups for the others."] if checks[_MOST_GROUPS_TOLD:] else []
        if rule is None and (bar := lower_bar(checks)):
            more.append(
                f"Correct its predicted risks there, or accept a lower bar for groups, {bar}."
            )
        text = " ".join(
            [f"On {run.say.dataset(name)}, {subject} falls short in {groups}.", *texts, *more]
        )
        about, is_an_example = rule and rule.points[name], bool(rule and rule.is_default)
        yield Raised(text, model, name, about, harmless=is_an_example)


_SEARCHED_ON_A_SAMPLE: Need = (
    Message("a target such as ", Opt("min_tpr"), " to search for, on data that is no population"),
    lambda run: any(
        asked.criterion in ASSURED and run.sampled(rule.chosen_on)
        for rule in run.recommendations
        if rule.chosen_on
        for asked in rule.requirements
    ),
)


@finding(180, "info", _SEARCHED_ON_A_SAMPLE, scope="section")
def assurance_unavailable(run: Evidence) -> Findings:
    """A searched threshold has no margin for its target, so it sits right on that target."""
    for advice in run.recommendations:
        if text := lack_of_margin(run, advice):
            yield Raised(text, None, advice.chosen_on, advice)


@finding(
    190,
    "info",
    (
        Message(Opt("min_tpr"), " or ", Opt("max_fpr")),
        lambda run: any(c.judged in RATES for c in run.criteria),
    ),
    scope="section",
)
def hull_gain(run: Evidence) -> Findings:
    """A randomised rule beats every single threshold of a model. Only the largest gain is named."""
    gains: dict[str, list[tuple[float, str, OperatingPoint]]] = {}
    for decision, own in ((d, point) for d in run.decisions for point in d.rules(d.chosen_on)):
        if mix := own.mixture:
            aim = replace(own, criterion=decision.criterion)
            totals, (positives, negatives) = own.point.totals, run.datasets[own.measured_on].totals
            what, before, after = "misses", totals.fn, (1 - mix.tpr) * positives
            if run.criteria.of(own).metric == "fpr":
                what, before, after = "false alarms", totals.fp, mix.fpr * negatives
            text = (
                f"On {run.say.dataset(own.measured_on)}, a random mix of two rules of "
                f"{quoted(own.model)} reaches {run.say.aim(own)} with fewer {what} than any "
                f"one: {after:,.1f} expected against {run.say.amount(before)}, with "
                f"{quoted(run.say.rule(mix.lenient))} on {percent(mix.lenient_share)} of "
                "the cases and "
                f"{quoted(run.say.rule(mix.strict))} on the rest."
            )
            gains.setdefault(own.measured_on, []).append((before - after, text, aim))
    for each in gains.values():
        _, text, own = max(each, key=_size_of_gain)
        others = f" This is the largest of {len(each)} such gains." if len(each) > 1 else ""
        yield _about(text + others, own)


def _size_of_gain(entry: tuple[float, str, OperatingPoint]) -> tuple[float, str, float, float, str]:
    """Orders gains by size, and equal ones by their rules. The model's name decides last."""
    gain, text, own = entry
    return gain, own.criterion, own.target, own.point.threshold or 0.0, text


@finding(
    200, "info", (Message(Opt("alpha"), " or ", Opt("youden")), lambda run: run.criteria.costs)
)
def cost_tie(run: Evidence) -> Findings:
    """Two rules of the pick share the lowest cost, or the highest Youden's index."""
    for own in (d.rule(d.chosen_on) for d in run.decisions):
        if own.tied_with is not None:
            text = (
                f"At {run.say.criterion(own)} on {run.say.dataset(own.measured_on)}, two rules of "
                f"{quoted(own.model)} do equally well: {run.say.rule(own.point)} and "
                f"{run.say.rule(own.tied_with)}. The first is used, as it has fewer "
                "false positives."
            )
            yield _about(text, own)
