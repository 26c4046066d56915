"""The decision: one model, one threshold and one status for each criterion.

The choosing data alone decides the model and the threshold. The judges decide only the status.
All but the cross-validation follows from the operating points, so it serves older records too.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rocreport._evaluation.study import Study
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
    given = tuple(_given(run, model) for model in _under_review(run))
    searched = (_searched(run, decision, study) for decision in run.decisions)
    return replace(run.record, recommendations=given or tuple(searched))


def _under_review(run: Review) -> Iterator[str]:
    """Each model that has just one threshold, which was given for it."""
    given = [threshold.value for threshold in run.options.threshold]
    for model in run.models:
        own = {value for name, value in given if name in (None, model)}
        if len(own) == 1 and (len(run.models) == 1 or model in dict(given)):
            yield model


def _given(run: Review, model: str) -> Recommendation:
    points = {name: next(p for p in run.fixed(name) if p.model == model) for name in run.datasets}
    asked = [c for c in run.criteria if c.kind not in run.options.defaults]
    return _judged(run, points[run.main], [points[name] for name in run.final_judges], asked)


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
        rivals=decision.ranking.rivals,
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
