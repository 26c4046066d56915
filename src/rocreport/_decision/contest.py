"""The contest for one aim on one dataset: each model's one rule, and their order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from rocreport._decision.against import with_yardstick
from rocreport._decision.aims import Aim
from rocreport._decision.limits import hold
from rocreport._decision.subject import Subject, basis_of
from rocreport._evaluation.comparisons import compare_searched
from rocreport._evaluation.rankings import in_order
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Challenge, Comparison, Ranking
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.inference.significance import holm
from rocreport._stats.searches import search_for
from rocreport._stats.searches.best_rule import Found, best_rules
from rocreport._stats.searches.margins import can_be_assured, share_within_cap


class Tier(NamedTuple):
    """What puts a rule behind the others, whatever its merit. Less is better."""

    flags_all_or_none: bool
    misses_a_limit: bool
    margins_lacking: int


class Entry(NamedTuple):
    """One model's rule in a contest."""

    found: Found
    tier: Tier

    @property
    def standing(self) -> tuple[Tier, Fraction]:
        return self.tier, self.found.merit[0]


@dataclass(frozen=True, eq=False)
class Contest:
    """The `entries` run from best to worst, and so do those that there would be `without_margin`.

    `limits` narrowed the search, and among them `capped_share` stands for the `caps` on alerts in
    each period. The risk of the margins is shared among so many `picks`; None means no margins.
    """

    aim: Aim
    sample: Sample
    limits: tuple[Limit, ...]
    caps: tuple[Limit, ...]
    capped_share: Fraction | None
    picks: int | None
    entries: dict[str, Entry]
    without_margin: dict[str, Entry]
    comparisons: list[Comparison]

    @property
    def leader(self) -> str:
        return next(iter(self.entries))

    def subject(self, study: Study, model: str) -> Subject:
        """A model's rule, with what it is held to and what its margin assures."""
        found, name = self.entries[model].found, self.sample.name
        # A margin counts only if it comes from the one choosing dataset, and that is held out.
        margins = found.with_margin if basis_of(study, name, name) == "choice" else ()
        assured = tuple(filter(can_be_assured, margins))
        if any(limit.metric == "alerts" for limit in assured):
            assured = (*(limit for limit in assured if limit.metric != "alerts"), *self.caps)
        subject = Subject(model, found.rule, name, self.aim.criteria, self.aim.zone, assured)
        return with_yardstick(study, subject, self.champion_rules(study))

    def champion_rules(self, study: Study) -> list[Cutoff]:
        """The champion's own rule for this aim, if there is a champion."""
        return [e.found.rule for m, e in self.entries.items() if m == study.options.champion]

    def rivals_of(self, pick: str) -> tuple[str, ...]:
        """The models that the pick is not shown to beat."""
        tests = {other: self._test(pick, other) for other in self.entries if other != pick}
        return tuple(
            other
            for other, test in tests.items()
            if not self._beats(pick, other, test.p_adjusted if test else None)
        )

    def challenge(self, champion: str) -> Challenge:
        """The champion stays until a challenger is shown to beat it, after Holm over those."""
        others = [model for model in self.entries if model != champion]
        tests = (self._test(other, champion) for other in others)
        raw = [test.p if test else None for test in tests]
        adjusted = dict(zip(others, holm(raw, len(others)), strict=True))
        winners = [other for other in others if self._beats(other, champion, adjusted[other])]
        best, objective = (winners or others)[0], self.aim.objective
        topic = objective.kind, objective.target, self.sample.name
        return Challenge(*topic, champion, best, bool(winners), adjusted[best])

    def pick(self, study: Study) -> str:
        """The leader, of the challengers alone if the champion is only their yardstick."""
        if champion := study.options.incumbent:
            return self.challenge(champion).winner
        return next(model for model in self.entries if model in study.candidates)

    def behind(self, champion: str, tests: int) -> tuple[str, ...]:
        """The models that the champion clearly beats at the aim, allowing for so many tests."""
        if not self.entries[champion].found.fits:
            return ()
        others = [model for model in self.entries if model != champion]
        pairs = {model: self._test(champion, model) for model in others}
        adjusted = {m: test.p * tests for m, test in pairs.items() if test and test.p is not None}
        return tuple(m for m in others if self._has_more_merit(champion, m, adjusted.get(m)))

    def _test(self, *pair: str) -> Comparison | None:
        return next((c for c in self.comparisons if {c.a, c.b} == {*pair}), None)

    def _beats(self, model: str, other: str, p: float | None) -> bool:
        """Whether one model is shown to beat another, given the adjusted p of their paired test."""
        ours, theirs = self.entries[model], self.entries[other]
        # Lacking a margin is no sign of a worse model, so that takes a test as well.
        if ours.tier[:2] != theirs.tier[:2]:
            return ours.tier < theirs.tier
        return self._has_more_merit(model, other, p)

    def _has_more_merit(self, model: str, other: str, p: float | None) -> bool:
        is_ahead = self.entries[model].found.merit[0] < self.entries[other].found.merit[0]
        if not (is_ahead and self.sample.design.sampled):
            return is_ahead
        search, (a, b) = (
            self.entries[self.leader].found.search,
            map(self.sample.scored, (model, other)),
        )
        if p is None:
            return search.apart(a, b, len(self.entries))
        return p < 1 - self.sample.design.confidence and search.merit(a)[0] < search.merit(b)[0]

    def ranking(self, study: Study) -> Ranking:
        """The contest as the record keeps it."""
        champion, datasets = study.options.champion, {*study.plan.choosers, *study.plan.judges}
        tests = study.members * len(datasets) * (len(study.models) - 1)
        entries, first, scored = self.entries, self.entries[self.leader], self.sample.scored
        standings = [entry.standing for entry in entries.values()]
        best_auc = max(entries, key=lambda model: scored(model).auc.value)
        search, objective = first.found.search, self.aim.objective
        lead: Sequence[float | None] = None, None
        if not self.limits and entries[best_auc].found.merit[0] > first.found.merit[0]:
            lead = search.lead(scored(self.leader), scored(best_auc))
        plain = {model: self.without_margin[model].found.rule for model in entries}
        is_moved = any(plain[model] != entry.found.rule for model, entry in entries.items())
        return Ranking(
            dataset=self.sample.name,
            criterion=objective.kind,
            target=objective.target,
            models=tuple(entries),
            ranks=tuple(1 + sum(other < own for other in standings) for own in standings),
            rivals=self.rivals_of(self.leader),
            leads_from=lead[0],
            leads_to=lead[1],
            unfit=tuple(
                model
                for model, entry in entries.items()
                if entry.tier > first.tier and not entry.tier.flags_all_or_none
            ),
            working_target=None if objective.is_cost else search.target,
            without_margin=tuple(scored(m).at(plain[m]).point for m in entries if is_moved),
            models_without_margin=tuple(self.without_margin) if is_moved else (),
            behind_champion=self.behind(champion, tests) if champion else (),
        )


