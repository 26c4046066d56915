"""Checks: one metric of one rule, held to one limit on one slice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from rocreport._evaluation.samples import Slice
from rocreport._options.criteria import Criterion, Limit
from rocreport._record.format import Check, CheckKind, Estimate, Verdict
from rocreport._stats.chance import chance_p_values
from rocreport._stats.designs.sampled import Sampled
from rocreport._stats.metrics import RULE_METRICS
from rocreport._stats.rules import Cutoff
from rocreport._stats.scored import Applied
from rocreport._stats.searches import search_for
from rocreport._stats.significance import holm

_METRICS = {metric.name: metric for metric in RULE_METRICS}
#: What a check finds: its limit as text, its metric, the estimate, the verdict, and whether the
#: estimate itself satisfies the limit.
_Found = tuple[str, str, Estimate, Verdict, bool | None]


def requirement_check(cases: Slice, model: str, rule: Cutoff, criterion: Criterion) -> Check:
    """Hold a rule to a criterion: to its target, or for a cost to the cost with no model."""
    applied = cases.models[model].at(rule)
    found = _to_baseline(applied, criterion) if criterion.is_cost else _to(applied, criterion.limit)
    check = _check("requirement", cases, model, rule, found)
    return replace(check, criterion=criterion.kind, target=criterion.target)


def selective_check(cases: Slice, model: str, rule: Cutoff) -> Check:
    """A rule must flag some cases and leave others. One that does not is no use of a model."""
    applied = cases.models[model].at(rule)
    selects = 0 < applied.point.flagged < applied.point.positives + applied.point.negatives
    verdict: Verdict = "met" if selects else "not_met"
    found = "0 < flagged < 1", "flagged", applied.flagged, verdict, selects
    return _check("selective", cases, model, rule, found)


def chance_check(cases: Slice, model: str, rule: Cutoff, design: Sampled, picks: int) -> Check:
    """A rule must flag positives more often than negatives, by more than luck.

    `picks` is the number of models that it was picked from on these very cases, or else 1.
    """
    applied = cases.models[model].at(rule)
    better, worse = chance_p_values(applied.tally, rule, design)
    risk, lead = 1 - design.confidence, applied.point.exact(0) - applied.point.exact(1)
    verdict: Verdict = "inconclusive"
    if better * picks < risk:
        verdict = "met"
    elif worse < risk / 2:
        verdict = "not_met"
    found = (
        "tpr > fpr",
        "tpr_less_fpr",
        Estimate(float(lead), reason="no_method"),
        verdict,
        lead > 0,
    )
    return replace(_check("chance", cases, model, rule, found), p=min(better * picks, 1.0))


def subgroup_checks(
    parts: Sequence[Slice], model: str, rule: Cutoff, criteria: Sequence[Criterion], design: Sampled
) -> Iterator[Check]:
    """Hold a rule to its targets in each subgroup. A rule with no target is held to chance.

    With many small groups some miss by chance, so `not_met` needs an exact test that passes after
    Holm's adjustment over all of them. A census is exact, and adds nothing to that count.
    """
    tests: list[tuple[Check, float]] = []
    targets = [criterion for criterion in criteria if not criterion.is_cost]
    for part in parts:
        applied = part.models[model].at(rule)
        for target in targets:
            if (p := search_for(target).shortfall_p(applied)) is not None:
                check = replace(requirement_check(part, model, rule, target), level="watch")
                if applied.design.sampled:
                    tests.append((check, p))
                else:
                    yield check
        if not targets and min(applied.tally.size) > 0:
            check = replace(chance_check(part, model, rule, design, 1), level="watch")
            tests.append((check, chance_p_values(applied.tally, rule, design)[1]))
    for (check, _), adjusted in zip(tests, holm([p for _, p in tests], len(tests)), strict=True):
        verdict: Verdict = "met" if check.verdict == "met" else "inconclusive"
        if adjusted is not None and adjusted < 1 - design.confidence:
            verdict = "not_met"
        yield replace(check, verdict=verdict, p=adjusted)


def _check(kind: CheckKind, cases: Slice, model: str, rule: Cutoff, found: _Found) -> Check:
    limit, metric, estimate, verdict, estimate_meets = found
    return Check(
        limit=limit,
        level="require",
        metric=metric,
        model=model,
        threshold=rule.threshold,
        dataset=cases.dataset,
        subgroup=cases.subgroup,
        estimate=estimate,
        verdict=verdict,
        kind=kind,
        estimate_meets=estimate_meets,
    )


def _to(applied: Applied, limit: Limit) -> _Found:
    metric = _METRICS[limit.metric]
    estimate = metric.estimate(applied)
    if estimate.value is None:
        # A rule that can never flag a case has no precision, and never will.
        verdict: Verdict = "not_met" if applied.rule.kind == "flag_none" else "inconclusive"
        return limit.text, metric.name, estimate, verdict, None
    assert metric.exact is not None
    exact = metric.exact(applied)
    verdict = _verdict(estimate, exact, limit.allows)
    return limit.text, metric.name, estimate, verdict, limit.allows(exact)


def _to_baseline(applied: Applied, criterion: Criterion) -> _Found:
    alpha, balance = criterion.alpha(applied.balance.share), applied.balance
    cost, estimate = balance.cost(alpha), applied.cost(alpha)
    baseline = min(cost.per_case(0, 0), cost.per_case(balance.positives, balance.negatives))
    exact = cost.of(applied.point)
    verdict = _verdict(estimate, exact, lambda value: value < baseline)
    return f"cost < {float(baseline):.6g}", "cost", estimate, verdict, exact < baseline


def _verdict(
    estimate: Estimate, exact: Fraction, allows: Callable[[Fraction | float], bool]
) -> Verdict:
    """`met` if the limit allows the whole interval, and `not_met` if it allows none of it.

    An estimate with no interval goes by its exact value.
    """
    ends = [end for end in (estimate.low, estimate.high) if end is not None]
    allowed = [allows(end) for end in ends] or [allows(exact)]
    return "met" if all(allowed) else "inconclusive" if any(allowed) else "not_met"
