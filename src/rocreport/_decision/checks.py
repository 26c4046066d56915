"""Checks: one metric of one rule, held to one limit on one slice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from rocreport._evaluation.samples import Sample, Slice
from rocreport._options.criteria import Criterion
from rocreport._record.format import Check, Estimate, Verdict
from rocreport._stats.metrics import RULE_METRICS
from rocreport._stats.rules import Cutoff
from rocreport._stats.scored import Applied
from rocreport._stats.searches import search_for
from rocreport._stats.significance import holm

_METRICS = {metric.name: metric for metric in RULE_METRICS}
_METRICS["share_flagged"] = _METRICS["flagged"]


def requirement_check(cases: Slice, model: str, rule: Cutoff, criterion: Criterion) -> Check:
    """Hold a rule to a criterion: to its target, or for a cost to the cost with no model."""
    applied = cases.models[model].at(rule)
    held = _to_baseline if criterion.is_cost else _to_target
    limit, metric, estimate, verdict = held(applied, criterion)
    return Check(
        limit,
        "require",
        metric,
        model,
        rule.threshold,
        cases.dataset,
        cases.subgroup,
        estimate,
        verdict,
        criterion=criterion.kind,
        target=criterion.target,
    )


def subgroup_checks(
    samples: Sequence[Sample], model: str, rule: Cutoff, criteria: Sequence[Criterion]
) -> Iterator[Check]:
    """Hold a rule to its targets in each subgroup of these samples.

    With many small groups some miss by chance, so `not_met` needs an exact test that passes after
    Holm's adjustment over all of them. A census is exact, and adds nothing to that count.
    """
    for sampled in (True, False):
        tests = [
            (requirement_check(part, model, rule, criterion), p)
            for sample in samples
            if sample.design.sampled == sampled
            for part in sample.parts
            for criterion in criteria
            if (p := search_for(criterion).shortfall_p(part.models[model].at(rule))) is not None
        ]
        adjusted = holm([p for _, p in tests], len(tests))
        for (check, _), p in zip(tests, adjusted, strict=True):
            verdict: Verdict = "met" if check.verdict == "met" else "inconclusive"
            if p is not None and p < 1 - samples[0].design.confidence:
                verdict = "not_met"
            yield replace(check, level="watch", verdict=verdict)


def _to_target(applied: Applied, criterion: Criterion) -> tuple[str, str, Estimate, Verdict]:
    metric = _METRICS[criterion.judged]
    limit = f"{metric.name} {'>=' if criterion.is_minimum else '<='} {criterion.text}"
    estimate = metric.estimate(applied)
    if estimate.value is None:
        # A rule that can never flag a case has no precision, and never will.
        verdict: Verdict = "not_met" if applied.rule.kind == "flag_none" else "inconclusive"
    else:
        assert metric.exact is not None
        verdict = _verdict(estimate, metric.exact(applied), criterion.allows)
    return limit, metric.name, estimate, verdict


def _to_baseline(applied: Applied, criterion: Criterion) -> tuple[str, str, Estimate, Verdict]:
    alpha, balance = criterion.alpha(applied.balance.share), applied.balance
    cost, estimate = balance.cost(alpha), applied.cost(alpha)
    baseline = min(cost.per_case(0, 0), cost.per_case(balance.positives, balance.negatives))
    verdict = _verdict(estimate, cost.of(applied.point), lambda value: value <= baseline)
    return f"cost <= {float(baseline):.6g}", "cost", estimate, verdict


def _verdict(
    estimate: Estimate, exact: Fraction, allows: Callable[[Fraction | float], bool]
) -> Verdict:
    """`met` if the limit allows the whole interval, and `not_met` if it allows none of it.

    An estimate with no interval goes by its exact value.
    """
    ends = [end for end in (estimate.low, estimate.high) if end is not None]
    allowed = [allows(end) for end in ends] or [allows(exact)]
    return "met" if all(allowed) else "inconclusive" if any(allowed) else "not_met"
