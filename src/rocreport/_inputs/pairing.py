"""Pairing each label or class with its scores, by the columns' names."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from rocreport._errors import COLUMN, Opt, RocReportError, listing
from rocreport._inputs.contents import is_numeric, is_whole, labels_in
from rocreport._inputs.labels import USUAL_PAIRS, label_key
from rocreport._inputs.table import MISSING, Column, folded

_OF_TRUTH = {"actual", "gt", "has", "is", "label", "labels", "outcome", "target", "targets"}
_OF_TRUTH |= {"true", "truth", "y"}
_OF_SCORES = {"confidence", "logit", "logits", "p", "prob", "proba", "probabilities"}
_OF_SCORES |= {"probability", "probs", "score", "scores"}
# Beside these, fractions are scores, and whole numbers are predicted classes.
_OF_OUTPUT = {"hat", "pred", "predicted", "prediction", "predictions", "preds"}
_FILLER = "|".join(sorted(_OF_TRUTH | _OF_SCORES | _OF_OUTPUT))
_AROUND = re.compile(rf"(?:[\W_]*(?:{_FILLER})[\W_]+)*(.+?)(?:[\W_]+(?:{_FILLER}))*", re.I | re.S)


@dataclass
class Layout:
    """What one table has for each member, by the member's key.

    It has either a column of `truths` for each label, or one column of `classes`, or neither. A
    member's `scores` are by model, and a model that has no name yet is "". `others` are the columns
    that every member gets. `names` spells each key.
    """

    others: list[Column]
    truths: dict[str, Column] = field(default_factory=dict)
    classes: Column | None = None
    scores: dict[str, dict[str, Column]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)


def subject(name: str) -> str:
    """What a column is about: `cat` for `is_cat` or `cat_score`."""
    return found[1] if (found := _AROUND.fullmatch(name)) else name


def key_of(name: str) -> str:
    """The form in which subjects are compared, so that `self-harm` is `Self harm`."""
    return re.sub(r"[\s_.-]+", " ", folded(subject(name)))


def _fillers(name: str) -> set[str]:
    around = name.replace(subject(name), " ", 1)
    return set(re.findall(r"[^\W_]+", folded(around)))


def is_score(column: Column) -> bool:
    cells = column.sample
    return bool(_fillers(column.name) & _OF_SCORES or not is_whole(cells)) and is_numeric(cells)


def is_predicted(column: Column) -> bool:
    words = {*_fillers(column.name), folded(subject(column.name))}
    return bool(words & _OF_OUTPUT) and not is_score(column)


def _is_yes_or_no(column: Column) -> bool:
    keys = labels_in(column.sample)
    return bool(keys) and any(keys <= {*pair} for pair in (*USUAL_PAIRS, ("1", "0", "-1")))


def paired_labels(tables: Sequence[Sequence[Column]]) -> set[str]:
    """The keys that have both a column of truth and one of scores, in any of these tables."""
    columns = [column for table in tables for column in table if column.name]
    scores = {c for c in columns if is_score(c)}
    truths = (c for c in columns if not (c in scores or is_predicted(c)))
    return {key_of(c.name) for c in truths} & {key_of(c.name) for c in scores}


def by_label(columns: Sequence[Column], keys: Collection[str]) -> Layout:
    """Sort a table's columns by the labels that have these keys. Stop at one that is in doubt."""
    layout, scores = Layout([]), dict[str, Column]()
    for column in columns:
        if (key := key_of(column.name)) not in keys:
            layout.others.append(column)
        elif not is_predicted(column):
            found = scores if is_score(column) else layout.truths
            if found.setdefault(key, column) is not column:
                raise _twice(found[key], column, "scores" if found is scores else "truth")
    for column in layout.others:
        # A file of scores alone has no features, so there each column of fractions is a label's.
        says_score = _fillers(column.name) & (_OF_SCORES | _OF_OUTPUT) or not layout.truths
        if is_score(column) and says_score:
            raise _alone(column, "scores", "true labels")
        if layout.truths and _is_yes_or_no(column) and not is_predicted(column):
            raise _alone(column, "a label", "scores")
    layout.scores = {key: {"": column} for key, column in scores.items()}
    layout.names = {key: subject(column.name) for key, column in layout.truths.items()}
    return layout


