"""The decision: one model, one threshold and one status for each criterion.

The choosing data alone decides the model and the threshold. The judges decide only the status.
All but the cross-validation follows from the operating points, so it serves older records too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rocreport._evaluation.study import Study
from rocreport._evaluation.under_review import under_review
from rocreport._record.format import (
    WORST_FIRST,
    Judged,
    OperatingPoint,
    Recommendation,
    Record,
    Requirement,
    Status,
    TargetVerdict,
    Verdict,
)
from rocreport._record.lookup import Decision
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.cross_validation import cross_validated
from rocreport._text.review import Review

_STATUS: dict[Verdict, Status] = {
    "not_met": "rejected",
    "inconclusive": "unconfirmed",
    "met": "confirmed",
}


def with_recommendations(run: Review, study: Study | None = None) -> Record:
    given, searches = under_review(run.options, run.models, run.record.previous), []
    champion = run.options.champion
    for decision in run.decisions if champion or not given else ():
        # A champion that stays keeps its rule under review. One that is replaced loses it.
        criterion = run.criterion(decision)
        own = [rule for rule, asked in given.items() if rule[0] == champion and criterion in asked]
        if decision.model != champion or not own:
            searches.append(decision)
    kept = {run.criterion(d) for d in run.decisions if d not in searches}
    advice = []
    for (model, threshold), asked in given.items():
        # Where nothing tests the challenger, the verdict on the rule in use must not be lost.
        held = [c for c in asked if model != champion or c in kept or not run.judges]
        if held or not asked:
            advice.append(_given(run, model, threshold, held))
    advice += [_searched(run, decision, study) for decision in searches]
    return replace(run.record, recommendations=tuple(advice))


def _given(run: Review, model: str, threshold: float, asked: Sequence[Criterion]) -> Recommendation:
    points = {name: run.given(name, model, threshold) for name in run.datasets}
    return _judged(run, points[run.main], [points[name] for name in run.final_judges], asked)


def _rivals(run: Review, decision: Decision) -> tuple[str, ...]:
    """The models that the pick is not shown to beat. A champion need not come first."""
    ranking, pick = decision.ranking, decision.model
    if pick == ranking.models[0]:
        return ranking.rivals

    def is_beaten(model: str) -> bool:
        test = run.rechosen(ranking, pick, model)
        clear = test and test.p_adjusted is not None and test.p_adjusted < run.significance
        is_behind = ranking.place(model) > ranking.place(pick)
        return is_behind and bool(clear or not run.sampled(ranking.dataset))

    return tuple(model for model in ranking.models if model != pick and not is_beaten(model))


def _searched(run: Review, decision: Decision, study: Study | None) -> Recommendation:
    def rule_on(name: str) -> OperatingPoint:
        return run.safer(plain := run.deployed(decision, name)) or plain

    criterion, name = run.criterion(decision), decision.chosen_on
    # A census that chooses for itself is its own judge.
    judges = [*run.judges] or ([] if run.sampled(name) else [name])
    advice = replace(
        _judged(run, rule_on(name), [*map(rule_on, judges)], [criterion]),
        criterion=criterion.kind,
        source="assured" if run.assured(run.deployed(decision, name)) else "plain",
        rivals=_rivals(run, decision),
    )
    if study is None or judges or advice.source != "plain" or run.datasets[name].role == "train":
        return advice
    scored = next(sample for sample in study.samples if sample.name == name).scored(advice.model)
    return replace(advice, cross_validated=cross_validated(criterion, scored))


def _judged(
    run: Review, rule: OperatingPoint, judges: Sequence[OperatingPoint], asked: Sequence[Criterion]
) -> Recommendation:
    judged = []
    for measured in judges if asked else ():
        each = [TargetVerdict(c.kind, c.target, run.judgement(c, measured).verdict) for c in asked]
        judged.append(Judged(measured.measured_on, _worst(v.verdict for v in each), tuple(each)))
    return Recommendation(
        criterion=rule.criterion,
        target=rule.target,
        model=rule.model,
        rule=rule.point.rule,
        threshold=rule.point.threshold,
        source="given",
        chosen_on=rule.chosen_on,
        status=_STATUS[_worst(judge.verdict for judge in judged)] if judged else "untested",
        judged=tuple(judged),
        rivals=(),
        cross_validated=None,
        requirements=tuple(Requirement(c.kind, c.target) for c in asked),
    )


def _worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=WORST_FIRST.index)
