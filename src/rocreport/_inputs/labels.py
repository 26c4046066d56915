"""The label column: which values are the positive class, and which the negative."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import COLUMN, OneClassError, Opt, RocReportError, counted, listing, nearest
from rocreport._inputs.ambiguous import AmbiguousError, Choice
from rocreport._inputs.names import says_negative
from rocreport._inputs.table import MISSING, Categories, Table, folded
from rocreport._options.declared import Options

NEGATIVE, POSITIVE, UNLABELLED, OTHER = range(4)

USUAL_PAIRS = (("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"))
_MANY = 100
_NUMBER = re.compile(r"[+-]?\d{1,30}([.,]\d{0,30})?(e[+-]?\d{1,2})?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's class, and the values that make up the two classes, as the file spells them.

    `keys` has every label in the column, also those in neither class. `aliases` gives the class of
    each value that the options name but that occurs only in another column, such as the predicted
    class.
    """

    classes: NDArray[np.int8]
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    keys: set[str]
    aliases: dict[str, int]

    @property
    def is_usual(self) -> bool:
        positive = {label_key(value) for value in self.positive}
        return any(positive == {yes} and self.keys <= {yes, no} for yes, no in USUAL_PAIRS)

    def sides(self, keys: Collection[str]) -> dict[str, int] | None:
        """Return the class of each value of another column, or None if any value has no class.

        Spellings such as `LABEL_1`, `true` and `yes` match the label 1.
        """
        named = [key for key in keys if key in self.aliases]
        if len(named) == 1 and len(keys) == len(self.keys) == 2:
            side = self.aliases[named[0]]
            return dict.fromkeys(keys, POSITIVE + NEGATIVE - side) | {named[0]: side}
        known: dict[str, int] = {}
        for side, values in ((POSITIVE, self.positive), (NEGATIVE, self.negative)):
            for key in map(label_key, values):
                alike = next((s for s in zip(*USUAL_PAIRS, strict=True) if key in s), ())
                known = dict.fromkeys(alike, side) | known | {key: side}
        known |= self.aliases
        plain = {key: key if key in known else key.removeprefix("label_") for key in keys}
        if not known.keys() >= set(plain.values()):
            return None
        return {key: known[plain[key]] for key in keys}


def naming(positive: Sequence[str], keys: Collection[str], other: Sequence[str]) -> list[Opt]:
    """Return the options that name the classes when two columns spell them differently.

    `positive` and `keys` are the label column's positive values and all its labels. `other` is
    the second column's positive and negative value.
    """
    if label_key(other[0]) in keys:
        return [*_positive_option(positive), Opt("negative", other[1])]
    return _positive_option([*positive, other[0]])


def _positive_option(values: Sequence[str]) -> list[Opt]:
    return [Opt("positive", values[0] if len(values) == 1 else list(values))] if values else []


def label_key(text: str) -> str:
    """Return the form in which labels are compared: `1.0` becomes `1`, and `YES ` becomes `yes`."""
    key = folded(text).replace("\u2212", "-")
    if _NUMBER.fullmatch(key):
        return format(Decimal(key.replace(",", ".")).normalize() + 0, "f")
    return key


def read_labels(
    table: Table,
    column: int,
    options: Options,
    elsewhere: Collection[str] = (),
    are_scored: Callable[[set[str]], bool] = lambda _: False,
) -> Labels:
    """Read the label column, and decide which of its values are positive and which negative.

    `elsewhere` has the classes as other columns spell them. The options may name those too.
    `are_scored` tells whether each of some labels has a column of scores, and so is a class.
    """
    if not options.negative and len(sampled := set(table.sample(column))) > _MANY:
        raise RocReportError(
            f"Column {table.columns[column]!r} of {table.name} has more than {_MANY} different "
            f"values, such as {listing(sorted(sampled)[-3:])}. Name the true class with ",
            Opt("label", COLUMN),
            "; if this is it, name the classes with ",
            Opt("positive"),
            " and ",
            Opt("negative"),
            ".",
        )
    cells = table.categories(column)
    keys = [label_key(value) for value in cells.values]
    positive, negative = ({*map(label_key, side)} for side in (options.positive, options.negative))
    if both := positive & negative:
        raise RocReportError(
            f"{both.pop()!r} is given to both ", Opt("positive"), " and ", Opt("negative"), "."
        )
    aliases = dict.fromkeys(positive - {*keys}, POSITIVE) | dict.fromkeys(
        negative - {*keys}, NEGATIVE
    )
    foreign = aliases.keys() & elsewhere
    positive, negative = positive - foreign, negative - foreign
    options = replace(
        options,
        positive=tuple(value for value in options.positive if label_key(value) in positive),
        negative=tuple(value for value in options.negative if label_key(value) in negative),
    )
    # A class may really be called "None", if the user says so.
    present = set(keys) - (MISSING - positive - negative)
    shown = _Shown(table, column, cells, keys, present)
    if len(present) == 1 and (unread := sorted(set(keys) - present - {""})):
        raise shown.read_as_missing(unread[0])
    if not positive and not negative:
        pair = next((pair for pair in USUAL_PAIRS if present <= set(pair)), None)
        if pair is None and len(present) > 2 and are_scored(present):
            raise shown.several_classes(options)
        if pair is None:
            raise shown.unknown_classes()
        positive, negative = {pair[0]}, {pair[1]}
    else:
        for option, values in (("positive", options.positive), ("negative", options.negative)):
            absent = [value for value in values if label_key(value) not in present]
            # A file may lack some of a class's values. Refuse only if it lacks them all, or has
            # a label in neither class, which suggests that a value was mistyped.
            if absent and (len(absent) == len(values) or present - positive - negative):
                raise shown.absent(option, absent[0])
        rest = present - positive - negative
        if not (positive and negative):
            if len(rest) > 1 and not are_scored(present):
                raise shown.unknown_classes(options)
            positive, negative = positive or rest, negative or rest
    sides = dict.fromkeys(present, OTHER)
    sides |= dict.fromkeys(negative, NEGATIVE) | dict.fromkeys(positive, POSITIVE)
    classes = cells.recoded([sides.get(key, UNLABELLED) for key in keys], np.int8)
    return Labels(classes, shown.spell(positive), shown.spell(negative), present, aliases)


