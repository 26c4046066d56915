"""A card for each rule: what it is for, its status, what it does on each judge, and why."""

from collections.abc import Iterator
from typing import NamedTuple

from rocreport._document.tables.table import Cell
from rocreport._record.format import RATES, Estimate, OperatingPoint
from rocreport._record.reported import ReportedRule
from rocreport._text import evidence, reasons
from rocreport._text.grammar import (
    BASELINES,
    STATUSES,
    VERDICTS,
    count,
    expected,
    joined,
    money,
    percent,
    quoted,
    sentence,
)
from rocreport._text.limits import range_of, required_of, value_of
from rocreport._text.run import Run
from rocreport._text.zones import actions, scores_beyond

_MOST_REASONS = 3


class Rate(NamedTuple):
    """One of a card's large numbers, such as "96.3%" "caught", with what lies behind it."""

    value: str
    name: str
    counts: str | None
    interval: str | None

    def __str__(self) -> str:
        behind = "; ".join(filter(None, (self.counts, self.interval)))
        return f"{self.value} {self.name}" + (f" ({behind})" if behind else "")


class OnDataset(NamedTuple):
    """What a rule does on one dataset. It has a `verdict` if there are several judges."""

    where: str
    verdict: Cell | None
    rates: list[Rate]
    costs: list[str]


class Card:
    """One rule. It has a `status` to stamp only if something was asked of it, or rejects it.

    `told` is the number of its reasons that the verdict above it has already given.
    """

    def __init__(self, run: Run, advice: ReportedRule, told: int = 0):
        is_shown_only = advice.is_default or advice.for_comparison
        is_rejected = advice.status == "rejected" and not is_shown_only
        is_stamped = advice.is_asked or is_rejected or run.record.verdict is None
        self.advice, self.status = advice, STATUSES[advice.status] if is_stamped else None
        self.number = advice.number if len(run.recommendations) > 1 else None
        self.aim, self.headline = _aim(run, advice), _headline(run, advice)
        self.datasets = [_on_dataset(run, advice, each) for each in advice.shown]
        self.notes = [*_notes(run, advice, told), *evidence.standing(run, advice)]
        self.alternative = None if advice.for_comparison else reasons.alternative(run, advice)


def _aim(run: Run, advice: ReportedRule) -> str:
    """What the rule is for."""
    asked = [*map(run.say.aim, advice.requirements), *required_of(run, advice)]
    if advice.zone:
        purpose = f"The {run.terms.threshold} to {actions(run)[advice.zone]}"
        return f"{purpose}, for {joined(asked)}" if asked else purpose
    if advice.source == "given":
        is_earlier = run.record.previous and "threshold" in run.options.defaults
        whose = "The previous report’s rule" if is_earlier else "The proposed rule"
        return f"{whose}, for {joined(asked)}" if asked else whose
    criterion = run.criteria.of(advice)
    aim = run.say.fill(run.say.wording(criterion).aim, criterion)
    aim = f"For comparison: {aim[0].lower()}{aim[1:]}" if advice.for_comparison else aim
    return f"{aim}; it must also have {joined(asked[1:])}" if asked[1:] else aim


def _headline(run: Run, advice: ReportedRule) -> str:
    """The model and its threshold, or why there is none to give."""
    if advice.threshold is not None or advice.source == "given":
        choice = f"{quoted(advice.model)} at {run.say.rule(advice)}"
        if advice.zone and advice.threshold is not None:
            choice = f"{quoted(advice.model)} at {run.say.score}{scores_beyond(advice)}"
        return f"do not use {choice}" if advice.status == "rejected" else choice
    baseline, criterion = BASELINES[advice.rule], run.criteria.of(advice)
    # The pick comes first in the ranking, so no other model's curve does better either.
    is_best = len(run.models) > 1 and not run.options.champion
    whose = "any model" if is_best else quoted(advice.model)
    futile = run.say.wording(criterion).futile
    return run.say.fill(futile, criterion, model=whose, baseline=baseline)


