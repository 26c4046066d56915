"""Tables of results by period and by grade."""

from collections.abc import Iterator, Sequence

from rocreport._document.series import Series, periods_of
from rocreport._document.tables.table import (
    Cell,
    Cells,
    PageTable,
    Row,
    estimate,
    marked,
    measured,
    only,
)
from rocreport._record.format import Grade, GradeTable, Period, Subgroup
from rocreport._text.grammar import REASONS, count, percent, quoted, significant
from rocreport._text.run import Run

_MOST_ACROSS = 3


def by_period(run: Run, series: Sequence[Series]) -> Iterator[PageTable]:
    """The counts and the series of one model on one dataset, a few series to a table."""
    dataset, model = series[0].dataset, series[0].model
    periods = periods_of(run, dataset)
    counts = [run.heads.of_rows("P"), run.heads.of_rows("N")]
    unknown = only(run.every_dataset[dataset].unlabelled, "Outcome not known")
    for start in range(0, len(series), _MOST_ACROSS):
        shown = series[start : start + _MOST_ACROSS]
        rows = [
            Row(
                [
                    period.name,
                    *map(count, (period.positives, period.negatives, period.unlabelled)),
                    *(_in_period(run, each, period) for each in shown),
                ]
            )
            for period in periods
        ]
        caption = f"{quoted(model)} by {run.options.period}, on {run.say.dataset(dataset)}."
        columns = [run.options.period, *counts, unknown, *(each.name for each in shown)]
        yield PageTable(caption, columns, {"": rows})


def _in_period(run: Run, series: Series, period: Period) -> Cell:
    if (value := series.values.get(period.name)) is None:
        return Cell("–", REASONS[_why_undefined(run, series, period)])
    levels = [series.marks[period.name]] if period.name in series.marks else []
    return marked(measured(run, series.metric, value), levels)


def _why_undefined(run: Run, series: Series, period: Period) -> str:
    if not (period.positives or period.negatives or period.unlabelled):
        return "no_cases"
    is_reference = (series.dataset, period.name) == (run.plan.reference, run.plan.reference_period)
    if series.metric == "psi":
        is_tied = any(b.is_too_tied for b in run.record.baselines if b.model == series.model)
        return "the_reference" if is_reference else "few_bands" if is_tied else "few_cases"
    if not (period.positives or period.negatives):
        return "no_outcomes"
    if not (period.positives and period.negatives):
        return "one_class"
    return "the_reference" if is_reference and series.metric.endswith("_drop") else "undefined"


def by_grade(run: Run, table: GradeTable) -> PageTable:
    is_risk = table.whole.jeffreys_p.reason != "no_probability"
    is_tested = any(grade.jeffreys_p.value is not None for grade in table.grades)

    baselines = (each for each in run.record.baselines if each.model == table.model)
    before = {
        g: s for each in baselines for g, s in zip(each.grades, each.grade_shares, strict=True)
    }

    def metric(name: str, grade: Grade) -> Cell:
        part = None if grade is table.whole else Subgroup(run.options.grade or "", grade.name)
        where = table.dataset, table.model, name, None, part
        value = grade.jeffreys_p if name == "jeffreys_p" else run.measure(*where)
        return marked(measured(run, name, value), run.missed(*where))

    def row(grade: Grade, name: str) -> Row:
        counts = map(count, (grade.positives, grade.negatives, grade.unlabelled))
        shares = grade.share, 1.0 if grade is table.whole else before.get(grade.name, 0.0)
        observed = estimate(run, grade.observed, "observed")
        if grade.observed.value is None:
            observed = Cell("–", REASONS["no_outcomes"])
        mean = _risk(grade.mean_score) if is_risk else significant(grade.mean_score)
        tests = metric("observed_expected", grade), metric("jeffreys_p", grade)
        cells: Cells = [name, *counts, *map(percent, shares), mean, observed, *tests]
        return Row(cells, strong=grade is table.whole)

    rows = [*(row(grade, grade.name) for grade in table.grades), row(table.whole, "All grades")]
    caption = (
        f"The grades of {quoted(table.model)} on {run.say.dataset(table.dataset)}"
        f"{run.say.at_prevalence}, from the safest to the riskiest."
    )
    caption += " Counts are of rows, and rates are weighted." if run.say.weighted else ""
    caption += f" The reference is {run.say.reference()}." if before else ""
    if run.missed(table.dataset, table.model, "observed_expected") and not any(
        check.each == "grade" and check.metric == "observed_expected" for check in run.limit_checks
    ):
        caption += " The limit on the ratio is for all grades together."
    if is_tested:
        caption += (
            " The smaller a Jeffreys p, the surer it is that the predicted rate is too low. The "
            "ratio says by how much."
        )
    elif reason := REASONS.get(table.whole.jeffreys_p.reason or ""):
        caption += f" There is no Jeffreys test ({reason})."
    columns = [
        "Grade",
        run.terms.positives,
        run.terms.negatives,
        only(table.whole.unlabelled, "Outcome not known"),
        "Share of cases",
        only(before, "Share in the reference"),
        "Predicted rate" if is_risk else "Mean score",
        "Observed rate",
        only(is_risk, "Observed ÷ predicted"),
        only(is_tested, "Jeffreys p"),
    ]
    return PageTable(caption, columns, {"": rows})


def _risk(share: float) -> str:
    """A safe grade's rate needs more than one decimal."""
    return f"{significant(100 * share, 2)}%" if 0 < share < 0.01 else percent(share)
