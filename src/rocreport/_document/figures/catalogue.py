"""Which figures a report has, with their names and captions."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from rocreport._document.figures import diagnostics, risks, roc, scores, shown, slices
from rocreport._document.figures.curves import has_large_tie
from rocreport._document.figures.opening import opening
from rocreport._document.figures.plot import Plot
from rocreport._document.series import Series, headline_series, series_by_model
from rocreport._document.tables.deployment import subgroup_rules
from rocreport._record.format import JOINT, RATES, Check, OperatingPoint, Quantity
from rocreport._record.reported import Decision
from rocreport._text.grammar import joined, names, quoted, sentence
from rocreport._text.run import Run

# Each further target has its tables, but figures for dozens would bury them.
_MOST_OF_A_KIND = 3
#: These are mostly for `--figures` and `plot`.
SELDOM_IN_A_PAGE = ("auc", "zoom", "hulls")
Figures = dict[str, Plot]


def figures_of(run: Run) -> Figures:
    """Every figure by its name, which is also the stem of its file. Decisions count from 1."""
    run = run.on_pages
    plots = _whole_curves(run)
    for kind in dict.fromkeys(criterion.kind for criterion in run.criteria):
        decisions = [decision for decision in run.decisions if decision.criterion == kind]
        for decision in decisions[:_MOST_OF_A_KIND]:
            number = run.decisions.index(decision) + 1
            drawn = (_cost if run.criteria.of(decision).is_cost else _target)(run, decision)
            plots |= {f"{name}-{number}": plot for name, plot in drawn.items()}
    plots |= (
        _subgroups(run) | _precision(run) | _calibration(run) | _net_benefit(run) | _slices(run)
    )
    return plots


def _bars(run: Run, dataset: str) -> str:
    return f" Bars are {run.say.confidence} intervals." if run.sampled(dataset) else ""


def _few(run: Run) -> str:
    is_all = len(shown.leading(run)) == len(run.models)
    return "" if is_all else f" Only the leading {len(shown.leading(run))} models are drawn."


def _steps(run: Run, dataset: str, models: Sequence[str] = ()) -> str:
    is_tied = any(has_large_tie(run, dataset, model) for model in models or shown.leading(run))
    text = " Tied scores make steps. A rule can reach only the dots, but AUC counts half of a step."
    return text if is_tied else ""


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
    caption = f"{curves} on {where}."
    if shown.has_hulls(run):
        best = "any model or mix of models" if several else f"any mix of {run.terms.thresholds}"
        caption += (
            f" The thin dark line is the hull, with its corners: the best that {best} offers."
        )
    plots["roc"] = Plot(caption + _steps(run, name, run.models), alt, [partial(roc.joint, run)])
    lines = f" A solid line is a {run.terms.threshold} of page one." if points else ""
    if not all(is_ours for m in run.models for is_ours in scores.thresholds_of(run, m).values()):
        lines += " A dotted line is one that is only for comparison."
    plots["scores"] = Plot(
        f"The scores of each class on {where}.{lines}",
        f"For each model, histograms of the scores of the two classes on {where}.",
        [partial(scores.distribution, run, model) for model in run.models],
        is_small=True,
    )
    if points and not run.criteria.targets:
        plots["zoom"] = Plot(
            f"The region that decides, on {where}.{_bars(run, name)}{_steps(run, name)}",
            f"A close view of the ROC curves around the operating points, on {where}.",
            [partial(roc.zoom, run, points, None)],
        )
    elif several:
        overlap = " Overlap is no test: the models share their cases, so see the paired tests."
        caption = f"AUC on {where}.{_bars(run, name)}{overlap if run.sampled(name) else ''}"
        plots["auc"] = Plot(caption, alt, [partial(diagnostics.auc_intervals, run, name)])
    if several and shown.has_hulls(run):
        plots["hulls"] = Plot(
            f"Each model's curve and its own convex hull, on {where}. Where they part, shading "
            f"marks what only a randomised rule can reach.{_steps(run, name, run.models)}",
            f"One ROC panel for each model, with its convex hull, on {where}.",
            [partial(roc.hull, run, name, model) for model in run.models],
            is_small=True,
        )
    return plots


def _target(run: Run, decision: Decision) -> Figures:
    points = [decision.rule(decision.chosen_on, model) for model in shown.leading(run)]
    where, criterion = run.say.dataset(decision.chosen_on), run.criteria.of(decision)
    place, working = run.say.wording(criterion).place, decision.ranking.working_target
    best, is_first = "", decision.advice and decision.model == decision.ranking.models[0]
    if not decision.advice:
        best = f" The searched {run.terms.thresholds} are only for comparison."
    elif is_first and place and working is not None:
        is_plain = not (decision.ranking.unfit or _is_narrowed(points))
        best = f" The best rule is the one {place} the target's line." if is_plain else ""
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
    leader, found = (
        quoted(decision.ranking.models[0]),
        decision.rule(decision.chosen_on),
    )
    is_cost = run.criteria.of(decision).judged == "cost"
    measure, best = ("cost", "lowest") if is_cost else ("Youden’s index", "highest")
    tangent = Plot(
        f"On {where}, every point of the straight line has the same {measure}, and no curve rises "
        f"above it. The rule that it touches has the {best}.{_steps(run, decision.chosen_on)}"
        f"{_few(run)}",
        f"ROC curves on {where}, with a line of equal {measure} touching that of {leader}.",
        [partial(roc.tangent, run, decision)],
    )
    # Rules of equal cost lie on a straight line only where every miss costs the same.
    is_tangent = not (decision.ranking.unfit or _is_narrowed(decision.rules(decision.chosen_on)))
    plots = {"tangent": tangent} if is_tangent and not run.criteria.of(decision).in_amounts else {}
    curve = run.result(decision.chosen_on, decision.model).curve
    rule = decision.rule(decision.shown_on)
    thresholds = [abs(t) for t in (curve.threshold if curve else ()) if t is not None]
    # An axis needs two thresholds, and matplotlib overflows on ones near the limit of floats.
    if len(thresholds) < 2 or max(thresholds) >= 1e150:
        return plots
    which = "the chosen rule" if decision.advice else f"the rule with its {best} {measure}"
    dot = f" The dot is {which}, measured on {run.say.dataset(decision.shown_on)}."
    dot += "" if decision.advice else " It is not under review."
    dot += (
        " Other limits bind it, so it need not be the lowest point."
        if is_cost and _is_narrowed([found])
        else ""
    )
    subject, flat = ("The cost", "valley") if is_cost else (measure, "top")
    cost = Plot(
        f"{subject} of {model} by {run.terms.threshold}, on {where}. A flat {flat} means that the "
        f"exact {run.terms.threshold} matters little.{'' if rule.point.threshold is None else dot}",
        f"{subject} of {model} by {run.terms.threshold}, {best} at {run.say.rule(found.point)}.",
        [partial(diagnostics.by_threshold, run, decision)],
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
        notes += " Counts are estimated from the weights." if run.say.weighted else ""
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
    # A panel with nothing past a limit labels the periods that the other panels name.
    urgent = sorted(series, key=lambda each: each.urgency)
    named = [slices.named_periods(run, [each] if each.marks else urgent) for each in series]
    return Plot(
        f"Results {where}.{_bars(run, dataset) if has_bars else ''}{_marks(run, series)}",
        f"{sentence(joined([each.name for each in series], most=12))} {where}.",
        [partial(slices.trend, run, *each) for each in zip(series, named, strict=True)],
    )


def _marks(run: Run, every: list[Series]) -> str:
    """What the marks of a trend mean, and why a value beyond a line may have none."""
    levels = {level for series in every for level in series.marks.values()}
    text = " A square is a value past the limit." if "require" in levels else ""
    text += " A triangle is a warning." if "watch" in levels else ""
    unmarked = {
        bool(outcome.first.each)
        for series in every
        for outcome in series.limits
        for name in series.values.keys() - series.marks.keys()
        if _is_beyond(series.values[name].value, outcome.first)
    }
    if True in unmarked:
        text += " A value beyond a line has no mark if it could be chance."
    if False in unmarked:
        text += f" The solid line is the limit for all {run.options.period}s together."
    return text


def _is_beyond(value: float | None, limit: Check) -> bool:
    if value is None or limit.bound is None:
        return False
    return value < limit.bound if limit.is_minimum else value > limit.bound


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
    results = [run.result(run.main, model) for model in shown.leading(run)]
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
    models = [m for m in shown.leading(run) if run.result(run.main, m).net_benefit]
    given = run.fixed(run.main) if run.options.audience == "clinical" else []
    rules = [p for p in given if not run.result(run.main, p.model).net_benefit][:_MOST_OF_A_KIND]
    if not (models or rules):
        return {}
    where, action = run.say.dataset(run.main), shown.action(run)
    caption = (
        f"Decision curve on {where}{run.say.at_prevalence}. A model is of use at the risks where "
        f"it lies above both “{action} all” and “{action} none”.{_few(run)}"
    )
    alt = f"Net benefit on {where}, by the risk from which a case is flagged."
    return {"net-benefit": Plot(caption, alt, [partial(risks.net_benefit, run, models, rules)])}
