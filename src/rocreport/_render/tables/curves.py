"""Tables about whole curves: AUC, hull AUC, precision, calibration and reversed rules."""

from rocreport._lookup import Lookup
from rocreport._record import PartialAuc
from rocreport._render.tables import table as cell
from rocreport._render.tables.criteria import pairs
from rocreport._render.tables.table import Cell, Group, Row, Table, ungrouped
from rocreport._wording import Words, count, fixed, rule, significant


def aucs(run: Lookup, words: Words) -> Table:
    sampled = not all(map(run.is_census, run.datasets))
    groups = []
    for name in run.datasets:
        corners = [c for c in run.frontiers[name].joint_hull if c.point.threshold is not None]
        rows = []
        for model in run.by_auc(name):
            result = run.result(name, model)
            error = "–" if result.auc.se is None else significant(result.auc.se, 2)
            cells: list[Cell | str] = [model, cell.estimate(words, result.auc, "auc")]
            cells += [*[error] * sampled, words.auc(result.hull_auc)]
            if len(run.models) > 1:
                cells.append(f"{sum(model in c.models for c in corners):,} of {len(corners):,}")
            rows.append(Row(cells))
        groups.append(Group(f"On {words.dataset(name)}", rows))
    columns = ["Model", "AUC", *["Standard error"] * sampled, "Hull AUC, optimistic"]
    caption = "AUC from all scores. Hull AUC is optimistic, as the hull is fitted to these cases."
    if len(run.models) > 1:
        columns.append("Joint hull corners")
        caption += " A model with no corner on the joint hull is never the cheapest, for any alpha."
    return Table(caption, columns, groups)


def auc_pairs(run: Lookup, words: Words) -> Table | None:
    return pairs(run, words, {name: run.comparisons(name) for name in run.datasets}, "in AUC")


def reversed_rules(run: Lookup, words: Words) -> Table | None:
    groups = [
        Group(
            f"Chosen and measured on {words.dataset(name)}",
            [
                Row(
                    [
                        model,
                        words.criterion(offer.criterion, offer.target),
                        rule(offer.point, ""),
                        words.auc(1 - run.auc(name, model)),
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


def precision(run: Lookup, words: Words) -> Table:
    results = [run.result(run.main, model) for model in run.models]
    calibrated = any(result.calibration for result in results)
    rows = []
    for result in results:
        brier = significant(result.calibration.brier) if result.calibration else "–"
        average = fixed(result.average_precision or 0, 3, (0, 1))
        rows.append(Row([result.model, average, *[brier] * calibrated]))
    caption = f"Average precision{' and Brier score' * calibrated} on {words.dataset(run.main)}."
    return Table(
        caption, ["Model", "Average precision", *["Brier score"] * calibrated], ungrouped(rows)
    )


def partial_aucs(run: Lookup, words: Words) -> Table | None:
    def area(partial: PartialAuc) -> list[str]:
        scaled = "under chance" if partial.mcclish is None else words.auc(partial.mcclish)
        return [significant(partial.raw), scaled if partial.raw or partial.mcclish else "–"]

    by_model = [run.result(run.main, model).partial_aucs for model in run.models]
    groups = [
        Group(
            words.criterion(same[0].criterion, same[0].target),
            [Row([model, *area(partial)]) for model, partial in zip(run.models, same, strict=True)],
        )
        for same in zip(*by_model, strict=True)
    ]
    caption = (
        f"Partial AUC on {words.dataset(run.main)}. McClish's scale runs from 0.5 for chance to 1."
    )
    return Table(caption, ["Model", "Area", "McClish"], groups) if groups else None
