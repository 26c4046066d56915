"""Rows for the queries in examples/warehouse, and what must hold of their counted tables."""

from decimal import ROUND_FLOOR, Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rocreport

EXAMPLE = Path(__file__).parents[2] / "examples" / "warehouse"
# Each model's precision, and the sign that makes its higher scores the more positive ones.
MODELS = {"forest": (np.float64, 1), "network": (np.float32, 1), "credit": (np.float64, -1)}
OPTIONS = {
    "label": "label",
    "score": list(MODELS),
    "lower_is_positive": "credit",
    "split": "split",
    "by": "region",
    "min_tpr": 0.9,
    "max_fpr": 0.1,
    "alpha": 0.2,
}


def query(decimals):
    """The shipped SQL, with the one edit that it asks for."""
    if decimals is None:
        return (EXAMPLE / "count_cases.sql").read_text()
    text = (EXAMPLE / "count_cases_rounded.sql").read_text()
    assert text.count("CAST(1e2 ") == 1
    return text.replace("CAST(1e2 ", f"CAST(1e{decimals} ")


def predictions(cases):
    """Simulated rows in which most cases repeat, with nulls and NaN among them."""
    rng = np.random.default_rng(0)
    kinds = cases // 3
    label = rng.random(kinds) < 0.3
    signal = 1.5 * label + rng.normal(size=kinds)
    forest, network, credit = (signal + rng.normal(0, noise, kinds) for noise in (0.5, 0.6, 0.7))
    forest[rng.random(kinds) < 0.01] = np.nan
    columns = {
        "split": rng.choice(["validation", "test"], kinds),
        "region": rng.choice(["north", "south"], kinds),
        "label": label.astype(np.int32),
        "forest": 1 / (1 + np.exp(-forest)),
        "network": network.astype(np.float32),
        "credit": 1 - credit,
    }
    table = {
        name: pa.array(values, mask=None if name == "split" else rng.random(kinds) < 0.01)
        for name, values in columns.items()
    }
    return pa.table(table).take(rng.integers(kinds, size=cases))


def edge_cases(decimals):
    """Scores on, one ulp either side of, and between steps, of both signs and every size."""
    rng = np.random.default_rng(decimals)
    steps = [*range(1100), *(int(10**power) for power in rng.uniform(3, 17, 1000))]
    texts = [f"{step}{half}e-{decimals}" for step in steps for half in ("", ".5")]
    numbers = [*map(float, texts), *(2.0**power for power in range(-40, 60))]
    columns = {}
    for model, (precision, _) in MODELS.items():
        exact = np.array(numbers, precision)
        ends = np.array([np.finfo(precision).max, np.inf, np.nan], precision)
        scores = np.r_[exact, np.nextafter(exact, -np.inf), np.nextafter(exact, np.inf), ends]
        columns[model] = pa.array([*scores, *-scores, None], pa.from_numpy_dtype(precision))
    rows = len(columns["forest"])
    keys = {"split": ["test"] * rows, "region": ["north"] * rows}
    return pa.table({**keys, "label": rng.integers(2, size=rows), **columns})


def record(path, **options):
    """Every number of the report, without what describes the file rather than its cases."""
    found = rocreport.evaluate(path, **OPTIONS | options, drop_missing=True).to_dict()
    del found["provenance"], found["settings"]
    for dataset in found["datasets"]:
        for drop in dataset["drops"]:
            del drop["rows"]
    found["findings"] = [finding["code"] for finding in found["findings"]]
    return found


def leaves(value, path=""):
    """A nested record as one flat mapping, which `pytest.approx` can compare."""
    if not isinstance(value, dict | list | tuple):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, item in items for k, v in leaves(item, f"{path}/{key}").items()}


def assert_same_report(rows, counts):
    assert pq.read_table(counts).num_rows < pq.read_table(rows).num_rows / 2
    # Beside another target, `max_fpr` is only a limit on that one's rule, with no test of its own.
    tested = assert_same_numbers(rows, counts)
    tested |= assert_same_numbers(rows, counts, min_tpr=None, alpha=None)
    # DeLong's test and the three bootstraps were all there to be compared.
    assert tested >= {("auc", None), ("fpr", "min_tpr"), ("tpr", "max_fpr"), ("cost", "alpha")}


