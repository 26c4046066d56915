"""The search for the best rule under each kind of criterion."""

from collections.abc import Sequence

from rocreport._options.criteria import Criterion
from rocreport._options.metric_limits import Limit
from rocreport._record.format import CriterionKind
from rocreport._stats.searches.alpha import Alpha, Youden
from rocreport._stats.searches.amount import Amount
from rocreport._stats.searches.rates import MaxFpr, MinTpr
from rocreport._stats.searches.search import Search
from rocreport._stats.searches.workload import MaxFlagged, MinPrecision

SEARCHES: dict[CriterionKind, type[Search]] = {
    "min_tpr": MinTpr,
    "max_fpr": MaxFpr,
    "min_precision": MinPrecision,
    "max_flagged": MaxFlagged,
    "alpha": Alpha,
    "youden": Youden,
}


def search_for(criterion: Criterion, limits: Sequence[Limit] = ()) -> Search:
    return (Amount if criterion.in_amounts else SEARCHES[criterion.kind])(criterion, tuple(limits))
