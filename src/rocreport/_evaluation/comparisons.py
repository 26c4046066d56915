"""Paired comparisons between models, and the rankings that they support."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from math import comb

from rocreport._evaluation.rankings import leader_of, merits_of, ranking_of
from rocreport._evaluation.study import Goal, Sample, Study
from rocreport._lookup import METRICS
from rocreport._parallel import parallel_map
from rocreport._record import Comparison, CriterionKind, Estimate, Metric, OperatingPoint, Ranking
from rocreport._stats import bootstrap, paired
from rocreport._stats.criteria import Cost
from rocreport._stats.paired import Difference
from rocreport._stats.rules import Rule, fixed_rule
from rocreport._stats.significance import holm

#: With more models than this, each is compared with the leader alone.
ALL_PAIRS_UP_TO = 6
_Pair = tuple[int, int]


@dataclass(frozen=True)
class _Question:
    """What a family of comparisons is about."""

    criterion: CriterionKind | None = None
    target: float | None = None
    chosen_on: str | None = None


def compare(
    study: Study, points: Sequence[OperatingPoint]
) -> tuple[tuple[Comparison, ...], tuple[Ranking, ...]]:
    comparisons: list[Comparison] = []
    rankings: list[Ranking] = []
    for sample in study.samples:
        comparable = len(sample.models) > 1 and sample.summary.pairing != "none"
        if comparable:
            comparisons += compare_aucs(sample)
        for goal in study.goals:
            found = compare_rechosen(study, sample, goal) if comparable else []
            comparisons += found
            rankings.append(ranking_of(sample, goal, found))
        if comparable:
            comparisons += compare_frozen(study, sample, points)
            comparisons += compare_fixed(study, sample)
    return tuple(comparisons), tuple(rankings)


def pairs_of(sample: Sample, leader: int) -> list[_Pair]:
    models = range(len(sample.models))
    if len(models) <= ALL_PAIRS_UP_TO:
        return list(combinations(models, 2))
    return [(leader, model) for model in models if model != leader]


def _family(
    sample: Sample,
    metric: Metric,
    question: _Question,
    pairs: Sequence[_Pair],
    differences: Sequence[Difference],
) -> list[Comparison]:
    if sample.confidence is None:
        differences = [Difference(Estimate(d.estimate.value, reason="census")) for d in differences]
    adjusted = holm([d.p for d in differences], comb(len(sample.models), 2))
    return [
        Comparison(
            dataset=sample.name,
            metric=metric,
            criterion=question.criterion,
            target=question.target,
            chosen_on=question.chosen_on,
            a=sample.models[a].model,
            b=sample.models[b].model,
            difference=difference.estimate,
            p=difference.p,
            p_adjusted=p_adjusted,
        )
        for (a, b), difference, p_adjusted in zip(pairs, differences, adjusted, strict=True)
    ]


def compare_aucs(sample: Sample) -> list[Comparison]:
    pairs = pairs_of(sample, leader_of(sample))
    aucs = [model.auc.value for model in sample.models]
    if sample.confidence is None:
        found = [Difference(Estimate(float(aucs[a] - aucs[b]))) for a, b in pairs]
    else:
        tallies = [model.tally for model in sample.models]
        found = paired.auc_differences(tallies, aucs, pairs, sample.confidence)
    return _family(sample, "auc", _Question(), pairs, found)


def compare_rechosen(study: Study, sample: Sample, goal: Goal) -> list[Comparison]:
    """Each model at the best threshold that this dataset offers it."""
    criterion, confidence = sample.criterion(goal), sample.confidence
    positives, negatives = sample.summary.positives, sample.summary.negatives
    unit = {
        "min_tpr": Fraction(1, negatives),
        "max_fpr": Fraction(-1, positives),
        "alpha": Fraction(1),
    }
    values = [merit[0] * unit[goal.kind] for merit in merits_of(sample, goal)]

    def difference(pair: _Pair) -> Difference:
        value = float(values[pair[0]] - values[pair[1]])
        tallies = [sample.models[model].tally for model in pair]
        if confidence is None or min(positives, negatives) < 2:
            return Difference(Estimate(value, reason="single_case"))
        if isinstance(criterion, Cost):
            replicates = bootstrap.cost_replicates(tallies, criterion, study.settings.seed)
        elif any(bootstrap.tie_decides(tally, criterion, confidence) for tally in tallies):
            return Difference(Estimate(value, reason="large_tie"))
        else:
            replicates = bootstrap.target_replicates(tallies, criterion, study.settings.seed)
        return bootstrap.percentile_test(value, replicates, confidence)

    pairs = pairs_of(sample, leader_of(sample, goal))
    question = _Question(goal.kind, goal.target, sample.name)
    return _family(sample, METRICS[goal.kind], question, pairs, parallel_map(difference, pairs))


def compare_frozen(
    study: Study, sample: Sample, points: Sequence[OperatingPoint]
) -> Iterator[Comparison]:
    if study.chooser is None or study.chooser is sample:
        return
    rules: dict[_Question, list[Rule]] = {}
    for p in points:
        if (p.chosen_on, p.measured_on, p.subgroup) == (study.chooser.name, sample.name, None):
            question = _Question(p.criterion, p.target, p.chosen_on)
            rules.setdefault(question, []).append(Rule(p.point.rule, p.point.threshold))
    for goal in study.goals:
        pairs = pairs_of(sample, leader_of(study.chooser, goal))
        cost = sample.cost(goal.value) if goal.kind == "alpha" else None
        plain = _Question(goal.kind, goal.target, study.chooser.name)
        yield from _at_rules(study, sample, plain, pairs, dict(enumerate(rules[plain])), cost)
        assured = replace(plain, criterion="assured_tpr")
        if goal.kind == "min_tpr" and assured in rules:
            yield from _at_rules(study, sample, assured, pairs, dict(enumerate(rules[assured])))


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
        yield from _at_rules(study, sample, _Question("threshold", target), pairs, rules)


def _at_rules(
    study: Study,
    sample: Sample,
    question: _Question,
    pairs: Sequence[_Pair],
    rules: dict[int, Rule],
    cost: Cost | None = None,
) -> Iterator[Comparison]:
    confidence = study.settings.confidence
    counts = [
        paired.disagreements(sample.models[a].tally, rules[a], sample.models[b].tally, rules[b])
        for a, b in pairs
    ]
    metrics: tuple[Metric, Metric] = ("tpr", "fpr")
    for side, metric in enumerate(metrics):
        found = [paired.rate_difference(both[side], confidence) for both in counts]
        yield from _family(sample, metric, question, pairs, found)
    if cost is not None:
        found = [paired.cost_difference(both, cost, confidence) for both in counts]
        yield from _family(sample, "cost", question, pairs, found)
