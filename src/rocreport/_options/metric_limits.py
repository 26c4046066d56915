"""A limit on a metric, such as "auc >= 0.8 in each period". It is parsed, and never evaluated."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Self, cast

from rocreport._errors import Opt, RocReportError
from rocreport._options.values import Given, between
from rocreport._record.format import SliceKind

_LIMIT = re.compile(
    r"(?P<metric>[a-z][a-z0-9_ -]*?)\s*(?P<sign>>=|<=|≥|≤)\s*"
    r"(?:(?P<champion>champion)(?:\s*(?P<offset>[-−+]\s*\S+?))?|(?P<number>\S+?))\s*(?P<percent>%?)"
    r"(?:\s+in\s+each\s+(?P<each>period|group|grade))?"
)
_LONGEST = 200


@dataclass(frozen=True)
class Limit:
    """The least or the most that a metric may be: on a whole dataset, or in `each` slice too.

    A limit `against_champion` is on the difference from the champion's value.
    """

    metric: str
    is_minimum: bool
    value: Fraction
    text: str = field(default="", compare=False)
    each: SliceKind | None = None
    against_champion: bool = False

    def allows(self, value: Fraction | float) -> bool:
        return value >= self.value if self.is_minimum else value <= self.value

    @property
    def on_flags(self) -> Self:
        """The same limit, with one on specificity turned into one on FPR."""
        if self.metric != "specificity":
            return self
        return replace(self, metric="fpr", is_minimum=not self.is_minimum, value=1 - self.value)


def parse_limit(text: str, option: str) -> Given[Limit]:
    """Read the form of a limit. Its metric's name is checked later, against the registry."""
    text = " ".join(text.split())
    if len(text) > _LONGEST or not (found := _LIMIT.fullmatch(text.casefold())):
        raise RocReportError(
            Opt(option),
            f" takes a metric, >= or <=, and a number, and {text[:80]!r} is not that. "
            "For example: ",
            Opt(option, "auc >= 0.8"),
            ", or ",
            Opt(option, "psi <= 0.1 in each period"),
            ". A limit can also be for each group or each grade.",
        )
    number = (found["number"] or found["offset"] or "0").replace("−", "-").replace(" ", "")
    value = between("-1e15", "1e15")(number, option).value / (100 if found["percent"] else 1)
    metric, is_minimum = re.sub("[ -]", "_", found["metric"]), found["sign"] in (">=", "≥")
    each = cast(SliceKind | None, found["each"])
    return Given(text, Limit(metric, is_minimum, value, text, each, bool(found["champion"])))
