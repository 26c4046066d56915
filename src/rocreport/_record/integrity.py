"""Whether a record that came from a file hangs together well enough to be shown."""

from collections.abc import Collection, Iterator
from datetime import datetime

from rocreport._record.format import (
    WEIGHTED_FORMAT,
    CriterionKind,
    OperatingPoint,
    Point,
    Result,
)
from rocreport._record.lookup import Lookup


def first_fault(run: Lookup, goals: Collection[tuple[CriterionKind, float]]) -> str | None:
    """What is wrong with a record, if anything shows without the data.

    `goals` has the criteria of its settings.
    """
    try:
        return next(_faults(run, goals), None)
    except KeyError as error:
        return f"it lacks an entry for {error}"
    except ValueError as error:
        return str(error).rstrip(".")


def _faults(run: Lookup, goals: Collection[tuple[CriterionKind, float]]) -> Iterator[str]:
    record, settings = run.record, run.settings
    datetime.fromisoformat(record.provenance.time)
    if (record.format == WEIGHTED_FORMAT) != (settings.weight is not None):
        yield "its format number does not fit its settings"
    planned = {*run.plan.choosers, *run.plan.judges, run.plan.reference, settings.choose_on}
    if not planned <= {None, *run.datasets}:
        yield "its settings do not fit its contents"
    ranked = [(r.dataset, r.criterion, r.target) for r in record.rankings]
    due = {
        (name, d.criterion, d.target) for d in run.decisions for name in (d.chosen_on, *d.judges)
    }
    is_known = all(name in run.datasets and tuple(goal) in goals for name, *goal in ranked)
    if not (is_known and due <= {*ranked} and bool(goals) == bool(due)):
        yield "its rankings do not fit its datasets and targets"
    for name in run.datasets:
        frontier = run.frontiers[name]
        stops = [stop.point for stop in (*frontier.tpr_stops, *frontier.alpha_stops)]
        for point in (*stops, *(corner.point for corner in frontier.joint_hull)):
            yield from _point_faults(run, name, point, "frontiers")
        groups = (frontier.joint_hull, frontier.tpr_stops, frontier.alpha_stops, frontier.tpr_leads)
        if not all(g and all(e.models and {*e.models} <= {*run.models} for e in g) for g in groups):
            yield f"the frontier of {name!r} does not fit its models"
        if settings.threshold and not run.fixed(name):
            yield f"it lacks the fixed thresholds on {name!r}"
        for model in run.models:
            yield from _result_faults(run, run.result(name, model))
    for ranking in record.rankings:
        if sorted(ranking.models) != sorted(run.models) or len(ranking.ranks) != len(run.models):
            yield "a ranking does not list its models"
        named = {*ranking.rivals, *ranking.unfit, *ranking.models_without_margin}
        if not named <= {*run.models} or len(ranking.without_margin) not in (0, len(run.models)):
            yield "a ranking names a model that it does not list"
        for point in ranking.without_margin:
            yield from _point_faults(run, ranking.dataset, point, "a ranking")
    # These raise an error if a rule was not measured on a dataset that is named for it.
    for decision in run.decisions:
        for name in run.datasets if run.plan.chooser else [decision.chosen_on]:
            decision.rule(name)
            decision.rules(name)
    for advice in run.recommendations:
        checked = (c.dataset for c in advice.checks if c.dataset not in run.incomplete)
        points = (*advice.shown, *(advice.points[name] for name in checked))
        if any(
            (p.point.rule, p.point.threshold) != (advice.rule, advice.threshold) for p in points
        ):
            yield f"the recommended rule of {advice.model!r} is not the one that was measured"
        if any((asked.criterion, asked.target) not in goals for asked in advice.requirements):
            yield f"the recommended rule of {advice.model!r} has an unknown requirement"
    for measured in record.operating_points:
        yield from _operating_point_faults(run, measured)
        has_cost = not measured.subgroup and measured.criterion.removeprefix("joint_") in (
            "alpha",
            "youden",
        )
        if (measured.cost is not None) != has_cost:
            yield f"an operating point of {measured.model!r} has a cost that fits no criterion"


