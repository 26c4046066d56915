"""What errors cost, at a dataset's own balance of the classes or at a stated prevalence."""

from dataclasses import dataclass
from fractions import Fraction

from rocreport._parallel import kept
from rocreport._record.format import CostLine, Point

#: The terms (a, b, c) of a TP + b FP + c.
Linear = tuple[Fraction | int, Fraction | int, Fraction | int]


@dataclass(frozen=True)
class Cost:
    """What one false positive and one false negative add to the cost per case."""

    per_fp: Fraction
    per_fn: Fraction
    positives: int | Fraction
    negatives: int | Fraction

    def per_case(self, tp: int | Fraction, fp: int | Fraction) -> Fraction:
        return self.per_fp * fp + self.per_fn * (self.positives - tp)

    @property
    def per_rate(self) -> tuple[float, float]:
        """What an FPR of 1, and missing every positive, add to the cost per case."""
        return float(self.per_fp * self.negatives), float(self.per_fn * self.positives)


@dataclass(frozen=True)
class Balance:
    """P and N, and the share of positives in use if that is stated."""

    positives: int | Fraction
    negatives: int | Fraction
    prevalence: Fraction | None = None

    @kept
    def share(self) -> Fraction:
        return self.prevalence or Fraction(self.positives, self.positives + self.negatives)

    @kept
    def per_case(self) -> tuple[Fraction, Fraction]:
        """The share of all cases in use that one positive, and one negative, stands for."""
        if not self.prevalence:
            return (Fraction(1) / (self.positives + self.negatives),) * 2
        return self.share / self.positives, (1 - self.share) / self.negatives

    def linear_form(self, rate: str) -> tuple[Linear, Linear]:
        """A rule's rate as a numerator and a denominator, each linear in its TP and FP."""
        (per_tp, per_fp), share = self.per_case, self.share
        forms: dict[str, tuple[Linear, Linear]] = {
            "tpr": ((1, 0, 0), (0, 0, self.positives)),
            "fpr": ((0, 1, 0), (0, 0, self.negatives)),
            "specificity": ((0, -1, self.negatives), (0, 0, self.negatives)),
            "precision": ((per_tp, 0, 0), (per_tp, per_fp, 0)),
            "npv": ((0, -per_fp, 1 - share), (-per_tp, -per_fp, 1)),
            "flagged": ((per_tp, per_fp, 0), (0, 0, 1)),
            "alerts": ((1, 1, 0), (0, 0, 1)),
            "accuracy": ((per_tp, -per_fp, 1 - share), (0, 0, 1)),
        }
        return forms[rate]

    def within(self, positives: int, negatives: int) -> "Balance":
        """The balance of a subgroup. Its cases keep the weights that the prevalence gives them."""
        if not (self.prevalence and positives and negatives):
            return Balance(positives, negatives)
        first, second = positives * self.per_case[0], negatives * self.per_case[1]
        return Balance(positives, negatives, first / (first + second))

    def shares_flagged(self, point: Point) -> tuple[Fraction, Fraction]:
        """The shares of all cases that a rule catches, and that it flags by mistake."""
        return self.share * point.exact(0), (1 - self.share) * point.exact(1)

    def precision(self, point: Point) -> float | None:
        """The share of a rule's alerts that are right; None if it flags no case."""
        caught, alarms = self.shares_flagged(point)
        return float(caught / (caught + alarms)) if caught + alarms else None

    def cost_line(self, alpha: Fraction) -> CostLine:
        return CostLine(float(alpha), *self.cost(alpha).per_rate)

    def cost(self, alpha: Fraction) -> Cost:
        return Cost(alpha * self.per_case[1], self.per_case[0], self.positives, self.negatives)
