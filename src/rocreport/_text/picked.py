"""The plain rules that the findings and the subgroup tables speak of."""

from collections.abc import Sequence

from rocreport._record.format import OperatingPoint, TargetVerdict
from rocreport._text.run import Run


def judged_by(point: OperatingPoint) -> Sequence[TargetVerdict | OperatingPoint]:
    """The targets that a rule is held to: its own, or for a given rule each that was asked."""
    return point.target_verdicts if point.is_given else [point]


def picked_points(run: Run) -> list[OperatingPoint]:
    """The picked models' plain and given rules, on each dataset that judges or chose them."""
    on_rates = [d for d in run.decisions if not run.criteria.of(d).is_cost]
    picked = {decision.model for decision in on_rates} or set(run.models)
    picked |= {model for model, _ in (given.value for given in run.options.threshold) if model}
    names = run.held_out or run.datasets
    fixed = [p for name in names for p in run.fixed(name) if p.model in picked]
    given = {point.model for point in fixed}
    return fixed + [
        run.deployed(decision, dataset)
        for decision in run.decisions
        if decision.judges or decision not in on_rates or decision.model not in given
        for dataset in decision.judges or [decision.chosen_on]
    ]
