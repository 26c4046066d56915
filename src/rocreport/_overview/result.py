"""An overview: its members' reports by name, and the ways to show them together."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rocreport._document.overview.tidy import metrics_over, tables_over
from rocreport._errors import RocReportError, listing, nearest
from rocreport._inputs.several.matrices import Matrix, by_model
from rocreport._options.parse import options_of
from rocreport._record.overview import OverviewRecord
from rocreport._record.stored import shown_from
from rocreport._report import Report
from rocreport._rule import Rule, rule_for
from rocreport._saving import FilePath, Savable, named
from rocreport._text.overview import Survey
from rocreport._text.run import Run
from rocreport._writers.terminal import overview_summary

if TYPE_CHECKING:
    from rocreport._writers.html import Pages


class NoReportError(RocReportError, KeyError):
    """As in any mapping, a name that has no report is a KeyError."""

    __str__ = RocReportError.__str__


class Overview(Savable, Mapping[str, Report]):
    """The result of `evaluate_each` or `overview`: a mapping of the members that have a report."""

    def __init__(
        self,
        record: OverviewRecord,
        inputs: Iterable[PurePath] = (),
        templates: str | None = None,
        stored_in: FilePath | None = None,
    ):
        super().__init__(record, inputs, templates, stored_in)
        self._overview = record
        records = {member.name: member.record for member in record.members if member.record}
        runs = {name: Run(own, options_of(own.settings)) for name, own in records.items()}
        self._survey = Survey(record, runs)

    def __getitem__(self, name: str) -> Report:
        if (run := self._survey.runs.get(str(name))) is not None:
            return Report(run, self._inputs, self._templates, self._stored_in)
        reasons = {member.name: member.reason for member in self._overview.members}
        if reason := reasons.get(str(name)):
            raise NoReportError(f"The member {name!r} has no report. {reason}")
        raise NoReportError(
            f"There is no member {name!r}.{nearest(str(name), reasons)} The members are "
            f"{listing([*reasons], 30)}."
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._survey.runs)

    def __len__(self) -> int:
        return len(self._survey.runs)

    @property
    def verdict(self) -> str:
        """The worst of the members' verdicts, or "none" if nothing was asked of any."""
        return self._overview.verdict.result

    def summary(self) -> str:
        """The verdict and a line for each member, as plain text."""
        with shown_from(self._stored_in):
            return overview_summary(self._survey)

    @property
    def table_names(self) -> list[str]:
        return list(tables_over(self._survey))

    def table(self, name: str) -> dict[str, list[Any]]:
        """A tidy table: "members", one of the overview's own, or any that the members have."""
        return named(tables_over(self._survey), name, "table").columns()

    def metrics(self) -> dict[str, float]:
        """Each member's main numbers under its name, and those that are about them all."""
        return metrics_over(self._survey)

    def failed_gates(self) -> list[dict[str, Any]]:
        """The members' findings whose codes were given as `fail_on`."""
        own = self.items() if self._overview.kind != "reports" else ()
        return [found | {"member": name} for name, r in own for found in r.failed_gates()]

    def predict(self, scores: Any) -> NDArray[np.bool]:
        """Which labels each case gets, with a column for each member, in the overview's order.

        `scores` are the serving model's, in the form that was evaluated. Raises `RocReportError`
        if a member has no single rule, or a rejected one.
        """
        record, names = self._overview, [member.name for member in self._overview.members]
        if record.model is None:
            raise RocReportError("These members have different cases. Use each one's rule().")
        matrix = Matrix.of(by_model(scores).get(record.model, scores))
        if matrix.names is None and not (
            record.by_position or names == [*map(str, range(len(names)))]
        ):
            raise RocReportError(
                f"The labels are known by name, so pass a table with the columns "
                f"{listing(names, 12)}."
            )
        flags = []
        for name, column in zip(names, matrix.ordered(names), strict=True):
            try:
                flags.append(self._rule_of(name).predict(column))
            except RocReportError as error:
                raise RocReportError(f"For the member {name!r}: ", error.message) from error
        return np.column_stack(flags)

    def _rule_of(self, name: str) -> Rule:
        """The member's one rule or, if nothing was asked of it, the example that is shown."""
        report, run = self[name], self._survey.runs[name]
        return rule_for(run, run.lead_rule) if run.lead_rule and not run.asked else report.rule()

    def _workbook(self) -> bytes:
        from rocreport._writers.workbook import overview_workbook

        return overview_workbook(self._survey)

    @cached_property
    def _document(self) -> "Pages":
        from rocreport._writers.html import OverviewDocument

        return OverviewDocument(self._survey, self._templates)

    def __repr__(self) -> str:
        return f"<rocreport.Overview of {[member.name for member in self._overview.members]}>"
