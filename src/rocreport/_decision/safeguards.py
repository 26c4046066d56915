"""Checks that nobody asks for, which keep a pass from a model that meets its limits and is useless.

They are watched, so one that is not met gives a caution and never fails the review.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from rocreport._decision.checks import beyond_chance, chance_check, limit_check, tested
from rocreport._decision.latest_period import latest_period_checks
from rocreport._decision.subject import Subject
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Check

_BEATS_GUESSING = Asked(Limit("auc", True, Fraction(1, 2), "auc > 0.5"))


def safeguard_checks(
    study: Study, reviewed: Sequence[Subject], checks: Sequence[Check]
) -> list[Check]:
    """The safeguards that give a caution. `checks` are those of the rules and the limits."""
    has_limits = study.options.require or study.options.watch
    # A rule with a requirement has its own check against chance, which covers its model too.
    covered = {s.model for s in reviewed if s.is_asked(study)}
    if not (has_limits or covered):
        return []
    weak = [
        replace(check, kind="chance", level="watch")
        for subject in reviewed
        if has_limits and subject.model not in covered
        for name in subject.datasets(study)
        for check in _against_chance(study.sample(name), subject)
    ]
    return [*dict.fromkeys([*weak, *latest_period_checks(study, reviewed, checks)])]


def _against_chance(sample: Sample, subject: Subject) -> Iterator[Check]:
    """A model and its rule must beat chance, even in a census. No group may be clearly worse."""
    whole = limit_check(sample.whole.as_sample(subject.model), subject, _BEATS_GUESSING)
    is_perfect = whole.estimate.value == 1 and whole.estimate.reason == "zero_variance"
    if whole.verdict != "met" and not is_perfect:
        yield replace(whole, verdict="inconclusive")
    if subject.rule and (rule := chance_check(sample.whole, subject).check).verdict != "met":
        yield rule
    tests = [
        tested(part.as_sample(subject.model), subject, _BEATS_GUESSING) for part in sample.parts
    ]
    yield from (c for c in beyond_chance(tests, sample.design.confidence) if c.verdict == "not_met")
