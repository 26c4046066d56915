"""An overview as tidy tables and as flat metrics: its members' own, and a few about them all."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

from rocreport._document.overview.rows import reason_of, shown_in
from rocreport._document.tidy import Columns, keys_for, metrics_of, tidy_tables
from rocreport._text.overview import Survey

_MEMBERS = (
    *("member", "verdict", "model", "threshold", "status", "dataset", "positives", "negatives"),
    *("auc", "tpr", "fpr", "tp", "fp", "time", "reason"),
)


class Sheet(NamedTuple):
    about: str
    columns: Callable[[], Columns]


def own_tables(survey: Survey) -> dict[str, Sheet]:
    """The tables that only an overview has."""
    record = survey.record
    of_records: dict[str, tuple[str, Iterable[Any]]] = {
        "mean_auc": ("Each model's mean AUC over the members", record.mean_aucs),
        "together": ("What the members' rules do together", record.together),
        "top_class": ("The cases by their class and their highest score", record.confusion),
    }
    members = Sheet(
        "Each member, with its first rule", lambda: _columns(_members(survey), _MEMBERS)
    )
    return {"members": members} | {
        name: Sheet(about, partial(_columns, [asdict(row) for row in rows]))
        for name, (about, rows) in of_records.items()
        if rows
    }


def tables_over(survey: Survey) -> dict[str, Sheet]:
    """Its own tables, and each of the members' with all their rows under each other."""
    stacked = {
        name: Sheet(table.about, partial(_stacked, survey, name))
        for run in survey.runs.values()
        for name, table in tidy_tables(run).items()
    }
    return own_tables(survey) | stacked


def _stacked(survey: Survey, name: str) -> Columns:
    rows, names = list[dict[str, Any]](), ["member"]
    for member, run in survey.runs.items():
        if table := tidy_tables(run).get(name):
            names += (columns := table.columns(run))
            for row in zip(*columns.values(), strict=True):
                rows.append({"member": member} | dict(zip(columns, row, strict=True)))
    return _columns(rows, names)


def _columns(rows: Iterable[Mapping[str, Any]], names: Iterable[str] = ()) -> Columns:
    rows = [*rows]
    return {name: [row.get(name) for row in rows] for name in dict.fromkeys(names or rows[0])}


def _members(survey: Survey) -> Iterator[dict[str, Any]]:
    every = shown_in(survey)
    for member in survey.record.members:
        row: dict[str, Any] = {"member": member.name, "verdict": member.verdict}
        row["reason"] = reason_of(survey, member) or None
        if shown := every.get(member.name):
            run, cases = shown.run, shown.run.datasets[shown.dataset]
            row |= {"model": shown.model, "dataset": shown.dataset}
            row |= {"positives": cases.positives, "negatives": cases.negatives}
            row |= {"auc": run.auc(shown.dataset, shown.model), "time": run.record.provenance.time}
        if shown and shown.rule and (measured := shown.point):
            row |= {"threshold": shown.rule.threshold, "status": shown.rule.status}
            row |= {"tpr": measured.tpr.value, "fpr": measured.fpr.value}
            row |= {"tp": measured.point.tp, "fp": measured.point.fp}
        yield row


def metrics_over(survey: Survey) -> dict[str, float]:
    record, members = survey.record, keys_for(survey.runs)
    datasets = keys_for({name for run in survey.runs.values() for name in run.every_dataset})
    models = keys_for({mean.model for mean in record.mean_aucs})
    metrics = {f"{datasets[m.dataset]}/{models[m.model]}/mean_auc": m.auc for m in record.mean_aucs}
    metrics |= {f"{datasets[each.dataset]}/{each.what}": each.share for each in record.together}
    for name, run in survey.runs.items():
        metrics |= {f"{members[name]}/{key}": value for key, value in metrics_of(run).items()}
    return metrics
