"""Findings about which model leads, and how surely."""

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._decision.findings.rivalry import is_beaten, reversal, upset
from rocreport._errors import Message, Opt
from rocreport._record.format import Requirement
from rocreport._text.evidence import champion_leads
from rocreport._text.grammar import names, quoted

_RANKED: Need = (
    Message("two models or more, and a criterion that searches, such as ", Opt("min_tpr")),
    lambda run: len(run.models) > 1 and run.decisions,
)
_RANKED_TWICE: Need = (
    "two models or more, one dataset to choose on and another to test on",
    lambda run: _RANKED[1](run) and run.plan.tests_the_choice,
)


@finding(70, "warning", _RANKED_TWICE, caution="always")
def test_favours_other(run: Evidence) -> Findings:
    """A judge would pick another model. A caution only if it clearly prefers the old champion."""
    for d in run.decisions:
        for judged in (run.rankings[name, d.criterion, d.target] for name in d.judges):
            if judged.place(d.model) > 1 and judged.models[0] != run.options.yardstick:
                is_clear = is_beaten(run, judged, d.model)
                near = not is_clear and (judged.models[0] in d.ranking.rivals or bool(d.challenge))
                # Replacing the champion is no safe advice if the test clearly prefers it.
                is_replaced = d.model != run.options.champion == judged.models[0]
                harmless = not (is_clear and is_replaced and d.advice in run.asked)
                text = upset(run, d, judged)
                text += "" if harmless else " Keep the model in use until new cases settle that."
                yield Raised(text, d.model, judged.dataset, d, near, harmless)


@finding(
    34,
    "warning",
    ("a limit against the champion, and an aim", lambda r: r.options.yardstick and r.decisions),
    caution="always",
)
def champion_is_better(run: Evidence) -> Findings:
    """The champion is the yardstick, and clearly beats a challenger under review at the aim."""
    for rule in run.asked if run.options.yardstick else ():
        for d in run.decisions:
            is_its_aim = Requirement(d.criterion, d.target) in rule.requirements
            rankings = (run.rankings[n, d.criterion, d.target] for n in (*d.judges, d.chosen_on))
            lost = [ranking for ranking in rankings if rule.model in ranking.behind_champion]
            if lost and is_its_aim and (d.advice is rule or rule.source == "given"):
                yield Raised(champion_leads(run, lost[0], rule.model), rule.model, lost[0].dataset)


@finding(150, "warning", _RANKED, scope="section")
def ranking_reversal(run: Evidence) -> Findings:
    """The model with the best AUC does not come first under an aim. A note if within noise."""
    for d in run.decisions:
        if (best := run.outranked(d.ranking)) is not None:
            text = reversal(run, d, best)
            yield Raised(text, best, d.chosen_on, d, not is_beaten(run, d.ranking, best))


@finding(170, "info", _RANKED, scope="section")
def no_clear_winner(run: Evidence) -> Findings:
    """The choosing dataset does not show the pick to beat every other model."""
    contested = (d for d in run.decisions if d.ranking.rivals and not run.options.champion)
    for d in (d for d in contested if d.model == d.ranking.models[0]):
        text = (
            f"At {run.say.criterion(d)}, {run.say.dataset(d.chosen_on)} does not show that "
            f"{quoted(d.model)} beats {names(d.ranking.rivals, 'or')} by more than luck."
        )
        yield Raised(text, d.model, d.chosen_on, d)
