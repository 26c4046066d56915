"""How time grows with ten times the models, subgroups, grid thresholds and hull corners.

`growth.py CASE SIZE` prints the seconds of `evaluate`, and then those of writing HTML.
"""

import sys

import numpy as np
from simulate import predictions
from tasks import stopwatch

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


def main(case, size):
    rocreport.evaluate(with_corners(10)[0], dataset="test", count="cases").save("growth.html")
    table, options = globals()[f"with_{case}"](size)
    with stopwatch():
        report = rocreport.evaluate(table, dataset="test", **options)
    with stopwatch():
        report.save("growth.html")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
