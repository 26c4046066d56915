"""An overview's sections: page one, a few lines for each member, and what it rests on."""

from collections.abc import Iterator
from typing import NamedTuple

from rocreport._document.figures.catalogue import Figures
from rocreport._document.figures.plot import Plot
from rocreport._document.overview import tables
from rocreport._document.overview.rows import Shown, reason_of, shown_in
from rocreport._document.overview.tidy import own_tables
from rocreport._document.tables.table import Cell
from rocreport._document.tidy import CsvFile, csv_files
from rocreport._document.views import Section
from rocreport._document.views.appendices import Origin
from rocreport._errors import counted
from rocreport._text.cautions import cautions
from rocreport._text.grammar import STAMPS, date, joined, quoted
from rocreport._text.limits import outcomes_of, value_of
from rocreport._text.overview import Survey
from rocreport._text.reasons import both_rates
from rocreport._text.verdict import banner_of

_MOST_LIMITS = 6


class Front:
    id = "overview"

    def __init__(self, survey: Survey, figures: Figures):
        self.banner, self.figure = survey.banner, figures["overview"]
        self.title, self.where = f"The {survey.nouns}", tables.where_measured(survey)
        self.members, self.remarks = tables.members(survey), [*survey.remarks()]
        self.together, self.models = [*survey.together()], tables.models(survey)
        self.has_rivals = len(survey.first.models) > 1
        self.has_rules = any(run.lead_rule for run in survey.runs.values())
        self.noun = survey.noun
        self.has_reasons = bool(survey.assured) or any(
            reason_of(survey, m) for m in survey.record.members
        )


class Lines(NamedTuple):
    """What is said of one member, beside its `curve`."""

    name: str
    verdict: Cell
    texts: list[str]
    curve: Plot | None


class Members(Section):
    id = "members"

    def __init__(self, survey: Survey, figures: Figures):
        self.title, every = f"Each {survey.noun}", shown_in(survey)
        numbers = {member.name: n for n, member in enumerate(survey.record.members, 1)}
        self.members = [
            Lines(
                member.name,
                tables.verdict(member),
                [*_lines(every[member.name])] if member.record else [member.reason or ""],
                figures.get(f"roc-{numbers[member.name]}"),
            )
            for member in survey.worst_first
        ]


def _lines(shown: Shown) -> Iterator[str]:
    """The member's counts, its limits and how many warnings it has. Page one has its reason."""
    run, banner = shown.run, banner_of(shown.run)
    where, auc = run.say.dataset(shown.dataset), run.say.auc(run.auc(shown.dataset, shown.model))
    text = f"On {where}, {quoted(shown.model)} has an AUC of {auc}."
    if measured := shown.point:
        text += f" At {run.say.rule(measured.point)} {both_rates(run, measured, interval=True)}."
    yield text
    if shown.rule and shown.rule.is_asked and shown.rule.requirements:
        aims = joined([*map(run.say.aim, shown.rule.requirements)])
        yield f"For {aims}: {STAMPS[shown.rule.status].lower()}."
    outcomes = outcomes_of(run)
    for outcome in outcomes[:_MOST_LIMITS]:
        check = outcome.worst_slice or outcome.first
        value = value_of(run, check.metric, check.estimate.value)
        worst = " at worst" if check.subgroup else ""
        yield f"{outcome.result}: {outcome.measure}, {value}{worst} ({outcome.limit})."
    warnings = sum(not (banner and banner.about is finding) for finding in cautions(run))
    more = {"further limit": len(outcomes[_MOST_LIMITS:]), "warning": warnings}
    if untold := [counted(number, what) for what, number in more.items() if number]:
        yield f"Its full report has {joined(untold)}."


class Together(Section):
    id = "together"

    def __init__(self, survey: Survey):
        self.title = f"The {survey.nouns} together"
        self.tables = [*filter(None, (tables.together(survey), tables.aucs(survey)))]

    def __bool__(self) -> bool:
        return bool(self.tables)


class TopClass(Section):
    id, title = "top_class", "The class with the highest score"

    def __init__(self, survey: Survey):
        self.tables = [*tables.top_classes(survey)]


class Scope(Section):
    id, title = "scope", "What this overview does not show"

    def __init__(self, survey: Survey):
        self.noun, self.is_of_one_run = survey.noun, survey.record.kind != "reports"


class OverviewContents:
    """The sections of an overview, in the form in which `Contents` has those of a report."""

    explore, large_counts = None, False

    def __init__(self, survey: Survey, figures: Figures):
        def downloads() -> list[CsvFile]:
            return csv_files((name, t.about, t.columns()) for name, t in own_tables(survey).items())

        record, settings = survey.record, survey.record.settings
        self.time = record.provenance.time
        self.date, self.is_brief = date(self.time), settings.brief
        self.author, self.notes, self.paper = settings.author, settings.note, settings.paper
        self.summary, self.origin = Front(survey, figures), Origin(record, downloads)
        sections: list[Section] = []
        if not settings.brief:
            sections += filter(None, (Members(survey, figures), Together(survey)))
        sections += [TopClass(survey)] if record.confusion else []
        self.body, self.caveats = list(enumerate(sections, 1)), (len(sections) + 1, Scope(survey))
        self.appendices = [] if settings.brief else [("Appendix A", self.origin)]
