"""How time grows with ten times the models, subgroups, grid thresholds and hull corners."""

import sys
from statistics import median
from time import perf_counter

import numpy as np
from simulate import predictions

import rocreport

ROWS = 1_000_000


def rows(models=1):
    return predictions(np.random.default_rng(0), ROWS, models, "distinct")


def with_models(models):
    return rows(models), {"score": [f"m{model}" for model in range(models)]}


def with_subgroups(groups):
    return rows() | {"group": np.arange(ROWS) % groups}, {"by": "group"}


def with_grid(steps):
    return rows(), {"grid": f"0:1:{1 / steps}"}


def with_corners(corners):
    """Counted rows in which each step of the curve is steeper than the next."""
    step = np.arange(1, corners + 1)
    table = {
        "label": np.repeat([1, 0], corners),
        "score": np.tile(step / corners, 2),
        "cases": np.r_[step, step[::-1]],
    }
    return table, {"count": "cases"}


def seconds(table, options):
    start = perf_counter()
    report = rocreport.evaluate(table, dataset="test", **options)
    evaluated = perf_counter()
    report.save("growth.html")
    return evaluated - start, perf_counter() - evaluated


def main(repeats):
    cases = {
        "Models": (with_models, 2),
        "Subgroups": (with_subgroups, 5),
        "Grid steps": (with_grid, 100),
        "Hull corners": (with_corners, 10_000),
    }
    seconds(*with_corners(10))
    print("| Ten times the | From, to | `evaluate` | Writing HTML |\n|---|---|--:|--:|")
    for name, (make, size) in cases.items():
        small, large = (
            map(median, zip(*(seconds(*made) for _ in range(repeats)), strict=True))
            for made in map(make, (size, 10 * size))
        )
        cells = (f"{a:.2f} to {b:.2f} s ({b / a:.1f}×)" for a, b in zip(small, large, strict=True))
        print(f"| {name} | {size:,} to {10 * size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
