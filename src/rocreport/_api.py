"""`evaluate`: predictions in, a report out."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from rocreport._evaluation.assemble import review_of
from rocreport._inputs.sources import gather
from rocreport._options.config import with_config
from rocreport._options.parse import parse
from rocreport._options.values import ROLES
from rocreport._report import FilePath, Report

Names: TypeAlias = str | Iterable[str]
Labels: TypeAlias = str | float | Iterable[str | float]
Number: TypeAlias = float | str | Decimal | Fraction
Numbers: TypeAlias = Number | Iterable[Number]


def evaluate(
    data: Any = None,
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
    model_column: str | None = None,
    id: str | None = None,
    count: str | None = None,
    lower_is_positive: Names | None = None,
    drop_missing: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Names | None = None,
    min_tpr: Numbers | None = None,
    max_fpr: Numbers | None = None,
    alpha: Numbers | None = None,
    threshold: Numbers | Mapping[str, Number] | None = None,
    grid: Numbers | None = None,
    choose_on: str | None = None,
    prevalence: Number | None = None,
    by: Names | None = None,
    confidence: Number | None = None,
    seed: int | None = None,
    title: str | None = None,
    author: str | None = None,
    note: Names | None = None,
    paper: str | None = None,
    templates: FilePath | None = None,
    fail_on: Names | None = None,
    config: FilePath | None = None,
) -> Report:
    """Evaluate one or more models' scores on one or more datasets.

    Data is a path, a list of paths, a pandas, Polars or Arrow table, or a mapping of columns. Give
    it as `data` with `dataset` or `split`, or under its role. The other keywords are the options
    of `rocreport build`; one that repeats there takes a value or a list here, and None means "not
    given". Nothing is drawn or written until `Report.save`. Bad input raises `RocReportError`.

    >>> table = {"y": [1, 1, 0, 1, 0], "forest": [0.9, 0.8, 0.7, 0.4, 0.1]}
    >>> record = evaluate(table, dataset="test", label="y", min_tpr=0.6).to_dict()
    >>> record["operating_points"][0]["point"]
    {'rule': 'at_least', 'threshold': 0.8, 'tp': 2, 'fp': 0, 'fn': 1, 'tn': 2}
    """
    return report_of(with_config({k: v for k, v in locals().items() if v is not None}))


def report_of(given: Mapping[str, Any]) -> Report:
    """The report for the options and data that were given, by their Python names."""
    options = parse(given)
    sources = gather(given.get("data"), {role: given.get(role) for role in ROLES}, options)
    inputs = [given.get("config"), *(source.path for source in sources)]
    return Report(review_of(sources, options), filter(None, inputs), options.templates)
