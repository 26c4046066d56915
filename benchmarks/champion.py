"""How often does a challenger pass a limit against the champion?

Runs rocreport on simulated scores whose AUC and TPR are known, and prints the table under "Against
the champion" in docs/calibration.md. Exits 1 if a challenger on the limit passes too often.

    python benchmarks/champion.py [--runs 500]
"""

import argparse
import sys
from collections import defaultdict
from math import sqrt

import numpy as np
from scipy.stats import norm

import rocreport

AUC, TPR, CASES, SHARE = 0.85, 0.8, 2000, 0.25
#: What a limit allows a challenger to lose.
GAPS = {"auc": 0.01, "tpr": 0.04}
#: The correlation of a challenger's noise with the champion's.
ALIKE = 0.95
CLUSTER = 5


def shift(auc):
    return sqrt(2) * norm.ppf(auc)


def cases(rng, design):
    """Each model's score is its shift for a positive, plus standard normal noise."""
    size = CLUSTER if design == "Clusters" else 1
    label = np.repeat(rng.random(CASES // size) < SHARE, size)

    def noise():
        shared = np.repeat(rng.normal(size=CASES // size), size)
        return (shared + rng.normal(size=CASES)) / sqrt(2)

    own = noise()
    table = {"label": label, "prod": shift(AUC) * label + own}
    for model, auc in ("equal", AUC), ("worse", AUC - GAPS["auc"]):
        table[model] = shift(auc) * label + ALIKE * own + sqrt(1 - ALIKE**2) * noise()
    if design == "Weights":
        return table | {"weight": rng.choice([1, 2, 5], CASES)}, {"weight": "weight"}
    if design == "Clusters":
        return table | {"cluster": np.arange(CASES) // size}, {"cluster": "cluster"}
    return table, {}


def checks(rng, design):
    table, options = cases(rng, design)
    usual = shift(AUC) - norm.ppf(TPR)
    worse = shift(AUC - GAPS["auc"]) - norm.ppf(TPR - GAPS["tpr"])
    report = rocreport.evaluate(
        test=table,
        score=["prod", "equal", "worse"],
        champion="prod",
        threshold={"prod": usual, "equal": usual, "worse": worse},
        require=[f"{metric} >= champion - {gap}" for metric, gap in GAPS.items()],
        **options,
    )
    return [check for check in report.to_dict()["checks"] if check["against"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    runs, broken = parser.parse_args().runs, False
    print("| Sample | Limit | Worse by the gap | Equal | Equal, due |\n|---|---|--:|--:|--:|")
    for seed, design in enumerate(("Independent", "Weights", "Clusters")):
        rng, found = np.random.default_rng(seed), defaultdict(list)
        for check in (check for _ in range(runs) for check in checks(rng, design)):
            found[check["metric"].partition("_")[0], check["model"]].append(check)
        for metric, gap in GAPS.items():
            worse, equal = (
                np.mean([check["verdict"] == "met" for check in found[metric, model]])
                for model in ("worse", "equal")
            )
            spread = np.std([check["estimate"]["value"] for check in found[metric, "equal"]])
            due = norm.cdf(gap / spread - norm.ppf(0.975))
            shares = " | ".join(f"{100 * share:.1f}" for share in (worse, equal, due))
            print(f"| {design} | `{metric} >= champion - {gap}` | {shares} |", flush=True)
            broken |= worse > 0.05
    return int(broken)


if __name__ == "__main__":
    sys.exit(main())
