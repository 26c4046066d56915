"""What would settle a doubt about a rule: another threshold, or more cases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil, sqrt
from statistics import NormalDist

from rocreport._decision.checks import chance_check
from rocreport._decision.limits import required_checks
from rocreport._decision.subject import Subject
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion
from rocreport._record.format import RATES, CasesNeeded, Check, Fallback, FallbackRates
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.designs.sampled import Sampled
from rocreport._stats.inference.intervals import z_value
from rocreport._stats.metrics.registry import METRICS
from rocreport._stats.searches import search_for
from rocreport._stats.searches.margins import can_be_assured, working_limit

#: The chance of confirming a rule that `cases_needed` gives.
POWER = 0.8
_OF_A_MODEL = {name for name, metric in METRICS.items() if not metric.is_of_a_rule}
#: The shares of a sample's cases for which the size of a test can be worked out.
_SIZED = ("precision", "npv", "flagged", "accuracy")


def fallback_of(study: Study, subject: Subject, checks: Sequence[Check]) -> Fallback | None:
    """The nearest threshold that every judge assures, for a rule with one TPR or FPR requirement.

    There is none if the rule's own threshold is that one, or if it would be of no use. Nor is there
    one if a limit on the model fails, which no threshold can mend.
    """
    model, limits = (
        subject.model,
        {a.limit.on_flags for a in subject.required(study) if a.metric.is_of_a_rule},
    )
    is_model_sound = all(c.verdict != "not_met" for c in checks if c.metric in _OF_A_MODEL)
    if len(limits) != 1 or any(c.is_cost for c in subject.criteria) or not is_model_sound:
        return None
    [limit], bases = limits, {check.basis for check in checks if check.kind == "chance"}
    if limit.each or limit.metric not in RATES or not can_be_assured(limit) or bases != {"judge"}:
        return None
    search = search_for(Criterion("min_tpr" if limit.is_minimum else "max_fpr", limit.value))
    judges, rules = [study.sample(name) for name in subject.datasets(study)], []
    assert subject.rule is not None
    for scored in (judge.scored(model) for judge in judges):
        working = working_limit(scored, limit, 1) if scored.design.sampled else limit
        if working is None:
            return None
        if not working.allows(scored.at(subject.rule).exact(limit.metric)):
            rules.append(search.at(working.value).choose(scored))
    if not rules:
        return None
    rule = (min if limit.is_minimum else max)(rules, key=lambda each: each.cut)
    if rule.threshold is None or any(
        chance_check(judge.whole, replace(subject, rule=rule)).check.verdict != "met"
        for judge in judges
    ):
        return None
    return Fallback(rule.threshold, rule.kind, _rates(model, rule, (each.whole for each in judges)))


def fallback_for_groups(study: Study, subject: Subject, looks: Sequence[Check]) -> Fallback | None:
    """The nearest threshold at which each group that clearly misses a rate's limit would meet it.

    There is none if the groups pull in both directions, or if it would break another requirement.
    """
    missed = [look for look in looks if look.verdict == "not_met"]
    limits = {asked.limit.text: asked.limit.on_flags for asked in subject.limits(study)}
    due = [limits[look.limit] for look in missed if look.limit in limits]
    sides = {(limit.metric, limit.is_minimum) for limit in due}
    if len(due) < len(missed) or sides not in ({("tpr", True)}, {("fpr", False)}):
        return None
    groups, rules = [], []
    for look, limit in zip(missed, due, strict=True):
        [group] = (p for p in study.sample(look.dataset).parts if p.subgroup == look.subgroup)
        if not min((scored := group.models[subject.model]).tally.size):
            return None
        search = search_for(Criterion("min_tpr" if limit.is_minimum else "max_fpr", limit.value))
        groups.append(group)
        rules.append(search.choose(scored))
    rule = (min if due[0].is_minimum else max)(rules, key=lambda each: each.cut)
    if rule.threshold is None:
        return None
    again = required_checks(study, replace(subject, rule=rule, assured=()))
    if any(c.counts and c.estimate_meets is False and c.metric not in _OF_A_MODEL for c in again):
        return None
    judges = (study.sample(name).whole for name in subject.datasets(study))
    measured = (_rates(subject.model, rule, each) for each in (judges, dict.fromkeys(groups)))
    return Fallback(rule.threshold, rule.kind, *measured)


def _rates(model: str, rule: Cutoff, slices: Iterable[Slice]) -> tuple[FallbackRates, ...]:
    applied = ((cases, cases.models[model].at(rule)) for cases in slices)
    return tuple(FallbackRates(c.dataset, a.point, a.tpr, a.fpr, c.subgroup) for c, a in applied)


def cases_needed_of(study: Study, subject: Subject, checks: Sequence[Check]) -> CasesNeeded | None:
    """The effective cases that a test needs to confirm the rates that are still open.

    There is no such number if one of their estimates is on the wrong side of its target, or on it;
    nor if the rule may be no better than chance, or if what is open is no rate.
    """
    positives: list[int] = []
    negatives: list[int] = []
    mix, both = None, [0, 0]
    if any(c.verdict == "inconclusive" and not c.assured and c.counts for c in checks):
        # A test need only settle what stands in the way, which a margin may already cover.
        checks = [check for check in checks if not check.assured]
    for check in checks:
        is_open = check.basis == "judge" and check.verdict == "inconclusive" and not check.subgroup
        if is_open and check.kind == "chance":
            return None
        if not is_open or check.metric == "cost":
            continue
        if not study.sample(check.dataset).summary.has_both_classes:
            return None
        rate, target = check.estimate.value, check.bound
        if not check.estimate_meets or rate is None or target is None or rate == target:
            return None
        if check.metric in (*RATES, "specificity"):
            side = int(check.metric != "tpr")
            (negatives if side else positives).append(_in_its_class(study, subject, check, side))
        elif check.metric not in _SIZED:
            return None
        elif not study.options.prevalence:
            cases = _cases_to_confirm(rate, target, study.options.confidence)
            sample = study.sample(check.dataset)
            both, mix = _in_each_class(sample, subject, check.metric, cases), sample.balance.share
            positives.append(both[0])
            negatives.append(both[1])
    if not (positives or negatives):
        return None
    most = max(positives, default=None), max(negatives, default=None)
    if mix is None or most == (both[0], both[1]):
        return CasesNeeded(*most)
    # Those rates change with the share of positives, so the test must keep it.
    cases = ceil(max(max(positives) / mix, max(negatives) / (1 - mix)))
    return CasesNeeded(ceil(cases * mix), ceil(cases * (1 - mix)))


def _cases_to_confirm(
    rate: float, target: float, confidence: float, variance: float | None = None
) -> int:
    """In the rate's denominator, by the normal approximation. `variance` is that of one case."""
    spread = z_value(confidence) * sqrt(target * (1 - target))
    spread += NormalDist().inv_cdf(POWER) * sqrt(variance or rate * (1 - rate))
    return ceil(min(spread / abs(rate - target), 1e7) ** 2)


