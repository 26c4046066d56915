"""A report: one record, and the ways to show it."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import msgspec

from rocreport._document.figures.second_process import figures_for
from rocreport._document.tidy import metrics_of, tidy_tables
from rocreport._record.format import Record
from rocreport._record.stored import shown_from
from rocreport._rule import Rule, rule_for, the_rule
from rocreport._saving import FilePath, Savable, named
from rocreport._text.run import Run
from rocreport._writers.terminal import summary

if TYPE_CHECKING:
    from rocreport._writers.html import Pages


class Report(Savable):
    """The result of `evaluate` or `load`. It does not change once it is made."""

    def __init__(
        self,
        run: Run,
        inputs: Iterable[PurePath] = (),
        templates: str | None = None,
        stored_in: FilePath | None = None,
    ):
        super().__init__(run.record, inputs, templates, stored_in)
        self._run = run

    def summary(self) -> str:
        """What was read, the decision and the warnings, as plain text."""
        with shown_from(self._stored_in):
            return summary(self._run)

    @property
    def verdict(self) -> str | None:
        """The result: "pass", "caution" or "fail", or "none" if nothing was asked.

        It is None for a report of a release before 2.0.0, which had no verdict.
        """
        return self._record.verdict.result if self._record.verdict else None

    @property
    def recommendations(self) -> list[Rule]:
        """Every recommendation, rejected ones too."""
        return [rule_for(self._run, advice) for advice in self._run.recommendations]

    def rule(
        self, *, model: str | None = None, chosen_on: str | None = None, **criterion: Any
    ) -> Rule:
        """The rule to deploy: the only recommendation, or the one for `min_tpr=0.95` or the like.

        Raises `RocReportError` if that rule is rejected, or if several fit.
        """
        return the_rule(self._run, model, chosen_on, criterion)

    @property
    def table_names(self) -> list[str]:
        return list(tidy_tables(self._run))

    def table(self, name: str) -> dict[str, list[Any]]:
        """A tidy table, as equal lists by column name. `pandas.DataFrame` takes it."""
        return named(tidy_tables(self._run), name, "table").columns(self._run)

    def metrics(self) -> dict[str, float]:
        """The main numbers, under keys that experiment trackers accept."""
        return metrics_of(self._run)

    def failed_gates(self) -> list[dict[str, Any]]:
        """The findings whose codes were given as `fail_on`."""
        gates = self._record.settings.fail_on
        return [msgspec.to_builtins(f) for f in self._run.record.findings if f.code in gates]

    def _check_pages(self) -> None:
        record, options = self._run.record, self._run.options
        if not options.brief:
            subgroups = {result.subgroup for result in record.results} - {None}
            size = options.size(len(record.models), len(record.datasets), len(subgroups))
            grades = {table.dataset: table.grades for table in record.grades}
            slices = len(record.periods) + sum(map(len, grades.values()))
            size.check_pages(slices, len(options.require) + len(options.watch))

    def _workbook(self) -> bytes:
        from rocreport._writers.workbook import workbook_of

        return workbook_of(self._run)

    @cached_property
    def _document(self) -> "Pages":
        figures = figures_for(self._run)
        from rocreport._writers.html import Document

        return Document(self._run, self._templates, figures)

    def __repr__(self) -> str:
        datasets = [dataset.name for dataset in self._run.record.datasets]
        return f"<rocreport.Report of {list(self._run.models)} on {datasets}>"


def record_and_inputs(report: Report) -> tuple[Record, list[PurePath]]:
    """What an overview takes from a report: its record, and the files that it rests on."""
    return report._run.record, report._inputs
