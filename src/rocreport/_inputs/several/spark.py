"""A Spark frame's members. Each is a narrower frame, which Spark counts as it does any other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import and_, or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError, listing
from rocreport._inputs import pairing
from rocreport._inputs.formats.memory import MemoryTable
from rocreport._inputs.opening import Narrowed, called
from rocreport._inputs.several.parts import Shared
from rocreport._inputs.sources import Source
from rocreport._inputs.spark.columns import NOT_A_NUMBER, by_position, collected, plain_cells
from rocreport._inputs.table import SAMPLED_ROWS, Column, no_rows
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MEMBERS

_NESTED = ("array", "map", "struct", "vector")


class OpenedFrame:
    """A frame, with a small `table` from which its members are found. No count comes from that.

    With `each`, the table has a row for each combination of those columns' values. Otherwise it
    has the frame's first rows.
    """

    def __init__(self, source: Source, options: Options):
        self.source, self._name, self._ignored = source, called(source), options.ignore
        self._frame, self._types = by_position(source.data), [k for _, k in source.data.dtypes]
        header = self._table_of({})
        self._each = [header.find(name, "each") for name in options.each]
        self._cells = self._distinct(self._each) if self._each else self._first(header.distinct())
        self.table = self._table_of(self._cells)
        self.columns = [Column(n, self.table, at, at) for at, n in enumerate(self.table.columns)]
        if not self._each:
            self._check_has_scores(header.distinct())

    def with_every_value(self, column: Column) -> Column:
        """The column with each of its values once, since the first rows may lack a rare class."""
        return column._replace(table=self._table_of(self._distinct([column.at])))

    def part(
        self, columns: Sequence[Column], rows: NDArray[np.intp] | None = None, **own: Any
    ) -> tuple[Source, None]:
        """These columns of the cases that have the `each` values of any of the table's `rows`."""
        frame = self._frame
        if rows is not None:
            frame = frame.selectExpr("*", *(f"{self._value(at)} AS e{at}" for at in self._each))
            tests = ([frame[f"e{at}"] == self._cells[at][row] for at in self._each] for row in rows)
            frame = frame.where(reduce(or_, (reduce(and_, test) for test in tests)))
        frame = frame.selectExpr(*(f"c{c.at}" for c in columns)).toDF(*(c.name for c in columns))
        return replace(self.source, data=Narrowed(frame, own)), None

    def _value(self, at: int) -> str:
        """SQL for a column's cells in full, as they are to be told apart."""
        plain = f"c{at}"
        return plain if plain_cells(plain, self._types[at]) == plain else f"CAST({plain} AS STRING)"

    def _first(self, places: Sequence[int]) -> dict[int, list[Any]]:
        """The first cells of these columns. Text that holds a list or a mapping is hidden."""
        shown = self._frame.selectExpr(*(plain_cells(f"c{at}", self._types[at]) for at in places))
        return {
            at: [
                NOT_A_NUMBER if str(cell).lstrip().startswith(("[", "{")) else cell for cell in own
            ]
            for at, own in self._collected(shown, places).items()
        }

    def _distinct(self, places: Sequence[int]) -> dict[int, list[Any]]:
        values = self._frame.selectExpr(*(f"{self._value(at)} AS e{at}" for at in places))
        cells = self._collected(values.distinct(), places)
        if len(cells[places[0]]) == SAMPLED_ROWS:
            raise RocReportError(
                f"{self._name} has at least {SAMPLED_ROWS:,} different values in "
                f"{listing([self.source.data.columns[at] for at in places])}, and an overview has "
                f"at most {MOST_MEMBERS} members. Give fewer, or make several overviews."
            )
        return cells

    def _collected(self, frame: Any, places: Sequence[int]) -> dict[int, list[Any]]:
        rows = collected(lambda: frame.limit(SAMPLED_ROWS), self._name)
        if not rows:
            raise no_rows(self._name)
        return {at: [row[index] for row in rows] for index, at in enumerate(places)}

    def _table_of(self, cells: dict[int, list[Any]]) -> Shared:
        """A table with all the frame's columns. Those that are not in `cells` have no rows."""
        columns = [(name, cells.get(at, [])) for at, name in enumerate(self.source.data.columns)]
        table = Shared(MemoryTable(self._name, "spark", columns, lambda _: "one of its rows"))
        table.ignore(self._ignored)
        return table

    def _check_has_scores(self, places: Sequence[int]) -> None:
        """Refuse a frame whose scores can only be inside its cells."""
        columns = [self.columns[at] for at in places]
        nested = [
            column.name
            for column in columns
            if self._types[column.at].startswith(_NESTED)
            or (self._types[column.at] == "string" and NOT_A_NUMBER in column.sample)
        ]
        if nested and not any(map(pairing.is_score, columns)):
            raise RocReportError(
                f"In {self._name}, the cells of {listing(nested)} hold several values, which an "
                "overview does not unpack in Spark. Select a column for each label's or class's "
                "score, named as in spam_score."
            )
