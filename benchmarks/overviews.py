"""How often do sound labels pass together, and how often does a pass hide a miss?

Runs rocreport on simulated labels whose true TPR is known, and prints the table under "Overviews"
in docs/calibration.md. Exits 1 if a rate breaks its promise.

    python benchmarks/overviews.py [--runs 200]
"""

import argparse
import sys

import numpy as np
from scipy.stats import norm

import rocreport

LABELS, POSITIVES, CASES, SHIFT, TARGET = 8, 300, 1500, 2.0, 0.8
LEAST_PASSES, MOST_MISSES = 0.75, 0.05


def dataset(rng):
    labels = rng.permuted(np.tile(np.arange(CASES) < POSITIVES, (LABELS, 1)), axis=1).T
    return labels, rng.normal(SHIFT * labels)


def run(rng):
    """Whether the overview passes, and whether any of its rules truly misses the target."""
    overview = rocreport.evaluate_each(validation=dataset(rng), test=dataset(rng), min_tpr=TARGET)
    true_rates = norm.sf(overview.table("members")["threshold"], loc=SHIFT)
    return overview.verdict == "pass", bool((true_rates < TARGET).any())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    rng, runs = np.random.default_rng(0), parser.parse_args().runs
    passes, misses = np.array([run(rng) for _ in range(runs)]).T
    passed, hidden = passes.mean(), misses[passes].mean()
    print("| In per cent | Measured | Promised |\n|---|--:|--:|")
    print(
        f"| All the labels pass, of {runs} runs | {100 * passed:.1f} | ≥ {100 * LEAST_PASSES:g} |"
    )
    print(
        f"| A rule misses its target, of the {passes.sum()} that pass | {100 * hidden:.1f} | "
        f"≤ {100 * MOST_MISSES:g} |"
    )
    return int(passed < LEAST_PASSES or hidden > MOST_MISSES)


if __name__ == "__main__":
    sys.exit(main())
