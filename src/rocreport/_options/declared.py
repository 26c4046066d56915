"""Every option of `build`. Its flag, help, config key and parser all follow from one line here."""

from collections import Counter

# ruff: noqa: RUF009 (`_option` is `dataclasses.field`)
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from typing import Any, Self, get_args

from rocreport._options import values
from rocreport._options.metric_limits import Limit, parse_limit
from rocreport._options.sizes import Size
from rocreport._options.values import Exact, Given, Threshold, between, one_of
from rocreport._record.format import Audience, Paper, PeriodKind, Role, Settings

#: The groups of the help, in its order.
PURPOSES = {
    "criteria": "What to decide",
    "limits": "Your own limits",
    "review": "Against what is in use",
    "data": "Datasets and files",
    "columns": "Columns, where they are not found by themselves",
    "analysis": "Analysis",
    "document": "The document",
    "pipeline": "Pipelines",
}


@dataclass(frozen=True)
class Option:
    """`value` names the value in the help: empty for a switch, and ending in * if it repeats."""

    purpose: str
    value: str
    help: str
    parse: Callable[[str, str], Any] | None = None

    @property
    def repeats(self) -> bool:
        return self.value.endswith("*")


def _option(*declared: Any, default: Any = None) -> Any:
    option = Option(*declared)
    return field(default=() if option.repeats else default, metadata={"option": option})


_SHARE = between("0", "1")
_USUAL_GRID = 21


