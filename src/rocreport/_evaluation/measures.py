"""Every metric of the registry, on every slice, for the models and rules under review."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product

from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._parallel import parallel_map
from rocreport._record.format import Measure, Period, Shift
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.metrics.gaps import Groups
from rocreport._stats.metrics.registry import (
    GROUP_METRICS,
    METRICS,
    MODEL_METRICS,
    RULE_METRICS,
    rate_of,
)
from rocreport._stats.metrics.scored import Applied


def measures_of(study: Study, rules: Mapping[str, Sequence[Cutoff]]) -> tuple[Measure, ...]:
    """`rules` has each model to measure, with its rules. An undefined metric is left out."""
    jobs = [
        (cases, model)
        for sample in study.every_sample
        for model in rules
        for cases in (
            sample.whole,
            *sample.parts,
            *study.periods(sample, model),
            *(study.grades(sample, model) if sample.name in study.final_datasets else ()),
        )
    ]
    found = parallel_map(lambda job: list(_measures(*job, rules[job[1]])), jobs, study.rows)
    found += [
        list(group_measures(sample, model, rule))
        for sample in study.every_sample
        for model, own in rules.items()
        for rule in own
    ]
    # One column can be both the grade and a --by column. Its slices are then measured twice.
    every = {
        (m.metric, m.model, m.threshold, m.dataset, m.subgroup, m.column): m
        for each in found
        for m in each
        if m.estimate.value is not None
        and not study.obstacle(study.sample(m.dataset), METRICS[m.metric])
        # A slice with one class does not know the stated prevalence, which rules this test out.
        and not (m.metric == "jeffreys_p" and study.options.prevalence)
    }
    return tuple(every.values())


def _measures(cases: Slice, model: str, rules: Sequence[Cutoff]) -> Iterator[Measure]:
    scored, where = cases.models[model], (cases.dataset, cases.subgroup)
    for metric in MODEL_METRICS:
        yield Measure(metric.name, model, None, *where, metric.of(scored))
    for rule in rules:
        for rate in RULE_METRICS:
            yield Measure(rate.name, model, rule.threshold, *where, rate.of(scored, rule))


def group_measures(sample: Sample, model: str, rule: Cutoff) -> Iterator[Measure]:
    """How far a rule's rates lie apart across the groups of each --by column."""
    for column, groups in groups_of(sample, model, rule).items():
        for metric in GROUP_METRICS:
            left_out, estimate = tuple(groups.too_small(rate_of(metric))), metric.estimate(groups)
            yield Measure(
                metric.name, model, rule.threshold, sample.name, None, estimate, column, left_out
            )


def groups_of(sample: Sample, model: str, rule: Cutoff) -> dict[str, Groups]:
    """A rule in the groups of each --by column."""
    columns: dict[str, dict[str, Applied]] = {}
    for part in sample.parts:
        assert part.subgroup is not None
        applied = part.models[model].at(rule)
        columns.setdefault(part.subgroup.column, {})[part.subgroup.value] = applied
    return {column: Groups(applied) for column, applied in columns.items()}


def shifts_of(study: Study, sliced: Collection[str]) -> Iterator[Shift]:
    """The bands behind each PSI: every model's on a dataset, and on slices the `sliced` models'."""
    for sample, model in product(study.every_sample, study.models):
        if study.obstacle(sample, METRICS["psi"]):
            continue
        parts = (*sample.parts, *study.periods(sample, model)) if model in sliced else ()
        for cases in (sample.whole, *parts):
            if METRICS["psi"].of(cases.models[model]).value is not None:
                own = cases.models[model].drifting
                assert own.baseline is not None
                sizes = own.everyone.observations, own.baseline.cases
                yield Shift(model, sample.name, cases.subgroup, *sizes, own.shift[1])


def periods_of(study: Study, model: str) -> Iterator[Period]:
    """The size of each period. It is the same for every model."""
    for sample in study.every_sample:
        for cases in study.periods(sample, model):
            assert cases.subgroup is not None
            scored = cases.models[model]
            positives, negatives = scored.tally.observed
            pending = scored.everyone.observations - positives - negatives
            yield Period(sample.name, cases.subgroup.value, positives, negatives, pending)
