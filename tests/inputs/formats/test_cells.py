"""Cells that are easily spoiled: long ids, narrow floats, dates, and types with no NumPy form."""

import io
import json
import zipfile
from contextlib import ExitStack
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from inputs.twelve import (
    CASES,
    LABELS,
    SCORES,
    assert_says,
    assert_twelve,
    read,
    refusal,
    scores_of,
)

from rocreport._inputs.design import read_keys
from rocreport._inputs.formats.files import open_file
from rocreport._inputs.formats.memory import frame_table
from rocreport._inputs.sources import gather
from rocreport._options.parse import parse

TABLE = {"label": LABELS, "score": SCORES}


@pytest.fixture
def opened(save):
    """Open a path or a frame as a table."""
    with ExitStack() as stack:

        def table(data):
            if isinstance(data, str):
                return open_file(data, data, parse({}), stack)[0]
            return frame_table(data, "t")

        yield table


def parquet(frame, path="p.parquet"):
    if isinstance(frame, pl.DataFrame):
        frame.write_parquet(path)
    else:
        pq.write_table(pa.table(frame), path)
    return path


def workbook(rows, **formats):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, form in formats.items():
        book.active[place].number_format = form
    book.save("p.xlsx")
    return "p.xlsx"


def texts(table, column=0):
    return table.categories(column).texts().tolist()


WITH_IDS = {
    "pandas": lambda ids: pd.DataFrame({"id": pd.array(ids, "Int64")}),
    "pandas unsigned": lambda ids: pd.DataFrame({"id": pd.array(ids, "UInt64")}),
    "pandas on Arrow": lambda ids: pd.DataFrame({"id": pd.array(ids, "int64[pyarrow]")}),
    "pandas category": lambda ids: pd.DataFrame({"id": pd.array(ids, "Int64")}).astype("category"),
    "pandas index": lambda ids: pd.DataFrame(index=pd.Index(ids, "Int64", name="id")),
    "Polars": lambda ids: pl.DataFrame({"id": ids}),
    "Arrow": lambda ids: pa.table({"id": ids}),
    "Arrow dictionary": lambda ids: pa.table({"id": pa.array(ids).dictionary_encode()}),
    "Parquet": lambda ids: parquet({"id": ids}),
    "list with NaN": lambda ids: {"id": [np.nan if i is None else i for i in ids]},
}


@pytest.mark.parametrize("kind", WITH_IDS)
def test_long_integers_beside_a_missing_one_keep_their_digits(opened, kind):
    ids = [10**18 + i for i in range(150)]
    table = opened(WITH_IDS[kind]([*ids, None]))
    assert texts(table) == table.sample(0) == [*map(str, ids), ""]
    assert len(set(read_keys(table, 0, {}).tolist())) == 151


def test_groups_with_long_numbers_stay_apart():
    frame = pl.DataFrame(TABLE | {"site": [10**18 + 1] * 6 + [10**18 + 2] * 5 + [None]})
    groups = {r["subgroup"]["value"] for r in read(frame, by="site")["results"] if r["subgroup"]}
    assert {"1000000000000000001", "1000000000000000002"} < groups


@pytest.mark.parametrize("narrow", [np.float16, np.float32])
@pytest.mark.parametrize("wide", [0.1234567891, Decimal("0.1234567891"), 2**24 + 1])
@pytest.mark.parametrize("names", ["ab", "ba"])
def test_a_narrow_part_does_not_round_the_others(save, narrow, wide, names):
    parquet({"label": [0], "score": np.array([0.5], narrow)}, save("", f"t/{names[0]}.parquet"))
    parquet({"label": [1], "score": [wide]}, save("", f"t/{names[1]}.parquet"))
    assert scores_of("t") == [[float(wide)], [0.5]]


def test_a_nested_float16_does_not_round_a_score_of_the_same_name(save):
    nested = pa.StructArray.from_arrays([pa.array(np.ones(12, np.float16))], ["score"])
    assert scores_of(parquet({"raw": nested} | TABLE)) == scores_of(TABLE)


