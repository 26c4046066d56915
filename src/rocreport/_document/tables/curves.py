"""Tables about whole curves: AUC, hull AUC, precision, calibration and reversed rules."""

from collections.abc import Iterator

from rocreport._document.tables.table import PageTable, Row, estimate, marked, only
from rocreport._record.format import Result
from rocreport._text.grammar import count, fixed, rule, significant
from rocreport._text.limits import value_of
from rocreport._text.run import Run


def aucs(run: Run, with_hulls: bool) -> PageTable:
    def rows(name: str) -> Iterator[Row]:
        for result in (run.result(name, model) for model in run.by_auc(name)):
            error = "–" if result.auc.se is None else significant(result.auc.se, 2)
            auc = marked(estimate(run, result.auc, "auc"), run.missed(name, result.model, "auc"))
            yield Row([result.model, auc, error, run.say.auc(result.hull_auc)])

    columns = ["Model", "AUC", only(run.sampled(*run.datasets), "Standard error")]
    columns.append(only(with_hulls, "Area under its hull"))
    caption = "AUC, from all the scores."
    if with_hulls:
        caption += " The area under a hull is optimistic, as the hull is fitted to these cases."
    return PageTable(caption, columns, {f"On {run.say.dataset(n)}": rows(n) for n in run.datasets})


def reversed_rules(run: Run) -> PageTable:
    def rows(name: str) -> Iterator[Row]:
        for model in run.models:
            for offer in run.result(name, model).reversed_rules:
                point, auc = offer.point, run.say.auc(1 - run.auc(name, model))
                counts = count(point.tp), count(point.fp)
                yield Row([model, run.say.criterion(offer), rule(point, ""), auc, *counts])

    groups = {f"Chosen and measured on {run.say.dataset(n)}": rows(n) for n in run.datasets}
    caption = "What the curves under the diagonal would offer if read the other way. "
    columns = ["Model", "Criterion", "Reversed rule", "AUC", run.heads.tp, run.heads.fp]
    return PageTable(caption + "No reversal is applied.", columns, groups, 3)


def precision(run: Run) -> PageTable:
    def row(result: Result) -> Row:
        calibration, average = run.calibration(result), run.average_precision(result)
        brier = value_of(run, "brier", calibration.brier if calibration else None)
        return Row([result.model, "–" if average is None else fixed(average, 3, (0, 1)), brier])

    results = {name: [run.result(name, model) for model in run.models] for name in run.shown}
    # An audience has the Brier score in its table of calibration.
    has_risks = run.options.audience == "general" and any(map(run.calibration, results[run.main]))
    also = " and Brier score" if has_risks else ""
    groups = {f"On {run.say.dataset(name)}": map(row, each) for name, each in results.items()}
    caption = f"Average precision{also}{run.say.at_prevalence}."
    return PageTable(caption, ["Model", "Average precision", only(also, "Brier score")], groups)


def partial_aucs(run: Run) -> PageTable:
    groups: dict[str, list[Row]] = {}
    for model in run.models:
        for area in run.result(run.main, model).partial_aucs:
            scaled = "under chance" if area.mcclish is None else run.say.auc(area.mcclish)
            row = Row([model, significant(area.raw), scaled if area.raw or area.mcclish else "–"])
            groups.setdefault(run.say.criterion(area), []).append(row)
    where = run.say.dataset(run.main)
    caption = (
        f"Partial AUC on {where}. It is the area over the target's range alone. McClish's "
        "rescaling makes 0.5 guessing, and 1 perfect."
    )
    return PageTable(caption, ["Model", "Area", "Rescaled"], groups)
