"""Copying the outcome of a rule's checks to its operating points, which the tables show."""

from collections.abc import Sequence
from dataclasses import replace

from rocreport._decision.trial import Candidate
from rocreport._evaluation.study import Study
from rocreport._record.format import Check, OperatingPoint, TargetVerdict, worst
from rocreport._stats.curves.rules import rule_of
from rocreport._stats.metrics.gaps import SMALL_GROUP


def with_verdicts(
    study: Study, points: Sequence[OperatingPoint], tried: Sequence[tuple[Candidate, list[Check]]]
) -> tuple[OperatingPoint, ...]:
    """A point gets a verdict only if its rule is up for use, and was checked on those cases."""
    checks: dict[tuple[object, ...], list[Check]] = {}
    requirements = {}
    for candidate, own in tried:
        rule = candidate.model, candidate.rule, candidate.chosen_on
        requirements[rule] = candidate.requirements
        for check in own:
            checks.setdefault((*rule, check.dataset, check.subgroup), []).append(check)
    parts = {(part.dataset, part.subgroup): part for s in study.samples for part in s.parts}

    def is_too_small(point: OperatingPoint) -> bool:
        scored = parts[point.measured_on, point.subgroup].models[point.model]
        effective = scored.design.effective(scored.tally)
        asked = requirements[point.model, rule_of(point.point), point.chosen_on]
        bases = {"tpr": effective[0], "fpr": effective[1], "share_flagged": sum(effective)}
        sizes = [bases.get(criterion.judged, min(effective)) for criterion in asked]
        return scored.design.sampled and min(sizes or effective) < SMALL_GROUP

    def judged(point: OperatingPoint) -> OperatingPoint:
        if (rule := (point.model, rule_of(point.point), point.chosen_on)) not in requirements:
            return point
        own = checks.get((*rule, point.measured_on, point.subgroup), [])
        if point.subgroup and any(check.verdict == "not_met" for check in own):
            point = replace(point, standing="below_target")
        elif point.subgroup and is_too_small(point):
            point = replace(point, standing="too_small")
        each = TargetVerdict.of_checks([c for c in own if c.basis in ("judge", "shared")])
        if not point.is_given:
            # Two questions can arrive at one threshold. Each one's point has its own verdict.
            leads = (q for q in study.questions if q.lead == study.criteria.of(point))
            asked = [c for question in leads for c in question.requirements]
            each = tuple(one for one in each if study.criteria.of(one) in asked)
        verdict = worst(one.verdict for one in each) if each else None
        return replace(point, verdict=verdict, target_verdicts=each if point.is_given else ())

    return tuple(map(judged, points))