def _twice(first: Column, second: Column, what: str) -> RocReportError:
    return RocReportError(
        f"In {first.table.name}, both {listing(sorted([first.name, second.name]))} could be the "
        f"{what} of {subject(first.name)!r}. Leave one out with ",
        Opt("ignore", COLUMN),
        ". For several models, give a file for each.",
    )


def _alone(column: Column, what: str, lacking: str) -> RocReportError:
    return RocReportError(
        f"In {column.table.name}, {column.name!r} looks like {what}, and no column has {lacking} "
        "of that name. Name them alike, as in spam and spam_score, or leave it out with ",
        Opt("ignore", column.name),
        ".",
    )


def _patterns(columns: Iterable[Column], classes: Collection[str]) -> set[tuple[str, str]]:
    """Each prefix and suffix that, around every class, gives the name of a column of scores."""
    names, first = {folded(c.name) for c in columns if is_score(c)}, min(classes)
    places = ((name, at) for name in names for at in range(len(name)) if name.startswith(first, at))
    around = {(name[:at], name[at + len(first) :]) for name, at in places}
    return {(a, b) for a, b in around if all(f"{a}{key}{b}" in names for key in classes)}


def class_sets(columns: Sequence[Column], classes: Collection[str]) -> list[dict[str, int]]:
    """Each set of scores that has a column for every class: its columns' places, by class."""
    patterns = sorted(_patterns(columns, classes))
    scores = {folded(c.name): c.at for c in columns if is_score(c)}
    sets = [{key: scores[f"{start}{key}{end}"] for key in classes} for start, end in patterns]
    taken = {at for own in sets for at in own.values()}
    for (start, end), own in zip(patterns, sets, strict=True):
        # A class that no case has is known by its column alone.
        for name, at in scores.items() if start or end else ():
            if at not in taken and name.startswith(start) and name.endswith(end):
                own[name[len(start) : len(name) - len(end)]] = at
    return sets


def class_column(table: Sequence[Column], every: Sequence[Sequence[Column]]) -> Column | None:
    """The column of a table whose values each have a column of scores, in any of the tables."""
    found = [
        column
        for column in table
        if not (is_score(column) or is_predicted(column))
        if len(classes := labels_in(column.sample)) > 1
        if any(_patterns(columns, classes) for columns in every)
    ]
    if len(found) > 1:
        raise RocReportError(
            f"In {found[0].table.name}, any of {listing(sorted(c.name for c in found))} could be "
            "the true class. Name it with ",
            Opt("label", COLUMN),
            ".",
        )
    return next(iter(found), None)


def classes_in(column: Column) -> dict[str, str]:
    """How a column spells each of its classes, by their keys."""
    values = sorted(column.table.categories(column.at).values, key=lambda v: (-len(v), v))
    return {label_key(value): value for value in values if label_key(value) not in MISSING}


def by_class(columns: Sequence[Column], truth: Column | None, classes: dict[str, str]) -> Layout:
    """Find each class's scores in a table. `classes` has those of all the tables."""
    rest = [column for column in columns if column is not truth]
    if not any(map(is_score, rest)):
        return Layout(rest, classes=truth, names=classes)
    patterns, name = _patterns(rest, classes), rest[0].table.name
    if not patterns:
        raise RocReportError(
            f"{name} needs a column of scores for each of the classes {listing(sorted(classes))}. "
            f"Name them alike, such as 'p_{min(classes)}'."
        )
    if len(patterns) > 1:
        examples = sorted(f"{start}{min(classes)}{end}" for start, end in patterns)
        raise RocReportError(
            f"{name} has several scores for each class, such as {listing(examples)}. Keep one set, "
            "and leave the others out with ",
            Opt("ignore", COLUMN),
            ". For several models, give a file for each.",
        )
    [(start, end)], layout = patterns, Layout([], classes=truth, names=dict(classes))
    for column in rest:
        fits = folded(column.name).startswith(start) and folded(column.name).endswith(end)
        own = column.name[len(start) : len(column.name) - len(end)]
        # A class that no case has is known by its column alone, unless that is only its name.
        if fits and is_score(column) and (start or end or folded(own) in classes):
            layout.scores[folded(own)] = {"": column}
            layout.names.setdefault(folded(own), own)
        elif not is_predicted(column):
            layout.others.append(column)
    return layout
