"""Which sections a report has, in which order."""

from collections.abc import Iterator
from string import ascii_uppercase

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tidy import csv_files, named_tables
from rocreport._document.views import Section, appendices, body, criteria, front, limits, review
from rocreport._document.views.explore import Explore
from rocreport._text.grammar import date
from rocreport._text.run import Run

#: A section that a report does not have is None.
_Sections = Iterator[Section | None]


class Contents:
    def __init__(self, whole: Run, figures: Figures):
        run = whole.on_pages
        options, page = run.options, PageOne(run)
        self.time = run.record.provenance.time
        self.date = date(self.time)
        self.author, self.notes, self.paper = options.author, options.note, options.paper
        self.large_counts = max(map(run.size, run.datasets)) >= 10**8
        self.summary = front.Summary(run, figures, page)
        self.origin = appendices.Origin(whole.record, lambda: csv_files(named_tables(whole)))
        self.is_brief, self.explore = options.brief, None if options.brief else Explore(run)
        sections = (_brief if options.brief else _body)(run, figures, page)
        self.body = list(enumerate(filter(None, sections), 1))
        self.caveats = (len(self.body) + 1, body.Caveats(run))
        last = [] if options.brief else [*_appendices(run, figures), self.origin]
        letters = (f"Appendix {letter}" for letter in ascii_uppercase)
        self.appendices = list(zip(letters, filter(None, last), strict=False))


def _brief(run: Run, figures: Figures, page: PageOne) -> _Sections:
    yield criteria.Rules(run, page) if run.headline_points() else None
    yield front.Further(run, page) if page.more_warnings else None
    yield from _of_the_rules(run)
    yield from _of_the_limits(run, figures, page)


def _body(run: Run, figures: Figures, page: PageOne) -> _Sections:
    options = run.options
    yield front.Further(run, page) if page.further else None
    if run.has_rules:
        yield body.Curves(run, figures)
        yield from _aims(run, figures, page)
        yield from _of_the_rules(run)
        yield body.Population(run) if options.prevalence and run.headline_points() else None
    yield from _of_the_limits(run, figures, page)
    yield None if run.has_rules else body.Ranks(run, figures)
    yield review.Changes(run, run.record.previous) if run.record.previous else None
    if audience := review.AUDIENCES.get(options.audience):
        yield audience(run, figures)
    yield front.Data(run, figures)


def _aims(run: Run, figures: Figures, page: PageOne) -> _Sections:
    """The rules under review come first, whether they were given or searched for."""
    choices = [criteria.Choice(run, figures, decision, page) for decision in run.decisions]
    costs = [choice for choice in choices if choice.objective.judged == "cost"]
    targets = [choice for choice in choices if choice not in costs]
    # Beside a given rule, a search is of use to an audience only to compare models.
    is_alone = run.options.audience != "general" and len(run.models) == 1
    fixed = criteria.Fixed(run, page) if run.options.threshold else None
    yield fixed if run.reviews_given_rules else None
    if targets and not (is_alone and run.reviews_given_rules):
        yield criteria.Targets(run, targets)
    yield criteria.Costs(run, costs) if costs else None
    yield None if run.reviews_given_rules else fixed


def _of_the_rules(run: Run) -> _Sections:
    yield criteria.Zones(run) if run.record.zones else None
    yield criteria.Amounts(run) if run.options.amount else None


def _of_the_limits(run: Run, figures: Figures, page: PageOne) -> _Sections:
    yield limits.Checks(run, page) if page.outcomes else None
    yield limits.Incomplete(run) if run.incomplete else None
    yield limits.Periods(run, figures) if run.record.periods else None
    yield limits.Grades(run, figures) if run.record.grades else None
    yield body.Subgroups(run, figures) if run.options.by else None


def _appendices(run: Run, figures: Figures) -> _Sections:
    # With limits alone there is no threshold to look up, and page one has the terms that they use.
    has_thresholds = run.has_rules or run.options.grid
    yield appendices.Grid(run) if has_thresholds else None
    yield appendices.Detail(run, figures)
    yield appendices.Terminology(run) if has_thresholds else None
    yield appendices.Methods(run)
