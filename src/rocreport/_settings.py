"""Options as a user gives them, checked and turned into the record's settings."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, get_args

from rocreport._errors import RocReportError, listing, nearest
from rocreport._record import Paper, Role, Settings

ROLES: tuple[Role, ...] = get_args(Role)
OPTIONS = {field.name: field.default for field in fields(Settings) if field.name != "defaults"}
CRITERIA = ("min_tpr", "max_fpr", "alpha", "threshold")

MOST_MODELS = 24
MOST_GRID = 1001
MOST_TARGETS = 20
MOST_DATASETS = 12
MOST_GROUPS = 50
MOST_CASES = 10**15

_DEFAULT_CRITERIA = {"min_tpr": ("0.9",), "alpha": ("1",)}
_LONGEST_NUMBER = 60


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def resolve(options: Mapping[str, Any]) -> Settings:
    """Check options, keyed by their Python names. None and an empty list mean "not given"."""
    given = {
        name: converted
        for name, value in options.items()
        if value is not None and (converted := _convert(name, value)) != ()
    }
    defaults = tuple(name for name in OPTIONS if name not in given)
    if not any(name in given for name in CRITERIA):
        given |= _DEFAULT_CRITERIA
    for name in CRITERIA:
        given[name] = _targets(name, given.get(name, ()))
    settings = Settings(**given, defaults=defaults)
    _check(settings)
    return settings


def exact(text: str, option: str = "") -> Fraction:
    """The exact value of decimal text, or of a fraction such as 1/3."""
    parts = [_decimal(part, option, text) for part in text.split("/", 1)]
    if len(parts) == 2 and parts[1] == 0:
        raise RocReportError(f"{flag(option)} {text} divides by zero.")
    return Fraction(parts[0]) / Fraction(parts[1] if len(parts) == 2 else 1)


def fixed_threshold(text: str) -> tuple[str | None, float]:
    """The model, if one is named, and the value of a `[MODEL=]T`."""
    model, _, number = text.rpartition("=")
    return model.strip() or None, float(_decimal(number, "threshold", text)) + 0.0


def named_roles(settings: Settings) -> dict[str, Role]:
    """The `VALUE=ROLE` options, by value."""
    roles: dict[str, Role] = {}
    for text in settings.role:
        value, equals, role = (part.strip() for part in text.rpartition("="))
        if not (value and equals):
            raise RocReportError(f"--role takes VALUE=ROLE, such as oot_2025=test, not {text!r}.")
        if roles.setdefault(value, _role(role, "role")) != _role(role, "role"):
            raise RocReportError(f"--role gives {value!r} two roles. Keep one.")
    return roles


def grid_thresholds(text: str) -> list[Decimal]:
    """The ascending thresholds of `START:STOP:STEP` or `T1,T2,...`."""
    parts = [_decimal(part, "grid", text) for part in text.split(":" if ":" in text else ",")]
    if ":" not in text:
        size = len(set(parts))
    elif len(parts) != 3 or parts[2] <= 0 or parts[1] < parts[0]:
        raise RocReportError(
            f"--grid {text} is not START:STOP:STEP with START up to STOP and a STEP above 0. "
            "Try --grid 0:1:0.05, or a list such as --grid 0.1,0.2,0.5."
        )
    else:
        size = (Fraction(parts[1]) - Fraction(parts[0])) // Fraction(parts[2]) + 1
    if size > MOST_GRID:
        raise RocReportError(
            f"--grid has more than {MOST_GRID:,} thresholds, which is the limit. Use fewer: the "
            "curves, AUC and chosen thresholds use every score whatever the grid."
        )
    if ":" not in text:
        return sorted(set(parts))
    with localcontext(prec=2 * _LONGEST_NUMBER):
        return [parts[0] + step * parts[2] for step in range(size)]


def _decimal(text: str, option: str, whole: str) -> Decimal:
    try:
        number = Decimal(text.strip())
    except ArithmeticError:
        number = Decimal("nan")
    if not number.is_finite():
        raise RocReportError(
            f"{flag(option)} takes numbers written like 0.95, and {whole[:80]!r} is not one."
        )
    if len(text) > _LONGEST_NUMBER or not -324 <= number.adjusted() <= 307:
        raise RocReportError(f"{flag(option)} {whole[:80]} is too long, too large or too small.")
    return number


def _convert(name: str, value: Any) -> Any:
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    if isinstance(value, Mapping) and name in ("score", "threshold", "role"):
        return tuple(f"{key}={_text(name, item)}" for key, item in value.items())
    if name == "columns":
        names = value if several else _text(name, value).split(",")
        return tuple(_text(name, column).strip() for column in names)
    if isinstance(OPTIONS[name], tuple):
        return tuple(dict.fromkeys(_text(name, item) for item in (value if several else [value])))
    if name == "grid" and several:
        return ",".join(_text(name, item) for item in value)
    text = _text(name, value)
    if name == "drop_missing":
        return _choice(text, name, ("true", "false")) == "true"
    if name == "dataset":
        return _role(text, name)
    if name == "paper":
        return _choice(text, name, get_args(Paper))
    if name == "confidence":
        return float(_within(name, text, "0.5", "0.999"))
    if name == "seed":
        if not (text.isascii() and text.isdigit() and len(text) < 16):
            raise RocReportError(f"--seed takes a whole number of up to 15 digits, not {text!r}.")
        return int(text)
    return text


def _text(name: str, value: Any) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise RocReportError(
            f"{flag(name)} takes one name or number here, not a {type(value).__name__}. "
            "Arrays belong in the data: evaluate({'y': y, 'model': scores}, label='y', ...)."
        )
    return printable(os.fspath(value) if isinstance(value, os.PathLike) else str(value))


def printable(text: str) -> str:
    """Text that UTF-8 can hold. A file name or argument in another encoding may not be."""
    return text.encode(errors="replace").decode()


def _choice(text: str, option: str, choices: tuple[Any, ...]) -> Any:
    if (choice := text.strip().casefold()) not in choices:
        raise RocReportError(
            f"{flag(option)} takes one of {listing(choices)}, not {text!r}.{nearest(text, choices)}"
        )
    return choice


def _role(text: str, option: str) -> Role:
    role: Role = _choice(text, option, ROLES)
    return role


def _within(option: str, text: str, low: str, high: str) -> Fraction:
    value = exact(text, option)
    if not Fraction(low) <= value <= Fraction(high):
        as_share = Fraction(high) <= 1 < value <= 100
        hint = f" For {text}%, write {float(value / 100)}." if as_share else ""
        raise RocReportError(f"{flag(option)} must be from {low} to {high}, not {text}.{hint}")
    return value


def _targets(option: str, texts: tuple[str, ...]) -> tuple[str, ...]:
    """One criterion's targets, each value once."""
    distinct: dict[object, str] = {}
    for text in map(str.strip, texts):
        if option == "threshold":
            distinct.setdefault(fixed_threshold(text), text)
        else:
            limits = ("1e-12", "1e12") if option == "alpha" else ("0", "1")
            distinct.setdefault(float(_within(option, text, *limits)), text)
    # Each model may have its own fixed thresholds, so those count per model.
    owners = [fixed_threshold(t)[0] if option == "threshold" else None for t in distinct.values()]
    most = owners.count(None) + max((owners.count(name) for name in owners if name), default=0)
    if most > MOST_TARGETS:
        raise RocReportError(
            f"{flag(option)} has {most} values; the limit is {MOST_TARGETS}. Give fewer, and use "
            "--grid for a table over many thresholds."
        )
    return tuple(distinct.values())


def _check(settings: Settings) -> None:
    named_roles(settings)
    if settings.grid is not None:
        grid_thresholds(settings.grid)
    if settings.prevalence is not None:
        _within("prevalence", settings.prevalence, "1e-12", "0.999999999999")
    if settings.split is not None and settings.dataset is not None:
        raise RocReportError("--split and --dataset both say what the rows' role is. Keep one.")
    if settings.model_column is not None and len(settings.score) > 1:
        raise RocReportError("With --model-column, one column holds every score. Give one --score.")
    check_limit(len(settings.score), MOST_MODELS, "models", "Give fewer --score options.")


def check_limit(found: int, most: int, what: str, fix: str) -> None:
    if found > most:
        raise RocReportError(f"There are {found:,} {what}; the limit is {most:,}. {fix}")
