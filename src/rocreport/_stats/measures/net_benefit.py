"""Net benefit, which a decision curve shows."""

from fractions import Fraction

from rocreport._record.format import NetBenefit
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.tally import Tally


def net_benefits(tally: Tally, balance: Balance) -> tuple[NetBenefit, ...]:
    thresholds = [Fraction(percent, 100) for percent in range(1, 100)]
    tps, fps = (side.at_least([*map(float, thresholds)]).tolist() for side in tally.classes)
    (per_tp, per_fp), share = balance.per_case, balance.share
    return tuple(
        NetBenefit(
            float(t),
            float(per_tp * tp - per_fp * fp * t / (1 - t)),
            float(share - (1 - share) * t / (1 - t)),
        )
        for t, tp, fp in zip(thresholds, tps, fps, strict=True)
    )
