"""Parsers: each turns the text of one option's value into a typed value, or refuses it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, Generic, TypeVar, get_args

from rocreport._errors import Opt, RocReportError, listing, nearest
from rocreport._options.sizes import MOST_GRID
from rocreport._record.format import Role

ROLES: tuple[Role, ...] = get_args(Role)
ROLE_SPELLINGS: dict[str, Role] = {
    **dict.fromkeys(("train", "training", "trn"), "train"),
    **dict.fromkeys(("validation", "validate", "valid", "val", "dev", "cv", "oof"), "validation"),
    **dict.fromkeys(("test", "testing", "holdout", "hold-out", "hold_out", "heldout"), "test"),
    "population": "population",
}
_LONGEST_NUMBER = 60
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Given(Generic[_Value]):
    """A parsed value, with the text that the user typed for it. The record stores the text."""

    text: str = field(compare=False)
    value: _Value


Exact = Given[Fraction]
#: The model, if one is named, and the threshold.
Threshold = Given[tuple[str | None, float]]


def one_of(*choices: str) -> Callable[[str, str], Any]:
    def parse(text: str, option: str) -> str:
        if (choice := text.strip().casefold()) not in choices:
            hint = nearest(text, choices)
            raise RocReportError(
                Opt(option), f" takes one of {listing(choices)}, not {text!r}.{hint}"
            )
        return choice

    return parse


def role(text: str, option: str) -> Role:
    """Return the role that a word stands for: its own name, or a usual one such as `oof`."""
    return ROLE_SPELLINGS.get(text.strip().casefold()) or one_of(*ROLES)(text, option)


def switch(text: str, option: str) -> bool:
    return bool(one_of("true", "false")(text, option) == "true")


def between(low: str, high: str) -> Callable[[str, str], Exact]:
    """Return a parser for a number from `low` to `high`, written as 0.95 or 1/3 and kept exact."""

    def parse(text: str, option: str) -> Exact:
        top, *bottom = (Fraction(_decimal(part, option, text)) for part in text.split("/", 1))
        if bottom == [0]:
            raise RocReportError(Opt(option, text, bare=True), " divides by zero.")
        value = top / bottom[0] if bottom else top
        if not Fraction(low) <= value <= Fraction(high):
            as_share = Fraction(high) <= 1 < value <= 100
            hint = f" For {text}%, write {float(value / 100)}." if as_share else ""
            raise RocReportError(Opt(option), f" must be from {low} to {high}, not {text}.{hint}")
        return Given(text.strip(), value)

    return parse


def confidence(text: str, option: str) -> float:
    return float(between("0.5", "0.999")(text, option).value)


def whole(text: str, option: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise RocReportError(
            Opt(option), f" takes a whole number of up to 15 digits, not {text!r}."
        )
    return int(text)


def decimals(text: str, option: str) -> int:
    if len(text) != 1 or text not in "0123456789":
        raise RocReportError(Opt(option), f" takes a whole number from 0 to 9, not {text!r}.")
    return int(text)


def day(text: str, option: str) -> str:
    """Return a day as year-month-day. As in a column of dates, a time of day is passed over."""
    try:
        return datetime.fromisoformat(text.strip()).date().isoformat()
    except ValueError:
        raise RocReportError(
            Opt(option), f" takes a day as year-month-day, such as 2026-01-31, not {text[:80]!r}."
        ) from None


def threshold(text: str, option: str) -> Threshold:
    model, _, number = text.strip().rpartition("=")
    value = float(_decimal(number, option, text)) + 0.0
    return Given(text.strip(), (model.strip() or None, value))


def named_role(text: str, option: str) -> Given[tuple[str, Role]]:
    name, equals, word = (part.strip() for part in text.rpartition("="))
    if not (name and equals):
        raise RocReportError(
            Opt("role"), f" takes VALUE=ROLE, such as oot_2025=test, not {text!r}."
        )
    return Given(text, (name, role(word, option)))


def grid(text: str, option: str) -> Given[list[Decimal]]:
    """Return the thresholds of `START:STOP:STEP` or `T1,T2,...`, in ascending order."""
    parts = [_decimal(part, option, text) for part in text.split(":" if ":" in text else ",")]
    if ":" not in text:
        size = len(set(parts))
    elif len(parts) != 3 or parts[2] <= 0 or parts[1] < parts[0]:
        raise RocReportError(
            Opt("grid", text, bare=True),
            " is not START:STOP:STEP with START up to STOP and a STEP above 0. Try ",
            Opt("grid", "0:1:0.05", bare=True),
            ", or a list such as ",
            Opt("grid", "0.1,0.2,0.5", bare=True),
            ".",
        )
    else:
        size = (Fraction(parts[1]) - Fraction(parts[0])) // Fraction(parts[2]) + 1
    if size > MOST_GRID:
        raise RocReportError(
            Opt("grid"),
            f" has more than {MOST_GRID:,} thresholds, which is the limit. Use fewer: the curves, "
            "AUC and chosen thresholds use every score whatever the grid.",
        )
    if ":" not in text:
        return Given(text, sorted(set(parts)))
    with localcontext(prec=2 * _LONGEST_NUMBER):
        return Given(text, [parts[0] + step * parts[2] for step in range(size)])


def _decimal(text: str, option: str, whole: str) -> Decimal:
    """Return `text` as a finite number. `whole` is the option's full value, for the error."""
    try:
        number = Decimal(text.strip())
    except ArithmeticError:
        number = Decimal("nan")
    if not number.is_finite():
        raise RocReportError(
            Opt(option), f" takes numbers written like 0.95, and {whole[:80]!r} is not one."
        )
    if len(text) > _LONGEST_NUMBER or not -324 <= number.adjusted() <= 307:
        raise RocReportError(
            Opt(option, whole[:80], bare=True), " is too long, too large or too small."
        )
    return number
