"""The options that carry over from a previous report: all that it judged or worded by."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rocreport._errors import Opt, Placeholder, RocReportError, listing
from rocreport._evaluation.previous import values_of
from rocreport._evaluation.zone_options import OF_THE_FLAGGED
from rocreport._inputs.read import Data
from rocreport._inputs.table import folded
from rocreport._options.declared import SEARCHES, Options
from rocreport._options.values import Given, Threshold
from rocreport._record.format import EarlierRule, Previous
from rocreport._record.stored import Stored
from rocreport._text.run import Run

#: These carry over as they are, each unless it is given anew.
_AS_THEY_ARE = (
    *("require", "watch", "fail_on", "margin", "prevalence", "confidence", "seed"),
    *("grid", "decimals", "lower_is_positive", "audience", "title"),
)
_TRUE = {"1", "true", "yes"}


def before_reading(given: Options, earlier: Run) -> Options:
    """The options with those of the previous report that do not depend on the new data."""
    taken = {
        name: getattr(earlier.options, name) for name in _AS_THEY_ARE if name in given.defaults
    }
    if set(SEARCHES) <= set(given.defaults):
        taken |= {name: getattr(earlier.options, name) for name in SEARCHES}
    if "threshold" in given.defaults and any(rule.zone for rule in earlier.recommendations):
        taken["zones"] = True
    return replace(given, **taken, **_columns(given, earlier.options))


def _columns(given: Options, before: Options) -> dict[str, Any]:
    """The previous report's columns other than its label and scores, by their option.

    One is left out if the user names another, or says with `ignore` that the new data has none.
    """
    ignored = {folded(name) for name in given.ignore}
    carried: dict[str, Any] = {}
    for option in ("weight", "cluster", "count", "date", "grade", "amount"):
        is_named = getattr(given, option)
        if option in ("weight", "count"):
            # Weights and counts cannot go together, so naming either replaces both.
            is_named = given.weight or given.count or given.class_counts
        if option == "amount":
            # Amounts serve only a cost, so they go if other criteria take that cost's place.
            is_named = is_named or (not given.alpha and not set(SEARCHES) <= set(given.defaults))
        column = getattr(before, option)
        if column is not None and not is_named and folded(column) not in ignored:
            carried[option] = column
    if not given.by:
        carried["by"] = tuple(column for column in before.by if folded(column) not in ignored)
    if (given.date or "date" in carried) and given.period is None:
        carried["period"] = before.period
    return carried


def after_reading(options: Options, data: Data, earlier: Run) -> Options:
    """Settle the carried options that name a model or a dataset."""
    models, before = [*data.datasets[0].models], earlier.options
    if "lower_is_positive" in options.defaults:
        lower = tuple(model for model in before.lower_is_positive if model in models)
        options = replace(options, lower_is_positive=lower)
    is_appointed = "choose_on" not in before.defaults
    if "choose_on" in options.defaults and is_appointed:
        names = [dataset.summary.name for dataset in data.datasets]
        options = replace(
            options, choose_on=before.choose_on if before.choose_on in names else None
        )
    if "champion" not in options.defaults or before.champion is None:
        return options
    if _was_replaced(earlier):
        carried = "require" in options.defaults
        kept = (
            given for given in options.require if not (carried and given.value.against_champion)
        )
        return replace(options, require=tuple(kept))
    options = replace(options, champion=before.champion)
    if models == [before.champion] and not options.yardstick:
        # With no challenger left, the model in use is the one under review anyway.
        return replace(options, champion=None)
    if before.champion not in models or len(models) == 1:
        raise RocReportError(
            f"The previous report compared its champion, {before.champion!r}, with a challenger, "
            f"and this data has only {listing(models, 24)}. Give both models' scores, and name a "
            "renamed column with ",
            Opt("score", Placeholder("NAME=COLUMN")),
            ". To review the champion alone, give its limits anew with ",
            Opt("require"),
            ".",
        )
    return options


def _was_replaced(earlier: Run) -> bool:
    """Whether the previous report put a challenger in the champion's place."""
    if earlier.options.yardstick:
        return earlier.record.verdict is not None and earlier.record.verdict.result == "pass"
    rules = (r for r in earlier.recommendations if r.status != "rejected" and not r.for_comparison)
    models = {rule.model for rule in rules}
    return bool(models) and earlier.options.champion not in models


