"""Which figures a report has, with their names and captions."""

from collections.abc import Iterator
from functools import partial

from rocreport._lookup import Decision, Lookup
from rocreport._record import OperatingPoint
from rocreport._render.figures import diagnostics, roc
from rocreport._render.figures.canvas import Plot
from rocreport._render.tables.deployment import subgroup_rules
from rocreport._wording import Words, names, quoted, rule

# Each further target has its tables, but figures for dozens would bury them.
_MOST_OF_A_KIND = 3
_Named = Iterator[tuple[str, Plot]]


def figures_of(run: Lookup, words: Words) -> dict[str, Plot]:
    """Every figure by its name, which is also the stem of its file. Decisions count from 1."""
    found = dict(_whole_curves(run, words))
    for kind in ("min_tpr", "max_fpr", "alpha"):
        decisions = [(n, d) for n, d in enumerate(run.decisions, 1) if d.criterion == kind]
        for number, decision in decisions[:_MOST_OF_A_KIND]:
            drawn = (
                _cost(run, words, decision) if kind == "alpha" else _target(run, words, decision)
            )
            found |= {f"{name}-{number}": plot for name, plot in drawn}
    return found | dict(_subgroups(run, words)) | dict(_precision(run, words))


def _bars(run: Lookup, words: Words, dataset: str) -> str:
    return "" if run.is_census(dataset) else f" Bars are {words.confidence} intervals."


def _deployed(run: Lookup, decision: Decision) -> list[OperatingPoint]:
    return [run.deployed(decision, model=model) for model in roc.coloured(run)]


def _whole_curves(run: Lookup, words: Words) -> _Named:
    name, where = run.main, words.dataset(run.main)
    decisions = [decision for decision in run.decisions if decision.shown_on == name]
    points = [
        point
        for decision in decisions
        for point in (_deployed(run, decision) if len(decisions) <= 2 else [run.deployed(decision)])
    ]
    points += [point for point in run.fixed(name) if point.model in roc.coloured(run)]
    aucs = "; ".join(f"{m}, AUC {words.auc(run.auc(name, m))}" for m in run.by_auc(name))
    alt = f"ROC curves on {where}: {aucs}."
    chosen = f" chosen on {words.dataset(decisions[0].chosen_on)}" if decisions else ""
    yield (
        "overview",
        Plot(
            f"ROC on {where}; nearer the top left is better. Markers are the rules{chosen}.",
            alt,
            partial(roc.overview, run, words, points),
        ),
    )
    hull = (
        "joint hull: the best that any model or mixture"
        if len(run.models) > 1
        else "hull: the best that any mixture of thresholds"
    )
    yield (
        "roc",
        Plot(
            f"On {where}, the grey band is the {hull} offers.",
            alt,
            partial(roc.joint, run, words, name),
        ),
    )
    if points and all(decision.criterion == "alpha" for decision in decisions):
        yield (
            "zoom",
            Plot(
                f"The region that decides, on {where}.{_bars(run, words, name)}",
                f"A close view of the ROC curves around the operating points, on {where}.",
                partial(roc.zoom, run, words, points),
            ),
        )
    elif len(run.models) > 1:
        overlap = " Overlap is no test: the models share their cases, so see the paired tests."
        yield (
            "auc",
            Plot(
                f"AUC on {where}.{_bars(run, words, name)}{overlap * (not run.is_census(name))}",
                alt,
                partial(diagnostics.auc_intervals, run, words, name),
            ),
        )
    if len(run.models) > 1:
        yield (
            "hulls",
            Plot(
                f"Each model's curve and, in black, its own convex hull on {where}. Where they "
                "part, shading marks a dent that a randomised rule would fill.",
                f"One ROC panel for each model, with its convex hull, on {where}.",
                partial(roc.hulls, run, words, name),
                wide=True,
            ),
        )


def _target(run: Lookup, words: Words, decision: Decision) -> _Named:
    points = [run.own(decision.ranking, model) for model in roc.coloured(run)]
    if safer := run.safer(run.own(decision.ranking)):
        points.append(safer)
    where = words.dataset(decision.chosen_on)
    best = "furthest left on or above" if decision.criterion == "min_tpr" else "highest up to"
    yield (
        "target",
        Plot(
            f"The region that decides, on {where}. The best rule is the one {best} the black line."
            f"{_bars(run, words, decision.chosen_on)}",
            "A close view of the ROC curves at "
            f"{words.criterion(decision.criterion, decision.target)} "
            f"on {where}, where {quoted(decision.model)} comes first.",
            partial(roc.zoom, run, words, points),
        ),
    )


def _cost(run: Lookup, words: Words, decision: Decision) -> _Named:
    where, model = words.dataset(decision.chosen_on), quoted(decision.model)
    yield (
        "tangent",
        Plot(
            f"On {where}, every point of the black line costs the same, and no curve rises above "
            "it. Where it touches is the cheapest rule.",
            f"ROC curves on {where} with the cost tangent touching that of {model}.",
            partial(roc.tangent, run, words, decision),
        ),
    )
    curve = run.result(decision.chosen_on, decision.model).curve
    thresholds = [abs(t) for t in (curve.threshold if curve else ()) if t is not None]
    # An axis needs two thresholds, and matplotlib overflows on ones near the limit of floats.
    if len(thresholds) > 1 and max(thresholds) < 1e150:
        dot = f" The dot is the chosen rule, {words.where(run.deployed(decision))}."
        yield (
            "cost",
            Plot(
                f"The cost of {model} by threshold. A flat valley means that the exact threshold "
                f"matters little.{dot * (run.deployed(decision).point.threshold is not None)}",
                f"Cost against threshold for {model}, lowest at "
                f"{rule(run.own(decision.ranking).point)}.",
                partial(diagnostics.cost_by_threshold, run, words, decision),
            ),
        )


def _subgroups(run: Lookup, words: Words) -> _Named:
    for whole in subgroup_rules(run)[:1]:
        for number, column in enumerate(run.settings.by, 1):
            line = " The black line is the target." * (whole.criterion in ("min_tpr", "max_fpr"))
            small = any(part.standing == "too_small" for part in run.subgroups(whole))
            yield (
                f"subgroups-{number}",
                Plot(
                    f"Each group at the one shared rule, {rule(whole.point)}, {words.where(whole)}."
                    f"{_bars(run, words, whole.measured_on)}{line}"
                    f"{' Hollow dots are groups too small to tell.' * small}",
                    f"TPR and FPR of {quoted(whole.model)} for each "
                    f"value of {column}, as in the table.",
                    partial(diagnostics.subgroup_intervals, run, words, whole, column),
                    wide=True,
                ),
            )


def _precision(run: Lookup, words: Words) -> _Named:
    where = words.dataset(run.main)
    results = [run.result(run.main, model) for model in run.models]
    if all(result.curve and len(result.curve.tp) <= 2 for result in results):
        return
    yield (
        "precision-recall",
        Plot(
            f"Precision against recall on {where}. Unlike the ROC curve, it changes with the share "
            "of positives.",
            f"Precision-recall curves on {where}.",
            partial(diagnostics.precision_recall, run, words),
        ),
    )
    if calibrated := [result.model for result in results if result.calibration]:
        yield (
            "reliability",
            Plot(
                f"Reliability on {where}, by isotonic regression. Under the diagonal a score "
                "overstates the chance of a positive; above, it understates it.",
                f"Reliability diagram of {names(calibrated)} on {where}.",
                partial(diagnostics.reliability, run, words),
            ),
        )
