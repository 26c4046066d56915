"""The table of score bands, with the Jeffreys test of each."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rocreport._record.format import Band
from rocreport._stats.curves.exact import dot
from rocreport._stats.designs import as_sample
from rocreport._stats.designs.design import Part
from rocreport._stats.measures.risks import jeffreys_p
from rocreport._stats.metrics.scored import Scored


def bands_of(scored: Scored, cuts: Sequence[float]) -> tuple[Band, ...]:
    """The score bands between these ascending cuts, from low scores to high."""
    tally, per_case = scored.tally, [float(share) for share in scored.balance.per_case]
    step = -1 if tally.lower_is_positive else 1
    inner = [-np.inf, *(tally.as_given(cut) for cut in cuts[::step]), np.inf]
    places = [side.position(inner).tolist() for side in tally.classes]
    spans = [
        [Part(s, *span) for span in pairwise(p)] for s, p in zip(tally.classes, places, strict=True)
    ]
    objection = "projected" if scored.balance.prevalence else None
    objection = objection if tally.is_probability else "no_probability"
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
        p = None if objection else jeffreys_p(tally, both, mean, as_sample(scored.design, tally))
        observed = shares[0] / sum(shares)
        bands.append(
            Band(
                low, high, counts[0], counts[1], tally.as_given(mean), p, share, observed, objection
            )
        )
    return tuple(bands)


def _sum(part: Part, weight: float) -> float:
    rows = slice(part.start, part.stop)
    return dot(part.side.ascending[rows], weight * part.side.weights[rows])
