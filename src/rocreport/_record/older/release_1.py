"""What a record before 2.0.0 lacks: recommendations, a plan, checks and each input's schema."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import UNSET

from rocreport._record.format import (
    ASSURED,
    GIVEN,
    Check,
    CostLine,
    Input,
    Judged,
    OperatingPoint,
    Plan,
    Recommendation,
    Record,
    Requirement,
    Schema,
    ScoreColumn,
    Settings,
    Status,
    TargetVerdict,
    Verdict,
    worst,
)
from rocreport._record.older.points import Points

_STATUSES: dict[Verdict, Status] = {
    "not_met": "rejected",
    "inconclusive": "unconfirmed",
    "met": "confirmed",
}


def upgraded(record: Record) -> Record:
    """The record with recommendations, which 1.1.0 added, and 2.0.0's plan, checks and schemas.

    Its verdict stays null, as it never had one.
    """
    inputs = tuple(
        source
        if source.schema
        else replace(source, schema=_schema(source, record.settings), encoding=_encoding(source))
        for source in record.provenance.inputs
    )
    record = replace(record, provenance=replace(record.provenance, inputs=inputs))
    if record.plan is not None:
        return record
    if record.recommendations:
        reviews_given = all(advice.source == "given" for advice in record.recommendations)
        record = replace(record, plan=_plan(record, reviews_given))
    else:
        given = _rules_under_review(record)
        record = replace(record, plan=_plan(record, bool(given)))
        advice = [_given(record, rule) for rule in given] or [*_searched(record)]
        record = replace(record, recommendations=tuple(advice))
    none_given = all(r.criterion in record.settings.defaults for r in record.rankings)
    if none_given and record.previous is None:
        advice = [replace(r, is_default=bool(r.requirements)) for r in record.recommendations]
        record = replace(record, recommendations=tuple(advice))
    return replace(record, checks=tuple(_checks(record)))


def _encoding(source: Input) -> str | None:
    """Releases before 2.0.0 read text that was not UTF-8 as Windows-1252, and only noted that."""
    return "cp1252" if any("read as Windows-1252" in note for note in source.notes) else None


def _schema(source: Input, settings: Settings) -> Schema:
    """The schema of an input, from the columns that it lists and the options of its run."""
    asked = [] if "score" in settings.defaults else list(settings.score)
    scores = []
    for column in source.scores:
        # An option is COLUMN or NAME=COLUMN, in any letter case.
        pattern = re.compile(rf"(?:(.*?)=)??\s*{re.escape(column)}\s*", re.IGNORECASE)
        found = next(filter(None, map(pattern.fullmatch, asked)), None)
        if found:
            asked.remove(found[0])
        scores.append(((found[1] or "").strip() if found else "", column))
    is_alone = sum(not name for name, _ in scores) == 1

    def lent(column: str) -> str:
        if source.model is None:
            return column
        return source.model if is_alone else f"{source.model} {column}"

    return Schema(
        label=source.label,
        predicted=settings.predicted,
        model_column=settings.model_column,
        id=settings.id,
        count=settings.count,
        weight=settings.weight,
        cluster=settings.cluster,
        split=None if source.dataset else settings.split,
        scores=tuple(ScoreColumn(name or lent(column), column) for name, column in scores),
        by=settings.by,
    )


def _checks(record: Record) -> Iterator[Check]:
    """Each stored verdict of a judge on a requirement, as a check."""
    points = Points(record)
    for index, advice in enumerate(record.recommendations):
        for judged in advice.judged:
            point = points.recommended(advice, judged.dataset)
            yield from (check_of(record, point, asked, index) for asked in judged.target_verdicts)


def check_of(
    record: Record, point: OperatingPoint, asked: TargetVerdict, index: int | None
) -> Check:
    """A stored verdict on one point, as a check of the recommendation with this `index`."""
    is_minimum, bound = asked.criterion.startswith("min"), None
    if asked.criterion in ("alpha", "youden"):
        line = _cost_line(record, point.measured_on, asked.criterion, asked.target)
        metric, estimate = "cost", line.cost(point.tpr, point.fpr)
        limit = f"cost <= {line.baseline:.6g}"
    else:
        metric, bound = asked.criterion.partition("_")[2], asked.target
        estimate = point.estimate("share_flagged" if metric == "flagged" else metric)
        limit = f"{metric} {'>=' if is_minimum else '<='} {bound}"
    where = point.model, point.point.threshold, point.measured_on, point.subgroup
    check = Check(limit, "require", metric, *where, estimate, asked.verdict, index)
    return replace(
        check, criterion=asked.criterion, target=asked.target, bound=bound, is_minimum=is_minimum
    )


def _cost_line(record: Record, dataset: str, criterion: str, alpha: float) -> CostLine:
    """Youden's line comes after those of the alphas."""
    lines = next(each.cost_lines for each in record.frontiers if each.dataset == dataset)
    return lines[-1] if criterion == "youden" else next(c for c in lines if c.alpha == alpha)


