"""Findings about the picked rules: whether each holds, and what else its curve offers."""

from rocreport._errors import counted
from rocreport._evaluation.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._record.format import ASSURED, OperatingPoint, Verdict
from rocreport._record.lookup import Decision
from rocreport._stats.significance import cases_to_assure
from rocreport._text.grammar import (
    BASELINES,
    VERDICTS,
    count,
    expected,
    group,
    joined,
    percent,
    quoted,
    rule,
)
from rocreport._text.review import Review

_JUDGED = (
    "--min-tpr or --max-fpr, and either a --threshold or one dataset to choose on and another to "
    "test on (validation=FILE test=FILE)"
)
_JUDGED_ON_A_SAMPLE: Need = (
    f"{_JUDGED}; a population is never inconclusive",
    lambda run: run.sampled(*_judging(run)),
)
_COST_JUDGED: Need = (
    "--alpha, one dataset to choose on and another to test on",
    lambda run: run.options.alpha and run.judges,
)
_GROUPED: Need = ("--by, and --min-tpr or --max-fpr", lambda run: run.options.by and run.targets)


def _judging(run: Review) -> list[str]:
    judged = (p for p in run.picked_points() if p.verdict and p.chosen_on != p.measured_on)
    return [point.measured_on for point in judged]


def _about(text: str, point: OperatingPoint) -> Raised:
    return Raised(text, point.model, point.measured_on, point)


@finding(30, "warning", (_JUDGED, _judging))
def target_not_met(run: Evidence) -> Findings:
    """On a judge, the whole interval of the pick's frozen plain threshold misses its target."""
    return _with_verdict(run, "not_met", "misses")


@finding(160, "info", _JUDGED_ON_A_SAMPLE)
def target_inconclusive(run: Evidence) -> Findings:
    """On a judge, the interval of the pick's frozen plain threshold holds its target."""
    return _with_verdict(run, "inconclusive", "neither confirms nor rules out")


def _with_verdict(run: Review, verdict: Verdict, outcome: str) -> Findings:
    for picked in (p for p in run.picked_points() if p.verdict == verdict):
        targets = [judged for judged in run.judged_by(picked) if judged.verdict == verdict]
        rates = dict.fromkeys(run.criterion(target).judged for target in targets)
        text = (
            f"{quoted(picked.model)} at {rule(picked.point)} ({run.say.where(picked)}) flags "
            f"{joined([run.say.flagged(picked, rate) for rate in rates])}, which {outcome} "
            f"{joined([*map(run.say.criterion, targets)])}."
        )
        if assured := run.safer(picked):
            text += f" With the assured threshold, {rule(assured.point)}, the verdict is "
            text += f"{quoted(VERDICTS[assured.verdict])}."
        yield _about(text, picked)


@finding(40, "warning", _COST_JUDGED)
def costs_more_than_baseline(run: Evidence) -> Findings:
    """On a judge, the pick's frozen `--alpha` rule costs more than flagging every case or none."""
    for picked in run.picked_points():
        if baseline := run.cheaper_baseline(picked):
            text = (
                f"At {run.say.criterion(picked)}, {quoted(picked.model)} at {rule(picked.point)} "
                f"({run.say.where(picked)}) costs more than {BASELINES[baseline]}."
            )
            yield _about(text, picked)


@finding(80, "warning", _GROUPED)
def subgroup_below_target(run: Evidence) -> Findings:
    """A subgroup clearly misses the target at a picked rule, after Holm's adjustment."""
    for whole in run.picked_points():
        below = [
            f"{part.subgroup.column} {quoted(group(part.subgroup))} ({_counts(run, whole, part)})"
            for part in run.subgroups(whole)
            if part.subgroup and part.standing == "below_target"
        ]
        if below:
            targets = joined([*map(run.say.criterion, run.judged_by(whole))], "or")
            text = (
                f"On {run.say.dataset(whole.measured_on)}, {quoted(whole.model)} at "
                f"{rule(whole.point)} clearly misses {targets} for {joined(below)}."
            )
            yield _about(text, whole)


def _counts(run: Review, whole: OperatingPoint, part: OperatingPoint) -> str:
    point = part.point
    counts = {
        "tpr": f"{count(point.tp)} of {count(point.positives)} caught",
        "fpr": f"{counted(point.fp, 'false alarm')} in {count(point.negatives)}",
    }
    judged = {run.criterion(target).judged for target in run.judged_by(whole) or run.decisions}
    rates = [(counts[r], run.say.value(getattr(part, r).value, r)) for r in counts if r in judged]
    return "; ".join(map(", ".join, rates))


def _assurable(run: Review) -> list[Decision]:
    return [d for d in run.decisions if d.criterion in ASSURED and run.sampled(d.chosen_on)]


@finding(180, "info", ("--min-tpr, and a dataset other than a population to choose on", _assurable))
def assurance_unavailable(run: Evidence) -> Findings:
    """There are too few unseen positives for an assured threshold."""
    for d in (d for d in _assurable(run) if not run.assured(run.own(d.ranking))):
        dataset, level = run.datasets[d.chosen_on], run.designs[d.chosen_on].among(len(run.models))
        among = f" when picking among {len(run.models)} models" if len(run.models) > 1 else ""
        if (needed := cases_to_assure(run.criterion(d).value, level.confidence)) is None:
            lack = "no sample can assure that every future positive is caught"
        elif dataset.role == "train":
            lack = f"it needs {needed:,} positives that the model was not fitted on, as a "
            lack += "validation set"
        else:
            lack = f"it needs {needed:,} positives{among}, and {run.say.dataset(d.chosen_on)} has "
            lack += count(dataset.positives)
        text = f"No threshold can assure {run.say.criterion(d)}: {lack}."
        yield Raised(text, None, d.chosen_on, d)


@finding(190, "info", ("--min-tpr or --max-fpr", lambda run: run.targets))
def hull_gain(run: Evidence) -> Findings:
    """A randomised rule beats every single threshold of a model. Only the largest gain is named."""
    gains = []
    for own in (run.own(d.ranking, model) for d in run.decisions for model in run.models):
        if mix := own.mixture:
            what, before, after = "misses", own.point.fn, (1 - mix.tpr) * own.point.positives
            if run.criterion(own).metric == "fpr":
                what, before, after = "false alarms", own.point.fp, mix.fpr * own.point.negatives
            text = (
                f"On {run.say.dataset(own.measured_on)}, a random mix of two rules of "
                f"{quoted(own.model)} reaches {run.say.criterion(own)} with fewer {what} than any "
                f"one: {expected(round(after, 9))} expected against {count(before)}, with "
                f"{quoted(rule(mix.lenient))} on {percent(mix.lenient_share)} of the cases and "
                f"{quoted(rule(mix.strict))} on the rest."
            )
            gains.append((before - after, text, own))
    if gains:
        _, text, own = max(gains, key=lambda gain: gain[:2])
        others = f" This is the largest of {len(gains)} such gains." if len(gains) > 1 else ""
        yield _about(text + others, own)


@finding(200, "info", ("--alpha", lambda run: run.options.alpha))
def cost_tie(run: Evidence) -> Findings:
    """Two rules of the pick share the lowest cost."""
    for own in (run.own(d.ranking) for d in run.decisions):
        if own.tied_with is not None:
            text = (
                f"At {run.say.criterion(own)} on {run.say.dataset(own.measured_on)}, two rules of "
                f"{quoted(own.model)} tie for the lowest cost: {rule(own.point)} and "
                f"{rule(own.tied_with)}. The first is used, as it has fewer false positives."
            )
            yield _about(text, own)
