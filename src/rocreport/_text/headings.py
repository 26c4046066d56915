"""The names of tables' columns, in the audience's terms."""

from rocreport._record.format import Quantity
from rocreport._text.terms import Terms


class Headings:
    """With weights, a heading says that a count is of rows, and that a rate is weighted.

    The headings start in lower case, so that they can be combined. A table capitalises them.
    """

    def __init__(self, terms: Terms, is_weighted: bool):
        self.is_weighted = is_weighted
        self.tp, self.fp, self.fn, self.tn = map(self.of_rows, ("TP", "FP", "FN", "TN"))
        self.tpr, self.fpr = self.weighted(terms.tpr), self.weighted(terms.fpr)
        self.tp_and_rate, self.fp_and_rate = f"{self.tp} ({self.tpr})", f"{self.fp} ({self.fpr})"
        self._terms = terms

    def of_rows(self, count: str) -> str:
        return f"{count} rows" if self.is_weighted else count

    def weighted(self, rate: str) -> str:
        return f"weighted {rate}" if self.is_weighted else rate

    def quantity(self, quantity: Quantity) -> str:
        name = quantity_name(quantity, self._terms)
        return name if quantity == "index" else self.weighted(name)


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
