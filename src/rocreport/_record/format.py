"""The record: every number of a report, as frozen dataclasses.

These classes are the JSON format, and their docstrings are its schema's descriptions. A field that
is added needs a default, so that older records still open. One that is UNSET is left out.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import hypot
from typing import Annotated, Literal, Self, TypeAlias

from msgspec import UNSET, Meta, UnsetType

#: A weighted record has a format of its own, as its rates no longer follow from its counts.
FORMAT, WEIGHTED_FORMAT = 1, 2
PROJECTED_CASES = 100_000
#: With more models than this, each is compared with the leader alone.
ALL_PAIRS_UP_TO = 6
#: A dataset gives the share of its total amount that so many of the largest hold.
LARGEST_AMOUNTS = 5

Role: TypeAlias = Literal["train", "validation", "test", "population"]
RuleKind: TypeAlias = Literal["at_least", "at_most", "flag_none", "flag_all"]
CriterionKind: TypeAlias = Literal[
    "min_tpr",
    "assured_tpr",
    "max_fpr",
    "assured_fpr",
    "alpha",
    "threshold",
    "min_precision",
    "max_flagged",
    "youden",
    "assured_precision",
    "assured_flagged",
    "joint_tpr",
    "joint_fpr",
    "joint_precision",
    "joint_flagged",
    "joint_alpha",
    "joint_youden",
]
Compared: TypeAlias = Literal["auc", "tpr", "fpr", "cost"]
Quantity: TypeAlias = Literal["tpr", "fpr", "precision", "share_flagged", "cost", "index"]
Verdict: TypeAlias = Literal["met", "inconclusive", "not_met"]
Status: TypeAlias = Literal["confirmed", "assured", "unconfirmed", "rejected", "untested"]
CheckKind: TypeAlias = Literal["requirement", "chance", "selective", "limit", "latest", "collapse"]
SliceKind: TypeAlias = Literal["period", "group", "grade"]
PeriodKind: TypeAlias = Literal["day", "week", "month", "quarter", "year"]
ZoneName: TypeAlias = Literal["low", "middle", "high"]
Edge: TypeAlias = Literal["low", "high"]
Basis: TypeAlias = Literal["judge", "shared", "choice", "seen"]
ReviewResult: TypeAlias = Literal["pass", "caution", "fail", "none"]
RuleSource: TypeAlias = Literal["given", "assured", "plain"]
Scope: TypeAlias = Literal["verdict", "section", "every_rule", "subject"]
LimitLevel: TypeAlias = Literal["require", "watch"]
Level: TypeAlias = Literal["info", "warning"]
Pairing: TypeAlias = Literal["rows", "id", "position", "none"]
Audience: TypeAlias = Literal["general", "clinical", "credit"]
Paper: TypeAlias = Literal["a4", "letter"]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**15)]
Total: TypeAlias = Annotated[float, Meta(ge=0)]
Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]

#: The criterion of a threshold that the user gave.
GIVEN: CriterionKind = "threshold"
#: For each target, the criterion of the rule that has a margin for it.
ASSURED: dict[CriterionKind, CriterionKind] = {
    "min_tpr": "assured_tpr",
    "max_fpr": "assured_fpr",
    "min_precision": "assured_precision",
    "max_flagged": "assured_flagged",
}
#: For each criterion, that of the rule that it chooses among those that keep other limits.
JOINT: dict[CriterionKind, CriterionKind] = {
    "min_tpr": "joint_tpr",
    "max_fpr": "joint_fpr",
    "min_precision": "joint_precision",
    "max_flagged": "joint_flagged",
    "alpha": "joint_alpha",
    "youden": "joint_youden",
}
RATES: tuple[Quantity, ...] = ("tpr", "fpr")
_LOOKS: tuple[CheckKind, ...] = ("requirement", "chance")
WORST_FIRST: tuple[Verdict, ...] = ("not_met", "inconclusive", "met")


def final_datasets(roles: Mapping[str, Role]) -> list[str]:
    """The datasets that have the last word: the test and population ones, or else the next best."""
    for wanted in (("test", "population"), ("validation",)):
        if found := [name for name, role in roles.items() if role in wanted]:
            return found
    return list(roles)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=WORST_FIRST.index)


@dataclass(frozen=True)
class Totals:
    """A confusion table in sums of weights."""

    tp: Total
    fp: Total
    fn: Total
    tn: Total


@dataclass(frozen=True)
class Point:
    """A rule and its confusion table. `flag_none` and `flag_all` have no threshold.

    With weights, the four counts are of rows, and the rates follow from `weighted`.
    """

    rule: RuleKind
    threshold: float | None
    tp: Count
    fp: Count
    fn: Count
    tn: Count
    weighted: Totals | UnsetType = UNSET

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.fp + self.tn

    @property
    def flagged(self) -> int:
        return self.tp + self.fp

    @property
    def totals(self) -> "Totals | Point":
        """The numbers that the rates follow from."""
        return self.weighted if isinstance(self.weighted, Totals) else self

    def exact(self, side: int) -> Fraction:
        """The share flagged of the positives (side 0) or the negatives (1); 0 if there are none."""
        cells = (self.totals.fp, self.totals.tn) if side else (self.totals.tp, self.totals.fn)
        flagged, rest = (Fraction(repr(cell)) for cell in cells)
        return flagged and flagged / (flagged + rest)

    @property
    def tpr(self) -> float:
        return self.totals.tp / (self.totals.tp + self.totals.fn)

    @property
    def fpr(self) -> float:
        return self.totals.fp / (self.totals.fp + self.totals.tn)


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error and interval. `reason` says why it has no interval."""

    value: float | None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

    @property
    def complement(self) -> "Estimate":
        """One minus a rate."""
        value, low, high = (None if x is None else 1 - x for x in (self.value, self.high, self.low))
        return Estimate(value, self.se, low, high, self.reason)

    @property
    def opposite(self) -> "Estimate":
        """A difference, taken the other way round."""
        value, low, high = (
            None if x is None else 0.0 - x for x in (self.value, self.high, self.low)
        )
        return Estimate(value, self.se, low, high, self.reason)

    def times(self, factor: float) -> "Estimate":
        """This estimate multiplied by a positive number."""
        value, se, low, high = (
            x and x * factor for x in (self.value, self.se, self.low, self.high)
        )
        return Estimate(value, se, low, high, self.reason)

    @property
    def spread(self) -> tuple[float, float, float]:
        """The standard error, and the distances down and up to the ends of the interval."""
        assert self.value is not None and self.low is not None and self.high is not None
        return self.se or 0, self.value - self.low, self.high - self.value


