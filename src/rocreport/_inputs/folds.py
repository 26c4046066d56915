"""Whether a dataset's scores are out-of-fold predictions."""

from collections.abc import Sequence

import numpy as np

from rocreport._inputs import names
from rocreport._inputs.blocks import Block


def is_out_of_fold(name: str, blocks: Sequence[Block]) -> bool:
    """Return whether the dataset is called `cv` or `oof`, or its rows come from several folds."""
    return name.casefold() in ("cv", "oof") or any(map(_has_folds, blocks))


def _has_folds(block: Block) -> bool:
    table = block.reading.table
    for column in (c for c in table.distinct() if names.says_fold(table.columns[c])):
        codes = table.categories(column).codes
        if np.ptp(codes if block.rows is None else codes[block.rows]):
            return True
    return False
