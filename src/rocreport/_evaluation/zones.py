"""The three zones of a rule of two thresholds, on one dataset."""

from collections.abc import Iterator
from itertools import pairwise
from typing import get_args

from rocreport._record.format import Estimate, Zone, ZoneName
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.designs.design import BothClasses, Part
from rocreport._stats.inference import intervals
from rocreport._stats.metrics.scored import Scored


def zones_of(dataset: str, scored: Scored, low: Cutoff, high: Cutoff) -> Iterator[Zone]:
    cuts = [low.cut, high.cut]
    tally, design, prevalence = scored.tally, scored.design, scored.balance.prevalence
    positives, negatives = (
        [Part(side, *ends) for ends in pairwise([0, *side.position(cuts).tolist(), len(side.rows)])]
        for side in tally.classes
    )

    def share(index: int, *classes: list[Part]) -> Estimate:
        """The share of these classes' cases that lie in one zone."""
        inside = BothClasses(tuple(own[index] for own in classes))
        outside = BothClasses(tuple(p for own in classes for i, p in enumerate(own) if i != index))
        return design.share(tally, inside, outside)

    for index, name in enumerate(get_args(ZoneName)):
        own = positives[index], negatives[index]
        rates = share(index, positives), share(index, negatives)
        of_all, risk = share(index, positives, negatives), design.share(tally, *own)
        if prevalence:
            of_all = intervals.projected_share_flagged(*rates, prevalence)
            risk = intervals.projected_precision(*rates, prevalence)
        p, n = (part.stop - part.start if tally.unit else part.cases for part in own)
        ratio = intervals.likelihood_ratio(*rates, design.confidence)
        if p + n == 0:
            risk = ratio = Estimate(None, reason="no_cases")
        yield Zone(scored.model, dataset, name, p, n, of_all, risk, ratio)
