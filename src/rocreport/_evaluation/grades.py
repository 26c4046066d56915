"""The table of rating grades: each one's size, its predicted and observed risk, and their order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rocreport._evaluation.study import Study
from rocreport._record.format import EarlierRate, Estimate, Grade, GradeTable
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import dot
from rocreport._stats.designs import as_sample
from rocreport._stats.designs.design import Part
from rocreport._stats.measures.stability import counted_in, grade_shares
from rocreport._stats.measures.unpaired import rate_change
from rocreport._stats.metrics.registry import METRICS
from rocreport._stats.metrics.scored import Scored


def grade_tables(study: Study, models: Sequence[str]) -> Iterator[GradeTable]:
    for sample in map(study.sample, study.final_datasets):
        for model in models:
            if not (slices := study.grades(sample, model)):
                continue
            whole = sample.scored(model)
            _, balance = counted_in(whole.everyone, whole.tally, whole.balance)
            shares = grade_shares(whole.everyone.grades or {}, balance)
            scored = {s.subgroup.value: s.models[model] for s in slices if s.subgroup}
            rows = [_grade(name, own, shares[name]) for name, own in scored.items()]
            total = _grade("", whole, 1.0)
            if whole.balance.prevalence:
                # That rules the test out for a grade with one class too.
                rows = [replace(row, jeffreys_p=total.jeffreys_p) for row in rows]
            rows.sort(
                key=lambda row: (row.mean_score, row.name), reverse=whole.tally.lower_is_positive
            )
            known = [row.name for row in rows if row.observed.value is not None]
            wrong = [
                pair for pair in pairwise(known) if _is_riskier(*(scored[name] for name in pair))
            ]
            herfindahl = sum(share**2 for share in shares.values())
            yield GradeTable(sample.name, model, (*rows,), total, herfindahl, (*wrong,))


def _grade(name: str, scored: Scored, share: float) -> Grade:
    tally, volume = scored.tally, scored.everyone
    positives, negatives = tally.observed
    return Grade(
        name=name,
        positives=positives,
        negatives=negatives,
        unlabelled=volume.observations - positives - negatives,
        share=share,
        mean_score=_mean_score(scored),
        observed=_observed(scored),
        jeffreys_p=METRICS["jeffreys_p"].of(scored),
    )


def _mean_score(scored: Scored) -> float:
    """Of the cases that have an outcome, so that it can be set beside their observed rate."""
    tally, balance = scored.tally, scored.balance
    if not sum(tally.size):
        tally, balance = scored.everyone.tally, Balance(*scored.everyone.tally.size)
    pairs = zip(tally.classes, balance.per_case, strict=True)
    return tally.as_given(sum(dot(s.ascending, float(w) * s.weights) for s, w in pairs))


def _rows(scored: Scored) -> list[Part]:
    return [Part(side, 0, len(side.rows)) for side in scored.tally.classes]


def _observed(scored: Scored) -> Estimate:
    if not sum(scored.tally.size):
        return Estimate(None, reason="no_outcomes")
    if scored.balance.prevalence:
        return Estimate(float(scored.balance.share), reason="projected")
    return scored.design.share(scored.tally, *_rows(scored))


def _is_riskier(first: Scored, second: Scored) -> bool:
    """Whether the first grade's observed rate is clearly above the second's."""
    rates = []
    for scored in (first, second):
        positives, negatives = scored.tally.size
        cases = as_sample(scored.design, scored.tally).trials(scored.tally, *_rows(scored))
        rates.append(EarlierRate(positives / (positives + negatives), cases))
    return (rate_change(rates[1], rates[0], first.design.confidence).estimate.low or 0) > 0
