"""Which figures a report has, with their names and captions."""

from functools import partial
from itertools import product

from rocreport._document.figures import diagnostics, risks, roc, scores, slices
from rocreport._document.figures.opening import opening
from rocreport._document.figures.plot import Plot
from rocreport._document.series import Series, headline_series, series_by_model
from rocreport._document.tables.deployment import subgroup_rules
from rocreport._record.format import JOINT, RATES, OperatingPoint, Quantity
from rocreport._record.reported import Decision
from rocreport._text.grammar import joined, names, quoted, sentence
from rocreport._text.run import Run

# Each further target has its tables, but figures for dozens would bury them.
_MOST_OF_A_KIND = 3
Figures = dict[str, Plot]


def figures_of(run: Run) -> Figures:
    """Every figure by its name, which is also the stem of its file. Decisions count from 1."""
    plots = _whole_curves(run)
    for kind in dict.fromkeys(criterion.kind for criterion in run.criteria):
        decisions = [(n, d) for n, d in enumerate(run.decisions, 1) if d.criterion == kind]
        for number, decision in decisions[:_MOST_OF_A_KIND]:
            drawn = (_cost if run.criteria.of(decision).is_cost else _target)(run, decision)
            plots |= {f"{name}-{number}": plot for name, plot in drawn.items()}
    plots |= (
        _subgroups(run) | _precision(run) | _calibration(run) | _net_benefit(run) | _slices(run)
    )
    return plots


def _bars(run: Run, dataset: str) -> str:
    return f" Bars are {run.say.confidence} intervals." if run.sampled(dataset) else ""


def _few(run: Run) -> str:
    is_all = len(roc.leading(run)) == len(run.models)
    return "" if is_all else f" Only the leading {len(roc.leading(run))} models are drawn."


def _steps(run: Run, dataset: str) -> str:
    is_tied = any(roc.has_large_tie(run, dataset, model) for model in roc.leading(run))
    return " Tied scores make a step, whose middle no rule can reach." if is_tied else ""


def _whole_curves(run: Run) -> Figures:
    name, where, points = run.main, run.say.dataset(run.main), run.headline_points()
    aucs = "; ".join(f"{quoted(m)}, AUC {run.say.auc(run.auc(name, m))}" for m in run.by_auc(name))
    alt, several = f"ROC curves on {where}: {aucs}.", len(run.models) > 1
    curves = "ROC curves" if several else "The ROC curve"
    numbered = f", with {'the rules' if len(points) > 1 else 'the rule'} above" if points else ""
    caption = (
        f"{curves} on {where}{numbered}. Each point is one {run.terms.threshold}, and top left is "
        f"best.{_steps(run, name)}{_few(run)}"
    )
    plots = {"overview": Plot(caption, alt, [partial(roc.overview, run, points)])}
    if run.is_a_comparison:
        plots["opening"] = opening(run, alt, _steps(run, name) + _few(run))
    hull = "joint hull: the best that any model or mixture"
    hull = hull if several else f"hull: the best that any mixture of {run.terms.thresholds}"
    caption = f"On {where}, the grey band is the {hull} offers."
    plots["roc"] = Plot(caption, alt, [partial(roc.joint, run, name)])
    lines = f" A solid line is a {run.terms.threshold} of page one." if points else ""
    lines += " Other models have their best one, dotted." if several and run.decisions else ""
    plots["scores"] = Plot(
        f"Scores on {where}: {run.terms.positives} in colour, {run.terms.negatives} in "
        f"grey.{lines}",
        f"For each model, histograms of the scores of the two classes on {where}.",
        [partial(scores.distribution, run, model) for model in run.models],
        is_small=True,
    )
    if points and not run.criteria.targets:
        plots["zoom"] = Plot(
            f"The region that decides, on {where}.{_bars(run, name)}",
            f"A close view of the ROC curves around the operating points, on {where}.",
            [partial(roc.zoom, run, points, None)],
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
            is_small=True,
        )
    return plots


