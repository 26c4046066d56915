"""The sections on choosing a rule: for a target, for the lowest cost, or as given."""

from collections.abc import Iterator, Sequence

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tables import audiences, criteria, deployment, zones
from rocreport._document.views import Section
from rocreport._options.criteria import Criterion
from rocreport._record.format import OperatingPoint
from rocreport._record.reported import Decision
from rocreport._text.grammar import expected, joined, names, percent, quoted, sentence, short
from rocreport._text.run import Run


class Choice:
    """The tables and figures of one criterion. It has the `card` too, if page one had no room."""

    def __init__(self, run: Run, figures: Figures, decision: Decision, page: PageOne):
        self.card, self.label = page.untold(decision.advice), label_of(run, decision)
        self.dataset = run.say.dataset(decision.chosen_on)
        self.ranking, self.frozen = (
            criteria.ranking(run, decision),
            deployment.frozen(run, decision),
        )
        self.margin = " ".join(_about_the_margin(run, decision))
        self.confusions = criteria.Confusions(run, [decision.rule(decision.shown_on)])
        criterion = run.criteria.of(decision)
        self.objective, self.is_cost = criterion, criterion.is_cost
        self.slope = _slope(run, decision) if self.is_cost and not criterion.in_amounts else None
        plots = (f"{n}-{run.decisions.index(decision) + 1}" for n in ("target", "tangent", "cost"))
        target, tangent, self.cost = map(figures.get, plots)
        self.figure = target or tangent


def _about_the_margin(run: Run, decision: Decision) -> Iterator[str]:
    """What the margin asks of the choosing data, and whether it decides the order of the models."""
    ranking, criterion = decision.ranking, run.criteria.of(decision)
    if not ranking.without_margin:
        return
    yield (
        f"A {run.terms.threshold} that sits right on a limit falls short on new cases about half "
        "of the time, so these rules leave a margin."
    )
    if (working := ranking.working_target) is None and not criterion.is_cost:
        yield "An earlier release made this report, and ranked the models without it."
    elif working is not None and working != criterion.target:
        side = "at least" if criterion.limit.is_minimum else "at most"
        yield (
            f"On {run.say.dataset(ranking.dataset)}, the {run.say.quantity(criterion.judged)} of "
            f"{quoted(ranking.models[0])} must be {side} {percent(working, [criterion.target])}."
        )
    if ranking.models_without_margin != ranking.models:
        order = names(ranking.models_without_margin, most=8)
        yield f"Without a margin, the order of the models would be {order}."


def label_of(run: Run, decision: Decision) -> str:
    each_for_itself = run.plan.chooser is None
    where = f" on {run.say.dataset(decision.chosen_on)}" if each_for_itself else ""
    return sentence(run.say.criterion(decision)) + where


def _slope(run: Run, decision: Decision) -> str:
    dataset, p = run.datasets[decision.chosen_on], run.settings.prevalence
    odds = run.say.weighted + " / ".join(map(expected, dataset.totals[::-1]))
    formula, odds = ("(1 − p) / p", f"(1 − {p}) / {p}") if p else ("N / P", odds)
    slope = short(run.cost_line(dataset.name, run.criteria.of(decision)).slope)
    criterion = run.criteria.of(decision)
    alpha = criterion.alpha(run.balances[dataset.name].share)
    shown = criterion.text if alpha == criterion.value else short(float(alpha))
    return f"alpha × {formula} = {shown} × {odds} ≈ {slope}"


def _methods(run: Run, asked: Sequence[Criterion]) -> list[str]:
    """A sentence for each kind of criterion, on which rule it chooses."""
    return list(
        dict.fromkeys(filter(None, (run.say.fill(run.say.wording(c).method, c) for c in asked)))
    )


class Targets(Section):
    id = "targets"

    def __init__(self, run: Run, choices: Sequence[Choice]):
        self.choices = [choice for choice in choices if not choice.is_cost]
        objectives = [choice.objective for choice in self.choices]
        self.title = sentence(joined([*dict.fromkeys(map(run.say.title, objectives))]))
        self.methods = _methods(run, objectives)
        self.several, self.confidence = len(run.models) > 1, run.say.confidence
        self.for_comparison = run.reviews_given_rules
        self.chooser = (
            run.say.dataset(run.plan.chooser or run.main) if run.plan.tests_the_choice else None
        )


class Costs(Section):
    id = "cost"

    def __init__(self, run: Run, choices: Sequence[Choice]):
        self.title = sentence(
            joined([*dict.fromkeys(run.say.title(c) for c in run.criteria.costs)])
        )
        self.methods = _methods(run, run.criteria.costs)
        self.prevalence, self.for_comparison = run.settings.prevalence, run.reviews_given_rules
        self.choices = [choice for choice in choices if choice.is_cost]
        self.in_amounts = bool(run.options.amount)


class Amounts(Section):
    id, title = "amounts", "Amounts"

    def __init__(self, run: Run):
        self.column, self.sampled = quoted(run.options.amount or ""), run.sampled(*run.shown)
        self.table = deployment.amounts(run)


class Zones(Section):
    id, title = "zones", "The three zones"

    def __init__(self, run: Run):
        self.table = zones.zones(run, with_intervals=True)
        # The clinical section has these tables already.
        is_told = run.options.audience == "clinical" and not run.options.brief
        rules = (advice for pair in run.zone_rules for advice in pair)
        self.accuracy = [] if is_told else [audiences.accuracy(run, advice) for advice in rules]


class Fixed(Section):
    id = "fixed"

    def __init__(self, run: Run, page: PageOne):
        self.title = f"Fixed {run.terms.thresholds}"
        self.cards = [page.untold(r) for r in run.recommendations if r.source == "given"]
        self.table = criteria.fixed(run, run.datasets)
        self.confusions = criteria.Confusions(run, run.fixed(run.main))


class Rules(Section):
    """The brief report's one section on the rules, in place of a section for each criterion."""

    id, title = "rules", "The rules, case by case"

    def __init__(self, run: Run, page: PageOne):
        self.cards = page.cards[len(page.told) :]
        points = run.advised_points()
        by_place: dict[str, list[OperatingPoint]] = {}
        for point in points or [p for name in run.shown for p in run.fixed(name)]:
            by_place.setdefault(run.say.where(point), []).append(point)
        self.confusions = [criteria.Confusions(run, each) for each in by_place.values()]
