"""Stopping a run whose score is the confidence in a predicted class, whichever that is."""

from collections.abc import Sequence

import numpy as np

from rocreport._errors import COLUMN, Message, Opt
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError, Choice, ignoring
from rocreport._inputs.columns.reading.predicted import (
    Beside,
    classes_beside,
    explains,
    is_cut_from,
)
from rocreport._inputs.columns.reading.schema import Values
from rocreport._inputs.columns.scales import (
    Flags,
    Numbers,
    as_confidences,
    correlation,
    ranking,
    rise,
    spread,
    stays_above_half,
)
from rocreport._inputs.columns.stopping.cutoffs import CLEARLY, FEWEST_ROWS
from rocreport._inputs.contents import labels_in
from rocreport._inputs.labels import POSITIVE, naming
from rocreport._options.declared import Options


def check_confidence(
    values: Values, score: int, scores: dict[int, Numbers], free: Sequence[int], options: Options
) -> list[Message]:
    """Stop if a score is the confidence in the class that an unused column holds.

    Return a hint if it looks like a confidence, and no column holds that class.
    """
    if (shares := as_confidences(scores[score])) is None:
        return []
    table, labels = values.table, values.labels
    truth, high = spread(labels.classes) == POSITIVE, stays_above_half(shares)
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
            by_name = beside.is_named and (high or (is_cut and len(truth) >= FEWEST_ROWS))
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
    """Return the chance of a positive, if the shares are confidences in the classes `flags`."""
    return np.where(flags, shares, 1 - shares).astype(np.float64).round(6)


def _turns(shares: Numbers, truth: Flags, flags: Flags) -> bool:
    """Return whether the shares behave as confidences in the predicted classes `flags`.

    Among predicted positives, a higher confidence then goes with true positives. Among predicted
    negatives it clearly goes with true negatives.
    """
    above, below = (rise(shares[side], truth[side]) for side in (flags, ~flags))
    gains = ranking(_turned(shares, flags), truth) > ranking(shares, truth)
    return below < -CLEARLY and above >= 0 and gains


def _acts_as_a_score(shares: Numbers, truth: Flags) -> bool:
    """Return whether shares that stay above a half may be the chance of a positive after all.

    They may if positives are about as common as the shares say, or if the shares rank the cases
    well and those near a half are mostly negatives. Too few rows or values count as a yes.
    """
    if len(shares) < FEWEST_ROWS or len(np.unique(shares)) <= 2:
        return True
    unsure = truth[shares < 0.55]
    piles_up = len(unsure) >= FEWEST_ROWS and 0.5 <= np.nanmin(shares) < 0.51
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
