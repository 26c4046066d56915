"""Frames, arrays and lists."""

from collections import deque
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from inputs.twelve import CASES, LABELS, SCORES, assert_says, assert_twelve, read, refusal

TRUTHS = [bool(y) for y in LABELS]
WORDS = ["yes" if y else "no" for y in LABELS]
TABLE = {"label": LABELS, "score": SCORES}

PANDAS = {"Int64": LABELS, "Float64": LABELS, "boolean": TRUTHS, "object": TRUTHS, "str": WORDS}
PANDAS |= {"string": WORDS, "category": WORDS, "bool[pyarrow]": TRUTHS, "int8[pyarrow]": LABELS}
POLARS = [(pl.Int8, LABELS), (pl.Boolean, TRUTHS), (pl.String, WORDS), (pl.Categorical, WORDS)]
POLARS += [(pl.Enum(["no", "yes", "unused"]), WORDS), (pl.Int128, LABELS)]
ARROW = [(pa.int64(), LABELS), (pa.bool_(), TRUTHS), (pa.large_string(), WORDS)]
ARROW += [(pa.dictionary(pa.int8(), pa.string()), WORDS), (pa.binary(), WORDS)]


@pytest.fixture(params=[0, 2], ids=["whole", "with nulls"])
def nulls(request):
    return request.param


def padded(labels, nulls):
    """Labels and scores, with a null label and a null score if asked for."""
    return labels + [None, labels[0]][:nulls], SCORES + [0.5, None][:nulls]


@pytest.mark.parametrize("dtype", PANDAS)
def test_pandas(dtype, nulls):
    labels, scores = padded(PANDAS[dtype], nulls)
    frame = pd.DataFrame(
        {"label": pd.Series(labels, dtype=dtype), "score": pd.Series(scores, dtype="Float64")}
    )
    assert_twelve(read(frame.sample(frac=1, random_state=0), drop_missing=True), dropped=nulls)


@pytest.mark.parametrize(("dtype", "labels"), POLARS, ids=lambda value: str(value)[:12])
def test_polars(dtype, labels, nulls):
    labels, scores = padded(labels, nulls)
    frame = pl.DataFrame({"label": pl.Series(labels, dtype=dtype), "score": scores})
    assert_twelve(read(frame, drop_missing=True), dropped=nulls)


@pytest.mark.parametrize(("dtype", "labels"), ARROW, ids=lambda value: str(value)[:12])
def test_arrow(dtype, labels, nulls):
    labels, scores = padded(labels, nulls)
    table = pa.table({"label": pa.array(labels, dtype), "score": scores})
    assert_twelve(read(pa.concat_tables([table[:5], table[5:]]), drop_missing=True), dropped=nulls)


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("labels", [LABELS, TRUTHS, WORDS], ids=["0/1", "bool", "words"])
def test_mappings(kind, labels, nulls):
    labels, scores = padded(labels, nulls)
    table = {"label": kind(labels), "score": kind(scores)}
    assert_twelve(read(table, drop_missing=True), dropped=nulls)


@pytest.mark.parametrize(
    "table",
    [
        np.array(CASES, dtype=[("label", "i1"), ("score", ">f8")]),
        pa.record_batch(TABLE),
        pd.DataFrame(TABLE).set_index("label"),
        pd.DataFrame(TABLE).astype("category"),
        {"label": np.array(WORDS, "S3"), "score": np.array(SCORES)[:, None]},
        {"label": deque(LABELS), "score": deque(SCORES)},
        {"label": LABELS, "score": [Decimal(str(p)) for p in SCORES]},
        {"label": pd.Series(LABELS, range(100, 112)), "score": pd.Series(SCORES)},
    ],
)
def test_other_tables(table):
    assert_twelve(read(table))


def test_masked_values_are_missing():
    scores = np.ma.array([*SCORES, 0.5], mask=[0] * 12 + [1])
    assert_twelve(read({"label": [*LABELS, 1], "score": scores}, drop_missing=True), dropped=1)


@pytest.mark.parametrize(
    "scores",
    [
        np.array(SCORES, np.float32),
        list(np.array(SCORES, np.float32)),
        pd.Series(SCORES, dtype="Float32"),
        pl.Series(SCORES, dtype=pl.Float32),
        pa.array(SCORES, pa.float32()),
        np.array(SCORES, np.float16),
    ],
)
def test_narrow_floats_meet_a_threshold_as_they_are_written(scores):
    record = read({"label": LABELS, "score": scores}, threshold=[0.7, 0.9])
    assert_twelve(record, exact=False)
    points = [(p["point"]["tp"], p["point"]["fp"]) for p in record["operating_points"]]
    assert points == [(2, 1), (1, 0)]


def test_both_columns_of_predict_proba():
    assert "proba[:, 1]" in refusal(TABLE | {"score": np.c_[SCORES, SCORES]})


def test_dates_are_not_scores():
    days = pd.date_range("2026-01-01", periods=12, unit="ns")
    frame = pd.DataFrame({"label": LABELS, "created": days[[0, 1, 2] * 4], "forest": SCORES})
    assert_twelve(read(frame), ["forest"])
    assert "'2026-01-01" in refusal(frame, score="created")


def test_the_data_is_left_as_it_was():
    table = {"label": np.array(LABELS), "score": np.array(SCORES)}
    read(table, lower_is_positive="score")
    assert {name: column.tolist() for name, column in table.items()} == TABLE


def test_the_hash_follows_the_used_columns():
    def digest(**columns):
        return read(TABLE | columns)["provenance"]["inputs"][0]["sha256"]

    assert digest() == digest(note=WORDS) != digest(score=SCORES[::-1])


@pytest.mark.parametrize(
    ("table", "parts"),
    [
        (TABLE | {"score": SCORES[1:]}, ["'label' has 12", "'score' has 11"]),
        (TABLE | {"score": 0.5}, ["'score'", "not an array"]),
        (TABLE | {"score": iter(SCORES)}, ["'score'", "not an array"]),
        (TABLE | {"score": [*SCORES[:11], None]}, ["row 11 (counting from 0)", "missing"]),
        (TABLE | {"score": [*SCORES[:11], "x"]}, ["row 11", "'x' is not a number"]),
        (TABLE | {"score": [*SCORES[:11], np.inf]}, ["row 11", "infinite"]),
        ({"label": pd.Series(LABELS), "score": pd.Series(SCORES)[::-1]}, ["different orders"]),
        ({"label": [], "score": []}, ["no rows"]),
        ({}, ["no rows"]),
        (np.array(CASES), ["ndarray", "labels and then scores"]),
        (pd.Series(SCORES), ["Series", "labels and then scores"]),
        (pl.LazyFrame(TABLE), ["LazyFrame"]),
    ],
)
def test_errors(table, parts):
    assert_says(refusal(table), *parts)
