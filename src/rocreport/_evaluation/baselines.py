"""What drift is measured against: each model's AUC and bands of scores on the reference."""

from dataclasses import replace
from math import isfinite

from rocreport._evaluation.samples import Sample
from rocreport._options.declared import Options
from rocreport._record.format import Baseline, Plan, Previous
from rocreport._stats.measures.stability import (
    FEWEST_BANDS,
    MOST_VALUES_AS_BANDS,
    band_shares,
    counted_in,
    grade_shares,
    natural_cuts,
)
from rocreport._stats.metrics.scored import Scored


def baselines_of(
    samples: list[Sample], plan: Plan, options: Options, previous: Previous | None
) -> dict[str, Baseline]:
    """Each model's baseline. If the reference is the previous report, a new model has none."""
    if plan.reference is None:
        every = previous.baselines if previous else ()
    else:
        [sample] = (sample for sample in samples if sample.name == plan.reference)
        period = plan.reference_period
        scores = (sample.period(s.model, period) if period else s for s in sample.models)
        every = tuple(baseline_of(scored, options) for scored in scores)
    # The grades are one model's. Any other would be given that model's PSI.
    models = list(samples[0].whole.models)
    graded = options.champion or (models[0] if len(models) == 1 else None)
    return {
        own.model: own if own.model == graded else replace(own, grades=(), grade_shares=())
        for own in every
    }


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
        is_too_tied(options, len(cuts) + 1, tally.few_distinct(MOST_VALUES_AS_BANDS) is None),
    )


def is_too_tied(options: Options, bands: int, has_many_values: bool) -> bool:
    """Bands that the user gave are taken as they are."""
    return has_many_values and bands < FEWEST_BANDS and not options.grid