class Tensor:
    """As much of a torch tensor that needs gradients as the reader meets."""

    def __init__(self, values, attached=True):
        self.values, self.attached = np.asarray(values), attached
        self.dtype = f"torch.{self.values.dtype}"

    def detach(self):
        return Tensor(self.values, attached=False)

    def cpu(self):
        return self

    def __array__(self, dtype=None, copy=None):
        assert not self.attached
        return self.values


@pytest.mark.parametrize("wrap", [Tensor, np.array, lambda value: Tensor([value])])
def test_lists_of_scalar_tensors(wrap):
    assert_twelve(read({name: list(map(wrap, cells)) for name, cells in TABLE.items()}))


def test_a_list_of_float32_tensors_keeps_its_precision():
    scores = np.array(SCORES, np.float32)
    listed = TABLE | {"score": list(map(Tensor, scores))}
    point = read(listed, threshold=0.7)["operating_points"][0]["point"]
    assert (point["tp"], point["fp"]) == (2, 1)


TIMES = pa.array(range(1, 13), pa.time64("ns"))
ODD = {
    "time": TIMES,
    "list of times": pa.ListArray.from_arrays(list(range(13)), TIMES),
    "union": pa.UnionArray.from_sparse(
        pa.array([0, 1] * 6, pa.int8()), [pa.array(range(12)), pa.array(list("abcdefghijkl"))]
    ),
}


@pytest.mark.parametrize("kind", ODD)
@pytest.mark.parametrize("as_pandas", [False, True])
def test_unused_arrow_columns_with_no_numpy_type(kind, as_pandas):
    odd = pd.arrays.ArrowExtensionArray(ODD[kind]) if as_pandas else ODD[kind]
    assert_twelve(read((pd.DataFrame if as_pandas else pa.table)(TABLE | {"other": odd})))


@pytest.mark.parametrize("value", [1e15, -1e12, 1e9, 1e300])
@pytest.mark.parametrize("form", ["[h]:mm", "yyyy-mm-dd"])
def test_an_unused_cell_that_is_too_large_for_its_time_format(save, capfd, value, form):
    rows = [("label", "score", "took"), (*CASES[0], value), *CASES[1:]]
    assert_twelve(read(workbook(rows, C2=form)))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("shape", [(500,), (500, 2), (500, 7)])
def test_npz_with_a_longer_unrelated_array(save, shape):
    np.savez("p.npz", loss=np.ones(shape), **TABLE)
    record = read("p.npz")
    assert_twelve(record)
    assert record["provenance"]["inputs"][0]["notes"] == ["not one value for each case: 'loss'"]


@pytest.mark.parametrize("length", [11, 13])
def test_npz_with_an_array_that_may_be_a_model_with_other_cases(save, length):
    np.savez("p.npz", forest=np.ones(length), **TABLE)
    assert_says(refusal("p.npz"), f"'forest' has {length} entries, but 'label' has 12", "--ignore")
    assert_twelve(read("p.npz", ignore="forest"))
    assert_twelve(read("p.npz", score="score"))


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        (b"(12,)", b"(12, "),
        (b"'<f8'", b"'<,8'"),
        (b"'descr'", b"['des']"),
        (b",), }" + b" " * 12, b"000000000000,), }"),
    ],
)
def test_npz_with_a_broken_header(save, sound, broken):
    np.save(array := io.BytesIO(), SCORES)
    assert sound in array.getvalue()
    with zipfile.ZipFile("p.npz", "w") as archive:
        archive.writestr("score.npy", array.getvalue().replace(sound, broken))
    assert_says(refusal("p.npz"), "p.npz", "damaged")


class Connect:
    """Like a Spark Connect frame or column, it answers any attribute, and has no truth value."""

    columns = ("label", "score")

    def selectExpr(self):
        raise NotImplementedError

    def __getattr__(self, name):
        return Connect()

    def __bool__(self):
        raise ValueError("Cannot convert column into bool")


def test_several_spark_connect_frames_are_each_a_source():
    frames = [Connect(), Connect()]
    for given, names in (
        (frames, ["test"] * 2),
        (dict(zip("ab", frames, strict=True)), ["a", "b"]),
    ):
        sources = gather(None, {"test": given}, parse({}))
        assert [(s.dataset, s.data) for s in sources] == list(zip(names, frames, strict=True))


