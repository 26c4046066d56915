"""A limit against the champion: the rule that it is measured from, and its check."""

from collections.abc import Sequence
from dataclasses import replace

from rocreport._decision.checks import check_of, has_enough_outcomes
from rocreport._decision.given import given_rules
from rocreport._decision.subject import Subject
from rocreport._errors import Opt, Placeholder, RocReportError
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._record.format import Against, Check, Estimate
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.inference.intervals import without_interval
from rocreport._stats.metrics.against import Paired
from rocreport._stats.metrics.registry import AGAINST_CHAMPION


def with_yardstick(study: Study, subject: Subject, searched: Sequence[Cutoff]) -> Subject:
    """The subject with the champion's rule: its given one, or else its own for the same aim.

    `searched` has the champion's rules for the aims that the subject is held to.
    """
    rates = [a for a in subject.limits(study) if a.limit.against_champion and a.metric.is_of_a_rule]
    if not rates or subject.rule is None:
        return subject
    champion = study.options.champion
    given = [
        own.rule
        for own in given_rules(study)
        if own.rule and (own.model, own.zone) == (champion, subject.zone)
    ]
    shared = [rule for rule in given if rule.threshold == subject.rule.threshold]
    rules = shared or given or list(dict.fromkeys(searched))
    if len(rules) != 1:
        raise RocReportError(
            Opt("require", rates[0].limit.text),
            f" needs one rule of the champion to measure from, and it has {len(rules) or 'none'}. "
            "Give the one that is in use with ",
            Opt("threshold", Placeholder(f"{champion}=T")),
            ".",
        )
    return replace(subject, yardstick=rules[0])


def champion_check(study: Study, sample: Sample, subject: Subject, asked: Asked) -> Check:
    """Hold the paired difference from the champion to a limit."""
    own, rules = asked.metric.difference_in, None
    assert own is not None and own.exact is not None and study.options.champion is not None
    if not sample.is_comparable:
        return check_of(Estimate(None, reason="unmatched"), sample.whole, subject, asked)
    if own.is_of_a_rule:
        assert subject.rule is not None and subject.yardstick is not None
        rules = subject.rule, subject.yardstick
    pair = Paired(sample.scored(subject.model), sample.scored(study.options.champion), rules)
    estimate, (ours, theirs) = AGAINST_CHAMPION[own.name].estimate(pair), pair.values(own.exact)
    if estimate.low is not None and not (rules or has_enough_outcomes(pair.challenger)):
        estimate = without_interval(estimate, "few_cases")
    check = check_of(estimate, sample.whole, subject, asked, ours - theirs)
    threshold = rules[1].threshold if rules else None
    return replace(check, against=Against(float(ours), float(theirs), threshold))
