"""Matching the cases of several blocks of one dataset: by id, by position, or not at all."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocreport._errors import COLUMN, Message, Opt, Part, RocReportError, counted, listing
from rocreport._inputs.blocks import Block, Vocabulary
from rocreport._inputs.labels import NEGATIVE, POSITIVE
from rocreport._record.format import Pairing

_PARTS = Message(
    "Each file of a dataset is a model. If these are parts of one table, join them first; if "
    "they are two test sets, write test=FILE later=FILE ",
    Opt("role", "later=test", bare=True),
    ".",
)
_NEVER_A_SUBSET = "Every model must score the same cases: add the missing ones, or remove them all."


def align(blocks: Sequence[Block], vocabulary: Vocabulary) -> tuple[list[Block], Pairing]:
    """Return the blocks with their rows in the same order, and how the rows were matched."""
    for block in blocks:
        _check_unique(block, vocabulary)
    first, *others = blocks
    if not others:
        return [first], "rows"
    if first.ids is not None:
        aligned = [first, *(_in_order_of(first, other, vocabulary) for other in others)]
        _check_agreement(aligned, "The same id must be the same case everywhere.")
        return aligned, "id"
    if first.counts is not None or all(_is_sorted(block, [slice(None)]) for block in blocks):
        return list(blocks), "none"
    parts = "" if first.reading is others[0].reading else Message(" ", _PARTS)
    for other in others:
        if len(other.classes) != len(first.classes):
            raise RocReportError(
                f"{first.origin} has {len(first.classes):,} rows and {other.origin} has "
                f"{len(other.classes):,}. {_NEVER_A_SUBSET} ",
                Opt("id", COLUMN),
                " shows which differ. If the files are different datasets, write validation=FILE "
                "test=FILE.",
                parts,
            )
    fix = Message(
        "Rows are matched by position; to match them by id, add ", Opt("id", COLUMN), ".", parts
    )
    _check_agreement(blocks, fix)
    classes = [first.classes == side for side in (POSITIVE, NEGATIVE)]
    return list(blocks), "none" if any(_is_sorted(b, classes) for b in blocks) else "position"


def _check_unique(block: Block, vocabulary: Vocabulary) -> None:
    if block.ids is None:
        return
    repeats = np.bincount(block.ids)[block.ids] > 1
    if repeats.any():
        repeated = block.ids[repeats.argmax()]
        once, again = np.flatnonzero(block.ids == repeated)[:2].tolist()
        raise RocReportError(
            f"In {block.origin}, the id {list(vocabulary.ids)[repeated]!r} is on "
            f"{block.place(once)} and again on {block.place(again)}; {repeats.sum():,} rows share "
            "an id. Remove the repeats; or add ",
            Opt("model_column"),
            " if each model has its own rows; or, for repeats of a case, name that column with ",
            Opt("cluster"),
            " instead.",
        )


def _in_order_of(first: Block, other: Block, vocabulary: Vocabulary) -> Block:
    """Return `other` with its rows in the order of the ids in `first`, or refuse if ids differ."""
    assert first.ids is not None and other.ids is not None
    position = np.full(len(vocabulary.ids), -1)
    position[other.ids] = np.arange(len(other.ids))
    index = position[first.ids]
    if len(first.ids) == len(other.ids) and (index >= 0).all():
        return other.take(index)
    names = list(vocabulary.ids)
    gaps = [
        f"{counted(len(lacking), 'id')} of {has.origin} "
        f"({listing([names[code] for code in lacking.tolist()], 5)}) "
        f"{'are' if len(lacking) > 1 else 'is'} not in {lacks.origin}"
        for has, lacks, lacking in (
            (first, other, first.ids[index < 0]),
            (other, first, np.setdiff1d(other.ids, first.ids)),
        )
        if len(lacking)
    ]
    parts = "" if first.reading is other.reading else Message(" ", _PARTS)
    raise RocReportError(f"{'; '.join(gaps)}. {_NEVER_A_SUBSET}", parts)


def _check_agreement(blocks: Sequence[Block], fix: Part) -> None:
    """Refuse blocks whose matched rows differ in anything but their scores."""
    first, *others = blocks
    for other in others:
        by_values = Message(Opt("by"), " values")
        columns: list[tuple[Part, Any, Any]] = [
            ("labels", first.classes, other.classes),
            ("counts", first.counts, other.counts),
            *(
                (f"{r}s", _filled(own), _filled(other.values[r]))
                for r, own in first.values.items()
                if r in other.values
            ),
            *((by_values, *pair) for pair in zip(first.groups, other.groups, strict=True)),
        ]
        for what, mine, theirs in columns:
            if len(differing := np.flatnonzero(np.asarray(mine != theirs))):
                at = int(differing[0])
                raise RocReportError(
                    "The ",
                    what,
                    f" disagree in {len(differing):,} of {len(first.classes):,} rows, first "
                    f"between {first.origin}, {first.place(at)} and {other.origin}, "
                    f"{other.place(at)}. ",
                    fix,
                )


def _filled(values: Any) -> Any:
    """Return the values in a form in which two missing ones are equal."""
    return np.nan_to_num(values, nan=-np.inf)


def _is_sorted(block: Block, parts: Sequence[Any]) -> bool:
    """Return whether the given parts of the rows are all sorted by one of the scores.

    If so, a row's position does not tell which case it is, so it cannot be used to match rows.
    """
    for scores in block.scores.values():
        runs = [scores[part] for part in parts]
        rises = any((run[1:] > run[:-1]).any() for run in runs)
        if rises != any((run[1:] < run[:-1]).any() for run in runs):
            return True
    return False
