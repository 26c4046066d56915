"""How long does an overview take beside separate reports, and how much memory?

Runs the command line on simulated labels, from CSV to HTML, and prints the table under "Overviews"
in docs/speed.md. Exits 1 if a figure misses its goal.

    python benchmarks/speed/members.py [--rows 100000] [--separate 20]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

LABELS = 20


def save(path, labels, rows):
    rng, columns = np.random.default_rng(0), {}
    for label in range(labels):
        truth = rng.random(rows) < 0.05
        columns[f"topic{label}"] = truth.astype(np.int8)
        columns[f"topic{label}_score"] = expit(rng.normal(2 * truth) - 2).round(5)
    pl.DataFrame(columns).write_csv(path)


def build(path, *options):
    """The seconds and the peak megabytes of one command."""
    command = [sys.executable, "-m", "rocreport", "build", f"test={path}", "--min-tpr", "0.8"]
    start = time.perf_counter()
    process = subprocess.Popen([*command, *options, "--quiet", "-o", path.with_suffix(".html")])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {process.args}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--separate", type=int, default=LABELS, help="How many to time.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        few, many = (Path(folder, name) for name in ("few.csv", "many.csv"))
        # A command's peak memory is never reported as less than ours, so we must stay small.
        with ProcessPoolExecutor(1) as other:
            [*other.map(save, (few, many), (LABELS, 10 * LABELS), [given.rows] * 2)]
        each = [
            build(few, "--label", f"topic{n}", "--score", f"topic{n}_score")
            for n in range(given.separate)
        ]
        one, one_of_many = (
            np.mean(each, 0),
            build(many, "--label", "topic0", "--score", "topic0_score"),
        )
        small, large = build(few, "--each-label"), build(many, "--each-label")
    rows = [
        (
            f"Time of {LABELS} labels, against {LABELS} commands",
            small[0],
            LABELS * one[0],
            "s",
            0.25,
        ),
        (f"Time of {10 * LABELS} labels, against {LABELS}", large[0], small[0], "s", 12),
        (f"Memory of {LABELS} labels, against one report", small[1], one[1], "MB", 2),
        (f"Memory of {10 * LABELS} labels, against one report", large[1], one_of_many[1], "MB", 2),
    ]
    print("| | Overview | Against | Ratio | Goal |\n|---|--:|--:|--:|--:|")
    for name, ours, other, unit, goal in rows:
        print(
            f"| {name} | {ours:.1f} {unit} | {other:.1f} {unit} | {ours / other:.2f} | ≤ {goal} |"
        )
    return int(any(ours / other > goal for _, ours, other, _, goal in rows))


if __name__ == "__main__":
    sys.exit(main())