@dataclass(frozen=True)
class Options:
    """The options that shape a report, as typed values. `defaults` names those not given."""

    dataset: Role | None = _option("data", "ROLE", "Role of files with no prefix.", values.role)
    split: str | None = _option("data", "COLUMN", "The column that names each row's dataset.")
    role: tuple[Given[tuple[str, Role]], ...] = _option(
        "data", "VALUE=ROLE*", "The role of a split value or prefix.", values.named_role
    )
    each_label: bool = _option(
        "data", "", "An overview of each label or class.", values.switch, default=False
    )
    each: tuple[str, ...] = _option("data", "COLUMN*", "An overview of each of its values.")
    label: str | None = _option("columns", "COLUMN", "The true class.")
    positive: tuple[str, ...] = _option("columns", "VALUE*", "The positive label, if not 1 or yes.")
    negative: tuple[str, ...] = _option("columns", "VALUE*", "The negative label; others drop out.")
    score: tuple[str, ...] = _option("columns", "[NAME=]COLUMN*", "One model's scores.")
    predicted: str | None = _option(
        "columns", "COLUMN", "The class that a confidence score is for."
    )
    model_column: str | None = _option("columns", "COLUMN", "In a long table, each row's model.")
    id: str | None = _option("columns", "COLUMN", "Matches cases across files or long rows.")
    count: str | None = _option("columns", "COLUMN", "The number of cases that a row stands for.")
    class_counts: tuple[str, ...] = _option(
        "columns", "POSITIVES,NEGATIVES", "A column of counts for each class.", default=()
    )
    weight: str | None = _option(
        "columns", "COLUMN", "Sampling weights, such as 10 for one in ten."
    )
    cluster: str | None = _option("columns", "COLUMN", "Rows with one value are not independent.")
    ignore: tuple[str, ...] = _option("columns", "COLUMN*", "Read the table without this column.")
    lower_is_positive: tuple[str, ...] = _option("columns", "MODEL*", "It flags low scores.")
    drop_missing: bool = _option(
        "data", "", "Drop and count rows that lack a label or score.", values.switch, default=False
    )
    encoding: str | None = _option("data", "NAME", "If text is not UTF-8, such as cp1252.")
    sheet: str | None = _option("data", "NAME", "The sheet of a workbook.")
    columns: tuple[str, ...] = _option("data", "A,B", "Names, if there is no header.", default=())
    min_tpr: tuple[Exact, ...] = _option(
        "criteria", "X*", "Catch at least this share of the positives.", _SHARE
    )
    max_fpr: tuple[Exact, ...] = _option(
        "criteria", "X*", "Flag at most this share of the negatives.", _SHARE
    )
    min_precision: tuple[Exact, ...] = _option(
        "criteria", "X*", "At least this share of the alerts must be right.", _SHARE
    )
    max_flagged: tuple[Exact, ...] = _option(
        "criteria", "X*", "Flag at most this share of all cases.", _SHARE
    )
    alpha: tuple[Exact, ...] = _option(
        "criteria", "X*", "Minimise the cost X * FP + FN.", between("1e-12", "1e12")
    )
    youden: bool = _option("criteria", "", "Maximise TPR - FPR.", values.switch, default=False)
    threshold: tuple[Threshold, ...] = _option(
        "criteria",
        "[MODEL=]T*",
        "Review this threshold against the other criteria.",
        values.threshold,
    )
    margin: bool = _option(
        "analysis", "", "Thresholds sit right on their targets.", values.switch, default=True
    )
    amount: str | None = _option("review", "COLUMN", "What missing each positive costs.")
    zones: bool = _option(
        "review", "", "Two thresholds, with a zone of doubt between.", values.switch, default=False
    )
    require: tuple[Given[Limit], ...] = _option(
        "limits",
        "LIMIT*",
        'Fail unless it holds: "auc >= 0.8", "tpr >= 90% in each group".',
        parse_limit,
    )
    watch: tuple[Given[Limit], ...] = _option(
        "limits", "LIMIT*", 'Caution if it is crossed: "psi <= 0.1 in each period".', parse_limit
    )
    date: str | None = _option("limits", "COLUMN", "Each case's date, for results over time.")
    period: PeriodKind | None = _option(
        "limits", "NAME", "day, week, month, quarter or year.", one_of(*get_args(PeriodKind))
    )
    outcomes_until: str | None = _option(
        "limits", "DATE", "Later cases have no outcome yet.", values.day
    )
    grade: str | None = _option("limits", "COLUMN", "Each case's rating grade.")
    champion: str | None = _option("review", "MODEL", "It stays unless another clearly beats it.")
    previous: str | None = _option("review", "REPORT", "Review an earlier report's rules.")
    audience: Audience = _option(
        "analysis",
        "NAME",
        "clinical or credit: that field's words and tables.",
        one_of(*get_args(Audience)),
        default="general",
    )
    grid: Given[list[Decimal]] | None = _option(
        "analysis", "START:STOP:STEP", "Thresholds of the grid; or T1,T2,...", values.grid
    )
    decimals: int | None = _option(
        "analysis", "N", "Cut the scores down to N decimals.", values.decimals
    )
    choose_on: str | None = _option(
        "analysis", "DATASET", "The dataset that chooses the rules. Default: validation."
    )
    prevalence: Exact | None = _option(
        "analysis", "X", "The share of positives in use.", between("1e-12", "0.999999999999")
    )
    by: tuple[str, ...] = _option("analysis", "COLUMN*", "Measure each of its subgroups.")
    confidence: float = _option(
        "analysis", "X", "Of intervals and tests. Default: 0.95.", values.confidence, default=0.95
    )
    seed: int = _option("analysis", "N", "Of resampling. Default: 0.", values.whole, default=0)
    title: str = _option("document", "TEXT", "The report's title.", default="Classifier evaluation")
    author: str | None = _option("document", "TEXT", "Shown under the title.")
    note: tuple[str, ...] = _option("document", "TEXT*", "Shown under the title.")
    brief: bool = _option(
        "document", "", "The decision alone, in a few pages.", values.switch, default=False
    )
    paper: Paper = _option(
        "document", "a4|letter", "The PDF's page size.", one_of("a4", "letter"), default="a4"
    )
    templates: str | None = _option("document", "DIR", "A folder with report.html or style.css.")
    fail_on: tuple[str, ...] = _option("pipeline", "CODE*", "Exit 3 on this finding.")
    defaults: tuple[str, ...] = ()

    @property
    def roles(self) -> dict[str, Role]:
        return dict(given.value for given in self.role)

    @property
    def yardstick(self) -> str | None:
        """The champion, if a limit is against it. It is then no candidate itself."""
        is_against = any(given.value.against_champion for given in self.require)
        return self.champion if is_against else None

    @property
    def incumbent(self) -> str | None:
        """The champion, if it stays until a challenger beats it."""
        return None if self.yardstick else self.champion

    @property
    def is_overview(self) -> bool:
        return self.each_label or bool(self.each)

    @property
    def is_designed(self) -> bool:
        return bool(self.weight or self.cluster)

    def size(self, models: int, datasets: int, subgroups: int) -> Size:
        """Of the report that these options ask for, on such data."""
        searches = sum(len(v) if isinstance(v := getattr(self, n), tuple) else v for n in SEARCHES)
        grid = 2 + (len(self.grid.value) if self.grid else _USUAL_GRID)
        return Size(models, datasets, searches + self.most_thresholds, subgroups, grid)

    @property
    def most_thresholds(self) -> int:
        """Each model may have its own fixed thresholds, so those count per model."""
        owners = Counter(given.value[0] for given in self.threshold)
        return owners.pop(None, 0) + max(owners.values(), default=0)

    def with_roles(self, roles: Iterable[Given[tuple[str, Role]]]) -> Self:
        role = (*self.role, *roles)
        return replace(
            self, role=role, defaults=tuple(n for n in self.defaults if n != "role" or not role)
        )

    def recorded(self) -> Settings:
        return Settings(**{name: _as_text(value) for name, value in vars(self).items()})


def _as_text(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_as_text, value))
    return value.text if isinstance(value, Given) else value


OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(Options) if f.metadata}
#: The options that ask for a rule to be searched for.
SEARCHES = tuple(n for n, o in OPTIONS.items() if o.purpose == "criteria" and n != "threshold")
#: The options that change nothing in the report, and so are not in its record.
DELIVERY = {
    "output": Option(
        "document", "FILE*", "A .html (default), .pdf, .json, .docx, .xlsx or .md file."
    ),
    "figures": Option("document", "DIR", "Also save each figure there, as SVG, PNG and PDF."),
    "gate": Option("pipeline", "", "Write the report, then exit 3 unless its verdict is pass."),
    "config": Option("pipeline", "FILE*", "A TOML file with these options. Flags win."),
    "quiet": Option("pipeline", "", "Print only errors and failures."),
}
