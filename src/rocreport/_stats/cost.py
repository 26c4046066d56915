"""What errors cost, at a dataset's own balance of the classes or at a stated prevalence."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Cost:
    """What one false positive and one false negative add to the cost per case."""

    per_fp: Fraction
    per_fn: Fraction
    positives: int

    def per_case(self, tp: int, fp: int) -> Fraction:
        return self.per_fp * fp + self.per_fn * (self.positives - tp)


@dataclass(frozen=True)
class Balance:
    """P and N, and the share of positives in use if that is stated."""

    positives: int
    negatives: int
    prevalence: Fraction | None = None

    def cost(self, alpha: Fraction) -> Cost:
        share = self.prevalence or Fraction(self.positives, self.positives + self.negatives)
        return Cost(alpha * (1 - share) / self.negatives, share / self.positives, self.positives)
