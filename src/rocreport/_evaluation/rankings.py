"""Ranking the models under a criterion, and which of them the leader is shown to beat."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rocreport._evaluation.study import Goal, Sample, Scored
from rocreport._record import Comparison, Ranking
from rocreport._stats.binomial import assurance_level
from rocreport._stats.criteria import RateTarget, best_counts
from rocreport._stats.frontier import lead_around
from rocreport._stats.intervals import price_of_target

Merit = tuple[Fraction | int, int]


def merits_of(sample: Sample, goal: Goal) -> list[Merit]:
    criterion = sample.criterion(goal)
    return [criterion.merit(*best_counts(m.tally, m.hull, criterion)) for m in sample.models]


def leader_of(sample: Sample, goal: Goal | None = None) -> int:
    """The best model under a criterion; with none, by AUC."""
    return best_first(sample, merits_of(sample, goal) if goal else [(0, 0)] * len(sample.models))[0]


def best_first(sample: Sample, merits: Sequence[Merit]) -> list[int]:
    """The models from best to worst. AUC settles exact ties."""
    return sorted(range(len(merits)), key=lambda m: (merits[m], -sample.models[m].auc.value))


def ranking_of(sample: Sample, goal: Goal, comparisons: Sequence[Comparison]) -> Ranking:
    merits, models, criterion = merits_of(sample, goal), sample.models, sample.criterion(goal)
    first, *others = order = best_first(sample, merits)
    tests = {frozenset((c.a, c.b)): c.p_adjusted for c in comparisons}

    def is_beaten(model: int) -> bool:
        if merits[model][0] == merits[first][0] or sample.confidence is None:
            return merits[model][0] > merits[first][0]
        if (p := tests.get(frozenset((models[first].model, models[model].model)))) is not None:
            return p < 1 - sample.confidence
        level = assurance_level(sample.confidence, len(models))
        return isinstance(criterion, RateTarget) and _apart(
            models[first], models[model], criterion, level
        )

    ranking = Ranking(
        dataset=sample.name,
        criterion=goal.kind,
        target=goal.target,
        models=tuple(models[model].model for model in order),
        ranks=tuple(1 + sum(other[0] < merits[model][0] for other in merits) for model in order),
        rivals=tuple(models[model].model for model in others if not is_beaten(model)),
    )
    best_auc = max(order, key=lambda model: models[model].auc.value)
    if isinstance(criterion, RateTarget) and merits[best_auc][0] > merits[first][0]:
        low, high = lead_around(models[first].tally, models[best_auc].tally, criterion)
        return replace(ranking, leads_from=low, leads_to=high)
    return ranking


def _apart(a: Scored, b: Scored, target: RateTarget, confidence: float) -> bool:
    """Whether two models' own intervals leave a gap: cautious, but valid with ties or unpaired."""
    prices = [price_of_target(m.tally, target, m.best_point(target), confidence) for m in (a, b)]
    return max(price.low or 0 for price in prices) > min(price.high or 1 for price in prices)
