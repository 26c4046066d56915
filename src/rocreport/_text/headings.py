"""The names of tables' columns, in the audience's terms and in the words of page one."""

from typing import NamedTuple

from rocreport._record.format import Audience
from rocreport._text.terms import TERMS, Terms


class Heading(NamedTuple):
    """A column's name, and a `hint` that follows it in brackets."""

    name: str
    hint: str = ""


class Headings:
    """With weights, a heading says that a count is of rows, and that a rate is weighted.

    The headings start in lower case, so that they can be combined. A table capitalises them.
    """

    def __init__(self, audience: Audience, is_weighted: bool):
        self.is_weighted, terms = is_weighted, TERMS[audience]
        self.tpr, self.fpr = self.weighted(terms.tpr), self.weighted(terms.fpr)
        names = "caught", "missed", "false alarms", "cleared"
        cells = dict(zip(("tp", "fn", "fp", "tn"), names, strict=True))
        #: The four cells of a confusion table, by their fields.
        self.cells = {cell: Heading(name, cell.upper()) for cell, name in cells.items()}
        #: The two rates of a rule, by their metrics. Clinicians give specificity in place of FPR.
        self.rates = {"tpr": Heading("caught", "TPR"), "fpr": Heading("false alarms", "FPR")}
        if audience == "clinical":
            names = "true pos.", "false neg.", "false pos.", "true neg."
            self.cells = {cell: Heading(name) for cell, name in zip(cells, names, strict=True)}
            self.rates = {"tpr": Heading("sensitivity"), "specificity": Heading("specificity")}
        #: What a caption adds, if its table has those cells.
        self.of_weights = (
            " Counts are estimated from the weights, with the rows in brackets." * is_weighted
        )
        self.tp, self.fp = self.of_rows("TP"), self.of_rows("FP")
        self.tp_and_rate, self.fp_and_rate = f"{self.tp} ({self.tpr})", f"{self.fp} ({self.fpr})"

    def of_rows(self, count: str) -> str:
        return f"{count} rows" if self.is_weighted else count

    def weighted(self, rate: str) -> str:
        return f"weighted {rate}" if self.is_weighted else rate


def quantity_name(quantity: str, terms: Terms) -> str:
    """What a sentence calls a quantity."""
    return {
        "auc": "AUC",
        "tpr": terms.tpr,
        "fpr": terms.fpr,
        "precision": terms.precision,
        "share_flagged": "share flagged",
        "cost": "cost",
        "index": "Youden’s index",
    }[quantity]
