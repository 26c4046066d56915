"""Single checks: one metric of a model or a rule, held to one limit on one slice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import isclose
from typing import Any, NamedTuple

from rocreport._decision.subject import Subject
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.slices import Slice
from rocreport._options.criteria import Criterion
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Check, CheckKind, Estimate, Verdict
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.designs import as_sample
from rocreport._stats.inference.intervals import without_interval
from rocreport._stats.inference.significance import holm
from rocreport._stats.measures.chance import chance_p_values
from rocreport._stats.measures.linearised import FEWEST_IN_CLASS
from rocreport._stats.metrics.scored import Applied, Scored
from rocreport._stats.metrics.shortfall import shortfall_p

#: Some cases must be due so many alerts for none to be a sign. They must be due as many unflagged
#: cases for alerts on all of them to be one.
EXPECTED = 10


def limit_check(cases: Slice, subject: Subject, asked: Asked) -> Check:
    """Hold a metric of a model, or of its rule, to a limit."""
    scored, metric = cases.models[subject.model], asked.metric
    rule = subject.rule if metric.is_of_a_rule else None
    estimate, exact = metric.of(scored, rule), None
    if estimate.value is not None and metric.exact is not None:
        measured: Any = scored if rule is None else scored.at(rule)
        exact = metric.exact(measured)
    needs_interval = not (_goes_by_value(scored, asked) or metric.unit == "share")
    if needs_interval and not has_enough_outcomes(scored):
        estimate = without_interval(estimate, "few_cases")
    check = check_of(estimate, cases, subject, asked, exact)
    if check.verdict == "inconclusive" and estimate.reason == "few_cases":
        return replace(check, verdict=_by_exact_test(scored, rule, asked.limit))
    if metric.name == "precision" and rule is not None and rule.kind == "flag_none":
        # A rule that can never flag a case has no precision, and never will.
        return replace(check, verdict="not_met")
    return check


def _by_exact_test(scored: Scored, rule: Cutoff | None, limit: Limit) -> Verdict:
    """Too few outcomes for an interval can still be telling: no default, where 190 were due."""
    opposite = replace(limit, is_minimum=not limit.is_minimum)
    missed, met = (shortfall_p(scored, rule, each) for each in (limit, opposite))
    risk = (1 - scored.design.confidence) / 2
    if missed is not None and missed < risk:
        return "not_met"
    return "met" if met is not None and met < risk else "inconclusive"


def check_of(
    estimate: Estimate, cases: Slice, subject: Subject, asked: Asked, exact: Fraction | None = None
) -> Check:
    """Hold an estimate to a limit. Unless it goes by its value, that takes an interval."""
    limit, target = asked.limit, asked.criterion
    verdict: Verdict = "inconclusive"
    if estimate.value is not None and exact is None:
        # A float that differs from the limit in its last bits stands for the limit itself.
        is_on_limit = isclose(estimate.value, limit.value, rel_tol=1e-12)
        exact = limit.value if is_on_limit else Fraction(estimate.value)
    by_value = _goes_by_value(cases.models[subject.model], asked) or estimate.reason == "certain"
    if exact is not None and (by_value or estimate.low is not None):
        verdict = _verdict(Estimate(None) if by_value else estimate, exact, limit.allows)
    return Check(
        limit=limit.text,
        level=asked.level,
        metric=limit.metric,
        model=subject.model,
        threshold=subject.rule.threshold if subject.rule and asked.metric.is_of_a_rule else None,
        dataset=cases.dataset,
        subgroup=cases.subgroup,
        estimate=estimate,
        verdict=verdict,
        criterion=target.kind if target else None,
        target=target.target if target else None,
        kind="requirement" if subject.rule and asked.level == "require" else "limit",
        estimate_meets=None if exact is None else limit.allows(exact),
        bound=float(limit.value),
        is_minimum=limit.is_minimum,
        each=limit.each,
        is_default=asked.is_default,
    )


def _goes_by_value(scored: Scored, asked: Asked) -> bool:
    return asked.level == "watch" or asked.metric.by_value or not scored.design.sampled


def has_enough_outcomes(scored: Scored) -> bool:
    """Whether both classes are large enough for the interval of a metric that is no rate."""
    return min(scored.design.effective(scored.tally)) >= FEWEST_IN_CLASS


def _verdict(
    estimate: Estimate, exact: Fraction, allows: Callable[[Fraction | float], bool]
) -> Verdict:
    """`met` if the limit allows the whole interval, and `not_met` if it allows none of it.

    An estimate with no interval goes by its exact value.
    """
    ends = [end for end in (estimate.low, estimate.high) if end is not None]
    allowed = [allows(end) for end in ends] or [allows(exact)]
    return "met" if all(allowed) else "inconclusive" if any(allowed) else "not_met"


class Tested(NamedTuple):
    """A check on one slice, with the chance `p` of doing so badly by luck alone.

    One that `is_exact` has no luck to allow for.
    """

    check: Check
    p: float | None
    is_exact: bool = False


def tested(cases: Slice, subject: Subject, asked: Asked, sides: int = 2) -> Tested:
    """A limit on one slice, with a test of the shortfall that has so many `sides`."""
    scored, check = cases.models[subject.model], limit_check(cases, subject, asked)
    if asked.metric.by_value or not scored.design.sampled:
        return Tested(check, None, is_exact=True)
    tail = shortfall_p(scored, subject.rule if asked.metric.is_of_a_rule else None, asked.limit)
    return Tested(check, None if tail is None else min(sides * tail, 1.0))


def beyond_chance(tests: Sequence[Tested], confidence: float, among: int = 0) -> list[Check]:
    """Among many slices some miss by luck, so `not_met` needs a small p after Holm's adjustment.

    That counts the tests that have a p, or `among` so many if that is more.
    """
    adjusted = holm([test.p for test in tests], max(among, sum(t.p is not None for t in tests)))
    checks = []
    for (check, _, is_exact), p in zip(tests, adjusted, strict=True):
        verdict: Verdict = "met" if check.verdict == "met" else "inconclusive"
        if p is not None and p < 1 - confidence and not check.estimate_meets:
            verdict = "not_met"
        checks.append(check if is_exact else replace(check, verdict=verdict, p=p))
    return checks


def cost_check(cases: Slice, subject: Subject, criterion: Criterion) -> Check:
    """A cost's rule must cost less than flagging every case, and than flagging none."""
    applied = _applied(cases, subject)
    (exact, baseline), estimate = applied.exact_costs(criterion), applied.cost(criterion)
    verdict = _verdict(estimate, exact, lambda value: value < baseline)
    found = f"cost < {float(baseline):.6g}", "cost", estimate, verdict, exact < baseline
    check = _of_a_rule("requirement", cases, subject, *found)
    return replace(check, criterion=criterion.kind, target=criterion.target)


