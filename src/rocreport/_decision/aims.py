"""The aims of a run. An aim is something to optimise, within limits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from rocreport._evaluation.limits import Asked
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion
from rocreport._record.format import Edge


@dataclass(frozen=True)
class Aim:
    """The best rule under the `objective`, of those that meet the other `targets` too.

    In a rule of two thresholds, `zone` is the one that this aim bounds. The rule of an aim that is
    `for_comparison` is only shown.
    """

    objective: Criterion
    targets: tuple[Criterion, ...] = ()
    zone: Edge | None = None
    for_comparison: bool = False

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return self.objective, *self.targets


def aims_of(study: Study) -> list[Aim]:
    """One aim for each rule of a single threshold.

    With amounts the money is the aim, and every target binds it. Otherwise a target is the aim, and
    a cost beside it is for comparison. The default criteria are two examples of equal standing.
    """
    targets, costs = study.criteria.targets, study.criteria.costs
    if study.options.amount:
        binding = _strictest_first(targets)
        return [
            Aim(cost, binding) if cost.in_amounts else Aim(cost, for_comparison=True)
            for cost in costs
        ]
    is_beside = bool(targets) and not study.has_default_criteria
    return [*_of_targets(targets), *(Aim(cost, for_comparison=is_beside) for cost in costs)]


def _strictest_first(targets: Sequence[Criterion]) -> tuple[Criterion, ...]:
    """Limits get their margins in turn, so the order in which they were typed must not count."""
    kinds = [target.kind for target in targets]
    return tuple(
        sorted(
            targets,
            key=lambda t: (kinds.index(t.kind), -t.value if t.limit.is_minimum else t.value),
        )
    )


def _of_targets(targets: Sequence[Criterion]) -> list[Aim]:
    """Targets of different kinds bind each other, and the first kind is the objective.

    The values of a repeated kind are alternatives. Each is the objective of an aim of its own, and
    only the loosest binds the other kinds.
    """
    by_kind = {c.kind: [t for t in targets if t.kind == c.kind] for c in targets}
    loosest = [
        (min if own[0].limit.is_minimum else max)(own, key=lambda criterion: criterion.value)
        for own in by_kind.values()
    ]
    objectives = [c for c in targets if len(by_kind[c.kind]) > 1] or targets[:1]
    return [Aim(c, tuple(o for o in loosest if o.kind != c.kind)) for c in objectives]


def zone_aims_of(study: Study) -> list[Aim]:
    """An aim for each zone that has a target, the low one first."""
    by_zone = {zone: of_zone(study.criteria.targets, zone) for zone in get_args(Edge)}
    return [Aim(own[0], own[1:], zone) for zone, own in by_zone.items() if own]


def of_zone(criteria: Sequence[Criterion], zone: Edge | None) -> tuple[Criterion, ...]:
    """The criteria that one threshold of two answers for. A single threshold has them all."""
    return tuple(c for c in criteria if zone is None or Asked.of(c).metric.zone == zone)
