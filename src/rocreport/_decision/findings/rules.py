"""Findings about the picked rules: whether each holds, and what else its curve offers."""

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._errors import Message, Opt
from rocreport._record.format import ASSURED, RATES, OperatingPoint, Subgroup, Verdict
from rocreport._record.lookup import Decision
from rocreport._text.evidence import lack_of_assurance
from rocreport._text.grammar import (
    BASELINES,
    COUNTED,
    VERDICTS,
    expected,
    joined,
    percent,
    quoted,
    rule,
)
from rocreport._text.picked import judged_by, picked_points
from rocreport._text.run import Run

_JUDGED = Message(
    "a target such as ",
    Opt("min_tpr"),
    ", and either ",
    Opt("threshold"),
    " or one dataset to choose on and another to test on",
)
_JUDGED_ON_A_SAMPLE: Need = (
    _JUDGED + "; a population is never inconclusive",
    lambda run: run.sampled(*_judging(run)),
)
_COST_JUDGED: Need = (
    Message(Opt("alpha"), " or ", Opt("youden"))
    + ", one dataset to choose on and another to test on",
    lambda run: run.criteria.costs and run.plan.tests_the_choice,
)
_GROUPED: Need = (
    Message(Opt("by"), ", and a target such as ", Opt("min_tpr")),
    lambda run: run.options.by and run.criteria.targets,
)


def _judging(run: Run) -> list[str]:
    judged = (p for p in picked_points(run) if p.verdict and p.chosen_on != p.measured_on)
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


def _with_verdict(run: Run, verdict: Verdict, outcome: str) -> Findings:
    for picked in (p for p in picked_points(run) if p.verdict == verdict):
        targets = [judged for judged in judged_by(picked) if judged.verdict == verdict]
        rates = dict.fromkeys(run.criteria.of(target).judged for target in targets)
        text = (
            f"{quoted(picked.model)} at {rule(picked.point)} ({run.say.where(picked)}) flags "
            f"{joined([run.say.flagged(picked, rate) for rate in rates])}, which {outcome} "
            f"{joined([*map(run.say.criterion, targets)])}."
        )
        if assured := run.with_margin(picked):
            text += (
                f" With the assured {run.terms.threshold}, {rule(assured.point)}, the verdict is "
            )
            text += f"{quoted(VERDICTS[assured.verdict])}."
        yield _about(text, picked)


@finding(40, "warning", _COST_JUDGED)
def costs_more_than_baseline(run: Evidence) -> Findings:
    """On a judge, the pick's frozen `--alpha` rule costs more than flagging every case or none."""
    for picked in picked_points(run):
        if picked.cost is None or picked.point.threshold is None:
            continue
        line = run.cost_line(picked.measured_on, run.criteria.of(picked))
        if (picked.cost.value or 0) > line.baseline * (1 + 1e-12):
            baseline = "flag_all" if line.fpr_weight < line.fnr_weight else "flag_none"
            text = (
                f"At {run.say.criterion(picked)}, {quoted(picked.model)} at {rule(picked.point)} "
                f"({run.say.where(picked)}) costs more than {BASELINES[baseline]}."
            )
            yield _about(text, picked)


@finding(80, "warning", _GROUPED)
def subgroup_below_target(run: Evidence) -> Findings:
    """A subgroup clearly misses the target at a recommended or plain rule, after Holm."""
    advised = run.advised_points()
    picked = picked_points(run)
    plain = {safer: p for p in picked if (safer := run.with_margin(p)) and safer in advised}
    # A group that misses at the plain rule, and is not cured at the assured one, is told there.
    uncured: dict[object, set[Subgroup | None]] = {
        s: _below(run, p) - _met(run, s) for s, p in plain.items()
    }
    for whole in dict.fromkeys([*advised, *picked]):
        clear = _below(run, whole) - uncured.get(run.with_margin(whole), set())
        unsure = uncured.get(whole, set()) - clear
        if not (clear or unsure):
            continue
        targets = joined([run.say.aim(t) for t in judged_by(whole)], "or")
        claims = [f"clearly misses {targets} for {_listed(run, whole, clear)}"] if clear else []
        if unsure:
            groups = _listed(run, whole, unsure)
            claims.append(
                f"may miss {targets} for {groups}, as its plain {run.terms.threshold} does"
            )
        named = f"its plain {run.terms.threshold}, {{}}," if whole in plain.values() else "{}"
        subject = f"{quoted(whole.model)} at {named.format(rule(whole.point))}"
        where = run.say.dataset(whole.measured_on)
        yield _about(f"On {where}, {subject} {', and '.join(claims)}.", whole)


