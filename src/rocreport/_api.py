"""`evaluate`: predictions in, a report out."""

import datetime
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any, TypeAlias

from rocreport._errors import Opt, RocReportError, nearest
from rocreport._inputs.ambiguous import AmbiguousError
from rocreport._inputs.columns.stopping.commands import Call, with_commands
from rocreport._inputs.formats.arrays import Pair, is_column, is_table
from rocreport._inputs.sources import gather, named_datasets
from rocreport._options.config import as_recorded, configs_in, with_config
from rocreport._options.members import own_options
from rocreport._options.parse import parse
from rocreport._options.values import ROLES, Given
from rocreport._overview.making import overview_of
from rocreport._overview.result import Overview
from rocreport._pipeline import run_of
from rocreport._report import Report
from rocreport._saving import FilePath

_COLUMNS = (
    "predicted",
    "split",
    "id",
    "count",
    "weight",
    "cluster",
    "by",
    "date",
    "grade",
    "amount",
)

Names: TypeAlias = str | Iterable[str]
Labels: TypeAlias = str | float | Iterable[str | float]
Number: TypeAlias = float | str | Decimal | Fraction
Numbers: TypeAlias = Number | Iterable[Number]


def evaluate(
    data: Any = None,
    scores: Any = None,
    *,
    train: Any = None,
    validation: Any = None,
    test: Any = None,
    population: Any = None,
    dataset: str | None = None,
    split: str | None = None,
    role: Names | Mapping[str, str] | None = None,
    label: str | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    score: Names | Mapping[str, str] | None = None,
    predicted: str | None = None,
    model_column: str | None = None,
    id: str | None = None,
    count: str | None = None,
    class_counts: Names | None = None,
    weight: Any = None,
    cluster: Any = None,
    ignore: Names | None = None,
    lower_is_positive: Names | None = None,
    drop_missing: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Names | None = None,
    min_tpr: Numbers | None = None,
    max_fpr: Numbers | None = None,
    min_precision: Numbers | None = None,
    max_flagged: Numbers | None = None,
    alpha: Numbers | None = None,
    youden: bool | None = None,
    threshold: Numbers | Mapping[str, Number] | None = None,
    margin: bool | None = None,
    require: Names | None = None,
    watch: Names | None = None,
    date: Any = None,
    period: str | None = None,
    outcomes_until: str | datetime.date | None = None,
    grade: Any = None,
    amount: Any = None,
    zones: bool | None = None,
    champion: str | None = None,
    previous: FilePath | None = None,
    audience: str | None = None,
    grid: Numbers | None = None,
    decimals: int | None = None,
    choose_on: str | None = None,
    prevalence: Number | None = None,
    by: Names | None = None,
    confidence: Number | None = None,
    seed: int | None = None,
    title: str | None = None,
    author: str | None = None,
    note: Names | None = None,
    brief: bool | None = None,
    paper: str | None = None,
    templates: FilePath | None = None,
    fail_on: Names | None = None,
    config: FilePath | Iterable[FilePath] | None = None,
) -> Report:
    """Evaluate one or more models' scores on one or more datasets.

    Data is labels and then scores (an array, or one for each model's name), a path, a list of
    paths, a pandas, Polars, Arrow or Spark table, or a mapping of columns. Give it first, with
    `dataset` or `split`, or under its role. The other keywords are the options of `rocreport
    build`; one that repeats there takes a value or a list here, and None means "not given".
    Nothing is drawn or written until `Report.save`. Bad input raises `RocReportError`.

    >>> y, p = [1, 1, 0, 1, 0], [0.9, 0.8, 0.7, 0.4, 0.1]
    >>> rule = evaluate(y, p, dataset="test", min_tpr=0.6).rule()
    >>> rule.threshold, rule.status, rule.predict([0.85, 0.3]).tolist()
    (0.8, 'untested', [True, False])
    """
    given = {name: value for name, value in locals().items() if value is not None}
    if scores is not None:
        if not is_column(data):
            raise RocReportError(
                "With scores, the first argument is the labels: evaluate(y, scores, ...). "
                "To name a table's score columns, use score=."
            )
        given = _with_pair(given)
    merged = with_config(given)
    if merged.get("each_label") or merged.get("each"):
        raise RocReportError("This config file asks for an overview. Use evaluate_each.")
    report = report_of(merged, given)
    assert isinstance(report, Report)
    return report


