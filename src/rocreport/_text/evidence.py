"""Sentences that weigh one model against another, shared by the findings and page one."""

from rocreport._errors import counted
from rocreport._record.format import Ranking
from rocreport._record.lookup import Decision
from rocreport._text.grammar import REASONS, count, percent, quoted
from rocreport._text.review import Review

_GAPS = {"fpr": "false alarms", "tpr": "cases caught", "cost": "cost"}


def reversal(run: Review, ranking: Ranking, best_auc: str) -> str:
    """That the model with the best AUC does not come first, why, and how surely."""
    leader, name = ranking.models[0], ranking.dataset
    tests = (c.p_adjusted for c in run.comparisons(name) if {c.a, c.b} == {leader, best_auc})
    noise = ", within noise" if any(p and p >= run.significance for p in tests) else ""
    best, own = (run.say.auc(run.auc(name, model)) for model in (best_auc, leader))
    return (
        f"On {run.say.dataset(name)}, {quoted(best_auc)} has the highest AUC ({best} against {own}"
        f"{noise}), but at {run.say.criterion(ranking)} it "
        f"{_shortfall(run, ranking, best_auc)}, because {_why(run, ranking)}. "
        f"{how_sure(run, ranking, best_auc)}"
    )


def upset(run: Review, decision: Decision, ranking: Ranking) -> str:
    """That a judging dataset prefers another model than the one picked."""
    return (
        f"{quoted(decision.model)} was picked on {run.say.dataset(decision.chosen_on)}, but at "
        f"{run.say.criterion(decision)} {run.say.dataset(ranking.dataset)} "
        f"favours another model. With thresholds chosen on {run.say.dataset(ranking.dataset)} "
        f"itself, {quoted(decision.model)} {_shortfall(run, ranking, decision.model)}. "
        f"{how_sure(run, ranking, decision.model)}"
    )


def how_sure(run: Review, ranking: Ranking, model: str) -> str:
    """Whether the leader's advantage over a model is more than noise."""
    comparison = run.versus_leader(ranking, model)
    gap = f"That gap in {_GAPS[run.criterion(ranking).metric]}"
    if not run.sampled(ranking.dataset):
        return f"{gap} is exact, as this is a census."
    if (comparison is None or comparison.p_adjusted is None) and model not in ranking.rivals:
        return f"{gap} is beyond sampling noise, as the two models' intervals do not overlap."
    if comparison is None:
        return f"{gap} was not tested, as the models' cases cannot be matched."
    if comparison.p_adjusted is None:
        reason = REASONS.get(comparison.difference.reason or "", "no test applies")
        return f"{gap} could not be tested: {reason}."
    side = "within" if model in ranking.rivals else "beyond"
    return f"{gap} is {side} sampling noise (adjusted {run.say.p(comparison.p_adjusted)})."


def _shortfall(run: Review, ranking: Ranking, model: str) -> str:
    """A model against the leader: "needs 2,710 false alarms where “boosted” needs 1,820"."""
    behind, ahead = run.own(ranking, model), run.own(ranking)
    leader = quoted(ahead.model)
    if behind.cost is not None:
        unit = " per 100,000 projected cases" if behind.projection else ""
        more, less = map(run.say.total_cost, (behind, ahead))
        return f"costs {more}{unit} where {leader} costs {less}"
    if run.criterion(ranking).metric == "tpr":
        return f"catches {count(behind.point.tp)} where {leader} catches {count(ahead.point.tp)}"
    alarms = counted(behind.point.fp, "false alarm")
    needs = "must flag every case ({})" if behind.point.rule == "flag_all" else "needs {}"
    return f"{needs.format(alarms)} where {leader} needs {count(ahead.point.fp)}"


def _why(run: Review, ranking: Ranking) -> str:
    low, high = ranking.leads_from, ranking.leads_to
    if low is None or high is None:
        return "AUC averages over every threshold and the cost depends on one"
    rate = run.criterion(ranking).judged
    if rate == "tpr":
        crossing = low if low > 0 else high if high < 1 else None
    else:
        crossing = high if high < 1 else low if low > 0 else None
    if crossing is None:
        return "its AUC gets half credit for tied scores, which no threshold can split"
    return f"the curves cross at {rate.upper()} {percent(crossing, [ranking.target])}"
