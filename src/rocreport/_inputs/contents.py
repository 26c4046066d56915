"""What kind of column a sample of cells comes from."""

import re
from collections.abc import Collection, Sequence
from itertools import islice

from rocreport._inputs.labels import USUAL_PAIRS, label_key
from rocreport._inputs.numbers import looks_numeric
from rocreport._inputs.table import MISSING

_FOLD = re.compile(r"(?i)(fold|bootstrap|resample|repeat|slice)\D?\d")
_FRACTION = re.compile(r"[.,]0*[1-9]|[eE]-")


def labels_in(cells: Collection[str]) -> set[str]:
    return {label_key(cell) for cell in set(cells)} - MISSING


def could_be_classes(keys: set[str]) -> bool:
    """Return whether these are two values, or a usual pair and one stray word."""
    strays = (keys - set(pair) for pair in USUAL_PAIRS if keys > set(pair))
    return len(keys) == 2 or any(len(rest) == 1 and is_words([*rest]) for rest in strays)


def is_whole(cells: Collection[str]) -> bool:
    return not any(_FRACTION.search(cell) for cell in cells)


def is_serial(cells: Sequence[str]) -> bool:
    return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells) > 4


def is_row_number(cells: Sequence[str]) -> bool:
    """Return whether the cells are whole numbers with no repeat and no gap."""
    if not is_serial(cells) or max(map(len, cells)) > 30:
        return False
    return max(map(int, cells)) - min(map(int, cells)) < len(cells)


def is_numeric(cells: Collection[str]) -> bool:
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    majority = len(filled) // 2 + 1
    return len([*islice(filter(looks_numeric, filled), majority)]) == majority


def are_ids(cells: Sequence[str]) -> bool:
    """Whether the cells could tell cases apart, unlike one value throughout or `Fold01`."""
    return len(labels_in(cells)) > 1 and not _FOLD.match(cells[0])


def is_words(cells: Sequence[str]) -> bool:
    return not any(map(looks_numeric, cells)) and bool(labels_in(cells))
