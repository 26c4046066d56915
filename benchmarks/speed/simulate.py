"""Write simulated predictions: simulate.py FILE ROWS MODELS SHAPE."""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

#: The share of positives, and the decimals that scores are rounded to.
SHAPES = {"distinct": (0.1, None), "balanced": (0.5, None), "tied": (0.1, 2)}
SHAPES["designed"] = SHAPES["dated"] = SHAPES["distinct"]
CLUSTERS = 2_000_000
GRADES = 10
CHUNK = 1_000_000


def predictions(rng, rows, models, shape):
    """Probabilities from models that are correlated, with AUCs from 0.86 down."""
    share, decimals = SHAPES[shape]
    label = rng.random(rows) < share
    common = rng.normal(size=rows)
    table = {"label": label.astype(np.int64)}
    for model in range(models):
        noise = (common + rng.normal(size=rows)) / 2**0.5
        scores = 1 / (1 + np.exp(1 - noise - label * (1.5 - 0.3 * model / models)))
        table[f"m{model}"] = scores if decimals is None else scores.round(decimals)
    if shape == "designed":
        table["weight"] = rng.uniform(1, 20, rows).round(2)
        table["cluster"] = rng.integers(CLUSTERS, size=rows)
    if shape == "dated":
        # The same cases over 36 months, and over 360.
        for column, days in (("opened", 1096), ("opened_long", 10_957)):
            table[column] = np.datetime64("2025-12-31") - rng.integers(days, size=rows)
        table["grade"] = 1 + (GRADES * table["m0"]).astype(np.int64)
    return table


def write(path, rows, models, shape):
    rng = np.random.default_rng(0)
    schema = pa.table(predictions(rng, 1, models, shape)).schema
    partial = path.with_suffix(".partial")
    opener = csv.CSVWriter if path.suffix == ".csv" else parquet.ParquetWriter
    with opener(partial, schema) as writer:
        for start in range(0, rows, CHUNK):
            writer.write_table(pa.table(predictions(rng, min(CHUNK, rows - start), models, shape)))
    partial.rename(path)


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
