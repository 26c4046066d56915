"""The summary for a terminal: the verdict, what was read, the rules and the warnings."""

from collections.abc import Iterable, Iterator

from rocreport._document.cards import Card
from rocreport._document.overview import tables
from rocreport._document.page_one import PageOne
from rocreport._document.tables.data import reading
from rocreport._document.tables.table import PageTable, Row
from rocreport._errors import visible
from rocreport._record.format import OperatingPoint
from rocreport._text.grammar import VERDICTS, count, joined, quoted, sentence
from rocreport._text.limits import value_of
from rocreport._text.overview import Survey
from rocreport._text.run import Run


def summary(run: Run) -> str:
    return "\n".join(map(visible, _lines(run.on_pages)))


def overview_summary(survey: Survey) -> str:
    lines = [f"{banner.name}. {banner.text}", ""] if (banner := survey.banner) else []
    where = tables.where_measured(survey)
    lines.append(f"The {survey.nouns}{f', {where}' if where else ''}:")
    for table in (tables.members(survey), tables.models(survey)):
        lines += (line for rows in table.groups.values() for line in _rows(table, rows))
        lines += [""] if table else []
    return "\n".join(map(visible, [*lines, *survey.together(), *survey.remarks()])).rstrip()


def _rows(table: PageTable, rows: Iterable[Row]) -> Iterator[str]:
    """A line for each row, with each filled cell after the name of its column."""
    for first, *cells in (row.cells for row in rows):
        figures = zip(table.columns[1:], map(str, cells), strict=True)
        told = (f"{name}: {text.removesuffix('.')}." for name, text in figures if text.strip("–"))
        yield f"  {first}. {' '.join(told)}"


def _lines(run: Run) -> Iterator[str]:
    page = PageOne(run)
    if page.banner:
        yield from (f"{page.banner.name}. {page.banner.text}", "")
    for source in run.record.provenance.inputs:
        yield reading(run, source)
    for name, dataset in run.every_dataset.items():
        dropped = f", {count(dataset.dropped)} dropped" if dataset.dropped else ""
        if dataset.unlabelled:
            dropped += f", {count(dataset.unlabelled)} with no outcome yet"
        design = " rows" if run.say.weighted else ""
        if dataset.effective_positives:
            design += f" (effectively {joined([*map(count, dataset.effective)])})"
        sizes = f"P = {count(dataset.positives)}, N = {count(dataset.negatives)}{design}{dropped}"
        if not run.size(name):
            sizes = dropped.removeprefix(", ")
        yield f"{sentence(run.say.dataset(name))}: {sizes}.{_headline(run, name)}"
    for card in page.cards:
        yield from ("", *_card(card))
    for heading, rows in page.zones.groups.items():
        yield from ("", f"The zones of {heading}:")
        yield from _rows(page.zones, rows)
    if page.limits:
        yield from ("", f"The limits {page.limits_where}".rstrip() + ":", *_limits(page.limits))
    if run.options.audience != "general" or run.options.champion:
        yield from ("", *_models(page))
    if page.reversal:
        yield from ("", " ".join(page.reversal))
    reviewed = {advice.model for advice in run.recommendations if advice.source == "given"}
    if others := [p for name in run.shown for p in run.fixed(name) if p.model not in reviewed]:
        yield from ("", f"Fixed {run.terms.thresholds}", *(f"  {_fixed(run, p)}" for p in others))
    warnings = [f"Warning ({f.code}): {f.text}" for f in page.all_warnings]
    if page.remarks or warnings:
        yield from ("", *page.remarks, *warnings)


def _headline(run: Run, dataset: str) -> str:
    """Each model's AUC or, on a dataset that lacks a class, any PSI."""
    if dataset in run.datasets:
        aucs = (f"{quoted(m)} {run.say.auc(run.auc(dataset, m))}" for m in run.by_auc(dataset))
        return f" AUC: {', '.join(aucs)}."
    shifts = {model: run.measure(dataset, model, "psi") for model in run.models}
    told = [f"{quoted(m)} {value_of(run, 'psi', psi.value)}" for m, psi in shifts.items() if psi]
    return f" PSI: {', '.join(told)}." if told else ""


def _card(card: Card) -> Iterator[str]:
    yield f"{card.status}. " * bool(card.status) + f"{card.aim}: {card.headline}."
    yield from [f"  {card.requirements}"] if card.requirements else ()
    for each in card.datasets:
        yield f"  {each.where}{f' ({each.verdict})' if each.verdict else ''}:"
        yield f"    {', '.join(map(str, each.rates))}."
        yield from (f"    {cost}" for cost in each.costs)
    yield from (f"  {note}" for note in card.notes)
    yield from (f"  {caution}" for caution in card.cautions)


def _models(page: PageOne) -> Iterator[str]:
    """The tables of models, with an audience's figures or the differences from the champion."""
    groups = ((table, *group) for table in page.models for group in table.groups.items())
    for table, heading, rows in groups:
        yield f"{heading or sentence(page.models_where)}:"
        yield from _rows(table, rows)


def _limits(table: PageTable) -> Iterator[str]:
    for heading, rows in table.groups.items():
        yield from [f"  {heading}:"] if heading else ()
        for measure, *_, value, limit, result in (row.cells for row in rows):
            yield f"  {result}. {measure}: {value}; {limit}."


def _fixed(run: Run, given: OperatingPoint) -> str:
    checks = (c for c in run.checks_on(given) if c.criterion and c.basis in ("judge", "shared"))
    verdicts = [
        f" {sentence(run.say.label(run.criteria.checked_by(c)))}: {VERDICTS[c.verdict]}."
        for c in checks
    ]
    return (
        f"On {run.say.dataset(given.measured_on)}, {quoted(given.model)} at "
        f"{run.say.rule(given.point)} "
        f"catches {run.say.flagged(given, 'tpr')} and flags {run.say.flagged(given, 'fpr')}."
    ) + "".join(verdicts)