def _target(run: Run, decision: Decision) -> Figures:
    points = [decision.rule(decision.chosen_on, model) for model in roc.leading(run)]
    where, criterion = run.say.dataset(decision.chosen_on), run.criteria.of(decision)
    place, working = run.say.wording(criterion).place, decision.ranking.working_target
    best = ""
    if place and working is not None and not decision.ranking.unfit and not _is_narrowed(points):
        margin = "" if working == criterion.target else ", which is the target with its margin"
        best = f" The best rule is the one {place} the black line{margin}."
    caption = f"The region that decides, on {where}.{best}{_bars(run, decision.chosen_on)}"
    caption += _steps(run, decision.chosen_on) + _few(run)
    alt = (
        f"A close view of the ROC curves at {run.say.criterion(decision)} on {where}, where "
        f"{quoted(decision.ranking.models[0])} comes first."
    )
    given = [rule.points[decision.chosen_on] for rule in run.recommendations if not rule.chosen_on]
    return {"target": Plot(caption, alt, [partial(roc.zoom, run, [*points, *given], decision)])}


def _is_narrowed(points: list[OperatingPoint]) -> bool:
    """Whether a further limit has moved any of these rules."""
    return any(point.criterion in JOINT.values() for point in points)


def _cost(run: Run, decision: Decision) -> Figures:
    where, model = run.say.dataset(decision.chosen_on), quoted(decision.model)
    leader, lowest = (
        quoted(decision.ranking.models[0]),
        decision.rule(decision.chosen_on),
    )
    tangent = Plot(
        f"On {where}, every point of the black line costs the same, and no curve rises above it. "
        f"Where it touches is the cheapest rule.{_few(run)}",
        f"ROC curves on {where} with the cost tangent touching that of {leader}.",
        [partial(roc.tangent, run, decision)],
    )
    # Rules of equal cost lie on a straight line only where every miss costs the same.
    is_tangent = not (decision.ranking.unfit or _is_narrowed(decision.rules(decision.chosen_on)))
    plots = {"tangent": tangent} if is_tangent and not run.criteria.of(decision).in_amounts else {}
    curve = run.result(decision.chosen_on, decision.model).curve
    chosen = decision.rule(decision.shown_on)
    thresholds = [abs(t) for t in (curve.threshold if curve else ()) if t is not None]
    # An axis needs two thresholds, and matplotlib overflows on ones near the limit of floats.
    if len(thresholds) < 2 or max(thresholds) >= 1e150:
        return plots
    which = "the chosen rule" if decision.advice else "its cheapest rule, which is not under review"
    dot = f" The dot is {which}, {run.say.where(chosen)}."
    cost = Plot(
        f"The cost of {model} by {run.terms.threshold}. A flat valley means that the exact "
        f"{run.terms.threshold} matters little.{'' if chosen.point.threshold is None else dot}",
        f"Cost against {run.terms.threshold} for {model}, lowest at {run.say.rule(lowest.point)}.",
        [partial(diagnostics.cost_by_threshold, run, decision)],
    )
    return plots | {"cost": cost}


def subgroup_figures(run: Run) -> list[tuple[OperatingPoint, str]]:
    """The rule and the column of each subgroup figure, starting with the hardest dataset."""
    advised, every = run.advised_points(), subgroup_rules(run)
    rules = [p for p in every if p in advised] or every
    return list(product(rules[: _MOST_OF_A_KIND + 1], run.options.by))


def _subgroups(run: Run) -> Figures:
    plots: Figures = {}
    for whole, column in subgroup_figures(run):
        asked = [target.judged for target in run.targets_of(whole)]
        notes = _bars(run, whole.measured_on) + (" The black line is the target." if asked else "")
        if any(part.standing == "too_small" for part in run.subgroups(whole)):
            notes += " Hollow dots are groups too small to tell."
        notes += " Counts are of rows, and rates are weighted." if run.say.weighted else ""
        aim = "" if whole.is_given else f" for {run.say.criterion(whole)}"
        caption = f"Each group at {run.say.rule(whole.point)}{aim}, {run.say.where(whole)}.{notes}"
        alt = f"The rates of {quoted(whole.model)} for each value of {quoted(column)}."
        rates: list[Quantity] = ["tpr", next((rate for rate in asked if rate not in RATES), "fpr")]
        draw = [partial(diagnostics.subgroup_intervals, run, whole, column, r) for r in rates]
        plots[f"subgroups-{len(plots) + 1}"] = Plot(caption, alt, draw)
    return plots


