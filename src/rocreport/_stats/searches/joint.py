"""The best rule under one criterion, among the rules that keep to some limits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rocreport._options.metric_limits import Limit
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches import margins
from rocreport._stats.searches.search import Merit, Search


class JointRule(NamedTuple):
    """A rule that keeps to every limit, and the limits that it keeps to `with_margin`.

    `merit` ranks the models. It is that of the best rule with no margins.
    """

    rule: Cutoff
    with_margin: tuple[Limit, ...]
    merit: Merit


def best_within(
    scored: Scored, search: Search, limits: Sequence[Limit], models: int | None
) -> JointRule | None:
    """The search's best rule among those that satisfy all the limits, or None if none does.

    Each limit in turn also gets its margin, as long as that leaves a rule. The margins allow for
    picking the best of so many `models`; with None there are no margins.
    """
    # Under a cost, using no model may really be the best there is.
    allowed = margins.flag_some(scored) | search.criterion.is_cost
    for limit in limits:
        allowed &= margins.within_by_estimate(scored, limit)
    if not allowed.any():
        return None
    best = int(search.best_first(scored, np.flatnonzero(allowed))[0])
    merit, with_margin = search.merit_at(scored, best), []
    if models is not None and scored.design.sampled:
        assurable = [limit for limit in limits if limit.can_be_assured]
        for limit in assurable:
            safe = margins.within_by_margin(scored, limit, models * len(assurable))
            if safe is not None and (allowed & safe).any():
                allowed &= safe
                with_margin.append(limit)
        order = search.best_first(scored, np.flatnonzero(allowed))
        best, others = int(order[0]), [limit for limit in limits if not limit.can_be_assured]
        if others and (clear := margins.first_clearly_within(scored, others, order)) is not None:
            best = clear
            with_margin += others
    return JointRule(margins.rule_at(scored, best), tuple(with_margin), merit)
