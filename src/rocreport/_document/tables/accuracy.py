"""The accuracy table: a row for each rule, with its threshold, its counts and its rates."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, Column, PageTable, Row, tables_of
from rocreport._options.criteria import Criterion
from rocreport._record.format import RATES, Estimate, FallbackRates, OperatingPoint
from rocreport._record.reported import Decision, ReportedRule
from rocreport._text.grammar import expected, joined, percent, quoted, rule, sentence
from rocreport._text.headings import Heading
from rocreport._text.limits import label_of
from rocreport._text.reasons import saved_share
from rocreport._text.run import Run

_Columns = Iterator[Column[OperatingPoint]]


def of_aim(run: Run, decision: Decision) -> list[PageTable]:
    """Each model's rule for one aim: where it was chosen, and on each judge."""
    ranking, criterion = decision.ranking, run.criteria.of(decision)
    own = decision.rules(decision.chosen_on)

    def model(measured: OperatingPoint) -> Cell | str:
        name = measured.model
        if measured.measured_on == decision.chosen_on and name in ranking.unfit:
            return Cell(name, "passed over")
        is_tied = ranking.ranks.count(ranking.place(name)) > 1
        return Cell(name, "tied") if is_tied and measured.measured_on == ranking.dataset else name

    def is_the_rule(measured: OperatingPoint) -> bool:
        return len(own) > 1 and decision.advice is not None and measured.model == decision.model

    aim, where = run.say.criterion(decision), run.say.dataset(decision.chosen_on)
    caption = f"The rule for {aim}."
    if len(own) > 1:
        caption = f"Each model’s rule for {aim}, with the best on {where} first."
        caption += " The rule of page one is in bold." if decision.advice else ""
    asked = (
        [*map(run.criteria.of, decision.advice.requirements)] if decision.advice else [criterion]
    )
    if others := [run.say.label(each) for each in asked if each != criterion]:
        caption += f" A rule must also meet {joined(others, most=12)}."
    if decision.advice and (cap := decision.advice.capped_share) is not None:
        caption += f" The cap on alerts lets a rule flag at most {percent(cap)} of the cases."
    is_plain = any(measured.criterion == criterion.kind for measured in own)
    if criterion.judged in RATES and run.sampled(decision.chosen_on) and is_plain:
        paid = run.terms.tpr if criterion.metric == "tpr" else [*run.heads.rates.values()][1].name
        caption += (
            f" On {where}, the interval for {paid} is wide, because it also allows for the choice "
            f"of the {run.terms.threshold}."
        )
    points = [p for name in (decision.chosen_on, *decision.judges) for p in decision.rules(name)]
    return _tables(run, caption, points, asked, model, is_the_rule)


def of_given(run: Run, datasets: Iterable[str]) -> list[PageTable]:
    points = [point for name in datasets for point in run.fixed(name)]
    caption = f"The {run.terms.thresholds} that were given, not chosen here."
    if run.options.zones:
        caption += (
            " Each is counted as if it flagged every case that reaches it, and is judged on its "
            "own target."
        )
    if targets := [*map(run.say.label, run.criteria.targets)]:
        caption += (
            f" The {'targets are' if targets[1:] else 'target is'} {joined(targets, most=12)}."
        )
    return _tables(run, caption, points, [*run.criteria], lambda p: p.model, lambda _: False)


