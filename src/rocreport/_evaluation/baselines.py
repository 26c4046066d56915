"""What drift is measured against: each model's AUC and bands of scores on the reference."""

from math import isfinite

from rocreport._evaluation.samples import Sample
from rocreport._options.declared import Options
from rocreport._record.format import Baseline, Plan, Previous
from rocreport._stats.measures.stability import band_shares, counted_in, grade_shares, natural_cuts
from rocreport._stats.metrics.scored import Scored


def baselines_of(
    samples: list[Sample], plan: Plan, options: Options, previous: Previous | None
) -> dict[str, Baseline]:
    """Each model's baseline. If the reference is the previous report, a new model has none."""
    if plan.reference is None:
        return {baseline.model: baseline for baseline in (previous.baselines if previous else ())}
    [sample] = (sample for sample in samples if sample.name == plan.reference)
    baselines = {}
    for model, scored in sample.whole.models.items():
        if plan.reference_period is not None:
            scored = sample.period(model, plan.reference_period)
        baselines[model] = baseline_of(scored, options)
    return baselines


def baseline_of(scored: Scored, options: Options) -> Baseline:
    """The bands are cut at the given grid, or else where the scores themselves suggest."""
    volume = scored.everyone
    tally, balance = counted_in(volume, scored.tally, scored.balance)
    if not sum(tally.size):
        # A stated prevalence cannot weigh a first period that has no outcomes.
        return Baseline(scored.model, scored.auc_estimate, (), (), volume.observations)
    if options.grid:
        cuts = sorted({float(t) for t in options.grid.value if isfinite(t)})
    else:
        cuts = natural_cuts(tally, balance)
    grades = grade_shares(volume.grades or {}, balance)
    return Baseline(
        scored.model,
        scored.auc_estimate,
        tuple(cuts),
        tuple(band_shares(tally, balance, cuts)),
        volume.observations,
        tuple(grades),
        tuple(grades.values()),
    )
