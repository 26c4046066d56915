"""A card for each rule: what it is for, its status, what it does on each judge, and why."""

from collections.abc import Iterator
from typing import NamedTuple

from rocreport._document.tables.accuracy import estimate_of
from rocreport._document.tables.table import Cell
from rocreport._record.format import OperatingPoint
from rocreport._record.reported import ReportedRule
from rocreport._text import evidence, reasons
from rocreport._text.cautions import cautions
from rocreport._text.grammar import (
    BASELINES,
    STAMPS,
    STATUSES,
    VERDICTS,
    joined,
    percent,
    quoted,
    sentence,
)
from rocreport._text.limits import label_of, outcomes_of, range_of, value_of
from rocreport._text.run import Run
from rocreport._text.zones import actions, scores_beyond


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

    `told` is the number of its reasons that the verdict above it has already given. `mark` is the
    look of its stamp, which is never green beside a warning.
    """

    def __init__(self, run: Run, advice: ReportedRule, told: int = 0):
        is_shown_only = advice.is_default or advice.for_comparison
        is_rejected = advice.status == "rejected" and not is_shown_only
        is_stamped = advice.is_asked or is_rejected or run.record.verdict is None
        self.advice, self.status = advice, STAMPS[advice.status] if is_stamped else None
        self.mark: str = advice.status
        against = [] if is_shown_only else [*dict.fromkeys(_warnings(run, advice))]
        if self.status and against and advice.status in ("confirmed", "assured"):
            self.status, self.mark = f"{STATUSES[advice.status]}, with a warning", "unconfirmed"
        self.number = advice.number if len(run.recommendations) > 1 else None
        self.aim, self.headline = _aim(run, advice), _headline(run, advice)
        self.requirements = reasons.requirements(run, advice)
        self.datasets = [_on_dataset(run, advice, each) for each in advice.shown]
        self.notes = [*_notes(run, advice, told), *evidence.standing(run, advice)]
        other = None if advice.for_comparison else reasons.alternative(run, advice)
        #: What is set apart: what speaks against the rule besides its status, and what else to do.
        self.cautions = [*filter(None, (" ".join(against), other))]


def _aim(run: Run, advice: ReportedRule) -> str:
    """What the rule is for."""
    if advice.zone:
        return f"The {run.terms.threshold} to {actions(run)[advice.zone]}"
    if advice.source == "given":
        is_earlier = run.record.previous and "threshold" in run.options.defaults
        return "The previous report’s rule" if is_earlier else "The proposed rule"
    criterion = run.criteria.of(advice)
    aim = run.say.fill(run.say.wording(criterion).aim, criterion)
    return f"For comparison: {aim[0].lower()}{aim[1:]}" if advice.for_comparison else aim


def _warnings(run: Run, advice: ReportedRule) -> Iterator[str]:
    """What gives a caution about a rule without changing its status."""
    for outcome in outcomes_of(run):
        check = outcome.first
        is_its_own = check.model == advice.model and check.threshold in (None, advice.threshold)
        if is_its_own and (check.level, outcome.verdict) == ("watch", "not_met"):
            what, where = outcome.measure, ""
            if outcome.missed and check.each:
                what, on = label_of(run, check.metric), "on" if outcome.unit == "day" else "in"
                where = f" {on} {len(outcome.missed)} of {len(outcome.judged)} {outcome.unit}s"
            yield f"Its {what} is past the warning level{where}."
    doubts = [finding for finding in cautions(run, advice) if finding.undermines]
    of_groups = [f for f in doubts if f.code == "subgroup_below_target" and f.criterion]
    if advice.status in ("confirmed", "assured") and len(doubts) > len(of_groups):
        yield "A warning on this page casts doubt on it."
    yield from reasons.for_groups(run, advice)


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
    say, terms = run.say, run.terms
    for metric, name in _names_of_rates(run, advice).items():
        if (value := estimate_of(measured, metric)).value is None:
            continue
        cases = {"tpr": terms.positives, "fpr": terms.negatives, "specificity": terms.negatives}
        if metric == "amount_caught":
            total = run.datasets[measured.measured_on].amount or 0
            caught = max(total - (measured.estimate("amount_missed").value or 0), 0)
            counts = f"{say.money(caught)} of {say.money(total)}"
        elif say.prevalence and metric not in cases:
            counts = f"at {say.prevalence} prevalence"
        else:
            counts = f"{say.counts(measured, metric)} {cases.get(metric, '')}".rstrip()
            counts += " are outside this zone" if (metric, advice.zone) == ("tpr", "low") else ""
        yield Rate(value_of(run, metric, value.value), name, counts, range_of(run, metric, value))
    for criterion in map(run.criteria.of, advice.requirements):
        if criterion.judged == "index":
            index = say.value(run.quantity(criterion, measured).value, "index")
            yield Rate(index, "Youden’s index", None, None)


def _names_of_rates(run: Run, advice: ReportedRule) -> dict[str, str]:
    """A threshold that clears cases is known by the positives that it keeps, and by its NPV."""
    judged = {run.criteria.of(each).judged for each in advice.requirements}
    if run.options.audience == "clinical":
        names = {
            "tpr": "sensitivity",
            "specificity": "specificity",
            "precision": "PPV",
            "npv": "NPV",
        }
        own = {"low": ("tpr", "npv"), "high": ("specificity", "precision"), None: names}[
            advice.zone
        ]
        names = {metric: names[metric] for metric in own}
    elif advice.zone == "low":
        names = {"tpr": "not cleared", "npv": "of cleared cases right"}
    else:
        names = {"tpr": "caught", "fpr": "false alarms"}
    further = {
        "precision": "of alerts right" if "precision" in judged else None,
        "amount_caught": "of the value caught" if run.options.amount else None,
        "flagged": "of all cases flagged" if "share_flagged" in judged else None,
    }
    return names | {
        metric: name for metric, name in further.items() if name and metric not in names
    }


def _notes(run: Run, advice: ReportedRule, told: int) -> Iterator[str]:
    """Why the rule has its status, what to do next, and what the status alone would hide."""
    is_example = advice.for_comparison or (advice.is_default and run.record.verdict is not None)
    if not is_example:
        yield from reasons.why(run, advice)[told:]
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
    yield from threshold_notes(run, advice)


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
    if measured.projection and measured.point.flagged and not is_shown and advice.zone != "low":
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
    if advice.breaks:
        yield (
            f"It was chosen for its {run.say.quantity(run.criteria.of(advice).judged)} alone, and "
            "does not meet "
            f"{joined([*map(run.say.aim, advice.breaks)], 'or')}."
        )
    yield from filter(None, [reasons.cap_on_alerts(run, advice)])


def _on_main(run: Run, advice: ReportedRule) -> OperatingPoint:
    """The rule on the dataset that the figures show, or else on its own first one."""
    shown = advice.shown
    return next((point for point in shown if point.measured_on == run.main), shown[0])


def threshold_notes(run: Run, advice: ReportedRule) -> Iterator[str]:
    if (by := run.options.predicted) and advice.threshold is not None:
        yield (
            f"The threshold is not for {quoted(advice.model)} as it is saved, which is "
            "a confidence "
            f"in the class in {quoted(by)}. Write that confidence as a number from 0 to 1. Where "
            "the class is negative, take 1 minus it. That is the chance of a positive."
        )
