"""Finding the models' columns by their names and kinds of value, never by how well they predict."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from rocreport._errors import COLUMN, Message, Opt, RocReportError, listing
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError, Choice, several
from rocreport._inputs.columns.guessing.outputs import Columns, is_for_a_class, one_for_each_model
from rocreport._inputs.columns.guessing.tools import Output
from rocreport._inputs.columns.reading.predicted import predicted_classes
from rocreport._inputs.columns.reading.schema import Score, Values, columns_in, score_name
from rocreport._inputs.columns.scales import Numbers, is_share, retells
from rocreport._inputs.contents import is_numeric, is_row_number, is_whole, is_words, labels_in
from rocreport._inputs.numbers import is_vector, looks_numeric
from rocreport._inputs.table import SAMPLED_ROWS, Table, folded
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MODELS, check_limit

# More columns than this, with names that say nothing, are likelier to be features than models.
_FEW = 6


def find_models(
    values: Values, free: Sequence[int], output: Output | None, certain: set[int], options: Options
) -> tuple[list[Score], set[int]]:
    """Return the models among the `free` columns, and the other outputs of those models.

    The `certain` columns are models because an option such as `champion` names them.
    """
    table, name = values.table, values.table.columns
    own, passed = ({output.score}, output.others) if output else (set(), set())
    ruled_out = {c for c in free if names.is_no_model(name[c]) and not is_for_a_class(table, c)}
    left = [c for c in free if c in own | certain or c not in passed | ruled_out]
    outputs = [c for c in left if c in own or names.says_output(name[c])]
    outputs = [c for c in outputs if is_vector(table.sample(c)) or not is_words(table.sample(c))]
    fewer = Message("Choose some with ", Opt("score"), ".")
    check_limit(len(outputs), 3 * MOST_MODELS, "score columns", fewer)
    named = _graded(values, outputs)
    others = [c for c in left if c not in outputs and _could_be_scores(table, c)]
    known = [c for c in others if c in certain or names.says_model(name[c])]
    if known and named and all(names.says_scale(name[c]) for c in named):
        # A column such as `logit` that ranks the rows as `pd` does is the same model.
        shown = [scores for scores in values.scores(known).values() if is_share(scores)]
        again = {
            c for c, s in named.items() if not is_share(s) and any(retells(s, p) for p in shown)
        }
        named, passed = {c: s for c, s in named.items() if c not in again}, passed | again
    if not named:
        # Read scores in brackets now. If they fail, no feature must be taken in their place.
        values.scores([c for c in left if names.says_output(name[c]) and _is_nested(table, c)])
        others = [c for c in others if c in known or not (known and names.says_feature(name[c]))]
        if len(others) - len(known) > _FEW:
            raise _no_scores(values, left)
    columns = _graded(values, [c for c in others if c in certain or not named])
    columns = dict(sorted((named | columns).items()))
    # A tuning parameter has one value throughout.
    columns = {c: s for c, s in columns.items() if named or (s != s[0]).any()} or columns
    # As a last resort, take a column called "score" even if it holds only 0 and 1.
    columns = columns or values.scores([c for c in outputs if names.says_score(name[c])])
    if not columns:
        raise _no_scores(values, left)
    for column in columns:
        if sum(folded(name[other]) == folded(name[column]) for other in table.distinct()) > 1:
            raise RocReportError(
                f"{table.name} has more than one column named {name[column]!r}, so ",
                Opt("score"),
                " is ambiguous. Rename or remove all but one.",
            )
    models = one_for_each_model(table, columns, values.labels, options)
    if output and output.score in columns and output.score not in columns_in(models):
        raise _which_version(table, output, models)
    shares = {c for c, _ in models if is_share(columns[c])}
    if named:
        # Points such as a `credit_score` are as often a model's input as its output.
        points = [c for c, terms in models if c in named and c not in (*shares, *own) and not terms]
        unsure = [c for c in points if c not in certain]
        foreign = [c for c in unsure if not names.is_plain_score(name[c])]
        if shares:
            # Whole numbers beside a probability may be the score of a game or a test.
            whole = [c for c in unsure if is_whole(table.sample(c))]
            foreign += [c for c in whole if c not in foreign and not names.says_model(name[c])]
        rivals = [c for c in others if not names.says_feature(name[c])] if foreign else known
        rivals = [c for c in rivals if points and c not in columns]
        rivals = [c for c in rivals if len(labels_in(table.sample(c))) > 2]
        if rivals or (foreign and len(models) > 1):
            could_be = [*models, *(Score(c) for c in rivals)]
            raise _which(table, could_be, certain, options, foreign)
    elif len(models) > 1 and (unknown := [c for c, _ in models if c not in known]):
        has_feature = any(names.says_feature(name[c]) for c in unknown)
        if has_feature or not shares.issuperset(unknown):
            raise _which(table, models, certain, options)
    return models, passed | set(columns)


def _could_be_scores(table: Table, column: int) -> bool:
    """Return whether a column holds numbers that are neither ids nor row numbers."""
    name, cells = table.columns[column], table.sample(column)
    if not is_numeric(cells):
        return False
    is_id = names.says_id(name) or names.says_person(name) or is_row_number(cells)
    return not (is_id and is_whole(cells))


def _is_nested(table: Table, column: int) -> bool:
    return table.sample(column)[0].startswith(("[", "{"))


def _graded(values: Values, columns: Sequence[int]) -> Columns:
    """Return the columns that hold more than predicted classes, such as 0 and 1."""

    def is_graded(scores: Numbers) -> bool:
        if (np.abs(scores[:SAMPLED_ROWS]) % 1 > 0).any():
            return True
        distinct, keys = np.unique(scores[~np.isnan(scores)]), values.labels.keys
        if len(distinct) <= len(keys) and labels_in(list(map(str, distinct))) <= keys:
            return False
        return len(distinct) > 2 or not np.isin(distinct, (-1, 0, 1, 2)).all()

    return {c: scores for c, scores in values.scores(columns).items() if is_graded(scores)}


def _which_version(table: Table, output: Output, models: Sequence[Score]) -> AmbiguousError:
    """Return the stop for a tool's score that another column repeats, as a calibrated one does."""
    could_be = [table.columns[output.score], *(score_name(table, score) for score in models)]
    return AmbiguousError(
        f"In {table.name}, {could_be[0]!r} is the score that {output.tool} writes, and another "
        f"column may be a calibrated copy of it. The model could be {listing(could_be)}.",
        *((f"If it is {name!r}", [Opt("score", name)]) for name in could_be[:8]),
        ("To compare them", [several("score", could_be)]),
    )


