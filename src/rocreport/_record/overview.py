"""The record of an overview: a list of ordinary records, and the little that is about them all."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from rocreport._record.format import (
    Count,
    Input,
    Provenance,
    Record,
    ReportVerdict,
    ReviewResult,
    Settings,
    Share,
    Total,
)

OVERVIEW_FORMAT = 1
#: What the members are: labels, classes against the rest, a column's values, or stored reports.
MemberKind = Literal["labels", "classes", "values", "reports"]
WORST_RESULT_FIRST: tuple[ReviewResult, ...] = ("fail", "caution", "pass", "none")


@dataclass(frozen=True)
class Member:
    """One member's record and result. One that could not be evaluated has a `reason` instead."""

    name: str
    record: Record | None
    verdict: ReviewResult
    reason: str | None = None


@dataclass(frozen=True)
class Together:
    """What the members' rules do together on one dataset: so many `cases` out `of` so many.

    - `unlabelled_flagged`: of the cases with no positive label, those that any rule flags;
    - `no_class` and `several_classes`: of all cases, those that no rule flags, or several do;
    - `top_class_right`: of all cases, those whose highest score is that of their own class.

    With weights, the counts are of rows, and the `share` is weighted.
    """

    dataset: str
    what: Literal["unlabelled_flagged", "no_class", "several_classes", "top_class_right"]
    cases: Count
    of: Count
    share: Share


@dataclass(frozen=True)
class Confusion:
    """How many cases of the class `actual` have their highest score for the class `top`."""

    dataset: str
    actual: str
    top: str
    cases: Count
    weighted: Total


@dataclass(frozen=True)
class MeanAuc:
    """A model's mean AUC over so many `members` on a dataset.

    It `leads` in so many members on the choosing data: under their first aim, or else in AUC.
    """

    model: str
    dataset: str
    auc: Share
    members: Count
    leads: Count


@dataclass(frozen=True)
class OverviewRecord:
    """Every number of a rocreport overview.

    `settings` are the run's, and `own` has the options of the members that replace some of them.
    `model` serves every label or class. The scores came `by_position` if they had no names.
    """

    format: int
    kind: MemberKind
    members: Annotated[tuple[Member, ...], Meta(min_length=1)]
    verdict: ReportVerdict
    settings: Settings
    provenance: Provenance
    own: dict[str, dict[str, tuple[str, ...] | bool]] = field(default_factory=dict)
    model: str | None = None
    by_position: bool = False
    mean_aucs: tuple[MeanAuc, ...] = ()
    together: tuple[Together, ...] = ()
    confusion: tuple[Confusion, ...] = ()


def hashed_input(path: str | None, kind: str, sha256: str, of: Input | None = None) -> Input:
    """An overview's entry for an input. How it was read is in the members' own entries."""
    dataset, model = (of.dataset, of.model) if of else (None, None)
    return Input(path, dataset, model, kind, sha256, 0, "", (), (), (), ())


def member_of(name: str, record: Record) -> Member:
    """A report from before 2.0.0 has no verdict, and counts as one of which nothing was asked."""
    return Member(name, record, record.verdict.result if record.verdict else "none")


def verdict_over(members: tuple[Member, ...]) -> ReportVerdict:
    """The worst of the members' results, with the reasons of all that do not pass."""
    worst_first = sorted(members, key=lambda member: WORST_RESULT_FIRST.index(member.verdict))
    reasons: list[str] = []
    for member in (member for member in worst_first if member.verdict in ("fail", "caution")):
        own = member.record and member.record.verdict
        reasons += own.reasons if own else ["member_not_evaluated"]
    return ReportVerdict(worst_first[0].verdict, tuple(dict.fromkeys(reasons)))
