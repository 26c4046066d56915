"""Limits that the run could never measure, however much data it had. They are refused."""

from collections.abc import Sequence

from rocreport._errors import Opt, RocReportError, listing
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.study import Study


def refuse_the_unmeasurable(study: Study, under_review: Sequence[str]) -> None:
    """An audience's own limit is never refused. It is left out instead."""
    for asked in (asked for asked in study.limits if not asked.is_default):
        given = Opt(asked.level, asked.limit.text)
        if not under_review:
            raise RocReportError(
                given,
                f" could be about any of the models {listing(study.models)}. Name the one under "
                "review with ",
                Opt("champion"),
                " or ",
                Opt("score"),
                ", or give a criterion that picks one.",
            )
        obstacles = [_obstacle(study, asked, model) for model in under_review]
        if all(obstacles):
            raise RocReportError(given, f" cannot be judged anywhere: {obstacles[0]}")


def can_be_measured(study: Study, asked: Asked, model: str) -> bool:
    """A user's limit that another model can meet is listed for this one too."""
    return not asked.is_default or _obstacle(study, asked, model) is None


def _obstacle(study: Study, asked: Asked, model: str) -> str | None:
    samples, needs = [study.sample(name) for name in study.final_datasets], asked.metric.needs
    are_risks = any(sample.scored(model).everyone.are_probabilities for sample in samples)
    if "probabilities" in needs and not are_risks:
        return "the scores are no probabilities. Leave the limit out."
    if "reference" in needs and all(study.is_reference(sample.whole) for sample in samples):
        return (
            "nothing to compare with. Add the training or validation data, a previous report, or a "
            "column of dates."
        )
    if asked.limit.against_champion and not any(sample.is_comparable for sample in samples):
        return (
            "the models' cases cannot be matched. Give each case's id, or one table of all scores."
        )
    return None
