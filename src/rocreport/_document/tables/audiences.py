"""The further tables of the clinical and credit audiences."""

from collections.abc import Iterator

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, PageTable, Row, only
from rocreport._record.format import Band, Estimate, OperatingPoint, Result
from rocreport._record.reported import ReportedRule
from rocreport._text.grammar import (
    REASONS,
    count,
    number,
    percent,
    quoted,
    sentence,
    significant,
)
from rocreport._text.limits import value_of
from rocreport._text.run import Run


def accuracy(run: Run, advice: ReportedRule) -> PageTable:
    def rows(measured: OperatingPoint) -> Iterator[Row]:
        point, specificity = measured.point, measured.fpr.complement
        yield Row(["Sensitivity", _cases(point.tp, point.fn), _of(run, measured, "tpr", "tpr")])
        yield Row(["Specificity", _cases(point.tn, point.fp), cell.estimate(run, specificity, "")])
        for name, part, rest, value in (
            ("PPV", point.tp, point.fp, _of(run, measured, "precision", "precision")),
            ("NPV", point.tn, point.fn, _of(run, measured, "npv", "")),
        ):
            # At a stated prevalence, the sample's counts do not give a predictive value.
            cases = "" if run.options.prevalence else _cases(part, rest)
            yield Row([name + run.say.at_prevalence, cases, value])
        yield Row(["Likelihood ratio, positive", "", _of(run, measured, "lr_positive", "ratio")])
        yield Row(["Likelihood ratio, negative", "", _of(run, measured, "lr_negative", "ratio")])

    shown = advice.shown
    groups = {sentence(run.say.where(measured)): rows(measured) for measured in shown}
    aim = "" if advice.source == "given" else f", the rule for {run.say.aim(advice)}"
    caption = f"Accuracy of {quoted(advice.model)} at {run.say.rule(advice)}{aim}."
    caption += " This rule is rejected." if advice.status == "rejected" else ""
    cases, value = ("Rows", "Weighted estimate") if run.say.weighted else ("Cases", "Estimate")
    value += (
        f" ({run.say.confidence} interval)" if run.sampled(*(p.measured_on for p in shown)) else ""
    )
    return PageTable(run, caption, ["Measure", cases, value], groups)


def _cases(part: int, rest: int) -> str:
    return f"{count(part)} of {count(part + rest)}"


def _of(run: Run, measured: OperatingPoint, quantity: str, unit: str) -> Cell:
    return cell.estimate(run, measured.estimate(quantity), unit)


def calibration(run: Run) -> PageTable:
    def rows(name: str) -> Iterator[Row]:
        for model in run.models:
            if (fit := run.calibration(run.result(name, model))) and fit.slope:
                estimates = fit.slope, fit.intercept, fit.observed_expected
                cells = (
                    cell.estimate(run, value or Estimate(None), "index") for value in estimates
                )
                yield Row([model, *cells, count(fit.left_out or 0)])

    groups = {f"On {run.say.dataset(name)}": [*rows(name)] for name in run.shown}
    fits = [run.calibration(run.result(n, m)) for n in run.shown for m in run.models]
    extreme = only(any(fit and fit.left_out for fit in fits), "Scores of 0 or 1, left out")
    caption = f"Calibration{run.say.at_prevalence}. Ideally the slope and the ratio are 1, and the "
    caption += "intercept 0. A slope under 1 means that the risks are too extreme."
    reasons = {fit.observed_expected.reason for fit in fits if fit and fit.observed_expected}
    for objection in (each for each in ("census", "design", "projected") if each in reasons):
        caption += f" There are no intervals ({REASONS[objection]})."
    columns = ["Model", "Slope", "Intercept", "Observed / expected", extreme]
    return PageTable(run, caption, columns, groups)


def discrimination(run: Run) -> PageTable:
    def row(result: Result) -> Row:
        auc = result.auc
        low, high = (None if end is None else 2 * end - 1 for end in (auc.low, auc.high))
        gini = cell.estimate(
            run, Estimate(result.gini or 0.0, None, low, high, auc.reason), "index"
        )
        psi = Cell("–", "the reference")
        if basis := run.say.psi_basis(result):
            psi = Cell("–", "cannot be measured")
            if isinstance(result.psi, float):
                psi = Cell(value_of(run, "psi", result.psi), f"against {basis}")
        return Row([result.model, gini, run.say.value(result.ks or 0.0, "index"), psi])

    groups = {
        f"On {run.say.dataset(name)}": [row(run.result(name, model)) for model in run.by_auc(name)]
        for name in run.datasets
    }
    caption = (
        f"Gini is 2 × AUC − 1, and KS the highest {run.terms.tpr_less_fpr}. PSI measures how "
        "far the cases have "
        "moved among a model's grades or bands of scores, so compare only values "
        "against the same reference. By a rule of thumb, under 0.1 is stable and over 0.25 a "
        "large shift."
    )
    return PageTable(run, caption, ["Model", "Gini", "KS", "PSI"], groups)


def bands(run: Run, model: str) -> PageTable:
    results = [run.result(name, model) for name in run.shown]
    every = [band for result in results for band in result.bands or ()]
    is_tested = any(band.jeffreys_p is not None for band in every)
    is_risk = bool(run.calibration(results[0]))

    def row(band: Band) -> Row:
        mean = (
            "–"
            if band.mean_score is None
            else (percent if is_risk else significant)(band.mean_score)
        )
        observed = (
            Cell("–", REASONS["empty_band"]) if band.observed is None else percent(band.observed)
        )
        counts = count(band.positives), count(band.negatives)
        test = cell.p(run, band.jeffreys_p, None)
        return Row([_range(run, model, band), *counts, percent(band.share), observed, mean, test])

    caption = f"Score bands of {quoted(model)}{run.say.at_prevalence}."
    caption += " Counts are of rows, and rates are weighted." if run.say.weighted else ""
    if is_tested:
        caption += " A small p, which is not adjusted, says that the risk is underestimated."
    elif reasons := {band.reason for band in every} - {"empty_band", None}:
        caption += f" There is no Jeffreys test ({REASONS[min(filter(None, reasons))]})."
    columns = ["Score", run.terms.positives, run.terms.negatives, "Share of cases", "Observed rate"]
    rates = "Predicted rate" if is_risk else "Mean score", only(is_tested, "Jeffreys p")
    groups = {f"On {run.say.dataset(r.dataset)}": map(row, r.bands or ()) for r in results}
    return PageTable(run, caption, [*columns, *rates], groups)


def _range(run: Run, model: str, band: Band) -> str:
    above, below = (">", "≤") if model in run.options.lower_is_positive else ("≥", "<")
    ends = [f"{s} {number(x)}" for s, x in ((above, band.low), (below, band.high)) if x is not None]
    return ", ".join(ends) or "all"
