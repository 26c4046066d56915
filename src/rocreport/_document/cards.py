"""A card for each recommendation: its rule and status, a row for each judge, and the reasons."""

from collections.abc import Iterator

from rocreport._document.tables.table import Cell, PageTable, Row
from rocreport._options.criteria import Criterion
from rocreport._record.format import (
    RATES,
    WORST_FIRST,
    Check,
    OperatingPoint,
    Recommendation,
)
from rocreport._text import evidence, reasons
from rocreport._text.criteria import wording
from rocreport._text.grammar import (
    BASELINES,
    STATUSES,
    VERDICTS,
    expected,
    joined,
    names,
    percent,
    quoted,
    rule,
    sentence,
)
from rocreport._text.run import Run

_MOST_REQUIREMENTS, _MOST_REASONS = 4, 3


class Card:
    """One rule. It has a `status` to stamp only if something was asked of it.

    `told` is the number of its reasons that the verdict above it has already given.
    """

    def __init__(self, run: Run, advice: Recommendation, told: int = 0):
        is_stamped = advice in run.asked or run.record.verdict is None
        self.advice, self.status = advice, STATUSES[advice.status] if is_stamped else None
        self.headline = _headline(run, advice)
        self.table = _judges(run, advice)
        self.notes = [
            *_status_notes(run, advice, told),
            *_model_notes(run, advice),
            *_key_figures(run, advice),
        ]
        self.alternative = reasons.alternative(run, advice)


def _headline(run: Run, advice: Recommendation) -> str:
    choice = f"{quoted(advice.model)} at {rule(advice)}"
    if advice.source == "given":
        whose = (
            "previous report’s"
            if run.record.previous and "threshold" in run.options.defaults
            else "given"
        )
        return (
            f"{'Do not use the' if advice.status == 'rejected' else 'The'} {whose} rule: {choice}"
        )
    words = wording(criterion := run.criteria.of(advice))
    aim = run.say.fill((advice.status == "rejected" and words.failed_aim) or words.aim, criterion)
    if others := [run.say.aim(each) for each in advice.requirements[1:]]:
        aim += f", with {joined(others)}"
    if run.plan.chooser is None:
        aim += f", going by {run.say.dataset(advice.chosen_on or '')}"
    if advice.threshold is None and (decision := run.decision_of(advice)):
        # The pick comes first in the ranking, so no other model's curve does better either.
        is_best = len(run.models) > 1 and not run.options.champion
        whose = "any model" if is_best else quoted(advice.model)
        baseline = BASELINES[advice.rule]
        if run.deployed(decision, advice.chosen_on).point.threshold is not None:
            return f"{aim}: {baseline}"
        return f"{aim}: {run.say.fill(words.futile, criterion, model=whose, baseline=baseline)}"
    return f"{aim}: {'do not use ' if advice.status == 'rejected' else ''}{choice}"


def _judges(run: Run, advice: Recommendation) -> PageTable:
    """The interval in a row is that of the quantity judged. Unjudged data gets no verdict."""
    worst = {r: len(WORST_FIRST) for r in map(run.criteria.of, advice.requirements)}
    for t in (t for judged in advice.judged for t in judged.target_verdicts):
        worst[run.criteria.of(t)] = min(worst[run.criteria.of(t)], WORST_FIRST.index(t.verdict))
    asked = sorted(worst, key=worst.__getitem__)[:_MOST_REQUIREMENTS]
    is_fair = bool(advice.judged) or not (asked or advice.chosen_on)
    ranged = ({c.judged for c in asked} or {"tpr", "fpr"}) if is_fair else set()
    rows, outcomes = [], {}
    checks = {
        (check.dataset, run.criteria.checked_by(check)): check
        for check in run.checks_of(advice)
        if check.kind == "requirement"
    }
    for measured in run.shown_for(advice):
        outcomes = {
            (criterion, heading): cell
            for criterion in asked
            for heading, cell in _outcome(
                run, criterion, measured, checks.get((measured.measured_on, criterion))
            ).items()
        }
        counts = [
            Cell(run.say.counts(measured, r), run.say.rate(getattr(measured, r), r, r in ranged))
            for r in RATES
        ]
        rows.append(Row([run.say.dataset_title(measured.measured_on), *counts, *outcomes.values()]))
    first = "Measured on" if advice.chosen_on is None else "Chosen and measured on"
    if advice.chosen_on and run.plan.judges_of(advice.chosen_on):
        first = f"Chosen on {run.say.dataset(advice.chosen_on).removeprefix('the ')}, measured on"
    some = (
        f"{len(asked)} of {len(worst)} requirements, the worst first."
        if len(asked) < len(worst)
        else ""
    )
    return PageTable(
        run,
        some,
        [first, run.heads.caught, run.heads.alarms, *(h for _, h in outcomes)],
        {"": rows},
    )


