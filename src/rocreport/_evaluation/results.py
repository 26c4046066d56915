"""Each model's results on each dataset: AUC, hull, grid, curve and calibration."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import isfinite

from rocreport._evaluation.study import Sample, Study
from rocreport._parallel import parallel_map
from rocreport._record.format import Estimate, OperatingPoint, Result, ReversedRule
from rocreport._stats import areas
from rocreport._stats.calibration import calibrations
from rocreport._stats.curve import drawn_curve
from rocreport._stats.grid import default_grid
from rocreport._stats.rules import Rule, fixed_rule, measure, measure_all, rule_of, rules_flagging
from rocreport._stats.scored import Scored


def results_of(study: Study, points: Sequence[OperatingPoint]) -> tuple[Result, ...]:
    grids = {s.model: _grid(study, index) for index, s in enumerate(study.samples[0].models)}
    chosen: dict[tuple[str, str], list[Rule]] = {}
    for p in points:
        if p.subgroup is None:
            chosen.setdefault((p.measured_on, p.model), []).append(rule_of(p.point))
    jobs = [(sample, scored) for sample in study.samples for scored in sample.models]

    def whole(job: tuple[Sample, Scored]) -> Result:
        sample, scored = job
        rules = chosen.get((sample.name, scored.model), [])
        return _result(study, sample, scored, grids[scored.model], rules)

    def parts(job: tuple[Sample, Scored]) -> list[Result]:
        return list(_subgroup_results(*job, grids[job[1].model]))

    return (*parallel_map(whole, jobs), *(r for each in parallel_map(parts, jobs) for r in each))


def _grid(study: Study, model: int) -> list[Rule]:
    tallies = [sample.models[model].tally for sample in study.samples]
    thresholds = study.options.grid.value if study.options.grid else default_grid(tallies)
    if (decimals := study.options.decimals) is not None:
        thresholds = [Decimal(f"{threshold:.{decimals}f}") for threshold in thresholds]
    rules = {
        fixed_rule(tallies[0], float(threshold)) for threshold in thresholds if isfinite(threshold)
    }
    return [Rule("flag_none"), *sorted(rules, key=lambda rule: -rule.cut), Rule("flag_all")]


def _result(
    study: Study, sample: Sample, scored: Scored, grid: list[Rule], chosen: list[Rule]
) -> Result:
    tally, hull = scored.tally, scored.hull
    weights = [1.0]
    if sample.balance.prevalence:
        weights.append(float(sample.balance.per_case[1] / sample.balance.per_case[0]))
    precision = [*(areas.average_precision(tally, weight) for weight in weights), None]
    calibration = [*calibrations(tally, hull, weights), None, None]
    corners = measure_all(tally, rules_flagging(tally, hull.scores))
    return Result(
        dataset=sample.name,
        model=scored.model,
        subgroup=None,
        auc=sample.design.auc(tally, scored.auc),
        hull_auc=float(hull.area),
        hull=corners,
        grid=measure_all(tally, grid),
        curve=drawn_curve(tally, hull, chosen),
        average_precision=precision[0],
        partial_aucs=tuple(area for c in study.criteria if (area := c.partial_auc(tally))),
        calibration=calibration[0],
        reversed_rules=tuple(_reversed_rules(study, scored)),
        projected_average_precision=precision[1],
        projected_calibration=calibration[1],
        gini=float(2 * scored.auc.value - 1),
        ks=max(point.tpr - point.fpr for point in corners),
    )


def _reversed_rules(study: Study, scored: Scored) -> Iterator[ReversedRule]:
    if 2 * scored.auc.value < 1 and study.criteria:
        turned = Scored.of(scored.model, scored.tally.reversed(), scored.balance, scored.design)
        for c in study.criteria:
            yield ReversedRule(c.kind, c.target, measure(turned.tally, c.choose(turned)))


def _subgroup_results(sample: Sample, scored: Scored, grid: list[Rule]) -> Iterator[Result]:
    for subgroup, tally in sample.subgroups[scored.model].items():
        auc = Estimate(None, reason="one_class")
        if min(tally.size) > 0:
            auc = sample.design.auc(tally, areas.auc(tally))
        yield Result(sample.name, scored.model, subgroup, auc, None, (), measure_all(tally, grid))
