"""Findings about the datasets: what limits the numbers, whatever is decided."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._errors import Message, Opt, counted
from rocreport._record.format import LARGEST_AMOUNTS, DatasetSummary, Point
from rocreport._text import incomplete
from rocreport._text.grammar import count, joined, percent, quoted, sentence

# The intervals are shown to keep their promise from this many cases in a class, and in a cell.
FEW_IN_CLASS, FEW_IN_CELL = 100, 10
_MOST_LOST, MOST_HELD = 0.05, 0.2
_CELLS = ("caught case", "missed case", "false alarm", "rightly cleared case")
_SEVERAL: Need = ("two models or more", lambda run: len(run.models) > 1)


@finding(10, "warning")
def column_ignored(run: Evidence) -> Findings:
    """An unused column [may change the report](inputs.md#what-the-values-say)."""
    return map(Raised, run.data.doubts)


_KEPT_APART: Need = (
    Message("two datasets that must share no case, or ", Opt("previous")),
    lambda run: (
        run.record.previous or run.incomplete or run.plan.kept_apart(run.held_out, run.datasets)
    ),
)


@finding(15, "warning", _KEPT_APART, caution="always")
def cases_overlap(run: Evidence) -> Findings:
    """Held-out data shares cases with the training data, the choosing data or `--previous`."""
    for shared in run.sharings:
        ours = sentence(run.say.dataset(shared.dataset))
        theirs = run.say.dataset(shared.other) if shared.other else "the previous report"
        ids = f"{counted(shared.size, 'value')} of {quoted(shared.column)}"
        text = {
            "rows": f"shares {ids} with {theirs}, with the same labels and scores, so it is no "
            "fair test. Remove the shared rows from one of them.",
            "all_scores": f"has the very same scores as {theirs}, so it is no fair test. Check "
            "the files.",
            "seen_input": "consists wholly or mostly of data that an earlier report’s rules were "
            "chosen or trained on, so it is no fair test. Give new cases.",
            "ids": f"shares {ids} with {theirs}. If those are the same cases, its results are "
            "optimistic.",
            "later_ids": f"shares {ids} with {theirs}. Its cases are all from later dates, so they "
            "are new cases of the same people or things.",
            "many_scores": f"has far more scores in common with {theirs} than chance explains. "
            "Some rows seem to be in both, so it is no fair test. Remove them from one.",
            "input": f"consists wholly or mostly of data that {theirs} already had, so it cannot "
            "show whether anything has changed. Give new cases. To compare a new model with the "
            "one in use on a fixed test set, give both models’ scores instead, with --champion "
            'and a limit such as --require "auc >= champion - 0.01".',
        }[shared.kind]
        yield Raised(f"{ours} {text}", dataset=shared.dataset, minor=shared.kind == "later_ids")


@finding(17, "warning", caution="dataset")
def rows_repeated(run: Evidence) -> Findings:
    """Rows of a held-out sample seem to be repeats, as after oversampling or a join."""
    if run.options.cluster or run.options.id:
        return
    # The command line lists the findings, and must start without NumPy.
    from rocreport._stats.curves.copies import repeats_in

    for name in filter(run.sampled, run.held_out):
        models = run.study.sample(name).models
        found = [(n, side) for m in models for side in (0, 1) if (n := repeats_in(m.tally, side))]
        if found:
            (rows, distinct), side = min(found, key=lambda each: (each[1], -each[0][1]))
            cases = run.say.negatives if side else run.say.positives
            yield Raised(
                f"The {count(rows)} {cases} of {run.say.dataset(name)} have only "
                f"{count(distinct)} different scores, in a pattern that points to repeated rows. "
                "Repeats, as from oversampling or a join, make results look surer than they are. "
                "Give each case once.",
                dataset=name,
            )


@finding(85, "warning")
def outcomes_missing(run: Evidence) -> Findings:
    """A judge has [no outcomes yet](limits.md#outcomes-that-are-not-in-yet), or one class."""
    for name in run.incomplete:
        yield Raised(f"{incomplete.lack(run, name)} {incomplete.consequence(run, name)}")


@finding(90, "warning", caution="always")
def train_only(run: Evidence) -> Findings:
    """Every dataset is training data."""
    if all(dataset.role == "train" for dataset in run.every_dataset.values()):
        yield Raised(
            "Only training data was given. The models have seen these cases, so every number may "
            "flatter them. Measure on held-out data before deciding."
        )


@finding(
    100,
    "warning",
    (Message("a criterion that searches, such as ", Opt("min_tpr")), lambda r: r.decisions),
    scope="verdict",
)
def chosen_on_same_data(run: Evidence) -> Findings:
    """A sample chooses with no judge, or its judge is a copy. A note if its rules are assured."""
    threshold = run.terms.threshold
    what = f"model and {threshold} are" if len(run.models) > 1 else f"{threshold} is"
    advice = "For a fair estimate, test on a second dataset."
    if run.options.threshold:
        advice = f"This does not concern a {threshold} that was given."
    lone = {d.chosen_on: None for d in run.decisions if not d.judges and run.sampled(d.chosen_on)}
    for name in lone:
        searched = [r for r in run.recommendations if r.chosen_on == name and not r.for_comparison]
        yield Raised(
            f"The best {what} chosen and measured on the same data, {run.say.dataset(name)}, so "
            f"those counts are optimistic. {advice}",
            dataset=name,
            minor=all(each.status == "assured" for each in searched),
        )
    for shared in run.sharings if run.decisions else ():
        if shared.kind == "all_scores" and shared.other == run.plan.chooser and shared.other:
            yield Raised(
                f"{sentence(run.say.dataset(shared.dataset))} is a copy of "
                f"{run.say.dataset(shared.other)}, so the best {what} chosen and measured on the "
                "same data.",
                dataset=shared.dataset,
            )


@finding(110, "warning")
def few_cases(run: Evidence) -> Findings:
    """A sample has under 100 effective cases in a class, or a rule under 10 in a cell."""
    thin = {}
    rules = [rule for rule in run.recommendations if not rule.for_comparison]
    for name in filter(run.sampled, run.datasets):
        effective, is_plain = run.datasets[name].effective, not run.options.is_designed
        kinds = ("positive", run.terms.positives), ("negative", run.terms.negatives)
        small = [
            f"{size} {'' if is_plain else 'effective '}{one if size == 1 else several}"
            for (one, several), n in zip(kinds, effective, strict=True)
            for size in [min(round(n), FEW_IN_CLASS - 1)]
            if n + 1e-6 < FEW_IN_CLASS
        ]
        points = [p for rule in rules for p in rule.shown if p.measured_on == name]
        points += [rule.points[name] for rule in rules if rule.chosen_on == name]
        cells = [
            (floor(size + 1e-6), kind if is_plain else f"effective {kind}", run.say.rule(p.point))
            for p in points
            if p.point.threshold is not None
            for kind, size in zip(_CELLS, _effective_cells(p.point, effective), strict=True)
        ]
        if small:
            thin[name] = f"{run.say.dataset(name)} has only {joined(small)}"
        elif cells and min(cells)[0] < FEW_IN_CELL:
            size, kind, threshold = min(cells)
            thin[name] = (
                f"{run.say.dataset(name)} has "
                f"{f'only {counted(size, kind)}' if size else f'no {kind}'} at {threshold}"
            )
    if thin:
        yield Raised(
            f"{sentence(joined([*thin.values()]))}. That is too few to measure the "
            "rates precisely.",
            dataset=next(iter(thin)) if len(thin) == 1 else None,
        )


def _effective_cells(point: Point, effective: tuple[float, float]) -> Iterator[float]:
    for side, size in enumerate(effective):
        yield from (
            float(share * Fraction(size)) for share in (point.exact(side), 1 - point.exact(side))
        )


@finding(130, "warning", caution="dataset")
def rows_dropped(run: Evidence) -> Findings:
    """Cases were left out. A caution only past 5% of a class, or of all the labels."""
    for name, dataset in run.every_dataset.items():
        yield from _gaps_in_outcomes(run, name)
        if dataset.dropped:
            reasons = ", ".join(f"{d.reason}: {count(d.cases)}" for d in dataset.drops if d.cases)
            lost = _class_that_lost_most(run, dataset) or _labels_lost(run, dataset)
            read = run.size(name) + dataset.unlabelled + dataset.dropped
            yield Raised(
                f"{count(dataset.dropped)} of {count(read)} "
                f"{'rows' if run.say.weighted else 'cases'} in {run.say.dataset(name)} are left "
                f"out ({reasons}). No number here says how the models treat them.{lost or ''}",
                dataset=name,
                harmless=not lost,
            )


def _gaps_in_outcomes(run: Evidence, dataset: str) -> Findings:
    """Outcomes that are still to come are the latest ones. An earlier gap may hide the misses."""
    periods = [period for period in run.record.periods if period.dataset == dataset]
    if periods and not (periods[-1].positives or periods[-1].negatives or periods[-1].unlabelled):
        yield Raised(
            f"In {run.say.dataset(dataset)}, every case of the latest period, {periods[-1].name}, "
            "is left out. Check that the latest cases were scored.",
            dataset=dataset,
        )
    last = max((at for at, p in enumerate(periods) if p.positives or p.negatives), default=0)
    if gaps := [period for period in periods[:last] if period.unlabelled]:
        cases = sum(period.unlabelled for period in gaps)
        yield Raised(
            f"In {run.say.dataset(dataset)}, {counted(cases, 'case')} of "
            f"{joined([period.name for period in gaps])} have no outcome, although later ones do. "
            "No number that needs an outcome says how the models treat them. Find their outcomes.",
            dataset=dataset,
            harmless=cases <= _MOST_LOST * run.size(dataset),
        )


def _labels_lost(run: Evidence, dataset: DatasetSummary) -> str | None:
    """A sentence on a dataset that lost over 5% of its labels, which is rarely at random."""
    lost = sum(drop.cases for drop in dataset.drops if drop.reason == "missing label")
    if lost <= _MOST_LOST * (lost + run.size(dataset.name)):
        return None
    return (
        " Labels are rarely missing at random, so the rates of the others may be far off. Label a "
        "random sample of all the cases."
    )


def _class_that_lost_most(run: Evidence, dataset: DatasetSummary) -> str | None:
    """A sentence on a class that lost over 5% of its cases, which may be the hardest ones."""
    drops = [drop for drop in dataset.drops if drop.reason != "weight of zero"]
    lost = sum(drop.positives for drop in drops), sum(drop.negatives for drop in drops)
    shares = [
        n and n / (n + kept)
        for n, kept in zip(lost, (dataset.positives, dataset.negatives), strict=True)
    ]
    if max(shares) <= _MOST_LOST:
        return None
    cases = run.say.positives if shares[0] >= shares[1] else run.say.negatives
    return f" They include {percent(max(shares))} of the {cases}. Fill in what those rows lack."


@finding(135, "warning", (Message(Opt("amount")), lambda run: bool(run.options.amount)))
def few_amounts_decide(run: Evidence) -> Findings:
    """The five largest amounts of a sample hold over a fifth of its total."""
    for name in dict.fromkeys((*run.plan.choosers, *run.shown)):
        if run.sampled(name) and (held := run.datasets[name].amount_in_largest or 0) > MOST_HELD:
            yield Raised(
                f"In {run.say.dataset(name)}, the {LARGEST_AMOUNTS} largest amounts make up "
                f"{percent(held)} of the total. The cost rests on those few cases, so it is less "
                "certain than its interval says.",
                dataset=name,
            )


@finding(140, "warning", _SEVERAL)
def unpaired_models(run: Evidence) -> Findings:
    """The models' cases cannot be matched, so there are no paired tests."""
    for name in (d.name for d in run.datasets.values() if d.pairing == "none"):
        cause = "the models' rows are sorted by score or counted separately"
        fix = "Use --id, or one table with a column for each model."
        inputs = (i for i in run.record.provenance.inputs if i.dataset in (None, name))
        if any(source.format == "spark" for source in inputs):
            cause = "Spark counted the models separately"
            fix = (
                "Those tests need one small table for all models: keep fewer decimals, such as 2, "
                "or compare fewer models, in a column each."
            )
        yield Raised(
            f"In {run.say.dataset(name)} {cause}, so their cases cannot be matched. No difference "
            f"between models is tested, in AUC or under any criterion. {fix}",
            dataset=name,
        )


@finding(210, "info", _SEVERAL)
def aligned_by_position(run: Evidence) -> Findings:
    """Files or long rows were matched by position, without `--id`."""
    for name in (d.name for d in run.datasets.values() if d.pairing == "position"):
        yield Raised(
            f"In {run.say.dataset(name)} the models' rows are assumed to list the same cases in "
            "the same order. Their labels agree row by row; --id would remove the assumption.",
            dataset=name,
        )
