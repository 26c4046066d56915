"""The error for a table that can be read in several ways, with the options that choose each."""

from collections.abc import Sequence

from rocreport._errors import Opt, Part, RocReportError

#: When a reading is the right one, and the options that ask for it.
Choice = tuple[str, Sequence[Opt]]


class AmbiguousError(RocReportError):
    """A table has several readings.

    `report_of` catches this and adds a command for each reading, as only it knows the whole run.
    """

    def __init__(self, cause: Part, *choices: Choice):
        super().__init__(cause)
        self.choices = choices


def ignoring(when: str, *columns: str) -> Choice:
    return when, [several("ignore", columns)]


def several(option: str, values: Sequence[str]) -> Opt:
    return Opt(option, values[0] if len(values) == 1 else list(values))
