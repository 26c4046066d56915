"""The record as tidy tables and as flat metrics, for data frames, workbooks and trackers."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, replace
from types import SimpleNamespace as Fields
from typing import Any, NamedTuple

from msgspec import UNSET

from rocreport._errors import visible
from rocreport._record.format import GIVEN, Result
from rocreport._text.limits import is_projected
from rocreport._text.run import Run

Columns = dict[str, list[Any]]

_POINT = "point.rule point.threshold point.tp point.fp point.fn point.tn"
_WEIGHTED = " ".join(f"weighted_{cell}=point.weighted.{cell}" for cell in ("tp", "fp", "fn", "tn"))
_RULE = "dataset=measured_on model criterion target chosen_on"
_AMOUNTS = "$amount_caught* $amount_missed*"
_GROUP = "subgroup_column=subgroup.column subgroup=subgroup.value"


class Tidy(NamedTuple):
    """A tidy table: what it is `about`, where its `rows` come from, and its columns.

    `fields` lists the columns, each as a path of attributes into a row, or as `name=path`. A path
    that ends in * leads to an estimate, which becomes four columns: value, se, low and high.

    With a stated prevalence, a column `NAME_basis` follows each number that could be the sample's
    or projected. `NAME:sample` and `NAME:projected` say which; `NAME:metric` goes by the row's
    metric. A field that starts with + is there only with a prevalence, and one with $ only with
    amounts.
    """

    about: str
    rows: Callable[[Run], Iterable[object]]
    fields: str

    def columns(self, run: Run) -> Columns:
        rows, columns = list(self.rows(run)), {}
        weighted = _WEIGHTED if run.options.weight else ""
        for field in self.fields.replace(_POINT, f"{_POINT} {weighted} counts:sample").split():
            if not run.options.prevalence and (":" in field or field.startswith("+")):
                continue
            if field.startswith("$") and not run.options.amount:
                continue
            if ":" in field:
                name, basis = field.split(":")
                columns[f"{name}_basis"] = [_basis(row, basis) for row in rows]
                continue
            name, _, path = field.lstrip("+$").rpartition("=")
            name, path = (name or path.rpartition(".")[2]).rstrip("*"), path.rstrip("*")
            paths = {name: f"{path}.value" if field.endswith("*") else path}
            if field.endswith("*"):
                paths |= {f"{name}_{part}": f"{path}.{part}" for part in ("se", "low", "high")}
            columns |= {name: [_value(row, path) for row in rows] for name, path in paths.items()}
        return columns


def _basis(row: Any, basis: str) -> str:
    if basis == "metric":
        return "projected" if is_projected(row.metric) else "sample"
    return basis


def _value(row: Any, path: str) -> Any:
    for step in path.split("."):
        row = None if row is None else getattr(row, step)
        row = None if row is UNSET else row
    return ", ".join(row) if isinstance(row, tuple) else row


def _within(parents: Iterable[Any], field: str, name: str) -> Iterator[object]:
    """Each entry of the parents' lists, under `name`, beside its parent's own fields."""
    for parent in parents:
        own = {each.name: getattr(parent, each.name) for each in fields(parent)}
        yield from (Fields(**own | {name: entry}) for entry in own[field] or ())


def _wholes(run: Run) -> list[Result]:
    return [result for result in run.record.results if result.subgroup is None]


def _as_banded(run: Run, result: Result) -> Result:
    """A PSI of the grades, or of the later periods alone, does not follow from a result's bands."""
    is_graded = any(b.grades for b in run.record.baselines if b.model == result.model)
    is_later = run.plan.reference_period and result.dataset == run.plan.reference
    return replace(result, psi=UNSET) if is_graded or is_later else result


def _verdicts(run: Run) -> Iterator[object]:
    for advice in run.recommendations:
        for judged in advice.judged:
            measured = advice.points[judged.dataset]
            own = {"criterion": advice.criterion, "verdict": judged.verdict}
            costs = [c for c in map(run.criteria.of, advice.requirements) if c.judged == "cost"]
            cost, limit = None, None
            if len(costs) == 1:
                cost = run.quantity(costs[0], measured)
                limit = run.cost_line(judged.dataset, costs[0]).baseline
            yield Fields(**vars(measured) | own | {"cost": cost, "cost_with_no_model": limit})


def _places(run: Run) -> Iterator[object]:
    for ranking in run.record.rankings:
        for model, rank in zip(ranking.models, ranking.ranks, strict=True):
            yield Fields(**vars(ranking), model=model, rank=rank, rival=model in ranking.rivals)


