"""Sentences that say why a rule has its model."""

from collections.abc import Iterator

from rocreport._options.criteria import Criterion
from rocreport._record.format import Ranking, Requirement
from rocreport._record.reported import Crossing, Decision, ReportedRule
from rocreport._text.grammar import names, percent, quoted
from rocreport._text.reasons import two_rates
from rocreport._text.run import Run

_MOST_CONTESTS = 3
#: What is said of a model that is passed over.
UNFIT = "misses a required limit or its margin"


def standing(run: Run, advice: ReportedRule) -> Iterator[str]:
    """How a rule's model stands among the others, where its place is not plain."""
    is_kept = advice.source == "given" and advice.model == run.options.champion
    asked = {run.criteria.of(requirement) for requirement in advice.requirements if is_kept}
    contests = [
        d
        for d in run.decisions
        if d.challenge and d.model == d.challenge.winner == advice.model
        if d.advice is advice or run.criteria.of(d) in asked
    ]
    for decision in contests[:_MOST_CONTESTS]:
        if not (champion_stays(run) and advice.is_asked):
            yield _contest(run, decision, advice.status == "rejected")
    if contests and advice.model != run.options.champion:
        yield from _replaced_rules(run, advice)
    yield from _rule_in_use(run, advice)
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


def _rule_in_use(run: Run, advice: ReportedRule) -> Iterator[str]:
    """Both rates of the champion's given rule, where that is the yardstick."""
    own = [point for point in run.fixed(run.main) if point.model == run.options.yardstick]
    if len(own) == 1 and advice.threshold is not None:
        yield (
            f"The model in use, {quoted(own[0].model)} at {run.say.rule(own[0].point)}, "
            f"{two_rates(run, own[0].tpr, own[0].fpr)} on {run.say.dataset(run.main)}."
        )


def _place(run: Run, advice: ReportedRule, ranking: Ranking) -> Iterator[str]:
    where, yardstick = run.say.dataset(ranking.dataset), run.options.yardstick
    leader = next(model for model in ranking.models if model != yardstick)
    rivals = [model for model in advice.rivals if model != yardstick]
    unfit = [model for model in ranking.unfit if model not in (advice.model, yardstick)]
    if unfit and leader not in ranking.unfit:
        each = "" if len(unfit) == 1 else "each of "
        yield f"On {where}, {each}{names(unfit, most=3)} {UNFIT}, and is passed over."
    if advice.model != leader and run.record.membership and run.record.membership.model:
        yield f"On {where}, {quoted(leader)} does better here, but one model must serve them all."
    elif advice.model != leader:
        yield (
            f"On {where}, {quoted(leader)} does better at {run.say.aim(advice)} alone, "
            "but not within the other limits."
        )
    elif tied := [model for model in rivals if ranking.place(model) == ranking.place(leader)]:
        yield f"On {where} it ties with {names(tied, most=3)}, so it is not the only choice."
    elif rivals:
        others, tests = names(rivals, most=3), (run.rechosen(ranking, leader, m) for m in rivals)
        among = " of the challengers" if yardstick else ""
        if all(test and test.p is not None for test in tests):
            yield (
                f"It does best{among} at this aim on {where}, but its lead over {others} could "
                "be luck."
            )
        else:
            yield f"Its lead over {others} on {where} could not be tested."


def champion_stays(run: Run) -> str | None:
    """That the best challenger is not to be deployed, if the champion wins every asked aim."""
    asked = {requirement for advice in run.asked for requirement in advice.requirements}
    contests = [d for d in run.decisions if Requirement(d.criterion, d.target) in asked]
    is_alone = {advice.model for advice in run.asked} == {run.options.champion}
    if not (
        is_alone and contests and all(d.challenge and not d.challenge.replaced for d in contests)
    ):
        return None
    challenge = contests[0].challenge
    assert challenge is not None
    whom = quoted(challenge.challenger)
    whom = f"the challenger {whom}" if len(run.models) == 2 else f"any challenger, not even {whom}"
    return f"Do not deploy {whom}. {_not_better(run, contests[0], 'it')}"


