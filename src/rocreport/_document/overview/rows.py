"""The one model, rule and dataset by which an overview shows each member."""

from typing import NamedTuple

from rocreport._record.format import Check, OperatingPoint
from rocreport._record.overview import Member
from rocreport._record.reported import ReportedRule
from rocreport._text.overview import Survey
from rocreport._text.run import Run
from rocreport._text.verdict import banner_of


class Shown(NamedTuple):
    """A member's `model` on the `dataset` where it does worst, with its first `rule` there."""

    run: Run
    model: str
    dataset: str
    rule: ReportedRule | None

    @classmethod
    def of(cls, run: Run) -> "Shown":
        if rule := run.lead_rule:
            datasets = [point.measured_on for point in rule.shown]
            return cls(run, rule.model, run.main if run.main in datasets else datasets[0], rule)
        return cls(run, (run.models_under_review or run.by_auc(run.main))[0], run.main, None)

    @property
    def point(self) -> OperatingPoint | None:
        return self.rule.points[self.dataset] if self.rule else None

    @property
    def checks(self) -> list[Check]:
        """Its targets and limits on the whole dataset, as far as they have a value."""
        thresholds = None, self.rule.threshold if self.rule else None
        return [
            c
            for c in self.run.limit_checks
            if (c.model, c.dataset, c.subgroup, c.each) == (self.model, self.dataset, None, None)
            if c.threshold in thresholds and c.estimate.value is not None
        ]


def shown_in(survey: Survey) -> dict[str, Shown]:
    return {name: Shown.of(run) for name, run in survey.runs.items()}


def reason_of(survey: Survey, member: Member) -> str:
    """Why a member is no pass, or "" if it is one or has no verdict."""
    banner = banner_of(survey.runs[member.name]) if member.record else None
    return member.reason or (banner.reason if banner else "")
