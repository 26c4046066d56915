"""The further numbers of the clinical and credit audiences. None bears on the decision."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import isfinite

from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._parallel import parallel_map
from rocreport._record.format import Compared, GroupTest, Result
from rocreport._record.lookup import Lookup
from rocreport._stats.bands import bands_of, decile_cuts, psi
from rocreport._stats.cost import Balance
from rocreport._stats.recalibration import fitted, net_benefits
from rocreport._stats.unpaired import homogeneity_p


def for_audience(study: Study, results: Sequence[Result]) -> tuple[Result, ...]:
    if study.options.audience == "general":
        return tuple(results)
    samples = {sample.name: sample for sample in study.samples}
    is_credit = study.options.audience == "credit"
    bases = {model: _basis(study, model) for model in study.models if is_credit}

    def extended(result: Result) -> Result:
        if result.subgroup is not None:
            return result
        scored, sample = samples[result.dataset].scored(result.model), samples[result.dataset]
        if result.calibration:
            own = fitted(result.calibration, scored, Balance(*scored.tally.size))
            projected = result.projected_calibration
            projected = projected and fitted(projected, scored, scored.balance)
            result = replace(result, calibration=own, projected_calibration=projected)
        if is_credit:
            against, cuts, shares, cases = bases[result.model]
            bands = bands_of(scored, cuts)
            drift = psi([band.share for band in bands], _cases(sample), shares, cases)
            return replace(result, bands=bands, psi=drift, psi_against=against)
        if result.calibration:
            return replace(result, net_benefit=net_benefits(scored.tally, scored.balance))
        return result

    return tuple(parallel_map(extended, results))


def _cases(sample: Sample) -> int:
    return sample.summary.positives + sample.summary.negatives


def _basis(study: Study, model: str) -> tuple[str | None, Sequence[float], Sequence[float], int]:
    """Where a model's bands come from, their cuts, and the shares and number of cases there."""
    for past in study.previous.models if study.previous else ():
        if past.model == model and past.shares:
            return None, past.cuts, past.shares, past.cases
    sample, grid = study.sample(study.plan.reference), study.options.grid
    scored = sample.scored(model)
    cuts = sorted({float(t) for t in grid.value if isfinite(t)}) if grid else decile_cuts(scored)
    return sample.name, cuts, [band.share for band in bands_of(scored, cuts)], _cases(sample)


def group_tests(run: Lookup, study: Study) -> Iterator[GroupTest]:
    """Test whether each recommended rule's rates differ among the groups of each column."""
    if study.options.audience == "general":
        return
    advised = run.advised_points()
    rules = {(p.model, p.point.threshold, p.measured_on): p for p in advised}
    for (rule, whole), column in product(rules.items(), study.options.by):
        points = [
            p.point for p in run.subgroups(whole) if p.subgroup and p.subgroup.column == column
        ]
        counts: dict[Compared, list[tuple[int, int]]]
        counts = {"tpr": [(p.tp, p.fn) for p in points], "fpr": [(p.fp, p.tn) for p in points]}
        # A rate within a class does not depend on the prevalence.
        objection = study.sample(whole.measured_on).design.objection(Balance(1, 1))
        for metric, groups in counts.items():
            p = None if objection else homogeneity_p(groups)
            yield GroupTest(
                *rule, column, metric, p, (objection or "few_cases") if p is None else None
            )
