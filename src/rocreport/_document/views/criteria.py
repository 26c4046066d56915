"""The sections on choosing a rule: for a target, for the lowest cost, or as given."""

from collections.abc import Sequence

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tables import criteria, deployment
from rocreport._document.views import Section
from rocreport._record.format import OperatingPoint
from rocreport._record.lookup import Decision
from rocreport._text.grammar import expected, joined, sentence, short
from rocreport._text.review import Review


class Choice:
    """One decision. `card` is set if page one had no room for it."""

    def __init__(self, run: Review, figures: Figures, decision: Decision, page: PageOne):
        self.card, self.label = page.untold(run.advice_for(decision)), label_of(run, decision)
        self.dataset = run.say.dataset(decision.chosen_on)
        self.ranking = criteria.ranking(run, decision, [decision.chosen_on])
        self.frozen = deployment.frozen(run, decision, decision.judges)
        plain = run.deployed(decision)
        self.has_assured = run.safer(plain) is not None
        self.confusions = criteria.Confusions(run, [*filter(None, [run.safer(plain)]), plain])
        self.slope = _slope(run, decision) if plain.cost else None
        names = (f"{n}-{run.decisions.index(decision) + 1}" for n in ("target", "tangent", "cost"))
        target, tangent, self.cost = map(figures.get, names)
        self.figure = target or tangent


def label_of(run: Review, decision: Decision) -> str:
    each_for_itself = run.options.choose_on is None and len(run.datasets) > 1
    where = f" on {run.say.dataset(decision.chosen_on)}" if each_for_itself else ""
    return sentence(run.say.criterion(decision)) + where


def _slope(run: Review, decision: Decision) -> str:
    dataset, p = run.datasets[decision.chosen_on], run.settings.prevalence
    odds = run.say.weighted + " / ".join(map(expected, dataset.totals[::-1]))
    formula, odds = ("(1 − p) / p", f"(1 − {p}) / {p}") if p else ("N / P", odds)
    slope = short(run.cost_line(dataset.name, decision).slope)
    criterion = run.criterion(decision)
    alpha = criterion.alpha(run.balances[dataset.name])
    shown = criterion.text if alpha == criterion.value else short(float(alpha))
    return f"alpha × {formula} = {shown} × {odds} ≈ {slope}"


class Targets(Section):
    id = "targets"

    def __init__(self, run: Review, choices: Sequence[Choice]):
        self.title = sentence(joined([*dict.fromkeys(c.title for c in run.targets)]))
        self.methods = list(dict.fromkeys(criterion.method for criterion in run.targets))
        self.several, self.confidence = len(run.models) > 1, run.say.confidence
        self.for_comparison = run.is_under_review
        self.choices = [choice for choice in choices if not choice.slope]
        self.has_assured = any(choice.has_assured for choice in self.choices)
        self.chooser = run.say.dataset(run.options.choose_on or run.main) if run.judges else None
        self.datasets_agree = not run.has_finding("overfit_gap", "auc_drop")


class Costs(Section):
    id = "cost"

    def __init__(self, run: Review, choices: Sequence[Choice]):
        self.title = sentence(joined([*dict.fromkeys(c.title for c in run.costs)]))
        self.methods = list(dict.fromkeys(c.method for c in run.costs if c.method))
        self.prevalence, self.for_comparison = run.settings.prevalence, run.is_under_review
        self.choices = [choice for choice in choices if choice.slope]


class Fixed(Section):
    id, title = "fixed", "Fixed thresholds"

    def __init__(self, run: Review, page: PageOne):
        self.cards = [page.untold(r) for r in run.recommendations if r.source == "given"]
        self.table = criteria.fixed(run, run.datasets)
        self.confusions = criteria.Confusions(run, run.fixed(run.main))


class Rules(Section):
    """What the brief report has in place of those sections."""

    id, title = "rules", "The rules, case by case"

    def __init__(self, run: Review, page: PageOne):
        self.cards = page.cards[len(page.told) :]
        points = run.advised_points()
        by_place: dict[str, list[OperatingPoint]] = {}
        for point in points or [p for name in run.shown for p in run.fixed(name)]:
            by_place.setdefault(run.say.where(point), []).append(point)
        self.confusions = [criteria.Confusions(run, each) for each in by_place.values()]
