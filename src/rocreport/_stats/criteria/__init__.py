"""The criteria that choose a rule: a class for each, and their registry."""

from rocreport._options.declared import Options
from rocreport._stats.criteria.alpha import Alpha
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.criteria.rates import MaxFpr, MinTpr

#: In the order in which a report takes them.
CRITERIA: tuple[type[Criterion], ...] = (MinTpr, MaxFpr, Alpha)


def criteria_of(options: Options) -> list[Criterion]:
    return [kind(x.value, x.text) for kind in CRITERIA for x in getattr(options, kind.kind)]
