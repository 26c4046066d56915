"""Stopping a run whose guessed label does not behave as the true class does."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rocreport._errors import Opt, listing
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError
from rocreport._inputs.columns.reading.predicted import (
    classes_beside,
)
from rocreport._inputs.columns.reading.schema import Values
from rocreport._inputs.columns.scales import (
    Flags,
    Numbers,
    ranking,
    rise,
    spread,
)
from rocreport._inputs.columns.stopping.cutoffs import CLEARLY, FEWEST_CASES, FEWEST_ROWS
from rocreport._inputs.labels import NEGATIVE, POSITIVE
from rocreport._inputs.table import Table

_POOR_AUC, _GOOD_AUC = 0.6, 0.8


def check_label(values: Values, scores: dict[int, Numbers], free: Sequence[int]) -> None:
    """Stop if the scores fit the label too well or not at all, and another column may be it."""
    table, classes = values.table, values.labels.classes
    label = table.columns[values.label]

    def fit(flags: Flags) -> float:
        return max(abs(ranking(own, flags) - 0.5) for own in scores.values()) + 0.5

    def is_reproduced(classes: np.ndarray) -> bool:
        return any(_reproduces(own, classes) for own in scores.values())

    plain = [c for c in free if not names.says_output(table.columns[c])]
    if len(classes) < FEWEST_ROWS or not plain:
        return
    is_copy = len(classes) >= FEWEST_CASES and is_reproduced(classes)
    besides = filter(None, (classes_beside(table, c, values.labels) for c in plain))
    if is_copy:
        how, others = "follows exactly from a score", [o.name for o in besides]
        others += [name for name in _predicted_by(table, scores, plain) if name not in others]
    elif any(_is_nearly_cut(own, classes) for own in scores.values()):
        how, others = "follows almost exactly from a score", _predicted_by(table, scores, plain)
    elif fit(classes == POSITIVE) < _POOR_AUC:
        # A column that a score reproduces is its predicted class.
        rivals = (o for o in besides if not is_reproduced(o.classes))
        how = "has little to do with the scores"
        others = [o.name for o in rivals if fit(o.classes == POSITIVE) >= _GOOD_AUC]
    else:
        return
    if others:
        raise AmbiguousError(
            f"In {table.name}, {label!r} {how}, so the true class may be {listing(others, 8)}.",
            *((f"If it is {name!r}", [Opt("label", name)]) for name in (*others[:8], label)),
        )


def _predicted_by(table: Table, scores: dict[int, Numbers], columns: Sequence[int]) -> list[str]:
    """Return the columns that a score clearly predicts, among those with mainly two values."""
    found = []
    for column in columns:
        counts = Counter(head := table.sample(column)).most_common()
        if len(counts) in (2, 3, 4) and sum(n for _, n in counts[:2]) >= 0.9 * len(head):
            cells = table.categories(column)
            flags = cells.codes == cells.codes[head.index(counts[1][0])]
            if any(abs(rise(own, flags)) > CLEARLY for own in scores.values()):
                found.append(table.columns[column])
    return found


def _is_nearly_cut(scores: Numbers, classes: np.ndarray) -> bool:
    """Return whether a threshold gives nearly all the classes, where the scores have no gap.

    A model that is really so good pulls the classes apart, and leaves few scores between them.
    """
    scores, flags = spread(scores), spread(classes) == POSITIVE
    scores, flags = scores[known := ~np.isnan(scores)], flags[known]
    rare = flags if 2 * np.count_nonzero(flags) < len(flags) else ~flags
    if (size := int(np.count_nonzero(rare))) < FEWEST_CASES:
        return False
    # The rarer class comes first.
    order = np.argsort(-scores if ranking(scores, rare) > 0.5 else scores, kind="stable")
    inside, before, after = scores[order[[size // 4, 3 * size // 4, 5 * size // 4]]]
    return bool(rare[order[:size]].mean() >= 0.9 and abs(after - before) < abs(before - inside))


def _reproduces(scores: Numbers, classes: np.ndarray) -> bool:
    """Return whether one threshold separates the classes. Rounded scores may tie on it."""
    scores, classes = spread(scores), spread(classes)
    sides = [scores[(classes == side) & ~np.isnan(scores)] for side in (POSITIVE, NEGATIVE)]
    return all(map(len, sides)) and any(
        low.max() < high.min() or low.min() < low.max() == high.min() < high.max()
        for high, low in (sides, sides[::-1])
    )
