"""Opening each source as a table, before any of its columns is chosen."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from rocreport._inputs.formats.arrays import Pair, pair_table
from rocreport._inputs.formats.memory import frame_table, is_spark
from rocreport._inputs.sources import Source, prepare
from rocreport._inputs.spark.counting import Counted, counted_in_spark
from rocreport._inputs.table import Table
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_DATASETS, MOST_MODELS, check_limit

_log = logging.getLogger("rocreport")


class OpenTable(NamedTuple):
    table: Table
    #: Returns the hash, given the columns that were used: a table in memory hashes only those.
    sha256: Callable[[Iterable[int]], str]
    #: For a pair of arrays, the options that name its label and its scores.
    own_options: Mapping[str, Any] = {}


class Narrowed(NamedTuple):
    """One member's part of a Spark frame, and the options that name its label and its scores."""

    frame: Any
    own_options: Mapping[str, Any]

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)


#: Each source's table, in the order given. A Spark frame has None: it becomes a table only when it
#: is counted, and its columns must be chosen before that.
OpenTables = Mapping[Source, OpenTable | None]


@contextmanager
def open_tables(sources: Sequence[Source], options: Options) -> Iterator[OpenTables]:
    """Check the sources and open them. The tables can be read until the context ends."""
    sources = prepare(sources, options)
    check_limit(len({s.dataset for s in sources}), MOST_DATASETS, "datasets", "Give fewer.")
    check_limit(len({s.model for s in sources}), MOST_MODELS, "models", "Give fewer files.")
    with ExitStack() as stack:
        yield {s: None if is_spark(s.data) else _open(s, options, stack) for s in sources}


def count_in_spark(source: Source, options: Options) -> Counted:
    _log.info("Reading the table")
    if isinstance(part := source.data, Narrowed):
        source, options = replace(source, data=part.frame), replace(options, **part.own_options)
    return counted_in_spark(source, called(source), options)


def _open(source: Source, options: Options, stack: ExitStack) -> OpenTable:
    _log.info("Reading %s", source.path or "the table")
    if source.path is not None:
        from rocreport._inputs.formats.files import open_file

        encoded = replace(options, encoding=source.encoding or options.encoding)
        table, sha256 = open_file(source.path, source.short_path or source.path, encoded, stack)
        return OpenTable(table, lambda _: sha256())
    if isinstance(source.data, Pair):
        frame, named = pair_table(source.data, called(source), options)
        return OpenTable(frame, frame.sha256, {"label": named.label, "score": named.score})
    frame = frame_table(source.data, called(source))
    return OpenTable(frame, frame.sha256)


def called(source: Source) -> str:
    """Return what messages call a table that has no path."""
    return f"the {source.dataset or 'given'} table"
