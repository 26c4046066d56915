"""The explorer. Its answers are worded here, so that its script only looks them up and draws."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from rocreport._document.palette import stroke
from rocreport._errors import visible
from rocreport._record.format import RATES, Stop
from rocreport._text.grammar import (
    BASELINES,
    QUANTITIES,
    count,
    expected,
    names,
    number,
    percent,
    quoted,
    rule,
    sentence,
)
from rocreport._text.review import Review

if TYPE_CHECKING:
    from rocreport._stats.criteria.criterion import Criterion


class Explore:
    def __init__(self, run: Review):
        self._run, self.models = run, run.models
        first = run.options.choose_on or run.main
        self.datasets = [(run.say.dataset_title(name), name == first) for name in run.datasets]
        self._kinds = [kind for kind in run.kinds if kind.kind in run.frontiers[first].stops]
        opening = next((type(c) for c in run.criteria if type(c) in self._kinds), None)
        self.criteria = [(sentence(kind.title), kind is opening) for kind in self._kinds]

    def answers(self) -> dict[str, Any]:
        """For each criterion, its first stop and each dataset's stops."""
        run, criteria = self._run, []
        for kind in self._kinds:
            own = {c.target: c for c in run.criteria if type(c) is kind}
            stops = {name: run.frontiers[name].stops[kind.kind] for name in run.datasets}
            at = {
                s.target: own.get(s.target) or kind(Fraction(repr(s.target)), number(s.target))
                for s in stops[run.main]
            }
            answers = [[_answer(run, n, at[s.target], s) for s in stops[n]] for n in stops]
            start = [*at].index(next(iter(own), float(kind.usual)))
            criteria.append({"start": start, "guide": kind.guide, "answers": answers})
        return {"criteria": criteria, "strokes": [*map(stroke, range(len(run.models)))]}


def _answer(run: Review, dataset: str, criterion: "Criterion", stop: Stop) -> dict[str, Any]:
    point, say = stop.point, run.say
    leader, *tied = stop.models
    choice = f"nothing beats {BASELINES.get(point.rule)}, which"
    if point.threshold is not None:
        level = f", level with {names(tied)}," if tied else ""
        choice = f"{quoted(leader)} leads{level} at {rule(point).replace(' ', chr(0xA0))}. It"
    rows = " rows" if say.weighted else ""
    caught, alarms = (
        f"{count(part)} of {say.cases(whole, kind)} ({say.weighted}{percent(rate)})"
        for part, whole, kind, rate in (
            (point.tp, point.positives, "positive", point.tpr),
            (point.fp, point.negatives, "negative", point.fpr),
        )
    )
    text = f"On {say.dataset(dataset)}, {choice} catches {caught} and flags {alarms}."
    return {
        "target": stop.target,
        "label": say.worded(sentence(say.fill(criterion.label, criterion, dataset))),
        "text": visible(say.worded(text + _outcome(run, dataset, criterion, stop))),
        "cells": [count(n) + rows for n in (point.tp, point.fn, point.fp, point.tn)],
        "at": [round(point.fpr, 4), round(point.tpr, 4)],
        "leaders": [run.models.index(model) for model in stop.models],
    }


def _outcome(run: Review, dataset: str, criterion: "Criterion", stop: Stop) -> str:
    """The quantity that the criterion is about, if the two rates do not show it."""
    point, balance, say = stop.point, run.balances[dataset], run.say
    share, cases = float(balance.share), run.cases_costed(dataset)
    if criterion.judged == "cost":
        per_fpr, per_miss = balance.cost(criterion.value).per_rate
        cost = expected(cases * (per_fpr * point.fpr + per_miss * (1 - point.tpr)))
        per = " per 100,000 cases" if say.prevalence else ""
        return f" Its cost in misses is {cost}{per}{say.at_prevalence}."
    if criterion.judged in RATES:
        return ""
    value = {
        "precision": run.precision(point),
        "share_flagged": share * point.tpr + (1 - share) * point.fpr,
        "index": point.tpr - point.fpr,
    }[criterion.judged]
    balanced = "" if criterion.is_cost else say.at_prevalence
    return f" {QUANTITIES[criterion.judged].name}{balanced}: {say.value(value, criterion.judged)}."
