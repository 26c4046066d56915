"""A rule of two thresholds in words."""

from rocreport._record.format import Recommendation, ZoneName
from rocreport._text.grammar import number, quoted
from rocreport._text.run import Run


def actions(run: Run) -> dict[ZoneName, str]:
    """What is done with the cases of each zone."""
    if run.options.audience == "clinical":
        return {"low": "rule out", "middle": "look again", "high": "rule in"}
    return {"low": "clear", "middle": "look again", "high": "flag"}


def scores_in(low: Recommendation, high: Recommendation) -> dict[ZoneName, str]:
    """The scores of each zone, such as "≥ 0.05 and < 0.3"."""
    assert low.threshold is not None and high.threshold is not None
    inside, outside = ("≥", "<") if low.rule == "at_least" else ("≤", ">")
    first, second = number(low.threshold), number(high.threshold)
    return {
        "low": f"{outside} {first}",
        "middle": f"{inside} {first} and {outside} {second}",
        "high": f"{inside} {second}",
    }


def in_use(run: Run, low: Recommendation, high: Recommendation) -> str:
    """The whole rule, to follow "You can deploy"."""
    do, scores = actions(run), scores_in(low, high)
    return (
        f"{quoted(low.model)} with three zones: {do['low']} at score {scores['low']}, "
        f"{do['high']} at score {scores['high']}, and {do['middle']} in between"
    )
