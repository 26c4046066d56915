"""The registry of findings, from which the gates, `--help` and the manual's table come."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from rocreport._errors import RocReportError, listing, nearest
from rocreport._record.format import Finding, Level, Record
from rocreport._record.lookup import About
from rocreport._text.review import Review

if TYPE_CHECKING:
    from rocreport._evaluation.study import Study
    from rocreport._inputs.read import Data


class Evidence(Review):
    """What a check may look at: the record so far, the tallies, and the data as read."""

    def __init__(self, record: Record, study: "Study", data: "Data"):
        super().__init__(record, study.options)
        self.study, self.data = study, data


class Raised(NamedTuple):
    """One finding's text and subject. A `minor` one is a note, whatever its check's level."""

    text: str
    model: str | None = None
    dataset: str | None = None
    about: About | None = None
    minor: bool = False


Findings = Iterator[Raised]
#: What a run needs before a finding can be raised, in words and as a test.
Need = tuple[str, Callable[[Review], object]]


class Check(NamedTuple):
    """The lower its `rank`, the sooner it is listed. Its function's docstring is the manual's."""

    rank: int
    level: Level
    need: Need | None
    look: Callable[[Evidence], Findings]


CHECKS: dict[str, Check] = {}
_Look = TypeVar("_Look", bound=Callable[[Evidence], Findings])


def finding(rank: int, level: Level, need: Need | None = None) -> Callable[[_Look], _Look]:
    """Register a check under its function's name, which is the finding's code."""

    def registered(look: _Look) -> _Look:
        CHECKS[look.__name__] = Check(rank, level, need, look)
        return look

    return registered


def check_codes(codes: Iterable[str]) -> None:
    for code in codes:
        if code not in CHECKS:
            raise RocReportError(
                f"--fail-on {code} is not a finding code.{nearest(code, CHECKS)} "
                f"The codes are {listing(sorted(CHECKS), len(CHECKS))}."
            )


def findings_of(run: Evidence) -> tuple[Finding, ...]:
    """Every finding, most serious first. A gate that could never fail is refused."""
    for code in run.options.fail_on:
        if (need := CHECKS[code].need) and not need[1](run):
            raise RocReportError(
                f"--fail-on {code} could never fail in this run, so it would guard nothing. "
                f"That finding needs {need[0]}."
            )
    findings: dict[Finding, None] = {}
    for code, check in sorted(CHECKS.items(), key=lambda item: item[1].rank):
        for text, model, dataset, about, minor in check.look(run):
            asked = (about.criterion, about.target) if about else (None, None)
            level = "info" if minor else check.level
            findings[Finding(code, level, text, model, dataset, *asked)] = None
    return tuple(sorted(findings, key=lambda raised: raised.level != "warning"))
