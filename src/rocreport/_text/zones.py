"""A rule of two thresholds in words."""

from dataclasses import replace

from rocreport._record.format import ZoneName
from rocreport._record.reported import ReportedRule
from rocreport._text.grammar import number, quoted
from rocreport._text.run import Run


def actions(run: Run) -> dict[ZoneName, str]:
    """What is done with the cases of each zone."""
    if run.options.audience == "clinical":
        return {"low": "rule out", "middle": "assess further", "high": "rule in"}
    return {"low": "clear", "middle": "review", "high": "flag"}


def scores_beyond(advice: ReportedRule) -> str:
    """The scores of the zone that one threshold bounds, such as "< 0.05"."""
    assert advice.threshold is not None
    inside, outside = ("≥", "<") if advice.rule == "at_least" else ("≤", ">")
    return f"{outside if advice.zone == 'low' else inside} {number(advice.threshold)}"


def scores_in(low: ReportedRule, high: ReportedRule) -> dict[ZoneName, str]:
    """The scores of each zone, such as "≥ 0.05 and < 0.3"."""
    middle = scores_beyond(replace(low, zone="high")), scores_beyond(replace(high, zone="low"))
    return {"low": scores_beyond(low), "middle": " and ".join(middle), "high": scores_beyond(high)}


def in_use(run: Run, low: ReportedRule, high: ReportedRule) -> str:
    """The whole rule, to follow "You can deploy"."""
    do, scores = actions(run), scores_in(low, high)
    return (
        f"{quoted(low.model)} with three zones: {do['low']} at {run.say.score}{scores['low']}, "
        f"{do['high']} at {run.say.score}{scores['high']}, and in between, {do['middle']}"
    )