def _below(run: Run, whole: OperatingPoint) -> set[Subgroup | None]:
    return {part.subgroup for part in run.subgroups(whole) if part.standing == "below_target"}


def _met(run: Run, whole: OperatingPoint) -> set[Subgroup | None]:
    return {part.subgroup for part in run.subgroups(whole) if part.verdict == "met"}


def _listed(run: Run, whole: OperatingPoint, groups: set[Subgroup | None]) -> str:
    parts = [part for part in run.subgroups(whole) if part.subgroup in groups]
    return joined(
        [f"{run.say.group(p.subgroup)} ({_counts(run, whole, p)})" for p in parts if p.subgroup]
    )


def _counts(run: Run, whole: OperatingPoint, part: OperatingPoint) -> str:
    judged = dict.fromkeys(run.criteria.of(target).judged for target in judged_by(whole))
    rows = "rows " if run.say.weighted else ""
    return "; ".join(
        f"{run.say.counts(part, quantity)} {rows}{COUNTED[quantity]}, "
        f"{run.say.weighted}{run.say.value(part.estimate(quantity).value, quantity)}"
        for quantity in judged
    )


def _assurable(run: Run) -> list[Decision]:
    sampled = (d for d in run.decisions if run.sampled(d.chosen_on))
    return [d for d in sampled if d.criterion in ASSURED and run.criteria.of(d).judged == "tpr"]


@finding(
    180,
    "info",
    (Message(Opt("min_tpr"), ", and a dataset other than a population to choose on"), _assurable),
)
def assurance_unavailable(run: Evidence) -> Findings:
    """There are too few unseen positives for an assured threshold under `--min-tpr`."""
    for d in (d for d in _assurable(run) if not run.assured(run.optimum(d.ranking))):
        text = (
            f"No {run.terms.threshold} can assure {run.say.criterion(d)}: "
            f"{lack_of_assurance(run, d)}."
        )
        yield Raised(text, None, d.chosen_on, d)


@finding(
    190,
    "info",
    (
        Message(Opt("min_tpr"), " or ", Opt("max_fpr")),
        lambda run: any(c.judged in RATES for c in run.criteria),
    ),
)
def hull_gain(run: Evidence) -> Findings:
    """A randomised rule beats every single threshold of a model. Only the largest gain is named."""
    gains: dict[str, list[tuple[float, str, OperatingPoint]]] = {}
    for own in (run.optimum(d.ranking, model) for d in run.decisions for model in d.ranking.models):
        if mix := own.mixture:
            totals, (positives, negatives) = own.point.totals, run.datasets[own.measured_on].totals
            what, before, after = "misses", totals.fn, (1 - mix.tpr) * positives
            if run.criteria.of(own).metric == "fpr":
                what, before, after = "false alarms", totals.fp, mix.fpr * negatives
            text = (
                f"On {run.say.dataset(own.measured_on)}, a random mix of two rules of "
                f"{quoted(own.model)} reaches {run.say.criterion(own)} with fewer {what} than any "
                f"one: {expected(after)} expected against {run.say.amount(before)}, with "
                f"{quoted(rule(mix.lenient))} on {percent(mix.lenient_share)} of the cases and "
                f"{quoted(rule(mix.strict))} on the rest."
            )
            gains.setdefault(own.measured_on, []).append((before - after, text, own))
    for each in gains.values():
        _, text, own = max(each, key=lambda gain: gain[0])
        others = f" This is the largest of {len(each)} such gains." if len(each) > 1 else ""
        yield _about(text + others, own)


@finding(
    200, "info", (Message(Opt("alpha"), " or ", Opt("youden")), lambda run: run.criteria.costs)
)
def cost_tie(run: Evidence) -> Findings:
    """Two rules of the pick share the lowest cost."""
    for own in (run.optimum(d.ranking, d.model) for d in run.decisions):
        if own.tied_with is not None:
            text = (
                f"At {run.say.criterion(own)} on {run.say.dataset(own.measured_on)}, two rules of "
                f"{quoted(own.model)} tie for the lowest cost: {rule(own.point)} and "
                f"{rule(own.tied_with)}. The first is used, as it has fewer false positives."
            )
            yield _about(text, own)
