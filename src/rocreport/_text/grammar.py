"""Numbers and names as the report writes them, the same in findings, pages and the terminal."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

from rocreport._record.format import Point, Recommendation, Subgroup

UNDEFINED = "undefined"
VERDICTS = {"met": "met", "inconclusive": "inconclusive", "not_met": "not met", None: "–"}
STATUSES = {
    "confirmed": "Confirmed",
    "assured": "Assured",
    "unconfirmed": "Not confirmed",
    "rejected": "Rejected",
    "untested": "Not tested",
}
#: What a rule is stamped with. A margin is a weaker proof than a test, and must read as one.
STAMPS = STATUSES | {"assured": "Assured only by its margin"}
BASELINES = {"flag_all": "flagging every case", "flag_none": "flagging none"}
#: Why an estimate has no interval, or a comparison no test.
REASONS = {
    "census": "a census",
    "certain": "true of any data",
    "design": "weighted or clustered",
    "end_of_curve": "a single case sets the threshold",
    "no_slices": "the data is not cut into any",
    "empty_band": "no cases",
    "extreme_scores": "scores of 0 or 1",
    "few_bands": "ties leave too few bands of scores",
    "no_later_period": "no period comes after the reference",
    "few_cases": "too few cases",
    "no_method": "no method for an interval",
    "few_groups": "under two groups that are large enough",
    "no_amounts": "no amounts",
    "no_cases": "no cases",
    "no_outcomes": "outcomes not known yet",
    "no_reference": "nothing to compare with",
    "no_fit": "no fit found",
    "no_probability": "the scores are no probabilities",
    "projected": "not at a stated prevalence",
    "the_reference": "the reference",
    "undefined": "undefined",
    "unmatched": "the models’ cases cannot be matched",
    "separation": "perfect separation",
    "zero_cell": "a zero cell",
    "large_tie": "one large tie decides",
    "one_class": "one class only",
    "optimistic": "optimistic",
    "same_cases": "the same cases",
    "single_case": "one case or cluster in a class",
    "zero_variance": "no variation",
}


_MONTHS = "January February March April May June July August September October November December"
_HALF_UP = Context(prec=60, rounding=ROUND_HALF_UP)


def count(number: float) -> str:
    return f"{number:,.0f}"


def expected(number: float) -> str:
    """An expected count, which need not be whole and is never a false zero."""
    number = float(f"{number:.12g}") if number < 1e9 else number
    return count(number) if number >= 100 or number == round(number) else significant(number)


def number(value: float) -> str:
    """The shortest text that reads back as the same float."""
    if value == 0 or 1e-7 <= abs(value) < 1e16:
        return format(Decimal(repr(value)).normalize(), "f")
    return repr(value)


def significant(value: float, digits: int = 3) -> str:
    if value == 0 or not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    return format(Decimal(f"{value:.{digits - 1}e}"), ",f")


def short_enough(value: float) -> str:
    """A limit as a reader would write it: 1/3 has six digits, and no more."""
    return number(float(f"{value:.6g}"))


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


def share(part: float, whole: float) -> str:
    return percent(part / whole if whole else None)


def target_percent(target: float) -> str:
    return f"{Decimal(f'{target:.12g}').scaleb(2).normalize():f}"[:10] + "%"


def signed(text: str) -> str:
    if text.startswith("-"):
        return "−" + text[1:]
    return "+" + text if text.strip("0.,") else text


def p_value(p: float, significance: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3 if p < 0.1 else 2, [round(significance, 12)])


def small(value: float, marks: Iterable[float]) -> str:
    """A number near 0 to two significant digits, or more if those would touch or cross a mark."""
    marks = [mark for mark in marks if mark != value]
    for digits in range(2, 18):
        rounded = float(f"{value:.{digits}g}")
        if all(rounded != mark and (rounded < mark) == (value < mark) for mark in marks):
            break
    return significant(value, digits) if value >= 1e-4 else f"{value:.{digits - 1}e}"


def date(time: str) -> str:
    year, month, day = map(int, time[:10].split("-"))
    return f"{day} {_MONTHS.split()[month - 1]} {year}"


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


def rule(point: Point | Recommendation, subject: str) -> str:
    if point.threshold is None:
        return "flag none" if point.rule == "flag_none" else "flag all"
    return f"{subject}{'≥' if point.rule == 'at_least' else '≤'} {number(point.threshold)}"


def group(subgroup: Subgroup) -> str:
    return subgroup.value or "(empty)"
