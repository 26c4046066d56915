"""The order of the models, which no name decides unless they tie in everything."""

from collections.abc import Callable, Iterable
from typing import Any

from rocreport._evaluation.samples import sorted_with_ties
from rocreport._stats.metrics.scored import Scored


def in_order(models: Iterable[Scored], key: Callable[[Scored], Any] = lambda _: 0) -> list[Scored]:
    """The models from best to worst, where a lower `key` is better.

    AUC settles ties, then the scores themselves, and last the names.
    """
    return sorted_with_ties(
        models,
        lambda scored: (key(scored), -scored.auc.value),
        lambda scored: (scored.tally.fingerprint, scored.model),
    )
