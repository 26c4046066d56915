"""Which models and rules the figures show, and how each model looks in them."""

from collections.abc import Iterable
from typing import Any

from rocreport._document.figures.panel import Key, closed
from rocreport._document.palette import stroke
from rocreport._record.format import Ranking
from rocreport._text.run import Run

_MOST_TOGETHER = 6


def line_of(run: Run, model: str) -> dict[str, Any]:
    colour, dashes = stroke(run.models.index(model))
    return {"color": colour, "linestyle": (0, dashes) if dashes else "-"}


def model_keys(run: Run, models: Iterable[str]) -> list[Key]:
    return [(model, line_of(run, model)) for model in models]


def leading(run: Run) -> list[str]:
    """The models in a figure about the decision. More than a few would hide it."""
    leaders = [advice.model for advice in run.recommendations] + [d.model for d in run.decisions]
    leaders += [*filter(None, [run.options.champion]), *(p.model for p in run.headline_points())]
    leaders += [run.by_auc(run.main)[0], *(ranking.models[0] for ranking in reversals(run))]
    order = run.decisions[0].ranking.models if run.decisions else run.by_auc(run.main)
    few = list(dict.fromkeys([*leaders, *order]))
    if len(few) > _MOST_TOGETHER:
        few = few[: _MOST_TOGETHER - 2]
    return [model for model in run.models if model in few]


def has_hulls(run: Run) -> bool:
    """A hull shows randomised rules, which are not for an audience or a review of limits alone."""
    return run.options.audience == "general" and bool(run.recommendations or run.decisions)


def reversals(run: Run) -> list[Ranking]:
    """The rankings on the figures' dataset in which the model with the best AUC is not first."""
    aims = dict.fromkeys((run.main, d.criterion, d.target) for d in run.decisions)
    rankings = (run.rankings[aim] for aim in aims if aim in run.rankings)
    return [ranking for ranking in rankings if run.outranked(ranking)]


def title(run: Run, subject: str, dataset: str) -> str:
    """A panel's title. Where the report judges on several datasets, it says which this one is."""
    if len(run.shown) < 2:
        return subject
    return (
        f"{closed(subject)}, on {run.say.dataset(dataset)}"
        if subject
        else run.say.dataset_title(dataset)
    )


def action(run: Run) -> str:
    """What is done to a case that reaches the threshold."""
    return "treat" if run.options.audience == "clinical" else "flag"
