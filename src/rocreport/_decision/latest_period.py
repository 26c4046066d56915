"""Safeguards for the latest period, in which a model may have broken down unseen in the total."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from rocreport._decision.checks import (
    EXPECTED,
    beyond_chance,
    cost_check,
    has_enough_outcomes,
    limit_check,
    tested,
)
from rocreport._decision.subject import Subject
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Check
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.metrics.registry import GROUP_METRICS
from rocreport._stats.metrics.scored import Scored

# A period is a stub if it has less than this share of an average period's cases.
_STUB = 0.5


def latest_period_checks(
    study: Study, reviewed: Sequence[Subject], checks: Sequence[Check]
) -> list[Check]:
    """The checks that the latest period clearly fails, but for `checks` that fail as a whole."""
    told = {
        (c.limit, c.model, c.threshold, c.dataset)
        for c in checks
        if c.counts and c.verdict == "not_met"
    }
    failed: list[Check] = []
    places = [(subject, study.sample(n)) for subject in reviewed for n in subject.datasets(study)]
    for subject, sample in places:
        periods = study.periods(sample, subject.model)
        found = [
            c for a in subject.required(study) for c in _still_meets(study, periods, subject, a)
        ]
        if subject.rule and subject.rule.threshold is not None:
            found += _still_pays(sample, periods, subject)
            found += _still_selects(sample, periods, subject, subject.rule)
        new = (c for c in found if (c.limit, c.model, c.threshold, c.dataset) not in told)
        failed += (replace(check, kind="latest", level="watch") for check in new)
    for subject, sample in product(reviewed, study.incomplete):
        periods = study.periods(sample, subject.model)
        limits = (a for a in subject.required(study) if not study.obstacle(sample, a.metric))
        found = [
            check for asked in limits for check in _still_meets(study, periods, subject, asked)
        ]
        new = (c for c in found if (c.limit, c.model, c.threshold, c.dataset) not in told)
        failed += (replace(check, kind="latest", level="watch") for check in new)
    # A collapse is news only where nothing else shows it.
    known = {(check.model, check.dataset) for check in failed}
    for subject, sample in places:
        if (subject.model, sample.name) not in known:
            failed += _still_ranks(sample, study.periods(sample, subject.model), subject)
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


def _still_meets(
    study: Study, periods: Sequence[Slice], subject: Subject, asked: Asked
) -> list[Check]:
    """Hold the latest period to a required limit of the whole dataset."""
    metric, rule = asked.metric, subject.rule if asked.metric.is_of_a_rule else None
    if asked.limit.each or metric.by_value or metric in GROUP_METRICS or metric.difference_in:
        return []
    latest = _latest(periods, subject.model, lambda own: metric.of(own, rule).value is not None)
    return _first_failed(
        beyond_chance([tested(period, subject, asked)], study.warning_confidence)[0]
        for period in latest
    )


def _still_pays(sample: Sample, periods: Sequence[Slice], subject: Subject) -> list[Check]:
    """Hold a rule to costing less than no model, in the latest period that has enough outcomes."""
    return [
        check
        for cost in subject.criteria
        if cost.is_cost and cost_check(sample.whole, subject, cost).verdict != "not_met"
        for check in _first_failed(
            cost_check(period, subject, cost)
            for period in _latest(periods, subject.model, _can_be_costed)
        )
    ]


def _can_be_costed(scored: Scored) -> bool:
    has_amounts = scored.by_amount is None or scored.by_amount.tally.positives.total > 0
    return has_amounts and has_enough_outcomes(scored)


def _first_failed(checks: Iterable[Check]) -> list[Check]:
    return [check for check in checks if check.verdict == "not_met"][:1]


def _still_ranks(sample: Sample, periods: Sequence[Slice], subject: Subject) -> Iterator[Check]:
    """Find a model whose AUC in the latest period has fallen over halfway to that of guessing."""
    halfway = (sample.scored(subject.model).auc.value + Fraction(1, 2)) / 2
    asked = Asked(Limit("auc", True, halfway, f"auc >= {float(halfway):.6g}"))
    for period in _latest(periods, subject.model, has_enough_outcomes):
        check = limit_check(period.as_sample(subject.model), subject, asked)
        # Scores that have become constant leave AUC without an interval.
        if check.verdict == "not_met" or (not check.estimate_meets and check.estimate.high is None):
            yield replace(check, kind="collapse", level="watch", verdict="not_met")
            return


def _still_selects(
    sample: Sample, periods: Sequence[Slice], subject: Subject, rule: Cutoff
) -> Iterator[Check]:
    """If a rule flags no case or all in the latest period, its model may have stopped scoring."""
    usual = sample.scored(subject.model).at(rule).sample_flagged.value or 0
    for period in _latest(periods, subject.model, lambda own: own.everyone.observations > 0):
        scored = period.models[subject.model]
        flagged = scored.at(rule).sample_flagged.value
        if flagged in (0, 1) and scored.everyone.observations * abs(usual - flagged) >= EXPECTED:
            text = "alerts < cases" if flagged else "alerts > 0"
            alerts = Fraction(scored.at(rule).alerts.value or 0)
            check = limit_check(period, subject, Asked(Limit("alerts", not flagged, alerts, text)))
            yield replace(check, verdict="not_met", estimate_meets=False)
            return
