"""A limit on a metric, such as "auc >= 0.8 in each period". It is parsed, and never evaluated."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Self, cast

from rocreport._errors import Opt, RocReportError
from rocreport._options.values import Given, between
from rocreport._record.format import SliceKind

_LIMIT = re.compile(
    r"([a-z][a-z0-9_ -]*?)\s*(>=|<=|≥|≤)\s*(\S+?)\s*(%?)(?:\s+in\s+each\s+(period|group|grade))?"
)
_LONGEST = 200


@dataclass(frozen=True)
class Limit:
    """The least or the most that a metric may be: on a whole dataset, or in `each` slice too."""

    metric: str
    is_minimum: bool
    value: Fraction
    text: str = field(default="", compare=False)
    each: SliceKind | None = None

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
    name, sign, number, percent, each = found.groups()
    value = between("-1e15", "1e15")(number.replace("−", "-"), option).value / (
        100 if percent else 1
    )
    metric = re.sub("[ -]", "_", name)
    return Given(
        text, Limit(metric, sign in (">=", "≥"), value, text, cast(SliceKind | None, each))
    )
