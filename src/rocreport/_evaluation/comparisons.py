"""Paired comparisons between models, and the rankings that they support."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb

from rocreport._evaluation.rankings import best_first, leader_of, ranking_of
from rocreport._evaluation.study import Sample, Study
from rocreport._parallel import parallel_map
from rocreport._record.format import (
    ALL_PAIRS_UP_TO,
    ASSURED,
    GIVEN,
    Comparison,
    CriterionKind,
    Metric,
    OperatingPoint,
    Ranking,
)
from rocreport._stats.cost import Cost
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.paired import Difference
from rocreport._stats.rules import Rule, fixed_rule, rule_of
from rocreport._stats.significance import holm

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
            comparisons += compare_aucs(sample)
        for criterion in study.criteria:
            family = compare_rechosen(sample, criterion) if comparable else []
            comparisons += family
            rankings.append(ranking_of(sample, criterion, family))
        if comparable:
            comparisons += compare_frozen(study, sample, points)
            comparisons += compare_fixed(study, sample)
    return tuple(comparisons), tuple(rankings)


def pairs_of(sample: Sample, leader: int) -> list[_Pair]:
    models = range(len(sample.models))
    if len(models) <= ALL_PAIRS_UP_TO:
        return list(combinations(models, 2))
    pairs = [(leader, model) for model in models if model != leader]
    if (champion := sample.champion) is not None and champion != leader:
        pairs += [(champion, model) for model in models if model not in (leader, champion)]
    return pairs


def _family(
    sample: Sample, metric: Metric, question: _Question, gaps: Mapping[_Pair, Difference]
) -> list[Comparison]:
    adjusted = holm([gap.p for gap in gaps.values()], comb(len(sample.models), 2))
    names = [scored.model for scored in sample.models]
    return [
        Comparison(sample.name, metric, *question, names[a], names[b], gap.estimate, gap.p, p)
        for ((a, b), gap), p in zip(gaps.items(), adjusted, strict=True)
    ]


def compare_aucs(sample: Sample) -> list[Comparison]:
    pairs, models = pairs_of(sample, leader_of(sample)), sample.models
    gaps = sample.design.auc_gaps([m.tally for m in models], [m.auc.value for m in models], pairs)
    return _family(sample, "auc", (None, None, None), dict(zip(pairs, gaps, strict=True)))


def compare_rechosen(sample: Sample, criterion: Criterion) -> list[Comparison]:
    """Each model at the best threshold that this dataset offers it."""
    order = [model for model, _ in best_first(sample, criterion)]

    def gap(pair: _Pair) -> Difference:
        # The better model goes first, so that the draws do not depend on the order of the columns.
        a, b = sorted(pair, key=order.index)
        difference = criterion.gap(sample.models[a], sample.models[b])
        return difference if (a, b) == pair else difference.reversed()

    pairs, question = pairs_of(sample, order[0]), (criterion.kind, criterion.target, sample.name)
    gaps = dict(zip(pairs, parallel_map(gap, pairs), strict=True))
    return _family(sample, criterion.metric, question, gaps)


def compare_frozen(
    study: Study, sample: Sample, points: Sequence[OperatingPoint]
) -> Iterator[Comparison]:
    if study.chooser is None or study.chooser is sample:
        return
    rules: dict[_Question, list[Rule]] = {}
    for p in points:
        if (p.chosen_on, p.measured_on, p.subgroup) == (study.chooser.name, sample.name, None):
            rules.setdefault((p.criterion, p.target, p.chosen_on), []).append(rule_of(p.point))
    for criterion in study.criteria:
        pairs = pairs_of(sample, leader_of(study.chooser, criterion))
        for kind in (criterion.kind, ASSURED.get(criterion.kind)):
            if (question := (kind, criterion.target, study.chooser.name)) in rules:
                frozen, cost = dict(enumerate(rules[question])), criterion.cost(sample.balance)
                yield from _at_rules(sample, question, pairs, frozen, cost)


def compare_fixed(study: Study, sample: Sample) -> Iterator[Comparison]:
    """Models at a threshold that they share; or, with no target, each at its only one."""
    thresholds = [study.thresholds[model.model] for model in sample.models]
    groups: dict[float | None, dict[int, float]] = {}
    for model, values in enumerate(thresholds):
        for value in values:
            groups.setdefault(value, {})[model] = value
    if len(groups) > 1 and all(len(values) <= 1 for values in thresholds):
        groups = {None: {model: values[0] for model, values in enumerate(thresholds) if values}}
    for target, members in groups.items():
        rules = {m: fixed_rule(sample.models[m].tally, value) for m, value in members.items()}
        leader = max(members, key=lambda model: sample.models[model].auc.value)
        pairs = [pair for pair in pairs_of(sample, leader) if set(pair) <= members.keys()]
        yield from _at_rules(sample, (GIVEN, target, None), pairs, rules, None)


def _at_rules(
    sample: Sample, asked: _Question, pairs: list[_Pair], rules: dict[int, Rule], cost: Cost | None
) -> Iterator[Comparison]:
    tallies, between = [scored.tally for scored in sample.models], sample.design.rule_gaps
    gaps = {(a, b): between([tallies[a], tallies[b]], [rules[a], rules[b]], cost) for a, b in pairs}
    metrics: list[Metric] = ["tpr", "fpr", "cost"] if cost else ["tpr", "fpr"]
    for index, metric in enumerate(metrics):
        yield from _family(sample, metric, asked, {pair: gaps[pair][index] for pair in pairs})