def _outcome(
    run: Run, criterion: Criterion, measured: OperatingPoint, check: Check | None
) -> dict[str, Cell]:
    """The columns of one requirement: any quantity that the counts do not show, and the verdict."""
    estimate = run.quantity(criterion, measured)
    is_judged = check is not None and check.basis in ("judge", "shared")
    label = run.say.label(criterion)
    outcome = Cell("not tested", mark="muted")
    if check is not None and (is_judged or check.verdict == "not_met"):
        outcome = Cell(VERDICTS[check.verdict], mark=check.verdict)
    if check is not None and check.basis == "shared" and check.verdict != "not_met":
        outcome = Cell("no fair test", mark="inconclusive")
    if check is not None and check.assured and check.verdict != "met":
        outcome = Cell("has a margin")
    if criterion.judged in RATES:
        return {label: outcome}
    if criterion.judged != "cost":
        interval = run.say.interval(estimate, criterion.judged) if is_judged else None
        shown = Cell(run.say.value(estimate.value, criterion.judged), interval)
        name = run.heads.quantity(criterion.judged)
        if criterion.is_cost:
            return {name: shown, "Above 0": outcome}
        return {name + run.say.projected: shown, sentence(label): outcome}
    cases = run.cases_costed(measured.measured_on)
    ends = [expected(cases * end) for end in (estimate.low, estimate.high) if end is not None]
    cost = Cell(run.say.total_cost(measured, criterion), " to ".join(ends) if is_judged else None)
    unit = " in misses" + (", per 100,000" if run.options.prevalence else "")
    which = f", {label}" if measured.is_given else ""
    return {
        f"{run.heads.weighted('cost')}{unit}{which}": cost,
        "With no model": Cell(
            expected(cases * run.cost_line(measured.measured_on, criterion).baseline)
        ),
        "Cheaper": outcome,
    }


def _status_notes(run: Run, advice: Recommendation, told: int) -> Iterator[str]:
    """Why the rule has its status, what to do next, and what the status alone would hide."""
    yield from reasons.why(run, advice)[told:_MOST_REASONS]
    if advice.status == "assured" and advice.judged:
        unsure = [run.say.dataset(j.dataset) for j in advice.judged if j.verdict != "met"]
        yield f"The result on {joined(unsure, most=3)} agrees, but has too few cases to prove it."
    if advice.status in ("unconfirmed", "untested"):
        yield from filter(None, [reasons.lack_of_margin(run, advice)])
    yield from filter(None, [reasons.next_step(run, advice)])
    if advice.status != "rejected":
        yield from _caveats(run, advice)
    yield from _threshold_notes(run, advice)


def _caveats(run: Run, advice: Recommendation) -> Iterator[str]:
    if advice.breaks:
        yield (
            f"It was chosen for its cost alone, and does not meet "
            f"{joined([*map(run.say.aim, advice.breaks)], 'or')}."
        )
    measured = _on_main(run, advice)
    if measured.projection and measured.point.flagged and not _is_judged_on_precision(run, advice):
        share = percent(measured.projection.precision.value)
        yield (
            f"Going by {run.say.dataset(measured.measured_on)}, {share} of its alerts in use "
            "would be right."
        )


def _on_main(run: Run, advice: Recommendation) -> OperatingPoint:
    """The rule on the dataset that the figures show, or else on its own first one."""
    shown = run.shown_for(advice)
    return next((point for point in shown if point.measured_on == run.main), shown[0])


def _is_judged_on_precision(run: Run, advice: Recommendation) -> bool:
    return any(run.criteria.of(asked).judged == "precision" for asked in advice.requirements)


