"""Limits in words: a metric's name and value, and how a limit fared on one dataset."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from rocreport._record.format import Check, Edge, Estimate, Subgroup, Verdict, worst
from rocreport._record.reported import ReportedRule
from rocreport._stats.metrics.registry import METRICS
from rocreport._text import grammar
from rocreport._text.grammar import REASONS, joined, quoted
from rocreport._text.run import Run

_POINTS = " points"
_RESULTS = {
    "require": {"met": "Met", "inconclusive": "Not proven", "not_met": "Not met"},
    "watch": {"met": "Met", "not_met": "Warning"},
}


def label_of(run: Run, metric: str) -> str:
    if metric == "psi" and run.options.grade and all(b.grades for b in run.record.baselines):
        return "shift among grades (PSI)"
    return METRICS[metric].label.format(terms=run.terms)


def is_share(metric: str) -> bool:
    return METRICS[metric].unit == "share"


def value_of(run: Run, metric: str, value: float | None) -> str:
    """A value, with enough digits to show on which side of each limit it lies."""
    unit, marks = METRICS[metric].unit, run.say.marks(metric)
    if value is None:
        return "–"
    if METRICS[metric].difference_in:
        if unit == "share":
            return grammar.signed(grammar.percent(value, marks, "")) + _POINTS
        return grammar.signed(grammar.fixed(value, 3, [0, *marks]))
    if unit == "share":
        return grammar.percent(value, marks)
    if unit == "count":
        return grammar.expected(value)
    if unit == "p" and value < 0.001:
        return grammar.small(value, marks) if value else "< 1e-300"
    is_small = 0 < abs(value) < 0.1 and metric == "brier" and not marks
    digits = 2 if metric in ("observed_expected", "calibration_slope") else 3
    text = (
        grammar.significant(value)
        if is_small or abs(value) >= 1e6
        else grammar.fixed(value, digits, marks)
    )
    return text.replace("-", "−")


def range_of(run: Run, metric: str, estimate: Estimate) -> str | None:
    if estimate.low is None or estimate.high is None:
        return None
    low, high = (value_of(run, metric, end) for end in (estimate.low, estimate.high))
    return f"{low.removesuffix('%').removesuffix(_POINTS)} to {high}"


def bound_of(check: Check) -> str:
    bound = check.bound or 0.0
    if METRICS[check.metric].difference_in:
        scale, unit = (100, _POINTS) if is_share(check.metric) else (1, "")
        text = grammar.signed(grammar.short_enough(scale * bound))
        return text + (unit.removesuffix("s") if abs(scale * bound) == 1 else unit)
    if is_share(check.metric):
        return grammar.target_percent(bound)
    return grammar.count(bound) if bound >= 1000 else grammar.short_enough(bound).replace("-", "−")


def due_from(run: Run, check: Check) -> tuple[str, str]:
    """What a check asks, as a measure and a bound: "share flagged" and "at most 3%"."""
    if check.against and (own := METRICS[check.metric].difference_in):
        bound = check.bound or 0
        how = f"no {'lower' if check.is_minimum else 'higher'} than"
        if bound:
            most, side = (bound < 0) == check.is_minimum, "below" if bound < 0 else "above"
            how = f"at {'most' if most else 'least'} {bound_of(check).lstrip('+−')} {side}"
        return label_of(run, own.name), f"{how} the champion’s"
    side = "least" if check.is_minimum else "most"
    return Outcome(run, check, ()).measure, f"at {side} {bound_of(check)}"


def narrowing_limits(run: Run, advice: ReportedRule) -> list[str]:
    """The limits besides its criteria that a rule's search kept to: "share flagged ≤ 1%"."""
    checks = (c for c in advice.every_check if c.limit in advice.limits and narrowed(advice, c))
    texts = (
        f"{label_of(run, each.first.metric)} {'≥' if each.first.is_minimum else '≤'} "
        f"{bound_of(each.first)}{each.where}"
        for each in outcomes_in(run, checks)
    )
    return list(dict.fromkeys(texts))


def narrowed(advice: ReportedRule, check: Check) -> bool:
    """Whether a rule's search had to keep to this check's limit."""
    if (check.metric, check.each) == ("alerts", "period"):
        return advice.capped_share is not None
    return METRICS[check.metric].narrows and not check.each