def _plan(record: Record, reviews_given: bool) -> Plan:
    roles, chooser = {d.name: d.role for d in record.datasets}, record.settings.choose_on
    judges = [name for name, role in roles.items() if role != "train"]
    if reviews_given:
        judges = [name for name in judges if roles[name] != "validation"] or judges
    else:
        judges = [name for name in judges if chooser not in (None, name)]
    choosers = (chooser,) if chooser else tuple(roles)
    against = {result.psi_against for result in record.results} - {UNSET}
    reference = None if None in against else next(iter(against), choosers[0])
    return Plan(choosers, tuple(judges), reference or None)


def _rules_under_review(record: Record) -> list[OperatingPoint]:
    """A model's only threshold, if it was given by the model's name or there is one model."""
    named = {text.rpartition("=")[0] for text in record.settings.threshold}
    rules: list[OperatingPoint] = []
    for model in record.models:
        own = {p.target: p for p in record.operating_points if p.is_given and p.model == model}
        if len(own) == 1 and (len(record.models) == 1 or model in named):
            rules += own.values()
    return rules


def _given(record: Record, rule: OperatingPoint) -> Recommendation:
    assert record.plan is not None
    criteria = dict.fromkeys(Requirement(r.criterion, r.target) for r in record.rankings)
    asked = [each for each in criteria if each.criterion not in record.settings.defaults]
    points = Points(record)
    judges = [points[GIVEN, rule.target, rule.model, None, name] for name in record.plan.judges]
    return _recommendation(record, rule, judges, asked)


def _searched(record: Record) -> Iterator[Recommendation]:
    """The first model of each ranking, at its assured threshold if that has more margin."""
    assert record.plan is not None
    points, roles = Points(record), {dataset.name: dataset.role for dataset in record.datasets}
    for ranking in (r for r in record.rankings if r.dataset in record.plan.choosers):
        own, kind, model = ranking.dataset, ranking.criterion, ranking.models[0]
        # A census that chose for itself was its own judge.
        judges = record.plan.judges_of(own) or ((own,) if roles[own] == "population" else ())
        plain = points[kind, ranking.target, model, own, own]
        if assured := points.like(plain, ASSURED.get(kind)):
            more = assured.point.flagged - plain.point.flagged
            kind = assured.criterion if (more if kind == "min_tpr" else -more) > 0 else kind
        chosen, *judged = (points[kind, ranking.target, model, own, n] for n in (own, *judges))
        yield replace(
            _recommendation(
                record, chosen, judged, [Requirement(ranking.criterion, ranking.target)]
            ),
            criterion=ranking.criterion,
            source="assured" if assured else "plain",
            rivals=ranking.rivals,
        )


def _recommendation(
    record: Record,
    rule: OperatingPoint,
    judges: Sequence[OperatingPoint],
    asked: Sequence[Requirement],
) -> Recommendation:
    judged = []
    for point in judges if asked else ():
        each = [TargetVerdict(a.criterion, a.target, _verdict(record, point, a)) for a in asked]
        judged.append(Judged(point.measured_on, worst(v.verdict for v in each), tuple(each)))
    return Recommendation(
        criterion=GIVEN,
        target=rule.target,
        model=rule.model,
        rule=rule.point.rule,
        threshold=rule.point.threshold,
        source="given",
        chosen_on=rule.chosen_on,
        status=_STATUSES[worst(judge.verdict for judge in judged)] if judged else "untested",
        judged=tuple(judged),
        rivals=(),
        cross_validated=None,
        requirements=tuple(asked),
    )


def _verdict(record: Record, point: OperatingPoint, asked: Requirement) -> Verdict:
    """The stored verdict on a rate. A cost had none, and is held to the cost with no model."""
    if asked.criterion != "alpha":
        stored = {Requirement(v.criterion, v.target): v.verdict for v in point.target_verdicts}
        return stored.get(asked, point.verdict) or "inconclusive"
    line = _cost_line(record, point.measured_on, asked.criterion, asked.target)
    cost = line.cost(point.tpr, point.fpr)
    ends = [end for end in (cost.low, cost.high) if end is not None] or [cost.value or 0]
    # Equal costs can differ in their last bit.
    cheaper = [end <= line.baseline * (1 + 1e-12) for end in ends]
    return "met" if all(cheaper) else "inconclusive" if any(cheaper) else "not_met"
