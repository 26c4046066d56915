"""Putting the record together."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rocreport._evaluation.comparisons import compare
from rocreport._evaluation.findings.registry import Evidence, check_codes, findings_of
from rocreport._evaluation.frontiers import frontier_of
from rocreport._evaluation.points import operating_points
from rocreport._evaluation.provenance import provenance_of
from rocreport._evaluation.recommend import with_recommendations
from rocreport._evaluation.results import results_of
from rocreport._evaluation.study import model_named, study_of
from rocreport._inputs.read import Data, read_data
from rocreport._inputs.sources import Source
from rocreport._options.declared import Options
from rocreport._options.values import Given, Threshold
from rocreport._parallel import parallel_map
from rocreport._record.format import FORMAT, WEIGHTED_FORMAT, Record
from rocreport._text.review import Review

_log = logging.getLogger("rocreport")


def review_of(sources: Sequence[Source], given: Options, ties_by_scores: bool = True) -> Review:
    check_codes(given.fail_on)
    data = read_data(sources, given)
    _log.info("Sorting the scores")
    study = study_of(data, _resolved(given, data), ties_by_scores)
    options, settings = study.options, study.options.recorded()
    provenance = provenance_of(data.inputs, settings)
    _log.info("Choosing thresholds")
    points = operating_points(study)
    results = results_of(study, points)
    frontiers = parallel_map(lambda sample: frontier_of(study, sample, results), study.samples)
    _log.info("Comparing the models")
    comparisons, rankings = compare(study, points)
    models, datasets = tuple(data.datasets[0].models), tuple(s.summary for s in study.samples)
    numbers = results, points, comparisons, rankings, tuple(frontiers)
    record = Record(
        WEIGHTED_FORMAT if options.weight else FORMAT,
        models,
        datasets,
        *numbers,
        (),
        settings,
        provenance,
    )
    record = with_recommendations(Review(record, options), study)
    findings = findings_of(Evidence(record, study, data))
    return Review(replace(record, findings=findings), options)


def _resolved(options: Options, data: Data) -> Options:
    """The options with names spelled as the data has them, and with what was found in it.

    A column or class is filled in only where every input agrees on it.
    """
    models = list(data.datasets[0].models)

    def threshold(given: Threshold) -> Threshold:
        (model, value), number = given.value, given.text.rpartition("=")[2].strip()
        model = model and model_named(model, models, "--threshold")
        return Given(f"{model}={number}" if model else number, (model, value))

    agreed: dict[str, Any] = {}
    for option in ("label", "positive", "negative", "score"):
        values = {getattr(i, "scores" if option == "score" else option) for i in data.inputs}
        if option in options.defaults and len(values) == 1:
            agreed[option] = values.pop()
    lower = tuple(model_named(m, models, "--lower-is-positive") for m in options.lower_is_positive)
    fixed = tuple(map(threshold, options.threshold))
    return replace(options, lower_is_positive=lower, threshold=fixed, **agreed)
