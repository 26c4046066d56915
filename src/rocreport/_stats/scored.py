"""One model on one dataset: all that a criterion needs in order to choose and to compare."""

from dataclasses import dataclass
from typing import Self

from rocreport._stats.areas import Auc, auc
from rocreport._stats.cost import Balance
from rocreport._stats.designs.design import Design
from rocreport._stats.hull import Hull
from rocreport._stats.tally import Tally


@dataclass(frozen=True, eq=False)
class Scored:
    model: str
    tally: Tally
    hull: Hull
    auc: Auc
    balance: Balance
    design: Design

    @classmethod
    def of(cls, model: str, tally: Tally, balance: Balance, design: Design) -> Self:
        return cls(model, tally, Hull.of(tally), auc(tally), balance, design)
