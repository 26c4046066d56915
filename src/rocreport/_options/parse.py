"""Turn flags, keywords, config keys and stored settings into checked `Options`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rocreport._errors import Message, Opt, RocReportError, printable
from rocreport._options.declared import OPTIONS, SEARCHES, Options
from rocreport._options.sizes import MOST_LIMITS, MOST_MODELS, MOST_TARGETS, check_limit
from rocreport._record.format import Settings

_CRITERIA = (*SEARCHES, "threshold")
_DEFAULT_CRITERIA = {"min_tpr": "0.9", "alpha": "1"}


def parse(given: Mapping[str, Any]) -> Options:
    """Return checked `Options` from values keyed by their Python names.

    None and an empty list mean that the option was not given.
    """
    typed = {
        name: value
        for name in OPTIONS
        if given.get(name) is not None and (value := _typed(name, given[name])) != ()
        if value is not False or name not in SEARCHES
    }
    defaults = tuple(name for name in OPTIONS if name not in typed)
    is_asked = any(typed.get(name) for name in (*_CRITERIA, "require", "watch", "zones", "amount"))
    if not is_asked:
        typed |= {name: _typed(name, text) for name, text in _DEFAULT_CRITERIA.items()}
    options = Options(**typed, defaults=defaults)
    _check(options)
    _check_dataset(str(given.get("dataset")).strip().casefold(), options)
    return options


def options_of(settings: Settings) -> Options:
    """Return the options of a stored record, checked in the same way as a user's."""
    return replace(parse(vars(settings)), defaults=settings.defaults)


def _typed(name: str, value: Any) -> Any:
    """Return one option's parsed value; for a repeatable option, a tuple without duplicates."""
    option, several = OPTIONS[name], isinstance(value, Iterable) and not isinstance(value, str)
    if isinstance(value, Mapping) and "=" in option.value:
        value = [f"{key}={_text(name, item)}" for key, item in value.items()]
    if name in ("columns", "class_counts"):
        names = value if several else _text(name, value).split(",")
        return tuple(_text(name, column).strip() for column in names)
    if name == "grid" and several:
        value = ",".join(_text(name, item) for item in value)
    is_array = several and hasattr(value, "dtype")
    if name == "by" and is_array and len({*map(str, value)}) < len(value):
        # These are each case's group, not the names of columns.
        raise _no_array(name, value)
    distinct: dict[object, Any] = {}
    for item in value if several and option.repeats else [value]:
        typed = option.parse(_text(name, item), name) if option.parse else _text(name, item)
        if not option.repeats:
            return typed
        # The record stores targets as floats, so two that give the same float are duplicates.
        number = getattr(typed, "value", None)
        distinct.setdefault(float(number) if isinstance(number, Fraction) else typed, typed)
    return tuple(distinct.values())


def _text(name: str, value: Any) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise _no_array(name, value)
    return printable(os.fspath(value) if isinstance(value, os.PathLike) else str(value))


def _no_array(name: str, value: object) -> RocReportError:
    return RocReportError(
        Opt(name),
        f" takes one name or number here, not a {type(value).__name__}. Arrays belong in the "
        "data: evaluate(y, scores, ...), or a table with such a column.",
    )


def _check_dataset(word: str, options: Options) -> None:
    """Refuse a word such as `oof` for the dataset, if the user also gave it an unusual role."""
    for name, role in options.roles.items() if options.dataset not in (None, word) else ():
        if name.casefold() == word and role != options.dataset:
            raise RocReportError(
                Opt("dataset", word, bare=True),
                f" means {options.dataset}, but ",
                Opt("role"),
                f" makes {name!r} {role} data. Use ",
                Opt("dataset", role, bare=True),
                ".",
            )


def _check(options: Options) -> None:
    """Refuse options that contradict each other or have too many values."""
    most = {"threshold": options.most_thresholds}
    for level in ("require", "watch"):
        check_limit(len(getattr(options, level)), MOST_LIMITS, f"limits to {level}", "Give fewer.")
    for name in (name for name in _CRITERIA if OPTIONS[name].repeats):
        if (targets := most.get(name, len(getattr(options, name)))) > MOST_TARGETS:
            raise RocReportError(
                Opt(name),
                f" has {targets} values; the limit is {MOST_TARGETS}. Give fewer, and use ",
                Opt("grid"),
                " for a table over many thresholds.",
            )
    for name, role in (given.value for given in options.role):
        if options.roles[name] != role:
            raise RocReportError(Opt("role"), f" gives {name!r} two roles. Keep one.")
    if options.weight is not None and options.count is not None:
        raise RocReportError(
            Opt("count"),
            " is for rows that stand for several observed cases, and ",
            Opt("weight"),
            " for sampling weights. Keep one.",
        )
    if len(options.class_counts) not in (0, 2):
        raise RocReportError(
            Opt("class_counts"),
            " takes two columns, the positives' first, as in ",
            Opt("class_counts", "bads,goods", bare=True),
            ".",
        )
    for name in ("label", "positive", "negative", "count", "weight", "predicted", "id"):
        if options.class_counts and getattr(options, name):
            raise RocReportError(
                Opt("class_counts"),
                " gives the classes and their counts, so a row is no single case. Leave out ",
                Opt(name),
                ".",
            )
    if options.each_label and options.each:
        raise RocReportError(
            Opt("each_label", True),
            " and ",
            Opt("each"),
            " both say what the members are. Keep one.",
        )
    if options.split is not None and options.dataset is not None:
        raise RocReportError(
            Opt("split"), " and ", Opt("dataset"), " both say what the rows' role is. Keep one."
        )
    if options.model_column is not None and len(options.score) > 1:
        raise RocReportError(
            "With ",
            Opt("model_column"),
            ", one column holds every score. Give one ",
            Opt("score"),
            ".",
        )
    check_limit(
        len(options.score), MOST_MODELS, "models", Message("Give fewer ", Opt("score"), " options.")
    )
