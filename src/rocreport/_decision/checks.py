"""Checks: one metric of one rule, held to one limit on one slice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import isclose
from typing import Any

from rocreport._evaluation.limits import Level
from rocreport._evaluation.slices import Slice
from rocreport._options.criteria import Criterion
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Check, CheckKind, Estimate, Verdict
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.designs.sampled import Sampled
from rocreport._stats.inference.intervals import without_interval
from rocreport._stats.inference.significance import holm
from rocreport._stats.measures.chance import chance_p_values
from rocreport._stats.measures.linearised import FEWEST_IN_CLASS
from rocreport._stats.metrics.registry import METRICS
from rocreport._stats.metrics.scored import Applied, Scored
from rocreport._stats.metrics.shortfall import shortfall_p

#: What a check finds: its limit as text, its metric, the estimate, the verdict, and whether the
#: estimate itself satisfies the limit.
_Found = tuple[str, str, Estimate, Verdict, bool | None]
_RATES_IN_A_CLASS = ("tpr", "fpr", "specificity")


def requirement_check(cases: Slice, model: str, rule: Cutoff, required: Criterion | Limit) -> Check:
    """Hold a rule to a limit, to a criterion's target, or for a cost to the cost with no model."""
    if isinstance(required, Limit):
        return replace(limit_check(cases, model, rule, required, "require"), kind="requirement")
    if required.is_cost:
        found = _to_baseline(cases.models[model].at(rule), required)
        check = _check("requirement", cases, model, rule, found)
    else:
        check = requirement_check(cases, model, rule, required.limit)
    return replace(check, criterion=required.kind, target=required.target)


def limit_check(cases: Slice, model: str, rule: Cutoff | None, limit: Limit, level: Level) -> Check:
    """Hold a metric of a model, or of its rule, to a limit."""
    scored, metric = cases.models[model], METRICS[limit.metric]
    estimate, exact = metric.of(scored, rule), None
    if estimate.value is not None and metric.exact is not None:
        subject: Any = scored if rule is None else scored.at(rule)
        exact = metric.exact(subject)
    by_value = (
        level == "watch"
        or metric.by_value
        or not scored.design.sampled
        or estimate.reason == "certain"
    )
    if not has_enough_outcomes(scored) and metric.unit != "share" and not by_value:
        estimate = without_interval(estimate, "few_cases")
    verdict, meets = outcome_of(estimate, exact, limit, by_value)
    if limit.metric == "precision" and rule is not None and rule.kind == "flag_none":
        # A rule that can never flag a case has no precision, and never will.
        verdict = "not_met"
    check = _check("limit", cases, model, rule, (limit.text, metric.name, estimate, verdict, meets))
    return replace(
        check, level=level, bound=float(limit.value), is_minimum=limit.is_minimum, each=limit.each
    )


def clear_check(
    cases: Slice, model: str, rule: Cutoff | None, limit: Limit, among: int = 1
) -> Check:
    """A watch that is `not_met` only beyond doubt, even as the worst `among` so many slices."""
    check, scored = limit_check(cases, model, rule, limit, "watch"), cases.models[model]
    if not scored.design.sampled or check.verdict != "not_met":
        return check
    p = shortfall_p(scored, rule, limit)
    is_clear = p is not None and 2 * among * p < 1 - scored.design.confidence
    return replace(check, verdict="not_met" if is_clear else "inconclusive", p=p)


def has_enough_outcomes(scored: Scored) -> bool:
    """Whether both classes are large enough for the interval of a metric that is no rate."""
    return min(scored.design.effective(scored.tally)) >= FEWEST_IN_CLASS


def outcome_of(
    estimate: Estimate, exact: Fraction | None, limit: Limit, by_value: bool
) -> tuple[Verdict, bool | None]:
    """The verdict on an estimate, and whether its value alone satisfies the limit.

    Unless it goes `by_value`, an estimate with no interval is inconclusive.
    """
    if estimate.value is None:
        return "inconclusive", None
    if exact is None:
        # A float that differs from the limit in its last bits stands for the limit itself.
        is_on_limit = isclose(estimate.value, limit.value, rel_tol=1e-12)
        exact = limit.value if is_on_limit else Fraction(estimate.value)
    if by_value:
        return "met" if limit.allows(exact) else "not_met", limit.allows(exact)
    verdict = "inconclusive" if estimate.low is None else _verdict(estimate, exact, limit.allows)
    return verdict, limit.allows(exact)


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
    parts: Sequence[Slice],
    model: str,
    rule: Cutoff,
    required: Sequence[Criterion | Limit],
    design: Sampled,
) -> Iterator[Check]:
    """Hold a rule to its targets in each subgroup. A rule with no target is held to chance.

    A required limit is such a target if it is on a rate within one class. Any other rate varies
    with a group's share of positives.

    With many small groups some miss by chance, so `not_met` needs an exact test that passes after
    Holm's adjustment over all of them. A census is exact, and adds nothing to that count.
    """
    tests: list[tuple[Check, float]] = []
    targets: dict[Limit, Criterion | Limit] = {}
    for each in required:
        if isinstance(each, Limit) and each.metric in _RATES_IN_A_CLASS:
            targets.setdefault(each, each)
        elif isinstance(each, Criterion) and not each.is_cost:
            targets[each.limit] = each
    for part in parts:
        applied = part.models[model].at(rule)
        for limit, target in targets.items():
            if (p := shortfall_p(part.models[model], rule, limit)) is not None:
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


def _check(kind: CheckKind, cases: Slice, model: str, rule: Cutoff | None, found: _Found) -> Check:
    limit, metric, estimate, verdict, estimate_meets = found
    return Check(
        limit=limit,
        level="require",
        metric=metric,
        model=model,
        threshold=None if rule is None else rule.threshold,
        dataset=cases.dataset,
        subgroup=cases.subgroup,
        estimate=estimate,
        verdict=verdict,
        kind=kind,
        estimate_meets=estimate_meets,
    )


def _to_baseline(applied: Applied, criterion: Criterion) -> _Found:
    (exact, baseline), estimate = applied.exact_costs(criterion), applied.cost(criterion)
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
