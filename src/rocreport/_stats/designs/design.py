"""The base class of the sampling designs, and the census."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self

from rocreport._record.format import DatasetSummary, Estimate
from rocreport._stats.curves.areas import Auc
from rocreport._stats.curves.cost import Balance, Cost
from rocreport._stats.curves.exact import Floats, Integers, Scores
from rocreport._stats.curves.rules import Bound, Cutoff
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.inference import intervals, paired
from rocreport._stats.inference.paired import Difference


class Part(NamedTuple):
    """A run of one class's rows: those from `start` up to `stop` in its sorted scores."""

    side: ClassScores
    start: int
    stop: int

    @property
    def cases(self) -> int:
        if self.side.cumulative is None:
            return self.stop - self.start
        return int(self.side.cumulative[self.stop] - self.side.cumulative[self.start])

    @property
    def pieces(self) -> tuple["Part", ...]:
        return (self,)


class BothClasses(NamedTuple):
    """Some rows of each class, taken together."""

    pieces: tuple[Part, ...]

    @property
    def cases(self) -> int:
        return sum(piece.cases for piece in self.pieces)


Rows = Part | BothClasses


class Influence(NamedTuple):
    """How much one case of a class moves a metric, for each stretch of its sorted rows.

    `bounds` has the row at which each stretch starts, and last the number of rows.
    """

    values: Floats
    bounds: Integers


def parts(side: ClassScores, cut: Any) -> tuple[Part, Part]:
    """The rows that a cut flags, and the others."""
    below = int(side.position(cut))
    return Part(side, below, len(side.rows)), Part(side, 0, below)


class Rechoice(NamedTuple):
    """What a resample needs in order to choose two models' thresholds again.

    `cuts` returns each tally's candidate cuts, in descending order and ending with one that flags
    every case. `outcomes` takes each tally's true and false positives at those cuts, with a row for
    each replicate. It returns the two models' metrics at each row's best cut.
    """

    cuts: Callable[[], Sequence[Scores]]
    outcomes: Callable[[Sequence[tuple[Floats, Floats]]], Sequence[Floats]]


@dataclass(frozen=True)
class Design:
    """How a dataset's cases were drawn, which decides how intervals and tests are computed.

    The methods here return values without intervals, as a census needs. The subclasses for samples
    override them.
    """

    confidence: float
    seed: int

    #: Whether the numbers carry sampling error, and the reason given for a missing interval.
    sampled: ClassVar[bool]
    reason: ClassVar[str]
    #: Whether methods for independent cases of equal weight hold.
    is_simple: ClassVar[bool] = False

    def among(self, models: int) -> Self:
        """This design at a higher confidence (Bonferroni's), for picking the best of `models`."""
        return replace(self, confidence=1 - (1 - self.confidence) / models)

    def described(self, summary: DatasetSummary, tally: Tally) -> DatasetSummary:
        """The summary with the sums of weights and the number of clusters filled in."""
        if tally.unit is not None:
            positives, negatives = (float(total * tally.unit) for total in tally.size)
            summary = replace(summary, weighted_positives=positives, weighted_negatives=negatives)
        return replace(summary, clusters=tally.clusters or None)

    def effective(self, tally: Tally) -> tuple[float, float]:
        """How many independent positives and negatives these cases are worth."""
        return tally.size

    def auc(self, tally: Tally, auc: Auc) -> Estimate:
        return Estimate(float(auc.value), reason=self.reason)

    def share(self, tally: Tally, part: Rows, rest: Rows) -> Estimate:
        """The share `part` / (`part` + `rest`), such as a TPR or a precision."""
        total = part.cases + rest.cases
        return Estimate(part.cases / total, reason=self.reason) if total else intervals.UNDEFINED

    def linearised(self, tally: Tally, influences: Sequence[Influence]) -> tuple[float, float]:
        """The standard error that follows from each class's influences on a metric.

        Also returns how many standard errors an interval reaches to each side.
        """
        return 0.0, 0.0

    def qualified(self, estimate: Estimate, reason: str | None = None) -> Estimate:
        """The estimate, without its interval in a census or if a `reason` rules one out."""
        return intervals.without_interval(estimate, self.reason)

    def objection(self, balance: Balance) -> str | None:
        """The reason why methods for independent, unweighted cases do not apply, or None."""
        if not self.is_simple:
            return "design" if self.sampled else self.reason
        return "projected" if balance.prevalence else None

    def price(self, tally: Tally, bound: Bound, rule: Cutoff) -> Estimate:
        """What meeting a target costs: the FPR at a TPR target, or the TPR at an FPR limit.

        `rule` is the rule that was chosen for that target on this same tally.
        """
        return self.share(tally, *parts(tally.classes[1 - bound.side], rule.cut))

    def working_share(self, tally: Tally, side: ClassScores, bound: Bound) -> Fraction | None:
        """The share of `side` that a rule must get right here, to keep to `bound` on new cases.

        Returns None if even getting all of them right would not give this design's confidence.
        """
        return None

    def folds(self, tally: Tally, cuts: Scores) -> Integers | None:
        """The cases that each cut flags, by class, fold and cut; None if there are no folds.

        The cuts must be in descending order, and the last must flag every case.
        """
        return None

    def shortfall_p(self, tally: Tally, right: Rows, wrong: Rows, due: Fraction) -> float:
        """The p-value for the claim that a rule gets less than the share `due` of a class right."""
        return float(right.cases >= due * (right.cases + wrong.cases))

    def tie_decides(self, tally: Tally, bound: Bound) -> bool:
        return False

    def auc_gaps(
        self, tallies: Sequence[Tally], aucs: Sequence[Fraction], pairs: Sequence[tuple[int, int]]
    ) -> list[Difference]:
        """The difference in AUC for each pair of indices into `tallies`."""
        return [self._bare(float(aucs[a] - aucs[b])) for a, b in pairs]

    def rule_gaps(
        self, pair: Sequence[Tally], rules: Sequence[Cutoff], cost: Cost | None
    ) -> list[Difference]:
        """The differences in TPR, in FPR and in any cost between two fixed rules."""
        gaps = paired.rule_differences(pair, rules, cost, self.confidence)
        return [self._bare(gap.estimate.value) for gap in gaps]

    def searched_gap(self, pair: Sequence[Tally], search: Rechoice, value: float) -> Difference:
        """The difference between two models, each at the best rule that a search finds."""
        return self._bare(value)

    def price_gap(
        self, pair: Sequence[Tally], bound: Bound, search: Rechoice, value: float
    ) -> Difference:
        """The difference between two models in `price`, each at its own rule for the target."""
        return self.searched_gap(pair, search, value)

    def cost_gap(
        self, pair: Sequence[Tally], cost: Cost, search: Rechoice, value: float
    ) -> Difference:
        """The difference between two models in their lowest cost per case."""
        return self.searched_gap(pair, search, value)

    def _bare(self, value: float | None) -> Difference:
        return Difference(Estimate(value, reason=self.reason))


class Census(Design):
    """A dataset that holds the whole population, so that its numbers have no sampling error."""

    sampled, reason = False, "census"
