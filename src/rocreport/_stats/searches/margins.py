"""A margin is a stricter target: the one that the choosing data must meet for new cases to."""

from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction
from math import floor

import numpy as np

from rocreport._options.metric_limits import Limit
from rocreport._stats.curves.rules import Bound
from rocreport._stats.inference.binomial import at_most
from rocreport._stats.metrics.registry import METRICS
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.within import first_where, rule_at, within_by_estimate

_STEPS = 10**9


def can_be_assured(limit: Limit) -> bool:
    """Whether a margin on the choosing data can make this limit hold on new cases."""
    return METRICS[limit.metric].margin == ("minimum" if limit.is_minimum else "maximum")


def working_limit(scored: Scored, limit: Limit, claims: int) -> Limit | None:
    """The stricter limit to meet here, so that `limit` holds on new cases with the confidence.

    The risk is shared equally among so many `claims`. Returns None if there are too few cases.
    """
    design, tally, limit = scored.design.among(claims), scored.tally, limit.on_flags
    if limit.metric == "flagged" and scored.balance.prevalence:
        return _projected(replace(scored, design=design), limit)
    side = int(not limit.is_minimum)
    cases = tally.classes[side] if limit.metric in ("tpr", "fpr") else tally.pooled
    # A number of alerts is a share of all cases, times their number.
    scale = cases.total if limit.metric == "alerts" else 1
    if (right := design.working_share(tally, cases, Bound(side, limit.value / scale))) is None:
        return None
    return replace(limit, value=scale * (1 - right if side else right))


def _projected(scored: Scored, limit: Limit) -> Limit | None:
    """At another prevalence the cases are no random draw, so the share's interval must do."""
    candidates = np.flatnonzero(within_by_estimate(scored, limit))[::-1]
    found = first_where(
        candidates, lambda c: (scored.at(rule_at(scored, c)).flagged.high or 0) <= limit.value
    )
    if found is None:
        return None
    return replace(limit, value=scored.at(rule_at(scored, found)).exact("flagged"))


def share_within_cap(alerts: Fraction, cases: int, risk: float) -> Fraction:
    """The largest share flagged at which so many cases exceed `alerts` with at most this risk."""

    def is_too_likely(step: int) -> bool:
        return 1 - at_most(floor(alerts), cases, step / _STEPS) > risk

    if alerts < 0:
        return Fraction(0)
    return Fraction(bisect_left(range(1, _STEPS + 1), True, key=is_too_likely), _STEPS)
