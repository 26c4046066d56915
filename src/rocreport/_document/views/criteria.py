"""The sections on choosing a rule: for a target, for the lowest cost, or as given."""

from collections.abc import Sequence

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tables import criteria, pairs, ranges
from rocreport._document.views import Section
from rocreport._record.lookup import Decision
from rocreport._text.grammar import expected, joined, sentence, short
from rocreport._text.review import Review


class Choice:
    """One decision. `card` is set if page one had no room for it."""

    def __init__(self, run: Review, figures: Figures, decision: Decision, page: PageOne):
        self.card, self.dataset = (
            page.untold(run.advice_for(decision)),
            run.say.dataset(decision.chosen_on),
        )
        self.label = sentence(run.say.criterion(decision))
        if run.options.choose_on is None and len(run.datasets) > 1:
            self.label += f" on {self.dataset}"
        self.ranking, self.pairs = criteria.ranking(run, decision), pairs.rechosen(run, decision)
        self.confusions = criteria.Confusions(run, run.field(decision))
        self.assured = criteria.assured(run, decision)
        self.mixtures = criteria.mixtures(run, decision)
        self.slope = _slope(run, decision) if run.deployed(decision).cost else None
        names = (f"{n}-{run.decisions.index(decision) + 1}" for n in ("target", "tangent", "cost"))
        self.figure, self.tangent, self.cost = map(figures.get, names)
        first = next((d for d in run.decisions if run.criterion(d).guide == "tpr"), None)
        leads = ranges.tpr_leads(run, decision.chosen_on) if decision is first else None
        long_names = max(map(len, run.models)) > 24
        self.leads_beside = None if long_names else leads
        self.leads_below = leads if long_names else None
        self.confusions_beside = bool(self.figure and not leads and len(run.models) <= 2)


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
        self.first_assured = next((choice for choice in self.choices if choice.assured), None)


class Costs(Section):
    id = "cost"

    def __init__(self, run: Review, choices: Sequence[Choice]):
        self.title = sentence(joined([*dict.fromkeys(c.title for c in run.costs)]))
        self.methods = list(dict.fromkeys(c.method for c in run.costs if c.method))
        self.prevalence, dataset = run.settings.prevalence, run.options.choose_on or run.main
        self.for_comparison = run.is_under_review
        self.choices = [choice for choice in choices if choice.slope]
        self.winners = ranges.alpha_winners(run, dataset)
        self.ranges = ranges.alpha_ranges(run, dataset)


class Fixed(Section):
    id, title = "fixed", "Fixed thresholds"

    def __init__(self, run: Review, page: PageOne):
        self.cards = [page.untold(r) for r in run.recommendations if r.source == "given"]
        self.table, self.pairs = criteria.fixed(run, run.datasets), list(pairs.fixed(run))
        self.confusions = criteria.Confusions(run, run.fixed(run.main))
