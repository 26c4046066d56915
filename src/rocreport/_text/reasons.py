"""Sentences that say why a rule has its status, and what to do next. They only word its checks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, floor

from rocreport._options.criteria import Criterion
from rocreport._record.format import Check, Estimate, Fallback, OperatingPoint
from rocreport._record.reported import ReportedRule
from rocreport._text.grammar import (
    count,
    group,
    joined,
    number,
    percent,
    quoted,
    sentence,
)
from rocreport._text.limits import (
    bound_of,
    due_from,
    is_of_a_model,
    label_of,
    narrowed,
    narrowing_limits,
    outcomes_in,
    value_of,
    zone_of,
)
from rocreport._text.run import Run

# The kind of check that says most comes first: a rule that flags nothing fails the others too.
_TELLING = ("selective", "chance", "requirement")
_RATES = ("tpr", "fpr", "specificity", "precision", "npv", "flagged")


def why(run: Run, advice: ReportedRule) -> list[str]:
    """Why a rule has its status, the weightiest reason first. A confirmed one needs no reason."""
    checks = advice.checks
    if advice.status == "rejected":
        failures = (failure(run, advice, check) for check in telling(checks, "not_met"))
        weak = [c for c in checks if c.kind == "requirement" and c.estimate_meets is False]
        doubts = (doubt(run, advice, check) for check in telling(weak, "inconclusive"))
        return [*_conflict(run, advice), *dict.fromkeys([*failures, *doubts])]
    if advice.status == "assured":
        return [assurance(run, advice), *_conflict(run, advice)]
    if advice.status == "unconfirmed":
        doubts = (doubt(run, advice, check) for check in telling(checks, "inconclusive"))
        return [*_conflict(run, advice), *dict.fromkeys(doubts)]
    untested = _untested(run, advice, checks) if advice.status == "untested" else ()
    return [*_conflict(run, advice), *untested]


def telling(checks: Sequence[Check], verdict: str) -> list[Check]:
    """For each dataset, the checks of the most telling kind that have this verdict."""
    found = [check for check in checks if check.verdict == verdict and not check.assured]
    first = {check.dataset: _TELLING[-1] for check in found}
    for check in found:
        first[check.dataset] = min(first[check.dataset], check.kind, key=_TELLING.index)
    return [check for check in found if check.kind == first[check.dataset]]


def _conflict(run: Run, advice: ReportedRule) -> Iterator[str]:
    if advice.limits_conflict and advice.chosen_on:
        asked = (each for each in advice.requirements if not run.criteria.of(each).is_cost)
        limits = [*map(run.say.aim, asked), *narrowing_limits(run, advice)]
        meets = "meets" if advice.capped_share is None else "can be relied on to meet"
        together = "together" if len(limits) > 1 else "at all"
        yield (
            f"On {run.say.dataset(advice.chosen_on)}, no {run.terms.threshold} {meets} "
            f"{joined(limits)} {together}."
        )


def failure(run: Run, advice: ReportedRule, check: Check) -> str:
    """How a rule fails one check."""
    where = run.say.dataset(check.dataset)
    if check.kind == "selective":
        flags = "every case" if check.estimate.value else "no case"
        return f"On {where} it flags {flags}, so it makes no use of the scores."
    if check.dataset in run.incomplete:
        return _as_a_limit(run, advice, check)
    measured = advice.points[check.dataset]
    if check.kind == "chance":
        return f"On {where} it does clearly worse than chance: {both_rates(run, measured)}."
    if check.metric == "cost":
        return f"On {where} it does no better than using no model{_costs(run, measured, check)}."
    if not _is_a_rate(check):
        return _as_a_limit(run, advice, check)
    if check.estimate.value is None:
        return f"On {where} it flags no case, so none of its alerts is right."
    check = _as_stated(run, check)
    return f"On {where} it {_does(run, measured, check)}, where {due(check)}."


def _is_a_rate(check: Check) -> bool:
    """Whether a check is of a rate on a whole dataset, which is then told with its counts."""
    return check.metric in _RATES and check.each is None


def _as_a_limit(run: Run, advice: ReportedRule, check: Check) -> str:
    outcomes = outcomes_in(run, advice.every_check)
    return next(each.text() for each in outcomes if check in (each.whole, *each.slices))


def success(run: Run, advice: ReportedRule) -> str | None:
    """How a confirmed rule meets its requirement, if that is one rate on one dataset."""
    checks = [check for check in advice.checks if check.kind == "requirement"]
    if len(checks) != 1 or not _is_a_rate(checks[0]) or checks[0].dataset in run.incomplete:
        return None
    check = _as_stated(run, checks[0])
    side = "above the required" if check.is_minimum else "under the limit of"
    measured, say = advice.points[check.dataset], run.say
    end = "low" if check.is_minimum else "high"
    how = f"{side} {bound_of(check)} even at the {end} end of its range"
    if not run.sampled(check.dataset):
        how = f"where {due(check)}"
    elif run.options.confidence < 0.95:
        how = f"{side} {bound_of(check)} with only {say.confidence} confidence"
    tpr, specificity = say.tpr(measured.tpr.value), measured.fpr.complement.value
    catches = f"catches {tpr} of {say.positives}"
    flags = f"also flags {say.fpr(measured.fpr.value)} of {say.negatives}"
    if run.options.audience == "clinical":
        flags = f"has a specificity of {value_of(run, 'specificity', specificity)}"
    # Where positives are rare, NPV is high even for a rule that catches few of them.
    prices = {"tpr": flags, "npv": two_rates(run, measured.tpr, measured.fpr)}
    price = f"It {prices.get(check.metric, catches)}."
    return f"On {say.dataset(check.dataset)} it {_does(run, measured, check)}, {how}. {price}"


def shortfall(run: Run, advice: ReportedRule | None, check: Check) -> str:
    """What a rule or a model does in a subgroup that clearly misses a check."""
    assert check.subgroup is not None
    where = f"Where {check.subgroup.column} is {quoted(group(check.subgroup))}"
    if advice is None:
        ratio = value_of(run, check.metric, check.estimate.value)
        claim = f"there are {ratio} times as many {run.say.positives} as it predicts"
        return f"{where}, {claim}, but {due(check)}."
    [part] = (
        p for p in run.subgroups(advice.points[check.dataset]) if p.subgroup == check.subgroup
    )
    if check.kind == "chance":
        return f"{where}, it does clearly worse than chance: {both_rates(run, part)}."
    check = _as_stated(run, check)
    return f"{where}, it {_does(run, part, check)}, but {due(check)}."


def doubt(run: Run, advice: ReportedRule, check: Check) -> str:
    """Why one check leaves a rule unconfirmed."""
    if check.dataset in run.incomplete:
        return _as_a_limit(run, advice, check)
    measured, where = advice.points[check.dataset], run.say.dataset(check.dataset)
    if check.basis == "shared":
        return (
            f"{sentence(where)} repeats cases that were used before, so it cannot confirm the rule."
        )
    if check.kind == "chance":
        return f"On {where} it is not clearly better than chance: {both_rates(run, measured)}."
    if check.metric == "cost":
        return (
            f"On {where} it is not clearly better than using no "
            f"model{_costs(run, measured, check)}."
        )
    if not _is_a_rate(check):
        return _as_a_limit(run, advice, check)
    check = _as_stated(run, check)
    estimate = check.estimate
    if estimate.low is None or estimate.high is None:
        return f"On {where} its {label_of(run, check.metric)} cannot be measured."
    low, high = (value_of(run, check.metric, end) for end in (estimate.low, estimate.high))
    return (
        f"On {where} it {_does(run, measured, check)}, where {due(check)}, but that is too "
        "close to be "
        f"sure. The true rate is probably between {low} and {high}."
    )


def overall(rules: Sequence[ReportedRule]) -> str:
    """What a claim of confidence must add if slices are held to a limit, as none can prove it."""
    return " overall" if any(c.each for rule in rules for c in rule.checks) else ""


def assurance(run: Run, advice: ReportedRule) -> str:
    """What an assured rule promises, and what that promise takes for granted."""
    targets = "targets" if len(advice.requirements) + len(advice.limits) > 1 else "target"
    if not any(check.assured for check in advice.checks if check.kind == "requirement"):
        # Its judges lack a class, so only the check against chance is left to other data.
        judges = (c.dataset for c in advice.checks if c.dataset in run.incomplete)
        if met := joined([*map(run.say.dataset, dict.fromkeys(judges))] or [""]):
            return (
                f"On {met} it meets its {targets}. That it beats chance is known only from "
                f"{run.say.dataset(advice.shown[0].measured_on)}."
            )
    assert advice.chosen_on is not None
    return (
        f"Its {run.terms.threshold} leaves a margin, so it will meet its "
        f"{targets}{overall([advice])} with "
        f"{run.say.confidence} confidence, provided that new cases are like those of "
        f"{run.say.dataset(advice.chosen_on)}."
    )


def _untested(run: Run, advice: ReportedRule, checks: Sequence[Check]) -> Iterator[str]:
    if not advice.has_requirement:
        yield f"Nothing is required of the {run.terms.threshold} itself, so it is only measured."
    elif advice.chosen_on is not None and run.plan.chooser is None:
        yield "Each dataset chose a rule for itself, so none of them tests it."
    elif (advice.chosen_on or run.main) not in run.held_out:
        yield "It is measured only on the cases that the model was trained on."
    elif run.datasets[advice.chosen_on or run.main].is_out_of_fold:
        yield (
            "It is measured only on out-of-fold predictions. The model that is refitted on all the "
            "data scores differently, so its rule needs a test set."
        )
    elif any(check.basis == "seen" for check in checks):
        yield "The only held-out data repeats cases that were used before, so it proves nothing."
    elif run.incomplete:
        yield "No separate dataset with both classes tests it."
        unsure = (c for c in checks if c.verdict == "inconclusive" and not c.assured)
        yield from (doubt(run, advice, c) for c in unsure if c.basis == "judge")
    else:
        uncovered = [c for c in checks if c.basis == "choice" and not c.assured and c.bound]
        if uncovered and any(c.assured and c.criterion for c in checks):
            labels = joined([*dict.fromkeys(label_of(run, c.metric) for c in uncovered)])
            yield f"No margin covers the limit on its {labels}, and no separate dataset tests that."
        else:
            yield "No separate dataset tests it, so its counts may flatter it."
        unsure = (c for c in checks if c.verdict == "inconclusive" and not c.assured)
        unsure = (c for c in unsure if c.kind == "chance" or c.basis == "judge")
        yield from (doubt(run, advice, check) for check in unsure)


def lack_of_margin(run: Run, advice: ReportedRule) -> str | None:
    """Why a searched threshold leaves no margin for new cases."""
    if (lack := advice.no_margin) is None or advice.chosen_on is None:
        return None
    target = lack.binding or advice
    criterion, where = run.criteria.of(target), run.say.dataset(advice.chosen_on)
    opening = f"The {run.terms.threshold} leaves no margin for {run.say.aim(target)}, because"
    if lack.reason == "few_cases" and lack.cases is not None:
        side = int(criterion.judged == "fpr")
        dataset, cases = (
            run.datasets[advice.chosen_on],
            (run.terms.positives, run.terms.negatives)[side],
        )
        if lack.cases > (held := int(dataset.effective[side])):
            cases = f"effective {cases}" if run.options.is_designed else cases
            return (
                f"{opening} that takes {count(lack.cases)} {cases}, and {where} has {count(held)}."
            )
    cause = {
        "training_data": "that takes cases that the model was not trained on",
        "few_cases": f"{where} has too few cases for that",
        "all_or_none": "a rule with that margin would flag every case or none",
        "other_limits": "a rule with that margin would break another limit",
        "none_clear": f"no rule clearly meets it on {where}",
    }[lack.reason]
    if lack.reason == "few_cases" and criterion.value in (0, 1):
        cause = "no sample can promise that there will never be a mistake"
    return f"{opening} {cause}."


def price_of_margin(run: Run, advice: ReportedRule) -> str | None:
    """What a margin costs, where that is much."""
    if not advice.costly_margin or (decision := run.decision_of(advice)) is None:
        return None
    ranking, say = decision.ranking, run.say
    ours = advice.points[ranking.dataset].point.totals
    plain = ranking.without_margin[ranking.models.index(advice.model)].totals
    price = f"it raises {say.amount(ours.fp, run.terms.alarm)} with it, and {say.amount(plain.fp)}"
    if ours.tp < plain.tp:
        price = f"it catches {say.amount(ours.tp)} with it, and {say.amount(plain.tp)}"
    return (
        f"The margin is costly: on {say.dataset(ranking.dataset)} {price} without. More cases to "
        "choose on would make it smaller, and --no-margin leaves it out."
    )


def cap_on_alerts(run: Run, advice: ReportedRule) -> str | None:
    """What the search took for granted, to keep to a number of alerts in each period."""
    if advice.capped_share is None or advice.limits_conflict or advice.chosen_on is None:
        return None
    return (
        f"To keep to the cap on alerts, it was chosen to flag at most "
        f"{percent(advice.capped_share)} of cases. That assumes no {run.options.period} busier "
        f"than the busiest in {run.say.dataset(advice.chosen_on)}."
    )


def next_step(run: Run, advice: ReportedRule) -> str | None:
    """What to do about a rule that is neither confirmed nor assured."""
    checks = advice.checks
    if advice.status in ("confirmed", "assured"):
        return None
    if any(check.verdict == "not_met" and is_of_a_model(check) for check in checks):
        # No threshold can mend a limit on the model, and the table of limits says what to do.
        return None
    if not advice.has_requirement:
        return "To have it judged, add a requirement such as --min-tpr."
    if advice.limits_conflict:
        edges = {
            zone_of(check.metric)
            for check in checks
            if check.bound is not None and _is_a_rate(check)
        }
        zones = (
            ", or use two thresholds with --zones"
            if len(edges) > 1 and not run.options.zones
            else ""
        )
        return (
            f"Loosen one of the limits, find a better model{zones}."
            if zones
            else "Loosen one of the limits, or find a better model."
        )
    if advice.status == "rejected" and run.auc(run.main, advice.model) < 0.5:
        return "Check whether its scores are read the right way round."
    failed = [check for check in checks if check.verdict == "not_met"]
    if any(check.against for check in failed):
        return f"Keep the model in use, or try another {run.terms.threshold} on new cases."
    if advice.chosen_on and any(
        c.limit in advice.limits and not narrowed(advice, c) for c in failed
    ):
        return (
            f"The limit that it fails was checked after the search, so another "
            f"{run.terms.threshold} may meet it. Review one with --threshold, or find a better "
            "model."
        )
    if advice.status == "rejected":
        other = "the other choice below" if advice.fallback else f"another {run.terms.threshold}"
        return f"Next, try {other} or a better model, and test it on new cases."
    if advice.chosen_on is not None and run.plan.chooser is None:
        return (
            "Name the dataset that should choose with --choose-on; the others then test its rule."
        )
    if advice.status == "untested" and run.incomplete:
        return "Test it on new cases that have both classes before you rely on it."
    if advice.status == "untested" or any(check.basis == "shared" for check in checks):
        return "Test it on new cases before you use it."
    if any(c.estimate_meets is False for c in checks if c.verdict == "inconclusive"):
        return "Its estimate already misses the target, so more cases are unlikely to confirm it."
    if (needed := advice.cases_needed) is None:
        return "Test it on more cases before you use it."
    effective = "effective " if run.options.is_designed else ""
    classes = (needed.positives, run.terms.positives), (needed.negatives, run.terms.negatives)
    sizes = joined([f"{count(size)} {effective}{cases}" for size, cases in classes if size])
    return (
        f"Next, test it on new data with {sizes}. If it is as good as it looks, that "
        "test has an 80% "
        "chance of confirming it."
    )


def requirements(run: Run, advice: ReportedRule) -> str | None:
    """What is required of a rule's rates, beyond the aim that it was chosen for."""
    checks = [c for c in advice.checks if c.bound is not None and c.subgroup is None]
    checks = [c for c in checks if c.limit in advice.limits or c.criterion]
    checks = [c for c in checks if c.metric != "cost"]
    is_named = advice.source != "given" and advice.zone is None
    if is_named:
        checks = [c for c in checks if (c.criterion, c.target) != (advice.criterion, advice.target)]
    if not (asked := [*dict.fromkeys(due_from(run, _as_stated(run, c)) for c in checks)]):
        return None
    (measure, bound), *others = asked
    first = f"Its {measure} must {'also ' if is_named else ''}be {bound}"
    return joined([first, *(f"its {m} {b}" for m, b in others)], most=len(asked)) + "."


