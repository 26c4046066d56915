"""The look at each `--by` group: what holds for all cases together may clearly fail in one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rocreport._decision.checks import Tested, beyond_chance, chance_check, tested
from rocreport._decision.limits import on_basis
from rocreport._decision.subject import Subject
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._record.format import Check


def group_looks(study: Study, subjects: Mapping[Subject, int | None]) -> list[Check]:
    """Look at each subject's limits in each group, with one Holm adjustment over all the looks.

    `subjects` has the index of each rule. A look is watched, so a clear miss gives a caution.
    """
    # Rules of one model share the looks at that model's limits.
    tests = {
        test: None for subject, index in subjects.items() for test in _looks(study, subject, index)
    }
    return beyond_chance([*tests], study.warning_confidence)


def _looks(study: Study, subject: Subject, index: int | None) -> Iterator[Tested]:
    """A rule that has no rate to keep to in a group is held to chance there."""
    every = subject.limits(study)
    stated = {asked.limit.on_flags.metric for asked in every if asked.limit.each == "group"}
    limits: dict[object, Asked] = {}
    for asked in (asked for asked in every if asked.metric.in_groups):
        if (limit := replace(asked.limit, each=None)).on_flags.metric not in stated:
            limits.setdefault(limit.on_flags, asked._replace(limit=limit, level="require"))
    needs_chance = subject.has_requirement(study) and not any(
        asked.metric.is_of_a_rule for asked in limits.values()
    )

    def as_look(test: Tested, asked: Asked | None) -> Tested:
        check = on_basis(study, subject, replace(test.check, level="watch"), asked)
        if asked and not asked.metric.is_of_a_rule:
            return test._replace(check=replace(check, kind="requirement"))
        return test._replace(check=replace(check, recommendation=index))

    for part in _groups(study, subject):
        for asked in limits.values():
            if (test := tested(part, subject, asked, sides=1)).check.estimate.value is not None:
                yield as_look(test, asked)
        if needs_chance and min(part.models[subject.model].tally.size) > 0:
            yield as_look(chance_check(part, subject), None)


def _groups(study: Study, subject: Subject) -> list[Slice]:
    """A group that no judge has can still be seen to fail on the choosing data."""
    parts = [part for name in subject.datasets(study) for part in study.sample(name).parts]
    judged = {part.subgroup for part in parts}
    chosen_on = study.sample(subject.chosen_on).parts if subject.chosen_on else []
    return [*parts, *(part for part in chosen_on if part.subgroup not in judged)]
