"""The sections of a review against limits: the limits in full, over time, and by grade."""

from collections.abc import Iterator

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.series import series_by_model
from rocreport._document.tables import limits, slices
from rocreport._document.views import Section
from rocreport._record.format import GradeTable
from rocreport._text.grammar import fixed, joined, quoted, short
from rocreport._text.incomplete import lack
from rocreport._text.run import Run


class Checks(Section):
    id, title = "checks", "The limits in full"

    def __init__(self, run: Run, page: PageOne):
        levels = {outcome.first.level for outcome in page.outcomes}
        self.has_required, self.has_watched = "require" in levels, "watch" in levels
        self.has_slices = any(o.slices and o.first.level == "require" for o in page.outcomes)
        self.confidence = run.say.confidence
        # A card tells the limits that count in its rule's status.
        of_no_rule = (o for o in page.outcomes if o.first.recommendation is None)
        untold = (o.text() for o in of_no_rule if not (page.banner and page.banner.about == o))
        self.explanations = [*filter(None, (*untold, *map(limits.left_out, page.outcomes)))]
        self.every = limits.in_full(run, page.outcomes)
        failed_first = sorted(page.outcomes, key=lambda o: o.first.level != "require")
        self.tables = [limits.slices(run, outcome) for outcome in failed_first]


class Incomplete(Section):
    id, title = "incomplete", "Where outcomes are missing"

    def __init__(self, run: Run):
        self.parts = [(lack(run, name), limits.on_incomplete(run, name)) for name in run.incomplete]


class Periods(Section):
    id, title = "periods", "Over time"

    def __init__(self, run: Run, figures: Figures):
        self.period, self.column = run.options.period, quoted(run.options.date or "")
        self.has_unlabelled = any(period.unlabelled for period in run.record.periods)
        self.parts = [
            (figures[f"periods-{number}"], list(slices.by_period(run, series)))
            for number, series in enumerate(series_by_model(run), 1)
        ]


class Grades(Section):
    id, title = "grades", "Grades"

    def __init__(self, run: Run, figures: Figures):
        self.parts = [
            (slices.by_grade(run, table), figures[f"grades-{number}"], list(_remarks(table)))
            for number, table in enumerate(run.record.grades, 1)
        ]


def _remarks(table: GradeTable) -> Iterator[str]:
    if table.out_of_order:
        pairs = [
            f"{quoted(safer)} than in {quoted(riskier)}" for safer, riskier in table.out_of_order
        ]
        yield (
            "Some grades are out of order. The observed rate is clearly higher in "
            f"{joined(pairs, most=12)}, although it should be lower."
        )
    elif len(table.grades) > 1:
        yield "No grade has a clearly higher observed rate than the next riskier one."
    yield (
        f"Herfindahl’s index is {fixed(table.herfindahl, 3, (0, 1))}. This is its plain form: the "
        "sum of the grades’ squared shares of the cases, not normalised. It shows how far the "
        f"cases crowd into a few grades. An even spread would give {short(1 / len(table.grades))}, "
        "and a single grade 1."
    )