def alternative(run: Run, advice: ReportedRule) -> str | None:
    """The fallback threshold, with its price in the other rate."""
    if (fallback := advice.fallback) is None:
        return None
    return (
        f"Another choice is {run.say.rule(fallback.measured[0].point)}, which has more room to "
        f"meet the target. {_price(run, fallback)}"
    )


def for_groups(run: Run, advice: ReportedRule) -> Iterator[str]:
    """In which groups a rule falls short, and the two ways to settle that."""
    if not (missed := advice.missed_in_groups):
        return
    groups = [*dict.fromkeys(run.say.group(check.subgroup) for check in missed if check.subgroup)]
    yield f"It falls short in {joined(groups)}."
    if fallback := advice.for_groups:
        whom = "those groups" if groups[1:] else "that group"
        yield (
            f"At {run.say.rule(fallback.measured[0].point)}, {whom} would just reach the target. "
            f"{_price(run, fallback, 'Over all cases, that rule')}"
        )
    if advice.status in ("confirmed", "assured") and (bar := lower_bar(missed)):
        yield f"{'Or' if fallback else 'Find the cause, or'} accept a lower bar for groups, {bar}."


def lower_bar(missed: Sequence[Check]) -> str | None:
    """How to state a limit for groups in the place of the first one that they miss."""
    if (first := next((check for check in missed if check.bound is not None), None)) is None:
        return None
    values = [check.estimate.value or 0 for check in missed if check.limit == first.limit]
    bar = floor(100 * min(values)) if first.is_minimum else ceil(100 * max(values))
    limit = f"{first.metric} {'>=' if first.is_minimum else '<='} {number(bar / 100)}"
    return f'with an option such as --require "{limit} in each group"'


