"""The sections that a reviewer asks for: the change since last time, and an audience's tables."""

from rocreport._document.figures.catalogue import Figures
from rocreport._document.tables import audiences, changes
from rocreport._document.views import Section
from rocreport._record.format import Previous
from rocreport._text.grammar import date, names
from rocreport._text.run import Run


class Changes(Section):
    id, title = "changes", "Since the previous report"

    def __init__(self, run: Run, previous: Previous):
        self.date, self.table = date(previous.time), changes.changes(run, previous)
        self.optimistic = any(rule.optimistic for rule in previous.rules)


class Clinical(Section):
    id, title = "clinical", "Calibration and net benefit"

    def __init__(self, run: Run, figures: Figures):
        self.calibration, self.no_risks = audiences.calibration(run), _no_risks(run)
        self.reliability, self.benefit = figures.get("reliability"), figures.get("net-benefit")


class Credit(Section):
    id, title = "credit", "Gini, stability and calibration"

    def __init__(self, run: Run, figures: Figures):
        models = [advice.model for advice in run.recommendations]
        models += [run.options.champion] if run.options.champion else []
        self.table = audiences.discrimination(run)
        # Grades are the bands where there are any, and have a section of their own.
        banded = () if run.record.grades else dict.fromkeys(models or run.models)
        self.bands = [audiences.bands(run, model) for model in banded]
        self.calibration, self.no_risks = audiences.calibration(run), _no_risks(run)
        self.reliability = None if run.record.grades else figures.get("reliability")


AUDIENCES: dict[str, type[Clinical | Credit]] = {"clinical": Clinical, "credit": Credit}


def _no_risks(run: Run) -> str | None:
    """The models whose scores are no probabilities."""
    models = [m for m in run.models if not all(run.result(n, m).calibration for n in run.shown)]
    return names(models) if models else None
