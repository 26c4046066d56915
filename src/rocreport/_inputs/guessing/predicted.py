"""What a predicted class says about the columns beside it, judged by the values."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Message, Opt, RocReportError, Together, listing
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import labels_in
from rocreport._inputs.guessing.scales import (
    Numbers,
    as_confidences,
    is_high,
    is_share,
    ranking,
    spread,
)
from rocreport._inputs.labels import NEGATIVE, POSITIVE, UNLABELLED, Labels, label_key
from rocreport._inputs.table import Table

Classes = NDArray[np.int8]

# A model's classes and its probabilities can come from different fits, and then nearly agree.
NEARLY = 0.97
# With fewer rows than this, a pattern may well be luck.
_BEYOND_LUCK = 20


def predicted_classes(table: Table, column: int, labels: Labels) -> Classes | None:
    """Each row's class, if the column holds the labels' classes."""
    sampled = labels_in(table.sample(column))
    if not sampled or labels.sides(sampled) is None:
        return None
    cells = table.categories(column)
    if (sides := labels.sides(labels_in(cells.values))) is None:
        return None
    return cells.recoded([sides.get(label_key(v), UNLABELLED) for v in cells.values], np.int8)


def has_two_values(table: Table, column: int) -> bool:
    """A rare class may be absent from the first rows."""
    could = 0 < len(labels_in(table.sample(column))) <= 2
    return could and len(labels_in(table.categories(column).values)) == 2


def is_cut_from(scores: Numbers, classes: Classes) -> bool:
    """Whether one threshold gives these classes. Rounded scores may tie on it."""
    high, low = (scores[(classes == side) & ~np.isnan(scores)] for side in (POSITIVE, NEGATIVE))
    return bool(len(high) and len(low) and high.min() >= low.max() and high.max() > low.min())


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
        if max(fits.values()) >= NEARLY:
            return {c: s for c, s in scores.items() if fits[c] >= NEARLY or named or is_share(s)}
        suspects = {c: own for c, s in scores.items() if (own := as_confidences(s)) is not None}
        # Ages from 50 up are high too, but whole.
        if any(is_high(own) and (scores[c] % 1 > 0).any() for c, own in suspects.items()):
            continue
        name, others = table.columns[column], [table.columns[c] for c in scores]
        confidence = [
            Message(
                f" If {table.columns[c]!r} is the confidence in that class, add ",
                Together(Opt("predicted", name), Opt("score", table.columns[c])),
                ".",
            )
            for c in [*suspects][:2]
        ]
        raise RocReportError(
            f"In {table.name}, {name!r} is a predicted class, and no score explains it, so "
            f"{listing(others)} may be features. An ROC curve needs the scores behind it "
            "(predict_proba).",
            *confidence,
            " If one is a model all the same, add ",
            Opt("score", others[0]),
            "; to report on the classes, ",
            Opt("score", name),
            ".",
        )
    return scores


def check_not_predicted(
    table: Table, label: int, free: Iterable[int], labels: Labels, scores: dict[int, Numbers]
) -> None:
    """Refuse a guessed label that a score reproduces, if another column could be the truth."""
    if names.says_truth(table.columns[label]) or len(labels.classes) < _BEYOND_LUCK:
        return
    plain = [c for c in free if not names.says_output(table.columns[c])]
    for column in (c for c in scores if plain and _reproduces(scores[c], labels.classes)):
        if others := [table.columns[c] for c in plain if has_two_values(table, c)]:
            own = "" if labels.is_usual else Message(" with its own ", Opt("positive"))
            raise RocReportError(
                f"In {table.name}, {table.columns[label]!r} follows exactly from "
                f"{table.columns[column]!r}, so it may be the predicted class, and the true one "
                f"{listing(others, 8)}. Add ",
                Opt("label", others[0]),
                own,
                ", or ",
                Opt("label", table.columns[label]),
                " if that is the true class.",
            )


def _reproduces(scores: Numbers, classes: Classes) -> bool:
    """In either direction. A tie must have scores beyond it on both sides, as rounding leaves."""
    scores, classes = spread(scores), spread(classes)
    sides = [scores[(classes == side) & ~np.isnan(scores)] for side in (POSITIVE, NEGATIVE)]
    return all(map(len, sides)) and any(
        low.max() < high.min() or low.min() < low.max() == high.min() < high.max()
        for high, low in (sides, sides[::-1])
    )