def _price(run: Run, fallback: Fallback, subject: str = "That rule") -> str:
    prices = [
        f"{two_rates(run, each.tpr, each.fpr)} on {run.say.dataset(each.dataset)}"
        for each in fallback.measured
    ]
    return (
        f"{subject} {'; it '.join(prices[:3])}. It was picked on these same cases, so check it on "
        "new ones first."
    )


def two_rates(run: Run, tpr: Estimate, fpr: Estimate) -> str:
    """What a rule does, to follow its name, in the rates that the audience's tables have."""
    say = run.say
    if run.options.audience == "clinical":
        specificity = value_of(run, "specificity", fpr.complement.value)
        return f"has a sensitivity of {say.tpr(tpr.value)} and a specificity of {specificity}"
    return (
        f"catches {say.tpr(tpr.value)} of {say.positives} and flags {say.fpr(fpr.value)} of "
        f"{say.negatives}"
    )


def cross_validation(run: Run, advice: ReportedRule) -> str | None:
    """How the way of choosing a threshold does on cases that had no part in the choice."""
    if (held := advice.cross_validated) is None or advice.chosen_on is None:
        return None
    say, criterion, cost = run.say, run.criteria.of(advice), ""
    if held.cost is not None and criterion.judged == "cost":
        total = run.cases_costed(advice.chosen_on) * held.cost
        cost = f", at a cost of {say.cost(total, criterion)}"
    return (
        f"To see how much the choice flatters the rule, the {run.terms.threshold} of "
        f"{quoted(advice.model)} was chosen afresh ten times, each time with a tenth of "
        f"{say.dataset(advice.chosen_on)} left out. On the cases left out, those ten rules catch "
        f"{say.tpr(held.tpr)} of {say.positives} and flag {say.fpr(held.fpr)} of "
        f"{say.negatives}{cost}."
    )


