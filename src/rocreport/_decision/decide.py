"""The decision, in order: the contests, the rules that they pick, their checks and statuses.

The choosing data alone decides the model and the threshold. The judges decide only the status.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rocreport._decision.against import with_yardstick
from rocreport._decision.aims import aims_of, zone_aims_of
from rocreport._decision.contest import Contest, contest_of
from rocreport._decision.given import given_rules
from rocreport._decision.groups import group_looks
from rocreport._decision.limits import hold, required_checks
from rocreport._decision.measurable import can_be_measured, refuse_the_unmeasurable
from rocreport._decision.safeguards import safeguard_checks
from rocreport._decision.status import status_of
from rocreport._decision.subject import Subject
from rocreport._decision.zones import zone_picks
from rocreport._evaluation.study import Study
from rocreport._record.format import Check, Status
from rocreport._stats.curves.rules import Cutoff


class Tried(NamedTuple):
    """A rule that the report lists, with its required checks. A given one had no `contest`."""

    subject: Subject
    contest: Contest | None
    checks: list[Check]
    status: Status
    is_default: bool

    @property
    def for_comparison(self) -> bool:
        return self.contest is not None and self.contest.aim.for_comparison


@dataclass(frozen=True)
class Decided:
    """`contests` has those of every dataset. `checks` has every check, the rules' own first."""

    contests: list[Contest]
    rules: list[Tried]
    under_review: list[str]
    checks: list[Check]


def decide(study: Study) -> Decided:
    picks = {c: model for name in study.plan.choosers for c, model in _picks(study, name).items()}
    listed, replaced = _listed(study, picks)
    rules = [_tried(study, *rule, index) for index, rule in enumerate(listed)]
    reviewed = _reviewed(study, rules)
    models = [model for model in study.models if any(s.model == model for s in reviewed)]
    refuse_the_unmeasurable(study, models)

    checks = [check for rule in rules for check in rule.checks]
    checks += dict.fromkeys(c for subject in reviewed for c in _further_checks(study, subject))
    checks += group_looks(study, reviewed)
    for index, rule in enumerate(rules):
        checks += [] if index in reviewed.values() else _looks_at_its_own(study, rule, index)
    checks += safeguard_checks(study, [*reviewed], checks)
    # The rule in use is still held to the targets, so that the report can say how it did.
    checks += (c for subject in replaced for c in required_checks(study, subject) if c.criterion)
    return Decided(_every_contest(study, [*picks]), rules, models, checks)


def _picks(study: Study, dataset: str) -> dict[Contest, str]:
    """The contests on one choosing dataset, each with the model that it picks."""
    aims = zone_aims_of(study) if study.options.zones else aims_of(study)
    contests = [contest_of(study, study.sample(dataset), aim) for aim in aims]
    is_searched = study.options.incumbent or not any(map(study.thresholds, study.candidates))
    if study.options.zones and len(aims) == 2 and is_searched:
        return zone_picks(study, *contests)
    return {contest: contest.pick(study) for contest in contests}


def _every_contest(study: Study, chosen: Sequence[Contest]) -> list[Contest]:
    """The other datasets hold the same contests, to show whether they would have picked alike."""
    aims = [contest.aim for contest in chosen if contest.sample is chosen[0].sample]
    by_sample = (
        [c for c in chosen if c.sample is sample] or [contest_of(study, sample, a) for a in aims]
        for sample in study.samples
    )
    return [contest for own in by_sample for contest in own]


def _listed(
    study: Study, picks: Mapping[Contest, str]
) -> tuple[list[tuple[Subject, Contest | None]], list[Subject]]:
    """The rules to list, and the champion's given rules that a challenger's has replaced.

    Given thresholds take the place of searched ones, unless a champion can stay. Then it keeps its
    own thresholds for as long as it does.
    """
    champion = study.options.incumbent
    given = [
        with_yardstick(study, subject, _champion_rules(study, subject, picks))
        for subject in given_rules(study)
        if subject.model in study.candidates
    ]
    is_half_a_zone = study.options.zones and len(zone_aims_of(study)) < 2
    in_use = {c for subject in given if subject.model == champion for c in subject.criteria}
    searched = [
        (contest.subject(study, model), contest)
        for contest, model in picks.items()
        if (champion or not given) and not is_half_a_zone
        if model != champion or in_use.isdisjoint(contest.aim.criteria)
        if not (study.options.zones and any(subject.model == model for subject in given))
    ]
    aims = [contest.aim for contest in picks]
    lost = {c for _, own in searched if not own.aim.for_comparison for c in own.aim.criteria}
    beside = {aim.objective for aim in aims if aim.for_comparison}
    kept, replaced = [], []
    for subject in given:
        # A champion's rule gives way only if a judge can test the challenger's.
        gives_way = subject.model == champion and study.plan.tests_the_choice
        if gives_way and lost & {*subject.criteria}:
            replaced.append(subject)
            subject = replace(subject, criteria=tuple(c for c in subject.criteria if c not in lost))
            if {*subject.criteria} <= beside:
                continue
        kept.append(subject)
    return [*((subject, None) for subject in kept), *searched], replaced


def _champion_rules(study: Study, subject: Subject, contests: Iterable[Contest]) -> list[Cutoff]:
    """The champion's own rules for the aims that a given rule is held to."""
    own = (c for c in contests if c.aim.objective in subject.criteria and not c.aim.for_comparison)
    return [rule for contest in own for rule in contest.champion_rules(study)]


def _tried(study: Study, subject: Subject, contest: Contest | None, index: int) -> Tried:
    checks = [replace(check, recommendation=index) for check in required_checks(study, subject)]
    return Tried(subject, contest, checks, status_of(checks), subject.is_default(study))


def _reviewed(study: Study, rules: Sequence[Tried]) -> dict[Subject, int | None]:
    """What the verdict is about: each rule that was given or asked for, with its index.

    If no rule was asked for, the champion or the only model is under review too. If the champion
    is the yardstick and no challenger has such a rule, every challenger is.
    """
    reviewed: dict[Subject, int | None] = {
        rule.subject: index
        for index, rule in enumerate(rules)
        if rule.contest is None or not (rule.is_default or rule.for_comparison)
    }
    if study.options.yardstick:
        return reviewed or dict.fromkeys(map(Subject, study.candidates))
    if not any(rule.subject.is_asked(study) for rule in rules):
        model = study.options.champion or (None if study.candidates[1:] else study.candidates[0])
        if model and all(subject.model != model for subject in reviewed):
            reviewed[Subject(model)] = None
    return reviewed


def _further_checks(study: Study, subject: Subject) -> list[Check]:
    """The checks that count in no rule's status: watched limits, and those of a bare model."""
    return [
        check
        for asked in subject.limits(study)
        if asked.level == "watch" or subject.rule is None
        if can_be_measured(study, asked, subject.model)
        for check in hold(study, subject, asked, subject.datasets_for(study, asked))
    ]


def _looks_at_its_own(study: Study, rule: Tried, index: int) -> list[Check]:
    """A rule that is only shown is looked at apart, so that it has no say in the others' looks."""
    looks = group_looks(study, {rule.subject: index})
    return [check for check in looks if check.recommendation is not None]
