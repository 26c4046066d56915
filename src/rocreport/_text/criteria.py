"""The words for each kind of criterion. `Words.fill` fills the places in these phrases."""

from typing import NamedTuple

from rocreport._options.criteria import Criterion
from rocreport._record.format import CriterionKind


class Wording(NamedTuple):
    #: The criterion with its target, and its name without one.
    label: str
    title: str
    #: How a card's headline opens if it advises a rule, and if it advises against one.
    aim: str
    failed_aim: str = ""
    #: Which rule the criterion chooses, and where that rule lies in a figure.
    method: str = ""
    place: str = ""
    #: What a card adds, and what it says if the best rule flags every case or none.
    remark: str = ""
    futile: str = "no {terms.threshold} of {model} does better than {baseline}"


WORDINGS: dict[CriterionKind, Wording] = {
    "min_tpr": Wording(
        label="{terms.tpr} ≥ {percent}",
        title="required {terms.tpr}",
        aim="To catch at least {percent} of {positives}",
        failed_aim="For catching at least {percent} of {positives}",
        method="Among the {terms.thresholds} that catch at least the required share of "
        "{terms.positives}, the best raises the fewest false alarms.",
        place="furthest left on or above",
    ),
    "max_fpr": Wording(
        label="{terms.fpr} ≤ {percent}",
        title="{terms.fpr_limit}",
        aim="To flag at most {percent} of {negatives}",
        failed_aim="For flagging at most {percent} of {negatives}",
        method="Among the {terms.thresholds} that stay within the {terms.fpr_limit}, the best "
        "catches the most {terms.positives}.",
        place="highest up to",
    ),
    "min_precision": Wording(
        label="{terms.precision} ≥ {percent}",
        title="required {terms.precision}",
        aim="For at least {percent} of alerts to be right",
        method="Among the {terms.thresholds} with the required {terms.precision}, the best catches "
        "the most {terms.positives}.",
        futile="the target is out of reach for {model}",
    ),
    "max_flagged": Wording(
        label="share flagged ≤ {percent}",
        title="limit on alerts",
        aim="To flag at most {percent} of all cases",
        failed_aim="For flagging at most {percent} of all cases",
        method="Among the {terms.thresholds} that flag few enough cases, the best catches the most "
        "{terms.positives}.",
    ),
    "alpha": Wording(
        label="alpha = {text}",
        title="lowest cost",
        aim="If a false alarm and a miss cost the same",
    ),
    "youden": Wording(
        label="Youden’s cut-off",
        title="Youden’s cut-off",
        aim="For the highest Youden’s index",
        method="Youden’s index is {terms.tpr_less_fpr}. The highest index is the lowest cost at a "
        "slope of 1.",
        remark="It implies alpha = {alpha}: a miss costs as much as {alarms} false alarms.",
    ),
}


def wording(criterion: Criterion) -> Wording:
    usual = WORDINGS[criterion.kind]
    if criterion.kind == "alpha" and criterion.value < 1:
        return usual._replace(aim="If a miss costs as much as {times} false alarms")
    if criterion.kind == "alpha" and criterion.value > 1:
        return usual._replace(aim="If a false alarm costs as much as {times} misses")
    return usual
