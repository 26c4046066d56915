"""A validated dataset: each model's scores by class, with every dropped row accounted for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import COLUMN, Message, OneClassError, Opt, RocReportError, counted
from rocreport._inputs.amounts import check_amounts, with_amounts
from rocreport._inputs.blocks import Block, too_many_cases
from rocreport._inputs.cases import Cases, rows_in
from rocreport._inputs.design import NO_KEY, whole_weights
from rocreport._inputs.folds import is_out_of_fold
from rocreport._inputs.labels import NEGATIVE, OTHER, POSITIVE, UNLABELLED
from rocreport._inputs.periods import Traffic, cut, later_than, span_of, stamps_in, traffic_of
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_CASES, MOST_GROUPS
from rocreport._record.format import DatasetSummary, Drop, Pairing, PeriodKind, Role
from rocreport._stats.curves.large import selected


@dataclass(frozen=True, eq=False)
class Dataset:
    """A dataset's summary, and each model's positives and negatives.

    If the models are paired, they all list the cases in the same order.
    """

    summary: DatasetSummary
    models: dict[str, tuple[Cases, Cases]]
    #: Each model's cases that have no outcome yet, if there are any.
    unlabelled: dict[str, Cases] = field(default_factory=dict)
    #: The names of its periods from the first to the last, if it is cut into any.
    periods: tuple[str, ...] = ()
    #: Its busiest period, if it has dates. That is known even if it is not cut into periods.
    traffic: Traffic | None = None

    @property
    def rows(self) -> int:
        return max(rows_in(self.classes(model)) for model in self.models)

    def classes(self, model: str) -> list[Cases]:
        """Return a model's positives, its negatives, and any cases with no outcome yet."""
        return [*self.models[model], *([self.unlabelled[model]] if self.unlabelled else [])]


def build_dataset(
    name: str,
    role: Role,
    blocks: Sequence[Block],
    pairing: Pairing,
    options: Options,
    period: PeriodKind | None,
    is_cut: bool,
    may_lack_a_class: bool,
) -> Dataset:
    """Check a dataset's rows and split them by class. If it `is_cut`, split it by `period` too."""
    days, weights = (blocks[0].values.get(role) for role in ("date", "weight"))
    traffic = None
    if period and days is not None:
        traffic = traffic_of(days, blocks[0].counts, weights, period)
    models: dict[str, tuple[Cases, Cases]] = {}
    unlabelled: dict[str, Cases] = {}
    summaries, names = [], set()
    for together in [[block] for block in blocks] if pairing == "none" else [list(blocks)]:
        stamps = together[0].values.get("date")
        young = undated = None
        if options.outcomes_until and stamps is not None:
            young, undated = later_than(stamps, options.outcomes_until), stamps == NO_KEY
            classes = np.where(young, np.int8(UNLABELLED), together[0].classes)
            together[0] = replace(together[0], classes=classes)
        together, periods = _with_periods(together, period if is_cut else None)
        first, pending = together[0], _without_outcomes(together[0])
        if may_lack_a_class and (first.classes == UNLABELLED).all():
            pending = np.ones(len(first.classes), bool)
        elif young is not None:
            pending = young if pending is None else pending | young
        kept, drops = _rows_to_keep(together, options.drop_missing, pending, undated)
        if periods and drops and kept.any():
            # A period at either end whose rows are all dropped is no part of the dataset, but a
            # last one whose cases went unscored is a gap that the report must show.
            codes = first.values["date"]
            unscored = np.logical_or.reduce(
                [np.isnan(s) for b in together for s in b.scores.values()]
            )
            periods = periods[(skipped := codes[kept].min()) : codes[kept | unscored].max() + 1]
            together[0] = replace(first, values=first.values | {"date": codes - skipped})
        masks = [(first.classes == side) & kept for side in (POSITIVE, NEGATIVE)]
        masks += [pending & kept] if pending is not None and (pending & kept).any() else []
        sizes = [_cases(first, mask) for mask in masks]
        if sum(sizes) + sum(drop.cases for drop in drops) > MOST_CASES:
            raise too_many_cases(first.origin)
        if min(sizes[:2]) == 0 and not (may_lack_a_class and _truly_lacks(sizes, drops)):
            raise _lack_of_a_class(name, first, sizes, drops, options)
        if not sizes[0]:
            # Only positives have amounts.
            values = {r: own for r, own in together[0].values.items() if r != "amount"}
            together[0] = replace(together[0], values=values)
        elif "amount" in first.values:
            check_amounts(first, masks[0], sum(sizes))
        dropped = sum(drop.cases for drop in drops)
        summary = DatasetSummary(
            name, role, sizes[0], sizes[1], dropped, drops, pairing, unlabelled=sum(sizes[2:])
        )
        if stamps is not None and (dates := stamps_in(stamps if kept.all() else stamps[kept])):
            start, end = span_of(dates)
            summary = replace(summary, first_date=start, last_date=end)
        summaries.append(summary)
        names.add(periods)
        for model, (positives, negatives, *rest) in _by_class(together, masks).items():
            models[model] = positives, negatives
            unlabelled |= {model: rest[0]} if rest else {}
    _check_same_cases(blocks, summaries)
    if pairing == "none":
        _check_unpaired(name, blocks, models, len(names) == 1)
    summary = max(summaries, key=lambda summary: summary.dropped)
    summary = replace(summary, is_out_of_fold=is_out_of_fold(name, blocks))
    return Dataset(summary, models, unlabelled, names.pop(), traffic)


