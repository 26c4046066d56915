"""Does the decision keep its promises among several models, over days, and in groups?

Runs rocreport's own decision code on simulated samples whose truth is known, and prints those
tables of docs/calibration.md. Exits 1 if a rate breaks its promise by more than chance would.

    python benchmarks/picks.py [--runs 1000] [--only PART] [--processes N]
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple
from zlib import crc32

import numpy as np
from calibration import PREVALENCE, TARGET, Setting, population
from decisions import AT_LEAST_85, AT_MOST_5, RATES, TARGETS, in_words, is_broken, passes
from drawn import as_drawn, decided, read, studied
from scipy.special import expit

from rocreport._decision.aims import aims_of
from rocreport._decision.contest import contest_of
from rocreport._decision.decide import decide

TRUTH = population("equal", 0.9)
GROUPS, PAST_DAYS, NEW_DAYS, CASES_A_DAY = 5, 28, 14, 200
AT_LEAST_90 = (90, 100)
#: The cheapest rule at alpha 1 has a TPR of 62% and flags 20% of the cases, so these limits bind.
AIMS = {
    "TPR ≥ 90%": {"min_tpr": TARGET},
    "TPR ≥ 90%, no margin": {"min_tpr": TARGET, "margin": False},
    "TPR ≥ 80%": {"min_tpr": 0.8},
    "FPR ≤ 10%": {"max_fpr": 0.1},
    "FPR ≤ 10%, no margin": {"max_fpr": 0.1, "margin": False},
    "A cost within `tpr >= 0.8`": {"alpha": 1, "require": "tpr >= 0.8"},
    "A cost within `flagged <= 0.15`": {"alpha": 1, "require": "flagged <= 0.15"},
    "Amounts within `tpr >= 0.8`": {"alpha": 165, "require": "tpr >= 0.8", "amount": "amount"},
    # With 100 positives, the margin makes these rules catch every one of them.
    "A cost within `tpr >= 0.96`": {"alpha": 1, "require": "tpr >= 0.96"},
    "Amounts within `tpr >= 0.96`": {"alpha": 165, "require": "tpr >= 0.96", "amount": "amount"},
}


def table_of(rng, positives, models=1):
    return Setting("equal", 0.9, positives).table(rng, [TRUTH] * models)


def named(models):
    return {"label": "label", "score": [f"m{index}" for index in range(models)]}


def picked(rng, positives, models):
    """Pick one of some equal models on a validation set, and judge its rule on a test set.

    The models go in as unpaired. That skips the slow paired tests, which only a champion needs for
    its pick.
    """
    tables = {role: table_of(rng, positives, models) for role in ("validation", "test")}
    sets = [as_drawn(table, role, pairing="none") for role, table in tables.items()]
    for criterion, rate in RATES.items():
        [rule] = decided(sets, **{criterion: TARGETS[criterion]})[1].rules
        tpr, fpr = TRUTH.rates(rule.subject.rule.cut)
        misses = tpr < TARGETS[criterion] if rate == "TPR" else fpr > TARGETS[criterion]
        yield f"The {rate} rule passes", AT_LEAST_85, passes(rule)
        yield f"The {rate} rule passes, and misses", AT_MOST_5, passes(rule) and misses


def among_equals(rng, positives, models):
    """Whether any paired test rejects, or the leader is said to beat a model without one."""
    table = table_of(rng, positives, models)
    drawn = as_drawn(table, "validation")
    with_amounts = table | {"amount": (100 * rng.lognormal(size=len(table["label"]))).round(2)}
    for words, options in AIMS.items():
        if "amount" in options:
            study = read({"validation": with_amounts}, **named(models), **options)
        else:
            study = studied([drawn], **options)
        [contest] = (contest_of(study, study.chooser, aim) for aim in aims_of(study))
        rejects = any(c.p_adjusted is not None and c.p_adjusted < 0.05 for c in contest.comparisons)
        beats_one = len(contest.rivals_of(contest.leader)) < models - 1
        yield words, AT_MOST_5, rejects or beats_one


def capped(rng, cap, varies):
    """Choose the cheapest rule under a cap on daily alerts, and count its alerts on new days."""

    def traffic(days):
        sizes = rng.poisson(CASES_A_DAY, days) if varies else np.full(days, CASES_A_DAY)
        day = np.repeat(np.arange(days), sizes)
        label = rng.random(len(day)) < PREVALENCE
        return day, label, rng.normal(size=len(day)) + TRUTH.mean * label

    day, label, scores = traffic(PAST_DAYS)
    table = {"label": label, "m0": scores, "date": np.datetime64("2024-01-01") + day}
    options = {"alpha": "1/3", "require": f"alerts <= {cap} in each period", "period": "day"}
    [rule] = decide(read({"validation": table}, **named(1), date="date", **options)).rules
    day, _, scores = traffic(NEW_DAYS)
    alerts = np.bincount(day, scores >= rule.subject.rule.cut)
    yield f"No alerts over the cap in {NEW_DAYS} days", AT_LEAST_90, alerts.max() <= cap


def in_groups(rng, positives):
    """Whether a group is said to miss a limit that every group truly sits right on."""

    def is_cautioned(table, **options):
        table["group"] = np.array([*"abcde"])[np.arange(len(table["label"])) % GROUPS]
        checks = decide(read({"test": table}, **named(1), by="group", **options)).checks
        looks = [check for check in checks if check.subgroup]
        assert len({check.subgroup for check in looks}) == GROUPS
        return any(check.verdict == "not_met" for check in looks)

    given = {"threshold": float(TRUTH.target_threshold), "min_tpr": TARGET}
    yield "TPR ≥ 90%", AT_MOST_5, is_cautioned(table_of(rng, GROUPS * positives), **given)
    # The predicted risks average a fifth.
    for sign, ratio in ("<=", 1.25), (">=", 0.8):
        risks = 0.6 * expit(rng.normal(-0.85, 1, round(GROUPS * positives * 5 / ratio)))
        table = {"label": rng.random(len(risks)) < ratio * risks, "m0": risks}
        limit = f"observed_expected {sign} {ratio}"
        yield f"`{limit}`", AT_MOST_5, is_cautioned(table, require=limit)


class Part(NamedTuple):
    """A table. Each of its `columns` has a function that gives the events of one run."""

    title: str
    columns: dict[str, Callable]


def by_size(run, sizes, models):
    return {
        f"{count} model{'s' * (count > 1)}, P = {size}": partial(run, positives=size, models=count)
        for count in models
        for size in sizes
    }


PARTS = {
    "picked": Part("The pick among models", by_size(picked, (100, 300), (1, 3, 10))),
    "two": Part("Two equal models", by_size(among_equals, (30, 60, 100, 300), [2])),
    "three": Part("Three equal models", by_size(among_equals, (30, 100), [3])),
    "ten": Part("Ten equal models", by_size(among_equals, (30,), [10])),
    "cap": Part(
        "A cap on daily alerts",
        {
            "Fixed, cap 10": partial(capped, cap=10, varies=False),
            "Fixed, cap 50": partial(capped, cap=50, varies=False),
            "Poisson, cap 50": partial(capped, cap=50, varies=True),
        },
    ),
    "groups": Part(
        "The look at groups", {f"P = {n}": partial(in_groups, positives=n) for n in (20, 100)}
    ),
}


def simulate(part, column, runs):
    """One column: each event's outcomes, under its words and its promise."""
    outcomes = defaultdict(list)
    for number in range(runs):
        rng = np.random.default_rng([crc32(f"{part} {column}".encode()), number])
        for words, promise, outcome in PARTS[part].columns[column](rng):
            outcomes[words, promise].append(outcome)
    return outcomes


def print_table(part, columns):
    """Print a Markdown table, and return how many figures break their promise."""
    print(f"\n## {part.title}\n\n| Event | {' | '.join(part.columns)} | Promise |")
    print("|---" + "|--:" * (len(columns) + 1) + "|")
    broken = 0
    for words, promise in columns[0]:
        cells = []
        for outcomes in (column[words, promise] for column in columns):
            broken += (short := is_broken(outcomes, promise))
            cells.append(f"{'**' * short}{100 * np.mean(outcomes):.1f}{'**' * short}")
        print(f"| {words} | {' | '.join(cells)} | {in_words(*promise)} |", flush=True)
    return broken


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--only", choices=list(PARTS), action="append")
    parser.add_argument("--processes", type=int)
    options, broken = parser.parse_args(), 0
    with ProcessPoolExecutor(options.processes) as pool:
        for name in options.only or PARTS:
            jobs = [pool.submit(simulate, name, each, options.runs) for each in PARTS[name].columns]
            broken += print_table(PARTS[name], [job.result() for job in jobs])
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
