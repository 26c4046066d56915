"""Findings about the decisions: which model leads, how surely, and whether its rule holds."""

from collections.abc import Iterator

from rocreport._evidence import reversal, upset
from rocreport._lookup import Decision, Lookup
from rocreport._record import Finding, Level, OperatingPoint, Ranking
from rocreport._settings import exact
from rocreport._stats.binomial import assurance_level, positives_to_assure
from rocreport._wording import (
    BASELINES,
    VERDICTS,
    Words,
    count,
    counted,
    expected,
    group,
    joined,
    names,
    percent,
    quoted,
    rule,
)


def findings(run: Lookup, words: Words) -> Iterator[Finding]:
    for point in run.picked_points():
        yield from _target(run, words, point)
        yield from _no_saving(run, words, point)
        yield from _subgroups(run, words, point)
    for decision in run.decisions:
        for name in (decision.chosen_on, *decision.judges):
            yield from _reversal(run, words, run.ranking(name, decision))
        yield from _no_clear_winner(run, words, decision)
        yield from _test_favours_other(run, words, decision)
        yield from _assurance(run, words, decision)
        yield from _cost_tie(run, words, decision)
    yield from _hull_gain(run, words)


def _reversal(run: Lookup, words: Words, ranking: Ranking) -> Iterator[Finding]:
    if (best_auc := run.outranked(ranking)) is not None:
        level: Level = "info" if best_auc in ranking.rivals else "warning"
        yield Finding("ranking_reversal", level, reversal(run, words, ranking, best_auc))


def _no_clear_winner(run: Lookup, words: Words, decision: Decision) -> Iterator[Finding]:
    if rivals := decision.ranking.rivals:
        yield Finding(
            "no_clear_winner",
            "info",
            f"At {words.criterion(decision.criterion, decision.target)}, "
            f"{words.dataset(decision.chosen_on)} does not show that {quoted(decision.model)} "
            f"beats {names(rivals, 'or')}. It is carried forward only because it comes first.",
        )


def _test_favours_other(run: Lookup, words: Words, decision: Decision) -> Iterator[Finding]:
    for name in decision.judges:
        ranking = run.ranking(name, decision)
        if ranking.place(decision.model) > 1:
            near = decision.model in ranking.rivals and ranking.models[0] in decision.ranking.rivals
            text = upset(run, words, decision, ranking)
            yield Finding("test_favours_other", "info" if near else "warning", text)


def _target(run: Lookup, words: Words, found: OperatingPoint) -> Iterator[Finding]:
    if found.verdict not in ("not_met", "inconclusive"):
        return
    point, targets = found.point, words.targets(found, found.verdict)
    results = [
        f"{count(part)} of {count(whole)} {label} ({words.rate(getattr(found, metric), metric)})"
        for metric, part, whole, label in (
            ("tpr", point.tp, point.positives, words.positives),
            ("fpr", point.fp, point.negatives, words.negatives),
        )
        if any(target.startswith(metric.upper()) for target in targets)
    ]
    outcome = "misses" if found.verdict == "not_met" else "neither confirms nor rules out"
    text = (
        f"{quoted(found.model)} at {rule(point)} ({words.where(found)}) flags {joined(results)}, "
        f"which {outcome} {joined(targets)}."
    )
    if assured := run.safer(found):
        text += f" With the assured threshold, {rule(assured.point)}, the verdict is "
        text += f"{quoted(VERDICTS[assured.verdict])}."
    if found.verdict == "not_met":
        yield Finding("target_not_met", "warning", text)
    else:
        yield Finding("target_inconclusive", "info", text)


def _no_saving(run: Lookup, words: Words, found: OperatingPoint) -> Iterator[Finding]:
    if baseline := run.cheaper_baseline(found):
        yield Finding(
            "costs_more_than_baseline",
            "warning",
            f"At {words.criterion('alpha', found.target)}, {quoted(found.model)} at "
            f"{rule(found.point)} ({words.where(found)}) costs more than {BASELINES[baseline]}.",
        )


