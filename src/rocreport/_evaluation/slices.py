"""Slices: the cases that a number is about, and one model's scores on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from rocreport._evaluation.tallies import whole_tally
from rocreport._inputs.cases import Cases
from rocreport._record.format import SliceKind, Subgroup
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs import as_sample
from rocreport._stats.designs.design import Design
from rocreport._stats.measures import amounts
from rocreport._stats.measures.stability import Volume
from rocreport._stats.metrics.scored import Scored


@dataclass(frozen=True, eq=False)
class Slice:
    """A dataset, or one group, period or grade of it. `kind` says which, or is None for the whole.

    `models` has the models' scores on those cases. Whatever can be measured on one slice can be
    measured on any other.
    """

    dataset: str
    subgroup: Subgroup | None
    models: dict[str, Scored]
    kind: SliceKind | None = None

    def as_sample(self, model: str) -> "Slice":
        """One model's scores as a sample, for where even a census can be lucky or unlucky."""
        own = self.models[model]
        if own.design.sampled:
            return self
        return replace(self, models={model: replace(own, design=as_sample(own.design, own.tally))})


@dataclass(frozen=True)
class Scorer:
    """Turns one model's cases into its scores on a slice. `grades` has each grade's code.

    A slice that `may_be_paired` with another model's keeps its scores in the input's order too.
    """

    model: str
    lower_is_positive: bool
    design: Design
    grades: Mapping[str, int]
    may_be_paired: bool

    def whole(self, classes: Sequence[Cases], prevalence: Fraction | None) -> Scored:
        """`classes` has the positives, the negatives, and any cases with no outcome yet."""
        tally = whole_tally(classes[:2], self.lower_is_positive)
        volume = self._volume(classes, Volume(tally))
        volume = volume._replace(are_probabilities=volume.tally.is_probability)
        return self._scored(classes[0], tally, Balance(*tally.size, prevalence), volume)

    def part(self, classes: Sequence[Cases], whole: Scored) -> Scored:
        tally = whole_tally(classes[:2], self.lower_is_positive)
        if not self.may_be_paired and (negatives := tally.negatives).order is None:
            # The positives keep their order, which matches them with their amounts.
            tally = replace(tally, negatives=replace(negatives, rows=negatives.ascending))
        volume = self._volume(classes, Volume(tally, None, whole.everyone.are_probabilities))
        balance = whole.balance.within(*tally.size)
        if whole.balance.prevalence and not sum(tally.size):
            balance = replace(balance, prevalence=whole.balance.prevalence)
        return self._scored(classes[0], tally, balance, volume)

    def _scored(self, positives: Cases, tally: Tally, balance: Balance, volume: Volume) -> Scored:
        scored = Scored(self.model, tally, balance, self.design, volume)
        if positives.worth is not None:
            units, worth = positives.values["amount"], positives.worth
            own = amounts.tally_by_amount(tally, units, worth)
            held = amounts.AmountBalance(
                **vars(balance), total=own.size[0], worth=worth, units=units
            )
            scored.by_amount = Scored(
                self.model, own, held, amounts.design_by_amount(self.design, own)
            )
        return scored

    def _volume(self, classes: Sequence[Cases], labelled: Volume) -> Volume:
        """The slice's volume: with its cases that have no outcome yet, and its grades."""
        positives, others, *pending = classes
        if pending and len(pending[0].scores):
            others = others.joined(pending[0])
            labelled = labelled._replace(
                tally=whole_tally([positives, others], self.lower_is_positive)
            )
        if positives.grades is None:
            return labelled
        sizes = [self._by_grade(cases) for cases in (positives, classes[1], others)]
        grades = {
            name: (sizes[0][code], sizes[1][code], sizes[2][code] - sizes[1][code])
            for name, code in self.grades.items()
        }
        return labelled._replace(grades=grades)

    def _by_grade(self, cases: Cases) -> list[float]:
        assert cases.grades is not None
        sizes: list[float] = np.bincount(cases.grades, cases.counts, len(self.grades)).tolist()
        return sizes
