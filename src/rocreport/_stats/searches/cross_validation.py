"""How a searched threshold does on cases that had no part in choosing it."""

import numpy as np

from rocreport._record.format import CrossValidated
from rocreport._stats.inference.cells import FOLDS
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.search import Search

_MOST_CUTS = 2000


def cross_validated(search: Search, scored: Scored) -> CrossValidated | None:
    """The TPR, FPR and cost of a criterion's threshold under tenfold cross-validation.

    The threshold is chosen on nine tenths of each class and counted on the other tenth, and the ten
    counts are added up. Returns None for a census, if there are too few cases, and for a cost
    in amounts, where a few large ones would decide each fold.
    """
    if search.criterion.in_amounts or min(scored.design.effective(scored.tally)) < FOLDS:
        return None
    if (folds := scored.design.folds(scored.tally, search.cuts(scored, _MOST_CUTS))) is None:
        return None
    rest = folds.sum(axis=1, keepdims=True) - folds
    if not rest[:, :, -1].all():
        return None
    picks = search.pick(rest[0].astype(float), rest[1].astype(float), scored.balance)
    tp, fp = folds[:, np.arange(FOLDS), picks].sum(axis=1).tolist()
    (positives, negatives), cost = scored.tally.size, search.cost(scored.balance)
    return CrossValidated(
        tp / positives, fp / negatives, float(cost.per_case(tp, fp)) if cost else None
    )
