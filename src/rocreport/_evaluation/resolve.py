"""Options once the data is known: models' names as the data spells them, and what was found."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rocreport._errors import Opt, RocReportError, listing, nearest
from rocreport._evaluation.limits import check_limits
from rocreport._evaluation.zone_options import check_zones
from rocreport._inputs.read import Data
from rocreport._inputs.table import folded
from rocreport._options.criteria import Criteria
from rocreport._options.declared import Options
from rocreport._options.values import Given, Threshold


def resolved(options: Options, data: Data) -> Options:
    """The options with models named as in the data, and with the columns and classes found there.

    A column or class is filled in only where every input agrees on it.
    """
    models = list(data.datasets[0].models)

    def threshold(given: Threshold) -> Threshold:
        (model, value), number = given.value, given.text.rpartition("=")[2].strip()
        model = model and _model_named(model, models, "threshold")
        return Given(f"{model}={number}" if model else number, (model, value))

    agreed: dict[str, Any] = {}
    for option in (
        ("score",) if options.class_counts else ("label", "positive", "negative", "score")
    ):
        values = {getattr(i, "scores" if option == "score" else option) for i in data.inputs}
        if option in options.defaults and len(values) == 1:
            agreed[option] = values.pop()
    lower = tuple(_model_named(m, models, "lower_is_positive") for m in options.lower_is_positive)
    fixed = tuple(map(threshold, options.threshold))
    champion = options.champion
    champion = None if champion is None else _model_named(champion, models, "champion")
    agreed["period"] = data.period or options.period
    return replace(options, lower_is_positive=lower, threshold=fixed, champion=champion, **agreed)


def check_against(options: Options, data: Data) -> None:
    """Refuse options that cannot be carried out on this data."""
    check_limits(options)
    if options.zones:
        check_zones(options, list(data.datasets[0].models))
    if options.amount and not options.alpha:
        raise RocReportError(
            Opt("amount"),
            " needs the cost of one false alarm, in the same unit as the amounts. Give it with ",
            Opt("alpha", 5),
            ".",
        )
    if options.champion is not None and len(data.datasets[0].models) == 1:
        raise RocReportError(
            Opt("champion"), " needs a challenger, and there is one model. Add its scores."
        )
    if options.champion is not None and not (Criteria(options) or options.require or options.watch):
        raise RocReportError(
            Opt("champion"),
            " needs a criterion to compare the models by, such as ",
            Opt("min_tpr", 0.9),
            ".",
        )
    # Only a threshold that lies on a step flags the same cases before and after the cut.
    fixed = [given.value[1] for given in options.threshold]
    for threshold in (*fixed, *map(float, options.grid.value if options.grid else ())):
        if options.decimals is not None and round(threshold, options.decimals) != threshold:
            raise RocReportError(
                f"The threshold {threshold!r} has more decimals than the scores keep with ",
                Opt("decimals", options.decimals),
                ", so its counts would not be exact. Keep more.",
            )


def _model_named(name: str, models: Sequence[str], option: str) -> str:
    matches = [m for m in models if m == name] or [m for m in models if folded(m) == folded(name)]
    if len(matches) != 1:
        raise RocReportError(
            Opt(option),
            f" names {name!r}, which is not a model.{nearest(name, models)} "
            f"The models are {listing(models, 24)}.",
        )
    return matches[0]
