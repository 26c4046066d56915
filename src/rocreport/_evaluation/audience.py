"""The further numbers of the clinical and credit audiences. None bears on the decision."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocreport._evaluation.baselines import baseline_of
from rocreport._evaluation.measures import groups_of
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._parallel import parallel_map
from rocreport._record.format import Calibration, Compared, GroupTest, Result
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.measures.net_benefit import net_benefits
from rocreport._stats.measures.risks import Risks
from rocreport._stats.measures.unpaired import homogeneity_p
from rocreport._stats.metrics.bands import bands_of
from rocreport._stats.metrics.registry import METRICS
from rocreport._stats.metrics.reliability import reliability_of
from rocreport._stats.metrics.scored import Scored


def for_audience(study: Study, results: Sequence[Result]) -> tuple[Result, ...]:
    if study.options.audience == "general":
        return tuple(results)

    def extended(result: Result) -> Result:
        if result.subgroup is not None:
            return result
        scored = study.sample(result.dataset).scored(result.model)
        if result.calibration:
            own = Risks(scored.tally, Balance(*scored.tally.size), scored.design)
            projected = result.projected_calibration and _fitted(
                result.projected_calibration, scored.risks
            )
            own = own if projected else scored.risks
            result = replace(
                result,
                calibration=_fitted(result.calibration, own),
                projected_calibration=projected,
                reliability=reliability_of(scored),
            )
        if study.options.audience == "credit":
            return _with_bands(study, result, scored)
        if result.calibration:
            return replace(result, net_benefit=net_benefits(scored.tally, scored.balance))
        return result

    return tuple(parallel_map(extended, results, study.rows))


def _fitted(calibration: Calibration, risks: Risks) -> Calibration:
    return replace(
        calibration,
        intercept=risks.intercept,
        slope=risks.slope,
        observed_expected=risks.observed_expected,
        left_out=risks.left_out,
        brier_estimate=risks.brier(calibration.brier),
    )


def _with_bands(study: Study, result: Result, scored: Scored) -> Result:
    """Every dataset has the reference's bands. A model that is new since then has no PSI."""
    baseline = study.baselines.get(result.model)
    if baseline is None or not baseline.shares:
        own = baseline_of(study.by_importance[0].scored(result.model), study.options)
        return replace(result, bands=bands_of(scored, own.cuts))
    psi = 0.0 if scored.baseline is None else METRICS["psi"].of(scored).value
    result = replace(
        result, bands=bands_of(scored, baseline.cuts), psi_against=study.plan.reference
    )
    return result if psi is None else replace(result, psi=psi)


def group_tests(study: Study, sample: Sample, model: str, rule: Cutoff) -> Iterator[GroupTest]:
    """Test whether a rule's rates differ among the groups of each column."""
    if study.options.audience == "general":
        return
    for column, groups in groups_of(sample, model, rule).items():
        points = [applied.point for applied in groups.applied.values()]
        counts: dict[Compared, list[tuple[int, int]]]
        counts = {"tpr": [(p.tp, p.fn) for p in points], "fpr": [(p.fp, p.tn) for p in points]}
        # A rate within a class does not depend on the prevalence.
        objection = sample.design.objection(Balance(1, 1))
        for metric, cells in counts.items():
            p = None if objection else homogeneity_p(cells)
            reason = (objection or "few_cases") if p is None else None
            yield GroupTest(model, rule.threshold, sample.name, column, metric, p, reason)
