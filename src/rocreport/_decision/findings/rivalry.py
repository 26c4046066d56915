"""Whether one model is shown to beat another, and the findings' sentences about that."""

from math import comb

from rocreport._record.format import Ranking
from rocreport._record.lookup import Lookup
from rocreport._record.reported import Decision
from rocreport._stats.inference.significance import holm
from rocreport._text.evidence import UNFIT, crossing_at
from rocreport._text.grammar import REASONS, quoted
from rocreport._text.run import Run

_GAPS = {"fpr": "false alarms", "tpr": "cases caught", "cost": "cost"}


def is_beaten(run: Lookup, ranking: Ranking, model: str) -> bool:
    """Whether a ranking's leader is shown to beat this model."""
    p = None if model in ranking.unfit else _adjusted_p(run, ranking, model)
    return model not in ranking.rivals and (p is None or p < run.significance)


def _adjusted_p(run: Lookup, ranking: Ranking, model: str) -> float | None:
    """The p-value of a model against a ranking's leader, with Holm's adjustment.

    If the ranking is a judge's, the adjustment counts the pairs of models on every judge.
    """
    if (own := run.rechosen(ranking, ranking.models[0], model)) is None:
        return None
    judges = run.plan.judges_of(run.plan.choosers[0])
    names = judges if ranking.dataset in judges else [ranking.dataset]
    family = [c for n in names for c in run.comparisons(n, own.criterion, own.target, n)]
    tests = sum(map(run.sampled, names)) * comb(len(run.models), 2)
    return holm([c.p for c in family], tests)[family.index(own)]


def reversal(run: Run, decision: Decision, best_auc: str) -> str:
    """Say that the model with the best AUC does not come first, why, and how sure that is."""
    ranking = decision.ranking
    leader, name = ranking.models[0], ranking.dataset
    tests = (c.p_adjusted for c in run.comparisons(name) if {c.a, c.b} == {leader, best_auc})
    noise = ", a gap that could be luck" if any(p and p >= run.significance for p in tests) else ""
    best, own = (run.say.auc(run.auc(name, model)) for model in (best_auc, leader))
    margin = "" if ranking.working_target in (None, ranking.target) else " with a margin"
    opening = (
        f"On {run.say.dataset(name)}, {quoted(best_auc)} has the highest AUC ({best} against {own}"
        f"{noise}), but at {run.say.criterion(ranking)}{margin} it"
    )
    if best_auc in ranking.unfit:
        return f"{opening} {UNFIT}, and {quoted(leader)} does not."
    return (
        f"{opening} {_shortfall(run, decision, best_auc)}. The reason is that "
        f"{_why(run, ranking)}. {_how_sure(run, ranking, best_auc)}"
    )


def upset(run: Run, decision: Decision, ranking: Ranking) -> str:
    """Say that a judging dataset would have picked another model."""
    judge, pick = run.say.dataset(ranking.dataset), decision.model
    why = (
        f"There {quoted(pick)} {UNFIT}." if pick in ranking.unfit else _how_sure(run, ranking, pick)
    )
    return (
        f"{quoted(pick)} was picked on {run.say.dataset(decision.chosen_on)}, but at "
        f"{run.say.criterion(decision)} {judge} favours another model. If the "
        f"{run.terms.thresholds} had been chosen there, {quoted(ranking.models[0])} would come "
        f"first. {why}"
    )


def _how_sure(run: Run, ranking: Ranking, model: str) -> str:
    """Say whether the leader's advantage over a model is more than noise."""
    comparison = run.rechosen(ranking, ranking.models[0], model)
    criterion = run.criteria.of(ranking)
    gap = f"That gap in {'the index' if criterion.judged == 'index' else _GAPS[criterion.metric]}"
    if not run.sampled(ranking.dataset):
        return f"{gap} is exact, as this is a census."
    # A rule that flags every case or none is behind any other, whatever the intervals say.
    is_a_rule = run.rule_in(ranking, model).point.threshold is not None
    is_untested = comparison is None or comparison.p_adjusted is None
    if is_untested and is_a_rule and model not in ranking.rivals:
        return f"{gap} is too large to be luck, as the two models' intervals do not overlap."
    if comparison is None:
        return f"{gap} was not tested, as the models' cases cannot be matched."
    if (p := _adjusted_p(run, ranking, model)) is None:
        reason = REASONS.get(comparison.difference.reason or "", "no test applies")
        return f"{gap} could not be tested: {reason}."
    size = "too large" if is_beaten(run, ranking, model) else "small enough"
    return f"{gap} is {size} to be luck ({run.say.p(p)})."


def _shortfall(run: Run, decision: Decision, model: str) -> str:
    """A model against the leader: "needs 2,710 false alarms where “boosted” needs 1,820"."""
    ranking = decision.ranking
    behind, ahead = (decision.rule(ranking.dataset, each) for each in (model, ranking.models[0]))
    leader = quoted(ahead.model)
    if (criterion := run.criteria.of(ranking)).judged == "index":
        less, more = (
            run.say.value(run.quantity(criterion, p).value, "index") for p in (behind, ahead)
        )
        return f"has an index of {less} where {leader} has {more}"
    if behind.cost is not None:
        unit = " per 100,000 projected cases" if behind.projection else ""
        unit = unit or (
            " in weighted misses" if run.say.weighted and not criterion.in_amounts else ""
        )
        more, less = map(run.say.total_cost, (behind, ahead))
        return f"costs {more}{unit} where {leader} costs {less}"
    if run.criteria.of(ranking).metric == "tpr":
        fewer, more = (run.say.amount(p.point.totals.tp) for p in (behind, ahead))
        return f"catches {fewer} where {leader} catches {more}"
    alarms = run.say.amount(behind.point.totals.fp, "false alarm")
    needs = "must flag every case ({})" if behind.point.rule == "flag_all" else "needs {}"
    return f"{needs.format(alarms)} where {leader} needs {run.say.amount(ahead.point.totals.fp)}"


def _why(run: Run, ranking: Ranking) -> str:
    if run.criteria.of(ranking).in_amounts:
        return f"AUC counts every {run.terms.miss} alike, and the cost goes by its amount"
    if (crossing := run.crossing(ranking)) is not None:
        where = f"{run.say.quantity(crossing.metric)} {crossing_at(ranking, crossing.rate)}"
        return f"on these cases the curves cross at {where}"
    if ranking.leads_from is not None:
        return f"its AUC gets half credit for tied scores, which no {run.terms.threshold} can split"
    what = "the cost" if run.criteria.of(ranking).judged == "cost" else "this criterion"
    return f"AUC averages over every {run.terms.threshold} and {what} depends on one"
