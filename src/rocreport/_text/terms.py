"""Each audience's terms. A sentence has a place for a term, and is never edited afterwards."""

from dataclasses import dataclass

from rocreport._record.format import Audience


@dataclass(frozen=True)
class Terms:
    """The words that differ between audiences, as they are written inside a sentence."""

    tpr: str = "TPR"
    fpr: str = "FPR"
    precision: str = "precision"
    recall: str = "recall"
    positives: str = "positives"
    negatives: str = "negatives"
    threshold: str = "threshold"
    thresholds: str = "thresholds"
    alarm: str = "false alarm"
    miss: str = "miss"
    misses: str = "misses"
    #: Phrases that would read badly if they were put together from the words above.
    tpr_in_full: str = "true positive rate (TPR)"
    fpr_in_full: str = "false positive rate (FPR)"
    recall_in_full: str = "recall (TPR)"
    tpr_less_fpr: str = "TPR − FPR"
    fpr_limit: str = "FPR limit"


TERMS: dict[Audience, Terms] = {
    "general": Terms(),
    "clinical": Terms(
        tpr="sensitivity",
        fpr="1 − specificity",
        precision="PPV",
        alarm="false positive",
        miss="false negative",
        misses="false negatives",
        recall="sensitivity",
        tpr_in_full="sensitivity",
        fpr_in_full="1 − specificity",
        recall_in_full="sensitivity",
        tpr_less_fpr="sensitivity + specificity − 1",
        fpr_limit="required specificity",
    ),
    "credit": Terms(
        positives="bads", negatives="goods", threshold="cut-off", thresholds="cut-offs"
    ),
}


def glossary(terms: Terms) -> list[tuple[str, str]]:
    """Each of an audience's own words, with the general term that it stands for."""
    names = ("tpr", "fpr", "precision", "positives", "negatives", "threshold")
    pairs = ((getattr(terms, name), getattr(Terms(), name)) for name in names)
    return [(word, general) for word, general in pairs if word != general]