def with_rules(
    options: Options, data: Data, stored: Stored, earlier: Run
) -> tuple[Options, Previous]:
    """The options with the previous report's thresholds, and the values taken from that report."""
    models = [*data.datasets[0].models]
    _check_comparable(options, data, stored, earlier)
    previous = values_of(stored, earlier, options, models)
    rules = [(r.model, r.threshold) for r in previous.rules if "threshold" in options.defaults]
    wanted = [model for model, _ in rules]
    missing = [model for model in wanted if model not in models]
    if missing or not previous.models:
        name = (missing or earlier.models)[0]
        raise RocReportError(
            f"{stored.path} is about the model {name!r}, which is not in this data. The models "
            f"here are {listing(models, 24)}. Give its column that name with ",
            Opt("score", Placeholder("NAME=COLUMN")),
            ".",
        )
    _check_directions(options, stored, earlier, [past.model for past in previous.models])
    if rules and len(set(wanted)) == len(wanted) and all(map(_serves_both_zones, previous.rules)):
        options = replace(options, zones=False)
    if "threshold" not in options.defaults:
        return options, previous
    if (
        (champion := earlier.options.yardstick)
        and champion in models
        and not _was_replaced(earlier)
    ):
        # The champion is still in use, and with no limit against it, it is under review again.
        given = (each.value for each in earlier.options.threshold)
        rules = rules if options.yardstick else []
        rules += [(champion, value) for owner, value in given if owner in (None, champion)]
    thresholds: list[Threshold] = [Given(f"{m}={value!r}", (m, value)) for m, value in rules]
    return replace(options, threshold=tuple(thresholds)), previous


def _check_comparable(options: Options, data: Data, stored: Stored, earlier: Run) -> None:
    before, now = (
        {value for source in inputs for value in source.positive}
        for inputs in (earlier.record.provenance.inputs, data.inputs)
    )
    if _classes(before) != _classes(now):
        raise RocReportError(
            f"The positive class is {listing(sorted(now))} here and {listing(sorted(before))} in "
            f"{stored.path}, so the two cannot be compared. Check ",
            Opt("positive"),
            ".",
        )
    is_alpha_carried = options.alpha and "alpha" in options.defaults
    if is_alpha_carried and bool(options.amount) != bool(earlier.options.amount):
        units = ("misses", "amounts") if options.amount else ("amounts", "misses")
        raise RocReportError(
            f"{stored.path} counts the cost of a false alarm in {units[0]}, and this run counts "
            f"it in {units[1]}. Give that cost anew with ",
            Opt("alpha", Placeholder("COST")),
            ".",
        )


def _check_directions(
    options: Options, stored: Stored, earlier: Run, models: Sequence[str]
) -> None:
    for model in models:
        if (model in options.lower_is_positive) != (model in earlier.options.lower_is_positive):
            raise RocReportError(
                f"{stored.path} reads the scores of {model!r} the other way round. Leave out ",
                Opt("lower_is_positive"),
                " for that model, or give it as that report did.",
            )


def _serves_both_zones(rule: EarlierRule) -> bool:
    """Whether a rule had the targets of a low and of a high zone, and so needs no second one."""
    kinds = {requirement.criterion for requirement in rule.requirements}
    return "min_tpr" in kinds and not kinds.isdisjoint(OF_THE_FLAGGED)


def _classes(labels: set[str]) -> set[str]:
    return {"1" if label.casefold() in _TRUE else label.casefold() for label in labels}
