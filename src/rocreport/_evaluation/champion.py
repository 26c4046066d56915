"""The champion keeps the recommendation until a challenger is shown to beat it."""

from collections.abc import Sequence

from rocreport._evaluation.rankings import beats, best_first
from rocreport._evaluation.study import Sample, Study
from rocreport._record.format import Challenge, Comparison
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.scored import Scored
from rocreport._stats.significance import holm


def challenges(study: Study, comparisons: Sequence[Comparison]) -> tuple[Challenge, ...]:
    choosers = [study.chooser] if study.chooser else study.samples
    return tuple(
        _challenge(sample, criterion, sample.models[sample.champion], comparisons)
        for sample in choosers
        for criterion in study.criteria
        if sample.champion is not None
    )


def _challenge(
    sample: Sample, criterion: Criterion, champion: Scored, comparisons: Sequence[Comparison]
) -> Challenge:
    asked = criterion.kind, criterion.target, sample.name
    tests = {
        frozenset((c.a, c.b)): c.p
        for c in comparisons
        if (c.criterion, c.target, c.chosen_on) == asked and c.dataset == sample.name
    }
    others = [sample.models[m] for m, _ in best_first(sample, criterion) if m != sample.champion]
    raw = [tests.get(frozenset((other.model, champion.model))) for other in others]
    adjusted = dict(zip(others, holm(raw, len(others)), strict=True))
    winners = [
        other for other in others if beats(sample, criterion, other, champion, adjusted[other])
    ]
    best = (winners or others)[0]
    return Challenge(*asked, champion.model, best.model, bool(winners), adjusted[best])
