"""The steps of a run, in order: read, plan, decide, record, and last put it into words."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from rocreport._decision.decide import decide
from rocreport._decision.findings.registry import Evidence, check_codes, findings_of
from rocreport._decision.independence import sharings_of
from rocreport._decision.plan import appointed_chooser, plan_of
from rocreport._decision.recording import record_of
from rocreport._decision.verdict import verdict_of
from rocreport._evaluation.baselines import baselines_of
from rocreport._evaluation.carried import after_reading, before_reading, with_rules
from rocreport._evaluation.limits import limits_of
from rocreport._evaluation.reopen import reopened
from rocreport._evaluation.resolve import check_against, resolved
from rocreport._evaluation.samples import samples_of
from rocreport._evaluation.study import Study
from rocreport._inputs.read import Data, read_data
from rocreport._inputs.sources import Source
from rocreport._options.declared import Options
from rocreport._record.format import Previous
from rocreport._record.stored import Stored, as_stored, read_stored
from rocreport._text.run import Run

_log = logging.getLogger("rocreport")


def run_of(
    sources: Sequence[Source],
    given: Options,
    previous: Previous | None = None,
    with_pages: bool = False,
    as_recorded: Callable[[str], str] = str,
) -> Run:
    """Evaluate the sources under the given options.

    `verify` passes the stored `previous`, whose settings the options then have already. A report
    that is to be laid out `with_pages` is refused at once if it would have too many. `as_recorded`
    gives a path as the record is to have it.
    """
    check_options(given)
    is_new = given.previous is not None and previous is None
    earlier = read_stored(given.previous or "") if is_new else previous
    read = partial(read_data, with_short_paths(sources, as_recorded))
    return run_from(*studied(read, given, earlier, with_pages, as_recorded))


def check_options(given: Options) -> None:
    """Refuse a misspelt code or metric before any data is read."""
    check_codes(given.fail_on)
    limits_of(given)


def with_short_paths(sources: Sequence[Source], as_recorded: Callable[[str], str]) -> list[Source]:
    return [replace(s, short_path=s.path and as_recorded(s.path)) for s in sources]


def studied(
    read: Callable[[Options], Data],
    given: Options,
    last_report: Stored | Previous | None,
    with_pages: bool = False,
    as_recorded: Callable[[str], str] = str,
) -> tuple[Study, Data]:
    """Read the data, settle the options against it and the previous report, and sort the scores."""
    if isinstance(last_report, Stored):
        earlier = reopened(last_report)
        data = read(options := before_reading(given, earlier))
        options = resolved(after_reading(options, data, earlier), data)
        options, previous = with_rules(options, data, last_report, earlier)
        return _studied(data, options, previous, with_pages, as_recorded), data
    data = read(given)
    return _studied(data, resolved(given, data), last_report, with_pages, as_recorded), data


def _studied(
    data: Data,
    options: Options,
    previous: Previous | None,
    with_pages: bool,
    as_recorded: Callable[[str], str],
) -> Study:
    last, style = (path and as_recorded(path) for path in (options.previous, options.templates))
    options = replace(options, previous=last, templates=style)
    check_against(options, data)
    subgroups = sum(map(len, data.groups.values()))
    size = options.size(len(data.datasets[0].models), len(data.datasets), subgroups)
    size.check()
    size.check_slices(data.slices, limits := len(options.require) + len(options.watch))
    if with_pages and not options.brief:
        size.check_pages(data.slices, limits)
    _log.info("Sorting the scores")
    return study_of(data, options, previous)


def run_from(study: Study, data: Data) -> Run:
    """Decide, record, and put the findings into words."""
    sharings = sharings_of(study, data)
    study = replace(study, compromised=frozenset(s.dataset for s in sharings if s.is_same_rows))
    _log.info("Choosing thresholds")
    decided = decide(study)
    _log.info("Measuring the rules")
    evidence = Evidence(record_of(study, decided, data), study, data, sharings)
    findings = findings_of(evidence)
    record = replace(evidence.record, findings=findings, verdict=verdict_of(evidence, findings))
    # One finding only repeats the verdict, for a gate to name.
    findings = (
        *findings_of(Evidence(record, study, data, sharings), after_verdict=True),
        *findings,
    )
    return Run(as_stored(replace(record, findings=findings)), study.options)


def study_of(data: Data, options: Options, previous: Previous | None = None) -> Study:
    every = samples_of(data, options)
    samples = [sample for sample in every if sample.summary.has_both_classes]
    incomplete = [sample for sample in every if not sample.summary.has_both_classes]
    plan, chooser = (
        plan_of(samples, incomplete, options, previous is not None),
        appointed_chooser(samples, options),
    )
    return Study(
        replace(options, choose_on=chooser.name if chooser else None),
        samples,
        plan,
        previous,
        baselines_of(samples, plan, options, previous),
        incomplete=incomplete,
    )