def contest_of(study: Study, sample: Sample, aim: Aim) -> Contest:
    """Search each model's rule for an aim, put them in order, and test them against each other."""
    contest = untested_contest(study, sample, aim)
    topic = aim.objective.kind, aim.objective.target, sample.name
    working = contest.entries[contest.leader].found.search
    comparisons = compare_searched(study, sample, topic, working, [*contest.entries])
    return replace(contest, comparisons=comparisons)


def untested_contest(study: Study, sample: Sample, aim: Aim) -> Contest:
    """The rules and their order, without the comparisons, whose bootstraps are slow."""
    required = [
        asked
        for asked in study.limits
        if asked.level == "require" and aim.zone in (None, asked.metric.zone)
    ]
    narrowing = sorted(
        (asked.limit for asked in required if asked.narrows),
        key=lambda limit: (limit.metric, limit.is_minimum, limit.value),
    )
    limits = [*(target.limit for target in aim.targets), *narrowing]
    caps = tuple(asked.limit for asked in required if _is_a_cap(asked.limit))
    if (share := _capped_share(sample, caps)) is not None:
        limits.append(Limit("alerts", False, share * sum(sample.models[0].tally.size)))
    own = () if aim.objective.is_cost else (aim.objective.limit,)
    search = search_for(aim.objective, [each for each in dict.fromkeys(limits) if each not in own])

    def entries(picks: int | None) -> dict[str, Entry]:
        found = dict(zip(sample.models, best_rules(sample.models, search, picks), strict=True))
        most = max(len(each.with_margin) for each in found.values())
        champion = [each.rule for s, each in found.items() if s.model == study.options.champion]
        tiers = {}
        for scored, each in found.items():
            subject = Subject(scored.model, each.rule, sample.name, zone=aim.zone)
            subject = with_yardstick(study, subject, champion)
            misses = not each.fits or (len(found) > 1 and misses_a_limit(study, subject))
            tiers[scored] = Tier(each.rule.threshold is None, misses, most - len(each.with_margin))
        order = in_order(found, lambda scored: (tiers[scored], found[scored].merit))
        return {scored.model: Entry(found[scored], tiers[scored]) for scored in order}

    picks = _picks(study, sample, aim) if search.every_limit else None
    ranked = entries(picks)
    plain = entries(None) if picks else ranked
    return Contest(aim, sample, search.limits, caps, share, picks, ranked, plain, [])


def _picks(study: Study, sample: Sample, aim: Aim) -> int | None:
    """How many thresholds share a margin's risk: one for each model and member, or two with zones.

    A margin needs a sample of cases that the model was not fitted on.
    """
    can_have = sample.design.sampled and sample.summary.role != "train"
    picks = study.members * len(study.models) * (2 if aim.zone else 1)
    return picks if can_have and study.has_margins else None


def _is_a_cap(limit: Limit) -> bool:
    return (limit.metric, limit.each, limit.is_minimum) == ("alerts", "period", False)


def _capped_share(sample: Sample, caps: Sequence[Limit]) -> Fraction | None:
    """The share flagged at which the busiest period is unlikely to have too many alerts."""
    if not caps or (traffic := sample.dataset.traffic) is None:
        return None
    alerts = min(cap.value for cap in caps) * traffic.cases / Fraction(traffic.weight)
    return share_within_cap(alerts, traffic.cases, (1 - sample.design.confidence) / traffic.periods)


def misses_a_limit(study: Study, subject: Subject) -> bool:
    """Whether, where it was chosen, a rule or its model misses a limit that narrows no search."""
    assert subject.chosen_on is not None
    return any(
        check.verdict == "not_met"
        or (check.estimate_meets is False and check.subgroup is None and check.p is None)
        for asked in subject.required(study)
        if not asked.narrows
        for check in hold(study, subject, asked, [subject.chosen_on])
    )
