"""Operating points: choose each rule, freeze it, and measure it on every dataset and subgroup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rocreport._evaluation.study import Goal, Sample, Scored, Study
from rocreport._record import (
    PROJECTED_CASES,
    CriterionKind,
    Estimate,
    OperatingPoint,
    Point,
    Projection,
    Subgroup,
    TargetVerdict,
    Verdict,
)
from rocreport._stats import intervals
from rocreport._stats.binomial import assurance_level, assured_rule
from rocreport._stats.criteria import Cost, RateTarget, choose, mixture, tied_optimum
from rocreport._stats.intervals import without_interval
from rocreport._stats.rules import Rule, fixed_rule, measure
from rocreport._stats.significance import holm, shortfall_p
from rocreport._stats.tally import Tally

#: A subgroup with fewer cases than this in the class that matters is too small to tell.
SMALL_GROUP = 30
_WORST_FIRST: tuple[Verdict, ...] = ("not_met", "inconclusive", "met")


@dataclass(frozen=True)
class _Choice:
    """One model's rule for a criterion, and the targets that it is judged against."""

    criterion: CriterionKind
    target: float
    goal: Goal | None
    chosen_on: str | None
    rule: Rule
    targets: Sequence[RateTarget]


def operating_points(study: Study) -> tuple[OperatingPoint, ...]:
    points: list[OperatingPoint] = []
    for model in range(len(study.samples[0].models)):
        choices = {s: list(_choices(study, s, s.models[model])) for s in study.samples}
        for sample in study.samples:
            scored = sample.models[model]
            deployed = [*choices[study.chooser or sample], *_fixed(study, scored)]
            own = [] if study.chooser in (None, sample) else choices[sample]
            points += [_whole(study, sample, scored, choice) for choice in (*own, *deployed)]
            for choice in deployed:
                points += _by_subgroup(study, sample, scored, choice)
    return tuple(sorted(points, key=lambda point: point.subgroup is not None))


def _choices(study: Study, sample: Sample, scored: Scored) -> Iterator[_Choice]:
    for goal in study.goals:
        criterion = sample.criterion(goal)
        targets = [criterion] if isinstance(criterion, RateTarget) else []
        rule = choose(scored.tally, scored.hull, criterion)
        yield _Choice(goal.kind, goal.target, goal, sample.name, rule, targets)
        # The assurance needs unseen positives, and a census has nothing to be assured of.
        if goal.kind == "min_tpr" and sample.summary.role in ("validation", "test"):
            level = assurance_level(study.settings.confidence, len(sample.models))
            if assured := assured_rule(scored.tally, goal.value, level):
                yield _Choice("assured_tpr", goal.target, None, sample.name, assured, targets)


def _fixed(study: Study, scored: Scored) -> Iterator[_Choice]:
    for threshold in study.thresholds[scored.model]:
        rule = fixed_rule(scored.tally, threshold)
        yield _Choice("threshold", threshold, None, None, rule, study.rate_targets)


def _measured(
    study: Study, sample: Sample, model: str, tally: Tally, choice: _Choice, part: Subgroup | None
) -> OperatingPoint:
    point = measure(tally, choice.rule)
    confidence = study.settings.confidence
    judged = choice.chosen_on != sample.name or sample.confidence is None
    each = tuple(
        TargetVerdict(target.kind, float(target.value), verdict)
        for target in choice.targets
        if judged and (verdict := intervals.verdict(point, target, sample.confidence))
    )
    verdicts = {judgement.verdict for judgement in each}
    precision = intervals.wilson(point.tp, point.flagged, confidence)
    return OperatingPoint(
        criterion=choice.criterion,
        target=choice.target,
        model=model,
        chosen_on=choice.chosen_on,
        measured_on=sample.name,
        subgroup=part,
        point=point,
        tpr=_qualified(sample, point, intervals.wilson(point.tp, point.positives, confidence)),
        fpr=_qualified(sample, point, intervals.wilson(point.fp, point.negatives, confidence)),
        cost=None,
        verdict=next((verdict for verdict in _WORST_FIRST if verdict in verdicts), None),
        mixture=None,
        precision=precision if sample.confidence else without_interval(precision, "census"),
        target_verdicts=each if choice.criterion == "threshold" else (),
    )


def _qualified(sample: Sample, point: Point, estimate: Estimate) -> Estimate:
    """The estimate, without its interval where nothing is left to chance."""
    if sample.confidence is None:
        return without_interval(estimate, "census")
    return estimate if point.threshold is not None else without_interval(estimate, "certain")


def _whole(study: Study, sample: Sample, scored: Scored, choice: _Choice) -> OperatingPoint:
    found = _measured(study, sample, scored.model, scored.tally, choice, None)
    point, own = found.point, choice.chosen_on == sample.name

    def cost(alpha: Fraction) -> Estimate:
        estimate = intervals.cost_interval(point, sample.cost(alpha), study.settings.confidence)
        if own and sample.confidence and choice.goal == Goal("alpha", alpha):
            return without_interval(estimate, "optimistic")
        return _qualified(sample, point, estimate)

    if sample.prevalence is not None:
        costs = tuple(map(cost, study.alphas))
        found = replace(found, projection=_projection(study, sample, point, costs))
    if choice.goal is None:
        return found
    criterion = sample.criterion(choice.goal)
    if isinstance(criterion, Cost):
        tied = tied_optimum(scored.tally, scored.hull, criterion) if own else None
        return replace(found, cost=cost(choice.goal.value), tied_with=tied)
    if not own:
        return found
    found = replace(found, mixture=mixture(scored.tally, scored.hull, criterion))
    if sample.confidence is None:
        return found
    price = intervals.price_of_target(scored.tally, criterion, point, sample.confidence)
    return replace(found, fpr=price) if criterion.kind == "min_tpr" else replace(found, tpr=price)


def _projection(
    study: Study, sample: Sample, point: Point, costs: tuple[Estimate, ...]
) -> Projection:
    assert sample.prevalence is not None
    per_positive = PROJECTED_CASES * sample.prevalence / point.positives
    per_negative = PROJECTED_CASES * (1 - sample.prevalence) / point.negatives
    precision = intervals.projected_precision(point, sample.prevalence, study.settings.confidence)
    return Projection(
        tp=float(per_positive * point.tp),
        fp=float(per_negative * point.fp),
        fn=float(per_positive * point.fn),
        tn=float(per_negative * point.tn),
        precision=_qualified(sample, point, precision),
        costs=costs,
    )


def _by_subgroup(
    study: Study, sample: Sample, scored: Scored, choice: _Choice
) -> Iterator[OperatingPoint]:
    parts = [
        _measured(study, sample, scored.model, tally, choice, subgroup)
        for subgroup, tally in scored.subgroups.items()
    ]
    tests = [
        (index, shortfall_p(part.point, target))
        for index, part in enumerate(parts)
        for target in choice.targets
        if intervals.constrained_counts(part.point, target)[1]
    ]
    adjusted = holm([p for _, p in tests], len(tests))
    clear = {
        index
        for (index, _), p in zip(tests, adjusted, strict=True)
        if p is not None and p < 1 - study.settings.confidence
    }
    for index, part in enumerate(parts):
        sizes = [intervals.constrained_counts(part.point, t)[1] for t in choice.targets]
        smallest = min(sizes or [part.point.positives, part.point.negatives])
        if part.verdict == "not_met" if sample.confidence is None else index in clear:
            yield replace(part, standing="below_target")
        elif sample.confidence is not None and smallest < SMALL_GROUP:
            yield replace(part, standing="too_small")
        else:
            yield part
