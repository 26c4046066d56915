"""A column of predicted classes, and the scores that are a confidence in it."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError, listing
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError
from rocreport._inputs.columns.scales import (
    Flags,
    Numbers,
    Scale,
    as_shares,
    correlation,
    is_share,
    ranking,
    scale_of,
    spread,
    stays_above_half,
    under_half,
)
from rocreport._inputs.contents import labels_in
from rocreport._inputs.labels import NEGATIVE, POSITIVE, UNLABELLED, Labels, label_key, naming
from rocreport._inputs.table import Table

Classes = NDArray[np.int8]

# A model's classes and its probabilities can come from different fits, and then nearly agree.
NEARLY = 0.97


class Beside(NamedTuple):
    """A column of classes other than the label's.

    `spelling` has its positive and its negative value, if it spells them unlike the label column.
    """

    name: str
    classes: Classes
    spelling: tuple[str, str] | None

    @property
    def is_named(self) -> bool:
        """Return whether the column's name suggests a predicted class."""
        says = names.says_prediction if self.spelling else names.says_predicted_class
        return says(self.name)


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
    """Return whether a column has two values, of which a rare one may come late."""
    could = 0 < len(labels_in(table.sample(column))) <= 2
    return could and len(labels_in(table.categories(column).values)) == 2


def is_cut_from(scores: Numbers, classes: Classes) -> bool:
    """Whether one threshold gives these classes. Rounded scores may tie on it."""
    high, low = (scores[(classes == side) & ~np.isnan(scores)] for side in (POSITIVE, NEGATIVE))
    return bool(len(high) and len(low) and high.min() >= low.max() and high.max() > low.min())


def as_scores(classes: Classes) -> Numbers:
    """Return 1 for each positive, 0 for each negative and NaN where there is no class."""
    return np.where(classes == UNLABELLED, np.nan, classes == POSITIVE)


def classes_beside(table: Table, column: int, labels: Labels) -> Beside | None:
    """Return a column's classes, or None if it does not hold two.

    If it spells them unlike the label column, the value that goes with positive labels is taken for
    the positive one.
    """
    if (classes := predicted_classes(table, column, labels)) is not None:
        return Beside(table.columns[column], classes, None)
    if not has_two_values(table, column):
        return None
    cells = table.categories(column)
    keys = [*map(label_key, cells.values)]
    yes, no = sorted(labels_in(cells.values))
    is_yes = np.isin(spread(cells.codes), [code for code, key in enumerate(keys) if key == yes])
    if correlation(is_yes, spread(labels.classes) == POSITIVE) < 0:
        yes, no = no, yes
    classes = cells.recoded(
        [{yes: POSITIVE, no: NEGATIVE}.get(k, UNLABELLED) for k in keys], np.int8
    )
    spelling = cells.values[keys.index(yes)], cells.values[keys.index(no)]
    return Beside(table.columns[column], classes, spelling)


def explains(scores: Numbers, shares: Numbers, classes: Classes) -> bool:
    """Return whether the classes are these scores cut at a threshold, or nearly so."""
    if NEGATIVE not in classes or is_cut_from(scores, classes):
        return True
    negatives = shares[spread(classes) == NEGATIVE]
    return (
        2 * under_half(negatives) > len(negatives)
        and ranking(scores, classes == POSITIVE) >= NEARLY
    )


def as_chance(
    table: Table, column: int, score: int, values: Numbers, labels: Labels
) -> tuple[Numbers, Flags]:
    """Turn each confidence in the predicted class into the chance of the positive class.

    Also return a mask of the rows that have no predicted class.
    """
    classes, name = predicted_classes(table, column, labels), table.columns[score]
    _check_two_classes(table, column, name, labels)
    if classes is None:
        raise _other_classes(table, column, labels)
    shares = as_shares(values, scale := scale_of(values))
    if not is_share(shares):
        row = int(((shares < 0) | (shares > 1)).argmax())
        raise RocReportError(
            f"{table.at(row, score)}: with ",
            Opt("predicted"),
            ", a score is a confidence from 0 to 1, from 0 to 100 or as a logarithm, the same in "
            f"every row, and this is {values[row]}.",
        )
    if NEGATIVE in classes and under_half(shares) and explains(values, spread(shares), classes):
        raise RocReportError(
            f"In {table.name}, {name!r} is low wherever the predicted class is negative, so it is "
            "the chance of a positive already. Leave out ",
            Opt("predicted"),
            ".",
        )
    # Logarithms to base 2 look like natural ones. Read as such, they fall well under a half.
    is_low = scale == "natural logarithm" and not stays_above_half(shares)
    if is_low or 2 * under_half(shares) > len(shares):
        raise RocReportError(
            f"In {table.name}, {name!r} read as a {scale} is often under one half, so it is no "
            "confidence in the predicted class. Leave out ",
            Opt("predicted"),
            ", or save the chance of the positive class.",
        )
    if scale != "share":
        table.notes.append(f"{name!r} is read as a {scale}")
    chances = np.where(classes == UNLABELLED, np.nan, shares).astype(shares.dtype)
    for side in (NEGATIVE, POSITIVE) if scale == "percentage" else (NEGATIVE,):
        chances[classes == side] = _chances(values[classes == side], scale, side)
    return chances, classes == UNLABELLED


def _check_two_classes(table: Table, column: int, score: str, labels: Labels) -> None:
    """Refuse the confidence of a model that chooses among more than two classes."""
    known = labels.keys | labels.aliases.keys()
    predicted = labels_in(table.categories(column).values)
    if (count := sum(bool({key, key.removeprefix("label_")} & known) for key in predicted)) > 2:
        raise RocReportError(
            f"In {table.name}, {table.columns[column]!r} has {count:,} classes. With more than "
            f"two, 1 - {score!r} is no class's chance, as the other classes share it. Save a "
            "column of probabilities for each class, and leave out ",
            Opt("predicted"),
            ".",
        )


def _chances(values: Numbers, scale: Scale, side: int) -> Numbers:
    """Return the chance of a positive, for confidences in the class `side`.

    The arithmetic is decimal, so that a confidence of 0.7 or 70 in the negative class gives exactly
    the float 0.3.
    """
    if scale == "natural logarithm":
        return np.abs(np.expm1(values.astype(np.float64)))
    distinct, index = np.unique(values, return_inverse=True)
    shares = (Decimal(str(value)).scaleb(-2 if scale == "percentage" else 0) for value in distinct)
    return np.array([float(share if side == POSITIVE else 1 - share) for share in shares])[index]


def _other_classes(table: Table, column: int, labels: Labels) -> RocReportError:
    cells = table.categories(column)
    beside = classes_beside(table, column, labels)
    if beside and beside.spelling and len(labels.keys) == 2:
        yes, no = beside.spelling
        return AmbiguousError(
            f"Column {beside.name!r} of {table.name} spells the classes differently from the true "
            "class.",
            (
                f"If {yes!r} is positive, as it seems",
                naming(labels.positive, labels.keys, (yes, no)),
            ),
            (f"If {no!r} is", naming(labels.positive, labels.keys, (no, yes))),
        )
    strays = [
        code for code, value in enumerate(cells.values) if labels.sides(labels_in([value])) is None
    ]
    row = cells.first_row(strays)
    return RocReportError(
        f"{table.at(row, column)}: {cells.values[cells.codes[row]][:60]!r} is none of the classes "
        f"{listing([*labels.positive, *labels.negative])}, which ",
        Opt("predicted"),
        " needs. Correct it, or name each class in both spellings with ",
        Opt("positive"),
        " and ",
        Opt("negative"),
        ".",
    )
