"""The tidy tables as an Excel workbook, so that a reviewer can recompute the numbers."""

import io
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import xlsxwriter

from rocreport._document.overview.tidy import tables_over
from rocreport._document.tables.data import source_name, working_copy
from rocreport._document.tidy import Columns, named_tables
from rocreport._errors import RocReportError, visible
from rocreport._record.format import Record
from rocreport._record.overview import OverviewRecord
from rocreport._text.overview import Survey
from rocreport._text.run import Run

_MOST_ROWS, _MOST_CHARACTERS = 1_048_575, 32_767
_LINE, _WIDEST, _TALLEST = 15, 70, 409
_LOOKS: dict[str, dict[str, Any]] = {
    "text": {"text_wrap": True, "align": "left", "indent": 1},
    "text head": {"bold": True, "align": "left", "indent": 1},
    "number": {},
    "number head": {"bold": True, "align": "right"},
    "rate": {"num_format": "[>=0.001]0.0000;[<=-0.001]-0.0000;General"},
    "exact": {"num_format": "0.0" + "#" * 18},
    "digits": {"num_format": "@", "align": "right"},
}
# The columns that hold scores to compare with. Their last digit can change the counts.
_THRESHOLDS = ("threshold", "low", "high")


def workbook_of(run: Run) -> bytes:
    about = [("Positive class", run.say.positive), *_conventions(run)]
    return _workbook(run.record, about, named_tables(run))


def overview_workbook(survey: Survey) -> bytes:
    """The reports of an inventory each have conventions of their own."""
    about = [] if survey.record.kind == "reports" else _conventions(survey.first)
    tables = ((name, table.about, table.columns()) for name, table in tables_over(survey).items())
    return _workbook(survey.record, about, tables)


def _conventions(run: Run) -> list[tuple[str, str]]:
    about = [("Cost", _cost_formula(run))]
    prevalence = "Each dataset's own share of positives."
    if run.say.prevalence:
        prevalence = f"{run.say.prevalence}, in each column whose name starts with projected_, or "
        prevalence += "whose _basis column says so. Projected counts are per 100,000 cases."
    about += [("Prevalence", prevalence)]
    if run.say.weighted:
        about += [
            ("Weights", "tp, fp, fn and tn count rows. Rates follow from the weighted_ ones.")
        ]
    return about


def _workbook(
    record: Record | OverviewRecord,
    conventions: list[tuple[str, str]],
    tables: Iterable[tuple[str, str, Columns]],
) -> bytes:
    title, made = record.settings.title, record.provenance
    book = xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True})
    book.set_properties({"title": visible(title), "created": datetime.fromisoformat(made.time)})
    looks = {name: book.add_format(look | {"valign": "top"}) for name, look in _LOOKS.items()}
    about = [("Report", title), ("This file", working_copy(made))]
    about += [
        ("Input", f"{source_name(source)}, SHA-256 {source.sha256}") for source in made.inputs
    ]
    about += [("Command", made.command)]
    about += [("Columns", "An estimate has _se, _low and _high beside it. Rates are shares of 1.")]
    about += [("Thresholds", "Each is exact. One with over 15 digits, or an exponent, is text.")]
    about += conventions
    sheet = book.add_worksheet("about")
    sheet.set_column(0, 0, 18, looks["text head"])
    sheet.set_column(1, 1, 100, looks["text"])
    for row, cells in enumerate([*about, (), ("Sheet", "What it holds")]):
        for column, text in enumerate(cells):
            sheet.write_string(row, column, _fitted(text))
            sheet.set_row(row, min(_LINE * (1 + len(text) // 90), _TALLEST))
    for row, (name, topic, columns) in enumerate(tables, len(about) + 2):
        sheet.write_url(row, 0, f"internal:'{name}'!A1", string=name)
        sheet.write_string(row, 1, topic)
        _fill(book.add_worksheet(name), columns, looks)
    for sheet in book.worksheets():
        sheet.set_landscape()
        sheet.fit_to_pages(1 + (sheet.dim_colmax or 0) // 16, 0)
    book.close()
    return file.getvalue()


def _cost_formula(run: Run) -> str:
    plain = "alpha × (1 − p) × FPR + p × (1 − TPR)"
    formula = f"Per case: {plain}, for the prevalence p."
    if run.options.amount:
        positives = "weighted_positives" if run.say.weighted else "positives"
        missed = f"p × amount_missed / {positives}"
        formula = f"Per case: alpha × (1 − p) × FPR + {missed}, for the prevalence p."
    if run.options.youden:
        formula += f" For youden it is {plain}, with alpha = p / (1 − p)."
    return formula


def _fill(sheet: Any, columns: Columns, looks: dict[str, Any]) -> None:
    longest: dict[int, int] = {}
    for column, (name, values) in enumerate(columns.items()):
        if len(values) > _MOST_ROWS:
            raise RocReportError(
                f"The table {sheet.name} has {len(values):,} rows, which is more than a sheet "
                "holds. Write .json instead."
            )
        texts = [value for value in values if isinstance(value, str)]
        kind = "text" if texts else "number"
        is_rate = name not in (*_THRESHOLDS, "target") and float in map(type, values)
        width = max(len(name), 6, *(len(f"{v:.4f}" if is_rate and v else str(v)) for v in values))
        sheet.set_column(
            column, column, min(width, _WIDEST) + 3, looks["rate" if is_rate else kind]
        )
        sheet.write_string(0, column, name, looks[f"{kind} head"])
        for row, value in enumerate(values, 1):
            # `write` would take some texts for formulas or links.
            if isinstance(value, str):
                sheet.write_string(row, column, _fitted(value))
                longest[row] = max(longest.get(row, 0), len(value))
            elif value is not None and name in _THRESHOLDS:
                if "e" not in repr(value) and float(f"{value:.15g}") == value:
                    sheet.write_number(row, column, value, looks["exact"])
                else:
                    sheet.write_string(row, column, repr(value), looks["digits"])
            elif value is not None:
                sheet.write(row, column, value)
    for row, length in longest.items():
        if length > _WIDEST:
            sheet.set_row(row, min(_LINE * (2 + length // _WIDEST), _TALLEST))
    sheet.freeze_panes(1, 0)


def _fitted(text: str) -> str:
    """Return the text, or, if no cell holds that much, its start after a note that says so."""
    units = visible(text).encode("utf-16-le")  # Excel counts in these
    if len(units) <= 2 * _MOST_CHARACTERS:
        return visible(text)
    note = f"[Cut to fit a cell. The report's JSON has all {len(text):,} characters.] "
    return note + units[: 2 * (_MOST_CHARACTERS - len(note))].decode("utf-16-le", "ignore")