def _subgroups(run: Lookup, words: Words, whole: OperatingPoint) -> Iterator[Finding]:
    def counts(part: OperatingPoint) -> str:
        point, shown = part.point, []
        if whole.criterion != "max_fpr" and run.settings.min_tpr:
            shown.append(
                f"{count(point.tp)} of {count(point.positives)} caught, {words.tpr(part.tpr.value)}"
            )
        if whole.criterion != "min_tpr" and run.settings.max_fpr:
            shown.append(
                f"{counted(point.fp, 'false alarm')} in {count(point.negatives)}, "
                f"{words.fpr(part.fpr.value)}"
            )
        return "; ".join(shown)

    below = [
        f"{part.subgroup.column} {quoted(group(part.subgroup))} ({counts(part)})"
        for part in run.subgroups(whole)
        if part.subgroup and part.standing == "below_target"
    ]
    if below:
        judged = whole.target_verdicts or [whole]
        target = joined([words.criterion(j.criterion, j.target) for j in judged], "or")
        yield Finding(
            "subgroup_below_target",
            "warning",
            f"On {words.dataset(whole.measured_on)}, {quoted(whole.model)} at {rule(whole.point)} "
            f"clearly misses {target} for {joined(below)}.",
        )


def _assurance(run: Lookup, words: Words, decision: Decision) -> Iterator[Finding]:
    dataset = run.datasets[decision.chosen_on]
    own = run.own(decision.ranking)
    if decision.criterion != "min_tpr" or dataset.role == "population" or run.assured(own):
        return
    level = assurance_level(run.settings.confidence, len(run.models))
    needed = positives_to_assure(exact(repr(decision.target)), level)
    if needed is None:
        lacking = "no sample can assure that every future positive is caught"
    elif dataset.role == "train":
        lacking = (
            f"it needs {needed:,} positives that the model was not fitted on, as a validation set"
        )
    else:
        among = f" when picking among {len(run.models)} models" * (len(run.models) > 1)
        lacking = (
            f"it needs {needed:,} positives{among}, and {words.dataset(dataset.name)} has "
            f"{count(dataset.positives)}"
        )
    criterion = words.criterion("min_tpr", decision.target)
    yield Finding(
        "assurance_unavailable", "info", f"No threshold can assure {criterion}: {lacking}."
    )


def _hull_gain(run: Lookup, words: Words) -> Iterator[Finding]:
    """One finding, for the largest gain: nearly every empirical curve has small dents."""
    gains = []
    for own in (run.own(d.ranking, model) for d in run.decisions for model in run.models):
        if mix := own.mixture:
            point = own.point
            if own.criterion == "min_tpr":
                what, before, after = "false alarms", point.fp, mix.fpr * point.negatives
            else:
                what, before, after = "misses", point.fn, (1 - mix.tpr) * point.positives
            text = (
                f"On {words.dataset(own.measured_on)}, a random mix of two rules of "
                f"{quoted(own.model)} reaches {words.criterion(own.criterion, own.target)} with "
                f"fewer {what} than any one: {expected(round(after, 9))} expected against "
                f"{count(before)}, with {quoted(rule(mix.lenient))} on "
                f"{percent(mix.lenient_share)} of the cases and "
                f"{quoted(rule(mix.strict))} on the rest."
            )
            gains.append((before - after, text))
    if gains:
        others = f" This is the largest of {len(gains)} such gains." * (len(gains) > 1)
        yield Finding("hull_gain", "info", max(gains)[1] + others)


def _cost_tie(run: Lookup, words: Words, decision: Decision) -> Iterator[Finding]:
    own = run.own(decision.ranking)
    if own.tied_with is not None:
        yield Finding(
            "cost_tie",
            "info",
            f"At {words.criterion('alpha', decision.target)} on "
            f"{words.dataset(decision.chosen_on)}, "
            f"two rules of {quoted(own.model)} tie for the lowest cost: {rule(own.point)} and "
            f"{rule(own.tied_with)}. The first is used, as it has fewer false positives.",
        )