def assert_same_numbers(rows, counts, **options):
    """Return the metric and the criterion of each test between models that was compared."""
    expected = record(rows, **options)
    tested = {
        (comparison["metric"], comparison["criterion"])
        for comparison in expected["comparisons"]
        if comparison["p"] is not None and comparison["chosen_on"] in (None, comparison["dataset"])
    }
    assert all(dataset["dropped"] for dataset in expected["datasets"])
    wanted, found = leaves(expected), leaves(record(counts, count="cases", **options))
    assert found.keys() == wanted.keys()
    differing = {
        path: (found[path], value)
        for path, value in wanted.items()
        if found[path] != value and found[path] != pytest.approx(value, rel=1e-9, abs=0)
    }
    assert not differing, differing
    return tested


def assert_exact_counts(rows, counts, decimals):
    """The table holds only steps, and flags the same cases as the rows at each step near a score.

    The steps come from decimal arithmetic, which shares nothing with the queries' method.
    """
    raw, counted = pq.read_table(rows), pq.read_table(counts)
    unit = Decimal(1).scaleb(-decimals)
    for model, (precision, sign) in MODELS.items():
        assert counted[model].type == raw[model].type
        before, after = (sign * table[model].to_numpy() for table in (raw, counted))
        scores = np.unique(before[np.isfinite(before)])
        small = np.abs(scores) < 1e15 * float(unit) - float(unit)
        floors = {Decimal(score).quantize(unit, ROUND_FLOOR) for score in scores[small].tolist()}
        steps = np.array([float(f + i * unit) for f in floors for i in (-1, 0, 1, 2)], precision)
        thresholds = np.unique(np.r_[steps, after[np.isfinite(after)]])
        assert np.isin(after[np.isfinite(after)], np.r_[steps, scores[~small]]).all(), model
        for label in (0, 1, None):
            wanted = _flagged(raw, before, label, thresholds)
            found = _flagged(counted, after, label, thresholds)
            np.testing.assert_array_equal(found, wanted, f"{model}, label {label}")


def _flagged(table, scores, label, thresholds):
    """One label's cases at or above each threshold, then those without a score, then all."""
    cases = table["cases"].to_numpy() if "cases" in table.column_names else 1
    mine = np.array([value == label for value in table["label"].to_pylist()])
    scores = np.repeat(scores, cases * mine)
    present = np.sort(scores[~np.isnan(scores)])
    flagged = len(present) - present.searchsorted(thresholds)
    return [*flagged, len(scores) - len(present), len(scores)]


def assert_rules_hold_on_rows(rows, counts, decimals):
    """Each rule in the rounded table's report gives its printed counts when applied to the rows."""
    grid = [Decimal(step).scaleb(-decimals) for step in range(-5, 6)]
    found = record(counts, count="cases", grid=grid)
    points = [(p["measured_on"], p, p["point"]) for p in found["operating_points"]]
    points += [
        (r["dataset"], r, point) for r in found["results"] for point in r["hull"] + r["grid"]
    ]
    points = [entry for entry in points if entry[2]["threshold"] is not None]
    assert len(points) > 100
    frame = pq.read_table(rows).to_pandas().dropna(subset=["label", *MODELS])
    frame["region"] = frame["region"].fillna("")
    groups = {(split, None): group for split, group in frame.groupby("split")}
    groups.update(iter(frame.groupby(["split", "region"])))
    for dataset, owner, point in points:
        cases = groups[dataset, owner["subgroup"] and owner["subgroup"]["value"]]
        precision, sign = MODELS[owner["model"]]
        flagged = sign * cases[owner["model"]].to_numpy() >= sign * precision(point["threshold"])
        positive = cases["label"].to_numpy() == 1
        cells = [int((f & p).sum()) for f in (flagged, ~flagged) for p in (positive, ~positive)]
        assert cells == [point[cell] for cell in ("tp", "fp", "fn", "tn")], (owner["model"], point)


def assert_missing_values_are_refused(counts):
    with pytest.raises(rocreport.RocReportError, match="drop_missing=True"):
        rocreport.evaluate(counts, **OPTIONS, count="cases")