def _slices(run: Run) -> Figures:
    """The trends, and the figures of the grades."""
    plots = {f"periods-{n}": _trend(run, each) for n, each in enumerate(series_by_model(run), 1)}
    if headline := headline_series(run):
        plots["trend"] = _trend(run, headline)
    for number, table in enumerate(run.record.grades, 1):
        what = f"each grade of {quoted(table.model)} on {run.say.dataset(table.dataset)}"
        plots[f"grades-{number}"] = Plot(
            f"The share of {run.terms.positives} in {what}.{_bars(run, table.dataset)}",
            f"The observed share of {run.terms.positives} in {what}, as in the table above.",
            [partial(slices.grades, run, table)],
        )
    return plots


def _trend(run: Run, series: list[Series]) -> Plot:
    dataset = series[0].dataset
    where = f"by {run.options.period}, on {run.say.dataset(dataset)}"
    has_bars = any(value.low is not None for each in series for value in each.values.values())
    return Plot(
        f"Results {where}.{_bars(run, dataset) if has_bars else ''}",
        f"{sentence(joined([each.name for each in series], most=12))} {where}.",
        [partial(slices.trend, run, each) for each in series],
    )


def _precision(run: Run) -> Figures:
    where, plots = run.say.dataset(run.main), {}
    if _are_binary(run):
        return {}
    plots["precision-recall"] = Plot(
        f"{sentence(run.terms.precision)} against {run.terms.recall} on {where}"
        f"{run.say.at_prevalence}. Unlike the ROC curve, it changes with the share of "
        f"{run.terms.positives}.{_few(run)}",
        f"Precision-recall curves on {where}.",
        [partial(diagnostics.precision_recall, run)],
    )
    return plots


def _calibration(run: Run) -> Figures:
    """An audience's has a panel for each model. Any other has all the models in one."""
    where = run.say.dataset(run.main) + run.say.at_prevalence
    results = [run.result(run.main, model) for model in roc.leading(run)]
    if not (results := [each for each in results if run.calibration(each)]):
        return {}
    alt = f"Calibration of {names([each.model for each in results])} on {where}."
    reading = "Under the diagonal a score overstates the risk; above it, it understates it."
    if panels := [
        partial(risks.calibration, run, r.model, r.reliability) for r in results if r.reliability
    ]:
        caption = f"Calibration on {where}. {reading}{_bars(run, run.main)}{_few(run)}"
        return {"reliability": Plot(caption, alt, panels)}
    if _are_binary(run):
        return {}
    caption = f"Calibration on {where}, by isotonic regression. {reading}{_few(run)}"
    return {"reliability": Plot(caption, alt, [partial(risks.isotonic, run)])}


def _are_binary(run: Run) -> bool:
    """Whether no model has a threshold to offer, so that no curve can be drawn."""
    results = (run.result(run.main, model) for model in run.models)
    return all(result.curve and len(result.curve.tp) <= 2 for result in results)


def _net_benefit(run: Run) -> Figures:
    models = [m for m in roc.leading(run) if run.result(run.main, m).net_benefit]
    given = run.fixed(run.main) if run.options.audience == "clinical" else []
    rules = [p for p in given if not run.result(run.main, p.model).net_benefit][:_MOST_OF_A_KIND]
    if not (models or rules):
        return {}
    where = run.say.dataset(run.main)
    caption = (
        f"Decision curve on {where}{run.say.at_prevalence}. A model is of use at the risks where "
        f"it lies above both flagging all and flagging none.{_few(run)}"
    )
    alt = f"Net benefit on {where}, by the risk from which a case is flagged."
    return {"net-benefit": Plot(caption, alt, [partial(risks.net_benefit, run, models, rules)])}