def _not_better(run: Run, decision: Decision, subject: str) -> str:
    challenge = decision.challenge
    assert challenge is not None
    is_worse = challenge.challenger in decision.ranking.behind_champion
    text = (
        f"On {run.say.dataset(decision.chosen_on)}, {subject} is "
        f"{'clearly worse' if is_worse else 'not clearly better'} than "
        f"{quoted(challenge.champion)}, the model in use, for {run.say.aim(decision)}."
    )
    if run.rechosen(decision.ranking, challenge.challenger, challenge.champion) is None:
        text += " The models' cases cannot be matched, so no difference is tested."
    return text


def champion_leads(run: Run, ranking: Ranking, model: str) -> str:
    """That the champion clearly beats a challenger at an aim, and what to do about it."""
    champion, criterion = quoted(run.options.champion or ""), run.criteria.of(ranking)
    return (
        f"On {run.say.dataset(ranking.dataset)}, at {run.say.label(criterion)}, the model in use, "
        f"{champion}, clearly {_lead(run, criterion)} than {quoted(model)}. Keep {champion}, "
        "unless that is a price that you accept."
    )


def _contest(run: Run, decision: Decision, is_rejected: bool) -> str:
    """Whether the champion should stay."""
    challenge = decision.challenge
    assert challenge is not None
    champion, challenger = quoted(challenge.champion), quoted(challenge.challenger)
    where, lead = run.say.dataset(decision.chosen_on), _lead(run, run.criteria.of(decision))
    if challenge.replaced:
        text = f"On {where} it clearly {lead} than {champion}, the model in use"
        if challenge.champion in decision.ranking.unfit:
            text = f"On {where}, the model in use, {champion}, {UNFIT}. This one does not"
        elif decision.rule(decision.chosen_on, challenge.champion).point.threshold is None:
            text = f"On {where}, the model in use, {champion}, has no usable rule. This one has"
        is_doubted = run.record.verdict and run.record.verdict.result in ("caution", "fail")
        return text + ("." if is_rejected or is_doubted else ", so we recommend it instead.")
    keep = "" if is_rejected else f" So we recommend keeping {champion}."
    return _not_better(run, decision, challenger) + keep


def _lead(run: Run, criterion: Criterion) -> str:
    """What the better model does under a criterion."""
    return {
        "fpr": f"raises fewer {run.terms.alarm}s",
        "tpr": "catches more",
        "cost": "costs less" if criterion.judged == "cost" else "has a higher index",
    }[criterion.metric]


def _replaced_rules(run: Run, advice: ReportedRule) -> Iterator[str]:
    """Whether the rule in use still holds, although another model is recommended."""
    criterion = run.criteria.of(advice)
    given = [p for p in run.fixed(run.main) if p.model == run.options.champion]
    outcomes = {
        "met": "still meets the target" + (", so keep it" if advice.status == "rejected" else ""),
        "inconclusive": "is too close to the target to be sure that it still meets it",
        "not_met": "no longer meets the target",
    }
    for point in given if run.plan.tests_the_choice else ():
        targets = (check for check in run.checks_on(point) if check.criterion)
        for own in (check for check in targets if run.criteria.checked_by(check) == criterion):
            yield (
                f"On {run.say.dataset(run.main)}, the rule in use, at {run.say.rule(point.point)}, "
                f"{outcomes[own.verdict]}."
            )


def _told_ranking(run: Run, decision: Decision) -> Ranking:
    """The ranking by which page one explains a reversal.

    That is the one on the dataset that it draws, if that shows the same, and else the chooser's.
    """
    own = decision.ranking
    drawn = run.rankings.get((run.main, own.criterion, own.target), own)
    is_alike = (run.outranked(drawn), drawn.models[0]) == (run.outranked(own), own.models[0])
    is_plain = run.crossing(drawn) is not None or run.crossing(own) is None
    return (
        drawn
        if run.outranked(own) is None or (is_alike and is_plain and drawn.unfit == own.unfit)
        else own
    )


