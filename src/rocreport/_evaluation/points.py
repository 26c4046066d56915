"""Operating points: each threshold, measured unchanged on every dataset and subgroup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._record.format import (
    ASSURED,
    GIVEN,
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
class Choice:
    """One model's threshold, and where it comes from.

    `for_aim` is set if it is the model's rule for an aim. `search` is set if it is that search's
    optimum, with no further limit.
    """

    kind: CriterionKind
    target: float
    model: str
    rule: Cutoff
    chosen_on: str | None = None
    for_aim: CriterionKind | None = None
    search: Search | None = None


def operating_points(study: Study, rules: Sequence[Choice]) -> tuple[OperatingPoint, ...]:
    """Every dataset gets its own thresholds, the chooser's and the given ones.

    Its subgroups get the last two, as no threshold is chosen within a subgroup. `rules` has each
    model's rule for each aim, as chosen on each dataset.
    """
    wholes: list[OperatingPoint] = []
    parts: list[OperatingPoint] = []
    for model in study.models:
        choices = {sample: _choices(study, sample, model, rules) for sample in study.samples}
        for sample in study.samples:
            deployed = [*choices[study.chooser or sample], *_given(study, sample, model)]
            own = [] if study.chooser in (None, sample) else choices[sample]
            wholes += [_on_dataset(study, sample, choice) for choice in (*own, *deployed)]
            parts += [_on_slice(study, part, c) for c in deployed for part in sample.parts]
    return (*wholes, *parts)


def _choices(study: Study, sample: Sample, model: str, rules: Sequence[Choice]) -> list[Choice]:
    """A model's plain optimum for each criterion, and its rule where that is another point."""
    choices = []
    for search in study.searches:
        kind, target = search.criterion.kind, search.target
        plain = Choice(kind, target, model, search.choose(sample.scored(model)), sample.name)
        own = (r for r in rules if (r.model, r.chosen_on) == (model, sample.name))
        rule = next((r for r in own if (r.for_aim, r.target) == (kind, target)), None)
        if rule and rule.rule == plain.rule and rule.kind not in ASSURED.values():
            plain, rule = replace(plain, for_aim=kind), None
        choices += [replace(plain, search=search), *([rule] if rule else [])]
    return choices


def _given(study: Study, sample: Sample, model: str) -> Iterator[Choice]:
    for threshold in study.thresholds(model):
        yield Choice(GIVEN, threshold, model, fixed_rule(sample.scored(model).tally, threshold))


def _on_slice(study: Study, cases: Slice, choice: Choice) -> OperatingPoint:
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
        for_aim=choice.for_aim,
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


def _on_dataset(study: Study, sample: Sample, choice: Choice) -> OperatingPoint:
    """A whole dataset also gets the costs, and what is known only where the rule was chosen."""
    measured, scored = _on_slice(study, sample.whole, choice), sample.scored(choice.model)
    is_own = choice.chosen_on == sample.name
    objective = None if measured.is_given else study.criteria.of(measured)
    costs = {
        criterion: sample.design.qualified(
            scored.at(choice.rule).cost(criterion),
            "optimistic" if is_own and criterion == objective else None,
        )
        for criterion in study.criteria.costs
    }
    if projection := measured.projection:
        measured = replace(measured, projection=replace(projection, costs=tuple(costs.values())))
    measured = replace(measured, cost=costs.get(objective) if objective else None)
    if not (is_own and choice.search):
        return measured
    found = choice.search.where_chosen(measured, scored)
    # A rule with a margin is deployed as it is, so its rates keep the intervals of a fixed rule.
    return replace(measured, mixture=found.mixture) if measured.is_assured else found
