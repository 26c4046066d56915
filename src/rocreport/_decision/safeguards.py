"""Checks that nobody asks for, which keep a pass from a model that meets its limits and is useless.

They are watched, so one that is not met gives a caution and never fails the review.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from rocreport._decision.checks import chance_check, limit_check
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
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

# Going by the whole dataset, a period must be due so many alerts for none to be a sign. It must be
# due as many unflagged cases for alerts on all of them to be one.
_EXPECTED = 10
# A period is a stub if it has less than this share of an average period's cases.
_STUB = 0.5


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
            yield from _still_selects(study, sample, advice.model, rule_of(advice))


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


def _latest(periods: Sequence[Slice], sizes: Sequence[int]) -> Iterator[Slice]:
    """The last period that has cases and, while one is a mere stub, the one before it.

    A few days of a new month would otherwise hide the month that has just ended.
    """
    filled = [(period, size) for period, size in zip(periods, sizes, strict=True) if size]
    for period, size in reversed(filled):
        yield period
        if size >= _STUB * sum(sizes) / len(filled):
            return


def _in_latest_period(study: Study, whole: Check) -> Iterator[Check]:
    """Hold the latest period that has a result to a requirement of the whole dataset."""
    sample, model = study.sample(whole.dataset), whole.model
    limit = Limit(whole.metric, bool(whole.is_minimum), Fraction(repr(whole.bound)), whole.limit)
    tally = sample.scored(model).tally
    rule = None if whole.threshold is None else fixed_rule(tally, whole.threshold)
    periods = study.periods(sample, model)
    checks = {period: limit_check(period, model, rule, limit, "watch") for period in periods}
    sizes = [
        0 if check.estimate.value is None else period.models[model].everyone.observations
        for period, check in checks.items()
    ]
    for period in _latest(periods, sizes):
        check, scored = replace(checks[period], kind="latest"), period.models[model]
        if scored.design.sampled and check.verdict == "not_met":
            p = shortfall_p(scored, rule, limit)
            is_clear = p is not None and 2 * p < 1 - study.options.confidence
            check = replace(check, verdict="not_met" if is_clear else "inconclusive", p=p)
        if check.verdict == "not_met":
            yield check
            return


def _still_selects(study: Study, sample: Sample, model: str, rule: Cutoff) -> Iterator[Check]:
    """If a rule flags no case or all in the latest period, its model may have stopped scoring."""
    periods = study.periods(sample, model)
    usual = sample.scored(model).at(rule).sample_flagged.value or 0
    for period in _latest(periods, [p.models[model].everyone.observations for p in periods]):
        scored = period.models[model]
        flagged = scored.at(rule).sample_flagged.value
        if flagged in (0, 1) and scored.everyone.observations * abs(usual - flagged) >= _EXPECTED:
            text = "alerts < cases" if flagged else "alerts > 0"
            alerts = Fraction(scored.at(rule).alerts.value or 0)
            limit = Limit("alerts", not flagged, alerts, text)
            check = limit_check(period, model, rule, limit, "watch")
            yield replace(check, kind="latest", verdict="not_met", estimate_meets=False)
            return
