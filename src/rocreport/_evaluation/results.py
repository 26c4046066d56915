"""Each model's results on each dataset: AUC, hull, grid, curve and calibration."""

from collections.abc import Iterator, Sequence

from rocreport._evaluation.study import Sample, Scored, Study
from rocreport._parallel import parallel_map
from rocreport._record import Estimate, OperatingPoint, PartialAuc, Result, ReversedRule
from rocreport._settings import grid_thresholds
from rocreport._stats import areas
from rocreport._stats.calibration import calibration
from rocreport._stats.criteria import choose
from rocreport._stats.curve import drawn_curve
from rocreport._stats.grid import default_grid
from rocreport._stats.hull import Hull
from rocreport._stats.intervals import auc_interval
from rocreport._stats.rules import (
    FLAG_ALL,
    FLAG_NONE,
    Rule,
    fixed_rule,
    measure,
    measure_all,
    rules_flagging,
)


def results_of(study: Study, points: Sequence[OperatingPoint]) -> tuple[Result, ...]:
    grids = {s.model: _grid(study, index) for index, s in enumerate(study.samples[0].models)}
    chosen: dict[tuple[str, str], list[Rule]] = {}
    for p in points:
        if p.subgroup is None:
            rule = Rule(p.point.rule, p.point.threshold)
            chosen.setdefault((p.measured_on, p.model), []).append(rule)
    jobs = [(sample, scored) for sample in study.samples for scored in sample.models]

    def whole(job: tuple[Sample, Scored]) -> Result:
        sample, scored = job
        rules = chosen.get((sample.name, scored.model), [])
        return _result(study, sample, scored, grids[scored.model], rules)

    def parts(job: tuple[Sample, Scored]) -> list[Result]:
        return list(_subgroup_results(*job, grids[job[1].model]))

    return (*parallel_map(whole, jobs), *(r for found in parallel_map(parts, jobs) for r in found))


def _grid(study: Study, model: int) -> list[Rule]:
    tallies = [sample.models[model].tally for sample in study.samples]
    given = study.settings.grid
    thresholds = default_grid(tallies) if given is None else grid_thresholds(given)
    rules = {fixed_rule(tallies[0], float(threshold)) for threshold in thresholds}
    return [FLAG_NONE, *sorted(rules, key=lambda rule: -rule.cut), FLAG_ALL]


def _auc(sample: Sample, auc: areas.Auc) -> Estimate:
    if sample.confidence is None:
        return Estimate(float(auc.value), reason="census")
    return auc_interval(auc, sample.confidence)


def _result(
    study: Study, sample: Sample, scored: Scored, grid: list[Rule], chosen: list[Rule]
) -> Result:
    tally, hull = scored.tally, scored.hull
    return Result(
        dataset=sample.name,
        model=scored.model,
        subgroup=None,
        auc=_auc(sample, scored.auc),
        hull_auc=float(hull.area),
        hull=measure_all(tally, rules_flagging(tally, hull.scores)),
        grid=measure_all(tally, grid),
        curve=drawn_curve(tally, hull, chosen),
        average_precision=areas.average_precision(tally),
        partial_aucs=tuple(_partial_aucs(study, scored)),
        calibration=calibration(tally, hull),
        reversed_rules=tuple(_reversed_rules(study, sample, scored)),
    )


def _partial_aucs(study: Study, scored: Scored) -> Iterator[PartialAuc]:
    for target in study.rate_targets:
        if target.kind == "min_tpr":
            raw, width = areas.partial_auc_above_tpr(scored.tally, target.value), 1 - target.value
        else:
            raw, width = areas.partial_auc_below_fpr(scored.tally, target.value), target.value
        yield PartialAuc(target.kind, float(target.value), float(raw), areas.mcclish(raw, width))


def _reversed_rules(study: Study, sample: Sample, scored: Scored) -> Iterator[ReversedRule]:
    if 2 * scored.auc.value < 1 and study.goals:
        tally = scored.tally.reversed()
        hull = Hull.of(tally)
        for goal in study.goals:
            point = measure(tally, choose(tally, hull, sample.criterion(goal)))
            yield ReversedRule(goal.kind, goal.target, point)


def _subgroup_results(sample: Sample, scored: Scored, grid: list[Rule]) -> Iterator[Result]:
    for subgroup, tally in scored.subgroups.items():
        both = min(tally.size) > 0
        auc = _auc(sample, areas.auc(tally)) if both else Estimate(None, reason="one_class")
        yield Result(sample.name, scored.model, subgroup, auc, None, (), measure_all(tally, grid))
