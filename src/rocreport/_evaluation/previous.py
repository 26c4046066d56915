"""The values that are taken from a previous report: its rules, how they did, and its reference."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from rocreport._evaluation.baselines import is_too_tied
from rocreport._options.declared import Options
from rocreport._record.format import (
    Baseline,
    Curve,
    DatasetSummary,
    EarlierDataset,
    EarlierModel,
    EarlierRate,
    EarlierRule,
    EarlierValue,
    OperatingPoint,
    Origin,
    Previous,
    Result,
)
from rocreport._record.reported import ReportedRule
from rocreport._record.stored import Stored, shown_from
from rocreport._stats.measures.stability import MOST_VALUES_AS_BANDS, nearest_to
from rocreport._stats.metrics.scored import Applied
from rocreport._text.limits import outcomes_in
from rocreport._text.run import Run

_OUTLINE_POINTS = 50


def values_of(stored: Stored, earlier: Run, options: Options, models: Sequence[str]) -> Previous:
    with shown_from(stored.path):
        rules: dict[tuple[str, float], EarlierRule] = {}
        broken = {r.model for r in earlier.recommendations if r.zone and _is_dropped(r)}
        for advice in earlier.recommendations:
            # One threshold of two is no rule, so a rejected one takes the other with it.
            is_usable = not (_is_dropped(advice) or (advice.zone and advice.model in broken))
            if is_usable and advice.threshold is not None and not advice.for_comparison:
                same = rules.get(key := (advice.model, advice.threshold))
                asked = (*(same.requirements if same else ()), *advice.requirements)
                names = [point.measured_on for point in advice.shown]
                measured = advice.points[_largest(earlier, names)]
                name = measured.measured_on
                is_seen = name == advice.chosen_on or earlier.datasets[name].role == "train"
                rates = rates_of(earlier.datasets[name], measured)
                rules[key] = EarlierRule(
                    key[0],
                    advice.rule,
                    key[1],
                    asked,
                    name,
                    is_seen and earlier.sampled(name),
                    *rates,
                )
        judge = {rule.model: rule.dataset for rule in rules.values()}
        past = [
            _model(earlier, model, judge.get(model, _largest(earlier, earlier.shown)))
            for model in earlier.models
            if model in models
        ]
        baselines = tuple(_usable_baseline(earlier, each.model, options) for each in past)
    sha256 = hashlib.sha256(stored.content).hexdigest()
    made = stored.record.provenance
    inputs = tuple(source.sha256 for source in made.inputs)
    known = tuple(dict.fromkeys(_datasets(earlier, models)))
    by_default = any(advice.is_default for advice in earlier.recommendations)
    return Previous(
        sha256,
        made.time,
        (*rules.values(),),
        (*past,),
        inputs,
        known,
        by_default,
        baselines,
        earlier.settings.require,
        earlier.settings.watch,
        earlier.record.verdict.result if earlier.record.verdict else None,
        tuple(value for value in _values(earlier) if value.model in models),
        earlier.settings.by,
    )


def _values(earlier: Run) -> Iterator[EarlierValue]:
    """Every metric on the largest judge, and the worst slice's where a limit was in each."""
    name = _largest(earlier, earlier.shown)
    for m in earlier.record.measures:
        if (m.dataset, m.subgroup) == (name, None) and m.estimate.value is not None:
            yield EarlierValue(m.metric, m.model, m.threshold, m.estimate.value, m.column)
    for outcome in outcomes_in(earlier, earlier.limit_checks):
        c = outcome.first if outcome.first.against else outcome.worst_slice
        if c and c.dataset == name and c.estimate.value is not None and not c.column:
            value = c.estimate.value
            yield EarlierValue(c.metric, c.model, c.threshold, value, None, c.each, c.is_minimum)


def _is_dropped(rule: ReportedRule) -> bool:
    """A rejected rule is not reviewed again, unless it was given and only broke a `--require`.

    Such a rule may well be in use, and its limits are carried over, so they need their rule.
    """
    failed = [check for check in rule.checks if check.verdict == "not_met"]
    broke_only_limits = failed and all(c.bound is not None and not c.criterion for c in failed)
    return rule.status == "rejected" and not (rule.source == "given" and broke_only_limits)


def _datasets(earlier: Run, models: Sequence[str]) -> Iterator[EarlierDataset]:
    chose = {advice.chosen_on for advice in earlier.recommendations}
    for name, dataset in earlier.datasets.items():
        was_seen = name in chose or dataset.role == "train"
        for model in sorted({*models} & {*earlier.models}):
            result, size = earlier.result(name, model), (dataset.positives, dataset.negatives)
            areas = earlier.auc(name, model), result.average_precision or 0.0
            outline = result.curve and _outline(result.curve)
            yield EarlierDataset(model, *size, *areas, was_seen, outline)
    yield from earlier.record.previous.datasets if earlier.record.previous else ()