def is_of_a_model(check: Check) -> bool:
    """Whether a check is of a model, whichever threshold it has."""
    return check.metric in METRICS and not METRICS[check.metric].is_of_a_rule


def is_a_metric_of_rules(metric: str) -> bool:
    return METRICS[metric].is_of_a_rule


def zone_of(metric: str) -> Edge:
    """The threshold of two that answers for a metric."""
    return METRICS[metric].zone


def is_projected(metric: str) -> bool:
    """Whether a stated prevalence changes a metric, or the cost."""
    return METRICS[metric].is_projected if metric in METRICS else metric == "cost"


def place_of(run: Run, subgroup: Subgroup) -> str:
    """Where or when a slice is: "in grade “A”", "in 2026-Q1" or "on 31 January 2026"."""
    if subgroup.column == run.options.date and run.options.period == "day":
        return f"on {grammar.date(subgroup.value)}"
    return f"in {slice_name(run, subgroup)}"


def _subject_of(run: Run, metric: str) -> str:
    """A metric as the subject of a sentence."""
    label = label_of(run, metric)
    if metric == "observed_expected":
        return f"the ratio of observed to predicted {run.terms.positives}"
    return label if label.isupper() or label in ("Gini", "F1") else f"the {label}"


def slice_name(run: Run, subgroup: Subgroup) -> str:
    return subgroup.value if subgroup.column == run.options.date else run.say.group(subgroup)


def _rule(run: Run, model: str, threshold: float) -> str:
    sign = "≤" if model in run.options.lower_is_positive else "≥"
    return f"{run.say.score}{sign} {grammar.number(threshold)}"