@dataclass(frozen=True)
class Subgroup:
    """The cases with one value in a column. An empty cell has the value ""."""

    column: str
    value: str


@dataclass(frozen=True)
class Drop:
    """Rows left out for one reason, and the cases that they stand for.

    Of those cases, so many are known to be `positives` and `negatives`.
    """

    reason: str
    rows: Count
    cases: Count
    positives: Count = 0
    negatives: Count = 0


@dataclass(frozen=True)
class DatasetSummary:
    """A dataset's role and size. `pairing` says how the models' cases were matched.

    With weights or clusters, an effective size is Kish's, over the totals of the class's clusters.
    The `unlabelled` cases are those whose outcome is not known yet. `amount` is the total of
    the positives' amounts, and `amount_in_largest` the share of it that the five largest hold.
    The scores of one that `is_out_of_fold` come from a different fit in each fold.
    """

    name: str
    role: Role
    positives: Count
    negatives: Count
    dropped: Count
    drops: tuple[Drop, ...]
    pairing: Pairing
    clusters: Count | None = None
    effective_positives: Total | None = None
    effective_negatives: Total | None = None
    weighted_positives: Total | None = None
    weighted_negatives: Total | None = None
    unlabelled: Count = 0
    first_date: str | None = None
    last_date: str | None = None
    amount: Total | None = None
    amount_in_largest: Share | None = None
    is_out_of_fold: bool = False

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @property
    def totals(self) -> tuple[float, float]:
        """The numbers of positives and of negatives; with weights, their sums of weights."""
        return self.weighted_positives or self.positives, self.weighted_negatives or self.negatives

    @property
    def effective(self) -> tuple[float, float]:
        return (
            self.effective_positives or self.positives,
            self.effective_negatives or self.negatives,
        )


