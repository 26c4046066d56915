"""The words for each kind of criterion. `Words.fill` fills the places in these phrases."""

from typing import NamedTuple

from rocreport._options.criteria import Criterion
from rocreport._record.format import Audience, CriterionKind


class Wording(NamedTuple):
    #: The criterion with its target, and its name without one.
    label: str
    title: str
    #: What a card says that its rule is for, and the same after "the best model for".
    aim: str
    purpose: str
    #: The heading of its column in the table of models.
    column: str
    #: Which rule the criterion chooses, and where that rule lies in a figure.
    method: str = ""
    place: str = ""
    #: What a card says if the best rule flags every case or none.
    futile: str = "no {terms.threshold} of {model} does better than {baseline}"


WORDINGS: dict[CriterionKind, Wording] = {
    "min_tpr": Wording(
        label="{terms.tpr} ≥ {percent}",
        title="required {terms.tpr}",
        aim="To catch at least {percent} of {positives}",
        purpose="catching {percent}",
        column="false alarms when set to catch {percent}",
        method="Among the {terms.thresholds} that catch at least the required share of "
        "{terms.positives}, the best raises the fewest {terms.alarm}s.",
        place="furthest left on or above",
    ),
    "max_fpr": Wording(
        label="{terms.fpr} ≤ {percent}",
        title="{terms.fpr_limit}",
        aim="To flag at most {percent} of {negatives}",
        purpose="keeping false alarms to {percent}",
        column="caught when false alarms are held to {percent}",
        method="Among the {terms.thresholds} that stay within the {terms.fpr_limit}, the best "
        "catches the most {terms.positives}.",
        place="highest up to",
    ),
    "min_precision": Wording(
        label="{terms.precision} ≥ {percent}",
        title="required {terms.precision}",
        aim="For at least {percent} of alerts to be right",
        purpose="getting {percent} of alerts right",
        column="caught with {percent} of alerts right",
        method="Among the {terms.thresholds} with the required {terms.precision}, the best catches "
        "the most {terms.positives}.",
        futile="the target is out of reach for {model}",
    ),
    "max_flagged": Wording(
        label="share flagged ≤ {percent}",
        title="limit on alerts",
        aim="To flag at most {percent} of all cases",
        purpose="flagging only {percent} of all cases",
        column="caught with {percent} flagged",
        method="Among the {terms.thresholds} that flag few enough cases, the best catches the most "
        "{terms.positives}.",
    ),
    "alpha": Wording(
        label="alpha = {text}",
        title="lowest cost",
        aim="The cheapest, if a {terms.alarm} and a {terms.miss} cost the same",
        purpose="keeping the cost low",
        column="cost at alpha = {text}",
    ),
    "youden": Wording(
        label="Youden’s cut-off",
        title="Youden’s cut-off",
        aim="For the highest Youden’s index",
        purpose="Youden’s index",
        column="Youden’s index",
        method="Youden’s index is {terms.tpr_less_fpr}. The rule with the highest index lies "
        "furthest above the diagonal of the ROC plot.",
    ),
}


# Clinicians state a target as a sensitivity or a specificity.
_CLINICAL: dict[CriterionKind, dict[str, str]] = {
    "min_tpr": {
        "aim": "For a sensitivity of at least {percent}",
        "purpose": "a sensitivity of {percent}",
        "column": "false positives at {percent} sensitivity",
    },
    "max_fpr": {
        "label": "specificity ≥ {rest}",
        "aim": "For a specificity of at least {rest}",
        "purpose": "a specificity of {rest}",
        "column": "true positives at {rest} specificity",
    },
    "min_precision": {
        "aim": "For a PPV of at least {percent}",
        "purpose": "a PPV of {percent}",
        "column": "true positives at {percent} PPV",
    },
    "max_flagged": {"column": "true positives with {percent} flagged"},
}


def wording_of(criterion: Criterion, audience: Audience) -> Wording:
    usual = WORDINGS[criterion.kind]
    if criterion.in_amounts:
        return usual._replace(
            aim="The cheapest, if a {terms.miss} costs its amount and a {terms.alarm} costs {text}"
        )
    if criterion.kind == "alpha" and criterion.value < 1:
        return usual._replace(
            aim="The cheapest, if a {terms.miss} is as bad as {times} {terms.alarm}s"
        )
    if criterion.kind == "alpha" and criterion.value > 1:
        return usual._replace(
            aim="The cheapest, if a {terms.alarm} is as bad as {times} {terms.misses}"
        )
    return usual._replace(**_CLINICAL.get(criterion.kind, {})) if audience == "clinical" else usual
