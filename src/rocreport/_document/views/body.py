"""The sections on whole curves, and on the chosen rules in use."""

from rocreport._document.figures.catalogue import Figures, subgroup_figures
from rocreport._document.figures.shown import has_hulls
from rocreport._document.tables import curves, deployment, groups, ranges
from rocreport._document.views import Section
from rocreport._text.run import Run

#: With less area than this between a curve and its own hull, a panel shows only one line.
_VISIBLE_DENT = 0.004


class Curves(Section):
    id = "curves"

    def __init__(self, run: Run, figures: Figures):
        self.has_hulls, self.roc = has_hulls(run), figures["roc"]
        results = (run.result(run.main, model) for model in run.models)
        is_dented = any((r.hull_auc or 0) - (r.auc.value or 0) >= _VISIBLE_DENT for r in results)
        self.hulls = figures.get("hulls") if is_dented else None
        self.title = "ROC curves, hulls and AUC" if self.has_hulls else "ROC curves and AUC"
        told = (d.chosen_on for d in run.main_decisions if run.crossing(d.ranking))
        datasets = dict.fromkeys([run.main, *told])
        self.leads = [ranges.tpr_leads(run, datasets), ranges.fpr_leads(run, datasets)]
        self.aucs, self.reversed = curves.aucs(run, self.has_hulls), curves.reversed_rules(run)
        self.is_under_chance = any(run.auc(n, m) < 0.5 for n in run.datasets for m in run.models)


class Ranks(Section):
    """What takes the place of the curves and hulls in a review that has no rule."""

    id, title = "ranks", "AUC"

    def __init__(self, run: Run, figures: Figures):
        # Page one has the curve, unless it has the trends.
        self.roc = figures["roc"] if "trend" in figures else None
        self.aucs = curves.aucs(run, with_hulls=False)


class Population(Section):
    id, title = "population", "Projected to the population"

    def __init__(self, run: Run):
        self.table = deployment.projections(run)


class Subgroups(Section):
    id, title = "subgroups", "Subgroups"

    def __init__(self, run: Run, figures: Figures):
        self.tested = run.sampled(run.main)
        self.tests, self.designed = groups.tests(run), run.options.is_designed
        self.has_rules = bool(run.headline_points())
        self.has_targets = any(c.subgroup and c.bound is not None for c in run.record.checks)
        self.tables = [
            table for column in run.options.by for table in groups.by_column(run, column)
        ]
        # A rule with no target has no line to fall short of, so its table says all there is.
        plots = enumerate(subgroup_figures(run), 1)
        self.figures = [figures[f"subgroups-{n}"] for n, (rule, _) in plots if run.targets_of(rule)]


class Caveats(Section):
    id, title = "caveats", "Caveats and sign-off"

    def __init__(self, run: Run):
        self.has_subgroups, self.clustered = bool(run.options.by), bool(run.options.cluster)
        self.has_costs = any(criterion.judged == "cost" for criterion in run.criteria)
        self.is_asked = run.is_anything_asked
        self.weighted, self.sampled = run.say.weighted, run.sampled(*run.datasets)
