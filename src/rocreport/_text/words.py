"""The wording that depends on one record: its classes, datasets, targets and AUCs."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from rocreport._errors import counted
from rocreport._options.criteria import About, Criteria, Criterion
from rocreport._options.declared import Options
from rocreport._record.format import (
    GIVEN,
    JOINT,
    DatasetSummary,
    Estimate,
    OperatingPoint,
    Origin,
    Point,
    Recommendation,
    Result,
    Subgroup,
)
from rocreport._record.lookup import Lookup
from rocreport._stats.curves.cost import Balance
from rocreport._text import grammar
from rocreport._text.criteria import Wording, wording_of
from rocreport._text.grammar import UNDEFINED, count, names, percent, quoted, signed, significant
from rocreport._text.headings import quantity_name
from rocreport._text.terms import TERMS

_PLAIN_LABELS = {"true", "false", "yes", "no", "pos", "neg", "positive", "negative"}


def _dataset(name: str, role: str) -> str:
    kind = {"train": "training set", "population": "population"}.get(role, f"{role} set")
    return f"the {kind}" if name == role else f"the {kind} {quoted(name)}"


def _dates(cases: DatasetSummary | Origin) -> str:
    if not (cases.first_date and cases.last_date):
        return ""
    return f" ({grammar.date(cases.first_date)} to {grammar.date(cases.last_date)})"


def _origin(origin: Origin | None) -> str:
    """A reference that an earlier report had."""
    if origin is None:
        return "the reference of an earlier review"
    cases = _dataset(origin.dataset, origin.role)
    cases = f"{origin.period} in {cases}" if origin.period else cases + _dates(origin)
    return f"{cases} of the review of {grammar.date(origin.time)}"


class Words:
    """Phrases and formatted numbers for one record, in its audience's terms."""

    def __init__(self, run: Lookup, options: Options, balances: Mapping[str, Balance]):
        self._run, self._criteria, self._balances = run, Criteria(options), balances
        self._terms = terms = TERMS[options.audience]
        inputs = run.record.provenance.inputs
        # A rate is printed with enough digits to show on which side of these targets it lies.
        self._marks: dict[str, list[float]] = {}
        for criterion in self._criteria:
            self._marks.setdefault(criterion.judged, []).append(criterion.target)
        for metric, bounds in run.bounds.items():
            self._marks.setdefault("share_flagged" if metric == "flagged" else metric, []).extend(
                bounds
            )
        positive = list(dict.fromkeys(value for source in inputs for value in source.positive))
        negative = list(dict.fromkeys(value for source in inputs for value in source.negative))
        #: Each class's labels, and what a sentence calls its cases.
        self.positive, self.positives = (
            names(positive, "or"),
            _class_name(positive, terms.positives),
        )
        self.negative, self.negatives = (
            names(negative, "or"),
            _class_name(negative, terms.negatives),
        )
        self.confidence = grammar.target_percent(options.confidence)
        self.prevalence = options.prevalence and grammar.target_percent(
            float(options.prevalence.value)
        )
        #: What a threshold applies to, as the subject of `grammar.rule`.
        self.score = "chance of a positive " if options.predicted else "score "
        #: What a heading over a cost per case ends in.
        self.projected = ", projected" if options.prevalence else ""
        self.precision = terms.precision + (f" at {self.prevalence}" if options.prevalence else "")
        self.at_prevalence = f", at {self.prevalence} prevalence" if options.prevalence else ""
        self.weighted = "weighted " if options.weight else ""
        aucs = [{run.auc(name, model) for model in run.models} for name in run.datasets]
        apart = (d for d in (3, 4) if all(len({round(a, d) for a in s}) == len(s) for s in aucs))
        self.auc_digits = next(apart, 5)

    def rule(self, point: Point | Recommendation) -> str:
        """A rule with what its threshold applies to, such as "score ≥ 0.3"."""
        return grammar.rule(point, self.score)

    def marks(self, metric: str) -> list[float]:
        """The targets and limits that rounding must not carry a metric's value across."""
        own = self._marks.get("share_flagged" if metric == "flagged" else metric, [])
        if metric == "specificity":
            return [*own, *(round(1 - mark, 12) for mark in self._marks.get("fpr", []))]
        return own

    def amount(self, total: float, one: str = "") -> str:
        """A total with its noun: "2,710 false alarms". With weights it is called an estimate."""
        figure = f"an estimated {grammar.expected(total)}" if self.weighted else count(total)
        return f"{figure} {one}{'' if total == 1 else 's'}" if one else figure

    def money(self, amount: float) -> str:
        """An amount. If the report's totals are large, none of its amounts has decimals."""
        is_large = any((d.amount or 0) >= 10_000 for d in self._run.datasets.values())
        if 0 < amount < 1:
            return significant(amount)
        return count(amount) if is_large or amount == round(amount) else f"{amount:,.2f}"

    def cases(self, rows: int, kind: Literal["positive", "negative"]) -> str:
        """A count of one class: "600 positives", or with weights "600 positive rows"."""
        if self.weighted or rows == 1:
            return counted(rows, f"{kind} row" if self.weighted else kind)
        return f"{count(rows)} {getattr(self._terms, f'{kind}s')}"

    def quantity(self, quantity: str) -> str:
        return quantity_name(quantity, self._terms)

    def dataset(self, name: str) -> str:
        return _dataset(name, self._run.every_dataset[name].role)

    def dataset_title(self, name: str) -> str:
        return grammar.sentence(self.dataset(name).removeprefix("the "))

    def where(self, point: OperatingPoint) -> str:
        """The dataset that a count comes from, and the one that chose its threshold."""
        measured = self.dataset(point.measured_on)
        if point.chosen_on is None:
            return f"measured on {measured}"
        if point.chosen_on == point.measured_on:
            return f"chosen and measured on {measured}"
        return f"chosen on {self.dataset(point.chosen_on)}, measured on {measured}"

    def criterion(self, about: About) -> str:
        """The criterion that a part of the record names, such as "TPR ≥ 95% with a margin"."""
        if about.criterion == GIVEN:
            return f"{self._terms.threshold} {grammar.number(about.target)}"
        criterion = self._criteria.of(about)
        label = self.label(criterion)
        if about.criterion in JOINT.values():
            return f"{label} within the other limits"
        return label if about.criterion == criterion.kind else f"{label} with a margin"

    def aim(self, about: About) -> str:
        """The target itself, whether a plain or an assured rule is held to it."""
        return self.label(self._criteria.of(about))

    def wording(self, criterion: Criterion) -> Wording:
        return wording_of(criterion, self._run.settings.audience)

    def label(self, criterion: Criterion) -> str:
        return self.fill(self.wording(criterion).label, criterion)

    def title(self, criterion: Criterion) -> str:
        """A criterion's name without its target: "required TPR"."""
        return self.fill(self.wording(criterion).title, criterion)

    def advice(self, advice: Recommendation, with_aim: bool = True) -> str:
        """A rule as the subject of a sentence, with the criterion that it was chosen for."""
        aim = (
            ""
            if advice.source == "given" or not with_aim
            else f", the rule for {self.aim(advice)},"
        )
        if advice.threshold is None:
            return grammar.BASELINES[advice.rule] + aim
        return f"{quoted(advice.model)} at {self.rule(advice)}{aim}"

    def group(self, subgroup: Subgroup) -> str:
        return f"{subgroup.column} {quoted(grammar.group(subgroup))}"

    def psi_basis(self, result: Result) -> str | None:
        """What a PSI is against; None on the dataset that is the reference."""
        if period := self._run.plan.reference_period:
            return f"the first period, {period}"
        if result.psi_against == result.dataset:
            return None
        return self.dataset(result.psi_against) if result.psi_against else self.reference()

    def reference(self) -> str:
        """What drift is measured from, with its dates where they are known."""
        plan = self._run.plan
        if plan.reference_period:
            return f"{plan.reference_period}, which is itself left out"
        if plan.reference:
            return self.dataset(plan.reference) + _dates(self._run.datasets[plan.reference])
        origins = dict.fromkeys(baseline.origin for baseline in self._run.record.baselines)
        return grammar.joined([*map(_origin, origins or [None])], "or")

    def fill(self, phrase: str, criterion: Criterion, **more: str) -> str:
        """Fill the places in one of a criterion's phrases, and those of `more`."""
        percent, value = grammar.target_percent(criterion.target), criterion.value or Fraction(1)
        times = grammar.short(float(ratio := max(value, 1 / value)))
        return phrase.format(
            text=criterion.text,
            percent=percent,
            rest=grammar.target_percent(1 - criterion.target),
            times=times if Fraction(times) == ratio else f"about {times}",
            positives=self.positives,
            negatives=self.negatives,
            terms=self._terms,
            **more,
        )

    def auc(self, value: float | None) -> str:
        return (
            UNDEFINED
            if value is None
            else grammar.fixed(value, self.auc_digits, (0, 0.5, 1, *self._marks.get("auc", ())))
        )

    def tpr(self, value: float | None) -> str:
        return self.value(value, "tpr")

    def fpr(self, value: float | None) -> str:
        return self.value(value, "fpr")

    def interval(self, estimate: Estimate, metric: str) -> str | None:
        """An estimate's interval, such as "93.1 to 96.6", or None if it has none."""
        if estimate.low is None or estimate.high is None:
            return None
        return " to ".join(self.value(x, metric, "") for x in (estimate.low, estimate.high))

    def value(self, value: float | None, metric: str, sign: str = "%") -> str:
        if metric == "auc":
            return self.auc(value)
        if metric in ("cost", "ratio"):
            return UNDEFINED if value is None else significant(value)
        if metric == "index":
            return UNDEFINED if value is None else grammar.fixed(value, 3, (0, 1)).replace("-", "−")
        return percent(value, self._marks.get(metric, []), sign)

    def rate(self, estimate: Estimate, metric: str, interval: bool = True) -> str:
        """A value and its interval, to go in brackets: "95.2%; 93.1 to 96.6"."""
        limits = self.interval(estimate, metric) if interval else None
        return self.value(estimate.value, metric) + (f"; {limits}" if limits else "")

    def counts(self, measured: OperatingPoint, rate: str, is_marked: bool = True) -> str:
        """The counts behind a rate, such as "95 of 100".

        With weights they are totals, which are marked as estimates unless a caption says that.
        """
        t = measured.point.totals
        part, rest = {
            "tpr": (t.tp, t.fn),
            "fpr": (t.fp, t.tn),
            "specificity": (t.tn, t.fp),
            "precision": (t.tp, t.fp),
            "npv": (t.tn, t.fn),
            "flagged": (t.tp + t.fp, t.fn + t.tn),
        }[rate.removeprefix("share_")]
        return (
            f"{(self.amount if is_marked else grammar.expected)(part)} of "
            f"{grammar.expected(part + rest)}"
        )

    def flagged(self, measured: OperatingPoint, rate: str, interval: bool = True) -> str:
        """A rule's TPR or FPR in full, such as "95 of 100 positives (95.0%; 88.8 to 97.8)"."""
        cases = self.positives if rate == "tpr" else self.negatives
        shown = self.rate(measured.estimate(rate), rate, interval)
        return f"{self.counts(measured, rate)} {cases} ({shown})"

    def total_cost(self, point: OperatingPoint, criterion: Criterion | None = None) -> str:
        """The cost on the whole dataset or, at a stated prevalence, per 100,000 projected cases."""
        criterion = criterion or self._criteria.of(point)
        alpha = criterion.alpha(self._balances[point.measured_on].share)
        if criterion.in_amounts:
            alarms = (point.projection or point.point.totals).fp
            return self.money(float(alpha * Fraction(repr(alarms))) + self.missed(point))
        if point.projection is not None:
            return grammar.expected(alpha * point.projection.fp + point.projection.fn)
        totals = point.point.totals
        total = alpha * Fraction(repr(totals.fp)) + Fraction(repr(totals.fn))
        places = next((p for p in range(4) if (total * 10**p).denominator == 1), None)
        if total >= 10_000:
            return count(float(total))
        if places is None:
            return significant(float(total), 4) if total < 100 else f"{float(total):,.1f}"
        return f"{Decimal(total.numerator) / total.denominator:,.{places}f}"

    def cost(self, total: float, criterion: Criterion) -> str:
        """A total that is in a criterion's unit of cost, but no rule's own: a saving, say."""
        size = abs(total)
        text = self.money(size) if criterion.in_amounts else grammar.expected(size)
        if not criterion.in_amounts and 0.01 <= size < 10_000 and round(size, 2) == round(size, 8):
            text = f"{size:,.2f}".rstrip("0").rstrip(".")
        return f"−{text}" if total < 0 and text != "0" else text

    def missed(self, point: OperatingPoint) -> float:
        """The amount that a rule misses: on the whole dataset, or per 100,000 projected cases."""
        missed = point.amount_missed.value or 0.0 if point.amount_missed else 0.0
        if (projected := point.projection) is None:
            return missed
        return (
            missed * (projected.tp + projected.fn) / self._run.datasets[point.measured_on].totals[0]
        )

    def difference(self, gap: Estimate, metric: str) -> tuple[str, str | None]:
        """A signed difference and its interval. Rates differ by percentage points."""
        unit = metric if metric in ("auc", "cost") else "points"
        value, low, high = (
            signed(self.value(x or 0, unit, "")) for x in (gap.value, gap.low, gap.high)
        )
        return value, None if gap.low is None else f"{low} to {high}"

    def p(self, p: float) -> str:
        text = grammar.p_value(p, self._run.significance)
        return f"p {text}" if text.startswith("<") else f"p = {text}"


def _class_name(values: Sequence[str], plain: str) -> str:
    """What to call a class: “fraud” cases if its label is a word, and else the `plain` term."""
    if len(values) != 1 or values[0].casefold() in _PLAIN_LABELS:
        return plain
    is_word = 1 < len(values[0]) <= 24 and any(map(str.isalpha, values[0]))
    return f"{quoted(values[0])} cases" if is_word else plain