def selective_check(cases: Slice, subject: Subject) -> Check:
    """A rule must flag some cases and leave others. One that does not is no use of a model."""
    applied = _applied(cases, subject)
    selects = 0 < applied.point.flagged < applied.point.positives + applied.point.negatives
    if not sum(applied.tally.size):
        _, flagged, others = applied.rows_of("flagged")
        selects = flagged.cases > 0 and others.cases > 0
    verdict: Verdict = "met" if selects else "not_met"
    found = "0 < flagged < 1", "flagged", applied.flagged, verdict, selects
    return _of_a_rule("selective", cases, subject, *found)


def chance_check(cases: Slice, subject: Subject, picks: int = 1) -> Tested:
    """A rule must flag positives more often than negatives, by more than luck, even in a census.

    `picks` is the number of models that it was picked from on these very cases. The check's own `p`
    is for beating chance, and the other one for being worse.
    """
    applied = _applied(cases, subject)
    design = as_sample(applied.design, applied.tally)
    better, worse = chance_p_values(applied.tally, applied.rule, design)
    risk, lead = 1 - design.confidence, applied.point.exact(0) - applied.point.exact(1)
    verdict: Verdict = "inconclusive"
    if better * picks < risk:
        verdict = "met"
    elif worse < risk / 2:
        verdict = "not_met"
    estimate = Estimate(float(lead), reason="no_method")
    found = "tpr > fpr", "tpr_less_fpr", estimate, verdict, lead > 0
    check = _of_a_rule("chance", cases, subject, *found)
    return Tested(replace(check, p=min(better * picks, 1.0)), worse)


def _applied(cases: Slice, subject: Subject) -> Applied:
    assert subject.rule is not None
    return cases.models[subject.model].at(subject.rule)


def _of_a_rule(
    kind: CheckKind,
    cases: Slice,
    subject: Subject,
    limit: str,
    metric: str,
    estimate: Estimate,
    verdict: Verdict,
    estimate_meets: bool,
) -> Check:
    where = _applied(cases, subject).rule.threshold, cases.dataset, cases.subgroup
    check = Check(limit, "require", metric, subject.model, *where, estimate, verdict)
    return replace(check, kind=kind, estimate_meets=estimate_meets)