@dataclass(frozen=True, eq=False)
class _Shown:
    """Describes a label column's values, for the record and for errors."""

    table: Table
    column: int
    cells: Categories
    keys: list[str]
    present: set[str]

    def spell(self, keys: set[str]) -> tuple[str, ...]:
        return tuple(self._spelling(key) for key in sorted(keys & self.present))

    def absent(self, option: str, value: str) -> RocReportError:
        return OneClassError(
            f"{self._where} has no label {value!r} for ",
            Opt(option),
            f".{nearest(value, self.present)} It has {self._counted()}.",
            lack=f"{self._where} has no {value!r}.",
        )

    def read_as_missing(self, key: str) -> RocReportError:
        return RocReportError(
            f"{self._where} has only {self._counted()} and {self._spelling(key)!r}, which is read "
            "as missing. If that is a class, name both classes with ",
            Opt("positive"),
            " and ",
            Opt("negative"),
            ".",
        )

    def several_classes(self, options: Options) -> AmbiguousError:
        each: list[Choice] = [("For an overview of them all", [Opt("each_label", True)])]
        return AmbiguousError(
            f"{self._where} has several classes, each with its own scores: {self._counted()}.",
            *([] if options.score or options.predicted else each),
            ("For one class against the rest", [Opt("positive", self.spell(self.present)[0])]),
        )

    def unknown_classes(self, options: Options | None = None) -> RocReportError:
        rarest = self._by_count()[-1][0]
        if len(self.present) == 1:
            return OneClassError(
                f"{self._where} has only {self._counted()}. Both classes are needed."
            )
        if len(self.present) == 2:
            # A label such as "negative" or "not spam" is never offered as the positive class.
            keys = [key for key, _ in self._by_count()[::-1]]
            likely = [self._spelling(key) for key in keys if not says_negative(key)]
            return AmbiguousError(
                f"{self._where} has the labels {self._counted()}. Say which is the positive class.",
                *(
                    (f"If it is {value!r}", [Opt("positive", value)])
                    for value in likely or map(self._spelling, keys)
                ),
            )
        self.table.refuse_repeated_header(self.column, self.cells)
        row = self.cells.first_row(code for code, key in enumerate(self.keys) if key == rarest)
        given = "Give both" if options else "If it is the right column, name the classes with"
        return RocReportError(
            f"{self._where} has {len(self.present):,} labels: {self._counted()}; "
            f"{self._spelling(rarest)[:60]!r} is first on {self.table.place(row)}. {given} ",
            Opt("positive"),
            " and ",
            Opt("negative"),
            ", each as often as needed. Rows with other labels are then dropped and counted.",
        )

    @property
    def _where(self) -> str:
        return f"Column {self.table.columns[self.column]!r} of {self.table.name}"

    def _spelling(self, key: str) -> str:
        if _NUMBER.fullmatch(key):
            return key
        return max(v for v, k in zip(self.cells.values, self.keys, strict=True) if k == key)

    def _by_count(self) -> list[tuple[str, int]]:
        counts = dict.fromkeys(self.present, 0)
        for key, rows in zip(self.keys, np.bincount(self.cells.codes).tolist(), strict=True):
            if key in counts:
                counts[key] += rows
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def _counted(self) -> str:
        counts = self._by_count()
        each = (f"{self._spelling(key)[:60]!r} ({counted(n, 'row')})" for key, n in counts[:8])
        shown = ", ".join(each)
        return (shown or "no labels") + (" and more" if len(counts) > 8 else "")