def _which(
    table: Table,
    models: Sequence[Score],
    certain: Collection[int],
    options: Options,
    points: Sequence[int] = (),
) -> AmbiguousError:
    """Return the stop for columns that may be features. Each reading keeps the `certain` ones."""
    could_be = [score_name(table, score) for score in models]
    kept = [score_name(table, score) for score in models if score[0] in certain]
    doubted = [table.columns[column] for column in points]
    rest = [name for name in could_be if name not in kept]
    likely = [name for name in rest if not names.says_feature(name)]
    known = [n for n in likely if names.says_model(n) or names.is_plain_score(n)]
    known = [name for name in known if name not in doubted]
    readings = [known] if len(known) > 1 else [[name] for name in (likely or rest)[:8]]
    if len(known) < len(likely) > 1:
        readings.append(likely)
    if kept and (len(kept) > 1 or options.champion is None):
        readings.insert(0, [])
    why = f" {listing(doubted)} may be points, not a model." if doubted else ""
    return AmbiguousError(
        f"Cannot tell which columns of {table.name} are models, and which are features. They "
        f"could be {listing(could_be, 30)}.{why}",
        *(_as_models([*kept, *reading]) for reading in readings),
    )


def _as_models(columns: Sequence[str]) -> Choice:
    when = "If only {} is a model" if len(columns) == 1 else "If the models are {}"
    return when.format(listing(columns)), [several("score", columns)]


def _no_scores(values: Values, free: Sequence[int]) -> RocReportError:
    table, name = values.table, values.table.columns
    # A column that is named like a score, or is partly numeric, may hold one bad cell. Reading it
    # raises an error that points to that cell.
    partly = [
        c
        for c in free
        if any(looks_numeric(cell) and re.search(r"[.,]\d", cell) for cell in table.sample(c)[:10])
        if not is_numeric(table.sample(c))
    ]
    values.scores([c for c in free if names.says_score(name[c])] + partly)
    outputs = [c for c in free if names.says_output(name[c])]
    if hard := [name[c] for c in outputs if predicted_classes(table, c, values.labels) is not None]:
        return AmbiguousError(
            f"In {table.name}, {listing(hard)} holds predicted classes, not scores. An ROC curve "
            "needs the scores behind them (predict_proba or decision_function).",
            ("To report on the classes all the same", [several("score", hard)]),
        )
    numeric = [name[c] for c in free if _could_be_scores(table, c)]
    found = f"They could be {listing(numeric, 30)}." if numeric else "No unused column is numeric."
    return RocReportError(
        f"Cannot tell which columns of {table.name} are scores. {found} Name each with ",
        Opt("score", COLUMN),
        f". The columns are {table.listed}.",
    )
