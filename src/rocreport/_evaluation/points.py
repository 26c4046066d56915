"""Operating points: choose each rule, freeze it, and measure it on every dataset and subgroup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rocreport._evaluation.study import Sample, Study
from rocreport._record.format import (
    ASSURED,
    GIVEN,
    PROJECTED_CASES,
    WORST_FIRST,
    CriterionKind,
    OperatingPoint,
    Point,
    Projection,
    Subgroup,
    TargetVerdict,
)
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.designs.design import parts
from rocreport._stats.intervals import cost_interval, projected_precision
from rocreport._stats.rules import Rule, fixed_rule, measure
from rocreport._stats.scored import Scored
from rocreport._stats.significance import holm
from rocreport._stats.tally import Tally

#: A subgroup with fewer cases than this in the class that matters is too small to tell.
SMALL_GROUP = 30


@dataclass(frozen=True)
class _Choice:
    """One model's rule, the criterion that searched for it, and those that judge it."""

    kind: CriterionKind
    target: float
    searched: Criterion | None
    chosen_on: str | None
    rule: Rule
    judged_by: Sequence[Criterion]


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
                points += _by_subgroup(sample, scored.model, choice, _judges(study, choice))
    return tuple(sorted(points, key=lambda point: point.subgroup is not None))


def _choices(study: Study, sample: Sample, scored: Scored) -> Iterator[_Choice]:
    for c in study.criteria:
        yield _Choice(c.kind, c.target, c, sample.name, c.choose(scored), [c])
        # An assurance needs cases that the model was not fitted on.
        if sample.summary.role != "train" and (assured := c.assured(scored, len(sample.models))):
            yield _Choice(ASSURED[c.kind], c.target, None, sample.name, assured, [c])


def _fixed(study: Study, scored: Scored) -> Iterator[_Choice]:
    targets = [criterion for criterion in study.criteria if criterion.judged != "cost"]
    for threshold in study.thresholds[scored.model]:
        yield _Choice(GIVEN, threshold, None, None, fixed_rule(scored.tally, threshold), targets)


def _measured(
    sample: Sample, model: str, tally: Tally, choice: _Choice, part: Subgroup | None
) -> OperatingPoint:
    point, design = measure(tally, choice.rule), sample.design
    (tp, fn), (fp, tn) = (parts(side, choice.rule.cut) for side in tally.classes)
    tpr = design.qualified(design.share(tally, tp, fn), _certainty(point))
    fpr = design.qualified(design.share(tally, fp, tn), _certainty(point))
    what = choice.kind, choice.target, model, choice.chosen_on, sample.name, part
    precision = design.share(tally, tp, fp)
    measured = OperatingPoint(*what, point, tpr, fpr, None, None, None, precision)
    if choice.chosen_on == sample.name and design.sampled:
        return measured
    each = [
        TargetVerdict(c.kind, c.target, judged.verdict)
        for c in choice.judged_by
        if c.judged != "cost" and (judged := c.judge(measured, sample.balance))
    ]
    worst = min((judgement.verdict for judgement in each), key=WORST_FIRST.index, default=None)
    return replace(
        measured, verdict=worst, target_verdicts=tuple(each) if measured.is_given else ()
    )


def _certainty(point: Point) -> str | None:
    """Flagging all or none leaves nothing to chance."""
    return "certain" if point.threshold is None else None


def _whole(study: Study, sample: Sample, scored: Scored, choice: _Choice) -> OperatingPoint:
    measured = _measured(sample, scored.model, scored.tally, choice, None)
    point, own, design = measured.point, choice.chosen_on == sample.name, sample.design
    costs = {
        c: design.qualified(
            cost_interval(measured, cost), "optimistic" if own and c == choice.searched else None
        )
        for c in study.criteria
        if (cost := c.cost(sample.balance))
    }
    if (prevalence := sample.balance.prevalence) is not None:
        positives, negatives = PROJECTED_CASES * prevalence, PROJECTED_CASES * (1 - prevalence)
        tp, fn = float(positives * point.exact(0)), float(positives * (1 - point.exact(0)))
        fp, tn = float(negatives * point.exact(1)), float(negatives * (1 - point.exact(1)))
        precision = projected_precision(measured.tpr, measured.fpr, prevalence)
        projection = Projection(tp, fp, fn, tn, precision, tuple(costs.values()))
        measured = replace(measured, projection=projection)
    if choice.searched is None:
        return measured
    measured = replace(measured, cost=costs.get(choice.searched))
    return choice.searched.where_chosen(measured, scored) if own else measured


def _judges(study: Study, choice: _Choice) -> list[Sample]:
    """The datasets over whose subgroups a rule's tests are adjusted together."""
    unseen = [s for s in study.samples if s.summary.role != "train" and s.name != choice.chosen_on]
    if choice.chosen_on is None:
        unseen = [s for s in unseen if s.summary.role != "validation"] or unseen
    return [s for s in unseen if s.design.sampled and (study.chooser or not choice.chosen_on)]


def _by_subgroup(
    sample: Sample, model: str, choice: _Choice, family: Sequence[Sample]
) -> Iterator[OperatingPoint]:
    tallies, design = sample.subgroups[model], sample.design
    tests = [
        (subgroup if judge is sample else None, p)
        for judge in (family if sample in family else [sample])
        for subgroup, tally in judge.subgroups[model].items()
        for criterion in choice.judged_by
        if (p := criterion.shortfall_p(judge.design, tally, choice.rule)) is not None
    ]
    adjusted = zip(tests, holm([p for _, p in tests], len(tests)), strict=True)
    clear = {group for (group, _), p in adjusted if p is not None and p < 1 - design.confidence}
    for subgroup, tally in tallies.items():
        part = _measured(sample, model, tally, choice, subgroup)
        effective = design.effective(tally)
        sizes = [criterion.cases_judged(effective) for criterion in choice.judged_by]
        if subgroup in clear:
            yield replace(part, standing="below_target")
        elif design.sampled and min(sizes or effective) < SMALL_GROUP:
            yield replace(part, standing="too_small")
        else:
            yield part
