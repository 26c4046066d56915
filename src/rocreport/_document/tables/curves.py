"""Tables about whole curves: AUC, hull AUC, precision, calibration and reversed rules."""

from rocreport._document.tables import table as cell
from rocreport._document.tables.criteria import pairs
from rocreport._document.tables.table import Cell, Group, Row, Table, ungrouped
from rocreport._record.format import PartialAuc
from rocreport._text.grammar import count, fixed, rule, significant
from rocreport._text.review import Review


def aucs(run: Review) -> Table:
    sampled = run.sampled(*run.datasets)
    groups = []
    for name in run.datasets:
        corners = [c for c in run.frontiers[name].joint_hull if c.point.threshold is not None]
        rows = []
        for model in run.by_auc(name):
            result = run.result(name, model)
            error = "–" if result.auc.se is None else significant(result.auc.se, 2)
            cells: list[Cell | str] = [model, cell.estimate(run, result.auc, "auc")]
            cells += [*[error] * sampled, run.say.auc(result.hull_auc)]
            if len(run.models) > 1:
                cells.append(f"{sum(model in c.models for c in corners):,} of {len(corners):,}")
            rows.append(Row(cells))
        groups.append(Group(f"On {run.say.dataset(name)}", rows))
    columns = ["Model", "AUC", *["Standard error"] * sampled, "Hull AUC, optimistic"]
    caption = "AUC from all scores. Hull AUC is optimistic, as the hull is fitted to these cases."
    if len(run.models) > 1:
        columns.append("Joint hull corners")
        caption += " A model with no corner on the joint hull is never the cheapest, for any alpha."
    return Table(caption, columns, groups)


def auc_pairs(run: Review) -> Table | None:
    return pairs(run, {name: run.comparisons(name) for name in run.datasets}, "in AUC")


def reversed_rules(run: Review) -> Table | None:
    groups = [
        Group(
            f"Chosen and measured on {run.say.dataset(name)}",
            [
                Row(
                    [
                        model,
                        run.say.criterion(offer),
                        rule(offer.point, ""),
                        run.say.auc(1 - run.auc(name, model)),
                        *map(count, (offer.point.tp, offer.point.fp)),
                    ]
                )
                for model in run.models
                for offer in run.result(name, model).reversed_rules
            ],
        )
        for name in run.datasets
    ]
    groups = [group for group in groups if group.rows]
    caption = (
        "What the curves under the diagonal would offer if read "
        "the other way. No reversal is applied."
    )
    columns = ["Model", "Criterion", "Reversed rule", "AUC", "TP", "FP"]
    return Table(caption, columns, groups, 3) if groups else None


def precision(run: Review) -> Table:
    results = [run.result(run.main, model) for model in run.models]
    calibrated = any(result.calibration for result in results)
    rows = []
    for result in results:
        brier = significant(result.calibration.brier) if result.calibration else "–"
        average = fixed(result.average_precision or 0, 3, (0, 1))
        rows.append(Row([result.model, average, *[brier] * calibrated]))
    caption = f"Average precision{' and Brier score' * calibrated} on {run.say.dataset(run.main)}."
    return Table(
        caption, ["Model", "Average precision", *["Brier score"] * calibrated], ungrouped(rows)
    )


def partial_aucs(run: Review) -> Table | None:
    def area(partial: PartialAuc) -> list[str]:
        scaled = "under chance" if partial.mcclish is None else run.say.auc(partial.mcclish)
        return [significant(partial.raw), scaled if partial.raw or partial.mcclish else "–"]

    by_model = [run.result(run.main, model).partial_aucs for model in run.models]
    groups = [
        Group(
            run.say.criterion(same[0]),
            [Row([model, *area(partial)]) for model, partial in zip(run.models, same, strict=True)],
        )
        for same in zip(*by_model, strict=True)
    ]
    where = run.say.dataset(run.main)
    caption = f"Partial AUC on {where}. McClish's scale runs from 0.5 for chance to 1."
    return Table(caption, ["Model", "Area", "McClish"], groups) if groups else None
