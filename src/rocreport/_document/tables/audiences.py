"""The further tables of the clinical and credit audiences."""

from collections.abc import Iterator

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, PageTable, Row, only
from rocreport._record.format import Band, Estimate, Result
from rocreport._text.grammar import (
    REASONS,
    count,
    number,
    percent,
    quoted,
    signed,
    significant,
)
from rocreport._text.limits import label_of
from rocreport._text.run import Run


def of_model(run: Run, result: Result, metric: str) -> Cell:
    """One of an audience's figures, with a sign if it fails a limit."""
    shown = cell.measured(run, metric, figures_of(run, result).get(metric))
    return cell.marked(shown, run.missed(result.dataset, result.model, metric))


def figures_of(run: Run, result: Result) -> dict[str, Estimate]:
    """The figures of an audience that a model has on a dataset."""
    figures = {}
    if isinstance(result.gini, float):
        auc = result.auc
        low, high = (None if end is None else 2 * end - 1 for end in (auc.low, auc.high))
        figures["gini"] = Estimate(result.gini, None, low, high)
    if isinstance(result.ks, float):
        figures["ks"] = Estimate(result.ks)
    if isinstance(result.psi, float) and run.say.psi_basis(result):
        figures["psi"] = Estimate(result.psi)
    if fit := run.calibration(result):
        figures["brier"] = fit.brier_estimate or Estimate(fit.brier)
        fitted = {"observed_expected": fit.observed_expected, "calibration_slope": fit.slope}
        figures |= {metric: value for metric, value in fitted.items() if value}
    return figures


def calibration(run: Run) -> PageTable:
    metrics = "observed_expected", "calibration_slope", "brier"

    def rows(name: str) -> Iterator[Row]:
        for result in (run.result(name, model) for model in run.by_auc(name)):
            if (fit := run.calibration(result)) and fit.slope and fit.intercept:
                ratio, slope, brier = (of_model(run, result, metric) for metric in metrics)
                intercept = _intercept(fit.intercept)
                yield Row([result.model, ratio, slope, intercept, brier, count(fit.left_out or 0)])

    groups = {f"On {run.say.dataset(name)}": [*rows(name)] for name in run.shown}
    fits = [run.calibration(run.result(n, m)) for n in run.shown for m in run.models]
    extreme = only(any(fit and fit.left_out for fit in fits), "Scores of 0 or 1, left out")
    caption = f"Calibration{run.say.at_prevalence}. Ideally the ratio and the slope are 1, and the "
    caption += "intercept 0. A slope under 1 means that the risks are too extreme."
    reasons = {fit.observed_expected.reason for fit in fits if fit and fit.observed_expected}
    for objection in (each for each in ("census", "design", "projected") if each in reasons):
        caption += f" There are no intervals ({REASONS[objection]})."
    ratio, slope, brier = (label_of(run, metric) for metric in metrics)
    return PageTable(caption, ["Model", ratio, slope, "Intercept", brier, extreme], groups)


def _intercept(estimate: Estimate) -> Cell:
    def shown(value: float) -> str:
        return signed(f"{round(value, 2) + 0:.2f}")

    if estimate.value is None:
        return Cell("–", REASONS.get(estimate.reason or ""))
    ends = [shown(end) for end in (estimate.low, estimate.high) if end is not None]
    return Cell(shown(estimate.value), " to ".join(ends) or None)


def discrimination(run: Run) -> PageTable:
    def row(result: Result) -> Row:
        psi = Cell("–", "the reference")
        if basis := run.say.psi_basis(result):
            note = f"against {basis}" if isinstance(result.psi, float) else "cannot be measured"
            psi = of_model(run, result, "psi")._replace(note=note)
        return Row([result.model, of_model(run, result, "gini"), of_model(run, result, "ks"), psi])

    groups = {
        f"On {run.say.dataset(name)}": [row(run.result(name, model)) for model in run.by_auc(name)]
        for name in run.datasets
    }
    caption = (
        f"Gini is 2 × AUC − 1, and KS the highest {run.terms.tpr_less_fpr}. PSI measures how far "
        "the cases have moved among a model's grades or bands of scores, so compare only values "
        "against the same reference. By a rule of thumb, under 0.1 is stable and over 0.25 a "
        "large shift."
    )
    return PageTable(caption, ["Model", "Gini", "KS", label_of(run, "psi")], groups)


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
    return PageTable(caption, [*columns, *rates], groups)


def _range(run: Run, model: str, band: Band) -> str:
    above, below = (">", "≤") if model in run.options.lower_is_positive else ("≥", "<")
    ends = [f"{s} {number(x)}" for s, x in ((above, band.low), (below, band.high)) if x is not None]
    return ", ".join(ends) or "all"
