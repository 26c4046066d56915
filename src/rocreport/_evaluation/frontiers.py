"""What the models together offer on a dataset, for every required TPR and every alpha."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from math import log10

import numpy as np
from msgspec import UNSET

from rocreport._evaluation.rankings import in_order
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion
from rocreport._record.format import (
    CriterionKind,
    Frontier,
    JointCorner,
    Point,
    Result,
    Stop,
    Stops,
    TprLead,
)
from rocreport._stats.curves.frontier import joint_hull, merge_short_leads, tpr_leads
from rocreport._stats.curves.rules import measure_all, rules_flagging
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches import SEARCHES, search_for
from rocreport._stats.searches.search import Corner, Search

MOST_TPR_LEADS = 12


def frontier_of(study: Study, sample: Sample, results: Iterable[Result]) -> Frontier:
    names, balance = [scored.model for scored in sample.models], sample.balance
    own = {r.model: r for r in results if r.dataset == sample.name and r.subgroup is None}
    hulls = [result.hull for result in own.values()]
    corners = [
        JointCorner(
            tuple(names[model] for model, _ in vertex.owners),
            hulls[vertex.owners[0][0]][vertex.owners[0][1]],
            *(None if end is None else float(end) for end in (vertex.alpha_low, vertex.alpha_high)),
        )
        for vertex in joint_hull([m.hull for m in sample.models], balance.cost(Fraction(1)))
    ]
    lines = [
        search_for(cost).costed(sample.models[0]).balance.cost_line(cost.alpha(balance.share))
        for cost in study.criteria.costs
    ]
    kinds: list[CriterionKind] = ["min_tpr", "alpha", *(c.kind for c in study.criteria)]
    stops = {kind: tuple(_stops(study, sample, kind, own)) for kind in dict.fromkeys(kinds)}
    tprs, alphas = stops.pop("min_tpr"), stops.pop("alpha")
    further = tuple(Stops(kind, each) for kind, each in stops.items())
    leads = tuple(_tpr_leads(sample))
    return Frontier(sample.name, (*corners,), leads, (*lines,), tprs, alphas, further or UNSET)


def _tpr_leads(sample: Sample) -> Iterator[TprLead]:
    if len(sample.models) == 1:
        yield TprLead(0.0, 1.0, (sample.models[0].model,), False)
        return
    leads = merge_short_leads(tpr_leads([scored.tally for scored in sample.models]), MOST_TPR_LEADS)
    bounds = [0.0, *(leads.ends / int(sample.balance.positives)).tolist()]
    for index, leaders in enumerate(leads.leaders.tolist()):
        models = tuple(s.model for bit, s in enumerate(sample.models) if leaders >> bit & 1)
        yield TprLead(bounds[index], bounds[index + 1], models, bool(leads.alternating[index]))


def _stops(
    study: Study, sample: Sample, kind: CriterionKind, results: Mapping[str, Result]
) -> Iterator[Stop]:
    """The leading models and their rule at each target that the explorer offers."""
    asked = (criterion.value for criterion in study.criteria if criterion.kind == kind)
    in_amounts, scale = kind == "alpha" and sample.summary.amount is not None, Fraction(1)
    if in_amounts and (main := study.by_importance[0].summary).amount:
        # The usual alphas are in misses, and here a miss costs about the mean amount. One dataset
        # sets the scale, so that all have the same stops.
        scale = Fraction(10) ** round(log10(main.amount / main.totals[0]))
    searches = _searches(kind, scale, tuple(asked), in_amounts)
    bests = [{scored: search.best(scored) for scored in sample.models} for search in searches]
    leaders = [*map(_leaders, searches, bests)]
    points: dict[int, Point] = {}
    # One call measures all of a model's rules.
    for scored in dict.fromkeys(own[0] for own in leaders):
        led = [stop for stop, own in enumerate(leaders) if own[0] is scored]
        scores = np.array([bests[stop][scored].score for stop in led])
        rules = rules_flagging(scored.tally, scores)
        points.update(zip(led, measure_all(scored.tally, rules), strict=True))
    for stop, (search, own) in enumerate(zip(searches, leaders, strict=True)):
        caught = _amount_at(results[own[0].model], points[stop].tp) if in_amounts else UNSET
        yield Stop(search.target, tuple(scored.model for scored in own), points[stop], caught)


@lru_cache(16)
def _searches(
    kind: CriterionKind, scale: Fraction, asked: tuple[Fraction, ...], in_amounts: bool
) -> tuple[Search, ...]:
    values = sorted({*(stop * scale for stop in SEARCHES[kind].stops), *asked})
    return tuple(search_for(Criterion(kind, value, "", in_amounts)) for value in values)


def _leaders(search: Search, bests: Mapping[Scored, Corner]) -> list[Scored]:
    """Models tie as they do in a ranking: on the first part of their merit."""
    if len(bests) == 1:
        return [*bests]
    merits = {scored: search.merit(scored, best) for scored, best in bests.items()}
    least = min(merit[0] for merit in merits.values())
    tied = [scored for scored in bests if merits[scored][0] == least]
    return in_order(tied, merits.__getitem__) if tied[1:] else tied


def _amount_at(result: Result, tp: int) -> float:
    """Only from the curve's steps, since exact totals at many stops would give single amounts."""
    assert result.curve and result.curve.amount_caught
    pairs = zip(result.curve.tp, result.curve.amount_caught, strict=True)
    steps = {caught: share for caught, share in pairs if share is not None}
    return float(np.interp(tp, [*steps], [*steps.values()]))
