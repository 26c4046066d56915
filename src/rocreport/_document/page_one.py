"""What goes on page one, which must hold the decision and must not spill."""

from collections.abc import Iterator, Sequence
from math import ceil

from rocreport._document.cards import Card
from rocreport._document.tables import criteria
from rocreport._document.tables.table import LONG_NAME, Cell, PageTable, Row
from rocreport._record.format import Recommendation
from rocreport._text.cautions import cautions
from rocreport._text.grammar import rule, sentence
from rocreport._text.run import Run
from rocreport._text.verdict import banner_of

_MOST_WARNINGS, _MOST_FIXED = 3, 12
# Page one has room for about this many lines above its figure, each of about this many characters.
_LINES, _WIDTH = 33, 105


class PageOne:
    """The first `cards` are `told` in full, and `overview` has a row for each of the rest.

    With no card, `fixed` shows the thresholds that were given. `further` are the findings that
    are left for their own section. A `roomy` page has space for a larger figure.
    """

    def __init__(self, run: Run):
        options = run.options
        room = _LINES - len(run.datasets) - 2 * (_lines(options.title * 2) - 1)
        room -= _lines(" ".join(options.note)) + (4 if options.paper == "letter" else 0)
        self.banner = banner = banner_of(run)
        explained = banner.about if banner else None
        room -= 1 + ceil(1.25 * len(banner.text) / _WIDTH) if banner else 0
        self.cards = [Card(run, each, int(each is explained)) for each in run.recommendations]
        self.told, rest = self.cards[:], list[Card]()
        several = len(self.cards) > 1
        while (
            several and self.told and sum(map(_height, self.told)) + _overview_height(rest) > room
        ):
            rest.insert(0, self.told.pop())
        self.overview = _overview(run, rest, room)
        self.fixed = None if self.cards else criteria.fixed(run, run.shown, _MOST_FIXED)
        spare = room - sum(map(_height, self.told))
        self.roomy = spare >= 10 and not rest and max(map(len, run.models)) <= LONG_NAME
        self.remarks = list(_remarks(run))

        self.all_warnings = cautions(run)
        others = [finding for finding in self.all_warnings if finding is not explained]
        self.warnings = others[:_MOST_WARNINGS]
        while len(self.warnings) > 1 and sum(len(f.text) for f in self.warnings) > 750:
            self.warnings.pop()
        self.more_warnings = len(others) - len(self.warnings)
        self.further = [f for f in run.record.findings if f not in self.warnings]

    def untold(self, advice: Recommendation | None) -> Card | None:
        return next((card for card in self.cards[len(self.told) :] if card.advice is advice), None)


def _remarks(run: Run) -> Iterator[str]:
    searched = [advice for advice in run.recommendations if advice.source != "given"]
    if (previous := run.record.previous) is not None:
        if not previous.rules:
            yield f"The previous report recommends no {run.terms.threshold} that could be reviewed."
        if any(c.p is not None for c in run.record.changes) and not run.has_finding(
            "worse_than_before", "cases_overlap"
        ):
            yield "Nothing is clearly worse than in the previous report."
    if any(advice.is_default for advice in run.recommendations):
        yield (
            "No criterion was given, so these rules are only examples, and there is no "
            "verdict on them."
        )
    usable = [r for r in searched if r.threshold is not None and r.status != "rejected"]
    if run.plan.chooser and len({advice.model for advice in usable}) > 1:
        yield (
            f"The models differ because each leads at other {run.terms.thresholds}: go by "
            "your criterion."
        )


def _lines(text: str) -> int:
    return ceil(len(text) / _WIDTH)


def _height(card: Card) -> int:
    headline = ceil(1.2 * (len(card.headline) + 16) / _WIDTH)
    return (
        3
        + headline
        + card.table.size
        + _lines(" ".join(card.notes))
        + _lines(card.alternative or "")
    )


def _overview_height(cards: Sequence[Card]) -> int:
    lines = 1 + max((len(card.advice.model) for card in cards), default=0) // LONG_NAME
    return lines * len(cards) + 3 if cards else 0


def _overview(run: Run, cards: Sequence[Card], room: int) -> PageTable:
    """Where not all fit, the rejected ones come first."""
    listed = sorted(cards, key=lambda card: card.advice.status != "rejected")
    while len(listed) > 1 and _overview_height(listed) > room:
        listed.pop()
    groups: dict[str, list[Row]] = {}
    for card in (card for card in cards if card in listed):
        advice = card.advice
        status = Cell(card.status, mark=advice.status) if card.status else Cell("–")
        cells = (
            (sentence(run.say.criterion(advice))),
            advice.model,
            rule(advice, ""),
            status,
        )
        heading = f"Chosen on {run.say.dataset(advice.chosen_on)}" if advice.chosen_on else "Given"
        groups.setdefault(heading, []).append(Row(cells))
    some = f"{len(listed)} of {len(cards)} are listed. " if len(listed) < len(cards) else ""
    caption = f"{some}Each has its card in its own section."
    return PageTable(run, caption, ["Criterion", "Model", "Score", "Status"], groups, 3)
