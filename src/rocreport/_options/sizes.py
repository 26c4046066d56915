"""The limits on the size of a run, and the checks that enforce them."""

from typing import NamedTuple

from rocreport._errors import Opt, Part, RocReportError, counted

MOST_MODELS = 24
MOST_MEMBERS = 200
MOST_GRID = 1001
MOST_TARGETS = 20
MOST_LIMITS = 40
MOST_PERIODS = 400
MOST_DATASETS = 12
MOST_GROUPS = 50
MOST_CASES = 10**15
MOST_COUNTED_WITH_AMOUNTS = 20_000_000
LONGEST_ROW = 2_000_000  # DuckDB's limit
#: Limits on products of the numbers above, which can be huge even if each is within its limit.
MOST_WORK, MOST_GRID_ROWS, MOST_PAGES = 50_000, 1_000_000, 200
MOST_SLICE_WORK = 250_000
# A rule is measured by about ten metrics, each as much work as one limit.
_METRICS = 10
# A whole dataset also gets paired tests, so it takes as much work as this many subgroups.
_WHOLE_DATASET = 10
_ROWS_ON_A_PAGE = 55


def check_limit(found: int, most: int, what: str, fix: Part) -> None:
    if found > most:
        raise RocReportError(f"There are {found:,} {what}; the limit is {most:,}. ", fix)


def check_members(members: int) -> None:
    check_limit(members, MOST_MEMBERS, "members", "Give fewer, or make several overviews.")


class Size(NamedTuple):
    """The numbers that multiply to give a report's size.

    `criteria` includes the fixed thresholds of the model that has the most.
    """

    models: int
    datasets: int
    criteria: int
    subgroups: int
    grid: int

    def check(self) -> None:
        """Refuse a report that would take too much work, or have too many grid rows."""
        curves = self.models * self.datasets
        work = curves * self.criteria * (self.subgroups + _WHOLE_DATASET)
        if work > MOST_WORK:
            raise RocReportError(
                f"This report is too large: {self._curves} × {counted(self.criteria, 'target')} × "
                f"({counted(self.subgroups, 'subgroup')} + {_WHOLE_DATASET}) is {work:,}, and the "
                f"limit is {MOST_WORK:,}. Give fewer of any of these: ",
                Opt("score"),
                ", datasets, targets or ",
                Opt("by"),
                ". Compare all the models first, and then review the best in depth.",
            )
        if (rows := curves * self.grid * (self.subgroups + 1)) > MOST_GRID_ROWS:
            raise RocReportError(
                f"This report is too large: {self._curves} × {counted(self.grid, 'grid row')} × "
                f"({counted(self.subgroups, 'subgroup')} + 1) is {rows:,}, and the limit is "
                f"{MOST_GRID_ROWS:,}. Give a shorter ",
                Opt("grid"),
                ", or fewer models, datasets or ",
                Opt("by"),
                ".",
            )

    def check_slices(self, slices: int, limits: int) -> None:
        """Refuse too much work on `slices`, the periods and grades of all the datasets together."""
        work = self.models * slices * (self.criteria + 1) * (limits + _METRICS)
        if work > MOST_SLICE_WORK:
            raise RocReportError(
                f"This report is too large: {counted(self.models, 'model')} × {slices:,} periods "
                f"and grades × ({counted(self.criteria, 'target')} + 1) × "
                f"({counted(limits, 'limit')} + {_METRICS}) is {work:,}, and the limit is "
                f"{MOST_SLICE_WORK:,}. Take a longer ",
                Opt("period"),
                ", or give fewer of any of these: ",
                Opt("score"),
                ", datasets, targets or limits.",
            )

    def check_pages(self, slices: int, limits: int) -> None:
        """Refuse a PDF or Word file that would have too many pages.

        The pages are estimated from the rows of the grid, criterion and subgroup tables, and
        of those for the `slices`: two tables for each model, and one for each limit.
        """
        each = self.models * (self.grid + 3) + self.criteria * (
            5 * self.models + 2 * self.subgroups + 10
        )
        rows = self.datasets * each + self.models * slices * (2 + limits)
        if (pages := rows // _ROWS_ON_A_PAGE) > MOST_PAGES:
            sliced = f"{slices:,} periods and grades, " if slices else ""
            raise RocReportError(
                f"With {self._curves}, {sliced}{counted(self.criteria, 'target')}, "
                f"{counted(self.subgroups, 'subgroup')} and {counted(self.grid, 'grid row')}, a "
                f"PDF or Word file would have about {pages:,} pages; the limit is {MOST_PAGES}. "
                "Give fewer of any of these, add ",
                Opt("brief", True),
                ", or write .html or .xlsx.",
            )

    @property
    def _curves(self) -> str:
        return f"{counted(self.models, 'model')} × {counted(self.datasets, 'dataset')}"
