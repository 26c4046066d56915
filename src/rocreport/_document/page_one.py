"""What goes on page one: the verdict, the rules, the limits, the models, and the warnings."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from rocreport._document.cards import Card, threshold_notes
from rocreport._document.tables import accuracy, limits, models, zones
from rocreport._document.tables.table import Cell, PageTable, Row, alarms, caught
from rocreport._options.criteria import Criterion
from rocreport._record.format import Previous, Requirement
from rocreport._text import evidence
from rocreport._text.cautions import cautions
from rocreport._text.grammar import count, date, joined, number, quoted, rule, sentence
from rocreport._text.limits import Outcome, is_of_a_model, outcomes_of
from rocreport._text.run import Run
from rocreport._text.verdict import banner_of
from rocreport._version import is_of_this_major

_MOST_CARDS, _MOST_WARNINGS, _MOST_FIXED = 4, 3, 12
_VERDICTS = {"pass": "passed", "caution": "ended in a caution", "fail": "failed"}
_LACKS = ("no_outcomes", "one_class")


class PageOne:
    """The first `cards` are `told` in full, and `overview` has a row for each of the rest.

    With no card, `fixed` shows the thresholds that were given. `further` are the findings that
    are left for their own section.
    """

    def __init__(self, run: Run):
        self.banner = banner = banner_of(run)
        explained = banner.about if banner else None
        self.cards = [Card(run, each, int(each is explained)) for each in run.recommendations]
        self.told = self.cards[: _MOST_CARDS if len(self.cards) <= _MOST_CARDS else 2]
        self.overview = _overview(run, self.cards[len(self.told) :])
        if run.is_a_comparison:
            self.told, self.overview = [], _examples(run, self.cards)
        self._untold = [] if run.is_a_comparison else self.cards[len(self.told) :]
        self.fixed = None if self.cards else accuracy.given_in_short(run, _MOST_FIXED)
        self.rules_title = _rules_title(run)
        are_options = (
            len(run.asked) > 1 and not run.zone_rules and not (banner and banner.result != "pass")
        )
        self.rules_aside = "use one of them, according to your aim" if are_options else ""
        self.zones = zones.zones(run, with_intervals=False)
        self.remarks = [*dict.fromkeys(_remarks(run))]

        self.outcomes = outcomes_of(run)
        self.limits = limits.results(run, self.outcomes)
        places = {limits.judged_on(run, outcome) for outcome in self.outcomes}
        self.limits_advice = _advice(run, self.outcomes)
        self.limits_where = places.pop() if len(places) == 1 else ""

        self.models = models.side_by_side(run)
        self.models_where = models.where_measured(run, self.models)
        self.models_notes = [
            *_models_notes(run),
            *dict.fromkeys(t.key for t in self.models if t.key),
        ]
        reversals = (evidence.reversal(run, decision) for decision in models.compared(run))
        self.reversal = next(filter(None, reversals), None)

        self.all_warnings = cautions(run)
        others = [finding for finding in self.all_warnings if finding is not explained]
        self.warnings = others[:_MOST_WARNINGS]
        self.more_warnings = len(others) - len(self.warnings)
        # An older release worded its findings in its own way, so the page has not told those.
        is_own = is_of_this_major(run.record.provenance.release)
        self.further = [
            finding
            for finding in run.record.findings
            if finding not in self.warnings
            and not (is_own and (finding is explained or finding.scope in ("verdict", "section")))
        ]

    def untold(self, advice: object) -> Card | None:
        return next((card for card in self._untold if card.advice is advice), None)


def _advice(run: Run, outcomes: Sequence[Outcome]) -> str | None:
    """What to do about the first limit that does not hold."""
    unmet = [o for o in outcomes if o.verdict != "met" and not o.is_only_listed]
    # A card says what to do about a limit on its rule.
    unmet = [o for o in unmet if o.first.recommendation is None or is_of_a_model(o.first)]
    if (worst := min(unmet, key=lambda o: o.first.level != "require", default=None)) is None:
        return None
    if worst.first.dataset in run.incomplete and worst.first.estimate.reason in _LACKS:
        return "Next, measure it again when there are outcomes of both classes."
    if worst.verdict == "inconclusive" and run.has_warning("latest_period_fails"):
        return "Next, find out what has changed in the latest period."
    if worst.verdict == "inconclusive":
        return "Next, measure the model on more cases, and on ones that were not used before."
    if worst.first.against:
        return f"Keep {quoted(run.options.champion or '')}, the model in use."
    is_only_a_warning = run.record.verdict is not None and run.record.verdict.result == "caution"
    if worst.first.level == "watch" and is_only_a_warning:
        return f"{_remedy(worst.first.metric)} Or accept it at the sign-off."
    return _remedy(worst.first.metric)


def _remedy(metric: str) -> str:
    if metric in ("observed_expected", "jeffreys_p", "calibration_slope", "brier"):
        return "Next, correct the model's predicted risks, and test them again on new cases."
    if metric == "psi":
        return "Next, find out why the scores have moved: the cases or the inputs may have changed."
    if metric in ("alerts", "flagged"):
        return "Next, check that so many alerts can be handled, or choose a rule that flags less."
    return "Next, find the cause of the shortfall, and retrain or replace the model if it lasts."


def _rules_title(run: Run) -> str:
    counted = [rule for rule in run.recommendations if not rule.for_comparison]
    rules = "rule" if len(counted) == 1 else "rules"
    if any(advice.is_default for advice in run.recommendations):
        return f"Example {rules}"
    if run.zone_rules:
        return f"The two {run.terms.thresholds}"
    if run.reviews_given_rules or not run.recommendations:
        return f"The {rules} under review"
    is_sound = all(r.status in ("confirmed", "assured") for r in counted)
    is_sound &= run.record.verdict is None or run.record.verdict.result == "pass"
    return f"Recommended {rules}" if is_sound else f"The best {rules} found"


def _remarks(run: Run) -> Iterator[str]:
    if (previous := run.record.previous) is not None:
        if previous.verdict in _VERDICTS:
            yield f"The previous review, of {date(previous.time)}, {_VERDICTS[previous.verdict]}."
        if not previous.rules and not run.is_anything_asked:
            yield f"The previous report recommends no {run.terms.threshold} that could be reviewed."
        yield from _dropped(run, previous)
        tested = [run.say.quantity(c.metric) for c in run.record.changes if c.p is not None]
        is_doubted = run.record.verdict and run.record.verdict.result in ("caution", "fail")
        if tested and not (is_doubted or run.has_warning("worse_than_before", "cases_overlap")):
            measures = joined([*dict.fromkeys(tested)], "or")
            yield f"No model is clearly worse in {measures} than in the previous report."
    if any(advice.is_default for advice in run.recommendations):
        yield (
            "No requirement was given, so these rules are only examples, and the report has no "
            "verdict on them. To get one, say what a rule must do, such as how much it must catch."
        )
        if any(not r.judged and run.sampled(r.chosen_on or run.main) for r in run.recommendations):
            yield "Their counts are optimistic, as no separate dataset tests them."
    elif not run.has_rules and run.record.verdict and run.record.verdict.result == "none":
        yield "Nothing was required, so the report has no verdict."
    for advice in run.recommendations if run.is_a_comparison else ():
        yield from threshold_notes(run, advice)


def _dropped(run: Run, previous: Previous) -> Iterator[str]:
    """What the previous report asked for, and new options have taken the place of."""
    now = {Requirement(criterion.kind, criterion.target) for criterion in run.criteria}
    before = dict.fromkeys(each for rule in previous.rules for each in rule.requirements)
    targets = [
        run.say.label(Criterion(each.criterion, Fraction(repr(each.target)), number(each.target)))
        for each in before
        if each not in now and not previous.had_default_criteria
    ]
    asked = (*run.settings.require, *run.settings.watch)
    required = [quoted(text) for text in previous.required if text not in run.settings.require]
    watched = [quoted(text) for text in previous.watched if text not in asked]
    groups = [quoted(column) for column in previous.by if column not in run.settings.by]
    verbs = {"required": [*targets, *required], "watched": watched, "had groups by": groups}
    for verb, dropped in verbs.items():
        if dropped:
            what, are = joined(dropped), "is" if len(dropped) == 1 else "are"
            yield f"The previous report also {verb} {what}, which {are} not checked here."


def _models_notes(run: Run) -> Iterator[str]:
    """What the table of models leaves out, and what its shading means."""
    if (shown := len(models.leaders(run))) < len(run.models):
        yield f"These are the leading {shown} of the {count(len(run.models))} models."
    columns = len(models.compared(run))
    if 0 < columns < (aims := len({(d.criterion, d.target) for d in run.decisions})):
        yield f"The first {columns} of the {aims} aims are shown."
    champion = run.options.champion
    if columns and any(point.model == champion for point in run.fixed(run.main)):
        yield (
            f"For a fair comparison, the model in use has a newly chosen {run.terms.threshold} "
            "here."
        )
    if len(run.models) > 1 and columns:
        has_picks = any(decision.advice for decision in models.compared(run))
        yield (f"Bold marks the highest AUC{' and the model that is picked' if has_picks else ''}.")


def _overview(run: Run, cards: Sequence[Card]) -> PageTable:
    groups: dict[str, list[Row]] = {}
    for card in cards:
        advice = card.advice
        status = Cell(card.status, mark=card.mark) if card.status else Cell("–")
        status = Cell("for comparison", mark="muted") if advice.for_comparison else status
        criterion = f"{card.number}. {sentence(run.say.criterion(advice))}"
        heading = f"Chosen on {run.say.dataset(advice.chosen_on)}" if advice.chosen_on else "Given"
        groups.setdefault(heading, []).append(
            Row([criterion, advice.model, rule(advice, ""), status])
        )
    caption = "The other rules. Each is shown in full in its own section."
    return PageTable(caption, ["Rule", "Model", run.terms.threshold, "Status"], groups, 3)


def _examples(run: Run, cards: Sequence[Card]) -> PageTable:
    """The example rules in a line each, which leaves the page to the curves."""
    groups: dict[str, list[Row]] = {}
    for card, measured in ((own, point) for own in cards for point in own.advice.shown):
        aim, point = f"{card.number}. {card.aim}" if card.number else card.aim, measured.point
        rule_cells = Cell(aim, mark="wraps"), card.advice.model, rule(card.advice, "")
        groups.setdefault(run.say.where(measured), []).append(
            Row([*rule_cells, caught(run, point), alarms(run, point)])
        )
    threshold = run.say.score.strip() if run.options.predicted else run.terms.threshold
    return PageTable("", ["Aim", "Model", threshold, "Caught", "False alarms"], groups, 3)