def _as_stated(run: Run, check: Check) -> Check:
    """A check as its audience states it. For clinicians, a limit on FPR is one on specificity."""
    if check.metric != "fpr" or run.options.audience != "clinical":
        return check
    bound, estimate = 1 - (check.bound or 0), check.estimate.complement
    is_minimum = not check.is_minimum
    return replace(
        check, metric="specificity", estimate=estimate, bound=bound, is_minimum=is_minimum
    )


def _does(run: Run, measured: OperatingPoint, check: Check) -> str:
    """What a rule does in the checked rate: "catches 12.0% of positives (18 of 150)"."""
    say, share = run.say, value_of(run, check.metric, check.estimate.value)
    claim = {
        "tpr": f"catches {share} of {say.positives}",
        "fpr": f"flags {share} of {say.negatives}",
        "specificity": f"has a specificity of {share}",
        "precision": f"is right in {share} of its alerts",
        "npv": f"is right in {share} of the cases that it clears",
        "flagged": f"flags {share} of all cases",
    }[check.metric]
    if say.prevalence and check.metric in ("precision", "npv", "flagged"):
        return f"{claim} (at {say.prevalence} prevalence)"
    if check.metric == "flagged" and run.datasets[check.dataset].unlabelled:
        return f"{claim} (with those whose outcome is not known yet)"
    return f"{claim} ({say.counts(measured, check.metric)})"


