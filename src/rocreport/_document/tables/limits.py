"""Tables of the reviewer's limits: their results, and the slices that do not plainly meet them."""

from collections.abc import Iterable, Sequence

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, PageTable, Row, only
from rocreport._record.format import Check, Estimate
from rocreport._text.grammar import REASONS, joined, number, quoted, sentence
from rocreport._text.limits import Outcome, label_of, place_of, range_of, slice_name, value_of
from rocreport._text.run import Run


def measured(run: Run, metric: str, value: Estimate | None, with_range: bool = True) -> Cell:
    """A metric's value with its interval, or why it has no value."""
    if value is None or value.value is None:
        return Cell("–", REASONS.get(value.reason or "") if value else None)
    ends = range_of(run, metric, value) if with_range else None
    return Cell(value_of(run, metric, value.value), ends)


def result(outcome: Outcome) -> Cell:
    """A watched limit that is crossed gives a caution, so it has a caution's colour."""
    if outcome.result == "Assured":
        return Cell(outcome.result, mark="assured")
    is_caution = outcome.first.level == "watch" and outcome.verdict != "met"
    return Cell(outcome.result, mark="inconclusive" if is_caution else outcome.verdict)


def judged_on(run: Run, outcome: Outcome) -> str:
    return f"for {quoted(outcome.first.model)}, judged on {run.say.dataset(outcome.first.dataset)}"


def results(run: Run, outcomes: Sequence[Outcome]) -> PageTable:
    """A row for each metric, with all its limits.

    It has headings only if several models or datasets are judged.
    """
    places = {judged_on(run, outcome) for outcome in outcomes}
    references = {outcome.first: _on_reference(run, outcome.first) for outcome in outcomes}
    earlier = {outcome.first: _in_previous(run, outcome.first) for outcome in outcomes}
    groups: dict[str, list[Row]] = {}
    for own in _by_metric(outcomes):
        worst = min(own, key=_worst_first)
        before = references[worst.first] or "", earlier[worst.first] or "–"
        limits = Cell(
            "; ".join(outcome.limit for outcome in own), mark="wraps" if own[1:] else None
        )
        cells = _measure(run, worst), *before, _value(run, worst), limits, _results(worst, own)
        groups.setdefault(judged_on(run, worst) if len(places) > 1 else "", []).append(Row(cells))
    judges = {outcome.first.dataset for outcome in outcomes}
    value = run.say.dataset_title(judges.pop()) if len(judges) == 1 else "Value"
    reference = run.say.dataset_title(run.plan.reference) if run.plan.reference else ""
    past = only(any(references.values()), reference), only(any(earlier.values()), "Previous review")
    return PageTable(run, "", ["Measure", *past, value, "Limit", "Result"], groups)


def _by_metric(outcomes: Sequence[Outcome]) -> Iterable[list[Outcome]]:
    """Limits share a row if they are on the same value. Of slices, that is the worst one's."""
    rows: dict[tuple[object, ...], list[Outcome]] = {}
    for outcome in outcomes:
        c = outcome.first
        key = c.metric, c.model, c.threshold, c.dataset, c.column, c.each, c.each and c.is_minimum
        rows.setdefault(key, []).append(outcome)
    return ([*sorted(own, key=lambda o: o.first.level != "require")] for own in rows.values())


def _worst_first(outcome: Outcome) -> tuple[bool, bool, bool]:
    return outcome.verdict == "met", outcome.first.level != "require", outcome.verdict != "not_met"


def _results(worst: Outcome, own: Sequence[Outcome]) -> Cell:
    """A requirement that is only unproven must not hide a warning beside it."""
    warns = worst.verdict == "inconclusive" and any(o.result == "Warning" for o in own)
    return result(worst)._replace(note="and a warning") if warns else result(worst)


def _in_previous(run: Run, check: Check) -> str | None:
    ours = check.metric, check.model, check.threshold, check.column, check.each
    for past in run.record.previous.values if run.record.previous else ():
        is_same = ours == (past.metric, past.model, past.threshold, past.column, past.each)
        if is_same and past.is_lowest in (None, check.is_minimum):
            return value_of(run, check.metric, past.value) + (" at worst" if past.each else "")
    return None


def on_incomplete(run: Run, dataset: str) -> PageTable:
    """Every metric that a judge without both classes can measure, beside the reference's."""
    reference, groups = run.plan.reference, dict[str, list[Row]]()
    for each in run.record.measures:
        if each.dataset == dataset and each.subgroup is None and each.column is None:
            heading = quoted(each.model)
            if each.threshold is not None:
                heading += f" at the {run.terms.threshold} {number(each.threshold)}"
            before = run.measure(reference or "", each.model, each.metric, each.threshold)
            values = (measured(run, each.metric, value) for value in (before, each.estimate))
            groups.setdefault(heading, []).append(
                Row([sentence(label_of(run, each.metric)), *values])
            )
    title = run.say.dataset_title
    columns = ["Measure", reference and title(reference), title(dataset)]
    return PageTable(run, f"What can be measured on {run.say.dataset(dataset)}.", columns, groups)