def evaluate_each(
    data: Any = None,
    scores: Any = None,
    *,
    each: Names | None = None,
    members: Mapping[str, Mapping[str, Any]] | None = None,
    **options: Any,
) -> Overview:
    """Evaluate each label or class or, with `each`, each value of those columns of a long table.

    Labels are an array or a table with a column for each, or one column of classes. Scores have
    a column for each too, or are a mapping of those by model. `members` gives some members their
    own criteria and limits. Everything else is as for `evaluate`.

    >>> y = [[1, 0], [1, 1], [0, 1], [0, 0]]
    >>> p = [[0.9, 0.2], [0.8, 0.6], [0.3, 0.7], [0.1, 0.65]]
    >>> evaluate_each(y, p, dataset="test").table("members")["auc"]
    [1.0, 0.75]
    """
    known = [*signature(evaluate).parameters, "each_label"]
    for name in (name for name in options if name not in known):
        raise TypeError(f"evaluate_each() has no keyword {name!r}.{nearest(name, known)}")
    typed = options | {"data": data, "scores": scores, "each": each, "member": members}
    given = {
        name: _as_pairs(v) if name in ROLES else v for name, v in typed.items() if v is not None
    }
    given = given if scores is None else _with_pair(given)
    merged = with_config(given)
    overview = report_of(merged | {"each_label": not merged.get("each")}, given)
    assert isinstance(overview, Overview)
    return overview


def _with_pair(given: dict[str, Any]) -> dict[str, Any]:
    """Join the labels and scores. With no columns to name, some options take arrays beside them."""
    others = {option: given[option] for option in _COLUMNS if is_column(given.get(option))}
    pair = Pair(given["data"], given["scores"], others)
    return given | {option: option for option in others} | {"data": pair}


def _as_pairs(data: Any) -> Any:
    """A tuple is labels and scores even if its labels are a table, with a column for each."""
    if isinstance(data, dict) and all(isinstance(own, tuple) for own in data.values()):
        return {name: _as_pairs(own) for name, own in data.items()}
    return Pair(*data) if isinstance(data, tuple) and len(data) == 2 and is_table(data[0]) else data


def report_of(
    given: Mapping[str, Any],
    typed: Mapping[str, Any],
    with_pages: bool = False,
    gated: bool = False,
) -> Report | Overview:
    """The report or overview for the options and data that were given, by their Python names.

    `typed` is the part of `given` that is not from a config file; a stop repeats it in the commands
    that it prints. A `gated` run is refused if it asks for nothing that could pass.
    """
    options = parse(given)
    for role in ROLES:
        named = (Given(f"{name}={role}", (name, role)) for name in named_datasets(given.get(role)))
        options = options.with_roles(named)
    sources = gather(given.get("data"), {role: given.get(role) for role in ROLES}, options)
    # Standard input may be redirected from a file, to which this path then leads.
    paths = ("/dev/stdin" if source.path == "-" else source.path for source in sources)
    inputs = [*configs_in(given), options.previous, *paths]
    shortened = partial(as_recorded, configs=configs_in(given))
    kept, own = [Path(path).absolute() for path in inputs if path], given.get("member", {})
    if own and not options.is_overview:
        raise RocReportError(
            "Members need an overview. Add ", Opt("each_label", True), " or ", Opt("each"), "."
        )
    result: Report | Overview
    try:
        if options.is_overview:
            record = overview_of(sources, options, own_options(own), shortened)
            result = Overview(record, kept, options.templates)
        else:
            run = run_of(sources, options, with_pages=with_pages, as_recorded=shortened)
            result = Report(run, kept, options.templates)
    except AmbiguousError as stop:
        raise with_commands(stop, Call(typed, sources, options)) from None
    if gated and result.verdict == "none":
        raise RocReportError(
            Opt("gate", True),
            " needs something to decide, and nothing was asked. Add a requirement, such as ",
            Opt("min_tpr", 0.9),
            ". A limit against a champion does not carry over once that has been replaced."
            if options.previous
            else ".",
        )
    return result
