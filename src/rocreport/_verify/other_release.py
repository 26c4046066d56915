"""Checking the numbers of a report that another release of rocreport made.

Releases choose thresholds, compute intervals and decide in their own ways, so none of that is
repeated. What is checked follows from the data alone: the size of each class, the cases that each
stored threshold flags, and AUC.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from typing import TypeAlias

from msgspec import UNSET

from rocreport._evaluation.tallies import by_group, whole_tally
from rocreport._inputs.read import Data
from rocreport._record.format import Band, Curve, JointCorner, Point, Record, Result, Stop, Subgroup
from rocreport._stats.curves import areas
from rocreport._stats.curves.rules import Cutoff, fixed_rule, measure_all
from rocreport._stats.curves.tally import Tally
from rocreport._verify.differences import TOLERANCE, differences
from rocreport._verify.outcome import Outcome
from rocreport._version import VERSION

#: Which cases a number is about: a dataset, a model, and a subgroup or None for all cases.
_Key: TypeAlias = tuple[str, str, Subgroup | None]
#: Points, each by its path in the record.
_Points: TypeAlias = dict[str, Point]


def compare_counts_and_auc(record: Record, data: Data, outcome: Outcome) -> None:
    """Compare the record's class sizes, counts and AUCs with the data; note the rest as skipped."""
    found = [*_name_differences(record, data)] or [*_number_differences(record, data)]
    outcome.differences += found
    if not found:
        outcome.checked.append(
            "each dataset's P and N, the counts at every stored threshold, and every AUC, "
            f"recomputed from the inputs: counts exactly, the rest within {TOLERANCE:g}."
        )
    outcome.skip(
        "the choice of thresholds, the statuses, the findings and all other numbers",
        f"the report was made with rocreport {record.provenance.release or 'of no known version'} "
        f"(here {VERSION}). To check them, run verify with the version that made it.",
    )


def _name_differences(record: Record, data: Data) -> Iterator[str]:
    """Differences in the names of the datasets and models, whatever their order."""
    yield from differences(
        sorted(summary.name for summary in record.datasets),
        sorted(dataset.summary.name for dataset in data.datasets),
        "datasets",
    )
    yield from differences(sorted(record.models), sorted(data.datasets[0].models), "models")


def _number_differences(record: Record, data: Data) -> Iterator[str]:
    tallies = _tallies(data, record.settings.lower_is_positive)
    yield from _size_differences(record, data, tallies)
    for index, result in enumerate(record.results):
        if tally := tallies.get((result.dataset, result.model, result.subgroup)):
            yield from _result_differences(result, tally, f"results[{index}]")
    for key, points in _stored_points(record).items():
        if key in tallies:
            yield from _point_differences(points, tallies[key])
        else:
            dataset, model, group = key
            where = f" where {group.column!r} is {group.value!r}" if group else ""
            yield f"the record has counts of {model!r} on {dataset!r}{where}; the inputs have none."


def _tallies(data: Data, lower_is_positive: tuple[str, ...]) -> dict[_Key, Tally]:
    tallies: dict[_Key, Tally] = {}
    for dataset in data.datasets:
        for model, classes in dataset.models.items():
            whole = whole_tally(classes, model in lower_is_positive)
            tallies[dataset.summary.name, model, None] = whole
            for subgroup, own in by_group(classes, data.groups):
                tallies[dataset.summary.name, model, subgroup] = whole_tally(
                    own, whole.lower_is_positive
                )
    return tallies


def _size_differences(record: Record, data: Data, tallies: dict[_Key, Tally]) -> Iterator[str]:
    """Differences in each dataset's P and N, and in their sums of weights."""
    summaries = {dataset.summary.name: dataset.summary for dataset in data.datasets}
    for index, stored in enumerate(record.datasets):
        tally = tallies[stored.name, record.models[0], None]
        for name, total in zip(("positives", "negatives"), tally.size, strict=True):
            fresh = {
                name: getattr(summaries[stored.name], name),
                f"weighted_{name}": None if tally.unit is None else float(total * tally.unit),
            }
            claimed = {field: getattr(stored, field) for field in fresh}
            yield from differences(claimed, fresh, f"datasets[{index}]")


def _result_differences(result: Result, tally: Tally, path: str) -> Iterator[str]:
    """Differences in a result's AUC, and in the counts of its curve and its score bands."""
    auc = float(areas.auc(tally).value) if min(tally.size) else None
    yield from differences(result.auc.value, auc, f"{path}.auc.value")
    if result.curve:
        fresh = _recounted_curve(result.curve, tally)
        yield from differences(asdict(result.curve), asdict(fresh), f"{path}.curve")
    for index, band in enumerate(result.bands or ()):
        stored = {"positives": band.positives, "negatives": band.negatives}
        yield from differences(stored, _band_counts(band, tally), f"{path}.bands[{index}]")


