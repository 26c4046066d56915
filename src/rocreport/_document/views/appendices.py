"""The appendices."""

from rocreport._document.tables import criteria, data
from rocreport._document.views import Section
from rocreport._record.format import ALL_PAIRS_UP_TO, OperatingPoint
from rocreport._text.audiences import glossary
from rocreport._text.review import Review


class Grid(Section):
    id, title = "grid", "Confusion tables over the grid"

    def __init__(self, run: Review):
        self.tables = list(data.grids(run))


class Terminology(Section):
    id, title = "terminology", "Terminology"

    def __init__(self, run: Review, example: OperatingPoint):
        self.say, self.point, self.where = run.say, example.point.totals, run.say.where(example)
        [self.confusion] = criteria.Confusions(run, [example]).tables
        self.tpr, self.fpr = run.say.tpr(example.tpr.value), run.say.fpr(example.fpr.value)
        self.glossary = glossary(run.options.audience)
        self.auc = run.say.auc(run.auc(example.measured_on, example.model))


class Methods(Section):
    id, title = "methods", "Methods"

    def __init__(self, run: Review):
        self.sampled, self.confidence = run.sampled(*run.datasets), run.say.confidence
        self.projected, self.seed = bool(run.options.prevalence), run.options.seed
        self.several, self.compared = len(run.models) > 1, bool(run.record.comparisons)
        self.leader_only, self.assured = len(run.models) > ALL_PAIRS_UP_TO, run.has_assurance
        self.cross_validated = any(advice.cross_validated for advice in run.recommendations)
        self.designed = run.options.is_designed
        self.champion, self.previous = bool(run.options.champion), bool(run.record.previous)
        self.fitted = any(r.calibration and r.calibration.slope for r in run.record.results)
        self.benefit = any(result.net_benefit for result in run.record.results)
        self.banded = any(result.bands for result in run.record.results)
        self.subgroups_tested = bool(run.options.by and run.targets)


class Origin(Section):
    id, title = "provenance", "Provenance"

    def __init__(self, run: Review):
        self.made = run.record.provenance
        self.inputs = [(data.source_name(source), source) for source in self.made.inputs]
        self.previous = run.record.previous and (run.options.previous, run.record.previous.sha256)
        self.in_memory = any(source.path is None for source in self.made.inputs)
