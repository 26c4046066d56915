"""Tables of the reviewer's limits: their results, and the slices that do not plainly meet them."""

from collections.abc import Iterable, Sequence

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, Cells, PageTable, Row, measured, only
from rocreport._record.format import Check, Subgroup
from rocreport._text.grammar import joined, number, quoted, sentence
from rocreport._text.limits import Outcome, label_of, place_of, slice_name, value_of
from rocreport._text.run import Run

_MOST_IN_FULL = 24


def result(outcome: Outcome) -> Cell:
    """A watched limit that is crossed gives a caution, so it has a caution's colour."""
    if outcome.is_assured:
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
    return PageTable("", ["Measure", *past, value, "Limit", "Result"], groups)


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
    warns = worst.verdict == "inconclusive" and any(
        (o.first.level, o.verdict) == ("watch", "not_met") for o in own
    )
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
    return PageTable(f"What can be measured on {run.say.dataset(dataset)}.", columns, groups)


def _measure(run: Run, outcome: Outcome) -> Cell:
    check = outcome.first
    notes = []
    if check.threshold is not None and len(run.recommendations) > 1:
        notes.append(outcome.rule)
    if outcome.sides:
        notes.append(outcome.sides)
    if outcome.left_out:
        notes.append(f"without {_left_out(outcome, 3)}, too small to tell")
    is_open = outcome.verdict == "inconclusive" and check.estimate.value is not None
    if is_open and not outcome.is_assured and check.basis != "judge":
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
    slices = f"{len(outcome.missed)} of {len(outcome.judged)} {outcome.unit}s"
    lately = f"past it{since}; " if since else ""
    which = f"{outcome.extreme}: {value}, {place}"
    if metric == "jeffreys_p":
        # The lowest p need not be where the gap is widest, so none is singled out.
        which = joined([quoted(c.subgroup.value) for c in outcome.missed if c.subgroup], most=8)
    return Cell(
        f"{slices} {'clearly ' if worst.p is not None else ''}past the limit", lately + which
    )


def in_full(run: Run, outcomes: Sequence[Outcome]) -> PageTable:
    """A row for each limit, with the value of the whole dataset and that of its worst slice."""
    groups: dict[str, list[Row]] = {}
    for outcome in outcomes:
        check, worst = outcome.first, outcome.worst_slice
        whole = outcome.whole if outcome.whole and not outcome.stands_for_slices else None
        of_slices: Cells = f"since {outcome.since}" if outcome.since else "", ""
        if worst and worst.subgroup:
            place = f"{outcome.extreme}, {place_of(run, worst.subgroup)}"
            clearly = "clearly" if any(c.p is not None for c in outcome.slices) else None
            of_slices = (
                Cell(f"{len(outcome.missed)} of {len(outcome.judged)} {outcome.unit}s", clearly),
                Cell(value_of(run, check.metric, worst.estimate.value), place),
            )
        cells: Cells = (
            Cell(sentence(outcome.measure), outcome.sides, "wraps"),
            _on_reference(run, check) or "",
            _in_previous(run, check) or "",
            measured(run, check.metric, whole.estimate) if whole else "",
            *of_slices,
            outcome.limit,
            result(outcome),
        )
        heading = f"{outcome.subject}, on {run.say.dataset(check.dataset)}"
        groups.setdefault(heading, []).append(Row(cells))
    reference = run.say.dataset_title(run.plan.reference) if run.plan.reference else ""
    names = "Measure", reference, "Previous review", "All cases", "Past the limit", "Worst"
    rows = [row.cells for own in groups.values() for row in own]
    columns = [only(any(row[at] for row in rows), name) for at, name in enumerate(names)]
    return PageTable("Every limit.", [*columns, "Limit", "Result"], groups)


def slices(run: Run, outcome: Outcome) -> PageTable:
    """The periods, grades or groups of a limit that some of them do not plainly meet.

    A required limit that fails has a row for each, unless they are too many to read.
    """
    first = outcome.first
    is_failed = first.level == "require" and outcome.verdict == "not_met"
    lines = [(c.subgroup, c.estimate, c.p, _standing(c)) for c in outcome.slices if c.subgroup]
    if is_failed and not (outcome.slices or first.column):
        periods = run.over_time(first.dataset, first.model, first.threshold, first.metric)
        past = Cell("past the limit", mark="not_met")
        lines = [
            (
                Subgroup(run.options.date or "", name),
                value,
                None,
                past if name in outcome.periods_past else "",
            )
            for name, value in periods.items()
        ]
    listed = lines if is_failed and len(lines) <= _MOST_IN_FULL else [s for s in lines if s[-1]]
    is_tested = any(p is not None for _, _, p, _ in listed)
    if first.level == "watch" and first.each == "period" and not is_tested:
        # The table of periods has the same values and marks.
        listed = []

    def adjusted(p: float | None) -> Cell | str:
        return (
            value_of(run, first.metric, p) if first.metric == "jeffreys_p" else cell.p(run, p, None)
        )

    rows = [
        Row([slice_name(run, part), measured(run, first.metric, value), adjusted(p), standing])
        for part, value, p, standing in listed
    ]
    if is_failed and rows and outcome.whole and not outcome.stands_for_slices:
        whole = measured(run, first.metric, outcome.whole.estimate)
        rows.append(Row(["All cases", whole, "", _standing(outcome.whole)], strong=True))
    unit = outcome.unit or run.options.period or ""
    caption = (
        f"{sentence(outcome.measure)} ({outcome.limit}), for {outcome.subject} on "
        f"{run.say.dataset(first.dataset)}."
    )
    if others := len(lines) - len(listed):
        caption += f" The other {unit}{' keeps' if others == 1 else 's keep'} to the limit."
    columns = [unit, label_of(run, first.metric), only(is_tested, "Adjusted p"), "Result"]
    return PageTable(caption, columns, {"": rows})


def _standing(check: Check) -> Cell | str:
    """What is wrong with one value, if anything."""
    if check.estimate.value is None:
        return Cell("not measured", mark="muted")
    if check.verdict == "not_met":
        is_watched = check.level == "watch"
        return (
            Cell("warning", mark="inconclusive") if is_watched else Cell("not met", mark="not_met")
        )
    return (
        "" if check.estimate_meets else Cell("past the limit, within chance", mark="inconclusive")
    )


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