def due(check: Check) -> str:
    bound = bound_of(check)
    return f"at least {bound} is required" if check.is_minimum else f"at most {bound} is allowed"


def both_rates(run: Run, measured: OperatingPoint, interval: bool = False) -> str:
    say = run.say
    return (
        f"it flags {say.flagged(measured, 'tpr', interval)} and "
        f"{say.flagged(measured, 'fpr', interval)}"
    )


def _costs(run: Run, measured: OperatingPoint, check: Check) -> str:
    """The end of a sentence that sets a rule's cost beside the cost with no model."""
    criterion = run.criteria.checked_by(check)
    if criterion.judged != "cost":
        return ""
    return f": its mistakes {_cost_against_no_model(run, measured, criterion)}"


def saving(run: Run, measured: OperatingPoint, criterion: Criterion) -> str:
    """What a rule costs, and how much that saves."""
    cost, baseline = run.total_costs(criterion, measured)
    text = f"Its mistakes {_cost_against_no_model(run, measured, criterion)}."
    if (share := saved_share(cost, baseline)) is None:
        return text
    if criterion.in_amounts:
        return (
            f"{text} So it saves {run.say.cost(baseline - (cost.value or 0), criterion)}, or "
            f"{share}."
        )
    return f"{text} That is {share} less."


def saved_share(cost: Estimate, baseline: float) -> str | None:
    """How much of the cost with no model a rule saves, if any."""
    saved = 1 - (cost.value or 0) / baseline
    return percent(round(saved, 12)) if saved >= 0.001 else None


def _cost_against_no_model(run: Run, measured: OperatingPoint, criterion: Criterion) -> str:
    say, line = run.say, run.cost_line(measured.measured_on, criterion)
    baseline = say.cost(run.total_costs(criterion, measured)[1], criterion)
    flagged = "every case" if line.fpr_weight < line.fnr_weight else "nothing"
    cost = say.total_cost(measured, criterion) + (" per 100,000 cases" if say.prevalence else "")
    if criterion.in_amounts:
        cost += f" ({say.money(say.missed(measured))} of it in missed amounts)"
    return f"cost {cost}, against {baseline} if {flagged} is flagged"