_ALWAYS = {
    "recommendations": Tidy(
        "The rule and its status for each criterion",
        lambda run: run.recommendations,
        "criterion target model rule threshold source chosen_on status rivals "
        "cv_tpr=cross_validated.tpr cv_fpr=cross_validated.fpr cv_cost=cross_validated.cost "
        "cv_cost:projected for_comparison",
    ),
    "verdicts": Tidy(
        "Each recommended rule on each dataset that judges it",
        _verdicts,
        f"{_RULE} {_POINT} tpr* fpr* precision* precision:sample "
        "+projected_precision=projection.precision* cost* cost:projected cost_with_no_model "
        f"cost_with_no_model:projected verdict {_AMOUNTS}",
    ),
    "datasets": Tidy(
        "Each dataset's role and size",
        lambda run: run.every_dataset.values(),
        "dataset=name role positives negatives dropped clusters effective_positives "
        "effective_negatives weighted_positives weighted_negatives unlabelled counts:sample "
        "$amount",
    ),
    "auc": Tidy(
        "Each model's areas on each dataset",
        _wholes,
        "dataset model auc* gini ks hull_auc average_precision average_precision:sample "
        "projected_average_precision calibration.brier brier:sample "
        "projected_brier=projected_calibration.brier",
    ),
    "operating_points": Tidy(
        "Every model's rule for each aim (for_aim is set), and each plain optimum",
        lambda run: (p for p in run.record.operating_points if p.subgroup is None),
        f"{_RULE} {_POINT} tpr* fpr* precision* precision:sample "
        "projected_precision=projection.precision* cost* cost:projected npv* npv:sample "
        "projected_npv=projection.npv* lr_positive* lr_negative* verdict "
        + " ".join(f"projected_{cell}=projection.{cell}" for cell in ("tp", "fp", "fn", "tn"))
        + f" for_aim {_AMOUNTS}",
    ),
    "grid": Tidy(
        "The confusion table at each threshold of the grid",
        lambda run: _within(_wholes(run), "grid", "point"),
        f"dataset model {_POINT}",
    ),
    "hull": Tidy(
        "The corners of each model's convex hull",
        lambda run: _within(_wholes(run), "hull", "point"),
        f"dataset model {_POINT}",
    ),
    "rankings": Tidy(
        "The models' places under each aim; a rival is not shown to be worse than the first",
        _places,
        "dataset criterion target model rank rival",
    ),
    "comparisons": Tidy(
        "Paired differences, model a minus model b",
        lambda run: run.record.comparisons,
        "dataset metric criterion target chosen_on a b difference* difference:metric p p_adjusted",
    ),
    "findings": Tidy(
        "Warnings and notes",
        lambda run: run.record.findings,
        "code level model dataset criterion target text",
    ),
}
_IF_ANY = {
    "checks": Tidy(
        "Each metric that is held to a limit, with the outcome",
        lambda run: run.record.checks,
        f"dataset model threshold {_GROUP} limit level metric estimate* estimate:metric "
        "verdict basis assured p p:metric",
    ),
    "measures": Tidy(
        "Every metric of the models and rules under review, on each dataset and subgroup",
        lambda run: run.record.measures,
        f"dataset model threshold {_GROUP} metric estimate* estimate:metric across=column",
    ),
    "stability": Tidy(
        "The bands behind each PSI, which is the sum of their psi. An empty one counts half a case",
        lambda run: _within(run.record.shifts, "bands", "band"),
        f"dataset model {_GROUP} band.grade band.low band.high cases reference_cases counts:sample "
        "band.share share:projected band.reference_share reference_share:projected band.psi "
        "psi:projected",
    ),
    "periods": Tidy(
        "The cases in each period. Their metrics are in measures",
        lambda run: run.record.periods,
        "dataset period=name positives negatives unlabelled counts:sample",
    ),
    "grades": Tidy(
        "Each grade's cases, and its observed rate against its mean score",
        lambda run: _within(run.record.grades, "grades", "grade"),
        "dataset model grade=grade.name grade.positives grade.negatives grade.unlabelled "
        "counts:sample grade.share share:projected grade.mean_score mean_score:projected "
        "grade.observed* observed:projected jeffreys_p=grade.jeffreys_p.value",
    ),
    "zones": Tidy(
        "The three zones of a rule of two thresholds",
        lambda run: run.record.zones,
        "dataset model zone positives negatives share* risk* likelihood_ratio*",
    ),
    "subgroups": Tidy(
        "The rules within each subgroup",
        lambda run: (p for p in run.record.operating_points if p.subgroup),
        f"{_RULE} {_GROUP} {_POINT} tpr* fpr* standing",
    ),
    "group_tests": Tidy(
        "Whether a rule's rate differs among a column's groups",
        lambda run: run.record.group_tests,
        "dataset model threshold column metric p reason",
    ),
    "challenges": Tidy(
        "Whether the champion is replaced",
        lambda run: run.record.challenges,
        "dataset=chosen_on criterion target champion challenger replaced p_adjusted",
    ),
    "changes": Tidy(
        "This report against the previous one",
        lambda run: run.record.changes,
        "dataset model threshold metric before after difference* difference:metric "
        "p p_adjusted worse",
    ),
    "calibration": Tidy(
        "The calibration of each model that gives probabilities",
        lambda run: (
            Fields(dataset=r.dataset, model=r.model, **vars(fit))
            for r in _wholes(run)
            if (fit := run.calibration(r)) and fit.slope
        ),
        "dataset model intercept* intercept:projected slope* slope:projected observed_expected* "
        "observed_expected:projected left_out",
    ),
    "net_benefit": Tidy(
        "The decision curves",
        lambda run: _within(_wholes(run), "net_benefit", "at"),
        "dataset model at.threshold net_benefit=at.model net_benefit:projected at.flag_all "
        "flag_all:projected",
    ),
    "bands": Tidy(
        "The score bands and their psi. With no psi_against, that is against the previous report",
        lambda run: _within((_as_banded(run, r) for r in _wholes(run)), "bands", "band"),
        "dataset model band.low band.high band.positives band.negatives counts:sample band.share "
        "share:projected band.observed observed:projected band.mean_score mean_score:projected "
        "band.jeffreys_p psi psi:projected psi_against",
    ),
}


