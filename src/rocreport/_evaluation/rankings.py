"""Ranking the models under a criterion, and which of them the leader is shown to beat."""

from collections.abc import Sequence
from fractions import Fraction

from rocreport._evaluation.samples import Sample, sorted_with_ties
from rocreport._record.format import Comparison, Ranking
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.search import Merit, Search


def best_first(sample: Sample, search: Search | None = None) -> list[tuple[int, Merit]]:
    """Each model's index and merit, from best to worst.

    AUC settles ties, then the scores themselves, and last the names. With no search, the order
    starts at AUC.
    """
    models = sample.models
    return sorted_with_ties(
        enumerate(search.merit(m) if search else (Fraction(0), 0) for m in models),
        lambda item: (item[1], -models[item[0]].auc.value),
        lambda item: (models[item[0]].tally.fingerprint, models[item[0]].model),
    )


def leader_of(sample: Sample, search: Search | None = None) -> int:
    return best_first(sample, search)[0][0]


def ranking_of(sample: Sample, search: Search, comparisons: Sequence[Comparison]) -> Ranking:
    merits = {sample.models[model]: merit[0] for model, merit in best_first(sample, search)}
    first, *others = merits
    tests = {frozenset((c.a, c.b)): c.p_adjusted for c in comparisons}

    def is_beaten(other: Scored) -> bool:
        return beats(sample, search, first, other, tests.get(frozenset((first.model, other.model))))

    best_auc = max(merits, key=lambda scored: scored.auc.value)
    lead = search.lead(first, best_auc) if merits[best_auc] > merits[first] else (None, None)
    ranks = tuple(1 + sum(other < merit for other in merits.values()) for merit in merits.values())
    rivals = tuple(other.model for other in others if not is_beaten(other))
    models = tuple(scored.model for scored in merits)
    return Ranking(sample.name, search.criterion.kind, search.target, models, ranks, rivals, *lead)


def beats(sample: Sample, search: Search, a: Scored, b: Scored, p: float | None) -> bool:
    """Whether one model is shown to beat another, given the adjusted p of their paired test."""
    is_ahead = search.merit(a)[0] < search.merit(b)[0]
    if not (is_ahead and sample.design.sampled):
        return is_ahead
    if p is None:
        return search.apart(a, b, len(sample.models))
    return p < 1 - sample.design.confidence
