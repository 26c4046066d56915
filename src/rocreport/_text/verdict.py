"""The verdict in words: its name, and its reasons in a few sentences, the worst first."""

from typing import NamedTuple

from rocreport._record.format import Finding
from rocreport._record.reported import ReportedRule
from rocreport._text import evidence, incomplete, reasons
from rocreport._text.grammar import joined, names, number, percent, quoted, sentence
from rocreport._text.limits import Outcome, outcomes_of
from rocreport._text.run import Run
from rocreport._text.zones import actions, in_use

RESULT_NAMES = {"pass": "Pass", "caution": "Caution", "fail": "Fail"}


class Banner(NamedTuple):
    """What opens page one. It has given the first reason of whatever it is `about`.

    `reason` is the one sentence of the text that says why it is no pass.
    """

    result: str
    name: str
    text: str
    about: ReportedRule | Finding | Outcome | None = None
    reason: str = ""


def banner_of(run: Run) -> Banner | None:
    """None if nothing was asked, or if the report is from a release that gave no verdict."""
    if (verdict := run.record.verdict) is None or verdict.result == "none":
        return None
    rejected = [advice for advice in run.asked if advice.status == "rejected"]
    unproven = [advice for advice in run.asked if advice.status in ("unconfirmed", "untested")]
    warnings = [finding for finding in run.record.findings if finding.undermines]
    about: ReportedRule | Finding | Outcome | None
    limits, told = outcomes_of(run), {rule.number - 1 for rule in run.asked}
    # A limit that counts in an asked rule's status is told as that rule's reason.
    unmet = [o for o in limits if o.verdict != "met" and o.first.recommendation not in told]
    unmet = sorted((o for o in unmet if not o.is_only_listed), key=_worst_first)
    unmet = [] if verdict.result == "pass" else unmet
    if rejected:
        about, sentences = rejected[0], _rejection(run, rejected)
    elif unmet and (verdict.result == "fail" or not unproven):
        about, sentences = unmet[0], _past_a_limit(run, unmet, warnings)
    elif unproven:
        about, sentences = unproven[0], _not_proven(run, unproven, warnings)
    elif warnings:
        about, sentences = warnings[0], _undermined(run, warnings)
    elif run.asked:
        about, sentences = _approval(run)
        sentences += ["Every limit is met."] if _are_all_met(limits) else []
    else:
        about, sentences = None, _within_limits(run, limits)
    if verdict.result == "pass" and (
        gap := next(filter(None, (o.unmeasured for o in limits)), None)
    ):
        sentences.append(f"Note that {gap}.")
    if verdict.result == "pass":
        sentences += (incomplete.lack(run, name) for name in run.incomplete)
    reason = "" if verdict.result == "pass" else sentences[:2][-1]
    sentences = [*filter(None, [evidence.champion_stays(run)]), *sentences]
    return Banner(verdict.result, RESULT_NAMES[verdict.result], " ".join(sentences), about, reason)


def _are_all_met(limits: list[Outcome]) -> bool:
    return bool(limits) and all(outcome.verdict == "met" for outcome in limits)


def _worst_first(outcome: Outcome) -> tuple[bool, bool]:
    return outcome.first.level != "require", outcome.verdict != "not_met"


def _past_a_limit(run: Run, unmet: list[Outcome], warnings: list[Finding]) -> list[str]:
    first, model = unmet[0], quoted(unmet[0].first.model)
    opening = _not_yet(run) if run.asked else f"Do not approve the model {model} yet."
    if first.first.level == "require":
        opening = (
            f"Do not approve the model {model} "
            f"{'as it is' if first.verdict == 'not_met' else 'yet'}."
        )
    return [opening, first.text(), *_also(len(unmet) - 1 + len(warnings))]


def _also(problems: int) -> list[str]:
    are = "is one more problem" if problems == 1 else f"are {problems} more problems"
    return [f"There {are} below."] if problems else []


def _within_limits(run: Run, limits: list[Outcome]) -> list[str]:
    models = list(dict.fromkeys(each.first.model for each in limits))
    where = joined([*dict.fromkeys(run.say.dataset(each.first.dataset) for each in limits)])
    keeps = "keeps" if len(models) == 1 else "keep"
    return [f"On {where}, {names(models)} {keeps} to every limit that was set."]


def _named(run: Run, advice: ReportedRule) -> str:
    return f"{quoted(advice.model)} at {run.say.rule(advice)}"


def _of_a_zone(run: Run, advice: ReportedRule) -> str:
    assert advice.zone is not None and advice.threshold is not None
    purpose = f"to {actions(run)[advice.zone]}"
    return (
        f"the {run.terms.threshold} of {quoted(advice.model)} {purpose}, "
        f"{number(advice.threshold)},"
    )