def _threshold_notes(run: Run, advice: Recommendation) -> Iterator[str]:
    if advice.source != "given" and wording(criterion := run.criteria.of(advice)).remark:
        yield run.say.fill(wording(criterion).remark, criterion, advice.chosen_on)
    decision = run.decision_of(advice)
    if decision is None or advice.threshold is None or advice.status == "confirmed":
        return
    if held := advice.cross_validated:
        cases = run.cases_costed(decision.chosen_on)
        is_costed = held.cost is not None and run.criteria.of(advice).judged == "cost"
        cost = f", and costs {expected(cases * (held.cost or 0))}" if is_costed else ""
        picking = " That does not allow for picking among models." if len(run.models) > 1 else ""
        yield (
            f"Cross-validated on {run.say.dataset(decision.chosen_on)}, such a rule has "
            f"{run.terms.tpr} "
            f"{run.say.tpr(held.tpr)} and {run.terms.fpr} {run.say.fpr(held.fpr)}{cost}.{picking}"
        )


def _model_notes(run: Run, advice: Recommendation) -> Iterator[str]:
    """How the model stands among the others, on the data that chose it."""
    kept = advice.source == "given" and advice.model == run.options.champion
    asked = {run.criteria.of(requirement) for requirement in advice.requirements if kept}
    contests = [
        d
        for d in run.decisions
        if d.challenge and d.model == advice.model
        if run.advice_for(d) is advice or run.criteria.of(d) in asked
    ]
    for decision in contests[:_MOST_REQUIREMENTS]:
        yield evidence.contest(run, decision, advice.status == "rejected")
    if contests and advice.model != run.options.champion:
        yield from _replaced_rules(run, run.criteria.of(advice))
    if advice.threshold is None:
        return
    if (choice := run.decision_of(advice)) is None or contests:
        return
    ranking, where = choice.ranking, run.say.dataset(choice.chosen_on)
    if advice.model != ranking.models[0]:
        yield (
            f"On {where}, {quoted(ranking.models[0])} does better at {run.say.aim(advice)} alone, "
            "but not within the other limits."
        )
        return
    if tied := [m for m in advice.rivals if ranking.place(m) == 1]:
        yield f"On {where} it ties with {names(tied, most=3)}, so it is not the only choice."
        return
    if (best := run.outranked(ranking)) and best not in advice.rivals:
        yield evidence.brief_reversal(run, ranking, best)
    elif len(run.models) > 1 and not advice.rivals:
        others = names([model for model in ranking.models if model != advice.model], most=3)
        yield f"On {where} it clearly beats {others}."
    if advice.rivals:
        tests = [run.versus_leader(ranking, rival) for rival in advice.rivals]
        rivals = names(advice.rivals, "or", most=3)
        if any(test and test.p is not None for test in tests):
            yield f"{sentence(where)} cannot separate this model from {rivals}."
        else:
            yield f"Its lead over {rivals} on {where} could not be tested."


def _replaced_rules(run: Run, criterion: Criterion) -> Iterator[str]:
    """Whether the rule in use still holds, although another model takes over."""
    given = [p for p in run.fixed(run.main) if p.model == run.options.champion]
    for point in given if run.plan.tests_the_choice else ():
        for verdict in (
            t.verdict for t in point.target_verdicts if run.criteria.of(t) == criterion
        ):
            estimate = run.quantity(criterion, point)
            value = (
                ""
                if criterion.judged == "cost"
                else f" ({run.say.rate(estimate, criterion.judged)})"
            )
            yield (
                f"The champion's own rule, {rule(point.point)}, on {run.say.dataset(run.main)}: "
                f"{VERDICTS[verdict]}{value}."
            )


def _key_figures(run: Run, advice: Recommendation) -> Iterator[str]:
    """What an audience looks for first. Its own section has the intervals."""
    measured = _on_main(run, advice)
    result, where = (
        run.result(measured.measured_on, advice.model),
        run.say.dataset(measured.measured_on),
    )
    if result.bands:
        gini, ks, psi = (
            run.say.value(x or 0.0, "index") for x in (result.gini, result.ks, result.psi)
        )
        basis = run.say.psi_basis(result)
        drift = f", and PSI {psi} against {basis}" if basis else ""
        yield f"On {where} the model has Gini {gini} and KS {ks}{drift}."
    elif run.options.audience == "clinical" and advice.threshold is not None:
        ppv, npv = (percent(measured.estimate(name).value) for name in ("precision", "npv"))
        yield (
            f"On {where}, AUC is {run.say.auc(result.auc.value)} and specificity "
            f"{percent(measured.fpr.complement.value)}; PPV is {ppv} and NPV {npv}"
            f"{run.say.at_prevalence}."
        )
