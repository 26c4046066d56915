"""Do the intervals behind limits hold, and how often does a sound model fail a limit?

Calls rocreport's statistics on simulated loans whose truth is known, and prints the tables under
"Limits" in docs/calibration.md. Exits 1 if a rate breaks its promise.

    python benchmarks/limits.py [--runs 1000] [--processes N]
"""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
from decisions import AT_MOST_5, is_broken
from scipy.special import expit, ndtr, ndtri

from rocreport._decision.checks import limit_check
from rocreport._decision.limits import _in_each
from rocreport._decision.subject import Subject
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.slices import Slice
from rocreport._inputs.design import whole_weights
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Baseline
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.rules import fixed_rule
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.designs import Clustered, Independent, Weighted
from rocreport._stats.measures.stability import Volume
from rocreport._stats.metrics.gaps import Groups
from rocreport._stats.metrics.registry import GROUP_METRICS, METRICS, MODEL_METRICS
from rocreport._stats.metrics.scored import Scored

CONFIDENCE, LEAST_COVERAGE, PERIODS = 0.95, 0.92, 24
SPREAD, SLOPE = 1.3, 0.9
#: The share of all cases that the rule flags: on the whole, and in each of three groups.
FLAGGED, BY_GROUP = 0.25, (0.2, 0.25, 0.35)
COVERED = (
    *("ks", "average_precision", "brier", "observed_expected", "calibration_slope", "auc_drop"),
    *("npv", "flagged", "accuracy", "f1", "mcc"),
)


class Book(NamedTuple):
    """Loans whose predicted log odds are normal around `centre`. The true ones are less extreme."""

    centre: float
    rows: int
    weights: bool = False
    clusters: bool = False
    #: If only this share of the other loans is kept, the true prevalence is stated.
    others_kept: float = 1

    def predicted(self, z):
        return expit(self.centre + SPREAD * z)

    def risk(self, z):
        return expit(SLOPE * (self.centre + SPREAD * z))

    def threshold(self, flagged):
        return float(self.predicted(ndtri(1 - flagged)))


BOOKS = {
    "P = 100": Book(-1.6, 410),
    "P = 1,000": Book(-1.6, 4100),
    "Rare": Book(-4.5, 3100),
    "Prevalence": Book(-4.5, 3100, others_kept=1 / 10),
    "Weights": Book(-1.6, 650, weights=True),
    "Clusters": Book(-1.6, 1550, clusters=True),
    "Both": Book(-1.6, 1750, weights=True, clusters=True),
}
#: Each has the rows of one period, the share flagged, and metrics with the side that they keep to.
MONITORED = {
    "15 defaults a period": (
        Book(-4.5, 480),
        FLAGGED,
        ["auc >=", "ks >=", "average_precision >=", "brier <=", "tpr >=", "mcc >="],
    ),
    "Prevalence, 15 defaults a period": (
        Book(-3, 150, others_kept=1 / 3),
        FLAGGED,
        ["observed_expected <=", "flagged <="],
    ),
    "2 false alarms a period": (Book(-4.5, 2000), 0.0017, ["fpr <="]),
    "Weights and clusters, 30 defaults a period": (
        Book(-1.6, 150, weights=True, clusters=True),
        FLAGGED,
        ["auc >=", "observed_expected <="],
    ),
}


@cache
def truth(book, flagged):
    """Every metric of the population, by a sum over a million equal shares of it."""
    z = ndtri((np.arange(10**6)[::-1] + 0.5) / 10**6)
    p, risk = book.predicted(z), book.risk(z)
    caught, alarms, share = risk.cumsum() / len(z), (1 - risk).cumsum() / len(z), risk.mean()
    tp, fp = (each[round(flagged * len(z)) - 1] for each in (caught, alarms))
    fn, tn = share - tp, 1 - share - fp
    return {
        "share": share,
        "auc": np.average(caught / share, weights=1 - risk),
        "auc_drop": 0,
        "ks": (caught / share - alarms / (1 - share)).max(),
        "average_precision": np.average(caught / (caught + alarms), weights=risk),
        "brier": np.mean(risk * (1 - p) ** 2 + (1 - risk) * p**2),
        "observed_expected": share / p.mean(),
        "calibration_slope": SLOPE,
        "tpr": tp / share,
        "fpr": fp / (1 - share),
        "npv": tn / (tn + fn),
        "flagged": flagged,
        "accuracy": tp + tn,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "mcc": (tp * tn - fp * fn) / np.sqrt(share * (1 - share) * flagged * (1 - flagged)),
    }


def draw(book, rng, parts):
    """Return a function that scores one of a new sample's `parts`, or with no argument all."""
    cluster = np.arange(book.rows)
    z, luck = rng.normal(size=(2, book.rows))
    if book.clusters:
        cluster = np.cumsum(rng.random(book.rows) < 1 / 4)
        z, luck = ((z, luck) + rng.normal(size=(2, book.rows + 1))[:, cluster]) / np.sqrt(2)
    label, scores, chance = ndtr(luck) < book.risk(z), book.predicted(z), np.ones(book.rows)
    if book.weights:
        chance = np.where(z > 0.5, 1, np.where(label, 1 / 2, 1 / 5))
    chance = np.where(label, chance, chance * book.others_kept)
    kept, part_of = rng.random(book.rows) < chance, rng.integers(parts, size=book.rows + 1)[cluster]
    counts, unit = whole_weights(1 / chance) if book.weights else (None, None)
    kind = Clustered if book.clusters else Weighted if book.weights else Independent
    prevalence = Fraction(truth(book, FLAGGED)["share"]) if book.others_kept < 1 else None
    whole = Balance(int((kept & label).sum()), int((kept & ~label).sum()), prevalence)
    columns = scores, counts, cluster if book.clusters else None

    def scored(part=None):
        rows = kept if part is None else kept & (part_of == part)
        sides = (np.flatnonzero(rows & side) for side in (label, ~label))
        classes = [ClassScores.of(*(c if c is None else c[own] for c in columns)) for own in sides]
        tally = Tally.of(classes, False, unit)
        volume = Volume(tally, are_probabilities=True)
        return Scored("m", tally, whole.within(*tally.size), kind(CONFIDENCE, 0), volume)

    return scored


