"""The one search: a model's best rule for an objective, within its limits and their margins."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rocreport._options.metric_limits import Limit
from rocreport._stats.curves.rules import Cutoff, rules_flagging
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.margins import can_be_assured, working_limit
from rocreport._stats.searches.search import Merit, Search
from rocreport._stats.searches.within import first_clearly_within, flag_some, rule_at


class Found(NamedTuple):
    """A model's rule, its merit, and the limits that it keeps to `with_margin`.

    `search` is the plain one at the working targets, which a resample repeats. A rule that does not
    `fit` is that of the objective alone, because no threshold keeps to the other limits.
    """

    rule: Cutoff
    merit: Merit
    search: Search
    with_margin: tuple[Limit, ...] = ()
    fits: bool = True


def best_rules(models: Sequence[Scored], search: Search, picks: int | None) -> list[Found]:
    """Each model's rule. A margin's risk is shared among so many `picks`; None means no margins.

    All the models are put to the same question. If it leaves none of them a usable rule, the target
    first loses its margin, and then the other limits are given up.
    """

    def is_usable(found: Found) -> bool:
        # Under a cost, using no model may really be the best there is.
        return found.fits and (found.rule.threshold is not None or search.criterion.is_cost)

    has_margin = [True, False] if picks and not search.criterion.is_cost else [False]
    for question in dict.fromkeys([search, replace(search, limits=())]):
        for is_safe in has_margin:
            found = [_best_rule(scored, question, picks, is_safe) for scored in models]
            if any(map(is_usable, found)):
                return [each._replace(fits=each.fits and question == search) for each in found]
    return [each._replace(fits=not search.limits) for each in found]


def _best_rule(scored: Scored, search: Search, picks: int | None, is_safe: bool) -> Found:
    """With `is_safe`, the objective's own target must have its margin."""
    claims = (picks or 0) * sum(map(can_be_assured, search.every_limit))
    with_margin = [search.criterion.limit] if is_safe else []
    if is_safe and can_be_assured(target := search.criterion.limit):
        if (working := working_limit(scored, target, claims)) is None:
            return _without_a_model(scored, search)
        search = search.at(working.value)
    if search.limits and not search.allowed(scored).any():
        return _found(scored, replace(search, limits=()), with_margin)._replace(fits=False)
    if not picks:
        return _found(scored, search, with_margin)
    # Each other limit in turn gets its margin too, as long as that leaves a rule.
    for limit in filter(can_be_assured, search.limits):
        if working := working_limit(scored, limit, claims):
            narrower = replace(search, limits=(*search.limits, working))
            if (narrower.allowed(scored) & flag_some(scored)).any():
                search, with_margin = narrower, [*with_margin, limit]
    return _clearly_within(scored, search, with_margin)


def _clearly_within(scored: Scored, search: Search, with_margin: list[Limit]) -> Found:
    """A limit that no margin can assure, such as one on precision, is met by its whole interval."""
    due = [limit for limit in with_margin if not can_be_assured(limit)]
    others = [limit for limit in search.limits if not can_be_assured(limit)]
    if not (due or others):
        return _found(scored, search, with_margin)
    order = search.best_first(scored, np.flatnonzero(search.allowed(scored)))
    for limits in filter(None, dict.fromkeys([(*due, *others), (*due,)])):
        if (corner := first_clearly_within(scored, limits, order)) is not None:
            rule, merit = rule_at(scored, corner), search.merit_at(scored, corner)
            working = search.at(scored.at(rule).exact(due[0].metric)) if due else search
            return Found(rule, merit, working, (*dict.fromkeys([*with_margin, *limits]),))
    return _without_a_model(scored, search) if due else _found(scored, search, with_margin)


def _found(scored: Scored, search: Search, with_margin: Sequence[Limit]) -> Found:
    best = search.best(scored)
    [rule] = rules_flagging(scored.tally, np.array([best.score]))
    return Found(rule, search.merit(scored, best), search, tuple(with_margin))


def _without_a_model(scored: Scored, search: Search) -> Found:
    """The only rule that is sure to meet the target: flagging every case for TPR, or else none."""
    needs_all = search.criterion.judged == "tpr"
    rule, corner = (Cutoff("flag_all"), -1) if needs_all else (Cutoff("flag_none"), 0)
    return Found(rule, search.merit_at(scored, corner), search, (search.criterion.limit,))