def _rejection(run: Run, rejected: list[ReportedRule]) -> list[str]:
    first = rejected[0]
    opening = f"Do not deploy {_named(run, first)}."
    if first.threshold is None:
        opening = f"No usable rule was found for {run.say.aim(first)}."
    if first.zone and first.threshold is not None:
        opening = f"Do not deploy these zones: {_of_a_zone(run, first)} fails."
    sentences = [opening, *reasons.why(run, first)[:1]]
    if len(run.asked) > 1 and not first.zone:
        are = "is" if len(rejected) == 1 else "are"
        some = f"Of the {len(run.asked)} rules below, {len(rejected)} {are} rejected."
        sentences.append("Every rule below is rejected." if rejected == run.asked else some)
    return sentences


def _not_proven(run: Run, unproven: list[ReportedRule], warnings: list[Finding]) -> list[str]:
    first = unproven[0]
    opening, others = f"Do not deploy {_named(run, first)} yet.", len(unproven) - 1
    reason = reasons.why(run, first)[:1]
    if first.zone and first.threshold is not None:
        opening = f"Do not deploy these zones yet: {_of_a_zone(run, first)} is not proven."
    elif others and unproven == run.asked:
        opening = f"Do not deploy any of the rules below yet. The first is {_named(run, first)}."
        others = 0
    return [opening, *reason, *_also(others + len(warnings))]


def _not_yet(run: Run) -> str:
    """The opening of a caution that comes from a warning, and not from a requirement."""
    if len(run.asked) > 1:
        return "Do not deploy these rules yet, although they meet their requirements overall."
    return (
        f"Do not deploy {_named(run, run.asked[0])} yet, although it meets its requirements "
        "overall."
    )


def _undermined(run: Run, warnings: list[Finding]) -> list[str]:
    opening = _not_yet(run) if run.asked else "A warning casts doubt on these results."
    return [opening, warnings[0].text, *_also(len(warnings) - 1)]


def _how_surely(run: Run) -> str:
    """A census is counted in full, so it leaves no doubt to state."""
    judges = (each.dataset for advice in run.asked for each in advice.judged)
    if not run.sampled(*judges):
        return ""
    kinds = [*dict.fromkeys(c.each for advice in run.asked for c in advice.checks if c.each)]
    slices = f", and no {joined(kinds, 'or')} clearly misses one" if kinds else ""
    return f"{reasons.overall(run.asked)} with {run.say.confidence} confidence{slices}"


def _approval_of_zones(run: Run, judges: str | None) -> list[str]:
    """`judges` names the datasets that confirm every threshold, if they do."""
    whole = " or ".join(in_use(run, *pair) for pair in run.zone_rules[:2])
    each = f"each {run.terms.threshold}"
    proof = f"On {judges} {each} meets its target{_how_surely(run)}."
    if judges is None:
        where = run.say.dataset(run.asked[0].chosen_on or run.main)
        proof = f"{sentence(each)} will meet its target if new cases are like those of {where}."
    return [f"You can deploy {whole}.", proof, *_middle_share(run)]


def _middle_share(run: Run) -> list[str]:
    """Say how many cases lie between two thresholds. If nearly all do, any targets are met."""
    middles = [z for z in run.record.zones if (z.zone, z.dataset) == ("middle", run.main)]
    if len(middles) != 1:
        return []
    share = percent(middles[0].share.value)
    return [f"The middle zone holds {share} of the cases in {run.say.dataset(run.main)}."]


def _approval(run: Run) -> tuple[ReportedRule | None, list[str]]:
    asked, assured = run.asked, [advice for advice in run.asked if advice.status == "assured"]
    judges = joined(
        [*dict.fromkeys(run.say.dataset(j.dataset) for r in asked for j in r.judged)] or [""]
    )
    if run.zone_rules:
        return None, _approval_of_zones(run, judges if not assured else None)
    if len(asked) == 1:
        [advice] = asked
        needs = (
            "every requirement"
            if len(advice.requirements) + len(advice.limits) > 1
            else "its requirement"
        )
        proof = reasons.why(run, advice) or [
            reasons.success(run, advice) or f"On {judges} it meets {needs}{_how_surely(run)}."
        ]
        return advice, [f"You can deploy {_named(run, advice)}.", *proof]
    opening = (
        f"You can deploy {'either' if len(asked) == 2 else 'any'} of the {len(asked)} rules "
        "below, for the aim that it names."
    )
    if not assured:
        return None, [
            opening,
            f"On {judges} each meets its requirements{_how_surely(run)}.",
        ]
    where = run.say.dataset(assured[0].chosen_on or run.main)
    return None, [opening, f"An assured rule holds only if new cases are like those of {where}."]