def _on_dataset(run: Run, advice: ReportedRule, measured: OperatingPoint) -> OnDataset:
    verdict = None
    checks = [c for c in advice.checks if c.dataset == measured.measured_on]
    if len(advice.judged) > 1 and not advice.for_comparison:
        [own] = (each.verdict for each in advice.judged if each.dataset == measured.measured_on)
        is_unfair = own != "not_met" and any(check.basis == "shared" for check in checks)
        verdict = Cell("no fair test" if is_unfair else VERDICTS[own], mark=own)
    rates = list(_rates(run, advice, measured))
    # A rule looks better on the data that chose it, which an interval would not allow for.
    if not advice.judged and (advice.chosen_on or advice.has_requirement):
        rates = [rate._replace(interval=None) for rate in rates]
    in_reasons = [
        run.criteria.checked_by(check)
        for check in checks
        if check.metric == "cost" and check.verdict != "met" and check.basis == "judge"
    ]
    costs = [
        reasons.saving(run, measured, criterion)
        for criterion in map(run.criteria.of, advice.requirements)
        if criterion.judged == "cost" and criterion not in in_reasons
    ]
    return OnDataset(sentence(run.say.where(measured)), verdict, rates, costs)


def _rates(run: Run, advice: ReportedRule, measured: OperatingPoint) -> Iterator[Rate]:
    """What the rule catches and flags wrongly, and any other rate that it answers for."""
    point, say = measured.point, run.say

    def rate(metric: str, name: str, value: Estimate, part: int, whole: int) -> Rate:
        cases = {"tpr": run.terms.positives, "fpr": run.terms.negatives}.get(metric, "")
        unit = "unweighted rows" if say.weighted else cases
        counts = f"{count(part)} of {count(whole)} {unit}".rstrip()
        if say.prevalence and metric in ("precision", "npv", "flagged"):
            counts = f"at {say.prevalence} prevalence"
        name += ", weighted" if say.weighted else ""
        return Rate(value_of(run, metric, value.value), name, counts, range_of(run, metric, value))

    judged = {run.criteria.of(each).judged for each in advice.requirements} - set(RATES)
    if is_clinical := run.options.audience == "clinical":
        yield rate("tpr", "sensitivity", measured.tpr, point.tp, point.positives)
        yield rate("specificity", "specificity", measured.fpr.complement, point.tn, point.negatives)
    else:
        yield rate("tpr", "caught", measured.tpr, point.tp, point.positives)
        yield rate("fpr", "false alarms", measured.fpr, point.fp, point.negatives)
    if point.flagged and (is_clinical or "precision" in judged):
        name = "PPV" if is_clinical else "of alerts right"
        yield rate("precision", name, measured.estimate("precision"), point.tp, point.flagged)
    if is_clinical and (cleared := point.tn + point.fn):
        yield rate("npv", "NPV", measured.estimate("npv"), point.tn, cleared)
    if (total := run.datasets[measured.measured_on].amount) and measured.amount_missed:
        caught = f"{money(max(total - (measured.amount_missed.value or 0), 0))} of {money(total)}"
        held = rate(
            "amount_caught", "of the value caught", measured.estimate("amount_caught"), 0, 0
        )
        yield held._replace(counts=caught)
    if "share_flagged" in judged:
        share, cases = measured.estimate("share_flagged"), point.positives + point.negatives
        yield rate("flagged", "of all cases flagged", share, point.flagged, cases)
    if "index" in judged:
        yield Rate(say.value(point.tpr - point.fpr, "index"), "Youden’s index", None, None)


