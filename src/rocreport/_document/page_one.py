"""What goes on page one, which must hold the answers and must not spill."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from rocreport._document.answers import Answer, untold
from rocreport._document.tables import table as cell
from rocreport._document.tables.table import LONG_NAME, Cell, Row, Table
from rocreport._record.format import Finding
from rocreport._text.grammar import rule, sentence
from rocreport._text.review import Review

_MOST_WARNINGS = 3
# Page one has room for about this many lines above its figure, each of about this many characters.
_LINES, _WIDTH = 35, 105


@dataclass(frozen=True)
class PageOne:
    """`told` are in full, with their tables if `with_tables`. `overview` has a row for the rest.

    A `roomy` page has space for a larger figure.
    """

    told: Sequence[Answer]
    with_tables: bool
    roomy: bool
    overview: Table
    warnings: Sequence[Finding]
    more_warnings: int
    further: Sequence[Finding]

    def unless_told(self, answer: Answer) -> Answer | None:
        return None if answer in self.told else answer


def page_one(run: Review, answers: Sequence[Answer]) -> PageOne:
    settings = run.options
    room = _LINES - len(run.datasets) - 2 * (_lines(settings.title * 2) - 1)
    room -= _lines(" ".join(settings.note)) + 4 * (settings.paper == "letter")
    told, with_tables = list(answers), True
    spare = room - sum(_height(answer) + 2 + answer.table.size for answer in told)
    if spare < 0:
        with_tables = False
        while told and sum(map(_height, told)) + _overview_height(answers[len(told) :]) > room:
            told.pop()
    rest = list(answers[len(told) :])
    listed = rest[:]
    while len(listed) > 1 and _overview_height(listed) > room:
        listed.pop()

    unsaid = untold(run, told)
    # An answer tells of its own reversal and of its verdict, so those take no warning's place.
    covered = () if rest else ("ranking_reversal", "target_not_met", "costs_more_than_baseline")
    warnings = [f for f in unsaid if f.level == "warning" and f.code not in covered]
    shown = warnings[:_MOST_WARNINGS]
    while len(shown) > 1 and sum(len(finding.text) for finding in shown) > 750:
        shown.pop()
    roomy = spare >= 8 and max(map(len, run.models)) <= LONG_NAME
    overview, more = _overview(run, listed, len(rest)), len(warnings) - len(shown)
    further = [finding for finding in unsaid if finding not in shown]
    return PageOne(told, with_tables, roomy, overview, shown, more, further)


def _lines(text: str) -> int:
    return ceil(len(text) / _WIDTH)


def _height(answer: Answer) -> int:
    headline = ceil(1.25 * len(answer.headline) / _WIDTH)
    return 2 + headline + sum(_lines(" ".join(texts)) for texts in answer.paragraphs)


def _overview_height(answers: Sequence[Answer]) -> int:
    lines = 1 + any(len(answer.shown.model) > LONG_NAME for answer in answers)
    return lines * len(answers) + 4 * bool(answers)


def _overview(run: Review, answers: Sequence[Answer], total: int) -> Table:
    groups: dict[str, list[Row]] = {}
    for answer in answers:
        shown, unclear = answer.shown, answer.decision and answer.decision.ranking.rivals
        model = Cell(shown.model, "not clearly best" if unclear else None)
        counts = cell.caught(run, shown.point), cell.alarms(run, shown.point), cell.verdict(shown)
        row = Row([sentence(run.say.criterion(shown)), model, rule(shown.point, ""), *counts])
        groups.setdefault(sentence(run.say.where(shown)), []).append(row)
    some = f"The first {len(answers)} of {total}. " if len(answers) < total else ""
    columns = ["Criterion", "Comes first", "Score", "Caught (TPR)", "False alarms (FPR)", "Target"]
    return Table(f"{some}Each section opens with its answer in full.", columns, groups, 3)
