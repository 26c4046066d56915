"""A confidence in the predicted class: telling it from a score, and turning it into one."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import sqrt
from typing import NamedTuple, Self

import numpy as np

from rocreport._errors import COLUMN, Message, Opt, RocReportError, Together, listing
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import labels_in
from rocreport._inputs.guessing.doubts import Doubt, Weight
from rocreport._inputs.guessing.predicted import (
    NEARLY,
    Classes,
    has_two_values,
    is_cut_from,
    predicted_classes,
)
from rocreport._inputs.guessing.scales import (
    Flags,
    Numbers,
    Scale,
    as_confidences,
    as_shares,
    correlation,
    is_high,
    is_share,
    ranking,
    rise,
    scale_of,
    spread,
    under_half,
)
from rocreport._inputs.labels import NEGATIVE, POSITIVE, UNLABELLED, Labels, label_key, naming
from rocreport._inputs.table import Table
from rocreport._options.declared import Options

# In standard errors.
_CLEARLY = 3
_GOOD_AUC, _UNSURE = 0.7, 0.55
_FEWEST_ROWS, _FEWEST_UNSURE = 10, 5


class _Beside(NamedTuple):
    """A column of classes. `spelling` is its positive and negative value, if not the labels'."""

    name: str
    classes: Classes
    spelling: tuple[str, str] | None

    @property
    def is_named(self) -> bool:
        says = names.says_prediction if self.spelling else names.says_predicted_class
        return says(self.name)


class _Turn(NamedTuple):
    """How shares rise with the truth among the predicted positives and negatives.

    A score rises in both. A confidence falls among the negatives, and `gains` by being turned.
    """

    above: float
    below: float
    gains: bool

    @classmethod
    def of(cls, shares: Numbers, truth: Flags, flags: Flags) -> Self:
        above, below = (rise(shares[side], truth[side]) for side in (flags, ~flags))
        return cls(above, below, ranking(_turned(shares, flags), truth) > ranking(shares, truth))

    @property
    def is_clear(self) -> bool:
        return self.below < -_CLEARLY and self.above >= 0 and self.gains


def doubts_of_confidence(
    table: Table,
    label: int,
    scores: dict[int, Numbers],
    free: Sequence[int],
    labels: Labels,
    options: Options,
) -> Iterator[Doubt]:
    """Scores that may be a confidence in one of the `free` columns, or in one that is absent."""
    truth = spread(labels.classes) == POSITIVE
    for score, values in scores.items():
        if (shares := as_confidences(values)) is None:
            continue
        high, name = is_high(shares), table.columns[score]
        text = f"Column {name!r} looks like the confidence in a predicted class, not the chance of "
        text += "a positive"
        columns = (c for c in free if high or names.says_predicted_class(table.columns[c]))
        # Low scores for positives cannot be told from a confidence, so the user is believed.
        is_explained = bool(options.lower_is_positive)
        for beside in filter(None, (_beside(table, column, labels) for column in columns)):
            if _explains(values, shares, beside.classes):
                is_explained |= beside.is_named and ranking(shares, truth) >= 0.5
            elif any(is_cut_from(other, beside.classes) for other in scores.values()):
                continue
            elif weight := _weight(shares, truth, beside):
                only = [Opt("score", name)] if len(scores) > 1 else []
                fix = _fix(table.columns[label], labels, beside, only)
                yield Doubt(Message(f"{text}. ", fix), weight)
                break
        else:
            if high and not is_explained and not _acts_as_a_score(shares, truth):
                yield Doubt(
                    Message(
                        f"{text}: it stays above one half, even for negatives. If it is, these "
                        "results are wrong: save the predicted class too, and add ",
                        Opt("predicted", COLUMN),
                    ),
                    "possible",
                )


def _beside(table: Table, column: int, labels: Labels) -> _Beside | None:
    """Of two values that are not the labels', the positive one is that which goes with theirs."""
    if (classes := predicted_classes(table, column, labels)) is not None:
        return _Beside(table.columns[column], classes, None)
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
    return _Beside(table.columns[column], classes, spelling)


def _explains(scores: Numbers, shares: Numbers, classes: Classes) -> bool:
    if NEGATIVE not in classes or is_cut_from(scores, classes):
        return True
    negatives = shares[spread(classes) == NEGATIVE]
    return (
        2 * under_half(negatives) > len(negatives)
        and ranking(scores, classes == POSITIVE) >= NEARLY
    )


