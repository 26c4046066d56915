"""What a predicted class says about the columns beside it, judged by the values."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError, listing
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import labels_in
from rocreport._inputs.guessing.doubts import Doubt
from rocreport._inputs.labels import NEGATIVE, POSITIVE, UNLABELLED, USUAL_PAIRS, Labels, label_key
from rocreport._inputs.table import MISSING, SAMPLED_ROWS, Table

Numbers = NDArray[np.floating[Any]]
Flags = NDArray[np.bool]

# A model's classes and its probabilities can come from different fits, and then nearly agree.
_NEARLY = 0.97
_MOST_ROWS = 100_000
# With fewer rows than this, a pattern may well be luck.
_BEYOND_LUCK = 20


def predicted_classes(table: Table, column: int, labels: Labels) -> NDArray[np.int8] | None:
    """Each row's class, if the column holds the labels' classes. `LABEL_1` and `True` are 1."""
    sides = dict.fromkeys(MISSING, UNLABELLED)
    for side, values in ((POSITIVE, labels.positive), (NEGATIVE, labels.negative)):
        for key in map(label_key, values):
            alike = next((s for s in zip(*USUAL_PAIRS, strict=True) if key in s), ())
            sides = dict.fromkeys(alike, side) | sides | {key: side}

    def side_of(cell: str) -> int | None:
        return sides.get(label_key(cell), sides.get(label_key(cell).removeprefix("label_")))

    if None in map(side_of, set(table.sample(column))) or not labels_in(table.sample(column)):
        return None
    cells = table.categories(column)
    classes = [side for side in map(side_of, cells.values) if side is not None]
    return cells.recoded(classes, np.int8) if len(classes) == len(cells.values) else None


def ranking(scores: Numbers, flags: Flags) -> float:
    """The AUC of the scores for the flags, on a spread of the rows; 1/2 if that is undefined."""
    step = len(scores) // _MOST_ROWS + 1
    scores, flags = scores[::step], flags[::step]
    high, low = (np.sort(scores[side & ~np.isnan(scores)]) for side in (flags, ~flags))
    below = (low.searchsorted(high, "left") + low.searchsorted(high, "right")).sum()
    return float(below / (2 * len(high) * len(low))) if len(high) and len(low) else 0.5


def _is_cut_from(scores: Numbers, classes: NDArray[np.int8]) -> bool:
    """Whether one threshold gives these classes. Rounded scores may tie on it."""
    high, low = (scores[(classes == side) & ~np.isnan(scores)] for side in (POSITIVE, NEGATIVE))
    return bool(len(high) and len(low) and high.min() >= low.max() and high.max() > low.min())


def is_share(scores: Numbers) -> bool:
    return not any(((part < 0) | (part > 1)).any() for part in (scores[:SAMPLED_ROWS], scores))


def _could_be_confidence(scores: Numbers) -> bool:
    def within(low: float, high: float) -> bool:
        return not any(((s < low) | (s > high)).any() for s in (scores[:SAMPLED_ROWS], scores))

    return within(0.5, 1) or within(50, 100)


def without_features(
    table: Table, scores: dict[int, Numbers], free: Iterable[int], labels: Labels, named: bool
) -> dict[int, Numbers]:
    """Beside a predicted class, a candidate is a model if it explains it or is a probability.

    If none explains it, they are all features, unless they are probabilities `named` as scores.
    """
    for column in (c for c in free if c not in scores and names.says_prediction(table.columns[c])):
        if all(map(is_share, scores.values())) and named:
            break
        classes = predicted_classes(table, column, labels)
        if classes is None or not {POSITIVE, NEGATIVE} <= set(np.unique(classes).tolist()):
            continue
        fits = {c: abs(ranking(s, classes == POSITIVE) - 0.5) + 0.5 for c, s in scores.items()}
        if max(fits.values()) >= _NEARLY:
            return {c: s for c, s in scores.items() if fits[c] >= _NEARLY or named or is_share(s)}
        if not any(is_share(s) and _could_be_confidence(s) for s in scores.values()):
            others = [table.columns[c] for c in scores]
            raise RocReportError(
                f"In {table.name}, {table.columns[column]!r} is a predicted class, and no score "
                f"explains it, so {listing(others)} may be features. An ROC curve needs the scores "
                f"behind it (predict_proba). If one is a model all the same, add --score "
                f"{others[0]!r}; to report on the classes, --score {table.columns[column]!r}."
            )
    return scores


def doubt_of_confidence(
    table: Table, label: int, scores: dict[int, Numbers], free: Sequence[int], labels: Labels
) -> Doubt | None:
    """A score that is never under 0.5, and does not explain the predicted class beside it.

    Where the score is a confidence, it rises with the truth among the predicted positives and
    falls with it among the predicted negatives.
    """
    truth = labels.classes == POSITIVE
    for (score, values), column in product(_suspects(scores), free):
        classes, name = predicted_classes(table, column, labels), table.columns[column]
        if classes is None or NEGATIVE not in classes:
            continue
        if any(_is_cut_from(other, classes) for other in scores.values()):
            continue
        named, flags = names.says_predicted_class(name), classes == POSITIVE
        rises, falls = (ranking(values[side], truth[side]) for side in (flags, ~flags))
        turns = falls < 0.5 <= rises and (named or np.mean(flags == truth) > 0.6)
        if named or turns:
            fix = f"If it is, add --predicted {name!r}"
            if not named:
                true = table.columns[label]
                fix = (
                    f"Add --label {name!r} --predicted {true!r} if {name!r} is the true class, or "
                )
                fix += f"--label {true!r} --predicted {name!r} if {true!r} is"
            text = (
                f"Column {table.columns[score]!r} is never under one half, and looks like the "
                f"confidence in a predicted class, not the chance of a positive. {fix}"
            )
            return Doubt(text, "sure" if turns and (named or len(truth) > 100) else "likely")
    return None


def _suspects(scores: dict[int, Numbers]) -> list[tuple[int, Numbers]]:
    return [(column, values) for column, values in scores.items() if _could_be_confidence(values)]


def check_not_predicted(
    table: Table, label: int, free: Iterable[int], labels: Labels, scores: dict[int, Numbers]
) -> None:
    """Refuse a guessed label that a score reproduces, if another column could be the truth."""
    if names.says_truth(table.columns[label]) or len(labels.classes) < _BEYOND_LUCK:
        return
    plain = (c for c in free if not names.says_output(table.columns[c]))
    others = [table.columns[c] for c in plain if len(labels_in(table.sample(c))) == 2]
    for column, values in scores.items() if others else ():
        if ranking(values, labels.classes == POSITIVE) == 1:
            raise RocReportError(
                f"In {table.name}, {table.columns[label]!r} follows exactly from "
                f"{table.columns[column]!r}, so it may be the predicted class, and the true one "
                f"{listing(others, 8)}. Add --label {others[0]!r}, or --label "
                f"{table.columns[label]!r} if that is the true class."
            )


def as_chance(table: Table, column: int, score: int, values: Numbers, labels: Labels) -> Numbers:
    """A confidence in the predicted class, as the chance of the positive class."""
    classes, name = predicted_classes(table, column, labels), table.columns[score]
    if classes is None:
        raise RocReportError(
            f"--predicted needs a column of the classes {listing([*labels.positive])} and "
            f"{listing([*labels.negative])} alone, and {table.columns[column]!r} of {table.name} "
            f"has {listing(table.categories(column).values, 5)}."
        )
    if not is_share(values):
        row = int(((values < 0) | (values > 1)).argmax())
        raise RocReportError(
            f"{table.at(row, score)}: with --predicted, a score is a confidence from 0 to 1, and "
            f"this is {values[row]}."
        )
    if _is_cut_from(values, classes) and (values < 0.5).any():
        raise RocReportError(
            f"In {table.name}, {name!r} is low wherever the predicted class is negative, so it is "
            "the chance of a positive already. Leave out --predicted."
        )
    chances = np.where(classes == UNLABELLED, np.nan, values).astype(values.dtype)
    chances[classes == NEGATIVE] = _complement(values[classes == NEGATIVE])
    return chances


def _complement(values: Numbers) -> Numbers:
    """One minus each value in decimal, so that 0.7 gives the very float that 0.3 is."""
    distinct, index = np.unique(values, return_inverse=True)
    return np.array([float(1 - Decimal(str(value))) for value in distinct], values.dtype)[index]