def _outline(curve: Curve) -> Curve:
    """A few points of a curve, spread evenly, and its two ends."""
    last = len(curve.tp) - 1
    kept = [*range(0, last, 1 + last // _OUTLINE_POINTS), last]
    columns: list[Any] = [[c[at] for at in kept] for c in (curve.threshold, curve.tp, curve.fp)]
    return Curve(*map(tuple, columns))


def _largest(earlier: Run, datasets: Sequence[str]) -> str:
    """The largest of these datasets. Their numbers settle a tie, so that no name does."""

    def size(name: str) -> tuple[object, ...]:
        aucs = sorted(earlier.auc(name, model) for model in earlier.models)
        return earlier.size(name), earlier.datasets[name].positives, aucs

    return max(datasets, key=size)


def rates_of(
    dataset: DatasetSummary, measured: OperatingPoint | Applied
) -> tuple[EarlierRate, EarlierRate]:
    """A rule's TPR and FPR, each with the independent cases that its variance amounts to."""
    rates = []
    for rate, size in zip((measured.tpr, measured.fpr), dataset.effective, strict=True):
        value = rate.value or 0.0
        varies = dataset.effective_positives and rate.se and 0 < value < 1
        cases = value * (1 - value) / (rate.se or 1) ** 2 if varies else float(size)
        rates.append(EarlierRate(value, None if dataset.role == "population" else cases))
    return rates[0], rates[1]


def _usable_baseline(earlier: Run, model: str, options: Options) -> Baseline:
    """A tie may have swallowed the bands that come from a curve, or from an earlier release."""
    baseline, curves = (
        _baseline(earlier, model, options),
        (earlier.result(n, model).curve for n in earlier.datasets),
    )
    has_many = any(curve and len(curve.tp) > MOST_VALUES_AS_BANDS + 1 for curve in curves)
    is_tied = baseline.is_too_tied or is_too_tied(options, len(baseline.shares), has_many)
    return replace(baseline, is_too_tied=is_tied)


def _baseline(earlier: Run, model: str, options: Options) -> Baseline:
    """A model on the previous report's own reference, or else on its data."""
    stored = [each for each in earlier.record.baselines if each.model == model]
    grid = sorted({float(t) for t in options.grid.value}) if options.grid else None
    if (
        stored
        and options.prevalence == earlier.options.prevalence
        and grid in (None, [*stored[0].cuts])
    ):
        plan = earlier.plan
        own = plan.reference and _origin(earlier, plan.reference, plan.reference_period)
        return replace(stored[0], origin=own or stored[0].origin)
    before = earlier.record.previous.models if earlier.record.previous else ()
    for past in before if earlier.plan.reference is None else ():
        if past.model == model and past.shares:
            return Baseline(model, past.auc, past.cuts, past.shares, past.cases)
    name = earlier.plan.reference or _largest(earlier, earlier.shown)
    result = earlier.result(name, model)
    bands, origin = _bands(earlier, result, options), _origin(earlier, name)
    return Baseline(model, result.auc, *bands, earlier.size(name), origin=origin)


def _origin(earlier: Run, name: str, period: str | None = None) -> Origin:
    cases, time = earlier.datasets[name], earlier.record.provenance.time
    return Origin(time, name, cases.role, period, cases.first_date, cases.last_date)


def _model(earlier: Run, model: str, dataset: str) -> EarlierModel:
    return EarlierModel(
        model, dataset, earlier.result(dataset, model).auc, (), (), earlier.size(dataset)
    )


def _bands(
    earlier: Run, result: Result, options: Options
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Cuts at which the earlier counts are known exactly, and the shares between them.

    They are its own bands, or else the points of its curve that lie nearest to the deciles. There
    are none if it has no count at a threshold of the given grid.
    """
    grid = sorted({float(t) for t in options.grid.value}) if options.grid else None
    own = [band.low for band in result.bands or () if band.low is not None]
    if result.bands and grid in (None, own) and options.prevalence == earlier.options.prevalence:
        return tuple(own), tuple(band.share for band in result.bands)
    assert result.curve is not None
    share = float(
        options.prevalence.value if options.prevalence else earlier.balances[result.dataset].share
    )
    tp, fp = result.curve.totals
    points = [
        (t, a / tp[-1], b / fp[-1]) for t, a, b in zip(result.curve.threshold, tp, fp, strict=True)
    ]
    points += [(p.threshold, p.tpr, p.fpr) for p in result.grid if grid]
    flagged = {t: share * tpr + (1 - share) * fpr for t, tpr, fpr in points if t is not None}
    cuts = grid or sorted([*flagged][i] for i in nearest_to(np.array([*flagged.values()])))
    if not flagged.keys() >= set(cuts):
        return (), ()
    below = [flagged[cut] for cut in cuts]
    if result.model not in earlier.options.lower_is_positive:
        below = [1 - above for above in below]
    return tuple(cuts), tuple(min(max(b - a, 0.0), 1.0) for a, b in pairwise([0.0, *below, 1.0]))
