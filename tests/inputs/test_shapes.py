"""Several files, long tables, split columns, counted rows, dropped rows and the limits."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from inputs.twelve import LABELS, SCORES, assert_says, assert_twelve, codes, read, refusal, text

FRAME = pd.DataFrame({"id": [f"c{i}" for i in range(12)], "label": LABELS, "score": SCORES})
# In this order neither class is sorted by its scores.
MIXED = FRAME.iloc[[4, 1, 0, 7, 8, 3, 2, 11, 6, 5, 10, 9]]


@pytest.fixture
def files(save):
    def write(*frames, names=("a.csv", "b.csv")):
        return [save(f.to_csv(index=False), n) for f, n in zip(frames, names, strict=True)]

    return write


def pairing(record):
    return record["datasets"][0]["pairing"], bool(record["comparisons"])


def test_files_are_matched_by_id(files):
    record = read(files(FRAME, MIXED), id="id")
    assert_twelve(record, ["a", "b"])
    assert pairing(record) == ("id", True)
    assert record["comparisons"][0]["difference"]["se"] in (0, None)


def test_files_are_matched_by_position(files):
    assert pairing(read(files(MIXED, MIXED))) == ("position", True)


@pytest.mark.parametrize("order", [["score"], ["label", "score"]])
def test_sorted_files_are_not_paired(files, order):
    other = FRAME.assign(score=SCORES[::-1])
    assert pairing(read(files(FRAME.sort_values(order), other.sort_values(order)))) == (
        "none",
        False,
    )


@pytest.mark.parametrize(
    ("names", "models"),
    [
        (["lr_0.5.csv", "xgb.v2.csv.gz"], ["lr_0.5", "xgb.v2"]),
        (["a/out/p.csv", "b/out/p.csv"], ["a", "b"]),
    ],
)
def test_models_are_named_after_their_files(files, names, models):
    assert_twelve(read(files(MIXED, MIXED, names=names)), models)


def test_a_file_for_each_model_and_dataset(files):
    val = files(MIXED, MIXED, names=["val/a.csv", "val/b.csv"])
    test = files(MIXED, MIXED, names=["test/b.csv", "test/a.csv"])
    assert_twelve(read(validation=val, test=test), ["a", "b"])
    assert "Model names must match" in refusal(validation=val, test=test[0])


@pytest.mark.parametrize(
    ("other", "options", "parts"),
    [
        (FRAME[:10], {"id": "id"}, ["2 ids of a.csv ('c10', 'c11') are not in b.csv"]),
        (FRAME.replace("c3", "x"), {"id": "id"}, ["('c3') is not in b", "('x') is not in a"]),
        (FRAME.replace("c3", "c1"), {"id": "id"}, ["b.csv", "'c1' is on line 3", "on line 5"]),
        (FRAME.replace("c3", ""), {"id": "id"}, ["b.csv, line 5", "id is missing"]),
        (FRAME.assign(label=[0, *LABELS[1:]])[::-1], {"id": "id"}, ["line 2", "line 13"]),
        (FRAME[:10], {}, ["a.csv has 12 rows and b.csv has 10"]),
        (FRAME[::-1], {}, ["labels disagree", "--id"]),
    ],
)
def test_files_with_different_cases(files, other, options, parts):
    assert_says(refusal(files(FRAME, other), **options), *parts)


def test_one_file_given_twice(files):
    assert "twice" in refusal(files(MIXED, MIXED, names=["a.csv", "a.csv"]))


def test_a_missing_score_drops_the_case_for_every_model(files):
    extra = pd.DataFrame({"id": ["x"], "label": [1], "score": [0.0]})
    paths = files(pd.concat([FRAME, extra]), pd.concat([extra.assign(score=None), MIXED]))
    assert "b.csv, line 2" in refusal(paths, id="id")
    record = read(paths, id="id", drop_missing=True)
    assert_twelve(record, ["a", "b"], dropped=1)
    assert "rows_dropped" in codes(record)


def test_each_dropped_row_has_one_reason(save):
    path = save(text(row="{y},{p},1", header="label,score,n") + "2,,3\n,,4\n1,NA,5\n1,,0\n")
    record = read(path, positive=1, negative=0, count="n", drop_missing=True)
    assert_twelve(record, dropped=12)
    assert [tuple(drop.values()) for drop in record["datasets"][0]["drops"]] == [
        ("count of zero", 1, 0, 0, 0),
        ("other label", 1, 3, 0, 0),
        ("missing label", 1, 4, 0, 0),
        ("missing score", 1, 5, 5, 0),
    ]


def test_long_tables():
    long = pd.concat([MIXED.assign(model="m10"), MIXED.assign(model="m9")])
    assert_twelve(read(long, model_column="model"), ["m9", "m10"])
    both = pd.concat([long.assign(split="val"), long.assign(split="test")]).sample(
        frac=1, random_state=0
    )
    assert_twelve(read(both, model_column="model", id="id", split="split"), ["m9", "m10"])
    assert "('c4') is not in model 'm10'" in refusal(long[1:], model_column="model", id="id")
    assert "--model-column" in refusal(long.drop(columns="model"), id="id")
    assert "--score" in refusal(long.assign(prob=0.5), model_column="model")


def split(*values):
    return pd.concat([FRAME.assign(part=value) for value in values])


@pytest.mark.parametrize(
    ("values", "role", "datasets"),
    [
        (["holdout", " Training", "VAL"], None, {r: r for r in ("train", "validation", "test")}),
        (["val", "oot_2025"], "oot_2025=test", {"validation": "validation", "oot_2025": "test"}),
        (["test", "holdout"], None, {"holdout": "test", "test": "test"}),
        ([0, 1], ["0=train", "1=test"], {"0": "train", "1": "test"}),
    ],
)
def test_split_columns(values, role, datasets):
    record = read(split(*values), split="part", role=role)
    assert_twelve(record)
    assert {d["name"]: d["role"] for d in record["datasets"]} == datasets


@pytest.mark.parametrize(
    ("data", "options", "parts"),
    [
        (split("test", "oot 1"), {"split": "part"}, ["row 12", "--role 'oot 1=ROLE'"]),
        (split("test", None), {"split": "part"}, ["row 12", "dataset is missing"]),
        (split("test"), {"split": "part", "role": "oot=test"}, ["--role names 'oot'"]),
        (FRAME, {"dataset": None}, ["--dataset", "--split"]),
        ("tset=p.csv", {"dataset": None}, ["'tset'", "Did you mean 'test'?"]),
        ("p" * 5000, {}, ["There is no file"]),
        ("a\0b/p.csv", {}, ["There is no file"]),
        ([], {}, ["No data"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_roles_and_paths_are_never_guessed(save, data, options, parts):
    save(text())
    assert_says(refusal(data, **options), *parts)


def numbers(record):
    """Every figure, with floats rounded: sums in another order differ in their last bits."""
    if isinstance(record, dict):
        return {k: numbers(v) for k, v in record.items() if k not in ("settings", "provenance")}
    if isinstance(record, list):
        return [numbers(item) for item in record]
    return pytest.approx(record, rel=1e-9, abs=1e-12) if isinstance(record, float) else record


@pytest.mark.parametrize("name", ["p.csv", "p.parquet"])
def test_counted_rows_give_the_numbers_of_rows_written_out(save, name):
    random = np.random.default_rng(0)
    y = random.integers(0, 2, 600)
    rows = pd.DataFrame({"label": y, "region": random.choice(["n", "s"], 600)})
    rows["part"] = random.choice(["val", "test"], 600)
    rows["a"], rows["b"] = (np.round(y + random.normal(0, s, 600)) for s in (0.8, 1.2))
    sizes = Counter(rows.itertuples(index=False))
    counted = pd.DataFrame(list(sizes)).assign(n=list(sizes.values()))
    save(counted.to_csv(index=False) if name == "p.csv" else counted.to_parquet(), name)
    options = {"split": "part", "by": "region", "score": ["a", "b"], "max_fpr": 0.2, "alpha": 1}
    written_out, by_count = read(rows, **options), read(name, count="n", **options)
    for field in ("datasets", "results", "operating_points", "comparisons"):
        assert by_count[field] == numbers(written_out[field])


def test_models_counted_separately(files):
    a = pd.DataFrame({"label": [1, 1, 0, 0], "score": [0.9, 0.1] * 2, "n": [4, 1, 2, 5]})
    a["region"] = ["n", "s"] * 2
    b = a.assign(n=[3, 2, 1, 6])
    assert pairing(read(files(a, b), count="n")) == ("none", False)
    assert "'region' differ in size" in refusal(files(a, b), count="n", by="region")
    assert "5 positives and 7 negatives" in refusal(files(a, b.assign(n=3)), count="n")


@pytest.mark.parametrize(
    ("delimiter", "count", "cases"),
    [(",", "1,200", 1200), (";", "1.200", 1200), (",", "3.0", 3), (",", "1e+05", 10**5)],
)
def test_count_spellings(save, delimiter, count, cases):
    path = save(f'label score n\n1 1 "{count}"\n0 0 7\n'.replace(" ", delimiter))
    assert read(path, count="n")["datasets"][0]["positives"] == cases


@pytest.mark.parametrize("count", ["0.5", "-1", "", "x", "1.200"])
def test_counts_must_be_whole(save, count):
    path = save(f"label,score,n\n1,0.9,{count}\n0,0.1,7\n")
    assert "p.csv, line 2, column 'n'" in refusal(path, count="n")


def test_the_limit_on_cases():
    def table(n):
        return {"label": [1, 0], "score": [0.9, 0.1], "n": [n, 1]}

    assert read(table(10**15 - 1), count="n")["datasets"][0]["positives"] == 10**15 - 1
    for n in (10**15, 2**63 - 1, 10**30, 1e308):
        assert "10^15" in refusal(table(n), count="n")


def test_the_limit_on_models(save):
    def wide(n):
        return {"label": LABELS} | {f"score {i}": SCORES for i in range(n)}

    assert len(read(wide(24), alpha=1, dataset="population")["models"]) == 24
    assert "limit is 24" in refusal(wide(25))
    assert "limit is 24" in refusal([save("not read", f"{i}.csv") for i in range(25)])
    assert "more than 24 models" in refusal(split(*range(25)), model_column="part")


def test_the_limit_on_datasets():
    roles = {f"d{i}": "population" for i in range(12)}
    assert len(read(split(*roles), split="part", role=roles)["datasets"]) == 12
    assert "more than 12 datasets" in refusal(split(*range(13)), split="part")


@pytest.mark.parametrize("lead", [0, 100], ids=["at once", "after the first rows"])
def test_the_limit_on_subgroups(save, lead):
    def table(n):
        return save(split(*[0] * lead, *range(n)).drop(columns="id").to_csv(index=False))

    assert len(read(table(50), by="part", dataset="population")["results"]) == 51
    assert "more than 50 values" in refusal(table(51), by="part")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"grid": "0:1:0.0009"}, "1,001"), ({"alpha": range(1, 22)}, "limit is 20")],
)
def test_options_past_a_limit_are_refused_before_any_reading(options, cause):
    assert cause in refusal("absent.csv", **options)
