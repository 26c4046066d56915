"""What the report says of the columns that were not taken for models."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from rocreport._errors import Message, Opt, listing
from rocreport._inputs import names
from rocreport._inputs.columns.reading.schema import Values
from rocreport._inputs.columns.scales import is_share, retells
from rocreport._inputs.contents import is_numeric, is_whole, labels_in
from rocreport._inputs.numbers import loose_number
from rocreport._inputs.table import Table
from rocreport._options.declared import Options

# A column with more different values than this is graded finely enough to be a model's scores.
_MANY_VALUES = 20
# As Keras and PyTorch print one number: [0.31] or tensor(0.31).
_WRAPPED = re.compile(r"\w*[\[(]+\s*-?\d*\.\d[\de-]*[\])]+(,.*)?|tensor\(.*")


def further_models(values: Values, free: Sequence[int], scores: Sequence[int]) -> list[Message]:
    """Return a hint if unused columns hold probabilities, or are named like models."""
    table, used = values.table, values.scores(scores).values()

    def could_be_model(column: int) -> bool:
        name, cells = table.columns[column], table.sample(column)
        if any(map(_WRAPPED.fullmatch, cells[:10])):
            return True
        if not is_numeric(cells) or is_whole(cells) or names.is_no_model(name):
            return False
        numbers = np.array([loose_number(cell) for cell in cells])
        is_fine = len(set(cells)) > min(_MANY_VALUES, len(cells) / 2)
        could_be = names.says_model(name) or (is_fine and is_share(numbers))
        return could_be and not any(retells(numbers, own) for own in used)

    unused = [table.columns[column] for column in free if could_be_model(column)]
    text = f"The unused {listing(unused)} may hold further models. To compare them, name every "
    return [Message(f"{text}model with ", Opt("score"))] if unused else []


def notes_on(table: Table, free: Sequence[int], options: Options) -> Iterator[str]:
    """Yield what the report says of the unused columns: folds, and scores passed over."""
    unused = []
    for column in free:
        name, cells = table.columns[column], table.sample(column)
        if names.says_fold(name):
            by = Opt("by", name, bare=True).as_flags()
            yield f"the folds in {name!r} are pooled; {by} shows each"
        elif options.score:
            continue
        elif _WRAPPED.fullmatch(cells[0]):
            unused.append(f"{name[:80]!r} (numbers in brackets)")
        elif name and not labels_in(cells):
            unused.append(f"{name[:80]!r} (no values in its first rows)")
        elif is_numeric(cells) and not (names.says_id(name) and is_whole(cells)):
            unused.append(repr(name[:80]))
    if unused:
        more = f" and {len(unused) - 6:,} more" if len(unused) > 6 else ""
        yield f"not used: {', '.join(unused[:6])}{more}"
