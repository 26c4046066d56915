"""How surely a slice misses a limit, as a p-value."""

from fractions import Fraction

from scipy.special import stdtr

from rocreport._options.metric_limits import Limit
from rocreport._record.format import Estimate
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs.design import Part, Rows
from rocreport._stats.inference.intervals import z_value
from rocreport._stats.measures.linearised import FEWEST_IN_CLASS, Scale, on_scale
from rocreport._stats.measures.summaries import share_of_all
from rocreport._stats.metrics.registry import METRICS
from rocreport._stats.metrics.scored import Scored

#: Which of TP, FN, FP and TN count toward a share of all cases.
_CELLS = {"flagged": (True, False, True, False), "accuracy": (True, False, False, True)}


def shortfall_p(scored: Scored, rule: Cutoff | None, limit: Limit) -> float | None:
    """The chance of doing this badly or worse, if the truth were right on the limit.

    A rate gets the exact binomial tail. Any other metric gets the tail that its interval implies,
    by Student's t for the smaller class: among many slices the far tail decides, and a normal one
    is too thin there. Returns None if the metric is not defined here, or has no interval.
    """
    metric = METRICS[limit.metric]
    if (estimate := metric.of(scored, rule)).value is None:
        return None
    if (rate := _as_rate(scored, rule, limit)) is not None:
        tally, part, rest, bound = rate
        right, wrong, due = (part, rest, bound) if limit.is_minimum else (rest, part, 1 - bound)
        costed = scored.by_amount if limit.metric == "amount_caught" else None
        return (costed or scored).design.shortfall_p(
            tally, right, wrong, min(max(due, Fraction(0)), Fraction(1))
        )
    if (fewest := min(scored.design.effective(scored.tally))) < FEWEST_IN_CLASS:
        return None
    if rule is not None and limit.metric in _CELLS:
        # Only at a stated prevalence. The rate's own interval takes the slice's as known.
        estimate = share_of_all(scored.at(rule).confusion, _CELLS[limit.metric])
    return _tail(estimate, limit, metric.scale, scored.design.confidence, fewest)


def _as_rate(
    scored: Scored, rule: Cutoff | None, limit: Limit
) -> tuple[Tally, Rows, Rows, Fraction] | None:
    """A limit as one on a share of this sample's rows, if it can be put that way."""
    balance = scored.balance
    if limit.metric == "observed_expected":
        positives, negatives = (Part(side, 0, len(side.rows)) for side in scored.tally.classes)
        bound = limit.value * Fraction(scored.risks.mean_score)
        return scored.tally, positives, negatives, _in_sample(bound, *balance.per_case)
    if rule is None or METRICS[limit.metric].unit != "share":
        return None
    bound = limit.value
    if balance.prevalence and limit.metric in ("flagged", "accuracy"):
        return None
    if balance.prevalence and limit.metric in ("precision", "npv"):
        bound = _in_sample(bound, *balance.per_case[:: 1 if limit.metric == "precision" else -1])
    return *scored.at(rule).rows_of(limit.metric), bound


def _in_sample(share: Fraction, own: Fraction, other: Fraction) -> Fraction:
    """A class's share in the sample that stands for `share`, given each class's weight per case."""
    return share * other / (share * other + (1 - share) * own) if 0 < share < 1 else share


def _tail(
    estimate: Estimate, limit: Limit, scale: Scale, confidence: float, cases: float
) -> float | None:
    end = estimate.high if limit.is_minimum else estimate.low
    if estimate.value is None or end is None:
        return None
    if limit.allows(estimate.value):
        return 1.0
    points = estimate.value, end, float(limit.value)
    scaled = [on_scale(point, scale) for point in points]
    value, end, bound = points if None in scaled else (point or 0.0 for point in scaled)
    if end == value:
        return None
    return float(stdtr(cases - 1, -abs(z_value(confidence) * (bound - value) / (end - value))))
