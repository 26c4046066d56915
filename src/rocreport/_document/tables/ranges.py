"""Which model leads at other targets: the ranges of required TPR and of alpha."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from math import inf

from rocreport._document.tables.table import Cell, PageTable, Row, alarms, caught
from rocreport._options.sizes import MOST_MODELS
from rocreport._record.format import JointCorner
from rocreport._text.evidence import crossing_at
from rocreport._text.grammar import joined, names, percent, rule, short
from rocreport._text.run import Run

_MOST_CORNERS = 12
_ROUND_ALPHAS = (1000, 100, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 0.001)


def tpr_leads(run: Run, datasets: Iterable[str]) -> PageTable:
    def rows(dataset: str) -> Iterator[Row]:
        for lead in run.frontiers[dataset].tpr_leads if len(run.models) > 1 else ():
            who = joined(lead.models, "or" if lead.alternating else "and", most=3)
            how = "by turns" if lead.alternating else "tied" if len(lead.models) > 1 else None
            marks = [lead.low, lead.high, *run.say.marks("tpr")]
            yield Row(
                [Cell(who, how, "wraps"), percent(lead.low, marks), percent(lead.high, marks)]
            )

    rate = run.terms.tpr if run.options.audience == "clinical" else "caught"
    caption = f"Who leads where: the model that raises the fewest {run.terms.alarm}s."
    groups = {f"On {run.say.dataset(name)}": rows(name) for name in datasets}
    return PageTable(caption, ["Leader", "From", "Up to"], groups, hints=["", rate, rate])


def fpr_leads(run: Run, datasets: Collection[str]) -> PageTable:
    """Where an aim's leader catches more than the highest AUC does, if the aim is about FPR."""
    groups: dict[str, dict[tuple[str, ...], Row]] = {}
    for ranking in run.record.rankings:
        best, crossing = run.outranked(ranking), run.crossing(ranking)
        if ranking.dataset in datasets and best and crossing and crossing.metric == "fpr":
            ends = (
                crossing_at(ranking, end or 0) for end in (ranking.leads_from, ranking.leads_to)
            )
            cells = ranking.models[0], best, *ends
            groups.setdefault(f"On {run.say.dataset(ranking.dataset)}", {})[cells] = Row(cells)
    caption = f"The rates of {run.terms.alarm}s at which one model catches more than another."
    rows = {heading: own.values() for heading, own in groups.items()}
    return PageTable(caption, ["Leader", "Ahead of", "From", "Up to"], rows, 2)


def alpha_ranges(run: Run, dataset: str) -> PageTable:
    corners, where = _winning(run, dataset), run.say.dataset(dataset)
    asked = [line.alpha for line in run.frontiers[dataset].cost_lines]
    caption = f"The cheapest model and {run.terms.threshold} on {where} for each range of alpha."
    if len(corners) > _MOST_CORNERS:
        caption += f" These are some of the {len(corners):,} ranges. The record has them all."
        kept = [c for c in corners if _holds_any(c, [*_ROUND_ALPHAS, *asked])]
        # Every model that is ever the cheapest has a row.
        rest = {c.models: c for c in corners if c.point.threshold is not None}
        shown = {c.models for c in kept if c.point.threshold is not None}
        kept += [corner for models, corner in rest.items() if models not in shown]
        corners = sorted(dict.fromkeys(kept), key=lambda corner: corner.alpha_low or 0)
    rows = []
    for c in corners:
        who = "any" if c.point.threshold is None else joined(c.models, most=MOST_MODELS)
        counts = caught(run, c.point), alarms(run, c.point)
        rows.append(Row([who, rule(c.point, ""), _span([c]), *counts]))
    return PageTable(
        caption,
        ["Model", run.terms.threshold, "Alpha", run.heads.tp_and_rate, run.heads.fp_and_rate],
        {"": rows},
        2,
    )


def alpha_winners(run: Run, dataset: str) -> str | None:
    """Which model is cheapest for which alpha, and which never is."""
    corners = [c for c in _winning(run, dataset) if c.point.threshold is not None]
    if len(run.models) == 1 or not corners:
        return None
    ranges: dict[tuple[str, ...], list[str]] = {}
    for models, stretch in groupby(corners, lambda corner: corner.models):
        ranges.setdefault(models, []).append(_span([*stretch]))
    wins = [f"{names(m, 'or')} for alpha {joined(spans, most=5)}" for m, spans in ranges.items()]
    text = f"On {run.say.dataset(dataset)} the cheapest model is {'; '.join(wins)}."
    if never := [m for m in run.models if not any(m in models for models in ranges)]:
        text += f" {names(never, most=24)} {'is' if len(never) == 1 else 'are'} never the cheapest."
    return text


def _winning(run: Run, dataset: str) -> list[JointCorner]:
    """The corners that are cheapest for some alpha, from the lowest alpha up."""
    corners = reversed(run.frontiers[dataset].joint_hull)
    return [c for c in corners if c.alpha_low is not None and c.alpha_high != 0]


def _holds_any(corner: JointCorner, alphas: Sequence[float]) -> bool:
    return any((corner.alpha_low or 0) <= alpha < (corner.alpha_high or inf) for alpha in alphas)


def _span(corners: Sequence[JointCorner]) -> str:
    low, high = corners[0].alpha_low, corners[-1].alpha_high
    if high is None:
        return f"from {short(low)}" if low else "of any size"
    return f"{short(low)} to {short(high)}" if low else f"under {short(high)}"
