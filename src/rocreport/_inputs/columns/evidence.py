"""Stopping a run whose chosen columns do not behave as a label and scores do.

This is the only place that looks at how well a column predicts, and it never chooses one.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rocreport._errors import COLUMN, Message, Opt, listing
from rocreport._inputs.columns import names
from rocreport._inputs.columns.cells import labels_in
from rocreport._inputs.columns.predicted import (
    NEARLY,
    Beside,
    classes_beside,
    explains,
    is_cut_from,
    predicted_classes,
)
from rocreport._inputs.columns.scales import (
    Flags,
    Numbers,
    as_confidences,
    correlation,
    is_high,
    is_share,
    ranking,
    rise,
    spread,
)
from rocreport._inputs.columns.schema import Score, Values, columns_in, score_name
from rocreport._inputs.columns.stops import AmbiguousError, Choice, ignoring, several
from rocreport._inputs.labels import NEGATIVE, POSITIVE, naming
from rocreport._inputs.table import SAMPLED_ROWS, Table
from rocreport._options.declared import Options

# In standard errors.
_CLEARLY = 3
_POOR_AUC, _GOOD_AUC = 0.6, 0.8
# With fewer rows than these, a pattern may well be luck.
_FEWEST_ROWS, _BEYOND_LUCK = 10, 20


def check_scores(
    values: Values,
    free: Sequence[int],
    named: dict[str, int],
    models: Sequence[Score],
    options: Options,
) -> list[Message]:
    """Stop if a score is a confidence or a feature, or the label is not the truth.

    Return the hints that are too weak to stop for.
    """
    scores, hints = values.scores(columns_in(models)), []
    if "predicted" not in named:
        for column in (column for column, minus in models if minus is None):
            hints += _check_codes(values.table, column, scores[column], models, options)
            hints += _check_confidence(values, column, scores, free, options)
        if not options.score:
            _check_not_features(values, scores, free)
            _check_not_quantity(values.table, [*scores])
    if options.label is None and not names.says_truth(values.table.columns[values.label]):
        _check_label(values, scores, free)
    return hints


def _check_codes(
    table: Table, column: int, scores: Numbers, models: Sequence[Score], options: Options
) -> list[Message]:
    """Stop if probabilities are mixed with a code such as -999. Hint if the user named them."""
    for part in (scores[:SAMPLED_ROWS], scores):
        codes = np.unique(part[outside := (part < 0) | (part > 1)])
        if len(codes) > 2 or (codes % 1).any():
            return []
    if not len(codes) or len(np.unique(spread(scores[~outside]))) < _FEWEST_ROWS:
        return []
    text = Message(
        f"{table.at(int(outside.argmax()), column)}: {scores[outside][0]:g} looks like a code for "
        "a missing score, as the other scores are from 0 to 1. If it is, empty those cells and "
        "pass ",
        Opt("drop_missing", True),
    )
    if options.score:
        return [text]
    every = several("score", [score_name(table, score) for score in models])
    raise AmbiguousError(Message(text, "."), ("If it is a score like the others", [every]))


def _check_not_quantity(table: Table, scores: Sequence[int]) -> None:
    """Stop if the only column that could be a score is named like an amount or a duration."""
    if len(scores) == 1 and names.says_quantity(name := table.columns[scores[0]]):
        raise AmbiguousError(
            f"{table.name} seems to have no scores: {name!r} is named like an amount or a "
            "duration, not like a model's output. Save the model's scores in a column "
            "of their own.",
            (f"To use {name!r} as the score all the same", [Opt("score", name)]),
        )


def _check_confidence(
    values: Values, score: int, scores: dict[int, Numbers], free: Sequence[int], options: Options
) -> list[Message]:
    """Stop if a score is the confidence in an unused column's class; hint if that may be absent."""
    if (shares := as_confidences(scores[score])) is None:
        return []
    table, labels = values.table, values.labels
    truth, high = spread(labels.classes) == POSITIVE, is_high(shares)
    text = f"{table.columns[score]!r} looks like the confidence in a predicted class, not the "
    text += "chance of a positive"
    # Low scores for positives cannot be told from a confidence, so the user is believed.
    is_explained = bool(options.lower_is_positive)
    columns = (c for c in free if high or names.says_predicted_class(table.columns[c]))
    for beside in filter(None, (classes_beside(table, c, labels) for c in columns)):
        if explains(scores[score], shares, beside.classes):
            is_explained |= beside.is_named and ranking(shares, truth) >= 0.5
        elif not any(is_cut_from(other, beside.classes) for other in scores.values()):
            flags = spread(beside.classes) == POSITIVE
            is_cut = is_cut_from(_turned(shares, flags), spread(beside.classes))
            by_name = beside.is_named and (high or (is_cut and len(truth) >= _FEWEST_ROWS))
            # The label itself may be the predicted class, and the other column the truth.
            is_clear = _turns(shares, truth, flags) or _turns(shares, flags, truth)
            is_likely = high and not options.score and correlation(flags, truth) >= 0.4
            if by_name or is_clear or (is_likely and not _acts_as_a_score(shares, truth)):
                only = [Opt("score", table.columns[score])] if len(scores) > 1 else []
                raise AmbiguousError(
                    f"{table.name}: column {text}.", *_readings(values, beside, only)
                )
    if not high or is_explained or _acts_as_a_score(shares, truth):
        return []
    return [
        Message(
            f"Column {text}: it stays above one half, even for negatives. If it is, these results "
            "are wrong: save the predicted class too, and add ",
            Opt("predicted", COLUMN),
        )
    ]


def _turned(shares: Numbers, flags: Flags) -> Numbers:
    return np.where(flags, shares, 1 - shares).astype(np.float64).round(6)


