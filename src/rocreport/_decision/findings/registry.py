"""The registry of findings, from which the gates, `--help` and the manual's table come."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from rocreport._errors import Message, Opt, RocReportError, listing, nearest
from rocreport._record.format import Finding, Level, Record
from rocreport._record.lookup import About
from rocreport._text.run import Run
from rocreport._text.words import Words

if TYPE_CHECKING:
    from rocreport._decision.independence import Sharing
    from rocreport._evaluation.study import Study
    from rocreport._inputs.read import Data


class Evidence(Run):
    """What a finding may look at: the record so far, the tallies, and the data as read."""

    def __init__(self, record: Record, study: "Study", data: "Data", sharings: Sequence["Sharing"]):
        super().__init__(record, study.options)
        self.study, self.data, self.sharings = study, data, sharings
        # With a plain reference back to this, the rows would outlive the run until a collection.
        self.say = Words(weakref.proxy(self), self.options, self.balances)


class Raised(NamedTuple):
    """One finding's text and subject. A `minor` one is a note, whatever the level of its code.

    One that `undermines` the result gives a caution, although its code as a rule does not.
    """

    text: str
    model: str | None = None
    dataset: str | None = None
    about: About | None = None
    minor: bool = False
    undermines: bool = False


Findings = Iterator[Raised]
#: What a run needs before a finding can be raised, in words and as a test.
Need = tuple[str | Message, Callable[[Run], object]]


class Kind(NamedTuple):
    """One code of finding. A lower `rank` is listed sooner; `look`'s docstring is in the manual."""

    rank: int
    level: Level
    need: Need | None
    look: Callable[[Evidence], Findings]
    after_verdict: bool


FINDINGS: dict[str, Kind] = {}
_Look = TypeVar("_Look", bound=Callable[[Evidence], Findings])


def finding(
    rank: int, level: Level, need: Need | None = None, after_verdict: bool = False
) -> Callable[[_Look], _Look]:
    """Register a function that looks for one kind of finding. Its name is the finding's code.

    The verdict depends on the findings, so one that is about the verdict comes `after_verdict`.
    """

    def registered(look: _Look) -> _Look:
        FINDINGS[look.__name__] = Kind(rank, level, need, look, after_verdict)
        return look

    return registered


def check_codes(codes: Iterable[str]) -> None:
    for code in codes:
        if code not in FINDINGS:
            raise RocReportError(
                Opt("fail_on", code, bare=True),
                f" is not a finding code.{nearest(code, FINDINGS)} "
                f"The codes are {listing(sorted(FINDINGS), len(FINDINGS))}.",
            )


def findings_of(run: Evidence, after_verdict: bool = False) -> tuple[Finding, ...]:
    """Every finding, most serious first. A gate that could never fail is refused."""
    for code in run.options.fail_on:
        if (need := FINDINGS[code].need) and not need[1](run):
            raise RocReportError(
                Opt("fail_on", code, bare=True),
                " could never fail in this run, so it would guard nothing. That finding needs ",
                need[0],
                ".",
            )
    findings: dict[Finding, None] = {}
    for code, kind in sorted(FINDINGS.items(), key=lambda item: item[1].rank):
        for text, model, dataset, about, minor, undermines in (
            kind.look(run) if kind.after_verdict == after_verdict else ()
        ):
            criterion, target = (about.criterion, about.target) if about else (None, None)
            level = "info" if minor else kind.level
            findings[Finding(code, level, text, model, dataset, criterion, target, undermines)] = (
                None
            )
    return tuple(sorted(findings, key=lambda raised: raised.level != "warning"))
