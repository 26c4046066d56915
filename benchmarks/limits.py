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

import numpy as np
from loans import FLAGGED, Book, loans, truth
from sound_books import print_drift, print_failures

from rocreport._inputs.design import whole_weights
from rocreport._record.format import Baseline
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.rules import fixed_rule
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.designs import Clustered, Independent, Weighted
from rocreport._stats.measures.stability import Volume
from rocreport._stats.metrics.gaps import Groups
from rocreport._stats.metrics.registry import GROUP_METRICS, METRICS, MODEL_METRICS
from rocreport._stats.metrics.scored import Scored

CONFIDENCE, LEAST_COVERAGE = 0.95, 0.92
#: The share that the rule flags in each of three groups.
BY_GROUP = (0.2, 0.25, 0.35)
COVERED = (
    *("ks", "average_precision", "brier", "observed_expected", "calibration_slope", "auc_drop"),
    *("npv", "flagged", "accuracy", "f1", "mcc"),
)


BOOKS = {
    "P = 100": Book(-1.6, 410),
    "P = 1,000": Book(-1.6, 4100),
    "Rare": Book(-4.5, 3100),
    "Prevalence": Book(-4.5, 3100, others_kept=1 / 10),
    "Weights": Book(-1.6, 650, weights=True),
    "Clusters": Book(-1.6, 1550, clusters=True),
    "Both": Book(-1.6, 1750, weights=True, clusters=True),
}


def draw(book, rng, parts):
    """Return a function that scores one of a new sample's `parts`, or with no argument all."""
    z, label, chance, cluster, part_of = loans(book, rng, parts)
    counts, unit = whole_weights(1 / chance) if book.weights else (None, None)
    kind = Clustered if book.clusters else Weighted if book.weights else Independent
    prevalence = Fraction(truth(book, FLAGGED)["share"]) if book.others_kept < 1 else None
    whole = Balance(int(label.sum()), int((~label).sum()), prevalence)
    columns = book.predicted(z), counts, cluster if book.clusters else None

    def scored(part=None):
        rows = True if part is None else part_of == part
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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--processes", type=int)
    options = parser.parse_args()
    runs = options.runs
    with ProcessPoolExecutor(options.processes) as pool:
        broken = print_coverage([*pool.map(coverage, BOOKS, [runs] * len(BOOKS))], runs)
        # A run of many slices is slow, so there are fewer of those.
        broken += print_failures(pool, runs // 4)
        print_drift(pool, runs // 10)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
