"""The steps of a run, in order: read, plan, measure, decide, and last put it into words."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from rocreport._decision.champion import challenges
from rocreport._decision.findings.registry import Evidence, check_codes, findings_of
from rocreport._decision.independence import sharings_of
from rocreport._decision.limits import limit_checks
from rocreport._decision.plan import appointed_chooser, plan_of
from rocreport._decision.recommend import with_recommendations
from rocreport._decision.safeguards import safeguard_checks
from rocreport._decision.under_review import under_review
from rocreport._decision.verdict import with_verdict
from rocreport._evaluation.audience import for_audience, group_tests
from rocreport._evaluation.baselines import baselines_of
from rocreport._evaluation.changes import changes_of
from rocreport._evaluation.comparisons import compare
from rocreport._evaluation.frontiers import frontier_of
from rocreport._evaluation.grades import grade_tables
from rocreport._evaluation.limits import limits_of
from rocreport._evaluation.measures import measures_of, periods_of
from rocreport._evaluation.points import operating_points
from rocreport._evaluation.previous import carried_columns, inherit
from rocreport._evaluation.provenance import provenance_of
from rocreport._evaluation.reopen import reopened
from rocreport._evaluation.resolve import check_against, resolved
from rocreport._evaluation.results import results_of
from rocreport._evaluation.samples import samples_of
from rocreport._evaluation.study import Study
from rocreport._evaluation.zones import zones_of
from rocreport._inputs.read import Data, read_data
from rocreport._inputs.sources import Source
from rocreport._options.declared import Options
from rocreport._parallel import parallel_map
from rocreport._record.format import FORMAT, WEIGHTED_FORMAT, Previous, Record
from rocreport._record.lookup import Lookup
from rocreport._record.stored import as_stored, read_stored
from rocreport._text.run import Run

_log = logging.getLogger("rocreport")


def run_of(
    sources: Sequence[Source],
    given: Options,
    previous: Previous | None = None,
    with_pages: bool = False,
) -> Run:
    """Evaluate the sources under the given options.

    `verify` passes the stored `previous`, whose settings the options then have already. A report
    that is to be laid out `with_pages` is refused at once if it would have too many.
    """
    check_codes(given.fail_on)
    # A misspelt metric is refused before any data is read.
    limits_of(given)
    if given.previous is not None and previous is None:
        earlier = reopened(stored := read_stored(given.previous))
        data = read_data(sources, given, carried_columns(given, earlier))
        options, previous = inherit(resolved(given, data), data, stored, earlier)
    else:
        data = read_data(sources, given)
        options = resolved(given, data)
    check_against(options, data)
    subgroups = sum(map(len, data.groups.values()))
    size = options.size(len(data.datasets[0].models), len(data.datasets), subgroups)
    size.check()
    size.check_slices(data.slices, limits := len(options.require) + len(options.watch))
    if with_pages and not options.brief:
        size.check_pages(data.slices, limits)
    _log.info("Sorting the scores")
    study = study_of(data, options, previous)
    record, sharings = _measured(study, data), sharings_of(study, data)
    record = _decided(record, study, {each.dataset for each in sharings if each.is_same_rows})
    evidence = Evidence(record, study, data, sharings)
    record = with_verdict(evidence, findings_of(evidence))
    # One finding only repeats the verdict, for a gate to name.
    findings = (
        *findings_of(Evidence(record, study, data, sharings), after_verdict=True),
        *record.findings,
    )
    return Run(as_stored(replace(record, findings=findings)), study.options)


def study_of(data: Data, options: Options, previous: Previous | None = None) -> Study:
    samples = samples_of(data, options)
    given_rules = under_review(options, list(data.datasets[0].models), previous)
    plan, chooser = (
        plan_of(samples, options, bool(given_rules), previous is not None),
        appointed_chooser(samples, options),
    )
    return Study(
        replace(options, choose_on=chooser.name if chooser else None),
        samples,
        plan,
        previous,
        baselines_of(samples, plan, options, previous),
    )


def _measured(study: Study, data: Data) -> Record:
    """A record with every number that does not depend on what is recommended."""
    _log.info("Choosing thresholds")
    points = operating_points(study)
    results = for_audience(study, results_of(study, points))
    frontiers = parallel_map(lambda sample: frontier_of(study, sample, results), study.samples)
    _log.info("Comparing the models")
    comparisons, rankings = compare(study, points)
    settings = study.options.recorded()
    return Record(
        format=WEIGHTED_FORMAT if study.options.weight else FORMAT,
        models=tuple(study.models),
        datasets=tuple(sample.summary for sample in study.samples),
        results=results,
        operating_points=points,
        comparisons=comparisons,
        rankings=rankings,
        frontiers=tuple(frontiers),
        findings=(),
        settings=settings,
        provenance=provenance_of(data.hashed_inputs(), settings),
        previous=study.previous,
        plan=study.plan,
        baselines=tuple(study.baselines.values()),
    )


def _decided(record: Record, study: Study, compromised: set[str]) -> Record:
    """The record with its recommendations, and the numbers that are about them."""
    given_rules = under_review(study.options, study.models, study.previous)
    record = replace(record, challenges=challenges(study, record.comparisons))
    run = Lookup(with_recommendations(record, study, given_rules, compromised))
    checks = (*run.record.checks, *limit_checks(run, study, compromised))
    return replace(
        run.record,
        changes=changes_of(run),
        group_tests=tuple(group_tests(run, study)),
        checks=(*checks, *safeguard_checks(run, study, checks)),
        measures=measures_of(run, study),
        periods=tuple(periods_of(study, run.models_measured[0])),
        grades=tuple(grade_tables(study, run.models_measured)),
        zones=tuple(zones_of(run, study)),
    )