def _in_its_class(study: Study, subject: Subject, check: Check, side: int) -> int:
    """The effective size of a class, in a test like this one, that would confirm its rate.

    With weights or clusters, one rate can rest on more or fewer effective cases than its class as
    a whole. The report shows the size of the class, so the answer is in those terms.
    """
    sample, estimate = study.sample(check.dataset), check.estimate
    scored, rate, target = sample.scored(subject.model), estimate.value or 0, check.bound or 0
    if not isinstance(scored.design, Sampled) or scored.design.is_simple:
        return _cases_to_confirm(rate, target, study.options.confidence)
    assert subject.rule is not None
    of_rate = scored.design.trials(scored.tally, *scored.at(subject.rule).parts(side))
    # The interval may count fewer cases than the rate's standard error amounts to.
    variance = min((estimate.se or 0) ** 2 * of_rate, rate * (1 - rate))
    cases = _cases_to_confirm(rate, target, study.options.confidence, variance)
    return ceil(cases * (sample.summary.effective[side] / of_rate))


def _in_each_class(sample: Sample, subject: Subject, metric: str, cases: int) -> list[int]:
    """The positives and negatives of a test like this one that has so many cases, or alerts."""
    if metric in ("precision", "npv") and subject.rule is not None:
        flagged = sample.scored(subject.model).at(subject.rule).flagged.value
        base = flagged if metric == "precision" else 1 - (flagged or 0)
        cases = ceil(cases / (base or 1))
    share = sample.balance.share
    return [ceil(cases * share), ceil(cases * (1 - share))]
