"""What a page is given for a rule, and for an aim: all of the record's parts about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rocreport._record.format import (
    Challenge,
    Check,
    CriterionKind,
    OperatingPoint,
    Ranking,
    Recommendation,
)


@dataclass(frozen=True, kw_only=True)
class ReportedRule(Recommendation):
    """A recommendation, with its counts on each dataset and the checks behind its status.

    `number` is how the cards, the figures and the text know it. `shown` has the rule on each of its
    judges or, with none, where it was chosen or given.
    """

    number: int
    points: Mapping[str, OperatingPoint] = field(compare=False)
    shown: tuple[OperatingPoint, ...] = field(compare=False)
    every_check: tuple[Check, ...] = field(compare=False)

    @property
    def checks(self) -> list[Check]:
        """Those that count in its status."""
        return [check for check in self.every_check if check.counts]

    @property
    def missed_in_groups(self) -> list[Check]:
        """The looks at groups that it clearly fails. They give a caution, and leave its status."""
        return [c for c in self.every_check if c.is_look and c.verdict == "not_met"]


class Crossing(NamedTuple):
    """The TPR or FPR at which an aim's leader overtakes the model with the best AUC."""

    metric: Literal["tpr", "fpr"]
    rate: float
    leads_above: bool


@dataclass(frozen=True)
class Decision:
    """One aim on a choosing dataset: each model's rule, their order, and where they are judged.

    It has no `advice` if a given rule takes the place of its pick.
    """

    ranking: Ranking
    judges: tuple[str, ...]
    challenge: Challenge | None
    advice: ReportedRule | None
    points: Mapping[tuple[str, str], OperatingPoint] = field(compare=False)

    @property
    def criterion(self) -> CriterionKind:
        return self.ranking.criterion

    @property
    def target(self) -> float:
        return self.ranking.target

    @property
    def model(self) -> str:
        """The model that it picks."""
        if self.advice:
            return self.advice.model
        return self.challenge.winner if self.challenge else self.ranking.models[0]

    @property
    def chosen_on(self) -> str:
        return self.ranking.dataset

    @property
    def shown_on(self) -> str:
        """The dataset to show the rule on: its hardest judge, or else the one that chose it."""
        return self.judges[0] if self.judges else self.chosen_on

    def rule(self, dataset: str, model: str | None = None) -> OperatingPoint:
        """A model's one rule for this aim, as measured on a dataset. The default is the pick's."""
        return self.points[model or self.model, dataset]

    def rules(self, dataset: str) -> list[OperatingPoint]:
        """Every model's rule on a dataset, in the order of the ranking."""
        return [self.rule(dataset, model) for model in self.ranking.models]
