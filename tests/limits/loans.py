"""A simulated loan book with dates, grades and regions, and finding things in its record."""

import numpy as np
from scipy.special import expit

import rocreport

COLUMNS = {"label": "default", "score": "pd"}


def loans(seed, rows=1200, months=3, shift=0.0, odds=1.0):
    """The true odds are `odds` times the predicted ones. Scores have ties."""
    rng = np.random.default_rng(seed)
    logits = rng.normal(shift - 1, 1.3, rows)
    pd = expit(logits).round(3).clip(0.001, 0.999)
    month = np.datetime64("2026-01") + np.arange(rows) % months
    return {
        "default": (rng.random(rows) < expit(logits + np.log(odds))).astype(float),
        "pd": pd,
        "opened": (month.astype("datetime64[D]") + rng.integers(28, size=rows)).astype(str),
        "grade": np.array(["low", "mid", "high"])[np.digitize(pd, [0.2, 0.45])],
        "region": rng.choice(["north", "south", "west"], rows),
    }


def rows_of(table, which):
    return {name: column[which] for name, column in table.items()}


def joined(*tables):
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def month_of(table):
    return table["opened"].astype("U7")


def monthly(*cells):
    """A month for each (TP, FN, FP, TN) of the threshold 0.5."""
    counts = np.ravel(cells)
    months = (np.datetime64("2026-01") + np.arange(len(cells))).astype(str)
    return {
        "default": np.tile([1, 1, 0, 0], len(cells)).repeat(counts),
        "pd": np.tile([0.7, 0.2, 0.7, 0.2], len(cells)).repeat(counts),
        "opened": months.repeat(4).repeat(counts),
    }


def review(test=None, **options):
    return rocreport.evaluate(test=test, **COLUMNS | options)


def slice_of(entry):
    return entry["subgroup"] and entry["subgroup"]["value"]


def measured(record, metric, dataset="test"):
    """A metric's values by slice. The whole dataset is under None."""
    own = (m for m in record["measures"] if (m["metric"], m["dataset"]) == (metric, dataset))
    return {slice_of(m): m["estimate"]["value"] for m in own}


def checks(record, metric):
    """The checks of the one limit on a metric, by slice."""
    own = [
        c
        for c in record["checks"]
        if c["metric"] == metric and c["kind"] in ("limit", "requirement")
    ]
    assert len({slice_of(check) for check in own}) == len(own)
    return {slice_of(check): check for check in own}


def verdicts(report, metric):
    return {name: check["verdict"] for name, check in checks(report.to_dict(), metric).items()}
