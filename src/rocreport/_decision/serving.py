"""Picking the one model that serves every label or class, since only one can be shipped."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from rocreport._decision.aims import aims_of, zone_aims_of
from rocreport._decision.contest import misses_a_limit, untested_contest
from rocreport._decision.subject import Subject
from rocreport._evaluation.study import Study


class Standing(NamedTuple):
    """How a model does for one member on the choosing data. With no aim, every `rank` is 1."""

    meets_limits: bool
    rank: int
    auc: Fraction


def eligible(study: Study) -> list[str]:
    """The models that could serve. If thresholds were given, those are the ones that have any."""
    return [model for model in study.candidates if study.thresholds(model)] or study.candidates


def standings(study: Study) -> dict[str, Standing]:
    sample, models = study.by_importance[0], eligible(study)
    aucs = {model: sample.scored(model).auc.value for model in models}
    if not (aims := zone_aims_of(study) if study.options.zones else aims_of(study)):
        bare = (Subject(model, chosen_on=sample.name) for model in models)
        return {s.model: Standing(not misses_a_limit(study, s), 1, aucs[s.model]) for s in bare}
    entries = untested_contest(study, sample, aims[0]).entries
    return {
        model: Standing(
            not entries[model].tier.misses_a_limit,
            1 + sum(entries[other].standing < entries[model].standing for other in models),
            aucs[model],
        )
        for model in models
    }


def serving(members: Sequence[Mapping[str, Standing]]) -> str | None:
    """The model that meets the limits most often, then has the best mean rank, AUC and name."""

    def merit(model: str) -> tuple[int, int, Fraction, str]:
        own = [member[model] for member in members]
        misses, ranks = sum(not s.meets_limits for s in own), sum(s.rank for s in own)
        return misses, ranks, -sum((s.auc for s in own), Fraction()), model

    return min((m for m in members[0] if all(m in own for own in members)), key=merit, default=None)
