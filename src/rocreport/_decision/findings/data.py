"""Findings about the datasets: what limits the numbers, whatever is decided."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._errors import Message, Opt, counted
from rocreport._record.format import Point
from rocreport._text.grammar import count, joined, quoted, sentence
from rocreport._text.picked import picked_points
from rocreport._text.run import Run

# The intervals are shown to keep their promise from this many cases in a class, and in a cell.
FEW_IN_CLASS, FEW_IN_CELL = 100, 10
_CELLS = ("true positive", "false negative", "false positive", "true negative")
_SEVERAL: Need = ("two models or more", lambda run: len(run.models) > 1)


@finding(10, "warning")
def column_ignored(run: Evidence) -> Findings:
    """An unused column [may change the report](inputs.md#what-the-values-say)."""
    return map(Raised, run.data.doubts)


@finding(
    15,
    "warning",
    ("a dataset to fit or choose on, and a judge", lambda r: _kept_apart(r) or r.record.previous),
)
def cases_overlap(run: Evidence) -> Findings:
    """A judge shares ids with the choosing or training data; or `--previous` had all the inputs."""
    hashes = {source.sha256 for source in run.record.provenance.inputs}
    if run.record.previous and hashes <= {*run.record.previous.inputs}:
        yield Raised(
            "The data is the very data of the previous report, so this is no new test and shows "
            "no change. Give the new cases."
        )
    for first, judge in _kept_apart(run):
        if shared := run.data.overlaps.get(frozenset((first, judge))):
            yield Raised(
                f"{sentence(run.say.dataset(judge))} shares {counted(shared.size, 'value')} of "
                f"{quoted(shared.column)} with {run.say.dataset(first)}, so it is no fair test: "
                "its verdicts are optimistic. Remove the shared cases from one of them.",
                dataset=judge,
            )


def _kept_apart(run: Run) -> list[tuple[str, str]]:
    used = [n for n, d in run.datasets.items() if d.role == "train" or n == run.plan.chooser]
    return [(first, judge) for first in used for judge in run.plan.judges if judge != first]


@finding(90, "warning")
def train_only(run: Evidence) -> Findings:
    """Every dataset is training data."""
    if all(dataset.role == "train" for dataset in run.datasets.values()):
        yield Raised(
            "Only training data was given. The models have seen these cases, so every number may "
            "flatter them. Measure on held-out data before deciding."
        )


@finding(
    100,
    "warning",
    (Message("a criterion that searches, such as ", Opt("min_tpr")), lambda r: r.decisions),
)
def chosen_on_same_data(run: Evidence) -> Findings:
    """A sample chooses with no judge; or a judge has the very same scores as the choosing one."""
    threshold = run.terms.threshold
    what = f"model and {threshold} are" if len(run.models) > 1 else f"{threshold} is"
    advice = "Choose on one dataset and test on another."
    if run.options.threshold:
        advice = f"This does not concern a fixed {threshold} that was chosen elsewhere."
    lone = {d.chosen_on: None for d in run.decisions if not d.judges and run.sampled(d.chosen_on)}
    for name in lone:
        yield Raised(
            f"The best {what} chosen and measured on the same data, {run.say.dataset(name)}, so "
            f"those results are optimistic and have no verdict. {advice}",
            dataset=name,
        )
    chooser = run.study.chooser
    for judge in map(run.study.sample, run.decisions[0].judges if run.decisions else ()):
        if chooser and judge.has_the_scores_of(chooser):
            yield Raised(
                f"{sentence(run.say.dataset(judge.name))} has the very same scores as "
                f"{run.say.dataset(chooser.name)}, so it tests nothing: its results are optimistic "
                "and its verdicts mean little. Check the files.",
                dataset=judge.name,
            )


@finding(110, "warning")
def few_cases(run: Evidence) -> Findings:
    """A sample has under 100 effective cases in a class, or a picked rule under 10 in a cell."""
    thin = {}
    for name in filter(run.sampled, run.datasets):
        effective, is_plain = run.datasets[name].effective, not run.options.is_designed
        kinds = ("positive", run.terms.positives), ("negative", run.terms.negatives)
        small = [
            f"{size} {'' if is_plain else 'effective '}{one if size == 1 else several}"
            for (one, several), n in zip(kinds, effective, strict=True)
            for size in [min(round(n), FEW_IN_CLASS - 1)]
            if n + 1e-6 < FEW_IN_CLASS
        ]
        points = [p for p in picked_points(run) if p.measured_on == name]
        points += [run.optimum(d.ranking) for d in run.decisions if d.chosen_on == name]
        points = [p for p in points if p.is_given or not run.reviews_given_rules]
        cells = [
            (floor(size + 1e-6), kind if is_plain else f"effective {kind}", run.say.criterion(p))
            for p in points
            if p.point.threshold is not None
            for kind, size in zip(_CELLS, _effective_cells(p.point, effective), strict=True)
        ]
        if small:
            thin[name] = f"{run.say.dataset(name)} has only {joined(small)}"
        elif cells and min(cells)[0] < FEW_IN_CELL:
            size, kind, criterion = min(cells)
            thin[name] = f"{run.say.dataset(name)} has {counted(size, kind)} at {criterion}"
    if thin:
        yield Raised(
            f"{sentence(joined([*thin.values()]))}. With under {FEW_IN_CLASS} cases in a class or "
            f"{FEW_IN_CELL} in a cell of the 2×2 table, intervals and tests are only rough.",
            dataset=next(iter(thin)) if len(thin) == 1 else None,
        )


def _effective_cells(point: Point, effective: tuple[float, float]) -> Iterator[float]:
    for side, size in enumerate(effective):
        yield from (
            float(share * Fraction(size)) for share in (point.exact(side), 1 - point.exact(side))
        )


@finding(130, "warning")
def rows_dropped(run: Evidence) -> Findings:
    """Cases were left out, for a missing value or a third label."""
    for name, dataset in run.datasets.items():
        if dataset.dropped:
            reasons = ", ".join(f"{d.reason}: {count(d.cases)}" for d in dataset.drops if d.cases)
            yield Raised(
                f"{count(dataset.dropped)} of {count(run.size(name) + dataset.dropped)} "
                f"{'rows' if run.say.weighted else 'cases'} in {run.say.dataset(name)} are left "
                f"out ({reasons}). No number here says how the models treat them.",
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
