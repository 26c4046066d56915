"""Putting the record together."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rocreport._errors import RocReportError
from rocreport._evaluation.audience import for_audience, group_tests
from rocreport._evaluation.champion import challenges
from rocreport._evaluation.changes import changes_of
from rocreport._evaluation.comparisons import compare
from rocreport._evaluation.findings.registry import Evidence, check_codes, findings_of
from rocreport._evaluation.frontiers import frontier_of
from rocreport._evaluation.points import operating_points
from rocreport._evaluation.previous import inherit
from rocreport._evaluation.provenance import provenance_of
from rocreport._evaluation.recommend import with_recommendations
from rocreport._evaluation.results import results_of
from rocreport._evaluation.study import model_named, study_of
from rocreport._inputs.read import Data, read_data
from rocreport._inputs.sources import Source
from rocreport._options.declared import Options
from rocreport._options.values import Given, Threshold
from rocreport._parallel import parallel_map
from rocreport._record.format import FORMAT, WEIGHTED_FORMAT, Previous, Record
from rocreport._stats.criteria import criteria_of
from rocreport._text.review import Review

_log = logging.getLogger("rocreport")


def review_of(
    sources: Sequence[Source],
    given: Options,
    ties_by_scores: bool = True,
    previous: Previous | None = None,
    with_pages: bool = False,
) -> Review:
    """If `previous` is given, the options already have what the previous report supplies.

    A report that is to be laid out `with_pages` is refused at once if it would have too many.
    """
    check_codes(given.fail_on)
    data = read_data(sources, given)
    options = _resolved(given, data)
    if options.previous is not None and previous is None:
        options, previous = inherit(options, data)
    _check_champion(options, data)
    _check_decimals(options)
    subgroups = sum(map(len, data.groups.values()))
    size = options.size(len(data.datasets[0].models), len(data.datasets), subgroups)
    # A report from before these limits must still verify.
    if not any(source.is_recorded for source in sources):
        size.check()
    if with_pages and not options.brief:
        size.check_pages()
    _log.info("Sorting the scores")
    study = study_of(data, options, ties_by_scores, previous)
    options, settings = study.options, study.options.recorded()
    _log.info("Choosing thresholds")
    points = operating_points(study)
    results = for_audience(study, results_of(study, points))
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
        provenance_of(data.hashed_inputs(), settings),
        challenges=challenges(study, comparisons),
        previous=previous,
    )
    run = Review(with_recommendations(Review(record, options), study), options)
    record = replace(run.record, changes=changes_of(run), group_tests=tuple(group_tests(run)))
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
    champion = (
        None if options.champion is None else model_named(options.champion, models, "--champion")
    )
    return replace(options, lower_is_positive=lower, threshold=fixed, champion=champion, **agreed)


def _check_champion(options: Options, data: Data) -> None:
    if options.champion is not None and len(data.datasets[0].models) == 1:
        raise RocReportError(
            "--champion needs a challenger, and there is one model. Add its scores."
        )
    if options.champion is not None and not criteria_of(options):
        raise RocReportError(
            "--champion needs a criterion to compare the models by, such as --min-tpr 0.9."
        )


def _check_decimals(options: Options) -> None:
    """Only a threshold that lies on a step flags the same cases before and after the cut."""
    fixed = [given.value[1] for given in options.threshold]
    for threshold in (*fixed, *map(float, options.grid.value if options.grid else ())):
        if options.decimals is not None and round(threshold, options.decimals) != threshold:
            raise RocReportError(
                f"The threshold {threshold!r} has more decimals than the scores keep with "
                f"--decimals {options.decimals}, so its counts would not be exact. Keep more."
            )
