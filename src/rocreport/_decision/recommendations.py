"""A tried rule as the record keeps it: its status, what is known from its search, and what next."""

from collections.abc import Sequence
from dataclasses import replace

from rocreport._decision.checks import limit_check
from rocreport._decision.contest import Contest
from rocreport._decision.decide import Tried
from rocreport._decision.next_steps import cases_needed_of, fallback_for_groups, fallback_of
from rocreport._decision.repeated import judged_of
from rocreport._decision.subject import Subject
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion
from rocreport._record.format import GIVEN, RATES, Check, NoMargin, Recommendation, Requirement
from rocreport._stats.inference.significance import cases_to_assure
from rocreport._stats.searches import search_for
from rocreport._stats.searches.cross_validation import cross_validated
from rocreport._stats.searches.margins import can_be_assured, working_limit


def recommendation_of(study: Study, tried: Tried, looks: Sequence[Check]) -> Recommendation:
    """`looks` are those at this rule in each group."""
    subject, checks, status, rule = tried.subject, tried.checks, tried.status, tried.subject.rule
    assert rule is not None
    is_settled = status in ("confirmed", "assured")
    limits = (a for a in subject.required(study) if a.metric.is_of_a_rule and not a.criterion)
    given = Recommendation(
        criterion=GIVEN,
        target=rule.threshold or 0.0,
        model=subject.model,
        rule=rule.kind,
        threshold=rule.threshold,
        source="given",
        chosen_on=subject.chosen_on,
        status=status,
        judged=judged_of(checks),
        rivals=(),
        cross_validated=None,
        requirements=tuple(Requirement(c.kind, c.target) for c in subject.criteria),
        fallback=None if is_settled else fallback_of(study, subject, checks),
        cases_needed=None if status == "rejected" else cases_needed_of(study, subject, checks),
        is_default=tried.is_default,
        limits=tuple(asked.limit.text for asked in limits),
        zone=subject.zone,
        for_groups=None if status == "rejected" else fallback_for_groups(study, subject, looks),
    )
    return given if tried.contest is None else _as_searched(study, given, subject, tried.contest)


def _as_searched(
    study: Study, advice: Recommendation, subject: Subject, contest: Contest
) -> Recommendation:
    objective, sample, model = contest.aim.objective, contest.sample, subject.model
    found, scored = contest.entries[model].found, sample.scored(model)
    due = contest.limits if objective.is_cost else (objective.limit,)
    has_margin = bool(due) and all(limit in found.with_margin for limit in due)
    ours, plain = (
        scored.at(entries[model].found.rule).point.totals
        for entries in (contest.entries, contest.without_margin)
    )
    is_lone_optimum = not (advice.judged or has_margin or contest.limits)
    can_fold = is_lone_optimum and sample.summary.role != "train"
    return replace(
        advice,
        criterion=objective.kind,
        target=objective.target,
        source="assured" if has_margin else "plain",
        rivals=contest.rivals_of(model),
        cross_validated=cross_validated(search_for(objective), scored) if can_fold else None,
        no_margin=None if has_margin else _lack_of_margin(study, contest, model),
        limits_conflict=not found.fits,
        for_comparison=contest.aim.for_comparison,
        breaks=_broken_targets(study, subject) if contest.aim.for_comparison else (),
        costly_margin=ours.fp > 2 * plain.fp or 2 * ours.tp < plain.tp,
        capped_share=None if contest.capped_share is None else float(contest.capped_share),
    )


def _lack_of_margin(study: Study, contest: Contest, model: str) -> NoMargin | None:
    """Why a searched threshold has no margin for its target. A census needs none.

    Nor does a cost, but the targets that bind it do.
    """
    aim, found = contest.aim, contest.entries[model].found
    if not (contest.sample.design.sampled and study.has_margins):
        return None
    if not aim.objective.is_cost:
        return _why_no_margin(contest, model, aim.objective)
    for target in (t for t in aim.targets if found.fits and t.limit not in found.with_margin):
        binding = Requirement(target.kind, target.target)
        return replace(_why_no_margin(contest, model, target), binding=binding)
    return None


def _why_no_margin(contest: Contest, model: str, criterion: Criterion) -> NoMargin:
    if contest.picks is None:
        return NoMargin("training_data")
    if not can_be_assured(target := criterion.limit):
        return NoMargin("none_clear")
    sample, fits = contest.sample, contest.entries[model].found.fits
    others = [limit for limit in contest.limits if fits and limit != target]
    claims, scored = contest.picks * (1 + sum(map(can_be_assured, others))), sample.scored(model)
    if (working := working_limit(scored, target, claims)) is None:
        due = target.value if target.is_minimum else 1 - target.value
        needed = cases_to_assure(due, sample.design.among(claims).confidence)
        return NoMargin("few_cases", needed if criterion.judged in RATES else None)
    is_a_rule = search_for(criterion).at(working.value).choose(scored).threshold is not None
    return NoMargin("other_limits" if is_a_rule and others else "all_or_none")


def _broken_targets(study: Study, subject: Subject) -> tuple[Requirement, ...]:
    """The targets that were asked for and that a cost's rule misses, by its estimate."""
    wholes = [study.sample(name).whole for name in subject.datasets(study)]
    return tuple(
        Requirement(target.kind, target.target)
        for target in study.criteria.targets
        if not all(limit_check(whole, subject, Asked.of(target)).estimate_meets for whole in wholes)
    )
