"""Each model's results on each dataset: AUC, hull, grid, curve and calibration."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from math import isfinite

from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._parallel import parallel_map
from rocreport._record.format import Curve, OperatingPoint, Result, ReversedRule
from rocreport._stats.curves.curve import drawn_curve
from rocreport._stats.curves.grid import default_grid
from rocreport._stats.curves.rules import (
    Cutoff,
    fixed_rule,
    measure,
    measure_all,
    rule_of,
    rules_flagging,
)
from rocreport._stats.metrics.scored import Scored

FEWEST_TO_A_STEP = 5


def results_of(study: Study, points: Sequence[OperatingPoint]) -> tuple[Result, ...]:
    grids = {model: _grid(study, model) for model in study.models}
    chosen: dict[tuple[str, str], list[Cutoff]] = {}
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

    wholes = parallel_map(whole, jobs, study.rows)
    return (*wholes, *(r for each in parallel_map(parts, jobs, study.rows) for r in each))


def _grid(study: Study, model: str) -> list[Cutoff]:
    tallies = [sample.scored(model).tally for sample in study.samples]
    thresholds = study.options.grid.value if study.options.grid else default_grid(tallies)
    if (decimals := study.options.decimals) is not None:
        thresholds = [Decimal(f"{threshold:.{decimals}f}") for threshold in thresholds]
    rules = {
        fixed_rule(tallies[0], float(threshold)) for threshold in thresholds if isfinite(threshold)
    }
    return [Cutoff("flag_none"), *sorted(rules, key=lambda rule: -rule.cut), Cutoff("flag_all")]


def _result(
    study: Study, sample: Sample, scored: Scored, grid: list[Cutoff], chosen: list[Cutoff]
) -> Result:
    tally, hull = scored.tally, scored.hull
    precision, calibration = [*scored.average_precisions, None], [*scored.calibrations, None, None]
    return Result(
        dataset=sample.name,
        model=scored.model,
        subgroup=None,
        auc=scored.auc_estimate,
        hull_auc=float(hull.area),
        hull=measure_all(tally, rules_flagging(tally, hull.scores)),
        grid=measure_all(tally, grid),
        curve=_curve(scored, chosen),
        average_precision=precision[0],
        partial_aucs=tuple(area for s in study.searches if (area := s.partial_auc(tally))),
        calibration=calibration[0],
        reversed_rules=tuple(_reversed_rules(study, scored)),
        projected_average_precision=precision[1],
        projected_calibration=calibration[1],
        gini=float(2 * scored.auc.value - 1),
        ks=scored.ks.value or 0.0,
    )


def _curve(scored: Scored, chosen: list[Cutoff]) -> Curve:
    curve = drawn_curve(scored.tally, scored.hull, chosen)
    if scored.by_amount is None:
        return curve
    cuts = [fixed_rule(scored.tally, t).cut for t in curve.threshold[1:-1] if t is not None]
    held = scored.by_amount.tally.positives
    shares = 0.0, *(held.at_least(cuts) / held.total).tolist(), 1.0
    steps = _steps(curve.tp, [scored.at(rule).point.tp for rule in chosen])
    kept = (share if tp in steps else None for tp, share in zip(curve.tp, shares, strict=True))
    return replace(curve, amount_caught=tuple(kept))


def _steps(caught: Sequence[int], of_rules: Sequence[int]) -> set[int]:
    """The counts of caught positives at which the curve may give the amount.

    Two totals that are only a case apart would give away that case's amount. The record has the
    rules' totals anyway, so the other steps keep their distance from those too.
    """
    steps = {0, caught[-1], *of_rules}
    for tp in caught:
        if all(abs(tp - step) >= FEWEST_TO_A_STEP for step in steps):
            steps.add(tp)
    return steps


def _reversed_rules(study: Study, scored: Scored) -> Iterator[ReversedRule]:
    if 2 * scored.auc.value < 1 and study.criteria:
        turned = Scored(scored.model, scored.tally.reversed(), scored.balance, scored.design)
        for search in (each for each in study.searches if not each.criterion.in_amounts):
            point = measure(turned.tally, search.choose(turned))
            yield ReversedRule(search.criterion.kind, search.target, point)


def _subgroup_results(sample: Sample, scored: Scored, grid: list[Cutoff]) -> Iterator[Result]:
    for part in sample.parts:
        own = part.models[scored.model]
        counts = measure_all(own.tally, grid)
        yield Result(sample.name, own.model, part.subgroup, own.auc_estimate, None, (), counts)
