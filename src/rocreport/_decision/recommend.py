"""The recommendations: one model, one threshold and one status for each question.

The choosing data alone decides the model and the threshold. The judges decide only the status.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from rocreport._decision.checks import requirement_check
from rocreport._decision.choose import Chosen, chosen_for, lack_of_margin, rivals_of
from rocreport._decision.next_steps import cases_needed_of, fallback_of
from rocreport._decision.point_verdicts import with_verdicts
from rocreport._decision.status import status_of
from rocreport._decision.trial import Candidate, checks_of
from rocreport._decision.under_review import UnderReview
from rocreport._decision.zones import chosen_zones
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion, Question
from rocreport._options.zones import edge_for
from rocreport._record.format import (
    GIVEN,
    Check,
    Edge,
    Judged,
    Recommendation,
    Record,
    Requirement,
    TargetVerdict,
    worst,
)
from rocreport._record.lookup import Decision, Lookup
from rocreport._stats.curves.rules import Cutoff, fixed_rule
from rocreport._stats.searches import search_for
from rocreport._stats.searches.cross_validation import cross_validated


def with_recommendations(
    record: Record, study: Study, given: UnderReview, compromised: Collection[str]
) -> Record:
    """The record with its recommendations, and the checks that their statuses rest on.

    The `compromised` datasets share rows with the training or the choosing data.
    """
    run = Lookup(record)
    searches = _searches(run, study, given)
    advice: list[Recommendation] = []
    checks: list[Check] = []
    tried: list[tuple[Candidate, list[Check]]] = []

    def add(candidate: Candidate) -> Recommendation:
        own = checks_of(study, candidate, compromised)
        tried.append((candidate, own))
        checks.extend(replace(check, recommendation=len(advice)) for check in own)
        return _recommendation(study, candidate, own)

    for (model, threshold), criteria in _in_order(study, given):
        rule = fixed_rule(study.samples[0].scored(model).tally, threshold)
        zone = _zone_of(study, given, model, rule)
        asked = [c for c in criteria if zone is None or zone == edge_for(c.limit.metric)]
        held = list(asked)
        # A replaced champion's rule gives way to the challenger's, if a judge can test that.
        if model == study.options.champion and run.plan.tests_the_choice:
            lost = {c for question, *_ in searches for c in question.requirements}
            held = [criterion for criterion in asked if criterion not in lost]
        if held or not asked:
            advice.append(add(Candidate(model, rule, None, held, zone)))
        if held != asked:
            replaced = Candidate(model, rule, None, asked, zone)
            tried.append((replaced, checks_of(study, replaced, compromised)))
    for question, decision, chosen in searches:
        advice.append(_as_searched(run, study, add(chosen.candidate), question, decision, chosen))
    points = with_verdicts(study, record.operating_points, tried)
    return replace(
        record, recommendations=tuple(advice), checks=tuple(checks), operating_points=points
    )


def _in_order(study: Study, given: UnderReview) -> list[tuple[tuple[str, float], list[Criterion]]]:
    """The given rules. Of two that make zones, the one that flags more comes first."""
    if not study.options.zones:
        return list(given.items())

    def place(model: str, threshold: float) -> tuple[int, float]:
        return study.models.index(model), fixed_rule(
            study.samples[0].scored(model).tally, threshold
        ).cut

    return sorted(given.items(), key=lambda item: place(*item[0]))


def _zone_of(study: Study, given: UnderReview, model: str, rule: Cutoff) -> Edge | None:
    if not study.options.zones:
        return None
    first = next(threshold for (name, threshold), _ in _in_order(study, given) if name == model)
    return "low" if rule.threshold == first else "high"


def _searches(
    run: Lookup, study: Study, given: UnderReview
) -> list[tuple[Question, Decision, Chosen]]:
    """The questions that a searched rule answers, each with its leading decision and that rule.

    Given thresholds take the place of all of them, unless there is a champion. Then the champion
    keeps its own thresholds for as long as it stays.
    """
    champion = study.options.champion
    if (given and not champion) or not study.questions:
        return []
    if study.options.zones:
        found = (each for name in run.plan.choosers for each in chosen_zones(run, study, name))
        return [each for each in found if all(model != each[1].model for model, _ in given)]
    in_use = {c for (model, _), asked in given.items() if model == champion for c in asked}
    return [
        (question, decision, chosen_for(run, study, question, decision))
        for decision in run.decisions
        for question in study.questions
        if question.lead == study.criteria.of(decision)
        if decision.model != champion or in_use.isdisjoint(question.requirements)
    ]


def _recommendation(study: Study, candidate: Candidate, checks: Sequence[Check]) -> Recommendation:
    """A rule with its status and its next steps, described as a given rule."""
    status, rule = status_of(checks), candidate.rule
    is_settled = status in ("confirmed", "assured")
    return Recommendation(
        criterion=GIVEN,
        target=rule.threshold or 0.0,
        model=candidate.model,
        rule=rule.kind,
        threshold=rule.threshold,
        source="given",
        chosen_on=candidate.chosen_on,
        status=status,
        judged=_judged(checks),
        rivals=(),
        cross_validated=None,
        requirements=tuple(Requirement(c.kind, c.target) for c in candidate.requirements),
        fallback=None if is_settled else fallback_of(study, candidate, checks),
        cases_needed=None if status == "rejected" else cases_needed_of(study, candidate, checks),
        is_default=bool(candidate.requirements)
        and study.has_default_criteria
        and not study.required,
        limits=tuple(limit.text for limit in study.required_of(candidate.zone)),
        zone=candidate.zone,
    )


def _judged(checks: Sequence[Check]) -> tuple[Judged, ...]:
    by_judge: dict[str, list[Check]] = {}
    for check in checks:
        if check.subgroup is None and check.basis in ("judge", "shared"):
            by_judge.setdefault(check.dataset, []).append(check)
    return tuple(
        Judged(name, worst(check.verdict for check in own), TargetVerdict.of_checks(own))
        for name, own in by_judge.items()
    )


def _as_searched(
    run: Lookup,
    study: Study,
    advice: Recommendation,
    question: Question,
    decision: Decision,
    chosen: Chosen,
) -> Recommendation:
    """Add to a recommendation what is known from the search for it."""
    lead, sample = question.lead, study.sample(decision.chosen_on)
    advice = replace(
        advice,
        criterion=lead.kind,
        target=lead.target,
        source="assured" if chosen.has_margin else "plain",
        rivals=rivals_of(run, decision, advice.model),
        no_margin=lack_of_margin(study, question, chosen),
        limits_conflict=chosen.limits_conflict,
    )
    if lead.is_cost and not advice.is_default:
        advice = replace(advice, breaks=_broken_targets(study, advice, chosen.candidate))
    is_lone_optimum = not (advice.judged or chosen.has_margin or question.is_joint)
    if is_lone_optimum and sample.summary.role != "train":
        held = cross_validated(search_for(lead), sample.scored(advice.model))
        advice = replace(advice, cross_validated=held)
    return advice


def _broken_targets(
    study: Study, advice: Recommendation, candidate: Candidate
) -> tuple[Requirement, ...]:
    """The targets that were asked for and that a cost's rule misses, by its estimate."""
    assert candidate.chosen_on is not None
    names = [judged.dataset for judged in advice.judged] or [candidate.chosen_on]
    return tuple(
        Requirement(target.kind, target.target)
        for target in study.criteria.targets
        if not all(
            requirement_check(
                study.sample(name).whole, advice.model, candidate.rule, target
            ).estimate_meets
            for name in names
        )
    )
