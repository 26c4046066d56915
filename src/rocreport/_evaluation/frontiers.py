"""What the models together offer on a dataset, for every required TPR and every alpha."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from rocreport._evaluation.rankings import best_first, merits_of
from rocreport._evaluation.study import Goal, Sample, Study
from rocreport._record import CostLine, Frontier, JointCorner, Result, Stop, TprLead
from rocreport._stats.frontier import joint_hull, merge_short_leads, tpr_leads

MOST_TPR_LEADS = 12
_TPR_STOPS = [Fraction(percent, 100) for percent in range(1, 101)]
_ALPHA_STOPS = [
    *(
        Fraction(digits) * Fraction(10) ** power
        for power in range(-3, 3)
        for digits in ("1", "1.5", "2", "3", "5", "7")
    ),
    Fraction(1000),
]


def frontier_of(study: Study, sample: Sample, results: Iterable[Result]) -> Frontier:
    names = [scored.model for scored in sample.models]
    hulls = [r.hull for r in results if r.dataset == sample.name and r.subgroup is None]
    corners = [
        JointCorner(
            models=tuple(names[model] for model, _ in vertex.owners),
            point=hulls[vertex.owners[0][0]][vertex.owners[0][1]],
            alpha_low=None if vertex.alpha_low is None else float(vertex.alpha_low),
            alpha_high=None if vertex.alpha_high is None else float(vertex.alpha_high),
        )
        for vertex in joint_hull(
            [scored.hull for scored in sample.models], sample.cost(Fraction(1))
        )
    ]
    summary = sample.summary
    costs = {alpha: sample.cost(alpha) for alpha in study.alphas}
    min_tprs = [goal.value for goal in study.goals if goal.kind == "min_tpr"]
    return Frontier(
        dataset=sample.name,
        joint_hull=tuple(corners),
        tpr_leads=tuple(_tpr_leads(sample)),
        cost_lines=tuple(
            CostLine(
                float(alpha),
                float(c.per_fp * summary.negatives),
                float(c.per_fn * summary.positives),
            )
            for alpha, c in costs.items()
        ),
        tpr_stops=tuple(
            _stop(sample, Goal("min_tpr", x)) for x in sorted({*_TPR_STOPS, *min_tprs})
        ),
        alpha_stops=tuple(_stop(sample, Goal("alpha", x)) for x in sorted({*_ALPHA_STOPS, *costs})),
    )


def _tpr_leads(sample: Sample) -> Iterator[TprLead]:
    if len(sample.models) == 1:
        yield TprLead(0.0, 1.0, (sample.models[0].model,), False)
        return
    leads = merge_short_leads(tpr_leads([scored.tally for scored in sample.models]), MOST_TPR_LEADS)
    bounds = [0.0, *(leads.ends / sample.summary.positives).tolist()]
    for index, leaders in enumerate(leads.leaders.tolist()):
        models = tuple(s.model for bit, s in enumerate(sample.models) if leaders >> bit & 1)
        yield TprLead(bounds[index], bounds[index + 1], models, bool(leads.alternating[index]))


def _stop(sample: Sample, goal: Goal) -> Stop:
    merits = merits_of(sample, goal)
    order = best_first(sample, merits)
    leaders = [sample.models[model] for model in order if merits[model] == merits[order[0]]]
    point = leaders[0].best_point(sample.criterion(goal))
    return Stop(goal.target, tuple(scored.model for scored in leaders), point)