def _notes(run: Run, advice: ReportedRule, told: int) -> Iterator[str]:
    """Why the rule has its status, what to do next, and what the status alone would hide."""
    is_example = advice.for_comparison or (advice.is_default and run.record.verdict is not None)
    if not is_example:
        yield from reasons.why(run, advice)[told:_MOST_REASONS]
        if advice.status == "assured" and advice.judged:
            unsure = [
                *dict.fromkeys(run.say.dataset(c.dataset) for c in advice.checks if c.assured)
            ]
            yield (
                f"The result on {joined(unsure, most=3)} agrees, but has too few cases to prove it."
            )
        if advice.status in ("unconfirmed", "untested"):
            yield from filter(None, [reasons.lack_of_margin(run, advice)])
        yield from filter(None, [reasons.next_step(run, advice)])
    elif advice.status == "rejected":
        yield from reasons.why(run, advice)[:1]
    yield from _on_incomplete(run, advice)
    yield from filter(None, [reasons.price_of_margin(run, advice)])
    if advice.status != "rejected":
        yield from _caveats(run, advice)
    yield from _threshold_notes(run, advice)


def _on_incomplete(run: Run, advice: ReportedRule) -> Iterator[str]:
    """What the rule flags on the judges that lack a class, which have no counts on its card."""
    for name in run.incomplete if advice.threshold is not None else ():
        if flagged := run.measure(name, advice.model, "flagged", advice.threshold):
            share = value_of(run, "flagged", flagged.value)
            shares = [f"{share} of all cases"]
            for metric, cases in (("tpr", run.say.positives), ("fpr", run.say.negatives)):
                if rate := run.measure(name, advice.model, metric, advice.threshold):
                    shares.append(f"{value_of(run, metric, rate.value)} of {cases}")
            shares = shares if run.incomplete[name].unlabelled else shares[-1:]
            yield f"On {run.say.dataset(name)} it flags {joined(shares)}."


def _caveats(run: Run, advice: ReportedRule) -> Iterator[str]:
    measured = _on_main(run, advice)
    is_shown = run.options.audience == "clinical" or any(
        run.criteria.of(asked).judged == "precision" for asked in advice.requirements
    )
    if measured.projection and measured.point.flagged and not is_shown:
        yield (
            f"If {run.say.prevalence} of real cases are {run.say.positives}, "
            f"{percent(measured.projection.precision.value)} of its alerts will be right."
        )
    serves_both = advice.zone is None and not advice.limits_conflict
    if run.options.zones and serves_both and advice.chosen_on:
        yield (
            f"On {run.say.dataset(advice.chosen_on)} this one {run.terms.threshold} meets both "
            "targets, so no middle zone is needed."
        )
    if advice.zone == "low" and advice.threshold is not None:
        yield "For these rates, every case outside this zone counts as flagged."
    if advice.breaks:
        yield (
            f"It was chosen for its cost alone, and does not meet "
            f"{joined([*map(run.say.aim, advice.breaks)], 'or')}."
        )
    if advice.for_comparison and run.criteria.targets:
        yield "For the cheapest rule that meets a target, give that target with --require instead."
    yield from filter(None, [reasons.cap_on_alerts(run, advice)])


def _on_main(run: Run, advice: ReportedRule) -> OperatingPoint:
    """The rule on the dataset that the figures show, or else on its own first one."""
    shown = advice.shown
    return next((point for point in shown if point.measured_on == run.main), shown[0])


def _threshold_notes(run: Run, advice: ReportedRule) -> Iterator[str]:
    if (by := run.options.predicted) and advice.threshold is not None:
        yield (
            f"The threshold is not for {quoted(advice.model)} as it is saved, which is "
            "a confidence "
            f"in the class in {quoted(by)}. Write that confidence as a number from 0 to 1. Where "
            "the class is negative, take 1 minus it. That is the chance of a positive."
        )
    if advice.source == "given":
        return
    criterion = run.criteria.of(advice)
    if remark := run.say.wording(criterion).remark:
        yield run.say.fill(remark, criterion, advice.chosen_on)
    held = advice.cross_validated
    if held is None or advice.chosen_on is None or advice.status in ("confirmed", "assured"):
        return
    cost = ""
    if held.cost is not None and criterion.judged == "cost":
        cost = f", at a cost of {expected(run.cases_costed(advice.chosen_on) * held.cost)}"
    yield (
        f"In cross-validation, rules chosen in this way catch {run.say.tpr(held.tpr)} of "
        f"{run.say.positives} and flag {run.say.fpr(held.fpr)} of {run.say.negatives}{cost}."
    )
