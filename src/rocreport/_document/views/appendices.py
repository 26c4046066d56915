"""The appendices."""

from collections.abc import Callable
from dataclasses import replace

from rocreport._document.figures.catalogue import Figures
from rocreport._document.tables import choices, confusions, curves, data, pairs, ranges
from rocreport._document.tables.table import PageTable
from rocreport._document.tidy import CsvFile
from rocreport._document.views import Section
from rocreport._document.views.criteria import label_of
from rocreport._record.format import ALL_PAIRS_UP_TO, Record
from rocreport._record.overview import OverviewRecord
from rocreport._record.reported import Decision
from rocreport._text.limits import outcomes_of
from rocreport._text.run import Run
from rocreport._text.terms import glossary
from rocreport._text.words import Words


class Grid(Section):
    id, title = "grid", "Confusion tables over the grid"

    def __init__(self, run: Run):
        self.has_rules = run.has_rules
        self.models = [(model, list(confusions.grids(run, model))) for model in run.models]


class Detail(Section):
    """The tables behind the body, in titled groups. A committee can skip them."""

    id, title = "detail", "Further detail"

    def __init__(self, run: Run, figures: Figures):
        main = run.plan.chooser or run.main
        parts = {label_of(run, decision): _behind(run, decision) for decision in run.decisions}
        parts[f"The given {run.terms.thresholds}"] = list(pairs.fixed(run))
        parts["AUC"] = [pairs.aucs(run)]
        self.parts = {title: tables for title, tables in parts.items() if any(tables)}
        # The ranges of alpha are those of misses that all cost the same.
        has_alphas = any(c.judged == "cost" and not c.in_amounts for c in run.criteria)
        self.winners = ranges.alpha_winners(run, main) if has_alphas else None
        self.alphas = ranges.alpha_ranges(run, main) if has_alphas else None
        is_wanted = run.has_rules or "average_precision" in run.bounds
        self.curves = figures.get("precision-recall") if is_wanted else None
        self.reliability = figures.get("reliability") if run.options.audience == "general" else None
        self.precision, self.partial = curves.precision(run), curves.partial_aucs(run)

    def __bool__(self) -> bool:
        return bool(self.parts or self.alphas or self.curves)


def _behind(run: Run, decision: Decision) -> list[PageTable]:
    """The other rules and comparisons are in the workbook and the CSV files."""
    if decision.advice and decision.advice.for_comparison:
        return []
    tables = [pairs.rechosen(run, decision)]
    tables += [choices.without_margin(run, decision)] if decision.advice else []
    is_mixed = run.options.audience == "general" and not run.reviews_given_rules
    return [*tables, choices.mixtures(run, decision)] if is_mixed else tables


class Terminology(Section):
    id, title = "terminology", "Terminology"

    def __init__(self, run: Run):
        if rules := run.headline_points():
            model, point, self.where = rules[0].model, rules[0].point, run.say.where(rules[0])
        else:
            model, self.where = run.by_auc(run.main)[0], f"measured on {run.say.dataset(run.main)}"
            point = max(run.result(run.main, model).grid, key=lambda each: each.tpr - each.fpr)
        self.say, self.point, self.confusion = (
            run.say,
            point.totals,
            (model, run.say.rule(point), point),
        )
        self.tpr, self.fpr = run.say.tpr(point.tpr), run.say.fpr(point.fpr)
        self.glossary = glossary(run.terms)
        # This appendix defines the general terms, so it uses no audience's.
        general = Words(run, replace(run.options, audience="general"), run.balances)
        self.positives, self.negatives = general.positives, general.negatives
        self.auc = run.say.auc(run.auc(run.main, model))


class Methods(Section):
    id, title = "methods", "Methods"

    def __init__(self, run: Run):
        self.sampled, self.confidence = run.sampled(*run.datasets), run.say.confidence
        self.has_rules, self.has_curves = (
            run.has_rules,
            run.has_rules or "average_precision" in run.bounds,
        )
        self.has_costs = any(criterion.judged == "cost" for criterion in run.criteria)
        self.projected, self.seed = bool(run.options.prevalence), run.options.seed
        self.several, self.compared = len(run.models) > 1, bool(run.record.comparisons)
        self.leader_only, self.assured = (
            len(run.models) > ALL_PAIRS_UP_TO,
            any(d.ranking.without_margin or d.rule(d.chosen_on).is_assured for d in run.decisions),
        )
        self.cross_validated = any(advice.cross_validated for advice in run.recommendations)
        self.designed, self.has_verdict = run.options.is_designed, bool(run.record.verdict)
        self.champion, self.yardstick = run.options.incumbent, run.options.yardstick
        self.previous = bool(run.record.previous)
        self.fitted = any(r.calibration and r.calibration.slope for r in run.record.results)
        self.benefit = any(result.net_benefit for result in run.record.results)
        self.banded = any(result.bands for result in run.record.results)
        self.has_limits, self.has_grades = bool(outcomes_of(run)), bool(run.record.grades)
        self.has_amounts = bool(run.options.amount)
        self.subgroups_tested = any(check.is_look for check in run.record.checks)


class Origin(Section):
    id, title = "provenance", "Provenance"

    def __init__(self, record: Record | OverviewRecord, downloads: Callable[[], list[CsvFile]]):
        self.made, self.downloads = record.provenance, downloads
        self.inputs = [(data.source_name(source), source) for source in self.made.inputs]
        previous = record.previous if isinstance(record, Record) else None
        self.previous = previous and (record.settings.previous, previous.sha256)
        self.own = {} if isinstance(record, Record) else record.own
        self.working_copy = data.working_copy(self.made)
        self.in_memory = any(source.path is None for source in self.made.inputs)
