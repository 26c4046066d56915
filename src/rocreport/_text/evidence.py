"""Sentences that say why a rule has its model."""

from rocreport._record.format import Ranking
from rocreport._record.lookup import Decision
from rocreport._text.grammar import joined, quoted, sentence
from rocreport._text.run import Run


def difference_in(run: Run, metric: str) -> str:
    """What two models differ in, when each is at its best rule for a criterion."""
    return {
        "auc": "AUC",
        "fpr": f"{run.terms.fpr} needed, points",
        "tpr": f"{run.terms.tpr} reached, points",
        "cost": "lowest cost per case",
    }[metric]


def brief_reversal(run: Run, ranking: Ranking, best_auc: str) -> str:
    """Say that the model with the best AUC does clearly worse under this criterion."""
    behind, ahead = run.optimum(ranking, best_auc), run.optimum(ranking)
    best, own = (run.say.auc(run.auc(ranking.dataset, p.model)) for p in (behind, ahead))
    worse, better = behind.point.totals, ahead.point.totals
    gap = {
        "fpr": f"needs {run.say.amount(worse.fp - better.fp, 'more false alarm')}",
        "tpr": f"catches {run.say.amount(better.tp - worse.tp)} fewer",
        "cost": "costs more",
    }[run.criteria.of(ranking).metric]
    return (
        f"On {run.say.dataset(ranking.dataset)}, {quoted(best_auc)} has the higher AUC ({best} "
        f"against {own}) but {gap} here."
    )


def contest(run: Run, decision: Decision, is_rejected: bool) -> str:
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
        text += "." if is_rejected else ", so we recommend it instead."
    elif is_rejected:
        text = f"{sentence(unshown)} the champion at {aim}{p}."
    else:
        text = f"The champion stays: {unshown} {champion} at {aim}{p}."
    criterion, gaps = run.criteria.of(decision), []
    for name in decision.judges or [decision.chosen_on]:
        ranking = run.ranking(name, decision)
        if (test := run.rechosen(ranking, challenge.challenger, challenge.champion)) is None:
            return f"{text} The models' cases cannot be matched, so no difference is tested."
        gaps.append(f"{run.say.gap(test, challenge.challenger)} on {run.say.dataset(name)}")
    what = difference_in(run, criterion.metric)
    how = f"With both {run.terms.thresholds} chosen afresh, {challenger} minus {champion}"
    return f"{text} {how} in {what}: {joined(gaps, most=12)}."