def _with_periods(
    blocks: list[Block], period: PeriodKind | None
) -> tuple[list[Block], tuple[str, ...]]:
    """Return the blocks with the first one's dates turned into periods, and those periods' names.

    A dataset that is not cut into periods makes no use of its dates, so it may lack some.
    """
    first, *others = blocks
    values = dict(first.values)
    stamps, names = values.pop("date", None), tuple[str, ...]()
    if stamps is not None and period is not None:
        names, values["date"] = cut(stamps, period)
    return [replace(first, values=values), *others], names


def _without_outcomes(block: Block) -> NDArray[np.bool] | None:
    """Return a mask of the rows in those periods in which no row has a label yet."""
    codes = block.values.get("date")
    if codes is None or not (lacks := block.classes == UNLABELLED).any():
        return None
    has_label = ~lacks if block.counts is None else ~lacks & (block.counts > 0)
    is_open = ~np.isin(codes, np.unique(codes[has_label])) & (codes != NO_KEY)
    pending: NDArray[np.bool] = lacks & is_open
    return pending


def _check_same_cases(blocks: Sequence[Block], summaries: Sequence[DatasetSummary]) -> None:
    totals = [(summary.positives, summary.negatives, summary.unlabelled) for summary in summaries]
    for block, own in zip(blocks, totals, strict=False):
        if own != totals[0]:
            hint = Message(" ", Opt("id", COLUMN), " shows which differ.")
            pending = "" if own[2] == totals[0][2] else ", and other cases with no outcome"
            raise RocReportError(
                f"{blocks[0].origin} has {totals[0][0]:,} positives and {totals[0][1]:,} "
                f"negatives, but {block.origin} has {own[0]:,} and {own[1]:,}{pending}. Every "
                "model must score the same cases.",
                hint if block.counts is None else "",
            )


def _check_unpaired(
    name: str, blocks: Sequence[Block], models: dict[str, tuple[Cases, Cases]], same_periods: bool
) -> None:
    """Refuse models whose rows cannot be matched, and whose totals show that their cases differ."""
    _check_subgroups(blocks, models)

    def weights(cases: Cases) -> Fraction | None:
        return None if cases.counts is None else (cases.unit or 0) * Fraction(cases.counts.sum())

    def by_period(cases: Cases) -> tuple[float, ...]:
        return () if cases.periods is None else tuple(np.bincount(cases.periods, cases.counts))

    def amounts(cases: Cases) -> Fraction | None:
        return cases.worth and cases.worth * int(cases.values["amount"].sum())

    for what, totals, agree in (
        ("weights", weights, True),
        ("amounts", amounts, True),
        ("dates", by_period, same_periods),
    ):
        if not agree or len({tuple(map(totals, own)) for own in models.values()}) > 1:
            raise RocReportError(
                f"The {what} of the dataset {name!r} differ between its models. Every model must "
                "score the same cases; ",
                Opt("id", COLUMN),
                " shows which differ.",
            )


def _check_subgroups(blocks: Sequence[Block], models: dict[str, tuple[Cases, Cases]]) -> None:
    """Refuse models whose subgroups differ in their numbers of positives or negatives.

    This is for rows that cannot be matched one to one, where only totals can be compared.
    """
    first = blocks[0]
    for index, column in enumerate(first.reading.by):
        scored = (models[next(iter(block.scores))] for block in blocks)
        sizes = [[np.bincount(c.groups[index], c.counts, MOST_GROUPS) for c in s] for s in scored]
        for block, own in zip(blocks, sizes, strict=True):
            if not np.array_equal(own, sizes[0]):
                raise RocReportError(
                    f"The subgroups of {first.reading.table.columns[column]!r} differ in size "
                    f"between {first.origin} and {block.origin}. Every model must score the same "
                    "cases."
                )