def _recounted_curve(curve: Curve, tally: Tally) -> Curve:
    """The curve at the same thresholds. With no threshold, the first point flags no case."""
    rules = [
        Cutoff("flag_all" if index else "flag_none") if value is None else fixed_rule(tally, value)
        for index, value in enumerate(curve.threshold)
    ]
    points, is_weighted = measure_all(tally, rules), tally.unit is not None
    return Curve(
        curve.threshold,
        tp=tuple(point.tp for point in points),
        fp=tuple(point.fp for point in points),
        weighted_tp=tuple(point.totals.tp for point in points) if is_weighted else UNSET,
        weighted_fp=tuple(point.totals.fp for point in points) if is_weighted else UNSET,
        # Amounts are no counts, so they are not checked here.
        amount_caught=curve.amount_caught,
    )


def _band_counts(band: Band, tally: Tally) -> dict[str, int]:
    """The cases in a band: those that one of its ends flags and the other does not."""
    lenient, strict = (band.high, band.low) if tally.lower_is_positive else (band.low, band.high)
    rules = [
        Cutoff("flag_all") if lenient is None else fixed_rule(tally, lenient),
        Cutoff("flag_none") if strict is None else fixed_rule(tally, strict),
    ]
    more, fewer = measure_all(tally, rules)
    return {"positives": more.tp - fewer.tp, "negatives": more.fp - fewer.fp}


def _point_differences(points: _Points, tally: Tally) -> Iterator[str]:
    """Differences in confusion tables. A rule that flags the other end of the scores is allowed."""
    opposite = "at_least" if tally.lower_is_positive else "at_most"
    usual = {path: point for path, point in points.items() if point.rule != opposite}
    turned = {path: point for path, point in points.items() if point.rule == opposite}
    yield from _recount(usual, tally)
    if turned:
        yield from _recount(turned, tally.reversed())


def _recount(points: _Points, tally: Tally) -> Iterator[str]:
    rules = [
        Cutoff("flag_none" if point.rule == "flag_none" else "flag_all")
        if point.threshold is None
        else fixed_rule(tally, point.threshold)
        for point in points.values()
    ]
    for (path, stored), fresh in zip(points.items(), measure_all(tally, rules), strict=True):
        yield from differences(asdict(stored), asdict(fresh), path)


def _stored_points(record: Record) -> dict[_Key, _Points]:
    """Every confusion table in the record, grouped by the cases that it counts."""
    grouped: dict[_Key, _Points] = {}
    for key, path, point in chain(
        _in_results(record),
        _in_operating_points(record),
        _in_rankings(record),
        _in_frontiers(record),
    ):
        grouped.setdefault(key, {})[path] = point
    return grouped


def _in_results(record: Record) -> Iterator[tuple[_Key, str, Point]]:
    for index, result in enumerate(record.results):
        key = result.dataset, result.model, result.subgroup
        for name, points in (("hull", result.hull), ("grid", result.grid)):
            for place, point in enumerate(points):
                yield key, f"results[{index}].{name}[{place}]", point
        for place, offer in enumerate(result.reversed_rules):
            yield key, f"results[{index}].reversed_rules[{place}].point", offer.point


def _in_operating_points(record: Record) -> Iterator[tuple[_Key, str, Point]]:
    for index, measured in enumerate(record.operating_points):
        key = measured.measured_on, measured.model, measured.subgroup
        path = f"operating_points[{index}]"
        yield key, f"{path}.point", measured.point
        if measured.tied_with:
            yield key, f"{path}.tied_with", measured.tied_with
        if measured.mixture:
            yield key, f"{path}.mixture.strict", measured.mixture.strict
            yield key, f"{path}.mixture.lenient", measured.mixture.lenient


def _in_rankings(record: Record) -> Iterator[tuple[_Key, str, Point]]:
    """An older file has none of these. Opening it lends the rankings its operating points."""
    lent = {id(measured.point) for measured in record.operating_points}
    for index, ranking in enumerate(record.rankings):
        pairs = zip(ranking.models, ranking.without_margin, strict=False)
        for place, (model, point) in enumerate(pairs):
            if id(point) not in lent:
                path = f"rankings[{index}].without_margin[{place}]"
                yield (ranking.dataset, model, None), path, point


def _in_frontiers(record: Record) -> Iterator[tuple[_Key, str, Point]]:
    """A frontier's entry lists the models that tie, and has the first one's point."""
    for index, frontier in enumerate(record.frontiers):
        lists: dict[str, Sequence[JointCorner | Stop]] = {
            "joint_hull": frontier.joint_hull,
            "tpr_stops": frontier.tpr_stops,
            "alpha_stops": frontier.alpha_stops,
        }
        for place, further in enumerate(frontier.further_stops or ()):
            lists[f"further_stops[{place}].stops"] = further.stops
        for name, entries in lists.items():
            for place, entry in enumerate(entries):
                key = frontier.dataset, next(iter(entry.models), ""), None
                yield key, f"frontiers[{index}].{name}[{place}].point", entry.point
