"""The sections on whole curves, and on the chosen rules in use."""

from rocreport._document.figures.catalogue import Figures
from rocreport._document.tables import curves, deployment, pairs, ranges
from rocreport._document.views import Section
from rocreport._text.review import Review


class Curves(Section):
    id, title = "curves", "ROC curves, hulls and AUC"

    def __init__(self, run: Review, figures: Figures):
        self.roc, self.hulls = figures["roc"], figures.get("hulls")
        self.second = figures.get("zoom") or figures.get("auc")
        self.aucs, self.pairs = curves.aucs(run), pairs.aucs(run)
        self.reversed = curves.reversed_rules(run)
        self.winners = None if run.costs else ranges.alpha_winners(run, run.main)


class Testing(Section):
    id, title = "testing", "From choosing to testing"

    def __init__(self, run: Review, chooser: str):
        self.chooser, self.confidence = run.say.dataset(chooser), run.say.confidence
        self.has_targets = bool(run.targets)
        self.datasets_agree = not run.has_finding("overfit_gap", "auc_drop")
        builders = (deployment.frozen, pairs.frozen)
        self.tables = [build(run, decision) for decision in run.decisions for build in builders]


class Population(Section):
    id, title = "population", "Projected to the population"

    def __init__(self, run: Review):
        self.table = deployment.projections(run)


class Subgroups(Section):
    id, title = "subgroups", "Subgroups"

    def __init__(self, run: Review, figures: Figures):
        self.tested = run.sampled(run.main)
        self.tables = [deployment.subgroups(run, whole) for whole in deployment.subgroup_rules(run)]
        self.tests, self.designed = deployment.group_tests(run), run.options.is_designed
        self.figures = [figures.get(f"subgroups-{n + 1}") for n in range(len(run.options.by))]


class Precision(Section):
    id = "precision"

    def __init__(self, run: Review, figures: Figures):
        self.curves = figures["precision-recall"]
        self.reliability = None if "net-benefit" in figures else figures.get("reliability")
        self.title = "Precision and calibration" if self.reliability else "Precision"
        self.table, self.partial = curves.precision(run), curves.partial_aucs(run)


class Limits(Section):
    id, title = "limits", "Limits and sign-off"

    def __init__(self, run: Review):
        self.has_subgroups, self.clustered = bool(run.options.by), bool(run.options.cluster)
        self.weighted, self.sampled = run.say.weighted, run.sampled(*run.datasets)
