"""Sentences that weigh one model against another, shared by the findings and page one."""

from rocreport._lookup import Decision, Lookup
from rocreport._record import Ranking
from rocreport._wording import REASONS, Words, count, counted, percent, quoted

_GAPS = {"min_tpr": "false alarms", "max_fpr": "cases caught", "alpha": "cost"}


def reversal(run: Lookup, words: Words, ranking: Ranking, best_auc: str) -> str:
    """That the model with the best AUC does not come first, why, and how surely."""
    leader, name = ranking.models[0], ranking.dataset
    tests = (c.p_adjusted for c in run.comparisons(name) if {c.a, c.b} == {leader, best_auc})
    noise = ", within noise" * any(p is not None and p >= run.significance for p in tests)
    return (
        f"On {words.dataset(name)}, {quoted(best_auc)} has the highest AUC "
        f"({words.auc(run.auc(name, best_auc))} against {words.auc(run.auc(name, leader))}{noise})"
        f", but at {words.criterion(ranking.criterion, ranking.target)} it "
        f"{_shortfall(run, words, ranking, best_auc)}, because {_why(ranking)}. "
        f"{how_sure(run, words, ranking, best_auc)}"
    )


def upset(run: Lookup, words: Words, decision: Decision, ranking: Ranking) -> str:
    """That a judging dataset prefers another model than the one picked."""
    return (
        f"{quoted(decision.model)} was picked on {words.dataset(decision.chosen_on)}, but at "
        f"{words.criterion(decision.criterion, decision.target)} {words.dataset(ranking.dataset)} "
        f"favours another model. With thresholds chosen on {words.dataset(ranking.dataset)} "
        f"itself, {quoted(decision.model)} {_shortfall(run, words, ranking, decision.model)}. "
        f"{how_sure(run, words, ranking, decision.model)}"
    )


def how_sure(run: Lookup, words: Words, ranking: Ranking, model: str) -> str:
    """Whether the leader's advantage over a model is more than noise."""
    comparison = run.versus_leader(ranking, model)
    gap = f"That gap in {_GAPS[ranking.criterion]}"
    if run.is_census(ranking.dataset):
        return f"{gap} is exact, as this is a census."
    if (comparison is None or comparison.p_adjusted is None) and model not in ranking.rivals:
        return f"{gap} is beyond sampling noise, as the two models' intervals do not overlap."
    if comparison is None:
        return f"{gap} was not tested, as the models' cases cannot be matched."
    if comparison.p_adjusted is None:
        reason = REASONS.get(comparison.difference.reason or "", "no test applies")
        return f"{gap} could not be tested: {reason}."
    side = "within" if model in ranking.rivals else "beyond"
    return f"{gap} is {side} sampling noise (adjusted {words.p(comparison.p_adjusted)})."


def _shortfall(run: Lookup, words: Words, ranking: Ranking, model: str) -> str:
    """A model against the leader: "needs 2,710 false alarms where “boosted” needs 1,820"."""
    behind, ahead = run.own(ranking, model), run.own(ranking)
    leader = quoted(ahead.model)
    if ranking.criterion == "alpha":
        unit = " per 100,000 projected cases" if behind.projection else ""
        return (
            f"costs {words.total_cost(behind)}{unit} where {leader} costs {words.total_cost(ahead)}"
        )
    if ranking.criterion == "max_fpr":
        return f"catches {count(behind.point.tp)} where {leader} catches {count(ahead.point.tp)}"
    alarms = counted(behind.point.fp, "false alarm")
    needs = (
        f"must flag every case ({alarms})" if behind.point.rule == "flag_all" else f"needs {alarms}"
    )
    return f"{needs} where {leader} needs {count(ahead.point.fp)}"


def _why(ranking: Ranking) -> str:
    low, high = ranking.leads_from, ranking.leads_to
    if low is None or high is None:
        return "AUC averages over every threshold and the cost depends on one"
    if ranking.criterion == "min_tpr":
        crossing = low if low > 0 else high if high < 1 else None
    else:
        crossing = high if high < 1 else low if low > 0 else None
    if crossing is None:
        return "its AUC gets half credit for tied scores, which no threshold can split"
    rate = "TPR" if ranking.criterion == "min_tpr" else "FPR"
    return f"the curves cross at {rate} {percent(crossing, [ranking.target])}"
