"""Which figures a report has, with their names and captions."""

from functools import partial

from matplotlib.axes import Axes

from rocreport._document.figures import diagnostics, roc
from rocreport._document.figures.canvas import Frame, Panel, Plot
from rocreport._document.tables.deployment import subgroup_rules
from rocreport._record.format import RATES
from rocreport._record.lookup import Decision
from rocreport._text.grammar import names, quoted, rule
from rocreport._text.review import Review

# Each further target has its tables, but figures for dozens would bury them.
_MOST_OF_A_KIND = 3
Figures = dict[str, Plot]


def figures_of(run: Review) -> Figures:
    """Every figure by its name, which is also the stem of its file. Decisions count from 1."""
    plots = _whole_curves(run)
    for kind in dict.fromkeys(criterion.kind for criterion in run.criteria):
        decisions = [(n, d) for n, d in enumerate(run.decisions, 1) if d.criterion == kind]
        for number, decision in decisions[:_MOST_OF_A_KIND]:
            drawn = (_cost if run.criterion(decision).is_cost else _target)(run, decision)
            plots |= {f"{name}-{number}": plot for name, plot in drawn.items()}
    plots |= _subgroups(run) | _precision(run) | _net_benefit(run)
    return {name: _worded(run, plot) for name, plot in plots.items()}


def _worded(run: Review, plot: Plot) -> Plot:
    def drawn(panel: Panel, axes: Axes) -> Frame:
        frame = panel(axes)
        return frame._replace(x_label=worded(frame.x_label), y_label=worded(frame.y_label))

    worded = run.say.worded
    return Plot(worded(plot.caption), worded(plot.alt), [partial(drawn, p) for p in plot.panels])


def _bars(run: Review, dataset: str) -> str:
    return f" Bars are {run.say.confidence} intervals." if run.sampled(dataset) else ""


def _whole_curves(run: Review) -> Figures:
    name, where, points = run.main, run.say.dataset(run.main), run.marked()
    aucs = "; ".join(f"{quoted(m)}, AUC {run.say.auc(run.auc(name, m))}" for m in run.by_auc(name))
    alt, several = f"ROC curves on {where}: {aucs}.", len(run.models) > 1
    caption = f"ROC curves and the rules above, on {where}. Top left is best."
    plots = {"overview": Plot(caption, alt, [partial(roc.overview, run, points)])}
    hull = "joint hull: the best that any model or mixture"
    hull = hull if several else "hull: the best that any mixture of thresholds"
    caption = f"On {where}, the grey band is the {hull} offers."
    plots["roc"] = Plot(caption, alt, [partial(roc.joint, run, name)])
    if not run.targets:
        plots["zoom"] = Plot(
            f"The region that decides, on {where}.{_bars(run, name)}",
            f"A close view of the ROC curves around the operating points, on {where}.",
            [partial(roc.zoom, run, points)],
        )
    elif several:
        overlap = " Overlap is no test: the models share their cases, so see the paired tests."
        caption = f"AUC on {where}.{_bars(run, name)}{overlap if run.sampled(name) else ''}"
        plots["auc"] = Plot(caption, alt, [partial(diagnostics.auc_intervals, run, name)])
    if several:
        plots["hulls"] = Plot(
            f"Each model's curve and, in black, its own convex hull on {where}. Where they part, "
            "shading marks a dent that a randomised rule would fill.",
            f"One ROC panel for each model, with its convex hull, on {where}.",
            [partial(roc.hull, run, name, model) for model in run.models],
        )
    return plots


def _target(run: Review, decision: Decision) -> Figures:
    points = [run.own(decision.ranking, model) for model in roc.coloured(run)]
    points += filter(None, [run.safer(run.own(decision.ranking, decision.model))])
    where, place = run.say.dataset(decision.chosen_on), run.criterion(decision).place
    best = f" The best rule is the one {place} the black line." if place else ""
    caption = f"The region that decides, on {where}.{best}{_bars(run, decision.chosen_on)}"
    alt = (
        f"A close view of the ROC curves at {run.say.criterion(decision)} on {where}, where "
        f"{quoted(decision.ranking.models[0])} comes first."
    )
    return {"target": Plot(caption, alt, [partial(roc.zoom, run, points)])}


