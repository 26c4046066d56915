"""Safeguards for the latest period, in which a model may have broken down unseen in the total."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from rocreport._decision.checks import (
    clear_check,
    has_enough_outcomes,
    limit_check,
    requirement_check,
)
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Check
from rocreport._record.lookup import Lookup
from rocreport._stats.curves.rules import Cutoff, fixed_rule, rule_of
from rocreport._stats.designs import sampling_design
from rocreport._stats.metrics.registry import METRICS
from rocreport._stats.metrics.scored import Scored

# Going by the whole dataset, a period must be due so many alerts for none to be a sign. It must be
# due as many unflagged cases for alerts on all of them to be one.
_EXPECTED = 10
# A period is a stub if it has less than this share of an average period's cases.
_STUB = 0.5


def latest_period_checks(run: Lookup, study: Study, checks: Sequence[Check]) -> list[Check]:
    """The checks that the latest period clearly fails. `checks` are of the rules and the limits."""
    failed: list[Check] = []
    for check in checks:
        is_whole = not (check.subgroup or check.each or check.column)
        is_open = check.level == "require" and check.verdict != "not_met"
        if is_whole and is_open and check.bound is not None and not METRICS[check.metric].by_value:
            failed += _still_meets(study, check)
        elif is_whole and is_open and check.metric == "cost":
            failed += _still_pays(study, check)
    samples = [study.sample(name) for name in study.final_datasets]
    for advice, sample in product(run.recommendations, samples):
        if advice.threshold is not None:
            failed += _still_selects(study, sample, advice.model, rule_of(advice))
    # A collapse is news only where nothing else shows it.
    known = {(check.model, check.dataset) for check in failed}
    for model, sample in product(run.models_under_review, samples):
        if (model, sample.name) not in known:
            failed += _still_ranks(study, sample, model)
    return failed


def _latest(
    periods: Sequence[Slice], model: str, counts: Callable[[Scored], bool]
) -> Iterator[Slice]:
    """The last period that `counts` and, while one is a mere stub, the one before it.

    A few days of a new month would otherwise hide the month that has just ended.
    """
    sizes = {p: p.models[model].everyone.observations for p in periods if counts(p.models[model])}
    for period, size in reversed(sizes.items()):
        yield period
        if size >= _STUB * sum(sizes.values()) / len(sizes):
            return


def _still_meets(study: Study, whole: Check) -> Iterator[Check]:
    """Hold the latest period to a requirement of the whole dataset."""
    sample, model = study.sample(whole.dataset), whole.model
    limit = Limit(whole.metric, bool(whole.is_minimum), Fraction(repr(whole.bound)), whole.limit)
    tally = sample.scored(model).tally
    rule = None if whole.threshold is None else fixed_rule(tally, whole.threshold)

    def has_result(scored: Scored) -> bool:
        return METRICS[limit.metric].of(scored, rule).value is not None

    for period in _latest(study.periods(sample, model), model, has_result):
        if (check := clear_check(period, model, rule, limit)).verdict == "not_met":
            yield replace(check, kind="latest")
            return


def _still_ranks(study: Study, sample: Sample, model: str) -> Iterator[Check]:
    """Find a model whose AUC in the latest period has fallen over halfway to that of guessing."""
    halfway = (sample.scored(model).auc.value + Fraction(1, 2)) / 2
    limit = Limit("auc", True, halfway, f"auc >= {float(halfway):.6g}")
    periods, design = study.periods(sample, model), sampling_design(study.options)
    for period in _latest(periods, model, has_enough_outcomes):
        # A few cases of a census can rank badly by chance too, so it is tested as a sample.
        scored = period.models[model]
        highest = design.auc(scored.tally, scored.auc).high
        check = limit_check(period, model, None, limit, "watch")
        if check.verdict == "not_met" and (highest is None or highest < halfway):
            yield replace(check, kind="collapse")
            return


def _still_pays(study: Study, whole: Check) -> Iterator[Check]:
    """Hold a rule to costing less than no model, in the latest period that has enough outcomes."""
    if whole.threshold is None:
        return
    sample, model = study.sample(whole.dataset), whole.model
    rule = fixed_rule(sample.scored(model).tally, whole.threshold)
    for period in _latest(study.periods(sample, model), model, _can_be_costed):
        check = requirement_check(period, model, rule, study.criteria.checked_by(whole))
        if check.verdict == "not_met":
            yield replace(check, kind="latest", level="watch")
            return


def _can_be_costed(scored: Scored) -> bool:
    has_amounts = scored.by_amount is None or scored.by_amount.tally.positives.total > 0
    return has_amounts and has_enough_outcomes(scored)


def _still_selects(study: Study, sample: Sample, model: str, rule: Cutoff) -> Iterator[Check]:
    """If a rule flags no case or all in the latest period, its model may have stopped scoring."""
    periods = study.periods(sample, model)
    usual = sample.scored(model).at(rule).sample_flagged.value or 0
    for period in _latest(periods, model, lambda scored: scored.everyone.observations > 0):
        scored = period.models[model]
        flagged = scored.at(rule).sample_flagged.value
        if flagged in (0, 1) and scored.everyone.observations * abs(usual - flagged) >= _EXPECTED:
            text = "alerts < cases" if flagged else "alerts > 0"
            alerts = Fraction(scored.at(rule).alerts.value or 0)
            limit = Limit("alerts", not flagged, alerts, text)
            check = limit_check(period, model, rule, limit, "watch")
            yield replace(check, kind="latest", verdict="not_met", estimate_meets=False)
            return
