"""Sentences that say why a rule has its model."""

from collections.abc import Iterator

from rocreport._record.format import Ranking, Recommendation
from rocreport._record.lookup import Decision
from rocreport._text.grammar import VERDICTS, joined, names, quoted, rule
from rocreport._text.run import Run

_MOST_CONTESTS = 3


def difference_in(run: Run, metric: str) -> str:
    """A column's name for what two models differ in, each at its best rule for a criterion."""
    return {
        "auc": "AUC",
        "fpr": f"{run.terms.fpr} needed, points",
        "tpr": f"{run.terms.tpr} reached, points",
        "cost": "lowest cost per case",
    }[metric]


def standing(run: Run, advice: Recommendation) -> Iterator[str]:
    """How a rule's model stands among the others, where its place is not plain."""
    is_kept = advice.source == "given" and advice.model == run.options.champion
    asked = {run.criteria.of(requirement) for requirement in advice.requirements if is_kept}
    contests = [
        d
        for d in run.decisions
        if d.challenge and d.model == d.challenge.winner == advice.model
        if run.advice_for(d) is advice or run.criteria.of(d) in asked
    ]
    for decision in contests[:_MOST_CONTESTS]:
        yield _contest(run, decision, advice.status == "rejected")
    if contests and advice.model != run.options.champion:
        yield from _replaced_rules(run, advice)
    choice = run.decision_of(advice)
    if (
        advice.zone == "low"
        and advice.chosen_on
        and len(run.models) > 1
        and not run.options.champion
    ):
        yield f"On {run.say.dataset(advice.chosen_on)}, no other model has a smaller middle zone."
    elif choice and not contests and advice.threshold is not None and not run.options.zones:
        yield from _place(run, advice, choice.ranking)


def _place(run: Run, advice: Recommendation, ranking: Ranking) -> Iterator[str]:
    where = run.say.dataset(ranking.dataset)
    if advice.model != ranking.models[0]:
        yield (
            f"On {where}, {quoted(ranking.models[0])} does better at {run.say.aim(advice)} alone, "
            "but not within the other limits."
        )
    elif tied := [model for model in advice.rivals if ranking.place(model) == 1]:
        yield f"On {where} it ties with {names(tied, most=3)}, so it is not the only choice."
    elif advice.rivals:
        rivals = names(advice.rivals, most=3)
        tests = (run.versus_leader(ranking, model) for model in advice.rivals)
        if all(test and test.p is not None for test in tests):
            yield f"Its lead over {rivals} on {where} is small enough to be luck."
        else:
            yield f"Its lead over {rivals} on {where} could not be tested."


def _contest(run: Run, decision: Decision, is_rejected: bool) -> str:
    """Whether the champion should stay, and how its challenger does against it."""
    challenge = decision.challenge
    assert challenge is not None
    champion, challenger = quoted(challenge.champion), quoted(challenge.challenger)
    where = run.say.dataset(decision.chosen_on)
    p = "" if challenge.p_adjusted is None else f" ({run.say.p(challenge.p_adjusted)})"
    if challenge.replaced:
        text = f"On {where} it clearly beats the champion, {champion}{p}"
        text += "." if is_rejected else ", so we recommend it instead."
    else:
        text = f"On {where}, {challenger} does not clearly beat the champion{p}"
        text += "." if is_rejected else f", so we recommend keeping {champion}."
    gaps = []
    for name in (decision.judges or [decision.chosen_on])[:_MOST_CONTESTS]:
        ranking = run.ranking(name, decision)
        if run.rechosen(ranking, challenge.challenger, challenge.champion) is None:
            return f"{text} The models' cases cannot be matched, so no difference is tested."
        gap = _gap(run, ranking, challenge.challenger, challenge.champion)
        gaps.append(f"{gap} on {run.say.dataset(name)}")
    best = f"With the best {run.terms.threshold} for each"
    return f"{text} {best}, {challenger} {joined(gaps)}."


def _gap(run: Run, ranking: Ranking, model: str, other: str) -> str:
    """What one model's best rule does beside another's: "raises 12 fewer false alarms"."""
    criterion, say = run.criteria.of(ranking), run.say
    own, others = (run.optimum(ranking, each) for each in (model, other))
    if criterion.metric == "cost":
        costs = [say.total_cost(each, criterion) for each in (own, others)]
        if criterion.judged == "index":
            costs = [say.value(each.point.tpr - each.point.fpr, "index") for each in (own, others)]
            return f"has an index of {costs[0]} against {costs[1]}"
        return f"costs {costs[0]} against {costs[1]}"
    cell = "fp" if criterion.metric == "fpr" else "tp"
    gap = getattr(own.point.totals, cell) - getattr(others.point.totals, cell)
    verb, noun = ("raises", run.terms.alarm) if cell == "fp" else ("catches", "case")
    if gap == 0:
        return f"{verb} just as many {noun}s"
    return f"{verb} {say.amount(abs(gap), ('more ' if gap > 0 else 'fewer ') + noun)}"


def _replaced_rules(run: Run, advice: Recommendation) -> Iterator[str]:
    """Whether the rule in use still holds, although another model is recommended."""
    criterion = run.criteria.of(advice)
    given = [p for p in run.fixed(run.main) if p.model == run.options.champion]
    for point in given if run.plan.tests_the_choice else ():
        for own in (t for t in point.target_verdicts if run.criteria.of(t) == criterion):
            value = f" ({run.say.rate(run.quantity(criterion, point), criterion.judged)})"
            yield (
                f"For the champion's own rule, {rule(point.point, run.say.score)}, the result on "
                f"{run.say.dataset(run.main)} is “{VERDICTS[own.verdict]}”"
                f"{'' if criterion.judged == 'cost' else value}."
            )


def reversal(run: Run, decision: Decision) -> tuple[str, str] | None:
    """A claim and its reason, if the model with the highest AUC loses under a criterion."""
    ranking, leader = decision.ranking, decision.ranking.models[0]
    if (best := run.outranked(ranking)) is None or run.optimum(ranking).point.threshold is None:
        return None
    criterion = run.criteria.of(decision)
    purpose = run.say.fill(run.say.wording(criterion).purpose, criterion)
    is_not = "may not be" if best in ranking.rivals else "is not"
    lead = {
        "fpr": f"raises fewer {run.terms.alarm}s at this target",
        "tpr": "catches more at this target",
        "cost": "has the cheaper rule" if criterion.judged == "cost" else "has the higher index",
    }[criterion.metric]
    reason = (
        f"AUC averages over all {run.terms.thresholds}, but a rule uses only one. On "
        f"{run.say.dataset(ranking.dataset)}, {quoted(best)} has the highest AUC, yet "
        f"{quoted(leader)} {lead}."
    )
    return f"The model with the highest AUC {is_not} the best for {purpose}.", reason
