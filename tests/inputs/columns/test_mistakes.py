"""Tables and commands that look right and are not. Each gets a message that names the cause."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from inputs.twelve import assert_says, assert_twelve, codes, read, refusal, text

import rocreport


@pytest.fixture
def wide():
    rng = np.random.default_rng(0)
    label = (rng.random(1500) < 0.3).astype(int)
    scores = {name: 1 / (1 + np.exp(-rng.normal(label))) for name in ("forest", "svm")}
    return pd.DataFrame({"label": label, **scores})


@pytest.mark.parametrize("name", ["0", "size", "count_star()", "f0_", "Anzahl"])
def test_a_counted_table_is_known_under_any_name(wide, name):
    rows = wide[["label", "forest"]].round(2)
    counted = rows.groupby(["label", "forest"]).size().reset_index(name=name)
    assert f"--count {name!r}" in refusal(counted)
    assert f"--count {name!r}" in refusal(counted, score="forest")
    assert read(counted, count=name)["results"][0]["auc"] == read(rows)["results"][0]["auc"]


def test_tied_scores_beside_a_whole_number_are_not_a_counted_table(wide):
    table = wide.round(2).rename(columns={"forest": "score"}).assign(visits=np.arange(1500) % 7)
    assert read(table.drop(columns="svm"))["datasets"][0]["positives"] == wide.label.sum()


@pytest.mark.parametrize("interleaved", [False, True])
def test_a_long_table_is_known_under_any_name(wide, interleaved):
    long = wide.melt("label", ignore_index=False)
    long = long.sort_index(kind="stable") if interleaved else long
    assert "--model-column 'variable'" in refusal(long)
    assert read(long, model_column="variable")["models"] == ["forest", "svm"]


def test_equal_groups_of_different_cases_are_not_models(wide):
    assert read(wide.assign(site=["a", "b"] * 750))["models"] == ["forest", "svm"]
    designed = wide.assign(label=np.arange(1500) < 750, site=["a", "b"] * 750)
    assert read(designed)["models"] == ["forest", "svm"]


@pytest.mark.parametrize("name", ["is_test", "isTrain", "train", "test_set"])
def test_a_flag_for_the_dataset_stops_a_guess(wide, name):
    assert f"--split {name!r}" in refusal(wide.assign(**{name: np.arange(1500) < 1000}))


def test_sampling_weights_are_not_offered_as_counts(wide):
    message = refusal(wide.assign(sample_weight=0.5))
    assert "--weight 'sample_weight'" in message
    assert "--count" not in message


def test_a_predicted_class_called_label_is_not_taken_for_the_truth(wide):
    table = pd.DataFrame({"is_fraud": wide.label, "label": wide.svm > 0.5, "score": wide.svm})
    assert_says(refusal(table), "'is_fraud'", "--label")
    assert read(table, label="label")["results"][0]["auc"]["value"] == 1


@pytest.mark.parametrize(("cell", "why"), [("[0.31]", "numbers in brackets"), ("", "no values")])
def test_a_model_that_cannot_be_read_is_listed(save, cell, why):
    record = read(save(text("label,score,svm", "{y},{p}," + cell)))
    assert f"not used: 'svm' ({why}" in record["provenance"]["inputs"][0]["notes"][0]


def test_formulas_without_results(wide, tmp_path):
    wide[:30].assign(svm="=B2").to_excel(tmp_path / "p.xlsx", index=False, engine="openpyxl")
    assert "formulas" in refusal(tmp_path / "p.xlsx", score="svm", drop_missing=True)


def test_a_star_stands_for_files_and_other_characters_for_themselves(save):
    for name in ("r[1]/a.csv", "r[1]/b.csv", "r1/c.csv"):
        save(text(), name)
    assert_twelve(read("test=r[1]/*.csv", dataset=None), ["a", "b"])
    assert "There is no file" in refusal("nowhere/*.csv")


def test_files_that_are_not_one_model_each(save):
    labels, scores = save(text("id,label", "{i},{y}"), "y.csv"), save(text("id,score", "{i},{p}"))
    assert "y.csv and z.csv each hold classes and no scores" in refusal(
        [labels, scores, save(text("id,y", "{i},{y}"), "z.csv")], id="id"
    )
    parts = [save(text(), "part1.csv"), save(text() + "1,0.5\n", "part2.csv")]
    assert "parts of one table" in refusal(parts)
    assert "a model takes its file's name" in refusal("forest=part1.csv")


def test_options_given_the_wrong_way(wide):
    assert "Repeat it" in refusal(wide, score="forest,svm")
    assert "--dataset test" in refusal(wide, split="test")
    assert "repeat the option" in refusal([wide, "0.95"])


def test_python_data_of_the_wrong_shape(wide, save):
    assert "proba[:, 1]" in refusal({"y": wide.label, "m": wide[["forest", "svm"]].to_numpy()})
    assert "DataFrame(records)" in refusal(wide.to_dict("records"))
    assert ".collect()" in refusal(pl.from_pandas(wide).lazy())
    wide.to_feather(save("", "p.feather"))
    assert "Save it as Parquet" in refusal("p.feather")
    with pytest.raises(rocreport.RocReportError, match="Give a file"):
        rocreport.evaluate(test=wide).save()


INTERRUPTED_QUERY = """
import signal, sys
from rocreport._inputs.formats.sql import connect, fetch

connection = connect()
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    fetch("p.csv", connection, "SELECT sum(hash(i)) FROM range(1000000000000) AS numbers(i)")
except KeyboardInterrupt:
    sys.exit(130)
"""


def test_an_interrupted_query_is_an_interruption():
    assert subprocess.run([sys.executable, "-c", INTERRUPTED_QUERY], timeout=120).returncode == 130


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("repeat", [0, 1, 2]),
        ("id", ["Repeat1", "Repeat2", "Repeat3"]),
        ("variable", ["a", "b", "c"]),
    ],
)
def test_repeated_cross_validation_is_read_with_a_cluster(wide, name, values):
    cases = wide[["label", "forest"]][:200].assign(case_id=range(200))
    table = pd.concat([cases.assign(**{name: value}) for value in values])
    assert "--cluster 'case_id'" in refusal(table)
    record = read(table, cluster="case_id")
    assert (record["models"], "column_ignored" in codes(record)) == (["forest"], False)
    assert record["results"][0]["auc"]["value"] == read(cases)["results"][0]["auc"]["value"]


def test_a_cluster_of_several_cases_does_not_pool_models(wide):
    long = wide.assign(patient=np.arange(1500) // 3).melt(["label", "patient"])
    assert "--model-column 'variable'" in refusal(long, cluster="patient")


def test_a_column_of_weights_is_never_guessed_to_be_a_model():
    table = {"label": [1, 0, 1, 0], "forest": [0.9, 0.2, 0.4, 0.6], "weight": [1.5, 2.5, 1.2, 3.1]}
    assert "--weight 'weight'" in refusal(table)
    assert read(table, ignore="weight")["models"] == ["forest"]
