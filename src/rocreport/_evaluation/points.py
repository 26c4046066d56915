"""Operating points: choose each rule, and measure it unchanged on every slice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._record.format import (
    ASSURED,
    GIVEN,
    JOINT,
    PROJECTED_CASES,
    CriterionKind,
    OperatingPoint,
    Projection,
)
from rocreport._stats.curves.rules import Cutoff, fixed_rule
from rocreport._stats.inference.intervals import likelihood_ratio
from rocreport._stats.metrics.scored import Applied
from rocreport._stats.searches.search import Search


@dataclass(frozen=True)
class _Choice:
    """One model's rule and where it comes from. `search` is set if the rule is its optimum."""

    kind: CriterionKind
    target: float
    model: str
    rule: Cutoff
    chosen_on: str | None = None
    search: Search | None = None


def operating_points(study: Study) -> tuple[OperatingPoint, ...]:
    """Every dataset gets its own best rules, the chooser's rules and the given ones.

    Its subgroups get the last two, as no threshold is chosen within a subgroup.
    """
    wholes: list[OperatingPoint] = []
    parts: list[OperatingPoint] = []
    for model in study.models:
        choices = {sample: _choices(study, sample, model) for sample in study.samples}
        for sample in study.samples:
            deployed = [*choices[study.chooser or sample], *_given(study, sample, model)]
            own = [] if study.chooser in (None, sample) else choices[sample]
            wholes += [_on_dataset(study, sample, choice) for choice in (*own, *deployed)]
            parts += [_on_slice(study, part, c) for c in deployed for part in sample.parts]
    return (*wholes, *parts)


def _choices(study: Study, sample: Sample, model: str) -> list[_Choice]:
    """A model's plain and assured rule for each criterion, and any other that joint limits give."""
    scored, choices = sample.scored(model), []
    for search in study.searches:
        kind, target = search.criterion.kind, search.target
        choices.append(_Choice(kind, target, model, search.choose(scored), sample.name, search))
        # An assurance needs cases that the model was not fitted on.
        if sample.summary.role != "train" and (rule := search.assured(scored, len(study.models))):
            choices.append(_Choice(ASSURED[kind], target, model, rule, sample.name))
    for question in study.questions if sample.name in study.plan.choosers else ():
        kind, target = question.lead.kind, question.lead.target
        known = [
            c.rule for c in choices if c.kind in (kind, ASSURED.get(kind)) and c.target == target
        ]
        joint = study.joint_rule(sample.name, model, question) if question.has_own_search else None
        if joint and joint.rule not in known:
            choice = _Choice(JOINT[kind], target, model, joint.rule, sample.name)
            choices += [] if choice in choices else [choice]
    return choices


def _given(study: Study, sample: Sample, model: str) -> Iterator[_Choice]:
    for threshold in study.thresholds(model):
        yield _Choice(GIVEN, threshold, model, fixed_rule(sample.scored(model).tally, threshold))


def _on_slice(study: Study, cases: Slice, choice: _Choice) -> OperatingPoint:
    applied = cases.models[choice.model].at(choice.rule)
    tpr, fpr, confidence = applied.tpr, applied.fpr, applied.design.confidence
    measured = OperatingPoint(
        criterion=choice.kind,
        target=choice.target,
        model=choice.model,
        chosen_on=choice.chosen_on,
        measured_on=cases.dataset,
        subgroup=cases.subgroup,
        point=applied.point,
        tpr=tpr,
        fpr=fpr,
        cost=None,
        verdict=None,
        mixture=None,
        precision=applied.sample_precision,
        npv=applied.sample_npv,
        lr_positive=likelihood_ratio(tpr, fpr, confidence),
        lr_negative=likelihood_ratio(tpr.complement, fpr.complement, confidence),
    )
    if applied.by_amount is not None:
        measured = replace(
            measured, amount_caught=applied.amount_caught, amount_missed=applied.amount_missed
        )
    judged = {criterion.judged for criterion in study.criteria}
    if "share_flagged" in judged:
        measured = replace(measured, share_flagged=applied.sample_flagged)
    is_needed = cases.subgroup is None or judged & {"precision", "share_flagged"}
    if (prevalence := applied.balance.prevalence) and is_needed:
        projection = _projection(applied, prevalence)
        if "share_flagged" in judged:
            projection = replace(projection, share_flagged=applied.flagged)
        measured = replace(measured, projection=projection)
    return measured


def _projection(applied: Applied, prevalence: Fraction) -> Projection:
    tpr, fpr = applied.point.exact(0), applied.point.exact(1)
    positives, negatives = PROJECTED_CASES * prevalence, PROJECTED_CASES * (1 - prevalence)
    return Projection(
        tp=float(positives * tpr),
        fp=float(negatives * fpr),
        fn=float(positives * (1 - tpr)),
        tn=float(negatives * (1 - fpr)),
        precision=applied.precision,
        costs=(),
        npv=applied.npv,
    )


def _on_dataset(study: Study, sample: Sample, choice: _Choice) -> OperatingPoint:
    """A whole dataset also gets the costs, and what is known only where the rule was chosen."""
    measured, scored = _on_slice(study, sample.whole, choice), sample.scored(choice.model)
    is_own, searched = choice.chosen_on == sample.name, choice.search and choice.search.criterion
    costs = {
        criterion: sample.design.qualified(
            scored.at(choice.rule).cost(criterion),
            "optimistic"
            if is_own and (criterion == searched or choice.kind == JOINT[criterion.kind])
            else None,
        )
        for criterion in study.criteria.costs
    }
    if projection := measured.projection:
        measured = replace(measured, projection=replace(projection, costs=tuple(costs.values())))
    if choice.search is None:
        is_joint = choice.kind in JOINT.values()
        return (
            replace(measured, cost=costs.get(study.criteria.of(measured))) if is_joint else measured
        )
    measured = replace(measured, cost=costs.get(choice.search.criterion))
    return choice.search.where_chosen(measured, scored) if is_own else measured