def _measure(run: Run, outcome: Outcome) -> Cell:
    check = outcome.first
    notes = []
    if check.threshold is not None and len(run.recommendations) > 1:
        notes.append(outcome.rule)
    if outcome.sides:
        notes.append(outcome.sides)
    if outcome.left_out:
        notes.append(f"without {_left_out(outcome, 3)}, too small to tell")
    if outcome.result == "Not proven" and check.basis != "judge":
        is_folded = run.every_dataset[check.dataset].is_out_of_fold
        notes.append("out-of-fold predictions" if is_folded else "these cases were used before")
    if check.is_default:
        notes.append("a default limit")
    return Cell(sentence(outcome.measure), "; ".join(notes) or None, "wraps")


def _on_reference(run: Run, check: Check) -> str | None:
    name = run.plan.reference
    if name is None or name == check.dataset or check.each or check.column:
        return None
    value = run.measure(name, check.model, check.metric, check.threshold)
    return value_of(run, check.metric, value.value) if value else None


def _value(run: Run, outcome: Outcome) -> Cell:
    """The whole dataset's value; for slices, how many are past the limit, and the worst."""
    metric, worst = outcome.first.metric, outcome.worst_slice
    since = f" since {outcome.since}" if outcome.since else ""
    is_of_whole = outcome.verdict != "met" and not (outcome.missed or outcome.stands_for_slices)
    if worst is None or worst.subgroup is None or is_of_whole:
        shown = measured(run, metric, outcome.whole.estimate if outcome.whole else None)
        note = "; ".join(filter(None, (shown.note, since and f"past the limit{since}"))) or None
        is_cut = (run.record.periods or outcome.slices) and not outcome.sides
        return Cell(f"{shown.text} overall" if is_cut else shown.text, note)
    value, place = value_of(run, metric, worst.estimate.value), place_of(run, worst.subgroup)
    if not outcome.missed:
        chance = ", which could be chance" if worst.estimate_meets is False else ""
        return Cell(
            f"{value} at worst", "; ".join(filter(None, (place + chance, outcome.unmeasured)))
        )
    if worst.column:
        return Cell(value, f"between {slice_name(run, worst.subgroup)} and the others")
    if worst.metric == "jeffreys_p" and worst.p is not None:
        value += f" (adjusted: {value_of(run, worst.metric, worst.p)})"
    slices = f"{len(outcome.missed)} of {len(outcome.judged)} {outcome.unit}s"
    lately = f"past it{since}; " if since else ""
    return Cell(
        f"{slices} {'clearly ' if worst.p is not None else ''}past the limit",
        f"{lately}worst: {value}, {place}",
    )


def slices(run: Run, outcome: Outcome) -> PageTable:
    """The periods, grades or groups that do not plainly meet a limit, or cannot be measured."""

    def row(check: Check) -> Row:
        assert check.subgroup is not None
        shown = Cell("past the limit, within chance", mark="inconclusive")
        if check.estimate.value is None:
            shown = Cell("not measured", mark="muted")
        elif check.verdict == "not_met":
            is_watched = check.level == "watch"
            shown = (
                Cell("warning", mark="inconclusive")
                if is_watched
                else Cell("not met", mark="not_met")
            )
        value = measured(run, check.metric, check.estimate)
        return Row([slice_name(run, check.subgroup), value, cell.p(run, check.p, None), shown])

    listed = [check for check in outcome.slices if not check.estimate_meets]
    others = len(outcome.slices) - len(listed)
    caption = (
        f"{sentence(outcome.measure)} ({outcome.limit}), for {outcome.subject} on "
        f"{run.say.dataset(outcome.first.dataset)}."
    )
    if others:
        caption += f" The other {outcome.unit}{' meets' if others == 1 else 's meet'} the limit."
    is_tested = any(check.p is not None for check in listed)
    columns = [outcome.unit, "Value", only(is_tested, "Adjusted p"), "Result"]
    return PageTable(run, caption, columns, {"": map(row, listed)})


def left_out(outcome: Outcome) -> str | None:
    """The groups that a comparison of groups could not use."""
    if not outcome.left_out:
        return None
    return (
        f"The {outcome.measure} leaves out {_left_out(outcome, 12)}: too small to tell, "
        "unless an exact test puts it past the limit."
    )


def _left_out(outcome: Outcome, most: int) -> str:
    return joined([quoted(group or "(empty)") for group in outcome.left_out], most=most)
