"""The tidy tables as an Excel workbook, for recomputing."""

import io
from datetime import datetime
from typing import Any

import xlsxwriter

from rocreport._document.tables.data import source_name, working_copy
from rocreport._document.tidy import Columns, tidy_tables
from rocreport._errors import RocReportError, visible
from rocreport._text.review import Review

_MOST_ROWS = 1_048_575


def workbook_of(run: Review) -> bytes:
    tables, made = tidy_tables(run), run.record.provenance
    book = xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True})
    book.set_properties(
        {"title": visible(run.options.title), "created": datetime.fromisoformat(made.time)}
    )
    bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True})
    about = [("Report", run.options.title), ("This file", working_copy(run))]
    about += [
        ("Input", f"{source_name(source)}, SHA-256 {source.sha256}") for source in made.inputs
    ]
    about += [("Positive class", run.say.positive)]
    about += [("Columns", "An estimate has _se, _low and _high beside it. Rates are shares of 1.")]
    if run.say.weighted:
        about += [
            ("Weights", "tp, fp, fn and tn count rows. Rates follow from the weighted_ ones.")
        ]
    sheet = book.add_worksheet("about")
    sheet.set_column(0, 0, 18, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 100, wrapped)
    for row, cells in enumerate([*about, (), ("Sheet", "What it holds")]):
        for column, text in enumerate(cells):
            sheet.write_string(row, column, visible(text))
    for row, (name, table) in enumerate(tables.items(), len(about) + 2):
        sheet.write_url(row, 0, f"internal:'{name}'!A1", string=name)
        sheet.write_string(row, 1, table.about)
        _fill(book.add_worksheet(name), table.columns(run), bold)
    book.close()
    return file.getvalue()


def _fill(sheet: Any, columns: Columns, bold: Any) -> None:
    for column, (name, values) in enumerate(columns.items()):
        if len(values) > _MOST_ROWS:
            raise RocReportError(
                f"The table {sheet.name} has {len(values):,} rows, which is more than a sheet "
                "holds. Write .json instead."
            )
        sheet.write_string(0, column, name, bold)
        for row, value in enumerate(values, 1):
            # `write` would take some texts for formulas or links.
            if isinstance(value, str):
                sheet.write_string(row, column, visible(value))
            elif value is not None:
                sheet.write(row, column, value)
        widths = (len(v) if isinstance(v, str) else min(len(str(v or 0)), 14) for v in values)
        sheet.set_column(column, column, min(max([len(name), *widths]), 70) + 3)
    sheet.freeze_panes(1, 0)