def _result_faults(run: Lookup, result: Result) -> Iterator[str]:
    where = f"the result of {result.model!r} on {result.dataset!r}"
    for point in (*result.hull, *result.grid, *(offer.point for offer in result.reversed_rules)):
        yield from _point_faults(run, result.dataset, point, where)
    curve, hull = result.curve, result.hull
    if result.auc.value is None or not 0 <= result.auc.value <= 1:
        yield f"{where} has no AUC from 0 to 1"
    if not curve or not len(curve.tp) == len(curve.fp) == len(curve.threshold) > 1 or len(hull) < 2:
        yield f"{where} has a broken curve or hull"
    if result.calibration and len(result.calibration.mean_scores) != len(hull) - 1:
        yield f"{where} has a calibration that does not fit its hull"
    if len(result.partial_aucs) != len(run.settings.min_tpr) + len(run.settings.max_fpr):
        yield f"{where} has partial AUCs that do not fit its targets"


def _operating_point_faults(run: Lookup, measured: OperatingPoint) -> Iterator[str]:
    point, where = measured.point, f"an operating point of {measured.model!r}"
    run.result(measured.measured_on, measured.model, measured.subgroup)
    if measured.chosen_on not in (None, *run.datasets):
        yield f"{where} names an unknown dataset"
    for side, (rate, total) in enumerate(
        [(measured.tpr, point.positives), (measured.fpr, point.negatives)]
    ):
        if total and (rate.value is None or abs(rate.value - point.exact(side)) > 1e-9):
            yield f"{where} has a rate that does not fit its counts"
    if measured.subgroup is None:
        yield from _point_faults(run, measured.measured_on, point, where)
        if (measured.projection is None) != (run.settings.prevalence is None):
            yield f"{where} has a projection that does not fit the settings"


def _point_faults(run: Lookup, name: str, point: Point, where: str) -> Iterator[str]:
    dataset = run.datasets[name]
    if (point.positives, point.negatives) != (dataset.positives, dataset.negatives):
        yield f"counts in {where} do not add up to the P and N of {name!r}"
    if (point.totals is point) != (run.settings.weight is None):
        yield f"the weighted totals in {where} do not fit the settings"
    if (point.threshold is None) != point.rule.startswith("flag"):
        yield f"a threshold in {where} does not fit its rule"


def contradiction(run: Lookup) -> str | None:
    """What shows, without the data, that a record's approval does not follow from its numbers.

    These hold in every release, so no rule of this release's own is applied to another's record.
    """
    if run.record.verdict is None:
        return None
    good = [advice for advice in run.asked if advice.status in ("confirmed", "assured")]
    for advice in good:
        for measured in advice.shown:
            # A target that only a dataset with one class judges need not hold where it is shown.
            elsewhere = {c.criterion for c in advice.checks if c.dataset in run.incomplete}
            for asked in (each for each in advice.requirements if each.criterion not in elsewhere):
                tpr, fpr = (float(measured.point.exact(side)) for side in (0, 1))
                shortfalls = {"min_tpr": asked.target - tpr, "max_fpr": fpr - asked.target}
                if shortfalls.get(asked.criterion, 0) > 1e-9:
                    return f"the rule of {advice.model!r} is {advice.status}, and misses its target"
    for check in run.record.checks:
        if (value := check.estimate.value) is None or (bound := check.bound) is None:
            continue
        # A limit on p-values in each slice is on the adjusted ones.
        value = check.p if check.metric == "jeffreys_p" and check.p is not None else value
        is_past = (bound - value if check.is_minimum else value - bound) > 1e-9 * max(abs(bound), 1)
        if check.verdict == "met" and is_past:
            return f"it calls {check.limit!r} met, with a value past that limit"
    is_failed = any(c.level == "require" and c.verdict == "not_met" for c in run.limit_checks)
    is_undermined = any(finding.undermines for finding in run.record.findings)
    if run.record.verdict.result == "pass" and (good != run.asked or is_failed or is_undermined):
        return "its verdict is a pass, which its rules, limits or warnings rule out"
    return None