@dataclass(frozen=True)
class Outcome:
    """How one limit fared for one model or rule on one dataset, as a `whole` and in `slices`."""

    run: Run
    whole: Check | None
    slices: Sequence[Check]

    @property
    def first(self) -> Check:
        return self.whole or self.slices[0]

    @property
    def judged(self) -> list[Check]:
        return [check for check in self.slices if check.estimate.value is not None]

    @property
    def missed(self) -> list[Check]:
        return [check for check in self.slices if check.verdict == "not_met"]

    @property
    def verdict(self) -> Verdict:
        """A slice can fail a limit, but can never leave it open."""
        whole = self.whole.verdict if self.whole else "met"
        return worst([whole, *(check.verdict for check in self.missed)])

    @property
    def stands_for_slices(self) -> bool:
        """Whether the check of the whole has its worst slice's value, as it does for a count."""
        return bool(self.judged) and METRICS[self.first.metric].unit == "count"

    @property
    def is_only_listed(self) -> bool:
        """An audience's own limit that cannot be measured gives no caution."""
        return self.first.is_default and self.verdict == "inconclusive"

    @property
    def is_assured(self) -> bool:
        return bool(self.whole and self.whole.assured and self.verdict == "inconclusive")

    @property
    def result(self) -> str:
        if self.verdict == "inconclusive" and self.first.estimate.value is None:
            return "Not measured"
        return "By margin only" if self.is_assured else _RESULTS[self.first.level][self.verdict]

    @property
    def unit(self) -> str:
        """What the slices are called: "quarter", "grade" or "group"."""
        each = self.slices[0].each if self.slices else self.first.each
        return (self.run.options.period or "period") if each == "period" else each or ""

    @property
    def where(self) -> str:
        """What follows the metric's name, such as " in each quarter"."""
        if self.first.column:
            return f" across {quoted(self.first.column)}"
        return (
            f" {'on' if self.unit == 'day' else 'in'} each {self.unit}" if self.first.each else ""
        )

    @property
    def measure(self) -> str:
        return label_of(self.run, self.first.metric) + self.where

    @property
    def subject(self) -> str:
        check = self.first
        if check.threshold is None:
            return quoted(check.model)
        return f"{quoted(check.model)} at {self.rule}"

    @property
    def rule(self) -> str:
        return _rule(self.run, self.first.model, self.first.threshold or 0.0)

    @property
    def sides(self) -> str | None:
        """For a limit against the champion, both values: "0.712, against 0.724 for “prod”"."""
        run, against, own = self.run, self.first.against, METRICS[self.first.metric].difference_in
        if against is None or own is None:
            return None
        champion = run.options.champion or ""
        ours, theirs = (value_of(run, own.name, v) for v in (against.value, against.champion_value))
        at = "" if against.threshold is None else f" at {_rule(run, champion, against.threshold)}"
        return f"{ours}, against {theirs} for {quoted(champion)}{at}"

    @property
    def limit(self) -> str:
        check = self.first
        if check.level == "watch":
            return f"warn if {'under' if check.is_minimum else 'over'} {bound_of(check)}"
        return f"at {'least' if check.is_minimum else 'most'} {bound_of(check)}"

    @property
    def worst_slice(self) -> Check | None:
        sign = 1 if self.first.is_minimum else -1
        return min(
            self.missed or self.judged, key=lambda c: sign * (c.estimate.value or 0), default=None
        )

    @property
    def extreme(self) -> str:
        """In what sense the worst slice is the worst."""
        return "lowest" if self.first.is_minimum else "highest"

    @property
    def since(self) -> str | None:
        """For a limit that is not met, the period from which on every estimate is past it."""
        if self.verdict != "not_met":
            return None
        periods = [] if self.slices or self.first.column else self._periods_of_whole(self.first)
        if self.first.each == "period":
            periods = [(c.subgroup.value, not c.estimate_meets) for c in self.judged if c.subgroup]
        past = [name for name, _ in takewhile(lambda period: period[1], periods[::-1])]
        # One period is no run.
        if not past[1:]:
            return None
        return grammar.date(past[-1]) if self.run.options.period == "day" else past[-1]

    @property
    def periods_past(self) -> set[str]:
        """The periods that miss the limit. If the whole misses it, they go by their estimates."""
        if self.verdict == "not_met" and not (self.slices or self.first.column):
            return {name for name, is_past in self._periods_of_whole(self.first) if is_past}
        return {check.subgroup.value for check in self.missed if check.subgroup}

    @property
    def unmeasured(self) -> str | None:
        """How many slices say nothing about the limit, if any."""
        if not (missing := [c.subgroup for c in self.slices if c.estimate.value is None]):
            return None
        # The latest periods matter most, so those are named first.
        which = joined([slice_name(self.run, each) for each in missing[::-1] if each], most=3)
        part = f"{len(missing)} of the {len(self.slices)} {self.unit}s"
        return f"{part} could not be measured: {which}"

    @property
    def left_out(self) -> list[str]:
        """The groups that were too small to count toward a gap, and did not break it either."""
        broke = {check.subgroup.value for check in self.missed if check.subgroup}
        return [group for group in self.first.left_out if group not in broke]

    def text(self) -> str:
        """Why the limit is not simply met, in a sentence or two."""
        return " ".join([*self._of_whole(), *self._of_slices()])

    def _of_whole(self) -> Iterator[str]:
        run, check = self.run, self.whole
        if check is None or check.verdict == "met" or self.missed:
            return
        where, label = run.say.dataset(check.dataset), _subject_of(run, check.metric)
        label += f" across {quoted(check.column)}" if check.column else ""
        if (value := check.estimate.value) is None:
            reason = REASONS.get(check.estimate.reason or "", "it is undefined")
            label += f" in any {self.unit}" if check.each and not self.judged else ""
            yield f"On {where}, {label} cannot be measured for {self.subject}: {reason}."
            return
        due = (
            f"at least {bound_of(check)} is required"
            if check.is_minimum
            else f"at most {bound_of(check)} is allowed"
        )
        if check.level == "watch":
            due = (
                f"anything {'under' if check.is_minimum else 'over'} {bound_of(check)} "
                "gives a warning"
            )
        claim = f"{label} of {self.subject} is {value_of(run, check.metric, value)}"
        claim += " at worst" if self.stands_for_slices else ""
        if check.metric == "observed_expected":
            claim = (
                f"there were {value_of(run, check.metric, value)} times as many "
                f"{run.say.positives} as {self.subject} predicted"
            )
        if check.against and (own := METRICS[check.metric].difference_in):
            yield f"On {where}, the {label_of(run, own.name)} of {self.subject} is {self.sides}."
            yield f"The difference is {value_of(run, check.metric, value)}, and {due}."
        else:
            yield f"On {where}, {claim}, and {due}."
        if check.verdict == "inconclusive":
            yield self._doubt(check)
        else:
            yield from self._run_of_periods()

    def _doubt(self, check: Check) -> str:
        if check.basis == "seen" and self.run.every_dataset[check.dataset].is_out_of_fold:
            return "Out-of-fold predictions cannot prove it for the refitted model."
        if check.basis != "judge":
            return "These cases were used before, so they cannot prove it."
        if check.estimate.reason == "zero_variance":
            return "Such a result has no margin of error to go by, so it proves nothing."
        if (ends := range_of(self.run, check.metric, check.estimate)) is None:
            return "This data is too thin to prove it either way."
        return f"This data cannot settle that: the likely range is {ends}."

    def _periods_of_whole(self, check: Check) -> list[tuple[str, bool]]:
        """Each period that has the metric, and whether its estimate is past the limit."""
        periods = self.run.over_time(check.dataset, check.model, check.threshold, check.metric)
        sign, bound = 1 if check.is_minimum else -1, check.bound or 0
        return [
            (name, sign * ((estimate.value or 0) - bound) < 0) for name, estimate in periods.items()
        ]

    def _of_slices(self) -> Iterator[str]:
        run, check = self.run, self.worst_slice
        if not self.missed or check is None or check.subgroup is None:
            return
        side = f"{'under' if check.is_minimum else 'over'} {bound_of(check)}"
        is_tested = any(each.p is not None for each in self.missed)
        where, label = run.say.dataset(check.dataset), _subject_of(run, check.metric)
        value, place = (
            value_of(run, check.metric, check.estimate.value),
            place_of(run, check.subgroup),
        )
        whose = (
            f" of {self.subject}"
            if len(run.recommendations) > 1 or len(run.models_under_review) > 1
            else ""
        )
        opening = f"On {where}, {label}{whose} is {'clearly ' if is_tested else ''}{side}"
        if check.column:
            group = slice_name(run, check.subgroup)
            yield f"{opening}. Between {group} and the others it is {value}."
            return
        if len(self.missed) == 1:
            yield f"{opening} {place}, where it is {value}."
            yield from self._run_of_periods()
            return
        names = [slice_name(run, each.subgroup) for each in self.missed if each.subgroup]
        which = f": {joined(names)}"
        if check.each == "grade":
            which = (
                f": {joined([quoted(c.subgroup.value) for c in self.missed if c.subgroup], most=8)}"
            )
        elif check.each == "period":
            which = ""
        yield (
            f"{opening} {'on' if self.unit == 'day' else 'in'} {len(names)} of {len(self.judged)} "
            f"{self.unit}s{which}."
        )
        meaning = ", so the evidence is strongest there" if check.metric == "jeffreys_p" else ""
        yield f"It is {self.extreme} {place}, at {value}{meaning}."
        yield from self._run_of_periods()

    def _run_of_periods(self) -> Iterator[str]:
        if self.since:
            period = self.run.options.period
            yield (
                f"Since {self.since}, every {period} that could be measured has been past the "
                "limit."
            )


def outcomes_of(run: Run) -> list[Outcome]:
    """Each limit's outcome, but for the targets. An audience's own that is met is left out."""
    outcomes = outcomes_in(run, (check for check in run.limit_checks if check.criterion is None))
    return [each for each in outcomes if not (each.first.is_default and each.verdict == "met")]


def outcomes_in(run: Run, checks: Iterable[Check]) -> list[Outcome]:
    """Checks by their limit, subject and dataset. Rules of one model share that model's."""
    by_limit: dict[tuple[object, ...], dict[Subgroup | None, Check]] = {}
    for c in (check for check in checks if not check.is_look):
        key = c.level, c.limit, c.model, c.threshold, c.column, c.dataset
        by_limit.setdefault(key, {}).setdefault(c.subgroup, c)
    return [Outcome(run, own.pop(None, None), [*own.values()]) for own in by_limit.values()]
