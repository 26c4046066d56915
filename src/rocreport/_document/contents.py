"""Which sections a report has, in which order."""

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.views import appendices, body, criteria, front, review
from rocreport._document.views.explore import Explore
from rocreport._text.grammar import date
from rocreport._text.review import Review


class Contents:
    def __init__(self, run: Review, figures: Figures):
        options, page = run.options, PageOne(run)
        self.time = run.record.provenance.time
        self.date = date(self.time)
        self.author, self.notes, self.paper = options.author, options.note, options.paper
        self.large_counts = max(map(run.size, run.datasets)) >= 10**8
        self.summary, self.explore = front.Summary(run, figures, page), Explore(run)
        chooser = options.choose_on if run.decisions and len(run.datasets) > 1 else None
        choices = [criteria.Choice(run, figures, d, page) for d in run.decisions]
        previous, audience = run.record.previous, review.AUDIENCES.get(options.audience)
        sections = [
            front.Data(run),
            front.Further(run, page) if page.further else None,
            criteria.Targets(run, choices) if run.targets else None,
            criteria.Fixed(run, page) if options.threshold else None,
            criteria.Costs(run, choices) if run.costs else None,
            body.Curves(run, figures),
            body.Testing(run, chooser) if chooser else None,
            body.Population(run) if options.prevalence else None,
            body.Subgroups(run, figures) if options.by else None,
            review.Changes(run, previous) if previous else None,
            audience(run, figures) if audience else None,
            body.Precision(run, figures) if "precision-recall" in figures else None,
        ]
        self.body = list(enumerate(filter(None, sections), 1))
        self.limits = (len(self.body) + 1, body.Limits(run))
        terms = appendices.Terminology(run, run.marked()[0])
        last = [appendices.Grid(run), terms, appendices.Methods(run), appendices.Origin(run)]
        self.appendices = list(zip("ABCD", last, strict=True))
