"""Every metric of the registry, on every slice, for the models and rules under review."""

from collections.abc import Iterator, Sequence

from rocreport._evaluation.samples import Slice
from rocreport._evaluation.study import Study
from rocreport._parallel import parallel_map
from rocreport._record.format import Measure, Recommendation
from rocreport._stats.metrics import MODEL_METRICS, RULE_METRICS
from rocreport._stats.rules import Cutoff, rule_of


def measures_of(study: Study, recommendations: Sequence[Recommendation]) -> tuple[Measure, ...]:
    """The models are those with a recommendation and the champion, or all if there are none."""
    named = {advice.model for advice in recommendations} | {study.options.champion}
    rules = {
        model: [
            rule_of(advice)
            for advice in recommendations
            if advice.model == model and advice.threshold is not None
        ]
        for model in [model for model in study.models if model in named] or study.models
    }

    def on_slice(cases: Slice) -> list[Measure]:
        return [each for model, own in rules.items() for each in _measures(cases, model, own)]

    slices = [cases for sample in study.samples for cases in (sample.whole, *sample.parts)]
    return tuple(measure for each in parallel_map(on_slice, slices) for measure in each)


def _measures(cases: Slice, model: str, rules: Sequence[Cutoff]) -> Iterator[Measure]:
    scored = cases.models[model]
    estimates = [(metric.name, None, metric.of(scored)) for metric in MODEL_METRICS] + [
        (metric.name, rule.threshold, metric.of(scored.at(rule)))
        for rule in dict.fromkeys(rules)
        for metric in RULE_METRICS
    ]
    for name, threshold, estimate in estimates:
        if estimate is not None:
            yield Measure(name, model, threshold, cases.dataset, cases.subgroup, estimate)
