"""Sentences that weigh one model against another, shared by the findings and page one."""

from collections.abc import Sequence
from math import floor

from rocreport._record.format import Judged, Ranking, Recommendation
from rocreport._record.lookup import Decision
from rocreport._text.grammar import REASONS, count, joined, percent, quoted, sentence
from rocreport._text.review import Review

DIFFERENCES = {
    "fpr": "FPR needed, points",
    "tpr": "TPR reached, points",
    "cost": "lowest cost per case",
}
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


def brief_reversal(run: Review, ranking: Ranking, best_auc: str) -> str:
    """The same for page one, where the gap is clear."""
    behind, ahead = run.own(ranking, best_auc), run.own(ranking)
    best, own = (run.say.auc(run.auc(ranking.dataset, p.model)) for p in (behind, ahead))
    worse, better = behind.point.totals, ahead.point.totals
    gap = {
        "fpr": f"needs {run.say.amount(worse.fp - better.fp, 'more false alarm')}",
        "tpr": f"catches {run.say.amount(better.tp - worse.tp)} fewer",
        "cost": "costs more",
    }[run.criterion(ranking).metric]
    return (
        f"On {run.say.dataset(ranking.dataset)}, {quoted(best_auc)} has the higher AUC ({best} "
        f"against {own}) but {gap} here."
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
    if (p := run.adjusted_p(ranking, model)) is None:
        reason = REASONS.get(comparison.difference.reason or "", "no test applies")
        return f"{gap} could not be tested: {reason}."
    side = "beyond" if run.beaten(ranking, model) else "within"
    return f"{gap} is {side} sampling noise (adjusted {run.say.p(p)})."


def _shortfall(run: Review, ranking: Ranking, model: str) -> str:
    """A model against the leader: "needs 2,710 false alarms where “boosted” needs 1,820"."""
    behind, ahead = run.own(ranking, model), run.own(ranking)
    leader = quoted(ahead.model)
    if (criterion := run.criterion(ranking)).judged == "index":
        less, more = (
            run.say.value(run.judgement(criterion, p).estimate.value, "index")
            for p in (behind, ahead)
        )
        return f"has an index of {less} where {leader} has {more}"
    if behind.cost is not None:
        unit = " per 100,000 projected cases" if behind.projection else ""
        unit = unit or (" in weighted misses" if run.say.weighted else "")
        more, less = map(run.say.total_cost, (behind, ahead))
        return f"costs {more}{unit} where {leader} costs {less}"
    if run.criterion(ranking).metric == "tpr":
        fewer, more = (run.say.amount(p.point.totals.tp) for p in (behind, ahead))
        return f"catches {fewer} where {leader} catches {more}"
    alarms = run.say.amount(behind.point.totals.fp, "false alarm")
    needs = "must flag every case ({})" if behind.point.rule == "flag_all" else "needs {}"
    return f"{needs.format(alarms)} where {leader} needs {run.say.amount(ahead.point.totals.fp)}"


def _why(run: Review, ranking: Ranking) -> str:
    low, high = ranking.leads_from, ranking.leads_to
    if low is None or high is None:
        what = "the cost" if run.criterion(ranking).is_cost else "this criterion"
        return f"AUC averages over every threshold and {what} depends on one"
    rate = run.criterion(ranking).judged
    if rate == "tpr":
        crossing = low if low > 0 else high if high < 1 else None
    else:
        crossing = high if high < 1 else low if low > 0 else None
    if crossing is None:
        return "its AUC gets half credit for tied scores, which no threshold can split"
    return f"the curves cross at {rate.upper()} {percent(crossing, [ranking.target])}"


def lack_of_assurance(run: Review, decision: Decision) -> str:
    """Why a target has no assured threshold."""
    dataset, models = run.datasets[decision.chosen_on], len(run.models)
    level = run.designs[dataset.name].among(models).confidence
    needed, side = run.criterion(decision).cases_to_assure(level)
    cases, held = ("positives", "negatives")[side], floor(dataset.effective[side])
    cases = f"effective {cases}" if dataset.effective_positives else cases
    if needed is None:
        what = "no future negative is flagged" if side else "every future positive is caught"
        return f"no sample can assure that {what}"
    if dataset.role == "train":
        return f"it needs {needed:,} {cases} that the model was not fitted on, as a validation set"
    among = f" when picking among {models} models" if models > 1 else ""
    return (
        f"it needs {needed:,} {cases}{among}, and {run.say.dataset(dataset.name)} has {count(held)}"
    )


def outcome(run: Review, advice: Recommendation, judges: Sequence[Judged]) -> str:
    """Which requirements these judges fail or leave open. They share one verdict."""
    verdict = judges[0].verdict
    asked = {run.criterion(t): t for j in judges for t in j.target_verdicts if t.verdict == verdict}
    where = joined([run.say.dataset(judged.dataset) for judged in judges], most=3)
    rates = [run.say.aim(t) for criterion, t in asked.items() if not criterion.is_cost]
    costs = [run.say.aim(t) for criterion, t in asked.items() if criterion.is_cost]
    if verdict == "not_met":
        faults = [f"misses {joined(rates)}"] if rates else []
        faults += [f"does worse than using no model, at {joined(costs)}"] if costs else []
        return f"On {where} it {' and '.join(faults)}."
    claims = [joined(rates)] if rates else []
    claims += [f"that it beats using no model, at {joined(costs)}"] if costs else []
    return f"{sentence(where)} can neither confirm nor rule out {', or '.join(claims)}."


def contest(run: Review, decision: Decision, is_rejected: bool) -> str:
    """Whether the champion stays, and the challenger's lead where it was chosen and judged."""
    challenge = decision.challenge
    assert challenge is not None
    champion, challenger = quoted(challenge.champion), quoted(challenge.challenger)
    where, aim = run.say.dataset(decision.chosen_on), run.say.aim(decision)
    over = ", adjusted over the challengers" if len(run.models) > 2 else ""
    p = "" if challenge.p_adjusted is None else f" ({run.say.p(challenge.p_adjusted)}{over})"
    unshown = f"{where} does not show {challenger} to beat"
    if challenge.replaced:
        text = f"It clearly beats the champion {champion} on {where}{p}"
        text += "." if is_rejected else ", and replaces it."
    elif is_rejected:
        text = f"{sentence(unshown)} the champion at {aim}{p}."
    else:
        text = f"The champion stays: {unshown} {champion} at {aim}{p}."
    criterion, gaps = run.criterion(decision), []
    for name in decision.judges or [decision.chosen_on]:
        ranking = run.ranking(name, decision)
        if (test := run.rechosen(ranking, challenge.challenger, challenge.champion)) is None:
            return f"{text} The models' cases cannot be matched, so no difference is tested."
        gaps.append(f"{run.say.gap(test, challenge.challenger)} on {run.say.dataset(name)}")
    what = DIFFERENCES[criterion.metric]
    how = f"With both thresholds chosen afresh, {challenger} minus {champion}"
    return f"{text} {how} in {what}: {joined(gaps, most=12)}."
