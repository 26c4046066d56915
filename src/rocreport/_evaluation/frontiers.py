"""What the models together offer on a dataset, for every required TPR and every alpha."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec import UNSET

from rocreport._evaluation.rankings import best_first
from rocreport._evaluation.study import Sample, Study
from rocreport._record.format import CostLine, Frontier, JointCorner, Result, Stop, Stops, TprLead
from rocreport._stats.criteria.alpha import Alpha
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.criteria.rates import MinTpr
from rocreport._stats.frontier import joint_hull, merge_short_leads, tpr_leads
from rocreport._stats.rules import measure

MOST_TPR_LEADS = 12


def frontier_of(study: Study, sample: Sample, results: Iterable[Result]) -> Frontier:
    names, balance = [scored.model for scored in sample.models], sample.balance
    hulls = [r.hull for r in results if r.dataset == sample.name and r.subgroup is None]
    corners = [
        JointCorner(
            tuple(names[model] for model, _ in vertex.owners),
            hulls[vertex.owners[0][0]][vertex.owners[0][1]],
            *(None if end is None else float(end) for end in (vertex.alpha_low, vertex.alpha_high)),
        )
        for vertex in joint_hull([m.hull for m in sample.models], balance.cost(Fraction(1)))
    ]
    lines = [
        CostLine(float(c.alpha(balance)), *cost.per_rate)
        for c in study.criteria
        if (cost := c.cost(balance))
    ]
    tprs, alphas = (tuple(_stops(study, sample, kind)) for kind in (MinTpr, Alpha))
    others = dict.fromkeys(type(c) for c in study.criteria if type(c) not in (MinTpr, Alpha))
    further = tuple(Stops(kind.kind, tuple(_stops(study, sample, kind))) for kind in others)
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


def _stops(study: Study, sample: Sample, kind: type[Criterion]) -> Iterator[Stop]:
    for value in sorted({*kind.stops, *(c.value for c in study.criteria if type(c) is kind)}):
        order = best_first(sample, criterion := kind(value))
        leaders = [sample.models[model] for model, merit in order if merit == order[0][1]]
        point = measure(leaders[0].tally, criterion.choose(leaders[0]))
        yield Stop(criterion.target, tuple(scored.model for scored in leaders), point)