@dataclass(frozen=True)
class Curve:
    """Exact ROC points, thinned for drawing, from flag-none to flag-all (threshold null).

    So that no single amount can be worked out, `amount_caught` is null between steps of five
    positives or more.
    """

    threshold: tuple[float | None, ...]
    tp: tuple[Count, ...]
    fp: tuple[Count, ...]
    weighted_tp: tuple[Total, ...] | UnsetType = UNSET
    weighted_fp: tuple[Total, ...] | UnsetType = UNSET
    amount_caught: tuple[Share | None, ...] | UnsetType = UNSET

    @property
    def totals(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        return self.weighted_tp or self.tp, self.weighted_fp or self.fp


@dataclass(frozen=True)
class PartialAuc:
    """The area over one target's range. McClish's form is undefined below the diagonal."""

    criterion: CriterionKind
    target: float
    raw: float
    mcclish: float | None


@dataclass(frozen=True)
class RiskGroup:
    """About a tenth of the cases, by score: their mean score and their share of positives."""

    mean_score: float
    observed: Estimate


@dataclass(frozen=True)
class Reliability:
    """What the calibration figure shows: the groups, a smooth curve, and a histogram.

    The histogram has the shares of the cases in equal steps from 0 to the `highest_score`.
    """

    groups: Annotated[tuple[RiskGroup, ...], Meta(min_length=1)]
    curve_scores: tuple[float, ...]
    curve_rates: tuple[Share, ...]
    histogram: Annotated[tuple[Share, ...], Meta(min_length=1)]
    highest_score: Share


@dataclass(frozen=True)
class Calibration:
    """For probabilities: the Brier score, and the mean score on each edge of the hull.

    An audience adds the rest, of which `brier_estimate` is the Brier score with its interval. The
    fit leaves out the `left_out` scores that are exactly 0 or 1.
    """

    brier: float
    mean_scores: tuple[float, ...]
    intercept: Estimate | UnsetType = UNSET
    slope: Estimate | UnsetType = UNSET
    observed_expected: Estimate | UnsetType = UNSET
    left_out: Count | UnsetType = UNSET
    brier_estimate: Estimate | UnsetType = UNSET


@dataclass(frozen=True)
class NetBenefit:
    """Of flagging the probabilities from `threshold` up, and of flagging every case."""

    threshold: float
    model: float
    flag_all: float


@dataclass(frozen=True)
class Band:
    """The scores between two cuts, of which null is open. A cut belongs to its flagged side.

    `share` of all cases, the `observed` share of positives and `mean_score` follow the weights and
    the stated prevalence. `reason` says why there is no `jeffreys_p`.
    """

    low: float | None
    high: float | None
    positives: Count
    negatives: Count
    mean_score: float | None
    jeffreys_p: Share | None
    share: Share
    observed: Share | None
    reason: str | None


@dataclass(frozen=True)
class ReversedRule:
    """What a criterion would choose if a model under the diagonal were read the other way."""

    criterion: CriterionKind
    target: float
    point: Point


@dataclass(frozen=True)
class Result:
    """One model on one dataset. A subgroup's result has only the AUC and the grid.

    The projected values, and those for an audience, are at the stated prevalence. `psi` is against
    the dataset `psi_against`; if that is null, against the previous report.
    """

    dataset: str
    model: str
    subgroup: Subgroup | None
    auc: Estimate
    hull_auc: float | None
    hull: tuple[Point, ...]
    grid: tuple[Point, ...]
    curve: Curve | None = None
    average_precision: float | None = None
    partial_aucs: tuple[PartialAuc, ...] = ()
    calibration: Calibration | None = None
    reversed_rules: tuple[ReversedRule, ...] = ()
    projected_average_precision: float | None = None
    projected_calibration: Calibration | None = None
    gini: float | UnsetType = UNSET
    ks: float | UnsetType = UNSET
    net_benefit: tuple[NetBenefit, ...] | UnsetType = UNSET
    bands: tuple[Band, ...] | UnsetType = UNSET
    psi: float | UnsetType = UNSET
    psi_against: str | UnsetType | None = UNSET
    reliability: Reliability | UnsetType = UNSET


@dataclass(frozen=True)
class Mixture:
    """A randomised rule: `lenient` on a random share of the cases, `strict` on the rest."""

    strict: Point
    lenient: Point
    lenient_share: Share
    tpr: Share
    fpr: Share


@dataclass(frozen=True)
class Projection:
    """Expected counts per 100,000 cases at the stated prevalence; a cost for each alpha."""

    tp: float
    fp: float
    fn: float
    tn: float
    precision: Estimate
    costs: tuple[Estimate, ...]
    npv: Estimate | UnsetType = UNSET
    share_flagged: Estimate | UnsetType = UNSET


@dataclass(frozen=True)
class TargetVerdict:
    """How a rule does against one criterion's target."""

    criterion: CriterionKind
    target: float
    verdict: Verdict

    @classmethod
    def of_checks(cls, checks: Iterable["Check"]) -> tuple[Self, ...]:
        """The verdicts of those checks that are about a criterion."""
        asked = ((check.criterion, check.target, check.verdict) for check in checks)
        return tuple(dict.fromkeys(cls(c, t, v) for c, t, v in asked if c and t is not None))


@dataclass(frozen=True)
class OperatingPoint:
    """A model's rule for a criterion, chosen on one dataset and measured on one.

    If it is the model's one rule for an aim, `for_aim` has that aim's criterion. Any other searched
    point is a plain optimum, with no margin and no further limit. It has a `verdict` if the rule is
    up for use and this dataset judges it. A given threshold's `verdict` is the worst of its
    `target_verdicts`. `amount_caught` is a share of the total amount, and `amount_missed` a sum.
    """

    criterion: CriterionKind
    target: float
    model: str
    chosen_on: str | None
    measured_on: str
    subgroup: Subgroup | None
    point: Point
    tpr: Estimate
    fpr: Estimate
    cost: Estimate | None
    verdict: Verdict | None
    mixture: Mixture | None
    precision: Estimate
    projection: Projection | None = None
    tied_with: Point | None = None
    standing: Literal["below_target", "too_small"] | None = None
    target_verdicts: tuple[TargetVerdict, ...] = ()
    npv: Estimate | UnsetType = UNSET
    lr_positive: Estimate | UnsetType = UNSET
    lr_negative: Estimate | UnsetType = UNSET
    share_flagged: Estimate | UnsetType = UNSET
    amount_caught: Estimate | UnsetType = UNSET
    amount_missed: Estimate | UnsetType = UNSET
    for_aim: CriterionKind | None = None

    def estimate(self, quantity: str) -> Estimate:
        """At the stated prevalence, if there is one and the quantity depends on it."""
        estimate: Estimate = getattr(self.projection, quantity, None) or getattr(self, quantity)
        return estimate

    @property
    def is_given(self) -> bool:
        return self.criterion == GIVEN

    @property
    def is_assured(self) -> bool:
        return self.criterion in ASSURED.values()


@dataclass(frozen=True)
class Comparison:
    """The difference in one metric between two models on the same cases: `a` minus `b`.

    `p_adjusted` is the p-value after Holm's adjustment over all pairs.
    """

    dataset: str
    metric: Compared
    criterion: CriterionKind | None
    target: float | None
    chosen_on: str | None
    a: str
    b: str
    difference: Estimate
    p: Share | None
    p_adjusted: Share | None


@dataclass(frozen=True)
class Ranking:
    """The models from best to worst, by their rules for one aim as chosen on one dataset.

    `rivals` are the models that the first is not shown to beat. `ranks` gives equals equal places.
    `leads_from` and `leads_to` bound the rates around the target over which the first model beats
    the one with the best AUC, when that is another. The `unfit` models come after the first
    because they miss a required limit, or cannot leave it the same margin.

    The models were tested against each other at the `working_target`, which is the target with the
    first one's margin. If margins moved any rule, `without_margin` has each model's rule without
    them, and `models_without_margin` the order that those would give. The models `behind_champion`
    are those that the champion clearly beats at this aim.
    """

    dataset: str
    criterion: CriterionKind
    target: float
    models: tuple[str, ...]
    ranks: tuple[int, ...]
    rivals: tuple[str, ...]
    leads_from: Share | None = None
    leads_to: Share | None = None
    unfit: tuple[str, ...] = ()
    working_target: float | None = None
    without_margin: tuple[Point, ...] = ()
    models_without_margin: tuple[str, ...] = ()
    behind_champion: tuple[str, ...] = ()

    def place(self, model: str) -> int:
        return self.ranks[self.models.index(model)]


@dataclass(frozen=True)
class CostLine:
    """The cost of one alpha on one dataset: per case, `fpr_weight` FPR + `fnr_weight` (1 - TPR)."""

    alpha: float
    fpr_weight: Annotated[float, Meta(gt=0)]
    fnr_weight: Annotated[float, Meta(gt=0)]

    @property
    def slope(self) -> float:
        return self.fpr_weight / self.fnr_weight

    def at(self, tpr: float, fpr: float) -> float:
        return self.fpr_weight * fpr + self.fnr_weight * (1 - tpr)

    @property
    def baseline(self) -> float:
        """The cost with no model: that of flagging every case or none, whichever is lower."""
        return min(self.fpr_weight, self.fnr_weight)

    def cost(self, tpr: Estimate, fpr: Estimate) -> Estimate:
        """The cost of a rule with these rates. Its interval combines theirs (MOVER)."""
        value = self.at(tpr.value or 0, fpr.value or 0)
        if tpr.low is None:
            return Estimate(value, reason=tpr.reason)
        (fp_se, fp_down, fp_up), (tp_se, tp_down, tp_up) = fpr.spread, tpr.spread
        se, down, up = (
            hypot(self.fpr_weight * alarms, self.fnr_weight * misses)
            for alarms, misses in [(fp_se, tp_se), (fp_down, tp_up), (fp_up, tp_down)]
        )
        return Estimate(value, se, max(value - down, 0.0), value + up)


@dataclass(frozen=True)
class JointCorner:
    """A corner of the hull over all models, cheapest for alpha from `alpha_low` to `alpha_high`.

    `point` is the first model's rule. A null bound is infinite.
    """

    models: tuple[str, ...]
    point: Point
    alpha_low: float | None
    alpha_high: float | None


@dataclass(frozen=True)
class TprLead:
    """A range of required TPR, above `low` and up to `high`, and the models that lead in it.

    Several models tie over the whole range or, if `alternating`, take turns to lead.
    """

    low: Share
    high: Share
    models: tuple[str, ...]
    alternating: bool


@dataclass(frozen=True)
class Stop:
    """The leading models at one value of a criterion, and the first one's rule.

    `amount_caught` is interpolated between the steps of that model's curve.
    """

    target: float
    models: tuple[str, ...]
    point: Point
    amount_caught: Share | UnsetType = UNSET


@dataclass(frozen=True)
class Stops:
    """The stops of a criterion other than the required TPR and alpha."""

    criterion: CriterionKind
    stops: tuple[Stop, ...]


@dataclass(frozen=True)
class Frontier:
    """What the models together offer on one dataset."""

    dataset: str
    joint_hull: tuple[JointCorner, ...]
    tpr_leads: tuple[TprLead, ...]
    cost_lines: tuple[CostLine, ...]
    tpr_stops: tuple[Stop, ...]
    alpha_stops: tuple[Stop, ...]
    further_stops: tuple[Stops, ...] | UnsetType = UNSET

    @property
    def stops(self) -> dict[CriterionKind, tuple[Stop, ...]]:
        further = {each.criterion: each.stops for each in self.further_stops or ()}
        return {"min_tpr": self.tpr_stops, "alpha": self.alpha_stops, **further}


@dataclass(frozen=True)
class Plan:
    """Which datasets choose the rules, which judge them, and which is the reference for drift.

    There is one chooser, unless several datasets each choose rules for themselves. The reference
    may be one period of a dataset. If it is null, it is that of the previous report.
    """

    choosers: Annotated[tuple[str, ...], Meta(min_length=1)]
    judges: tuple[str, ...]
    reference: str | None
    reference_period: str | None = None

    @property
    def chooser(self) -> str | None:
        """The dataset that chooses, or None if several do."""
        return self.choosers[0] if len(self.choosers) == 1 else None

    @property
    def shown(self) -> tuple[str, ...]:
        """The datasets whose counts answer the report's questions: the judges, if there are any."""
        return self.judges or self.choosers

    def judges_of(self, chosen_on: str | None) -> tuple[str, ...]:
        """The judges of a rule that was chosen on this dataset. A given rule has None for it."""
        if chosen_on is not None and self.chooser is None:
            return ()
        return tuple(judge for judge in self.judges if judge != chosen_on)

    def kept_apart(self, held_out: Collection[str], every: Iterable[str]) -> list[tuple[str, str]]:
        """Each dataset that must be new, paired with each one that it must share no case with."""
        used = [name for name in held_out if name in (*self.choosers, *self.judges)]
        trains = [name for name in every if name not in held_out]
        pairs = [(name, train) for name in used for train in trains]
        pairs += [(judge, self.chooser) for judge in self.judges if self.chooser]
        return [(name, other) for name, other in dict.fromkeys(pairs) if name != other]

    @property
    def tests_the_choice(self) -> bool:
        """Whether another dataset judges what the chooser picks."""
        return bool(self.judges_of(self.choosers[0]))


@dataclass(frozen=True)
class Measure:
    """One metric on a dataset or a subgroup of it. `threshold` is null for a model's metric.

    A metric that compares groups has their `column`, and those `left_out` as too small to tell.
    """

    metric: str
    model: str
    threshold: float | None
    dataset: str
    subgroup: Subgroup | None
    estimate: Estimate
    column: str | None = None
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class Origin:
    """The dataset of an earlier report, made at `time`, or the one `period` of it."""

    time: str
    dataset: str
    role: Role
    period: str | None
    first_date: str | None
    last_date: str | None


@dataclass(frozen=True)
class Baseline:
    """One model on the reference: its AUC, and its shares of the cases in each band and grade.

    It `is_too_tied` if ties leave a score of many values too few bands to show a shift. One that
    comes from an earlier report has its `origin`, if that is known.
    """

    model: str
    auc: Estimate
    cuts: tuple[float, ...]
    shares: tuple[Share, ...]
    cases: Count
    grades: tuple[str, ...] = ()
    grade_shares: tuple[Share, ...] = ()
    is_too_tied: bool = False
    origin: Origin | None = None


@dataclass(frozen=True)
class ShiftBand:
    """A `grade`, or the scores from `low` to `high`: its shares, and its part of PSI."""

    grade: str | None
    low: float | None
    high: float | None
    share: Share
    reference_share: Share
    psi: float


@dataclass(frozen=True)
class Shift:
    """The bands behind one PSI, and the `cases` on each side."""

    model: str
    dataset: str
    subgroup: Subgroup | None
    cases: Count
    reference_cases: Count
    bands: tuple[ShiftBand, ...]


@dataclass(frozen=True)
class Period:
    """The cases of a dataset in one calendar period. The `unlabelled` ones have no outcome yet."""

    dataset: str
    name: str
    positives: Count
    negatives: Count
    unlabelled: Count


@dataclass(frozen=True)
class Grade:
    """One rating grade. `share` is of all cases, and `observed` is its share of positives."""

    name: str
    positives: Count
    negatives: Count
    unlabelled: Count
    share: Share
    mean_score: float
    observed: Estimate
    jeffreys_p: Estimate


@dataclass(frozen=True)
class GradeTable:
    """A model's grades on one dataset, from the safest to the riskiest by mean score.

    `herfindahl` is the sum of their squared shares. `out_of_order` has the neighbours of which the
    safer one clearly has the higher observed rate.
    """

    dataset: str
    model: str
    grades: tuple[Grade, ...]
    whole: Grade
    herfindahl: float
    out_of_order: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Zone:
    """The cases under, between or above two thresholds. The high zone is the one that is flagged.

    `share` is of all cases, and `risk` is the zone's share of positives. Both follow the weights
    and the stated prevalence.
    """

    model: str
    dataset: str
    zone: ZoneName
    positives: Count
    negatives: Count
    share: Estimate
    risk: Estimate
    likelihood_ratio: Estimate


@dataclass(frozen=True)
class Against:
    """The two values behind a difference from the champion. A rate is at its `threshold`."""

    value: float
    champion_value: float
    threshold: float | None


@dataclass(frozen=True)
class Check:
    """One metric held to one limit, on a dataset or a subgroup of it.

    The limit's `bound` is a minimum or a maximum, for the whole or for `each` slice. One that
    `is_default` is the audience's. `recommendation` is the index of the rule in whose status a
    required check counts. The `kind` of check is one of:

    - `requirement`: a rule or its model keeps to a required limit, or to what `criterion` and
      `target` name. In a subgroup and with no `each`, it is a look that only gives a caution;
    - `limit`: a watched limit holds, or a required one on a model that has no rule;
    - `chance`: positives are flagged more often than negatives, with the p-value `p`;
    - `selective`: a rule flags some cases, but not all;
    - `latest`: the latest period keeps to a requirement of the whole dataset;
    - `collapse`: the latest period keeps half of the whole dataset's Gini.

    The last two, and `chance` for a model that has only limits, are kept only if they give a
    caution. In a slice, `p` has Holm's adjustment.

    The `basis` is what the dataset can show. A `judge` is a fair test. A `shared` one is a judge
    that has rows of the choosing or training data. With no judge, the `choice` is held-out data
    that chose the rule, and anything else was `seen`. Only a judge can find a requirement met.

    `estimate_meets` is whether the estimate alone satisfies the limit. `assured` is whether the
    choosing data vouches for the check, where no judge has confirmed it.

    A limit `against` the champion is on a difference, such as the metric `auc_less_champion`.
    """

    limit: str
    level: LimitLevel
    metric: str
    model: str
    threshold: float | None
    dataset: str
    subgroup: Subgroup | None
    estimate: Estimate
    verdict: Verdict
    recommendation: Count | None = None
    criterion: CriterionKind | None = None
    target: float | None = None
    kind: CheckKind = "requirement"
    basis: Basis = "judge"
    estimate_meets: bool | None = None
    assured: bool = False
    p: Share | None = None
    bound: float | None = None
    is_minimum: bool | None = None
    each: SliceKind | None = None
    column: str | None = None
    left_out: tuple[str, ...] = ()
    is_default: bool = False
    against: Against | None = None

    @property
    def is_confirmed(self) -> bool:
        return self.verdict == "met" and self.basis == "judge"

    @property
    def is_look(self) -> bool:
        """Whether a limit on the whole dataset is being looked at in one group."""
        return self.subgroup is not None and self.each is None and self.kind in _LOOKS

    @property
    def counts(self) -> bool:
        """Whether it has a say in its limit's result. A slice can only speak against that."""
        if self.kind in ("latest", "collapse") or self.is_look:
            return False
        return self.subgroup is None or self.verdict == "not_met"


@dataclass(frozen=True)
class Requirement:
    """A criterion that a rule is held to."""

    criterion: CriterionKind
    target: float


@dataclass(frozen=True)
class Judged:
    """One judge's verdict on a recommended rule: the worst of its checks there."""

    dataset: str
    verdict: Verdict
    target_verdicts: tuple[TargetVerdict, ...]


@dataclass(frozen=True)
class CrossValidated:
    """How a searched threshold does on cases that did not choose it. The cost is per case."""

    tpr: Share
    fpr: Share
    cost: float | None


@dataclass(frozen=True)
class FallbackRates:
    """How a fallback threshold does on one judge, or on one `subgroup` of a dataset."""

    dataset: str
    point: Point
    tpr: Estimate
    fpr: Estimate
    subgroup: Subgroup | None = None


@dataclass(frozen=True)
class Fallback:
    """Another threshold for a rule's model. The judges chose it, so none has tested it.

    One that is for some groups is also measured `in_groups`.
    """

    threshold: float
    rule: RuleKind
    measured: Annotated[tuple[FallbackRates, ...], Meta(min_length=1)]
    in_groups: tuple[FallbackRates, ...] = ()


@dataclass(frozen=True)
class CasesNeeded:
    """The effective cases that give a test an 80% chance of confirming a rule, if it is as good
    as it looks. A class that does not matter is null."""

    positives: int | None
    negatives: int | None


@dataclass(frozen=True)
class NoMargin:
    """Why a searched threshold has no margin, and how many effective `cases` would allow one.

    For a cost's rule, `binding` is the target that lacks it.
    """

    reason: Literal["training_data", "few_cases", "all_or_none", "other_limits", "none_clear"]
    cases: int | None = None
    binding: Requirement | None = None


@dataclass(frozen=True)
class Recommendation:
    """One model, one threshold and its status. A rejected rule is listed, and is not to be used.

    A given rule has the criterion "threshold", and its threshold as the target. `rivals` are the
    models that the choosing dataset does not show this one to beat. `is_default` means that nobody
    asked for its criterion. With `limits_conflict`, no threshold satisfied all its requirements on
    the choosing data. `limits` are those of `--require` that are about the rule itself, and not its
    model. In a rule of two thresholds, `zone` says which zone this one bounds.

    A cost's rule beside a target is only `for_comparison`, and counts toward no verdict. `breaks`
    has the targets that it misses. A `costly_margin` more than doubles the false alarms, or halves
    the catch. `capped_share` is the share flagged to which a cap on alerts narrowed the search.

    The `fallback` is the nearest threshold that every judge assures. The one `for_groups` is the
    nearest at which the groups that clearly miss a limit on TPR or FPR would meet it.
    """

    criterion: CriterionKind
    target: float
    model: str
    rule: RuleKind
    threshold: float | None
    source: RuleSource
    chosen_on: str | None
    status: Status
    judged: tuple[Judged, ...]
    rivals: tuple[str, ...]
    cross_validated: CrossValidated | None
    requirements: tuple[Requirement, ...]
    fallback: Fallback | None = None
    cases_needed: CasesNeeded | None = None
    is_default: bool = False
    no_margin: NoMargin | None = None
    limits_conflict: bool = False
    breaks: tuple[Requirement, ...] = ()
    limits: tuple[str, ...] = ()
    zone: Edge | None = None
    for_comparison: bool = False
    costly_margin: bool = False
    capped_share: Share | None = None
    for_groups: Fallback | None = None

    @property
    def has_requirement(self) -> bool:
        return bool(self.requirements or self.limits)

    @property
    def is_asked(self) -> bool:
        """Whether the verdict needs this rule to be confirmed or assured."""
        return self.has_requirement and not (self.is_default or self.for_comparison)


@dataclass(frozen=True)
class ReportVerdict:
    """The report's result, and the codes of the findings behind it, the worst first."""

    result: ReviewResult
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Challenge:
    """Whether the champion is replaced under one criterion, and by whom or else against whom.

    `p_adjusted` is Holm's over the challengers. The differences are among the comparisons.
    """

    criterion: CriterionKind
    target: float
    chosen_on: str
    champion: str
    challenger: str
    replaced: bool
    p_adjusted: Share | None

    @property
    def winner(self) -> str:
        return self.challenger if self.replaced else self.champion


@dataclass(frozen=True)
class EarlierRate:
    """A rate in the previous report, and the independent cases behind it: null for a census."""

    value: Share
    cases: Total | None


@dataclass(frozen=True)
class EarlierRule:
    """A rule that the previous report recommended, and how it did there on `dataset`."""

    model: str
    rule: RuleKind
    threshold: float
    requirements: tuple[Requirement, ...]
    dataset: str
    optimistic: bool
    tpr: EarlierRate
    fpr: EarlierRate


@dataclass(frozen=True)
class EarlierModel:
    """A model's AUC on one dataset of the previous report. Release 1.1.0 kept its bands here."""

    model: str
    dataset: str
    auc: Estimate
    cuts: tuple[float, ...]
    shares: tuple[Share, ...]
    cases: Count


@dataclass(frozen=True)
class EarlierDataset:
    """Numbers by which a dataset of an earlier report is known again, for one of its models.

    It `was_seen` if it chose that report's rules, or the models were fitted on it. `outline` has
    some points of its ROC curve, by which it is known even if rows were added or removed.
    """

    model: str
    positives: Count
    negatives: Count
    auc: float
    average_precision: float
    was_seen: bool
    outline: Curve | None = None


@dataclass(frozen=True)
class EarlierValue:
    """A metric on the previous report's largest judge, or across the groups of a `column` there.

    Where that report had a limit in `each` slice, it is the lowest slice's, or else the highest's.
    """

    metric: str
    model: str
    threshold: float | None
    value: float
    column: str | None = None
    each: SliceKind | None = None
    is_lowest: bool | None = None


@dataclass(frozen=True)
class Previous:
    """The previous report: its hash, those of its inputs, and every value taken from it.

    `datasets` has its own, and those of the reports before it. `required` and `watched` have its
    limits, `by` its columns of groups, and `verdict` its result.
    """

    sha256: str
    time: str
    rules: tuple[EarlierRule, ...]
    models: tuple[EarlierModel, ...]
    inputs: tuple[str, ...]
    datasets: tuple[EarlierDataset, ...] = ()
    had_default_criteria: bool = False
    baselines: tuple[Baseline, ...] = ()
    required: tuple[str, ...] = ()
    watched: tuple[str, ...] = ()
    verdict: str | None = None
    values: tuple[EarlierValue, ...] = ()
    by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Change:
    """A judge against the previous report. `threshold` names the rule, and is null for AUC.

    `difference` is after minus before. `p_adjusted` is Holm's, over all changes.
    """

    model: str
    metric: Compared
    dataset: str
    before: float
    after: float
    difference: Estimate
    p: Share | None
    p_adjusted: Share | None
    threshold: float | None
    worse: bool


@dataclass(frozen=True)
class GroupTest:
    """Whether a recommended rule's rate differs among the groups of one column at all."""

    model: str
    threshold: float | None
    dataset: str
    column: str
    metric: Compared
    p: Share | None
    reason: str | None


@dataclass(frozen=True)
class Finding:
    """Something that a reviewer should know. Programs match on `code`, never on `text`.

    `model`, `dataset`, `criterion` and `target` say what it is about, or are null. `undermines` is
    true of a warning that keeps the verdict from being a pass, whatever the rules' statuses.
    `scope` says where it is told: by the verdict and the rules' cards themselves, by the section on
    its aim, with every rule, or with the rules of its subject only.
    """

    code: str
    level: Level
    text: str
    model: str | None = None
    dataset: str | None = None
    criterion: CriterionKind | None = None
    target: float | None = None
    undermines: bool = False
    scope: Scope | None = None


@dataclass(frozen=True)
class Settings:
    """The options of `build` as resolved. Numbers that must be exact are kept as text.

    `defaults` names the options that rocreport filled in.
    """

    dataset: Role | None = None
    split: str | None = None
    role: tuple[str, ...] = ()
    label: str | None = None
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    score: tuple[str, ...] = ()
    model_column: str | None = None
    id: str | None = None
    count: str | None = None
    lower_is_positive: tuple[str, ...] = ()
    drop_missing: bool = False
    encoding: str | None = None
    sheet: str | None = None
    columns: tuple[str, ...] = ()
    min_tpr: tuple[str, ...] = ()
    max_fpr: tuple[str, ...] = ()
    alpha: tuple[str, ...] = ()
    threshold: tuple[str, ...] = ()
    grid: str | None = None
    choose_on: str | None = None
    prevalence: str | None = None
    by: tuple[str, ...] = ()
    confidence: float = 0.95
    seed: int = 0
    title: str = "Classifier evaluation"
    author: str | None = None
    note: tuple[str, ...] = ()
    paper: Paper = "a4"
    templates: str | None = None
    fail_on: tuple[str, ...] = ()
    defaults: tuple[str, ...] = ()
    predicted: str | None = None
    weight: str | None = None
    cluster: str | None = None
    min_precision: tuple[str, ...] = ()
    max_flagged: tuple[str, ...] = ()
    youden: bool = False
    champion: str | None = None
    previous: str | None = None
    audience: Audience = "general"
    brief: bool = False
    decimals: int | None = None
    ignore: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    watch: tuple[str, ...] = ()
    date: str | None = None
    period: PeriodKind | None = None
    grade: str | None = None
    class_counts: tuple[str, ...] = ()
    amount: str | None = None
    zones: bool = False
    margin: bool = True
    outcomes_until: str | None = None
    each_label: bool = False
    each: tuple[str, ...] = ()


@dataclass(frozen=True)
class ScoreColumn:
    """A model and its column. `a - b` is the difference of two columns."""

    model: str
    column: str


@dataclass(frozen=True)
class Schema:
    """Which column of an input is what. Each role has the name of its option.

    `notes` say what was found, and `hints` are the texts of its `column_ignored` findings. With
    class counts, `label` is the column that counts the positives, and `count` the other.
    """

    label: str | None = None
    predicted: str | None = None
    model_column: str | None = None
    id: str | None = None
    count: str | None = None
    weight: str | None = None
    cluster: str | None = None
    split: str | None = None
    date: str | None = None
    grade: str | None = None
    amount: str | None = None
    scores: tuple[ScoreColumn, ...] = ()
    by: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Input:
    """One table as it was read. A table in memory has no path; its hash is of the columns used.

    `dataset` is the name that it was given under, if any; `model` is the name that it lends.
    `encoding` is one that an earlier release chose by itself. With no label column, `label` is "".
    """

    path: str | None
    dataset: str | None
    model: str | None
    format: str
    sha256: str
    rows: Count
    label: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    scores: tuple[str, ...]
    notes: tuple[str, ...]
    schema: Schema | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Version:
    """A program that the numbers depend on."""

    name: str
    version: str


@dataclass(frozen=True)
class Provenance:
    """Where the numbers came from, and the command that gives them again."""

    inputs: Annotated[tuple[Input, ...], Meta(min_length=1)]
    versions: tuple[Version, ...]
    time: Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
    command: str

    @property
    def release(self) -> str:
        """The version of rocreport that made the record, or "" if that is not known."""
        return next((each.version for each in self.versions if each.name == "rocreport"), "")


@dataclass(frozen=True)
class Membership:
    """A report's place in the overview that made it: its `name`, among so many `members`.

    They share the risk of their margins and warnings. `model` is the one that serves them all.
    """

    name: str
    members: Count
    model: str | None = None


@dataclass(frozen=True)
class Record:
    """Every number of a rocreport report.

    Each of the `datasets` has both classes. An `incomplete` one has one class, or no outcomes yet.
    It has no curve, so it appears only in `checks`, `measures`, `periods` and `grades`. `folds`
    names the `by` columns whose groups are the folds of a cross-validation.
    """

    format: int
    models: Annotated[tuple[str, ...], Meta(min_length=1)]
    datasets: Annotated[tuple[DatasetSummary, ...], Meta(min_length=1)]
    results: tuple[Result, ...]
    operating_points: tuple[OperatingPoint, ...]
    comparisons: tuple[Comparison, ...]
    rankings: tuple[Ranking, ...]
    frontiers: tuple[Frontier, ...]
    findings: tuple[Finding, ...]
    settings: Settings
    provenance: Provenance
    recommendations: tuple[Recommendation, ...] = ()
    challenges: tuple[Challenge, ...] = ()
    previous: Previous | None = None
    changes: tuple[Change, ...] = ()
    group_tests: tuple[GroupTest, ...] = ()
    plan: Plan | None = None
    checks: tuple[Check, ...] = ()
    measures: tuple[Measure, ...] = ()
    verdict: ReportVerdict | None = None
    baselines: tuple[Baseline, ...] = ()
    periods: tuple[Period, ...] = ()
    grades: tuple[GradeTable, ...] = ()
    zones: tuple[Zone, ...] = ()
    shifts: tuple[Shift, ...] = ()
    under_review: tuple[str, ...] | None = None
    incomplete: tuple[DatasetSummary, ...] = ()
    membership: Membership | None = None
    folds: tuple[str, ...] = ()