def tidy_tables(run: Run) -> dict[str, Tidy]:
    return _ALWAYS | {name: table for name, table in _IF_ANY.items() if any(table.rows(run))}


def metrics_of(run: Run) -> dict[str, float]:
    datasets, models = keys_for(run.every_dataset), keys_for(run.models)
    metrics: dict[str, float | None] = {}
    for result in _wholes(run):
        stem = f"{datasets[result.dataset]}/{models[result.model]}"
        metrics[f"{stem}/auc"] = result.auc.value
        metrics[f"{stem}/average_precision"] = run.average_precision(result)
    measures: dict[tuple[str, str, float | None], dict[str, float | None]] = {}
    for each in (each for each in run.record.measures if each.subgroup is None):
        own = measures.setdefault((each.dataset, each.model, each.threshold), {})
        own[each.metric] = each.estimate.value
        if each.threshold is None:
            metrics[f"{datasets[each.dataset]}/{models[each.model]}/{each.metric}"] = own[
                each.metric
            ]
    for advice in run.recommendations:
        stem = f"{advice.criterion}_{advice.target:.12g}".replace("+", "")
        if advice.source == "given":
            several = sum(other.model == advice.model for other in run.recommendations) > 1
            stem = f"given_{models[advice.model]}{stem.removeprefix(GIVEN) if several else ''}"
        elif run.plan.chooser is None:
            stem += f"_on_{datasets[advice.chosen_on or '']}"
        metrics[f"{stem}/threshold"] = advice.threshold
        metrics |= {f"{stem}/{s}": advice.status == s for s in ("confirmed", "assured", "rejected")}
        for measured in advice.shown:
            cost, precision = measured.cost, (measured.projection or measured).precision
            rates = {"tpr": measured.tpr, "fpr": measured.fpr, "precision": precision, "cost": cost}
            own = {name: estimate.value for name, estimate in rates.items() if estimate}
            if advice.threshold is not None:
                own |= measures.get((measured.measured_on, advice.model, advice.threshold), {})
            where = f"{stem}/{datasets[measured.measured_on]}"
            metrics |= {f"{where}/{name}": value for name, value in own.items()}
    return {key: float(value) for key, value in metrics.items() if value is not None}


def keys_for(names: Iterable[str]) -> dict[str, str]:
    """For each name, a different one of letters, digits, dashes and underscores."""
    keys: dict[str, str] = {}
    for name in sorted(names):
        key = re.sub(r"[^\w-]+", "_", name)[:80]
        while key in keys.values():
            key += "_"
        keys[name] = key
    return keys


class CsvFile(NamedTuple):
    name: str
    about: str
    rows: int
    text: str


def csv_files(tables: Iterable[tuple[str, str, Columns]]) -> list[CsvFile]:
    """Return a file for each table that has rows. Each is given by its name, topic and columns."""
    return [
        CsvFile(f"{name}.csv", about, rows, _as_csv(columns))
        for name, about, columns in tables
        if (rows := len(next(iter(columns.values()))))
    ]


def named_tables(run: Run) -> Iterator[tuple[str, str, Columns]]:
    return ((name, table.about, table.columns(run)) for name, table in tidy_tables(run).items())


def _as_csv(columns: Columns) -> str:
    """For a spreadsheet, so text that would run as a formula gets an apostrophe."""

    def inert(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return f"'{visible(value)}" if value.startswith(tuple("=+-@")) else visible(value)

    rows = (map(inert, row) for row in zip(*columns.values(), strict=True))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([columns, *rows])
    return "\ufeff" + text.getvalue()