def _weight(shares: Numbers, truth: Flags, beside: _Beside) -> Weight | None:
    """How surely the shares are a confidence in these classes, or in the labels if those are."""
    flags = spread(beside.classes) == POSITIVE
    turn = _Turn.of(shares, truth, flags)
    if beside.is_named:
        is_strict = not under_half(shares) and turn.below < 0 <= turn.above
        # A class that was cut at another threshold than a half has confidences under it.
        is_cut = is_cut_from(_turned(shares, flags), spread(beside.classes))
        is_likely = is_high(shares) or (is_cut and len(truth) >= _FEWEST_ROWS)
        return "sure" if turn.is_clear or is_strict else "likely" if is_likely else None
    if correlation(flags, truth) < min(0.4, _CLEARLY / sqrt(len(truth))):
        return None
    if turn.is_clear or _Turn.of(shares, flags, truth).is_clear:
        return "sure"
    could_be = is_high(shares) and turn.gains and turn.below < _CLEARLY
    return "likely" if could_be and not _is_calibrated(shares, truth, errors=1) else None


def _turned(shares: Numbers, flags: Flags) -> Numbers:
    return np.where(flags, shares, 1 - shares).astype(np.float64).round(6)


def _is_calibrated(shares: Numbers, truth: Flags, errors: int = 2) -> bool:
    """Whether the shares' mean is within `errors` of the prevalence, with no pile at one half."""
    if np.count_nonzero(shares < _UNSURE) >= _FEWEST_ROWS and 0.5 <= np.nanmin(shares) < 0.51:
        return False
    excess = np.nanmean(shares, dtype=np.float64) - truth.mean()
    return bool(excess <= 0.02 + errors * truth.std() / sqrt(len(truth)))


def _acts_as_a_score(shares: Numbers, truth: Flags) -> bool:
    """Whether high shares are calibrated, or rank well and put negatives nearest to one half."""
    if len(shares) < _FEWEST_ROWS or len(np.unique(shares)) <= 2 or _is_calibrated(shares, truth):
        return True
    unsure = truth[shares < _UNSURE]
    are_mixed = len(unsure) >= _FEWEST_UNSURE and unsure.mean() > 1 / 3
    return ranking(shares, truth) >= _GOOD_AUC and not are_mixed


def _fix(label: str, labels: Labels, beside: _Beside, only: list[Opt]) -> Message:
    name, own = beside.name, (labels.positive[:1] + labels.negative[:1])
    as_predicted = [Opt("predicted", name), *only]
    as_true = [Opt("predicted", label), *only]
    if beside.spelling and len(own) == 2:
        as_predicted += naming(labels.positive, labels.keys, beside.spelling)
        as_true += naming(beside.spelling[:1], labels_in(beside.spelling), own)
    if beside.is_named or names.says_truth(label):
        return Message("If it is, add ", Together(*as_predicted))
    return Message(
        "Add ",
        Together(Opt("label", name), *as_true),
        f" if {name!r} is the true class, or ",
        Together(Opt("label", label), *as_predicted),
        f" if {label!r} is",
    )


def as_chance(
    table: Table, column: int, score: int, values: Numbers, labels: Labels
) -> tuple[Numbers, Flags]:
    """A confidence as the chance of the positive class, and the rows that predict no class."""
    classes, name = predicted_classes(table, column, labels), table.columns[score]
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
    if NEGATIVE in classes and under_half(shares) and _explains(values, spread(shares), classes):
        raise RocReportError(
            f"In {table.name}, {name!r} is low wherever the predicted class is negative, so it is "
            "the chance of a positive already. Leave out ",
            Opt("predicted"),
            ".",
        )
    # Logarithms to base 2 would pass for natural ones, but for falling well under a half.
    is_low = scale == "natural logarithm" and not is_high(shares)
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


def _chances(values: Numbers, scale: Scale, side: int) -> Numbers:
    """In decimal, so that 0.7 or 70 for the negative class gives the very float that 0.3 is."""
    if scale == "natural logarithm":
        return np.abs(np.expm1(values.astype(np.float64)))
    distinct, index = np.unique(values, return_inverse=True)
    shares = (Decimal(str(value)).scaleb(-2 if scale == "percentage" else 0) for value in distinct)
    return np.array([float(share if side == POSITIVE else 1 - share) for share in shares])[index]


def _other_classes(table: Table, column: int, labels: Labels) -> RocReportError:
    cells = table.categories(column)
    beside = _beside(table, column, labels)
    if beside and beside.spelling and len(labels.keys) == 2:
        yes, no = beside.spelling
        likelier, other = (
            Together(*naming(labels.positive, labels.keys, s)) for s in ((yes, no), (no, yes))
        )
        return RocReportError(
            f"Column {beside.name!r} of {table.name} spells the classes differently from the true "
            "class. Add ",
            likelier,
            f" if {yes!r} is positive, as it seems; if {no!r} is, ",
            other,
            ".",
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
