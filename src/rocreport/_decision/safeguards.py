"""Checks that nobody asks for, which keep a pass from a model that meets its limits and is useless.

They are watched, so one that is not met gives a caution and never fails the review.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from rocreport._decision.checks import chance_check, limit_check
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Check, Verdict
from rocreport._record.lookup import Lookup
from rocreport._stats.designs import sampling_design
from rocreport._stats.intervals import without_interval
from rocreport._stats.linearised import FEWEST_IN_CLASS
from rocreport._stats.metrics import METRICS
from rocreport._stats.rules import Cutoff, fixed_rule, rule_of
from rocreport._stats.shortfall import shortfall_p

# Going by the whole dataset, a period must be due so many alerts for none to be a sign.
_EXPECTED_ALERTS = 10


def safeguard_checks(run: Lookup, study: Study, checks: Sequence[Check]) -> Iterator[Check]:
    """The safeguards that give a caution. `checks` are those of the rules and the limits."""
    for check in _every_safeguard(run, study, checks) if run.is_anything_asked else ():
        if check.verdict == "not_met" or (check.kind, check.verdict) == ("chance", "inconclusive"):
            yield check


def _every_safeguard(run: Lookup, study: Study, checks: Sequence[Check]) -> Iterator[Check]:
    samples = [study.sample(name) for name in study.final_datasets]
    # A rule with a requirement has its own check against chance, which covers its model too.
    for model in (m for m in run.models_under_review if all(r.model != m for r in run.asked)):
        for sample in samples if study.options.require or study.options.watch else ():
            yield from _against_chance(run, study, sample, model)
    for check in checks:
        is_whole = not (check.subgroup or check.each or check.column)
        is_open = check.level == "require" and check.verdict != "not_met"
        if is_whole and is_open and check.bound is not None and not METRICS[check.metric].by_value:
            yield from _in_latest_period(study, check)
    for advice in (advice for advice in run.recommendations if advice.threshold is not None):
        for sample in samples:
            yield from _still_flags(study, sample, advice.model, rule_of(advice))


def _against_chance(run: Lookup, study: Study, sample: Sample, model: str) -> Iterator[Check]:
    """Hold a model, and each of its rules, to beating chance. This applies to a census too."""
    scored, design = sample.scored(model), sampling_design(study.options)
    auc = design.auc(scored.tally, scored.auc)
    if is_thin := min(design.effective(scored.tally)) < FEWEST_IN_CLASS:
        auc = without_interval(auc, "few_cases")
    lowest = auc.low if auc.low is not None else auc.value or 0
    verdict: Verdict = "met" if lowest > 0.5 and not is_thin else "inconclusive"
    yield Check(
        "auc > 0.5", "watch", "auc", model, None, sample.name, None, auc, verdict, kind="chance"
    )
    for advice in (advice for advice in run.recommendations if advice.model == model):
        yield replace(chance_check(sample.whole, model, rule_of(advice), design, 1), level="watch")


def _in_latest_period(study: Study, whole: Check) -> Iterator[Check]:
    """Hold the latest period that has a result to a requirement of the whole dataset."""
    limit = Limit(whole.metric, bool(whole.is_minimum), Fraction(repr(whole.bound)), whole.limit)
    for period in reversed(study.periods(study.sample(whole.dataset), whole.model)):
        scored = period.models[whole.model]
        rule = None if whole.threshold is None else fixed_rule(scored.tally, whole.threshold)
        check = replace(limit_check(period, whole.model, rule, limit, "watch"), kind="latest")
        if check.estimate.value is None:
            continue
        if scored.design.sampled and check.verdict == "not_met":
            p = shortfall_p(scored, rule, limit)
            is_clear = p is not None and 2 * p < 1 - study.options.confidence
            check = replace(check, verdict="not_met" if is_clear else "inconclusive", p=p)
        yield check
        return


def _still_flags(study: Study, sample: Sample, model: str, rule: Cutoff) -> Iterator[Check]:
    """A rule that flags nothing in the latest period may have a model that has stopped scoring."""
    for period in study.periods(sample, model)[-1:]:
        scored, usual = period.models[model], sample.scored(model).at(rule).sample_flagged
        if scored.everyone.observations * (usual.value or 0) >= _EXPECTED_ALERTS:
            some = Limit("alerts", True, Fraction(0), "alerts > 0")
            check = limit_check(period, model, rule, some, "watch")
            verdict: Verdict = "met" if check.estimate.value else "not_met"
            yield replace(check, kind="latest", verdict=verdict, estimate_meets=verdict == "met")
