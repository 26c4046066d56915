"""`evaluate`: predictions in, a report out."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from rocreport._config import DATA_KEYS, read_config
from rocreport._evaluation.assemble import record_of
from rocreport._inputs.sources import gather
from rocreport._report import FilePath, Report
from rocreport._settings import OPTIONS, ROLES, resolve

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
    options = {name: value for name, value in locals().items() if value is not None}
    if config is not None:
        stored = read_config(config)
        if any(key in options for key in DATA_KEYS):
            stored = {key: value for key, value in stored.items() if key not in DATA_KEYS}
        options = stored | options
    settings = resolve({name: value for name, value in options.items() if name in OPTIONS})
    sources = gather(options.get("data"), {name: options.get(name) for name in ROLES}, settings)
    inputs = [path for path in (config, *(source.path for source in sources)) if path is not None]
    return Report(record_of(sources, settings), inputs, settings.templates)
