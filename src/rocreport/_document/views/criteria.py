"""The sections on choosing a rule: for a target, for the lowest cost, or as given."""

from collections.abc import Iterator, Sequence

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tables import accuracy, deployment, zones
from rocreport._document.tables.confusions import Confusions
from rocreport._document.views import Section
from rocreport._options.criteria import Criterion
from rocreport._record.reported import Decision
from rocreport._text import reasons
from rocreport._text.grammar import expected, joined, names, percent, quoted, sentence, short
from rocreport._text.run import Run


class Choice:
    """The tables and figures of one criterion. It has the `card` too, if page one had no room."""

    def __init__(self, run: Run, figures: Figures, decision: Decision, page: PageOne):
        advice, criterion = decision.advice, run.criteria.of(decision)
        self.card, self.label = page.untold(advice), label_of(run, decision)
        self.objective = criterion
        self.tables = accuracy.of_aim(run, decision)
        self.tables.append(accuracy.offered(run, [advice] if advice else []))
        self.is_judged = any(table.columns[-1] == "Verdict" for table in self.tables)
        paragraphs = [
            _slope(run, decision),
            " ".join(_about_the_margin(run, decision)),
            " ".join(_about_the_order(run, decision, page)),
            advice and reasons.cross_validation(run, advice),
        ]
        self.paragraphs = [*filter(None, paragraphs)]
        is_asked = advice is not None and advice.is_asked and advice.zone is None
        self.confusions = Confusions(run, [decision.rule(decision.shown_on)]) if is_asked else None
        plots = (f"{n}-{run.decisions.index(decision) + 1}" for n in ("target", "tangent", "cost"))
        self.figures = [*filter(None, map(figures.get, plots))]


def _about_the_order(run: Run, decision: Decision, page: PageOne) -> Iterator[str]:
    """Why the highest AUC loses, and how sure the order is, unless the findings list it."""
    subject = decision.criterion, decision.target, decision.chosen_on
    # If the only rival has the highest AUC, the reversal says that its loss could be luck.
    is_said = decision.ranking.rivals == (run.outranked(decision.ranking),)
    codes = ["ranking_reversal", *([] if is_said else ["no_clear_winner"])]
    for finding in run.record.findings:
        is_its_own = (finding.criterion, finding.target, finding.dataset) == subject
        if finding.code in codes and is_its_own and finding not in page.further:
            yield finding.text


def _about_the_margin(run: Run, decision: Decision) -> Iterator[str]:
    """What the margin asks of the choosing data, and whether it decides the order of the models."""
    ranking, criterion, advice = decision.ranking, run.criteria.of(decision), decision.advice
    if advice and advice.status not in ("unconfirmed", "untested"):
        yield from filter(None, [reasons.lack_of_margin(run, advice)])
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


def _slope(run: Run, decision: Decision) -> str | None:
    criterion = run.criteria.of(decision)
    if criterion.judged != "cost" or criterion.in_amounts:
        return None
    dataset, p = run.datasets[decision.chosen_on], run.settings.prevalence
    odds = run.say.weighted + " / ".join(map(expected, dataset.totals[::-1]))
    formula, odds = ("(1 − p) / p", f"(1 − {p}) / {p}") if p else ("N / P", odds)
    slope = short(run.cost_line(dataset.name, criterion).slope)
    return (
        f"On {run.say.dataset(dataset.name)}, the slope of that line is alpha × {formula} = "
        f"{criterion.text} × {odds} ≈ {slope}."
    )


def _methods(run: Run, asked: Sequence[Criterion]) -> list[str]:
    """A sentence for each kind of criterion, on which rule it chooses."""
    return list(
        dict.fromkeys(filter(None, (run.say.fill(run.say.wording(c).method, c) for c in asked)))
    )


class _Aims(Section):
    """Some criteria, each with its `Choice`."""

    def __init__(self, run: Run, choices: Sequence[Choice]):
        self.choices, objectives = choices, [choice.objective for choice in choices]
        self.title = sentence(joined([*dict.fromkeys(map(run.say.title, objectives))]))
        self.methods, self.several = _methods(run, objectives), len(run.models) > 1
        self.confidence, self.for_comparison = run.say.confidence, run.reviews_given_rules


class Targets(_Aims):
    """The criteria that put no price on a mistake."""

    id = "targets"


class Costs(_Aims):
    id = "cost"

    def __init__(self, run: Run, choices: Sequence[Choice]):
        super().__init__(run, choices)
        self.prevalence, self.in_amounts = run.settings.prevalence, bool(run.options.amount)
        self.is_beside_a_target = any(rule.for_comparison for rule in run.recommendations)


class Amounts(Section):
    id, title = "amounts", "Amounts"

    def __init__(self, run: Run):
        self.column, self.sampled = quoted(run.options.amount or ""), run.sampled(*run.shown)
        self.table = deployment.amounts(run)


class Zones(Section):
    id, title = "zones", "The three zones"

    def __init__(self, run: Run):
        self.table = zones.zones(run, with_intervals=True)


class Fixed(Section):
    id = "fixed"

    def __init__(self, run: Run, page: PageOne):
        self.title = f"The given {run.terms.thresholds}"
        given = [advice for advice in run.recommendations if advice.source == "given"]
        self.cards = [page.untold(advice) for advice in given]
        self.tables = [*accuracy.of_given(run, run.datasets), accuracy.offered(run, given)]
        reviewed = [advice.points[run.main] for advice in given if advice.zone is None]
        self.confusions = Confusions(run, reviewed) if reviewed else None


class Rules(Section):
    """The brief report's one section on the rules, in place of a section for each criterion."""

    id, title = "rules", "The rules in full"

    def __init__(self, run: Run, page: PageOne):
        self.cards = [page.untold(advice) for advice in run.recommendations]
        decisions = [decision for decision in run.decisions if decision.advice]
        self.tables = [table for decision in decisions for table in accuracy.of_aim(run, decision)]
        self.tables += accuracy.of_given(run, run.shown) if run.options.threshold else []
        self.tables.append(accuracy.offered(run, run.recommendations))
