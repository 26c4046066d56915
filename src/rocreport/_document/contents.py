"""Which sections a report has, in which order."""

from string import ascii_uppercase

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tidy import csv_files, named_tables
from rocreport._document.views import Section, appendices, body, criteria, front, limits, review
from rocreport._document.views.explore import Explore
from rocreport._text.grammar import date
from rocreport._text.run import Run


class Contents:
    def __init__(self, run: Run, figures: Figures):
        options, page = run.options, PageOne(run)
        self.time = run.record.provenance.time
        self.date = date(self.time)
        self.author, self.notes, self.paper = options.author, options.note, options.paper
        self.large_counts = max(map(run.size, run.datasets)) >= 10**8
        self.summary = front.Summary(run, figures, page)
        self.origin = appendices.Origin(run.record, lambda: csv_files(named_tables(run)))
        self.is_brief, self.explore = options.brief, None if options.brief else Explore(run)
        further = front.Further(run, page) if page.further else None
        subgroups = body.Subgroups(run, figures) if options.by else None
        of_limits = [
            limits.Checks(run, page) if page.outcomes else None,
            limits.Incomplete(run) if run.incomplete else None,
            limits.Periods(run, figures) if run.record.periods else None,
            limits.Grades(run, figures) if run.record.grades else None,
        ]
        of_rules = [
            criteria.Zones(run) if run.record.zones else None,
            criteria.Amounts(run) if options.amount else None,
        ]
        sections: list[Section | None]
        last: list[Section] = []
        if options.brief:
            unsaid = further if page.more_warnings else None
            rules = criteria.Rules(run, page) if run.headline_points() else None
            sections = [rules, unsaid, *of_rules, *of_limits, subgroups]
        else:
            choices = [criteria.Choice(run, figures, d, page) for d in run.decisions]
            previous, audience = run.record.previous, review.AUDIENCES.get(options.audience)
            # Beside a given rule, a search is of use to an audience only to compare models.
            is_searched = not (audience and run.reviews_given_rules and len(run.models) == 1)
            has_targets = not all(choice.is_cost for choice in choices)
            curves = body.Curves(run, figures)
            fixed = criteria.Fixed(run, page) if options.threshold else None
            sections = [
                front.Data(run, figures),
                further,
                *of_rules,
                *of_limits,
                None if audience else curves,
                fixed if run.reviews_given_rules else None,
                criteria.Targets(run, choices) if has_targets and is_searched else None,
                criteria.Costs(run, choices) if run.criteria.costs else None,
                None if run.reviews_given_rules else fixed,
                body.Population(run) if options.prevalence and run.headline_points() else None,
                subgroups,
                review.Changes(run, previous) if previous else None,
                audience(run, figures) if audience else None,
            ]
            terms = appendices.Terminology(run)
            last = [curves] if audience else []
            # With limits alone there is no threshold to look up.
            last += [appendices.Grid(run)] if run.recommendations or options.grid else []
            last += [appendices.Detail(run, figures), terms]
            last += [appendices.Methods(run), self.origin]
        self.body = list(enumerate(filter(None, sections), 1))
        self.caveats = (len(self.body) + 1, body.Caveats(run))
        letters = (f"Appendix {letter}" for letter in ascii_uppercase)
        self.appendices = list(zip(letters, filter(None, last), strict=False))
