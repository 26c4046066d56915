"""The criteria that choose a rule: a class for each, and their registry."""

from rocreport._options.declared import Options
from rocreport._stats.criteria.alpha import Alpha
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.criteria.rates import MaxFpr, MinTpr
from rocreport._stats.criteria.workload import MaxFlagged, MinPrecision
from rocreport._stats.criteria.youden import Youden

#: In the order in which a report takes them.
CRITERIA: tuple[type[Criterion], ...] = (MinTpr, MaxFpr, MinPrecision, MaxFlagged, Alpha, Youden)


def criteria_of(options: Options) -> list[Criterion]:
    return [criterion for kind in CRITERIA for criterion in kind.asked(options)]
