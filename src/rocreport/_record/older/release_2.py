"""What a record before 3.0.0 lacks: which point is each model's rule, and who is under review."""

from collections.abc import Iterator
from dataclasses import replace

from rocreport._record.format import (
    Check,
    CriterionKind,
    OperatingPoint,
    Ranking,
    Record,
    Scope,
    TargetVerdict,
)
from rocreport._record.older.points import Points
from rocreport._record.older.release_1 import check_of

_SCOPES: dict[Scope, str] = {
    "verdict": "review_failed rule_rejected rule_unconfirmed target_not_met limit_crossed "
    "costs_more_than_baseline ranking_reversal chosen_on_same_data",
    "every_rule": "below_chance label_may_be_prediction worse_than_before",
}


def upgraded(record: Record) -> Record:
    """Its rankings stay those of the plain optima, so they get no `working_target`."""
    if record.under_review is not None:
        return record
    points, rankings = Points(record), []
    aims: dict[tuple[object, ...], CriterionKind] = {}
    for ranking in record.rankings:
        plain = [points[_key(ranking, model)] for model in ranking.models]
        rules = [_rule_of(record, points, ranking, own) for own in plain]
        aims |= {_threshold_of(rule): ranking.criterion for rule in rules}
        if any(rule.point != own.point for rule, own in zip(rules, plain, strict=True)):
            without = tuple(own.point for own in plain)
            ranking = replace(ranking, without_margin=without, models_without_margin=ranking.models)
        rankings.append(ranking)
    scopes = {code: scope for scope, codes in _SCOPES.items() for code in codes.split()}
    return replace(
        record,
        operating_points=tuple(
            replace(p, for_aim=aims.get(_threshold_of(p))) for p in record.operating_points
        ),
        rankings=tuple(rankings),
        findings=tuple(replace(f, scope=scopes.get(f.code, "subject")) for f in record.findings),
        checks=(*record.checks, *_unlisted_checks(record)),
        under_review=_under_review(record),
    )


def _key(ranking: Ranking, model: str) -> tuple[object, ...]:
    return ranking.criterion, ranking.target, model, ranking.dataset, ranking.dataset


def _threshold_of(p: OperatingPoint) -> tuple[object, ...]:
    return p.criterion, p.target, p.model, p.chosen_on, p.point.rule, p.point.threshold


def _rule_of(
    record: Record, points: Points, ranking: Ranking, plain: OperatingPoint
) -> OperatingPoint:
    """A model's point of the same kind as the recommended one, if it has such a point."""
    aim = ranking.criterion, ranking.target, ranking.dataset
    for advice in (
        r for r in record.recommendations if (r.criterion, r.target, r.chosen_on) == aim
    ):
        own = points.recommended(advice, ranking.dataset)
        return own if advice.model == plain.model else points.like(plain, own.criterion) or plain
    return plain


def _unlisted_checks(record: Record) -> Iterator[Check]:
    """The verdicts that only an operating point had: of an unlisted threshold, or in a group."""
    checked = {(c.model, c.threshold, c.dataset, c.subgroup, c.criterion) for c in record.checks}
    listed = {(r.model, r.chosen_on, r.threshold): i for i, r in enumerate(record.recommendations)}
    for p in record.operating_points:
        where = p.model, p.point.threshold, p.measured_on, p.subgroup
        index = listed.get((p.model, p.chosen_on, p.point.threshold)) if p.subgroup else None
        verdicts = p.target_verdicts
        if p.subgroup:
            is_missed = p.standing == "below_target" and record.verdict is None
            asked = () if index is None else record.recommendations[index].requirements
            verdicts = tuple(
                TargetVerdict(r.criterion, r.target, "not_met") for r in asked[:1] if is_missed
            )
        for each in (each for each in verdicts if (*where, each.criterion) not in checked):
            check = check_of(record, p, each, index)
            yield replace(check, level="watch") if p.subgroup else check


def _under_review(record: Record) -> tuple[str, ...]:
    """The models with a given or asked rule. If none was asked for, the champion too."""
    advice = record.recommendations
    named = {r.model for r in advice if r.source == "given" or not r.is_default}
    named |= set() if any(r.is_asked for r in advice) else {record.settings.champion or ""}
    models = tuple(model for model in record.models if model in named)
    return models or (record.models if len(record.models) == 1 else ())
