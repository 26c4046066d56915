"""The explorer. Its answers are worded here, so that its script only looks them up and draws."""

from dataclasses import astuple, replace
from fractions import Fraction
from typing import Any

from msgspec import UNSET

from rocreport._document.figures.curves import has_large_tie
from rocreport._document.palette import stroke
from rocreport._errors import visible
from rocreport._options.criteria import KINDS, Criterion
from rocreport._record.format import RATES, Requirement, Stop
from rocreport._text.grammar import (
    BASELINES,
    count,
    expected,
    names,
    number,
    percent,
    quoted,
    sentence,
)
from rocreport._text.run import Run


class Explore:
    def __init__(self, run: Run):
        self._run, self.models = run, run.models
        first = run.plan.chooser or run.main
        self.datasets = [(run.say.dataset_title(name), name == first) for name in run.datasets]
        self._kinds = [kind for kind in KINDS if kind in run.frontiers[first].stops]
        opening = next((decision.criterion for decision in run.decisions), None)
        titles = {kind: run.say.title(Criterion(kind, Fraction(1))) for kind in self._kinds}
        self.criteria = [(sentence(title), kind == opening) for kind, title in titles.items()]

    def answers(self) -> dict[str, Any]:
        """For each criterion, its first stop and each dataset's stops."""
        run, criteria = self._run, []
        for kind in self._kinds:
            own = {c.target: c for c in run.criteria if c.kind == kind}
            stops = {name: run.frontiers[name].stops[kind] for name in run.datasets}
            at = {
                s.target: own.get(s.target)
                or Criterion(kind, Fraction(repr(s.target)), number(s.target))
                for s in stops[run.main]
            }
            answers = [[_answer(run, n, at[s.target], s) for s in stops[n]] for n in stops]
            start = [*at].index(next(iter(own), 1.0 if KINDS[kind].ranked_by == "cost" else 0.9))
            guide = KINDS[kind].judged if KINDS[kind].judged in RATES else None
            criteria.append({"start": start, "guide": guide, "answers": answers})
        steps = [[has_large_tie(run, name, model) for model in run.models] for name in run.datasets]
        return {
            "criteria": criteria,
            "steps": steps,
            "strokes": [*map(stroke, range(len(run.models)))],
        }


def _answer(run: Run, dataset: str, criterion: Criterion, stop: Stop) -> dict[str, Any]:
    """At a target that was asked for, the report's own rule takes the plain optimum's place."""
    aim = Requirement(criterion.kind, criterion.target)
    rules = (r for r in run.recommendations if aim in r.requirements and dataset in r.points)
    # A searched rule stands for the aim that chose it, and not for the targets that bind it.
    rules = (r for r in rules if r.source == "given" or (r.criterion, r.target) == astuple(aim))
    own = next((rule.points[dataset] for rule in rules), None)
    if own is not None:
        held = own.amount_caught.value if own.amount_caught and criterion.in_amounts else None
        stop = Stop(stop.target, (own.model,), own.point, UNSET if held is None else held)
    point, say = stop.point, run.say
    leader, *tied = stop.models
    choice = f"nothing beats {BASELINES.get(point.rule)}, which"
    if point.threshold is not None:
        at = run.say.rule(point).replace(" ", chr(0xA0))
        choice = f"{quoted(leader)} {'leads' if run.models[1:] else 'is best'} at {at}. It"
        if own is not None:
            choice = f"the report’s rule is {quoted(leader)} at {at}. It"
        elif tied:
            choice = f"{names(stop.models)} tie. One of them is {quoted(leader)} at {at}. It"
    rows = " rows" if say.weighted else ""
    caught, alarms = (
        f"{count(part)} of {whole} ({say.weighted}{percent(rate)})"
        for part, whole, rate in (
            (point.tp, say.cases(point.positives, "positive"), point.tpr),
            (point.fp, say.cases(point.negatives, "negative"), point.fpr),
        )
    )
    text = f"On {say.dataset(dataset)}, {choice} catches {caught} and flags {alarms}."
    return {
        "target": stop.target,
        "label": (sentence(say.label(criterion))),
        "text": visible(text + _outcome(run, dataset, criterion, stop, own is not None)),
        "cells": [count(n) + rows for n in (point.tp, point.fn, point.fp, point.tn)],
        "at": [round(point.fpr, 4), round(point.tpr, 4)],
        "leaders": [run.models.index(model) for model in stop.models],
    }


def _outcome(run: Run, dataset: str, criterion: Criterion, stop: Stop, is_exact: bool) -> str:
    """The quantity that the criterion is about, if the two rates do not show it."""
    point, balance, say = stop.point, run.balances[dataset], run.say
    share, cases = float(balance.share), run.cases_costed(dataset)
    if criterion.judged == "cost":
        if isinstance(stop.amount_caught, float):
            line = run.cost_line(dataset, replace(criterion, in_amounts=True))
            cost = say.money(cases * line.at(stop.amount_caught, point.fpr))
            per = " per 100,000 cases" if say.prevalence else ""
            about = "" if is_exact else "about "
            share_held = f"{about}{percent(stop.amount_caught)}"
            return f" It catches {share_held} of the amount, and costs {about}{cost}{per}."
        per_fpr, per_miss = balance.cost(criterion.value).per_rate
        cost = expected(cases * (per_fpr * point.fpr + per_miss * (1 - point.tpr)))
        per = " per 100,000 cases" if say.prevalence else ""
        return f" Its cost in misses is {cost}{per}{say.at_prevalence}."
    if criterion.judged in RATES:
        return ""
    value = {
        "precision": balance.precision(point),
        "share_flagged": share * point.tpr + (1 - share) * point.fpr,
        "index": point.tpr - point.fpr,
    }[criterion.judged]
    balanced = "" if criterion.is_cost else say.at_prevalence
    return (
        f" {sentence(say.quantity(criterion.judged))}{balanced}: "
        f"{say.value(value, criterion.judged)}."
    )