def _turns(shares: Numbers, truth: Flags, flags: Flags) -> bool:
    """Return whether the shares rise with the truth where flagged, and clearly fall elsewhere."""
    above, below = (rise(shares[side], truth[side]) for side in (flags, ~flags))
    gains = ranking(_turned(shares, flags), truth) > ranking(shares, truth)
    return below < -_CLEARLY and above >= 0 and gains


def _acts_as_a_score(shares: Numbers, truth: Flags) -> bool:
    """Return whether high shares suit a common class, or have mostly negatives near one half."""
    if len(shares) < _FEWEST_ROWS or len(np.unique(shares)) <= 2:
        return True
    unsure = truth[shares < 0.55]
    piles_up = len(unsure) >= _FEWEST_ROWS and 0.5 <= np.nanmin(shares) < 0.51
    excess = np.nanmean(shares, dtype=np.float64) - truth.mean()
    if not piles_up and excess <= 0.02 + 2 * truth.std() / np.sqrt(len(truth)):
        return True
    return ranking(shares, truth) >= 0.7 and not (len(unsure) >= 5 and unsure.mean() > 1 / 3)


def _readings(values: Values, beside: Beside, only: list[Opt]) -> list[Choice]:
    """Return the readings of a confidence: either column of classes may be the predicted one."""
    labels, label, name = values.labels, values.table.columns[values.label], beside.name
    own = labels.positive[:1] + labels.negative[:1]
    as_predicted, as_true = [Opt("predicted", name), *only], [Opt("predicted", label), *only]
    if beside.spelling and len(own) == 2:
        as_predicted += naming(labels.positive, labels.keys, beside.spelling)
        as_true += naming(beside.spelling[:1], labels_in(beside.spelling), own)
    otherwise = ignoring("If the score is the chance of a positive after all", name)
    if beside.is_named or names.says_truth(label):
        return [(f"If {name!r} is that class", as_predicted), otherwise]
    return [
        (f"If {name!r} is the true class", [Opt("label", name), *as_true]),
        (f"If {label!r} is the true class", [Opt("label", label), *as_predicted]),
    ]


def _check_not_features(values: Values, scores: dict[int, Numbers], free: Sequence[int]) -> None:
    """Stop if the table has a predicted class that none of the supposed scores explains."""
    table, models = values.table, [values.table.columns[c] for c in scores]
    if all(map(is_share, scores.values())) and all(map(names.says_output, models)):
        return
    for column in (c for c in free if names.says_prediction(table.columns[c])):
        name, classes = table.columns[column], predicted_classes(table, column, values.labels)
        if classes is None or POSITIVE not in classes or NEGATIVE not in classes:
            continue
        fits = (ranking(own, classes == POSITIVE) for own in scores.values())
        if all(1 - NEARLY < fit < NEARLY for fit in fits):
            raise AmbiguousError(
                f"In {table.name}, {name!r} is a predicted class, and no score explains it, so "
                f"{listing(models)} may be features. An ROC curve needs the scores behind it "
                "(predict_proba).",
                ("To report on the classes", [Opt("score", name)]),
                (f"If {listing(models)} holds scores all the same", [several("score", models)]),
            )


def _check_label(values: Values, scores: dict[int, Numbers], free: Sequence[int]) -> None:
    """Stop if the scores fit the label too well or not at all, and another column may be it."""
    table, classes = values.table, values.labels.classes
    label = table.columns[values.label]

    def fit(flags: Flags) -> float:
        return max(abs(ranking(own, flags) - 0.5) for own in scores.values()) + 0.5

    def is_reproduced(classes: np.ndarray) -> bool:
        return any(_reproduces(own, classes) for own in scores.values())

    plain = [c for c in free if not names.says_output(table.columns[c])]
    if len(classes) < _FEWEST_ROWS or not plain:
        return
    is_copy = len(classes) >= _BEYOND_LUCK and is_reproduced(classes)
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
    """Return the columns that a score clearly predicts, of those with two values and few strays."""
    found = []
    for column in columns:
        counts = Counter(head := table.sample(column)).most_common()
        if len(counts) in (2, 3, 4) and sum(n for _, n in counts[:2]) >= 0.9 * len(head):
            cells = table.categories(column)
            flags = cells.codes == cells.codes[head.index(counts[1][0])]
            if any(abs(rise(own, flags)) > _CLEARLY for own in scores.values()):
                found.append(table.columns[column])
    return found


def _is_nearly_cut(scores: Numbers, classes: np.ndarray) -> bool:
    """Return whether a threshold gives nearly all the classes, where the scores have no gap.

    A model that is really so good pulls the classes apart, and leaves few scores between them.
    """
    scores, flags = spread(scores), spread(classes) == POSITIVE
    scores, flags = scores[known := ~np.isnan(scores)], flags[known]
    rare = flags if 2 * np.count_nonzero(flags) < len(flags) else ~flags
    if (size := int(np.count_nonzero(rare))) < _BEYOND_LUCK:
        return False
    # The rarer class comes first.
    order = np.argsort(-scores if ranking(scores, rare) > 0.5 else scores, kind="stable")
    inside, before, after = scores[order[[size // 4, 3 * size // 4, 5 * size // 4]]]
    return bool(rare[order[:size]].mean() >= 0.9 and abs(after - before) < abs(before - inside))


def _reproduces(scores: Numbers, classes: np.ndarray) -> bool:
    """Return whether one threshold gives the classes, but for the ties that rounding leaves."""
    scores, classes = spread(scores), spread(classes)
    sides = [scores[(classes == side) & ~np.isnan(scores)] for side in (POSITIVE, NEGATIVE)]
    return all(map(len, sides)) and any(
        low.max() < high.min() or low.min() < low.max() == high.min() < high.max()
        for high, low in (sides, sides[::-1])
    )
