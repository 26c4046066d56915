"""Paired comparisons between models: in AUC, at searched rules, and at fixed ones."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb

from rocreport._evaluation.rankings import in_order
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._parallel import parallel_map
from rocreport._record.format import ALL_PAIRS_UP_TO, GIVEN, Compared, Comparison, CriterionKind
from rocreport._stats.curves.rules import Cutoff, fixed_rule
from rocreport._stats.inference.paired import Difference
from rocreport._stats.inference.significance import holm
from rocreport._stats.searches.amount import Amount
from rocreport._stats.searches.search import Search

_Pair = tuple[str, str]
#: What a family of comparisons is about: its criterion, target and choosing dataset.
Topic = tuple[CriterionKind | None, float | None, str | None]


def pairs_of(study: Study, leader: str) -> list[_Pair]:
    """The pairs of models to compare: all, or among many those with the leader or the champion."""
    if len(study.models) <= ALL_PAIRS_UP_TO:
        return list(combinations(study.models, 2))
    pairs = [(leader, model) for model in study.models if model != leader]
    if (champion := study.options.champion or leader) != leader:
        pairs += [(champion, model) for model in study.models if model not in (leader, champion)]
    return pairs


def _family(
    sample: Sample, metric: Compared, topic: Topic, gaps: Mapping[_Pair, Difference]
) -> list[Comparison]:
    adjusted = holm([gap.p for gap in gaps.values()], comb(len(sample.models), 2))
    return [
        Comparison(sample.name, metric, *topic, a, b, gap.estimate, gap.p, p)
        for ((a, b), gap), p in zip(gaps.items(), adjusted, strict=True)
    ]


def compare_aucs(study: Study, sample: Sample) -> list[Comparison]:
    if not sample.is_comparable:
        return []
    pairs, models = pairs_of(study, in_order(sample.models)[0].model), sample.models
    places = [(study.models.index(a), study.models.index(b)) for a, b in pairs]
    gaps = sample.design.auc_gaps([m.tally for m in models], [m.auc.value for m in models], places)
    return _family(sample, "auc", (None, None, None), dict(zip(pairs, gaps, strict=True)))


def compare_searched(
    study: Study, sample: Sample, topic: Topic, search: Search, order: Sequence[str]
) -> list[Comparison]:
    """Compare the models, each at the best threshold that a search finds in this dataset."""

    def gap(pair: _Pair) -> Difference:
        # The better model goes first, so that the draws do not depend on the order of the columns.
        a, b = sorted(pair, key=order.index)
        difference = search.gap(sample.scored(a), sample.scored(b))
        return difference if (a, b) == pair else difference.reversed()

    pairs = pairs_of(study, order[0]) if sample.is_comparable else []
    gaps = dict(zip(pairs, parallel_map(gap, pairs), strict=True))
    return _family(sample, search.criterion.metric, topic, gaps)


def compare_given(study: Study, sample: Sample) -> Iterator[Comparison]:
    """Compare the models at the given thresholds.

    Models that share a threshold are compared at it. If each model has one of its own, they are
    compared at those, and the comparisons have no target.
    """
    thresholds = {model: study.thresholds(model) for model in study.models}
    groups: dict[float | None, dict[str, float]] = {}
    for model, values in thresholds.items():
        for value in values:
            groups.setdefault(value, {})[model] = value
    if len(groups) > 1 and all(len(values) <= 1 for values in thresholds.values()):
        groups = {None: {model: values[0] for model, values in thresholds.items() if values}}
    for target, members in groups.items():
        rules = {
            scored.model: fixed_rule(scored.tally, members[scored.model])
            for scored in in_order(map(sample.scored, members))
        }
        yield from compare_rules(study, sample, (GIVEN, target, None), rules)


def compare_rules(
    study: Study,
    sample: Sample,
    topic: Topic,
    rules: Mapping[str, Cutoff],
    search: Search | None = None,
) -> Iterator[Comparison]:
    """Compare rules that were fixed elsewhere, the leader's first. `search` adds its cost."""
    cost, gaps = search.cost(sample.balance) if search else None, {}
    for pair in pairs_of(study, next(iter(rules))) if sample.is_comparable else ():
        if set(pair) <= rules.keys():
            a, b = map(sample.scored, pair)
            own = [rules[model] for model in pair]
            gaps[pair] = sample.design.rule_gaps([a.tally, b.tally], own, cost)
            if isinstance(search, Amount):
                gaps[pair][-1] = search.cost_gap_at((a, b), own)
    metrics: list[Compared] = ["tpr", "fpr", "cost"] if cost else ["tpr", "fpr"]
    for index, metric in enumerate(metrics):
        yield from _family(sample, metric, topic, {pair: gaps[pair][index] for pair in gaps})