def _rows_to_keep(
    blocks: Sequence[Block],
    drop_missing: bool,
    pending: NDArray[np.bool] | None,
    undated: NDArray[np.bool] | None,
) -> tuple[Any, tuple[Drop, ...]]:
    """Return a mask of the usable rows, and counts of the dropped rows by reason.

    A row with several reasons to be dropped is counted under the first. The `pending` rows
    need no label. The `undated` ones lack a date that is needed to tell whether they are pending.
    """
    first = blocks[0]
    reasons = [("other label", first.classes == OTHER)]
    if first.counts is not None:
        reasons.insert(0, ("count of zero", first.counts == 0))
    if "weight" in first.values:
        reasons.insert(0, ("weight of zero", first.values["weight"] == 0))
    unused = np.logical_or.reduce([mask for _, mask in reasons])
    unlabelled = first.classes == UNLABELLED
    if pending is not None:
        unlabelled &= ~pending
    gaps = [("missing label", first, first.reading.named["label"], unlabelled)]
    if undated is not None:
        gaps.append(("missing date", first, first.reading.named["date"], undated))
    for role, own in first.values.items():
        missing = np.isnan(own) if own.dtype.kind == "f" else own == NO_KEY
        if role == "amount":
            missing &= first.classes == POSITIVE
        gaps.append((f"missing {role}", first, first.reading.named[role], missing))
    for block in blocks:
        if (whole := block.reading.unpredicted) is not None:
            unpredicted = whole if block.rows is None else whole[block.rows]
            column = block.reading.named["predicted"]
            gaps.append(("missing predicted class", block, column, unpredicted))
        columns = block.reading.scores.values()
        for (column, _), scores in zip(columns, block.scores.values(), strict=True):
            if (missing := np.isnan(scores)).any():
                gaps.append(("missing score", block, column, missing))
    for reason, block, column, missing in gaps:
        if missing.all() and (table := block.reading.table).format == "workbook":
            raise RocReportError(
                f"Column {table.columns[column]!r} of {table.name} is empty. If it holds formulas, "
                "open the workbook and save it, so that their results are stored."
            )
        if not drop_missing and len(rows := np.flatnonzero(missing & ~unused)):
            what, more = (
                reason.removeprefix("missing "),
                f", as in {counted(len(rows) - 1, 'more row')}",
            )
            raise RocReportError(
                f"{block.reading.table.at(block.row(int(rows[0])), column)}: the {what} is "
                f"missing{more if len(rows) > 1 else ''}. Fill it in, or pass ",
                Opt("drop_missing", True),
                " to leave such rows out for every model.",
            )
        reasons.append((reason, missing))
    kept = np.ones(len(first.classes), bool)
    drops: dict[str, Drop] = {}
    for reason, mask in reasons:
        if rows_dropped := int(np.count_nonzero(mask := mask & kept)):
            before = drops.get(reason, Drop(reason, 0, 0))
            cases = before.cases + _cases(first, mask)
            p, n = (_cases(first, mask & (first.classes == side)) for side in (POSITIVE, NEGATIVE))
            drops[reason] = Drop(
                reason,
                before.rows + rows_dropped,
                cases,
                before.positives + p,
                before.negatives + n,
            )
            kept &= ~mask
    return kept, tuple(drops.values())


def _cases(block: Block, mask: NDArray[np.bool]) -> int:
    return int(np.count_nonzero(mask) if block.counts is None else block.counts[mask].sum())


def _truly_lacks(sizes: Sequence[int], drops: Sequence[Drop]) -> bool:
    """Return whether there are cases, and no dropped one could be of the class that they lack."""
    return sum(sizes) > 0 and not any(
        drop.reason in ("other label", "missing label")
        or (drop.positives and not sizes[0])
        or (drop.negatives and not sizes[1])
        for drop in drops
    )


def _lack_of_a_class(
    name: str, block: Block, sizes: Sequence[int], drops: Sequence[Drop], options: Options
) -> RocReportError:
    lacking = " and no ".join(("positives", "negatives")[i] for i in (0, 1) if not sizes[i])
    dropped = "".join(f", {drop.rows:,} dropped ({drop.reason})" for drop in drops)
    pending = f", {sizes[2]:,} with no outcome yet" if sizes[2:] else ""
    return OneClassError(
        f"The dataset {name!r} in {block.origin} has no {lacking}: {sizes[0]:,} positive, "
        f"{sizes[1]:,} negative{pending}{dropped}. An ROC curve needs both classes. Check the "
        "rows, ",
        Message(Opt("outcomes_until"), ", ") if options.outcomes_until else "",
        Opt("label"),
        " and ",
        Opt("positive"),
        "."
        if drops
        else ". If they are right, give these cases as the test set, and add last "
        "year's file as the validation set.",
        lack=f"The dataset {name!r} has no {lacking}.",
    )


def _by_class(blocks: Sequence[Block], masks: Sequence[Any]) -> dict[str, tuple[Cases, ...]]:
    first = blocks[0]
    scores = {model: column for block in blocks for model, column in block.scores.items()}

    counts, unit = first.counts, None
    values = dict(first.values)
    if (weights := values.pop("weight", None)) is not None:
        kept = np.logical_or.reduce(masks)
        counts = np.zeros(len(kept), np.int64)
        rows = slice(None) if kept.all() else kept
        counts[rows], unit = whole_weights(weights[rows])

    def of_class(mask: NDArray[np.bool]) -> list[Cases]:
        columns = [*values.values(), *first.groups, *scores.values()]
        picked = iter(selected(columns if counts is None else [counts, *columns], mask))
        own = None if counts is None else next(picked)
        further = {role: next(picked) for role in values}
        groups = tuple(next(picked) for _ in first.groups)
        cases = [Cases(each, own, groups, unit, further) for each in picked]
        return (
            [with_amounts(each, mask is masks[0]) for each in cases]
            if "amount" in values
            else cases
        )

    return dict(zip(scores, zip(*map(of_class, masks), strict=True), strict=True))
