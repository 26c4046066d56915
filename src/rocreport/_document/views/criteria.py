"""The sections on choosing a rule: for a target, for the lowest cost, or as given."""

from collections.abc import Sequence

from rocreport._document.answers import Answer
from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tables import criteria, deployment
from rocreport._document.views.section import Section
from rocreport._record.lookup import Decision
from rocreport._text.grammar import joined, sentence
from rocreport._text.review import Review


class Choice:
    """One decision. `answer` is set if page one had no room for it."""

    def __init__(self, run: Review, decision: Decision, answer: Answer, page: PageOne):
        self.label, self.answer = answer.label, None if answer in page.told else answer
        self.number = run.decisions.index(decision) + 1
        self.ranking, self.pairs = criteria.ranking(run, decision), criteria.rechosen(run, decision)
        self.confusions = criteria.decision_confusions(run, decision)


class TargetChoice(Choice):
    def __init__(
        self, run: Review, figures: Figures, decision: Decision, answer: Answer, page: PageOne
    ):
        super().__init__(run, decision, answer, page)
        self.figure = figures.get(f"target-{self.number}")
        first = next((d for d in run.decisions if run.criterion(d).guide == "tpr"), None)
        leads = criteria.tpr_leads(run, decision.chosen_on) if decision is first else None
        long_names = max(map(len, run.models)) > 24
        self.leads_beside = None if long_names else leads
        self.leads_below = leads if long_names else None
        self.confusions_beside = bool(self.figure and not leads and len(run.models) <= 2)
        self.assured, self.mixtures = (
            criteria.assured(run, decision),
            criteria.mixtures(run, decision),
        )


class CostChoice(Choice):
    def __init__(
        self, run: Review, figures: Figures, decision: Decision, answer: Answer, page: PageOne
    ):
        super().__init__(run, decision, answer, page)
        self.dataset, self.slope = (
            run.say.dataset(decision.chosen_on),
            criteria.slope(run, decision),
        )
        self.tangent, self.cost = (figures.get(f"{n}-{self.number}") for n in ("tangent", "cost"))


class Targets(Section):
    id = "targets"

    def __init__(self, run: Review, figures: Figures, answers: Sequence[Answer], page: PageOne):
        self.title = sentence(joined([*dict.fromkeys(c.title for c in run.targets)]))
        self.methods = list(dict.fromkeys(criterion.method for criterion in run.targets))
        self.several, self.confidence = len(run.models) > 1, run.say.confidence
        self.choices = [
            TargetChoice(run, figures, a.decision, a, page)
            for a in answers
            if a.decision and not a.shown.cost
        ]
        self.first_assured = next((choice for choice in self.choices if choice.assured), None)


class Costs(Section):
    id, title = "cost", "Cost"

    def __init__(self, run: Review, figures: Figures, answers: Sequence[Answer], page: PageOne):
        self.prevalence, dataset = run.settings.prevalence, run.options.choose_on or run.main
        self.choices = [
            CostChoice(run, figures, a.decision, a, page)
            for a in answers
            if a.decision and a.shown.cost
        ]
        self.winners = criteria.alpha_winners(run, dataset)
        self.ranges = criteria.alpha_ranges(run, dataset)


class Fixed(Section):
    id, title = "fixed", "Fixed thresholds"

    def __init__(self, run: Review, answer: Answer, page: PageOne):
        self.answer = None if answer in page.told else answer
        self.table, self.pairs = criteria.fixed(run), list(deployment.fixed_pairs(run))
        self.confusions = criteria.confusions(run, run.fixed(run.main))
