"""The sections on whole curves, and on the chosen rules in use."""

from itertools import count

from rocreport._document.figures.catalogue import Figures, subgroup_figures
from rocreport._document.tables import curves, deployment
from rocreport._document.views import Section
from rocreport._text.run import Run


class Curves(Section):
    id, title = "curves", "ROC curves, hulls and AUC"

    def __init__(self, run: Run, figures: Figures):
        self.roc, self.hulls = figures["roc"], figures.get("hulls")
        self.aucs, self.reversed = curves.aucs(run), curves.reversed_rules(run)


class Population(Section):
    id, title = "population", "Projected to the population"

    def __init__(self, run: Run):
        self.table = deployment.projections(run)


class Subgroups(Section):
    id, title = "subgroups", "Subgroups"

    def __init__(self, run: Run, figures: Figures):
        self.tested = run.sampled(run.main)
        self.tests, self.designed = deployment.group_tests(run), run.options.is_designed
        # A rule with no target has no line to fall short of, so its table says all there is.
        plots = zip(subgroup_figures(run), count(1))
        has_target = [number for (whole, _), number in plots if run.targets_of(whole)]
        numbers = has_target or range(1, len(subgroup_figures(run)) + 1)
        self.figures = [figures[f"subgroups-{number}"] for number in numbers]
        self.is_brief = run.options.brief
        self.models = None if run.headline_points() else deployment.model_subgroups(run)


class Caveats(Section):
    id, title = "caveats", "Caveats and sign-off"

    def __init__(self, run: Run):
        self.has_subgroups, self.clustered = bool(run.options.by), bool(run.options.cluster)
        self.weighted, self.sampled = run.say.weighted, run.sampled(*run.datasets)
