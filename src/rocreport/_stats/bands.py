"""Score bands, the Jeffreys test of each, and the population stability index."""

from collections.abc import Sequence
from itertools import pairwise
from math import log

import numpy as np
from scipy.special import betainc

from rocreport._record.format import Band
from rocreport._stats.designs.design import Part
from rocreport._stats.exact import Floats
from rocreport._stats.rules import rules_flagging
from rocreport._stats.scored import Scored

BANDS = 10


def decile_cuts(scored: Scored) -> list[float]:
    """Ascending thresholds that split the cases into ten equal bands, as nearly as ties allow."""
    tally, (per_tp, per_fp) = scored.tally, map(float, scored.balance.per_case)
    scores = np.unique(np.concatenate([side.ascending for side in tally.classes]))[:0:-1]
    flagged = per_tp * tally.positives.at_least(scores) + per_fp * tally.negatives.at_least(scores)
    rules = rules_flagging(tally, scores[nearest_deciles(flagged)])
    return sorted(rule.threshold for rule in rules if rule.threshold is not None)


def nearest_deciles(shares: Floats) -> list[int]:
    """The indices of the shares nearest to 0.1, 0.2, ... 0.9, without repeats."""
    tenths = np.arange(1, BANDS) / BANDS if len(shares) else ()
    return sorted({int(np.abs(shares - tenth).round(12).argmin()) for tenth in tenths})


def bands_of(scored: Scored, cuts: Sequence[float]) -> tuple[Band, ...]:
    """The score bands between these ascending cuts, from low scores to high."""
    tally, per_case = scored.tally, [float(share) for share in scored.balance.per_case]
    step = -1 if tally.lower_is_positive else 1
    inner = [-np.inf, *(tally.as_given(cut) for cut in cuts[::step]), np.inf]
    places = [side.position(inner).tolist() for side in tally.classes]
    spans = [
        [Part(s, *span) for span in pairwise(p)] for s, p in zip(tally.classes, places, strict=True)
    ]
    objection = (
        scored.design.objection(scored.balance) if tally.is_probability else "no_probability"
    )
    bands = []
    for (low, high), both in zip(
        pairwise([None, *cuts, None]), [*zip(*spans, strict=True)][::step], strict=True
    ):
        counts = [p.cases if tally.unit is None else p.stop - p.start for p in both]
        shares = [weight * part.cases for weight, part in zip(per_case, both, strict=True)]
        if not (share := min(sum(shares), 1.0)):
            bands.append(Band(low, high, 0, 0, None, None, 0.0, None, "empty_band"))
            continue
        mean = sum(_sum(p, weight / share) for weight, p in zip(per_case, both, strict=True))
        p = None if objection else float(betainc(counts[0] + 0.5, counts[1] + 0.5, min(mean, 1)))
        observed = shares[0] / sum(shares)
        bands.append(
            Band(
                low, high, counts[0], counts[1], tally.as_given(mean), p, share, observed, objection
            )
        )
    return tuple(bands)


def _sum(part: Part, weight: float) -> float:
    rows = slice(part.start, part.stop)
    return float(part.side.ascending[rows].astype(float) @ (weight * part.side.weights[rows]))


def psi(shares: Sequence[float], cases: int, expected: Sequence[float], of: int) -> float:
    """The population stability index of the bands' `shares` against the `expected` shares.

    `cases` and `of` are the numbers of cases behind the two. An empty band counts as half a case.
    """
    pairs = ((a or 0.5 / cases, e or 0.5 / of) for a, e in zip(shares, expected, strict=True))
    return sum((a - e) * log(a / e) for a, e in pairs)
