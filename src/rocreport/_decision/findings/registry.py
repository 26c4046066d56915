"""The registry of findings, from which the gates, `--help` and the manual's table come."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from rocreport._errors import Message, Opt, RocReportError, listing, nearest
from rocreport._options.criteria import About
from rocreport._record.format import Finding, Level, Record, Scope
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

    One that is `harmless` gives no caution, although its code can.
    """

    text: str
    model: str | None = None
    dataset: str | None = None
    about: About | None = None
    minor: bool = False
    harmless: bool = False


Findings = Iterator[Raised]
#: What a run needs before a finding can be raised, in words and as a test.
Need = tuple[str | Message, Callable[[Run], object]]
#: When a warning gives a caution: always, if it names a model under review, if it names such a
#: model or the champion that is its yardstick, or if it names a dataset that chooses or judges.
Caution = Literal["always", "model", "compared", "dataset"] | None


class Kind(NamedTuple):
    """One code of finding. A lower `rank` is listed sooner; `look`'s docstring is in the manual."""

    rank: int
    level: Level
    need: Need | None
    look: Callable[[Evidence], Findings]
    caution: Caution
    scope: Scope
    after_verdict: bool


FINDINGS: dict[str, Kind] = {}
_Look = TypeVar("_Look", bound=Callable[[Evidence], Findings])


def finding(
    rank: int,
    level: Level,
    need: Need | None = None,
    *,
    caution: Caution = None,
    scope: Scope = "subject",
    after_verdict: bool = False,
) -> Callable[[_Look], _Look]:
    """Register a function that looks for one kind of finding. Its name is the finding's code.

    `caution` says when it keeps the verdict from being a pass, and `scope` where it is told.
    The verdict depends on the findings, so one that is about the verdict comes `after_verdict`.
    """

    def registered(look: _Look) -> _Look:
        FINDINGS[look.__name__] = Kind(rank, level, need, look, caution, scope, after_verdict)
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
    """Every finding, most serious first. A gate that could never fail is refused.

    One that is carried over from the previous report is kept, for whenever it applies again.
    """
    for code in () if "fail_on" in run.options.defaults else run.options.fail_on:
        if (need := FINDINGS[code].need) and not need[1](run):
            raise RocReportError(
                Opt("fail_on", code, bare=True),
                " could never fail in this run, so it would guard nothing. That finding needs ",
                need[0],
                ".",
            )
    findings: dict[Finding, None] = {}
    for code, kind in sorted(FINDINGS.items(), key=lambda item: item[1].rank):
        for raised in kind.look(run) if kind.after_verdict == after_verdict else ():
            about = raised.about
            level: Level = "info" if raised.minor else kind.level
            found = Finding(
                code,
                level,
                raised.text,
                raised.model,
                raised.dataset,
                criterion=about.criterion if about else None,
                target=about.target if about else None,
                undermines=level == "warning" and _gives_caution(run, kind.caution, raised),
                scope=kind.scope,
            )
            findings[found] = None
    return tuple(sorted(findings, key=lambda raised: raised.level != "warning"))


def _gives_caution(run: Run, caution: Caution, raised: Raised) -> bool:
    applies = {
        "always": True,
        "model": raised.model in run.models_under_review,
        "compared": raised.model in (*run.models_under_review, run.options.yardstick or ""),
        "dataset": raised.dataset in (*run.plan.choosers, *run.shown, *run.incomplete),
        None: False,
    }
    return applies[caution] and not raised.harmless
