"""The champion keeps the recommendation until a challenger is shown to beat it."""

from collections.abc import Sequence

from rocreport._evaluation.rankings import beats, best_first
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._record.format import Challenge, Comparison
from rocreport._stats.inference.significance import holm
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.search import Search


def challenges(study: Study, comparisons: Sequence[Comparison]) -> tuple[Challenge, ...]:
    """For each criterion and choosing dataset, whether a challenger is shown to be better."""
    if (champion := study.options.champion) is None:
        return ()
    return tuple(
        _challenge(sample, search, sample.scored(champion), comparisons)
        for sample in map(study.sample, study.plan.choosers)
        for search in study.searches
    )


def _challenge(
    sample: Sample, search: Search, champion: Scored, comparisons: Sequence[Comparison]
) -> Challenge:
    asked = search.criterion.kind, search.target, sample.name
    tests = {
        frozenset((c.a, c.b)): c.p
        for c in comparisons
        if (c.criterion, c.target, c.chosen_on) == asked and c.dataset == sample.name
    }
    ranked = [sample.models[index] for index, _ in best_first(sample, search)]
    others = [scored for scored in ranked if scored is not champion]
    raw = [tests.get(frozenset((other.model, champion.model))) for other in others]
    adjusted = dict(zip(others, holm(raw, len(others)), strict=True))
    winners = [other for other in others if beats(sample, search, other, champion, adjusted[other])]
    best = (winners or others)[0]
    return Challenge(*asked, champion.model, best.model, bool(winners), adjusted[best])
