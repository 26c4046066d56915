"""The finding codes, and what a run needs before each can be raised.

A gate on a finding that the run could never raise would always pass, so it is refused.
"""

from collections.abc import Callable, Iterable

from rocreport._errors import RocReportError, listing, nearest
from rocreport._lookup import Lookup

_Need = tuple[str, Callable[[Lookup], bool]]


def _has_verdict(run: Lookup, sample_only: bool = False) -> bool:
    return any(
        point.verdict is not None
        and point.chosen_on != point.measured_on
        and not (sample_only and run.is_census(point.measured_on))
        for point in run.picked_points()
    )


def _has_roles(run: Lookup, *roles: str) -> bool:
    return any(dataset.role in roles for dataset in run.datasets.values())


_JUDGED = (
    "--min-tpr or --max-fpr, and either a --threshold or one dataset to choose on and another to "
    "test on (validation=FILE test=FILE)"
)
_RANKED: _Need = (
    "two models or more, and --min-tpr, --max-fpr or --alpha",
    lambda run: len(run.models) > 1 and bool(run.decisions),
)
_SEVERAL: _Need = ("two models or more", lambda run: len(run.models) > 1)
_ALWAYS: _Need = ("", lambda run: True)

#: Every code, most serious first. Findings are listed in this order.
CODES: dict[str, _Need] = {
    "column_ignored": _ALWAYS,
    "below_chance": _ALWAYS,
    "target_not_met": (_JUDGED, _has_verdict),
    "costs_more_than_baseline": (
        "--alpha, one dataset to choose on and another to test on",
        lambda run: bool(run.settings.alpha and run.judges),
    ),
    "auc_drop": (
        "a criterion, a dataset other than train to choose on and another to test on",
        lambda run: any(
            d.judges and run.datasets[d.chosen_on].role != "train" for d in run.decisions
        ),
    ),
    "overfit_gap": (
        "a train dataset and one other",
        lambda run: (
            _has_roles(run, "train") and _has_roles(run, "validation", "test", "population")
        ),
    ),
    "test_favours_other": (
        "two models or more, one dataset to choose on and another to test on",
        lambda run: _RANKED[1](run) and bool(run.judges),
    ),
    "subgroup_below_target": (
        "--by, and --min-tpr or --max-fpr",
        lambda run: bool(run.settings.by and (run.settings.min_tpr or run.settings.max_fpr)),
    ),
    "train_only": _ALWAYS,
    "chosen_on_same_data": ("--min-tpr, --max-fpr or --alpha", lambda run: bool(run.decisions)),
    "few_cases": _ALWAYS,
    "coarse_scores": _ALWAYS,
    "rows_dropped": _ALWAYS,
    "unpaired_models": _SEVERAL,
    "ranking_reversal": _RANKED,
    "target_inconclusive": (
        f"{_JUDGED}; a population is never inconclusive",
        lambda run: _has_verdict(run, sample_only=True),
    ),
    "no_clear_winner": _RANKED,
    "assurance_unavailable": (
        "--min-tpr, and a dataset other than a population to choose on",
        lambda run: any(
            d.criterion == "min_tpr" and not run.is_census(d.chosen_on) for d in run.decisions
        ),
    ),
    "hull_gain": (
        "--min-tpr or --max-fpr",
        lambda run: bool(run.settings.min_tpr or run.settings.max_fpr),
    ),
    "cost_tie": ("--alpha", lambda run: bool(run.settings.alpha)),
    "aligned_by_position": _SEVERAL,
}


def check_codes(codes: Iterable[str]) -> None:
    for code in codes:
        if code not in CODES:
            raise RocReportError(
                f"--fail-on {code} is not a finding code.{nearest(code, CODES)} "
                f"The codes are {listing(sorted(CODES), len(CODES))}."
            )


def check_gates(run: Lookup) -> None:
    for code in run.settings.fail_on:
        needs, possible = CODES[code]
        if not possible(run):
            raise RocReportError(
                f"--fail-on {code} could never fail in this run, so it would guard nothing. "
                f"That finding needs {needs}."
            )
