"""Parquet, JSON and workbooks."""

import gzip
import json
import os
from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from inputs.twelve import CASES, LABELS, SCORES, assert_says, assert_twelve, read, refusal

FRAME = pd.DataFrame({"label": LABELS, "score": SCORES})
ROWS = [("label", "score"), *CASES]


def parquet(table=None, **columns):
    sink = pa.BufferOutputStream()
    pq.write_table(table or pa.table({"label": LABELS, "score": SCORES} | columns), sink)
    return sink.getvalue().to_pybytes()


@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"label": [bool(y) for y in LABELS]},
        {"label": pa.array(LABELS, pa.float32())},
        {"label": pa.array(LABELS, pa.uint8())},
        {"label": [Decimal(y).quantize(Decimal("0.00")) for y in LABELS]},
        {"label": pa.array(["yes" if y else "no" for y in LABELS]).dictionary_encode()},
        {"score": [Decimal(str(p)) for p in SCORES]},
        {"score": [str(p) for p in SCORES]},
        {"features": [[p, 1] for p in SCORES], "day": [date(2026, 1, 1)] * 12, "x": [None] * 12},
        {'it\'s "odd"': ["';--"] * 12, "c0": ["a"] * 12, "c1": ["b"] * 12},
    ],
)
def test_parquet_types(save, columns):
    assert_twelve(read(save(parquet(**columns), "p.parquet")))


def test_float32_scores_meet_a_threshold_as_they_are_written(save):
    path = save(parquet(score=pa.array(SCORES, pa.float32())), "p.parquet")
    point = read(path, threshold=0.7)["operating_points"][0]["point"]
    assert (point["tp"], point["fp"]) == (2, 1)


@pytest.mark.parametrize(
    "name",
    ["p[1].pq", "p?.pq", "*.pq", "it's.pq", "a\\p[1].pq", "{p1,x}.pq", "~", "label=1/p.pq"]
    + [os.fsdecode(b"\xfc.pq")] * (os.uname().sysname == "Linux"),
    ids=ascii,
)
def test_parquet_names(save, name):
    save(parquet(score=[0] * 12), "p1.pq")
    assert_twelve(read(save(parquet(), name)))


def test_parquet_on_standard_input(cli):
    assert cli("build", "test=-", "-o", "x.json", input=parquet()).exit_code == 0
    assert_twelve(json.loads(Path("x.json").read_bytes()))


def test_parquet_columns_that_differ_in_case(save):
    path = save(parquet(pa.table({"label": LABELS, "Score": [0.5] * 12, "score": SCORES})))
    assert_twelve(read(path, score="score"))
    assert "ambiguous" in refusal(path)


def test_a_spark_folder(save):
    table = pa.table(FRAME)
    save(parquet(table[:5]), "label=1/out/part-00000.snappy.parquet")
    save(parquet(table[5:].select(["score", "label"])), "label=1/out/part-00001.snappy.parquet")
    save(b"", "label=1/out/_SUCCESS")
    save(b"crc", "label=1/out/.part-00000.snappy.parquet.crc")
    pq.write_table(table[:0], "label=1/out/part-00002.snappy.parquet")
    assert_twelve(read("label=1/out"))


def test_partition_folders_are_columns(save):
    frame = FRAME.assign(region=["a/b", "it's", None] * 4, file_index="x")
    frame.to_parquet("out", partition_cols=["label", "region"])
    record = read("out", by="region")
    assert_twelve(record)
    assert {"a/b", "it's"} < {r["subgroup"]["value"] for r in record["results"] if r["subgroup"]}


def test_a_partition_folder_never_overwrites_a_column(save):
    save(parquet(), "out/label=1/part.parquet")
    assert_twelve(read("out"))