def _cost(run: Review, decision: Decision) -> Figures:
    where, model = run.say.dataset(decision.chosen_on), quoted(decision.model)
    leader, lowest = quoted(decision.ranking.models[0]), run.own(decision.ranking, decision.model)
    tangent = Plot(
        f"On {where}, every point of the black line costs the same, and no curve rises above it. "
        "Where it touches is the cheapest rule.",
        f"ROC curves on {where} with the cost tangent touching that of {leader}.",
        [partial(roc.tangent, run, decision)],
    )
    curve, chosen = run.result(decision.chosen_on, decision.model).curve, run.deployed(decision)
    thresholds = [abs(t) for t in (curve.threshold if curve else ()) if t is not None]
    # An axis needs two thresholds, and matplotlib overflows on ones near the limit of floats.
    if len(thresholds) < 2 or max(thresholds) >= 1e150:
        return {"tangent": tangent}
    dot = f" The dot is the chosen rule, {run.say.where(chosen)}."
    cost = Plot(
        f"The cost of {model} by threshold. A flat valley means that the exact threshold matters "
        f"little.{'' if chosen.point.threshold is None else dot}",
        f"Cost against threshold for {model}, lowest at {rule(lowest.point)}.",
        [partial(diagnostics.cost_by_threshold, run, decision)],
    )
    return {"tangent": tangent, "cost": cost}


def _subgroups(run: Review) -> Figures:
    plots = {}
    for whole in subgroup_rules(run)[:1]:
        model, notes = quoted(whole.model), _bars(run, whole.measured_on)
        if any(run.criterion(asked).guide for asked in run.judged_by(whole)):
            notes += " The black line is the target."
        if any(part.standing == "too_small" for part in run.subgroups(whole)):
            notes += " Hollow dots are groups too small to tell."
        caption = f"Each group at the one shared rule, {rule(whole.point)}, {run.say.where(whole)}."
        for number, column in enumerate(run.options.by, 1):
            alt = f"TPR and FPR of {model} for each value of {quoted(column)}, as in the table."
            draw = [partial(diagnostics.subgroup_intervals, run, whole, column, r) for r in RATES]
            plots[f"subgroups-{number}"] = Plot(caption + notes, alt, draw)
    return plots


def _precision(run: Review) -> Figures:
    where, plots = run.say.dataset(run.main), {}
    results = [run.result(run.main, model) for model in run.models]
    if all(result.curve and len(result.curve.tp) <= 2 for result in results):
        return {}
    plots["precision-recall"] = Plot(
        f"Precision against recall on {where}{run.say.at_prevalence}. Unlike the ROC curve, it "
        "changes with the share of positives.",
        f"Precision-recall curves on {where}.",
        [partial(diagnostics.precision_recall, run)],
    )
    if calibrated := [result.model for result in results if run.calibration(result)]:
        plots["reliability"] = Plot(
            f"Reliability on {where}{run.say.at_prevalence}, by isotonic regression. Under the "
            "diagonal a score overstates the chance of a positive; above, it understates it.",
            f"Reliability diagram of {names(calibrated)} on {where}.",
            [partial(diagnostics.reliability, run)],
        )
    return plots


def _net_benefit(run: Review) -> Figures:
    if not (models := [m for m in run.models if run.result(run.main, m).net_benefit]):
        return {}
    where = run.say.dataset(run.main)
    caption = (
        f"Decision curve on {where}{run.say.at_prevalence}. A model is of use at the risks where "
        "it lies above both flagging all and flagging none."
    )
    alt = f"Net benefit of {names(models)} on {where}, by the risk from which a case is flagged."
    return {"net-benefit": Plot(caption, alt, [partial(diagnostics.net_benefit, run, models)])}