def reversal(run: Run, decision: Decision) -> tuple[str, str] | None:
    """A claim and its reason, if the model with the highest AUC loses under a criterion."""
    leader, best = decision.ranking.models[0], run.outranked(decision.ranking)
    if best is None or decision.rule(decision.chosen_on, leader).point.threshold is None:
        return None
    criterion, ranking = run.criteria.of(decision), _told_ranking(run, decision)
    purpose = run.say.fill(run.say.wording(criterion).purpose, criterion)
    is_not = "may not be" if best in decision.ranking.rivals else "is not"
    has = f"{quoted(best)} has the highest AUC on {run.say.dataset(ranking.dataset)}"
    reason = (
        f"AUC rates a model over all {run.terms.thresholds}, but you will use only one. {has}, "
        f"yet at this aim {quoted(leader)} {_lead(run, criterion)}."
    )
    if best in ranking.unfit:
        reason = f"{has}, but {UNFIT}."
    elif criterion.in_amounts:
        reason = _by_amounts(run, decision, best, has) or reason
    elif (crossing := run.crossing(ranking)) is not None:
        reason = f"{has}, but {_crossing(run, ranking, best, crossing)}"
    if run.rule_in(ranking, best).point.rule == "flag_all" and best not in ranking.unfit:
        reason += f" For this aim, {quoted(best)} would have to flag every case."
    elif best in decision.ranking.rivals and run.is_a_comparison:
        reason += " That lead could be luck."
    return f"The model with the highest AUC {is_not} the best for {purpose}.", reason


def _by_amounts(run: Run, decision: Decision, best: str, has: str) -> str | None:
    """That the leader catches more of the value, if it does."""
    leader, name = decision.ranking.models[0], decision.shown_on
    ours, theirs = (decision.rule(name, m).estimate("amount_caught").value for m in (leader, best))
    if (ours or 0) <= (theirs or 0):
        return None
    return (
        f"{has}, but AUC counts every {run.terms.miss} alike, and here a {run.terms.miss} costs "
        "its "
        f"amount. On {run.say.dataset(name)}, {quoted(leader)} catches {percent(ours)} of the "
        f"value, and {quoted(best)} only {percent(theirs)}."
    )


def crossing_at(ranking: Ranking, rate: float) -> str:
    """A rate at which curves cross, with enough digits to show on which side of a target."""
    is_a_rate = ranking.criterion in ("min_tpr", "max_fpr")
    return percent(rate, [ranking.working_target or ranking.target] if is_a_rate else [])


def _crossing(run: Run, ranking: Ranking, best: str, crossing: Crossing) -> str:
    """Where the curve with the best AUC is overtaken, and who leads on each side."""
    leader, alarms = quoted(ranking.models[0]), f"{run.terms.alarm}s"
    if crossing.metric == "tpr":
        behind, ahead = ("less", "more") if crossing.leads_above else ("more", "less")
        near, far, lead = (
            f"To catch slightly {behind}",
            f"To catch {ahead}",
            f"raises fewer {alarms}",
        )
        unit = run.terms.tpr if run.options.audience == "clinical" else "caught"
    else:
        behind, ahead = ("fewer", "more") if crossing.leads_above else ("more", "fewer")
        near, far, lead = f"With slightly {behind} {alarms}", f"With {ahead}", "catches more"
        unit = alarms
    return (
        f"its curve crosses that of {leader} at {crossing_at(ranking, crossing.rate)} {unit}. "
        f"{near} than that, {quoted(best)} does at least as well. {far}, as here, {leader} {lead}."
    )


def comparison(run: Run) -> tuple[str, str]:
    """A claim and its reason that open a report in which no criterion reverses the order of AUC."""
    best, where = run.by_auc(run.main)[0], run.say.dataset(run.main)
    auc = run.say.auc(run.auc(run.main, best))
    if len(run.models) == 1:
        reason = (
            f"Its curve shows how much each {run.terms.threshold} catches, and how many "
            f"{run.terms.alarm}s that takes."
        )
        return f"On {where}, {quoted(best)} has an AUC of {auc}.", reason
    tied = [model for model in run.by_auc(run.main) if run.auc_rank(run.main, model) == 1]
    claim = f"On {where}, {names(tied)} {'share' if tied[1:] else 'has'} the highest AUC, {auc}."
    return claim, (
        f"AUC rates a model over all {run.terms.thresholds}. You will use only one, so compare the "
        "curves where you would set it."
    )