def coverage(name, runs):
    """For each metric, whether its interval held the truth, in each run that gave one."""
    book, rng = BOOKS[name], np.random.default_rng([*BOOKS].index(name))
    tpr, fpr = ([truth(book, share)[rate] for share in BY_GROUP] for rate in ("tpr", "fpr"))
    true = truth(book, FLAGGED) | {"tpr_gap": np.ptp(tpr), "fpr_gap": np.ptp(fpr)}
    true["flagged_ratio"] = min(BY_GROUP) / max(BY_GROUP)
    held, before = defaultdict(list), draw(book, rng, 1)()
    for _ in range(runs):
        whole = (scored := draw(book, rng, len(BY_GROUP)))()
        whole.baseline, before = Baseline("m", before.auc_estimate, (), (), 0), whole
        rule = fixed_rule(whole.tally, book.threshold(FLAGGED))
        found = {metric: METRICS[metric].of(whole, rule_for(metric, rule)) for metric in COVERED}
        rules = (fixed_rule(whole.tally, book.threshold(share)) for share in BY_GROUP)
        groups = Groups({str(part): scored(part).at(own) for part, own in enumerate(rules)})
        for metric in GROUP_METRICS:
            if not groups.too_small(metric.name.partition("_")[0]):
                found[metric.name] = metric.estimate(groups)
        for metric, estimate in found.items():
            if estimate.low is not None:
                held[metric].append(estimate.low <= true[metric] <= estimate.high)
        held["effective"].append(whole.design.effective(whole.tally)[0])
    return held


def rule_for(metric, rule):
    return None if METRICS[metric] in MODEL_METRICS else rule


def failures(name, runs):
    """For each limit, set at the truth and required in each period, whether each run failed it."""
    (book, flagged, sides), rng = MONITORED[name], np.random.default_rng([*MONITORED].index(name))
    true, failed = truth(book, flagged), defaultdict(list)
    limits = [
        Limit(metric, sign == ">=", Fraction(true[metric]), each="period")
        for metric, sign in map(str.split, sides)
    ]
    for _ in range(runs):
        scored = draw(book._replace(rows=PERIODS * book.rows), rng, PERIODS)
        whole, *periods = (Slice("test", None, {"m": scored(p)}) for p in (None, *range(PERIODS)))
        threshold = fixed_rule(whole.models["m"].tally, book.threshold(flagged))
        for limit in limits:
            subject, asked = Subject("m", threshold), Asked(limit)
            checks = [
                limit_check(whole, subject, asked),
                *_in_each(periods, subject, asked, CONFIDENCE),
            ]
            words = f"{limit.metric} {'>=' if limit.is_minimum else '<='} {true[limit.metric]:.3g}"
            failed[words].append([check.verdict == "not_met" for check in checks])
    return failed


def cell(outcomes, runs, is_short):
    among = f" ({len(outcomes)})" if len(outcomes) < 0.99 * runs else ""
    return f"{'**' * is_short}{100 * np.mean(outcomes):.1f}{'**' * is_short}{among}"


def print_coverage(columns, runs):
    """Print a Markdown table, and return how many figures break their promise."""
    print(f"| Interval | {' | '.join(BOOKS)} |\n|---{'|--:' * len(BOOKS)}|")
    sizes = (f"{np.mean(column['effective']):,.0f}" for column in columns)
    print(f"| Effective P | {' | '.join(sizes)} |")
    broken = 0
    for metric in (*COVERED, *(each.name for each in GROUP_METRICS)):
        own = [column[metric] for column in columns]
        short = [bool(np.mean(held) < LEAST_COVERAGE) for held in own]
        cells = (cell(held, runs, is_short) for held, is_short in zip(own, short, strict=True))
        print(f"| `{metric}` | {' | '.join(cells)} |")
        broken += sum(short)
    return broken


def print_failures(settings, runs):
    """Print a Markdown table, and return how many figures break their promise."""
    print("| Data | Limit | The whole fails | A period fails | Either |\n|---|---|--:|--:|--:|")
    broken = 0
    for name, limits in zip(MONITORED, settings, strict=True):
        for words, outcomes in limits.items():
            failed = np.array(outcomes)
            short = is_broken(failed.any(1), AT_MOST_5)
            parts = (cell(own, runs, False) for own in (failed[:, 0], failed[:, 1:].any(1)))
            either = cell(failed.any(1), runs, short)
            print(f"| {name} | `{words}` | {' | '.join(parts)} | {either} |")
            broken += short
    return broken


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--processes", type=int)
    options = parser.parse_args()
    # A run of 24 periods is slow, so there are fewer of those.
    runs, fewer = options.runs, 2 * options.runs // 5
    with ProcessPoolExecutor(options.processes) as pool:
        settings = pool.map(failures, MONITORED, [fewer] * len(MONITORED))
        broken = print_coverage([*pool.map(coverage, BOOKS, [runs] * len(BOOKS))], runs)
        print()
        broken += print_failures(settings, fewer)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
