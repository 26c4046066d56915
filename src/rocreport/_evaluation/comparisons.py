"""Paired comparisons between models, and the rankings that they support."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb

from rocreport._evaluation.rankings import best_first, leader_of, ranking_of
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._parallel import parallel_map
from rocreport._record.format import (
    ALL_PAIRS_UP_TO,
    ASSURED,
    GIVEN,
    Compared,
    Comparison,
    CriterionKind,
    OperatingPoint,
    Ranking,
)
from rocreport._stats.curves.rules import Cutoff, fixed_rule, rule_of
from rocreport._stats.inference.paired import Difference
from rocreport._stats.inference.significance import holm
from rocreport._stats.searches.amount import Amount
from rocreport._stats.searches.search import Search

_Pair = tuple[int, int]
#: What a family of comparisons is about: its criterion, target and choosing dataset.
_Question = tuple[CriterionKind | None, float | None, str | None]


def compare(
    study: Study, points: Sequence[OperatingPoint]
) -> tuple[tuple[Comparison, ...], tuple[Ranking, ...]]:
    comparisons: list[Comparison] = []
    rankings: list[Ranking] = []
    for sample in study.samples:
        comparable = len(sample.models) > 1 and sample.summary.pairing != "none"
        if comparable:
            comparisons += compare_aucs(study, sample)
        for search in study.searches:
            family = compare_rechosen(study, sample, search) if comparable else []
            comparisons += family
            rankings.append(ranking_of(sample, search, family))
        if comparable:
            comparisons += compare_frozen(study, sample, points)
            comparisons += compare_fixed(study, sample)
    return tuple(comparisons), tuple(rankings)


def pairs_of(study: Study, leader: int) -> list[_Pair]:
    """The pairs of models to compare, by index: all, or among many those with a leading model."""
    models = range(len(study.models))
    if len(models) <= ALL_PAIRS_UP_TO:
        return list(combinations(models, 2))
    pairs = [(leader, model) for model in models if model != leader]
    champion = study.models.index(study.options.champion) if study.options.champion else leader
    if champion != leader:
        pairs += [(champion, model) for model in models if model not in (leader, champion)]
    return pairs


def _family(
    sample: Sample, metric: Compared, question: _Question, gaps: Mapping[_Pair, Difference]
) -> list[Comparison]:
    adjusted = holm([gap.p for gap in gaps.values()], comb(len(sample.models), 2))
    names = [scored.model for scored in sample.models]
    return [
        Comparison(sample.name, metric, *question, names[a], names[b], gap.estimate, gap.p, p)
        for ((a, b), gap), p in zip(gaps.items(), adjusted, strict=True)
    ]


def compare_aucs(study: Study, sample: Sample) -> list[Comparison]:
    pairs, models = pairs_of(study, leader_of(sample)), sample.models
    gaps = sample.design.auc_gaps([m.tally for m in models], [m.auc.value for m in models], pairs)
    return _family(sample, "auc", (None, None, None), dict(zip(pairs, gaps, strict=True)))


def compare_rechosen(study: Study, sample: Sample, search: Search) -> list[Comparison]:
    """Compare the models, each at the best threshold that this dataset offers it."""
    criterion = search.criterion
    order = [model for model, _ in best_first(sample, search)]

    def gap(pair: _Pair) -> Difference:
        # The better model goes first, so that the draws do not depend on the order of the columns.
        a, b = sorted(pair, key=order.index)
        difference = search.gap(sample.models[a], sample.models[b])
        return difference if (a, b) == pair else difference.reversed()

    pairs, question = pairs_of(study, order[0]), (criterion.kind, criterion.target, sample.name)
    gaps = dict(zip(pairs, parallel_map(gap, pairs), strict=True))
    return _family(sample, criterion.metric, question, gaps)


def compare_frozen(
    study: Study, sample: Sample, points: Sequence[OperatingPoint]
) -> Iterator[Comparison]:
    if study.chooser is None or study.chooser is sample:
        return
    rules: dict[_Question, dict[int, Cutoff]] = {}
    for p in points:
        if (p.chosen_on, p.measured_on, p.subgroup) == (study.chooser.name, sample.name, None):
            own = rules.setdefault((p.criterion, p.target, p.chosen_on), {})
            own[study.models.index(p.model)] = rule_of(p.point)
    for search in study.searches:
        pairs = pairs_of(study, leader_of(study.chooser, search))
        criterion = search.criterion
        for kind in (criterion.kind, ASSURED.get(criterion.kind)):
            if (question := (kind, criterion.target, study.chooser.name)) in rules:
                frozen = rules[question]
                both = [pair for pair in pairs if set(pair) <= frozen.keys()]
                yield from _at_rules(sample, question, both, frozen, search)


def compare_fixed(study: Study, sample: Sample) -> Iterator[Comparison]:
    """Compare the models at the given thresholds.

    Models that share a threshold are compared at it. If each model has one of its own, they are
    compared at those, and the comparisons have no target.
    """
    thresholds = [study.thresholds(model) for model in study.models]
    groups: dict[float | None, dict[int, float]] = {}
    for model, values in enumerate(thresholds):
        for value in values:
            groups.setdefault(value, {})[model] = value
    if len(groups) > 1 and all(len(values) <= 1 for values in thresholds):
        groups = {None: {model: values[0] for model, values in enumerate(thresholds) if values}}
    for target, members in groups.items():
        rules = {m: fixed_rule(sample.models[m].tally, value) for m, value in members.items()}
        leader = next(model for model, _ in best_first(sample) if model in members)
        pairs = [pair for pair in pairs_of(study, leader) if set(pair) <= members.keys()]
        yield from _at_rules(sample, (GIVEN, target, None), pairs, rules, None)


def _at_rules(
    sample: Sample,
    asked: _Question,
    pairs: list[_Pair],
    rules: dict[int, Cutoff],
    search: Search | None,
) -> Iterator[Comparison]:
    cost = search.cost(sample.balance) if search else None
    tallies, between = [scored.tally for scored in sample.models], sample.design.rule_gaps
    gaps = {(a, b): between([tallies[a], tallies[b]], [rules[a], rules[b]], cost) for a, b in pairs}
    if isinstance(search, Amount):
        for a, b in pairs:
            models = sample.models[a], sample.models[b]
            gaps[a, b][-1] = search.cost_gap_at(models, [rules[a], rules[b]])
    metrics: list[Compared] = ["tpr", "fpr", "cost"] if cost else ["tpr", "fpr"]
    for index, metric in enumerate(metrics):
        yield from _family(sample, metric, asked, {pair: gaps[pair][index] for pair in pairs})