def test_spark_connect_frames_in_place_of_columns():
    assert "is a whole table" in refusal({"train": Connect(), "test": Connect()})
    assert "is a whole table" in refusal((LABELS, {"a": Connect()}))
    assert "Pass a Spark frame by itself" in refusal((LABELS, Connect()))


MOMENTS = [datetime(2026, 1, 31, 23, 30), datetime(2026, 7, 1, 0, 15, 1, 500_000), None]
WRITTEN = ["2026-01-31 23:30:00", "2026-07-01 00:15:01.5", ""]
FRAMES = {
    "list": lambda cells: {"t": cells},
    "pandas": lambda cells: pd.DataFrame({"t": cells}),
    "pandas index": lambda cells: pd.DataFrame(index=pd.Index(cells, name="t")),
    "pandas category": lambda cells: pd.DataFrame({"t": cells}).astype("category"),
    "pandas on Arrow": lambda cells: pa.table({"t": cells}).to_pandas(types_mapper=pd.ArrowDtype),
    "Polars": lambda cells: pl.DataFrame({"t": cells}),
    "Arrow": lambda cells: pa.table({"t": cells}),
    "Parquet": lambda cells: parquet({"t": cells, "other": [{"t": 1}] * len(cells)}),
    "Parquet from pandas": lambda cells: parquet(pd.DataFrame({"t": cells})),
    "Parquet from Polars": lambda cells: parquet(pl.DataFrame({"t": cells})),
}
ZONES = [None, ZoneInfo("UTC"), ZoneInfo("America/New_York"), ZoneInfo("Asia/Kolkata")]


@pytest.mark.parametrize("kind", FRAMES)
@pytest.mark.parametrize("zone", ZONES, ids=str)
def test_a_timestamp_is_read_by_the_clock_of_its_own_zone(opened, kind, zone):
    table = opened(FRAMES[kind]([t and t.replace(tzinfo=zone) for t in MOMENTS]))
    assert texts(table) == table.sample(0) == WRITTEN


@pytest.mark.parametrize("kind", ["pandas", "Arrow", "Parquet"])
def test_a_timestamp_with_a_fixed_offset(opened, kind):
    zone = timezone(-timedelta(hours=3, minutes=30))
    assert texts(opened(FRAMES[kind]([t and t.replace(tzinfo=zone) for t in MOMENTS]))) == WRITTEN


def test_parquet_that_names_no_zone_is_read_in_utc(opened):
    moment = datetime(2026, 1, 31, 23, 30, tzinfo=ZoneInfo("America/New_York"))
    pq.write_table(pa.table({"t": [moment]}), "p.parquet", store_schema=False)
    assert texts(opened("p.parquet")) == ["2026-02-01 04:30:00"]


@pytest.mark.parametrize("kind", FRAMES)
def test_a_date(opened, kind):
    assert texts(opened(FRAMES[kind]([date(2026, 1, 31), None]))) == ["2026-01-31", ""]


def test_dates_in_a_workbook(opened):
    cells = [*MOMENTS, date(2026, 1, 31)]
    path = workbook([("t", "label", "score"), *((cell, 1, 0.5) for cell in cells)])
    assert texts(opened(path)) == [*WRITTEN, "2026-01-31"]


@pytest.mark.parametrize(
    ("unit", "written"),
    [("D", "2026-01-31"), ("m", WRITTEN[0]), ("s", WRITTEN[0]), ("ns", WRITTEN[0])],
)
def test_dates_in_npz(opened, unit, written):
    np.savez("p.npz", t=np.array([MOMENTS[0], None], f"datetime64[{unit}]"), label=[1, 0])
    assert texts(opened("p.npz")) == [written, ""]


def test_dates_in_text_stay_as_written(opened, save):
    cells = ["2026-01-31", "2026-01-31T23:30:00-05:00", "31/01/2026", ""]
    rows = "t,label,score\n" + "".join(f"{cell},1,0.5\n" for cell in cells)
    assert texts(opened(save(rows))) == cells
    assert texts(opened(save(json.dumps([{"t": c or None} for c in cells]), "p.json"))) == cells
