"""Findings about the recommended rules: their subgroups, their margins and their curves."""

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._errors import Message, Opt
from rocreport._record.format import ASSURED, RATES, OperatingPoint
from rocreport._text.grammar import (
    expected,
    group,
    percent,
    quoted,
)
from rocreport._text.reasons import lack_of_margin, shortfall

_MOST_GROUPS_TOLD = 3
_GROUPED: Need = (
    Message(Opt("by"), ", and a criterion such as ", Opt("min_tpr")),
    lambda run: run.options.by and run.criteria,
)


def _about(text: str, point: OperatingPoint) -> Raised:
    return Raised(text, point.model, point.measured_on, point)


@finding(80, "warning", _GROUPED)
def subgroup_below_target(run: Evidence) -> Findings:
    """In a subgroup, a rule clearly misses its target, or a cost's rule is worse than chance."""
    for index, advice in enumerate(run.recommendations):
        missed: dict[str, list[str]] = {}
        for check in run.record.checks:
            if check.recommendation == index and check.subgroup and check.verdict == "not_met":
                whole = run.recommended(advice, check.dataset)
                [part] = (p for p in run.subgroups(whole) if p.subgroup == check.subgroup)
                where = f"{check.subgroup.column} is {quoted(group(check.subgroup))}"
                text = f"Where {where}, it {shortfall(run, part, check)}."
                missed.setdefault(check.dataset, []).append(text)
        for name, texts in missed.items():
            opening = (
                f"On {run.say.dataset(name)}, {run.say.advice(advice, with_aim=False)} falls short "
                f"in {'one group' if len(texts) == 1 else 'several groups'}."
            )
            more = ["See the subgroups for the others."] if texts[_MOST_GROUPS_TOLD:] else []
            text = " ".join([opening, *texts[:_MOST_GROUPS_TOLD], *more])
            yield _about(text, run.recommended(advice, name))


_SEARCHED_ON_A_SAMPLE: Need = (
    Message("a target such as ", Opt("min_tpr"), " to search for, on data that is no population"),
    lambda run: any(
        r.criterion in ASSURED and run.sampled(r.chosen_on or "") for r in run.recommendations
    ),
)


@finding(180, "info", _SEARCHED_ON_A_SAMPLE)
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
)
def hull_gain(run: Evidence) -> Findings:
    """A randomised rule beats every single threshold of a model. Only the largest gain is named."""
    gains: dict[str, list[tuple[float, str, OperatingPoint]]] = {}
    for own in (run.optimum(d.ranking, model) for d in run.decisions for model in d.ranking.models):
        if mix := own.mixture:
            totals, (positives, negatives) = own.point.totals, run.datasets[own.measured_on].totals
            what, before, after = "misses", totals.fn, (1 - mix.tpr) * positives
            if run.criteria.of(own).metric == "fpr":
                what, before, after = "false alarms", totals.fp, mix.fpr * negatives
            text = (
                f"On {run.say.dataset(own.measured_on)}, a random mix of two rules of "
                f"{quoted(own.model)} reaches {run.say.criterion(own)} with fewer {what} than any "
                f"one: {expected(after)} expected against {run.say.amount(before)}, with "
                f"{quoted(run.say.rule(mix.lenient))} on {percent(mix.lenient_share)} of "
                "the cases and "
                f"{quoted(run.say.rule(mix.strict))} on the rest."
            )
            gains.setdefault(own.measured_on, []).append((before - after, text, own))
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
    """Two rules of the pick share the lowest cost."""
    for own in (run.optimum(d.ranking, d.model) for d in run.decisions):
        if own.tied_with is not None:
            text = (
                f"At {run.say.criterion(own)} on {run.say.dataset(own.measured_on)}, two rules of "
                f"{quoted(own.model)} tie for the lowest cost: {run.say.rule(own.point)} and "
                f"{run.say.rule(own.tied_with)}. The first is used, as it has fewer "
                "false positives."
            )
            yield _about(text, own)
