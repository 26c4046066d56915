"""Numbers and names as the report writes them, the same in findings, pages and the terminal."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

from rocreport._lookup import Lookup
from rocreport._record import CriterionKind, Estimate, OperatingPoint, Point, Subgroup, Verdict
from rocreport._settings import exact

UNDEFINED = "undefined"
VERDICTS = {"met": "met", "inconclusive": "inconclusive", "not_met": "not met", None: "–"}
BASELINES = {"flag_all": "flagging every case", "flag_none": "flagging none"}
#: Why an estimate has no interval, or a comparison no test.
REASONS = {
    "census": "a census",
    "certain": "true of any data",
    "large_tie": "one large tie decides",
    "one_class": "one class only",
    "optimistic": "optimistic",
    "same_cases": "the same cases",
    "single_case": "one case in a class",
    "zero_variance": "no variation",
}
_HALF_UP = Context(prec=60, rounding=ROUND_HALF_UP)
_PLAIN_LABELS = {"true", "false", "yes", "no", "pos", "neg", "positive", "negative"}


def count(number: float) -> str:
    return f"{number:,.0f}"


def expected(number: float) -> str:
    """An expected count, which need not be whole and is never a false zero."""
    return count(number) if number >= 100 or number == round(number) else significant(number)


def counted(number: float, one: str) -> str:
    return f"{count(number)} {one if number == 1 else one + 's'}"


def number(value: float) -> str:
    """The shortest text that reads back as the same float."""
    if value == 0 or 1e-7 <= abs(value) < 1e16:
        return format(Decimal(repr(value)).normalize(), "f")
    return repr(value)


def significant(value: float, digits: int = 3) -> str:
    if value == 0 or not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    return format(Decimal(f"{value:.{digits - 1}e}"), ",f")


def short(value: float) -> str:
    """Three significant digits, without trailing zeros."""
    return number(float(f"{value:.3g}"))


def fixed(value: float, digits: int, marks: Iterable[float], scale: int = 0) -> str:
    """`value` times 10^`scale`, with more digits if rounding would touch or cross a mark."""
    precise = Decimal(repr(value)).scaleb(scale)
    limits = [Decimal(repr(mark)).scaleb(scale) for mark in marks if mark != value]
    for places in range(digits, 17):
        text = f"{precise.quantize(Decimal(1).scaleb(-places), context=_HALF_UP):f}"
        if all(Decimal(text).compare(limit) == precise.compare(limit) for limit in limits):
            return text
    return f"{precise:f}"


def percent(value: float | None, marks: Iterable[float] = (), sign: str = "%") -> str:
    if value is None:
        return UNDEFINED
    return fixed(value, 0 if value in (0, 1) else 1, (0, 1, *marks), 2) + sign


def share(part: int, whole: int) -> str:
    return percent(part / whole if whole else None)


def target_percent(target: float) -> str:
    return f"{Decimal(f'{target:.12g}').scaleb(2).normalize():f}"[:10] + "%"


def signed(text: str) -> str:
    if text.startswith("-"):
        return "−" + text[1:]
    return "+" + text if text.strip("0.,") else text


def p_value(p: float, significance: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3 if p < 0.1 else 2, [round(significance, 12)])


def quoted(name: str) -> str:
    return f"“{name}”"


def joined(items: Sequence[str], word: str = "and", most: int = 4) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} others"]
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {word} {items[-1]}"


def names(models: Sequence[str], word: str = "and", most: int = 4) -> str:
    return joined([quoted(model) for model in models], word, most)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def rule(point: Point, subject: str = "score ") -> str:
    if point.threshold is None:
        return "flag none" if point.rule == "flag_none" else "flag all"
    return f"{subject}{'≥' if point.rule == 'at_least' else '≤'} {number(point.threshold)}"


def group(subgroup: Subgroup) -> str:
    return subgroup.value or "(empty)"


class Words:
    """The wording that depends on one record: its classes, datasets, targets and AUCs."""

    def __init__(self, lookup: Lookup):
        self._lookup = lookup
        settings = lookup.settings
        self._tpr_marks = [float(exact(text)) for text in settings.min_tpr]
        self._fpr_marks = [float(exact(text)) for text in settings.max_fpr]
        self._alphas = {float(exact(text)): text for text in settings.alpha}
        inputs = lookup.record.provenance.inputs
        self.positive_values = list(dict.fromkeys(v for i in inputs for v in i.positive))
        self.negative_values = list(dict.fromkeys(v for i in inputs for v in i.negative))
        self.positives = _class_name(self.positive_values, "positives")
        self.negatives = _class_name(self.negative_values, "negatives")
        self.confidence = target_percent(settings.confidence)
        self.prevalence = settings.prevalence and target_percent(float(exact(settings.prevalence)))
        #: What a heading over a cost per case ends in.
        self.projected = ", projected" * (settings.prevalence is not None)
        aucs = [{lookup.auc(name, model) for model in lookup.models} for name in lookup.datasets]
        self.auc_digits = next(
            (
                d
                for d in (3, 4)
                if all(len({round(a, d) for a in each}) == len(each) for each in aucs)
            ),
            5,
        )

    def dataset(self, name: str) -> str:
        role = self._lookup.datasets[name].role
        kind = {"train": "training set", "population": "population"}.get(role, f"{role} set")
        return f"the {kind}" if name == role else f"the {kind} {quoted(name)}"

    def dataset_title(self, name: str) -> str:
        return sentence(self.dataset(name).removeprefix("the "))

    def where(self, point: OperatingPoint) -> str:
        """The dataset that a count comes from, and the one that chose its threshold."""
        measured = self.dataset(point.measured_on)
        if point.chosen_on is None:
            return f"measured on {measured}"
        if point.chosen_on == point.measured_on:
            return f"chosen and measured on {measured}"
        return f"chosen on {self.dataset(point.chosen_on)}, measured on {measured}"

    def criterion(self, kind: CriterionKind, target: float) -> str:
        if kind == "alpha":
            return f"alpha = {self.alpha(target)}"
        if kind == "threshold":
            return f"threshold {number(target)}"
        name = {"min_tpr": "TPR ≥", "assured_tpr": "assured TPR ≥", "max_fpr": "FPR ≤"}[kind]
        return f"{name} {target_percent(target)}"

    def targets(self, found: OperatingPoint, verdict: Verdict | None) -> list[str]:
        """The targets on which a rule has this verdict."""
        judged = found.target_verdicts if found.criterion == "threshold" else [found]
        return [self.criterion(j.criterion, j.target) for j in judged if j.verdict == verdict]

    def alpha(self, target: float) -> str:
        return self._alphas.get(target) or number(target)

    def auc(self, value: float | None) -> str:
        return UNDEFINED if value is None else fixed(value, self.auc_digits, (0, 0.5, 1))

    def tpr(self, value: float | None, sign: str = "%") -> str:
        return percent(value, self._tpr_marks, sign)

    def fpr(self, value: float | None, sign: str = "%") -> str:
        return percent(value, self._fpr_marks, sign)

    def interval(self, estimate: Estimate, metric: str) -> str | None:
        """ "93.1 to 96.6", or None if there is no interval."""
        if estimate.low is None or estimate.high is None:
            return None
        return " to ".join(self.value(x, metric, "") for x in (estimate.low, estimate.high))

    def value(self, value: float | None, metric: str, sign: str = "%") -> str:
        if metric == "auc":
            return self.auc(value)
        if metric == "cost":
            return UNDEFINED if value is None else significant(value)
        marks = {"tpr": self._tpr_marks, "fpr": self._fpr_marks}.get(metric, [])
        return percent(value, marks, sign)

    def rate(self, estimate: Estimate, metric: str) -> str:
        """ "95.2%; 93.1 to 96.6", for a bracket in a sentence."""
        interval = self.interval(estimate, metric)
        return self.value(estimate.value, metric) + (f"; {interval}" if interval else "")

    def total_cost(self, point: OperatingPoint) -> str:
        """The cost on the whole dataset or, at a stated prevalence, per 100,000 projected cases."""
        if point.projection is not None:
            return expected(point.target * point.projection.fp + point.projection.fn)
        total = exact(self.alpha(point.target)) * point.point.fp + point.point.fn
        places = next((p for p in range(4) if (total * 10**p).denominator == 1), None)
        if places is None:
            return significant(float(total), 4) if total < 100 else f"{float(total):,.1f}"
        return f"{Decimal(total.numerator) / total.denominator:,.{places}f}"

    def p(self, p: float) -> str:
        text = p_value(p, self._lookup.significance)
        return f"p {text}" if text.startswith("<") else f"p = {text}"


def _class_name(values: Sequence[str], plain: str) -> str:
    """ "“fraud” cases" for a label that is a word, else "positives"."""
    if len(values) != 1 or values[0].casefold() in _PLAIN_LABELS:
        return plain
    is_word = 1 < len(values[0]) <= 24 and any(map(str.isalpha, values[0]))
    return f"{quoted(values[0])} cases" if is_word else plain
