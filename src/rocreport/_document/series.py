"""Which metrics the report follows over time, in its trend figures and its table of periods."""

from typing import NamedTuple

from rocreport._record.format import Estimate, LimitLevel, Period, Subgroup
from rocreport._text.limits import Outcome, label_of, outcomes_of
from rocreport._text.run import Run

_MOST_SERIES, _MOST_MODELS = 6, 3


class Series(NamedTuple):
    """One metric of a model or a rule in each period of a dataset, with the limits on it.

    `marks` has the periods that are past a limit, each with the strictest level that it is past.
    """

    dataset: str
    model: str
    threshold: float | None
    metric: str
    name: str
    values: dict[str, Estimate]
    limits: list[Outcome]
    marks: dict[str, LimitLevel]

    @property
    def urgency(self) -> tuple[bool, bool, bool]:
        """A sort key: a required limit that is not met comes first, and no limit last."""
        unmet = [outcome.first.level for outcome in self.limits if outcome.verdict != "met"]
        return "require" not in unmet, not unmet, not self.limits


def periods_of(run: Run, dataset: str) -> list[Period]:
    return [period for period in run.record.periods if period.dataset == dataset]


def series_by_model(run: Run) -> list[list[Series]]:
    """The series of each model on each dataset that is cut into periods."""
    datasets = dict.fromkeys(period.dataset for period in run.record.periods)
    measured = [model for model in run.by_auc(run.main) if model in run.models_measured]
    models = run.models_under_review or measured[:_MOST_MODELS]
    every = (_series(run, dataset, model) for dataset in datasets for model in models)
    return [each for each in every if each]


def _series(run: Run, dataset: str, model: str) -> list[Series]:
    """Those with a limit come first, and then those that every review looks at."""
    limits = [o for o in outcomes_of(run) if (o.first.dataset, o.first.model) == (dataset, model)]
    limits = [o for o in limits if o.first.each in (None, "period") and not o.first.column]
    rules = [r for r in run.recommendations if r.model == model and r.threshold is not None]
    rules = [rule for rule in rules if not rule.for_comparison]
    wanted = [(outcome.first.threshold, outcome.first.metric) for outcome in limits]
    wanted += [(None, "gini" if run.options.audience == "credit" else "auc")]
    wanted += [(r.threshold, m) for r in rules[:2] for m in ("amount_caught", "tpr", "flagged")]
    wanted += [(None, "psi")]
    wanted += [(None, "observed_expected")] if run.options.audience != "general" else []
    found = []
    for threshold, metric in dict.fromkeys(wanted):
        name = label_of(run, metric)
        if threshold is not None and len(run.recommendations) > 1:
            number = next(r.number for r in rules if r.threshold == threshold)
            name += f", rule {number}"
        own = [o for o in limits if (o.first.threshold, o.first.metric) == (threshold, metric)]
        if values := run.over_time(dataset, model, threshold, metric):
            series = Series(dataset, model, threshold, metric, name, values, own, {})
            found.append(series._replace(marks=_marks(run, series)))
    return found[: max(_MOST_SERIES, sum(bool(each.limits) for each in found))]


def _marks(run: Run, series: Series) -> dict[str, LimitLevel]:
    marks: dict[str, LimitLevel] = {}
    past = [(outcome.first.level, outcome.periods_past) for outcome in series.limits]
    for name in series.values:
        where = series.threshold, Subgroup(run.options.date or "", name)
        levels = run.missed(series.dataset, series.model, series.metric, *where)
        if levels := levels | {level for level, periods in past if name in periods}:
            marks[name] = "require" if "require" in levels else "watch"
    return marks


def headline_series(run: Run) -> list[Series]:
    """The two that page one draws, if limits over time are the question, and else none."""
    every = [each for own in series_by_model(run) for each in own]
    in_periods = any(o.first.each == "period" for each in every for o in each.limits)
    if not (in_periods or (every and not run.asked)):
        return []
    first = sorted(every, key=lambda each: each.urgency)
    return [each for each in first if each.dataset == first[0].dataset][:2]
