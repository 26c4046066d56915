"""The fields of the record that only repeat its checks. They are all filled here."""

from collections.abc import Sequence
from dataclasses import replace

from rocreport._decision.decide import Decided
from rocreport._evaluation.study import Study
from rocreport._record.format import Check, Judged, OperatingPoint, TargetVerdict, worst
from rocreport._stats.metrics.gaps import SMALL_GROUP

_TESTS = ("judge", "shared")


def judged_of(checks: Sequence[Check]) -> tuple[Judged, ...]:
    """The verdict of each dataset that judges a rule, from the rule's required checks."""
    judges = [c.dataset for c in checks if c.kind == "chance" and c.basis in _TESTS]
    by_judge = {name: [c for c in checks if c.dataset == name and c.counts] for name in judges}
    return tuple(
        Judged(name, worst(check.verdict for check in own), TargetVerdict.of_checks(own))
        for name, own in by_judge.items()
    )


def with_verdicts(
    study: Study, decided: Decided, points: Sequence[OperatingPoint]
) -> tuple[OperatingPoint, ...]:
    """A point gets a verdict only if its rule is up for use, and was checked on those cases."""
    keys: list[tuple[object, ...]] = []
    for subject, contest, *_ in decided.rules:
        assert subject.rule is not None
        objective = contest and contest.aim.objective
        aim = (objective.kind, objective.target) if objective else (None, subject.rule.threshold)
        keys.append((subject.model, subject.chosen_on, *aim))
    checks: dict[tuple[object, ...], list[Check]] = {}
    for c in (c for c in decided.checks if c.criterion or c.is_look):
        # A replaced champion's rule is no recommendation.
        key = (
            (c.model, None, None, c.threshold)
            if c.recommendation is None
            else keys[c.recommendation]
        )
        if c.kind != "latest":
            checks.setdefault((*key, c.dataset, c.subgroup), []).append(c)
    parts = {(part.dataset, part.subgroup): part for s in study.samples for part in s.parts}

    def is_too_small(point: OperatingPoint, rule: int) -> bool:
        scored = parts[point.measured_on, point.subgroup].models[point.model]
        effective = scored.design.effective(scored.tally)
        bases = {"tpr": effective[0], "fpr": effective[1], "share_flagged": sum(effective)}
        sizes = [bases.get(c.judged, min(effective)) for c in decided.rules[rule].subject.criteria]
        return scored.design.sampled and min(sizes or effective) < SMALL_GROUP

    def judged(point: OperatingPoint) -> OperatingPoint:
        key = (point.model, point.chosen_on, point.for_aim, point.target)
        own = checks.get((*key, point.measured_on, point.subgroup), [])
        if point.subgroup and any(check.verdict == "not_met" for check in own):
            point = replace(point, standing="below_target")
        elif point.subgroup and key in keys and is_too_small(point, keys.index(key)):
            point = replace(point, standing="too_small")
        if not (each := TargetVerdict.of_checks(c for c in own if c.basis in _TESTS)):
            return point
        verdict = worst(one.verdict for one in each)
        return replace(point, verdict=verdict, target_verdicts=each if point.is_given else ())

    return tuple(map(judged, points))
