"""Clauses that weigh one model against another, shared by the findings and page one."""

from rocreport._lookup import Lookup
from rocreport._record import OperatingPoint, Ranking
from rocreport._wording import REASONS, Words, count, counted, percent


def achieves(words: Words, found: OperatingPoint) -> str:
    """What a rule pays or gains under its own criterion: "needs 2,710 false alarms"."""
    if found.criterion == "alpha":
        return f"costs {words.total_cost(found)}" + " per 100,000 projected cases" * bool(
            found.projection
        )
    if found.criterion == "max_fpr":
        return f"catches {count(found.point.tp)}"
    alarms = counted(found.point.fp, "false alarm")
    return (
        f"must flag every case ({alarms})" if found.point.rule == "flag_all" else f"needs {alarms}"
    )


def why_reversed(ranking: Ranking) -> str:
    """Why the best AUC does not come first."""
    low, high = ranking.leads_from, ranking.leads_to
    if low is None or high is None:
        return "AUC averages over every threshold and the cost depends on one"
    if ranking.criterion == "min_tpr":
        return f"the curves cross at TPR {percent(low or high, [ranking.target])}"
    return f"the curves cross at FPR {percent(high if high < 1 else low, [ranking.target])}"


def how_sure(run: Lookup, words: Words, ranking: Ranking, model: str) -> str:
    """A sentence on whether the leader's advantage over a model is more than noise."""
    comparison = run.versus_leader(ranking, model)
    if run.is_census(ranking.dataset):
        return "The gap is exact, as this is a census."
    if comparison is None:
        return "The gap was not tested, as the models' cases cannot be matched."
    if comparison.p_adjusted is None:
        reason = REASONS.get(comparison.difference.reason or "", "no test applies")
        return f"The gap could not be tested ({reason})."
    side = "within" if model in ranking.rivals else "beyond"
    return f"The gap is {side} sampling noise (adjusted {words.p(comparison.p_adjusted)})."
