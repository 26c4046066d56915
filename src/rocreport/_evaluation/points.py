"""Operating points: choose each rule, freeze it, and measure it on every dataset and subgroup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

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
from rocreport._stats.intervals import (
    cost_interval,
    likelihood_ratio,
    projected_precision,
    projected_share_flagged,
)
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


#: For one model: by rule and family of datasets, the subgroups that clearly miss a target.
_Shortfalls = dict[tuple[object, ...], set[tuple[Sample, Subgroup]]]


def operating_points(study: Study) -> tuple[OperatingPoint, ...]:
    points: list[OperatingPoint] = []
    for model in range(len(study.samples[0].models)):
        choices = {s: list(_choices(study, s, s.models[model])) for s in study.samples}
        known: _Shortfalls = {}
        for sample in study.samples:
            scored = sample.models[model]
            deployed = [*choices[study.chooser or sample], *_fixed(study, scored)]
            own = [] if study.chooser in (None, sample) else choices[sample]
            points += [_whole(study, sample, scored, choice) for choice in (*own, *deployed)]
            for choice in deployed:
                points += _by_subgroup(study, sample, scored.model, choice, known)
    return tuple(sorted(points, key=lambda point: point.subgroup is not None))


def _choices(study: Study, sample: Sample, scored: Scored) -> Iterator[_Choice]:
    for c in study.criteria:
        yield _Choice(c.kind, c.target, c, sample.name, c.choose(scored), [c])
        # An assurance needs cases that the model was not fitted on.
        if sample.summary.role != "train" and (assured := c.assured(scored, len(sample.models))):
            yield _Choice(ASSURED[c.kind], c.target, None, sample.name, assured, [c])


def _fixed(study: Study, scored: Scored) -> Iterator[_Choice]:
    for threshold in study.thresholds[scored.model]:
        asked = study.under_review.get((scored.model, threshold), study.criteria)
        targets = [criterion for criterion in asked if not criterion.is_cost]
        yield _Choice(GIVEN, threshold, None, None, fixed_rule(scored.tally, threshold), targets)


def _measured(
    study: Study, sample: Sample, model: str, tally: Tally, choice: _Choice, part: Subgroup | None
) -> OperatingPoint:
    point, design, balance = (
        measure(tally, choice.rule),
        sample.design,
        sample.balance.within(*tally.size),
    )
    (tp, fn), (fp, tn) = (parts(side, choice.rule.cut) for side in tally.classes)
    tpr = design.qualified(design.share(tally, tp, fn), _certainty(point))
    fpr = design.qualified(design.share(tally, fp, tn), _certainty(point))
    what = choice.kind, choice.target, model, choice.chosen_on, sample.name, part
    measured = OperatingPoint(
        *what,
        point,
        tpr,
        fpr,
        None,
        None,
        None,
        design.share(tally, tp, fp),
        npv=design.share(tally, tn, fn),
        lr_positive=likelihood_ratio(tpr, fpr, design.confidence),
        lr_negative=likelihood_ratio(tpr.complement, fpr.complement, design.confidence),
    )
    judged_on = {criterion.judged for criterion in study.criteria}
    if "share_flagged" in judged_on:
        flagged = design.share(tally, *parts(tally.pooled, choice.rule.cut))
        measured = replace(measured, share_flagged=design.qualified(flagged, _certainty(point)))
    if balance.prevalence and (part is None or judged_on & {"precision", "share_flagged"}):
        measured = replace(measured, projection=_projection(measured, balance.prevalence))
    if choice.chosen_on == sample.name and design.sampled:
        return measured
    each = [
        TargetVerdict(c.kind, c.target, judged.verdict)
        for c in choice.judged_by
        if not c.is_cost and (judged := c.judge(measured, balance))
    ]
    worst = min((judgement.verdict for judgement in each), key=WORST_FIRST.index, default=None)
    return replace(
        measured, verdict=worst, target_verdicts=tuple(each) if measured.is_given else ()
    )


def _projection(measured: OperatingPoint, prevalence: Fraction) -> Projection:
    point, tpr, fpr = measured.point, measured.tpr, measured.fpr
    positives, negatives = PROJECTED_CASES * prevalence, PROJECTED_CASES * (1 - prevalence)
    return Projection(
        tp=float(positives * point.exact(0)),
        fp=float(negatives * point.exact(1)),
        fn=float(positives * (1 - point.exact(0))),
        tn=float(negatives * (1 - point.exact(1))),
        precision=projected_precision(tpr, fpr, prevalence),
        costs=(),
        npv=projected_precision(fpr.complement, tpr.complement, 1 - prevalence),
        share_flagged=measured.share_flagged and projected_share_flagged(tpr, fpr, prevalence),
    )


def _certainty(point: Point) -> str | None:
    """Flagging all or none leaves nothing to chance."""
    return "certain" if point.threshold is None else None


def _whole(study: Study, sample: Sample, scored: Scored, choice: _Choice) -> OperatingPoint:
    measured = _measured(study, sample, scored.model, scored.tally, choice, None)
    own, design = choice.chosen_on == sample.name, sample.design
    costs = {
        c: design.qualified(
            cost_interval(measured, cost), "optimistic" if own and c == choice.searched else None
        )
        for c in study.criteria
        if (cost := c.cost(sample.balance))
    }
    if projection := measured.projection:
        measured = replace(measured, projection=replace(projection, costs=tuple(costs.values())))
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


def _shortfalls(
    family: Sequence[Sample], model: str, choice: _Choice
) -> set[tuple[Sample, Subgroup]]:
    tests = [
        ((judge, subgroup), p)
        for judge in family
        for subgroup, tally in judge.subgroups[model].items()
        for balance in [judge.balance.within(*tally.size)]
        for criterion in choice.judged_by
        if (p := criterion.shortfall_p(judge.design, tally, choice.rule, balance)) is not None
    ]
    adjusted = zip(tests, holm([p for _, p in tests], len(tests)), strict=True)
    significance = 1 - family[0].design.confidence
    return {group for (group, _), p in adjusted if p is not None and p < significance}


def _by_subgroup(
    study: Study, sample: Sample, model: str, choice: _Choice, known: _Shortfalls
) -> Iterator[OperatingPoint]:
    tallies, design, family = sample.subgroups[model], sample.design, _judges(study, choice)
    family = family if sample in family else [sample]
    if (key := (choice.kind, choice.target, choice.chosen_on, *family)) not in known:
        known[key] = _shortfalls(family, model, choice)
    for subgroup, tally in tallies.items():
        part = _measured(study, sample, model, tally, choice, subgroup)
        effective = design.effective(tally)
        sizes = [criterion.cases_judged(effective) for criterion in choice.judged_by]
        if (sample, subgroup) in known[key]:
            yield replace(part, standing="below_target")
        elif design.sampled and min(sizes or effective) < SMALL_GROUP:
            yield replace(part, standing="too_small")
        else:
            yield part
