"""Putting the record together."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from rocreport._evaluation.comparisons import compare
from rocreport._evaluation.findings import findings_of
from rocreport._evaluation.frontiers import frontier_of
from rocreport._evaluation.gates import check_codes, check_gates
from rocreport._evaluation.points import operating_points
from rocreport._evaluation.provenance import provenance_of
from rocreport._evaluation.results import results_of
from rocreport._evaluation.study import chooser_name, model_named, study_of
from rocreport._inputs.read import Data, read_data
from rocreport._inputs.sources import Source
from rocreport._lookup import Lookup
from rocreport._parallel import parallel_map
from rocreport._record import FORMAT, Record, Settings
from rocreport._settings import fixed_threshold

_log = logging.getLogger("rocreport")


def record_of(sources: Sequence[Source], given: Settings) -> Record:
    check_codes(given.fail_on)
    data = read_data(sources, given)
    settings = _resolved(given, data)
    provenance = provenance_of(data.inputs, settings)
    _log.info("Sorting the scores")
    study = study_of(data, settings)
    _log.info("Choosing thresholds")
    points = operating_points(study)
    results = results_of(study, points)
    frontiers = parallel_map(lambda sample: frontier_of(study, sample, results), study.samples)
    _log.info("Comparing the models")
    comparisons, rankings = compare(study, points)
    record = Record(
        format=FORMAT,
        models=tuple(data.datasets[0].models),
        datasets=tuple(dataset.summary for dataset in data.datasets),
        results=results,
        operating_points=points,
        comparisons=comparisons,
        rankings=rankings,
        frontiers=tuple(frontiers),
        findings=(),
        settings=settings,
        provenance=provenance,
    )
    lookup = Lookup(record)
    check_gates(lookup)
    return replace(record, findings=findings_of(lookup, study, data.doubts))


def _resolved(settings: Settings, data: Data) -> Settings:
    """The settings with names spelled as the data has them, and with what was found in it.

    A column or class is filled in only where every input agrees on it.
    """
    models = list(data.datasets[0].models)

    def threshold(text: str) -> str:
        model, _ = fixed_threshold(text)
        number = text.rpartition("=")[2].strip()
        return number if model is None else f"{model_named(model, models, '--threshold')}={number}"

    found = {}
    for option in ("label", "positive", "negative", "score"):
        values = {getattr(i, "scores" if option == "score" else option) for i in data.inputs}
        if option in settings.defaults and len(values) == 1:
            found[option] = values.pop()
    return replace(
        settings,
        lower_is_positive=tuple(
            model_named(name, models, "--lower-is-positive") for name in settings.lower_is_positive
        ),
        threshold=tuple(map(threshold, settings.threshold)),
        choose_on=chooser_name([dataset.summary for dataset in data.datasets], settings),
        **found,
    )
