"""An overview in words: its verdict, and what its members' rules do together."""

from collections.abc import Iterator, Mapping, Sequence

from rocreport._errors import counted
from rocreport._record.overview import WORST_RESULT_FIRST, Member, OverviewRecord, Together
from rocreport._text.grammar import count, names, percent, quoted, sentence
from rocreport._text.run import Run
from rocreport._text.verdict import RESULT_NAMES, Banner

_NOUNS = {
    "labels": ("label", "labels"),
    "classes": ("class", "classes"),
    "values": ("member", "members"),
    "reports": ("review", "reviews"),
}


class Survey:
    """An overview's record, with a run for each member that has a report."""

    def __init__(self, record: OverviewRecord, runs: Mapping[str, Run]):
        self.record, self.runs = record, runs
        self.noun, self.nouns = _NOUNS[record.kind]
        self.worst_first = sorted(record.members, key=lambda m: WORST_RESULT_FIRST.index(m.verdict))
        #: Its words for datasets and classes stand for all the members'.
        self.first = next(iter(runs.values()))

    @property
    def assured(self) -> list[str]:
        """The members that pass although a rule of theirs is only assured."""
        return [
            name
            for name, run in self.runs.items()
            if run.record.verdict and run.record.verdict.result == "pass"
            if any(rule.status == "assured" for rule in run.asked)
        ]

    def dataset(self, name: str) -> str:
        return next(r.say.dataset(name) for r in self.runs.values() if name in r.every_dataset)

    @property
    def banner(self) -> Banner | None:
        """None if nothing was asked of any member."""
        if (result := self.record.verdict.result) == "none":
            return None
        return Banner(result, RESULT_NAMES[result], " ".join([*self._advice(), *self._tally()]))

    def _advice(self) -> Iterator[str]:
        """What to do with the one model that serves every label."""
        if (model := self.record.model) is None:
            return
        which = quoted(model) if len(self.first.models) > 1 else "the model"
        verb = "approve"
        if any(run.asked for run in self.runs.values()):
            verb, which = "deploy", f"{which} with these {self.first.terms.thresholds}"
        yield {
            "pass": f"You can {verb} {which}.",
            "caution": f"Do not {verb} {which} yet.",
            "fail": f"Do not {verb} {which}.",
        }[self.record.verdict.result]

    def _tally(self) -> Iterator[str]:
        members = self.record.members
        passed = sum(member.verdict == "pass" for member in members)
        if passed == len(members):
            yield (
                f"All {passed} {self.nouns} pass." if passed > 1 else f"The one {self.noun} passes."
            )
        else:
            some = "none passes" if passed == 0 else f"{passed} pass{'es' * (passed == 1)}"
            yield f"Of the {len(members)} {self.nouns if members[1:] else self.noun}, {some}."
        evaluated = [member for member in members if member.record]
        yield from _named([m for m in evaluated if m.verdict == "fail"], "fails", "fail")
        doubts = [m for m in evaluated if m.verdict == "caution"]
        yield from _named(doubts, "calls for caution", "call for caution")
        lacking = [member for member in members if not member.record]
        yield from _named(lacking, "could not be evaluated", "could not be evaluated")
        unasked = [m for m in evaluated if m.verdict == "none"]
        yield from _named(unasked, "has no verdict", "have no verdict")
        if any(member.verdict in ("fail", "caution") for member in evaluated):
            yield f"The full report of each such {self.noun} says what to do next."

    def together(self) -> Iterator[str]:
        """A sentence for each thing that the rules do together."""
        is_all = len(self.runs) == len(self.record.members)
        labels = "every label" if is_all else f"all {len(self.runs)} evaluated labels"
        harmless = f"negative for {labels}"
        for each in self.record.together:
            share, where = f"{percent(each.share)} of the cases", self._counts(each)
            yield {
                "unlabelled_flagged": f"Together the rules flag {share} that are {harmless}",
                "no_class": f"The rules give no class to {share}",
                "several_classes": f"They give several classes to {share}",
                "top_class_right": f"The class with the highest score is right for {share}",
            }[each.what] + f" ({where})."

    def _counts(self, each: Together) -> str:
        counts, where = f"{count(each.cases)} of {count(each.of)}", self.dataset(each.dataset)
        if self.first.say.weighted:
            return f"{counts} rows in {where}; the share is weighted"
        return f"{counts} in {where}"

    def remarks(self) -> Iterator[str]:
        """What a reader must know about how the members were judged."""
        runs = self.runs.values()
        if any(run.lead_rule and run.lead_rule.is_default for run in runs):
            yield (
                f"Where nothing was required, the {self.first.terms.threshold} is only an example, "
                "which is set to catch 90%."
            )
        if assured := self.assured:
            passes = "pass" if assured[1:] else "passes"
            yield (
                f"{names(assured)} {passes} only by the margin that the "
                f"{self.first.terms.threshold} "
                "leaves. No test on separate cases proves that the target is met."
            )
        if several := sum(len(run.asked) > 1 for run in runs):
            whose = counted(several, "member")
            yield f"Of {whose} with several rules, the first is shown. The verdict covers them all."


def _named(members: Sequence[Member], one: str, several: str) -> Iterator[str]:
    if members:
        yield sentence(f"{names([m.name for m in members])} {several if members[1:] else one}.")
