"""The verdict of each operating point on the targets that it was chosen or given for."""

from collections.abc import Sequence
from dataclasses import replace

from rocreport._decision.checks import requirement_check, subgroup_checks
from rocreport._decision.under_review import UnderReview
from rocreport._evaluation.study import Study
from rocreport._record.format import OperatingPoint, Subgroup, TargetVerdict, worst
from rocreport._stats.rules import rule_of
from rocreport._stats.searches import search_for

#: A subgroup with fewer cases than this in the class that matters is too small to tell.
SMALL_GROUP = 30


def with_verdicts(
    study: Study, points: Sequence[OperatingPoint], under_review: UnderReview
) -> tuple[OperatingPoint, ...]:
    slices = {
        (s.name, cases.subgroup): cases for s in study.samples for cases in (s.whole, *s.parts)
    }
    missed: dict[object, set[tuple[str, Subgroup | None]]] = {}

    def judged(point: OperatingPoint) -> OperatingPoint:
        cases, rule = slices[point.measured_on, point.subgroup], rule_of(point.point)
        scored = cases.models[point.model]
        if point.is_given:
            asked = under_review.get((point.model, point.target), study.criteria)
            asked = [criterion for criterion in asked if not criterion.is_cost]
        else:
            asked = [study.criteria.of(point)]
        if point.subgroup is not None:
            judges = study.plan.judges_of(point.chosen_on)
            family = judges if point.measured_on in judges else (point.measured_on,)
            if (key := (point.model, rule, *asked, family)) not in missed:
                checks = subgroup_checks([*map(study.sample, family)], point.model, rule, asked)
                missed[key] = {(c.dataset, c.subgroup) for c in checks if c.verdict == "not_met"}
            effective = scored.design.effective(scored.tally)
            sizes = [search_for(criterion).cases_judged(effective) for criterion in asked]
            if (point.measured_on, point.subgroup) in missed[key]:
                point = replace(point, standing="below_target")
            elif scored.design.sampled and min(sizes or effective) < SMALL_GROUP:
                point = replace(point, standing="too_small")
        if point.chosen_on == point.measured_on and scored.design.sampled:
            return point
        rates = (criterion for criterion in asked if not criterion.is_cost)
        each = [
            TargetVerdict(criterion.kind, criterion.target, check.verdict)
            for criterion in rates
            for check in [requirement_check(cases, point.model, rule, criterion)]
            if check.estimate.value is not None or check.metric == "precision"
        ]
        verdict = worst(one.verdict for one in each) if each else None
        return replace(point, verdict=verdict, target_verdicts=(*each,) if point.is_given else ())

    return tuple(map(judged, points))