def given_in_short(run: Run, most: int) -> PageTable:
    """The given thresholds of a report that has no card for them, as page one shows them."""
    each = max(most // len(run.shown), 1)
    points = [point for name in run.shown for point in run.fixed(name)[:each]]
    caption = f"These are the first {each}." if len(run.fixed(run.main)) > each else ""
    tables = _tables(run, caption, points, [*run.criteria], lambda p: p.model, lambda _: False)
    return tables[0]


def _tables(
    run: Run,
    caption: str,
    points: Sequence[OperatingPoint],
    criteria: Collection[Criterion],
    model: Callable[[OperatingPoint], Cell | str],
    is_strong: Callable[[OperatingPoint], bool],
) -> list[PageTable]:
    names: list[Column[OperatingPoint]] = [
        Column(Heading("model"), model),
        Column(Heading(run.terms.threshold), lambda measured: rule(measured.point, "")),
    ]
    blocks = [
        [*counts_and_rates(run)],
        *([each] for each in _further(run, criteria)),
        [*_ratios(run)],
    ]
    verdict: list[Column[OperatingPoint]] = []
    if any(c.basis in ("judge", "shared") for point in points for c in run.checks_on(point)):
        verdict.append(Column(Heading("verdict"), partial(cell.verdict, run)))
    caption += run.heads.of_weights
    return tables_of(
        caption, names, filter(None, blocks), _by_place(run, points), is_strong, verdict
    )


def _by_place(run: Run, points: Iterable[OperatingPoint]) -> Mapping[str, list[OperatingPoint]]:
    groups: dict[str, list[OperatingPoint]] = {}
    for point in points:
        is_flattered = point.chosen_on == point.measured_on and run.sampled(point.measured_on)
        heading = run.say.where(point) + (", so optimistic" if is_flattered else "")
        groups.setdefault(heading, []).append(point)
    return groups


def counts_and_rates(run: Run) -> _Columns:
    for name, heading in run.heads.cells.items():
        yield Column(heading, partial(_count, run, name))
    for metric, heading in run.heads.rates.items():
        yield Column(heading, partial(rate, run, metric))


def _count(run: Run, name: str, measured: OperatingPoint) -> Cell:
    return cell.total(run, measured.point, name)


def estimate_of(measured: OperatingPoint | FallbackRates, metric: str) -> Estimate:
    """A rule's rate, by its name in a limit."""
    if metric in ("tpr", "fpr", "specificity") or isinstance(measured, FallbackRates):
        return {"tpr": measured.tpr, "fpr": measured.fpr}.get(metric, measured.fpr.complement)
    return measured.estimate("share_flagged" if metric == "flagged" else metric)


def rate(run: Run, metric: str, measured: OperatingPoint) -> Cell:
    """A rate with its interval, and with a sign if it fails a limit."""
    names = ("fpr", "specificity") if metric in ("fpr", "specificity") else (metric,)
    where = measured.point.threshold, measured.subgroup
    missed = {
        level
        for name in names
        for level in run.missed(measured.measured_on, measured.model, name, *where)
        if measured.point.threshold is not None
    }
    return cell.marked(cell.measured(run, metric, estimate_of(measured, metric)), missed)


def _further(run: Run, criteria: Collection[Criterion]) -> _Columns:
    """Every other number that a card can show, the ones that an aim is about first."""
    judged, is_clinical = {c.judged for c in criteria}, run.options.audience == "clinical"
    costs = [criterion for criterion in criteria if criterion.judged == "cost"]
    at = f"at {run.say.prevalence}" if run.say.prevalence else ""
    for cost in costs:
        per = "per 100,000" if run.say.prevalence else ""
        yield Column(Heading(f"cost at {run.say.label(cost)}", per), partial(_cost, run, cost))
        yield Column(Heading("saving", "against no model"), partial(_saving, run, cost))
    if "share_flagged" in judged:
        yield Column(Heading("share flagged", at), partial(_share, run, "flagged"))
    if is_clinical or "precision" in judged or not costs:
        name = (
            Heading("PPV", at)
            if is_clinical
            else Heading("alerts right", f"precision {at}".strip())
        )
        yield Column(name, partial(_share, run, "precision"))
    if is_clinical or run.options.zones or "npv" in run.bounds:
        yield Column(Heading(label_of(run, "npv"), at), partial(_share, run, "npv"))
    for index in (criterion for criterion in criteria if criterion.judged == "index"):
        yield Column(Heading("Youden’s index"), partial(_index, run, index))


def _ratios(run: Run) -> _Columns:
    for side in ("positive", "negative") if run.options.audience == "clinical" else ():
        yield Column(Heading("likelihood ratio", side), partial(_ratio, run, f"lr_{side}"))


def _share(run: Run, metric: str, measured: OperatingPoint) -> Cell:
    """A rate with its denominator, which is no class and so has no column."""
    shown, t = rate(run, metric, measured), measured.point.totals
    if run.say.prevalence or estimate_of(measured, metric).value is None:
        return shown
    if metric == "flagged":
        return shown._replace(text=f"{shown.text}, {run.say.counts(measured, metric)}")
    whole = t.tp + t.fp if metric == "precision" else t.tn + t.fn
    return shown._replace(text=f"{shown.text} of\u00a0{expected(whole)}")


def _cost(run: Run, criterion: Criterion, measured: OperatingPoint) -> Cell:
    """A lowest cost is biased low, so it has no interval on the data that chose its rule."""
    cost, _ = run.total_costs(criterion, measured)
    ends = None
    if (
        measured.chosen_on != measured.measured_on
        and cost.low is not None
        and cost.high is not None
    ):
        ends = " to ".join(run.say.cost(end, criterion) for end in (cost.low, cost.high))
    return Cell(run.say.total_cost(measured, criterion), ends)


def _saving(run: Run, criterion: Criterion, measured: OperatingPoint) -> Cell:
    cost, baseline = run.total_costs(criterion, measured)
    share, whole = saved_share(cost, baseline), run.say.cost(baseline, criterion)
    saving = run.say.cost(baseline - (cost.value or 0), criterion)
    return Cell(saving, f"{share} of {whole}" if share else f"of {whole}")


def _index(run: Run, criterion: Criterion, measured: OperatingPoint) -> Cell:
    index = run.quantity(criterion, measured)
    is_flattered = measured.chosen_on == measured.measured_on
    return cell.estimate(run, Estimate(index.value) if is_flattered else index, "index")


def _ratio(run: Run, name: str, measured: OperatingPoint) -> Cell:
    return cell.estimate(run, measured.estimate(name), "ratio")


def offered(run: Run, rules: Iterable[ReportedRule]) -> PageTable:
    """The other thresholds that the cards of these rules offer."""
    groups: dict[str, list[Row]] = {}
    for advice in (each for each in rules if not each.for_comparison):
        for fallback in (advice.fallback, advice.for_groups):
            for own in (*fallback.measured, *fallback.in_groups) if fallback else ():
                counts = (cell.total(run, own.point, name) for name in run.heads.cells)
                rates = (cell.measured(run, m, estimate_of(own, m)) for m in run.heads.rates)
                heading = f"{quoted(advice.model)}, measured on {run.say.dataset(own.dataset)}"
                cases = run.say.group(own.subgroup) if own.subgroup else "all cases"
                row = Row(
                    [Cell(sentence(cases), mark="wraps"), rule(own.point, ""), *counts, *rates]
                )
                groups.setdefault(heading, []).append(row)
    heads, hints = zip(*run.heads.cells.values(), *run.heads.rates.values(), strict=True)
    caption = (
        f"The other {run.terms.thresholds} that page one offers. They were picked on these cases, "
        f"so their counts are optimistic.{run.heads.of_weights}"
    )
    return PageTable(caption, ["Cases", run.terms.threshold, *heads], groups, 2, ["", "", *hints])