def test_a_linked_partition_is_read(save):
    save(parquet(pa.table(FRAME)[:5]), "out/a/part.parquet")
    save(parquet(pa.table(FRAME)[5:]), "elsewhere/part.parquet")
    Path("out/b").symlink_to("../elsewhere")
    assert_twelve(read("out"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.csv", b"a,b", "notes.csv in it is not Parquet"),
        ("_delta_log/0.json", b"{}", "Delta table"),
        ("_temporary/0/part.parquet", b"", "has not finished"),
        ("part-1.parquet", parquet()[:-20], "cut short"),
        ("part-1.parquet", parquet(pa.table({"label": [1]})), "the score is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_folders_that_are_not_one_table(save, name, content, cause):
    save(parquet(), "out/part-0.parquet")
    save(content, f"out/{name}")
    assert cause in refusal("out")


@pytest.mark.parametrize(
    ("columns", "parts"),
    [
        ({"score": [*SCORES[:11], None]}, ["row 12", "'score'", "missing"]),
        ({"score": [*SCORES[:11], float("inf")]}, ["row 12", "infinite"]),
        ({"label": [*LABELS[:11], None]}, ["row 12", "'label'", "missing"]),
        ({"label": [*LABELS[:11], float("nan")]}, ["row 12", "'label'", "missing"]),
        ({"score": [{"values": [1 - p, p]} for p in SCORES]}, ["row 1", "a column of its own"]),
        ({"label": [], "score": []}, ["no rows"]),
    ],
)
def test_parquet_errors(save, columns, parts):
    assert_says(refusal(save(parquet(**columns), "p.parquet")), "p.parquet", *parts)


JSON = {
    **{o: FRAME.to_json(orient=o) for o in ("records", "columns", "index", "split", "table")},
    "lines": FRAME.to_json(orient="records", lines=True),
    "lines and blank lines": FRAME.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n"),
    "indented": FRAME.to_json(orient="records", indent=2),
    "lists": json.dumps(FRAME.to_dict("list")),
    "wrapped": json.dumps({"run": 7, "predictions": FRAME.to_dict("records")}),
    "strings": FRAME.astype(str).to_json(orient="records"),
    "nested extras": json.dumps([{"label": y, "score": p, "x": {"a": [p]}} for y, p in CASES]),
}


@pytest.mark.parametrize("layout", JSON)
def test_json_layouts(save, layout):
    assert_twelve(read(save(JSON[layout], "p.json")))


def test_packed_json_with_a_byte_order_mark(save):
    assert_twelve(read(save(gzip.compress(JSON["lines"].encode("utf-16")), "p.jsonl.gz")))


@pytest.mark.parametrize(
    ("last", "parts"),
    [
        ('{"label": 1}', ["line 13", "'score'", "missing"]),
        ('{"label": 1, "score": NaN}', ["line 13", "missing"]),
        ('{"label": 1, "score": Infinity}', ["line 13", "infinite"]),
        ('{"label": 1, "score": "high"}', ["line 13", "'high' is not a number"]),
        ('{"label": 1, "score": [0.1, 0.9]}', ["line 13", "a column of its own"]),
        ('{"label": 1, "score": 1' + "0" * 400 + "}", ["line 13", "infinite"]),
        ('{"label": 1, "score": 0.1, "score": 0.2}', ["ambiguous"]),
        ('{"label": 1, "sco', ["line 13", "not valid JSON"]),
        ("[1, 0.5]", ["line 13", "expected an object"]),
        ("[" * 100_000, ["not a table"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_json_errors(save, last, parts):
    assert_says(refusal(save(JSON["lines"] + last, "p.jsonl")), "p.jsonl", *parts)


@pytest.fixture
def workbook(save):
    def write(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save("p.xlsx")
        return "p.xlsx"

    return write


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["Holdout scores"], ["Exported", date(2026, 3, 1)], [], *ROWS[:5], [], *ROWS[5:]],
        [[], [], *([None, None, *row] for row in ROWS)],
        [ROWS[0], *([bool(y), p] for y, p in CASES)],
        [ROWS[0], *([str(y), str(p).replace(".", ",") if y else p] for y, p in CASES)],
        [[*ROWS[0], "day"], *([*case, date(2026, 3, 1)] for case in CASES)],
    ],
)
def test_workbooks(workbook, rows):
    assert_twelve(read(workbook(Scores=rows)))


def test_the_sheet_is_chosen_only_if_one_has_labels(workbook):
    record = read(workbook(About=[["Made by", "Ann"]], Scores=ROWS))
    assert_twelve(record)
    assert record["provenance"]["inputs"][0]["notes"] == ["sheet Scores"]
    path = workbook(March=ROWS[:5], April=ROWS)
    assert_says(refusal(path), "'March', 'April'", "--sheet")
    assert_twelve(read(path, sheet="april"))
    assert "Did you mean 'April'?" in refusal(path, sheet="Aprl")


def test_a_sheet_without_a_header(workbook):
    path = workbook(Scores=CASES)
    assert "--columns" in refusal(path)
    assert_twelve(read(path, columns="label,score"))


@pytest.mark.parametrize(
    ("cell", "cause"), [("#N/A", "missing"), ("=1/2", "missing"), (date(2026, 5, 1), "2026-05-01")]
)
def test_workbook_errors_name_the_row(workbook, cell, cause):
    path = workbook(Scores=[[], [], *ROWS, [], [1, cell]])
    assert_says(refusal(path), "p.xlsx, sheet 'Scores', row 17, column 'score'", cause)


def test_damaged_and_empty_workbooks(workbook, save):
    assert "is empty" in refusal(workbook())
    assert "cut short" in refusal(save(Path("p.xlsx").read_bytes()[:500], "p.xlsx"))


def test_a_comment_above_json_is_named(save):
    assert "line 1, column 1 is not valid JSON" in refusal(save("// scores\n" + JSON["lines"]))
