"""Findings that put the checks, the statuses and the verdict into words, for gates to name."""

from collections.abc import Iterator

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._errors import Message, Opt
from rocreport._record.format import Check
from rocreport._record.reported import ReportedRule
from rocreport._text import reasons
from rocreport._text.grammar import STATUSES, sentence
from rocreport._text.limits import outcomes_of
from rocreport._text.run import Run
from rocreport._text.verdict import banner_of

_A_TARGET = Message("a target such as ", Opt("min_tpr"))
_A_COST = Message(Opt("alpha"), " or ", Opt("youden"))
_A_JUDGE = Message(
    ", and either ", Opt("threshold"), " or one dataset to choose on and another to test on"
)


def _counted(run: Run) -> list[ReportedRule]:
    """A rule that is for comparison raises no finding of its own, so no gate can fail on it."""
    return [rule for rule in run.recommendations if not rule.for_comparison]


def _requirement_checks(run: Run, is_cost: bool) -> Iterator[tuple[ReportedRule, Check]]:
    """The checks of targets, or of costs, that could fail.

    On the data that chose a rule, the criterion that chose it is met by construction.
    """
    for advice in _counted(run):
        for check in advice.checks:
            if check.criterion and (check.metric == "cost") == is_cost:
                is_objective = (check.criterion, check.target) == (advice.criterion, advice.target)
                if not (is_objective and check.dataset == advice.chosen_on):
                    yield advice, check


def _open_to_doubt(run: Run) -> list[tuple[ReportedRule, Check]]:
    every = (*_requirement_checks(run, False), *_requirement_checks(run, True))
    return [(a, c) for a, c in every if c.basis in ("judge", "shared") and run.sampled(c.dataset)]


@finding(
    1,
    "warning",
    (
        "a requirement, such as " + Message(Opt("min_tpr")),
        lambda run: run.asked or run.options.require,
    ),
    after_verdict=True,
    scope="verdict",
)
def review_failed(run: Evidence) -> Findings:
    """The verdict is `fail`."""
    if (banner := banner_of(run)) and banner.result == "fail":
        yield Raised(f"The review fails. {banner.text}")


@finding(
    5,
    "warning",
    ("a rule with a requirement", lambda run: any(r.checks for r in run.recommendations)),
    scope="verdict",
)
def rule_rejected(run: Evidence) -> Findings:
    """A rule clearly fails a requirement, is worse than chance, or flags every case or none."""
    for advice in (r for r in _counted(run) if r.status == "rejected"):
        failed = reasons.telling(advice.checks, "not_met")
        yield from _by_dataset(run, advice, [(c, reasons.failure(run, advice, c)) for c in failed])


@finding(155, "warning", scope="verdict")
def rule_unconfirmed(run: Evidence) -> Findings:
    """A recommended rule is neither confirmed nor rejected. A note if it is assured."""
    for advice in _counted(run):
        if advice.status == "unconfirmed":
            unsure = reasons.telling(advice.checks, "inconclusive")
            yield from _by_dataset(
                run, advice, [(c, reasons.doubt(run, advice, c)) for c in unsure]
            )
        elif advice.status in ("assured", "untested"):
            text = " ".join([_status(run, advice), *reasons.why(run, advice)])
            yield Raised(text, advice.model, advice.chosen_on, advice, advice.status == "assured")


def _status(run: Run, advice: ReportedRule) -> str:
    status = (
        "assured, though not confirmed" if advice.status == "assured" else STATUSES[advice.status]
    )
    return f"{sentence(run.say.advice(advice))} is {status.lower()}."


def _by_dataset(run: Run, advice: ReportedRule, told: list[tuple[Check, str]]) -> Findings:
    for name in dict.fromkeys(check.dataset for check, _ in told):
        texts = dict.fromkeys(text for check, text in told if check.dataset == name)
        yield Raised(" ".join([_status(run, advice), *texts]), advice.model, name, advice)


def _of_limits(run: Run, verdict: str, *levels: str) -> Findings:
    for outcome in outcomes_of(run):
        if (
            outcome.verdict == verdict
            and outcome.first.level in levels
            and not outcome.is_only_listed
        ):
            yield Raised(outcome.text(), outcome.first.model, outcome.first.dataset)


_WATCHED: Need = (
    Message(Opt("watch"), ", or an audience that watches a metric of these scores"),
    lambda run: any(c.kind == "limit" and c.level == "watch" for c in run.record.checks),
)


@finding(32, "warning", _WATCHED, scope="verdict")
def limit_crossed(run: Evidence) -> Findings:
    """An estimate is past a `--watch` limit, or past one that the audience watches."""
    return _of_limits(run, "not_met", "watch")


def _about(run: Run, advice: ReportedRule, check: Check, outcome: str, text: str) -> Raised:
    aim = run.say.label(run.criteria.checked_by(check))
    opening = f"{sentence(run.say.advice(advice, with_aim=False))} {outcome} {aim}."
    return Raised(f"{opening} {text}", advice.model, check.dataset, advice)


@finding(
    30,
    "warning",
    (_A_TARGET + _A_JUDGE, lambda run: any(_requirement_checks(run, False)) or run.options.require),
    scope="verdict",
)
def target_not_met(run: Evidence) -> Findings:
    """A recommended rule clearly misses a target, or a `--require` is not met."""
    yield from _of_limits(run, "not_met", "require")
    for advice, check in _requirement_checks(run, is_cost=False):
        if check.verdict == "not_met":
            yield _about(run, advice, check, "misses", reasons.failure(run, advice, check))


@finding(
    160,
    "info",
    (
        _A_TARGET + _A_JUDGE + "; a population is never inconclusive",
        lambda run: _open_to_doubt(run) or run.options.require or run.options.watch,
    ),
    scope="verdict",
)
def target_inconclusive(run: Evidence) -> Findings:
    """A target or a `--require` is neither met nor ruled out, or a limit cannot be measured."""
    yield from _of_limits(run, "inconclusive", "require", "watch")
    for advice, check in _open_to_doubt(run):
        if check.verdict == "inconclusive":
            yield _about(
                run, advice, check, "has no clear result for", reasons.doubt(run, advice, check)
            )


@finding(
    40,
    "warning",
    (_A_COST + _A_JUDGE, lambda run: any(_requirement_checks(run, True))),
    scope="verdict",
)
def costs_more_than_baseline(run: Evidence) -> Findings:
    """A recommended rule costs no less than flagging every case or none, by its estimate."""
    for advice, check in _requirement_checks(run, is_cost=True):
        if not check.estimate_meets:
            yield _about(run, advice, check, "does not pay at", reasons.failure(run, advice, check))
