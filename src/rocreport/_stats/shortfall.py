"""How surely a slice misses a limit, as a p-value."""

from fractions import Fraction

from rocreport._options.metric_limits import Limit
from rocreport._record.format import Estimate
from rocreport._stats.designs.design import Part, Rows
from rocreport._stats.intervals import z_value
from rocreport._stats.linearised import FEWEST_IN_CLASS, Scale, on_scale
from rocreport._stats.metrics import METRICS
from rocreport._stats.rules import Cutoff
from rocreport._stats.scored import Scored
from rocreport._stats.significance import normal_p
from rocreport._stats.tally import Tally


def shortfall_p(scored: Scored, rule: Cutoff | None, limit: Limit) -> float | None:
    """The chance of doing this badly or worse, if the truth were right on the limit.

    A rate gets the exact binomial tail. Any other metric gets the normal tail that its interval
    implies. Returns None if the metric is not defined here, or has no interval.
    """
    metric = METRICS[limit.metric]
    if (estimate := scored.estimate(metric, rule)).value is None:
        return None
    if (rate := _as_rate(scored, rule, limit)) is not None:
        tally, part, rest, bound = rate
        right, wrong, due = (part, rest, bound) if limit.is_minimum else (rest, part, 1 - bound)
        costed = scored.by_amount if limit.metric == "amount_caught" else None
        return (costed or scored).design.shortfall_p(
            tally, right, wrong, min(max(due, Fraction(0)), Fraction(1))
        )
    if metric.unit != "share" and min(scored.design.effective(scored.tally)) < FEWEST_IN_CLASS:
        return None
    return _normal_tail(estimate, limit, metric.scale, scored.design.confidence)


def _as_rate(
    scored: Scored, rule: Cutoff | None, limit: Limit
) -> tuple[Tally, Rows, Rows, Fraction] | None:
    """A limit as one on a share of this sample's rows, if it can be put that way."""
    balance = scored.balance
    if limit.metric == "observed_expected" and not balance.prevalence:
        positives, negatives = (Part(side, 0, len(side.rows)) for side in scored.tally.classes)
        return scored.tally, positives, negatives, limit.value * Fraction(scored.risks.mean_score)
    if rule is None or METRICS[limit.metric].unit != "share":
        return None
    bound = limit.value
    if balance.prevalence and limit.metric in ("flagged", "accuracy"):
        return None
    if balance.prevalence and limit.metric in ("precision", "npv"):
        # The share in this sample that stands for the limit at the stated prevalence.
        own, other = balance.per_case[:: 1 if limit.metric == "precision" else -1]
        bound = bound * other / (bound * other + (1 - bound) * own)
    return *scored.at(rule).rows_of(limit.metric), bound


def _normal_tail(estimate: Estimate, limit: Limit, scale: Scale, confidence: float) -> float | None:
    end = estimate.high if limit.is_minimum else estimate.low
    if estimate.value is None or end is None:
        return None
    if limit.allows(estimate.value):
        return 1.0
    points = estimate.value, end, float(limit.value)
    scaled = [on_scale(point, scale) for point in points]
    value, end, bound = points if None in scaled else (point or 0.0 for point in scaled)
    return (
        normal_p(z_value(confidence) * (bound - value) / (end - value)) / 2
        if end != value
        else None
    )
