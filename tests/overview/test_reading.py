"""The shapes in which several labels, classes or tasks are read."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

import rocreport
from rocreport import RocReportError, evaluate_each

DATA = Path(__file__).parent / "data"
WIDE, CLASSES = pd.read_csv(DATA / "labels_wide.csv"), pd.read_csv(DATA / "classes.csv")
LABELS = ["billing", "login", "outage"]
Y, P = WIDE[LABELS].to_numpy(), WIDE[[f"{label}_score" for label in LABELS]].to_numpy()
AUCS, CLASS_AUCS = [0.929397, 0.886510, 0.958834], [0.931278, 0.944480, 0.976296]


def check(overview, names=LABELS, aucs=AUCS):
    members = overview.table("members")
    assert members["member"] == [*overview] == names
    assert members["auc"] == pytest.approx(aucs, abs=1e-6)


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (["labels_wide.csv"], {}),
        (["labels_truth.csv", "labels_scores.csv"], {"id": "id"}),
        (["labels_nested.jsonl"], {}),
        (["labels_long.csv"], {"each": "topic"}),
    ],
)
def test_each_file_has_the_same_three_labels(files, options):
    overview = evaluate_each(test=[DATA / file for file in files], **options)
    check(overview)
    assert overview.table("members")["positives"] == [38, 29, 16]


@pytest.mark.parametrize(
    ("truth", "score"),
    [("{}_true", "{}_prob"), ("is_{}", "P_{}"), ("{}_outcome", "{}"), ("y_{}", "pred_{}")],
)
def test_columns_are_paired_by_name_in_any_order(truth, score):
    table = {score.format(label): P[:, at] for at, label in reversed([*enumerate(LABELS)])}
    table |= {truth.format(label): Y[:, at] for at, label in enumerate(LABELS)}
    check(evaluate_each(test=table | {"login_pred": (P[:, 1] > 0.5) * 1, "age": P[:, 0] * 90}))


def test_two_files_may_use_the_same_names(tmp_path):
    pd.DataFrame(P, WIDE["id"], LABELS)[::-1].to_csv(tmp_path / "scores.csv")
    check(evaluate_each(test=[tmp_path / "scores.csv", DATA / "labels_truth.csv"], id="id"))


def test_a_cell_may_list_pairs_of_label_and_score(tmp_path):
    rows = [
        {
            "truth": dict(zip(LABELS, truth, strict=True)),
            "output": [{"label": k, "score": v} for k, v in zip(LABELS, own, strict=True)][::-1],
        }
        for truth, own in zip(Y.tolist(), P.tolist(), strict=True)
    ]
    (tmp_path / "p.jsonl").write_text("\n".join(map(json.dumps, rows)))
    check(evaluate_each(test=tmp_path / "p.jsonl"))


def test_arrays_are_paired_by_position_and_tables_by_name(tmp_path):
    stacked = [np.c_[1 - own, own] for own in P.T]
    for scores in P, stacked:
        check(evaluate_each(Y, scores, dataset="test"), ["0", "1", "2"])
        np.savez(tmp_path / "p.npz", y_true=Y, scores=scores)
        check(evaluate_each(test=tmp_path / "p.npz"), ["0", "1", "2"])
    check(evaluate_each(test=(WIDE[LABELS], pd.DataFrame(P, columns=LABELS)[LABELS[::-1]])))
    check(evaluate_each(WIDE[LABELS], P, dataset="test"))


@pytest.mark.parametrize("name", ["p_{}", ".pred_{}", "{}"])
def test_each_class_stands_against_the_rest(name):
    classes = ["cat", "dog", "fox"]
    table = CLASSES.rename(columns={f"p_{own}": name.format(own) for own in classes})
    scores = CLASSES.iloc[:, 1:].to_numpy()
    top = np.array(classes)[scores.argmax(1)]
    overview = evaluate_each(test=table.assign(pred_class=top))
    check(overview, classes, CLASS_AUCS)
    check(evaluate_each(CLASSES["truth"], scores, dataset="test"), classes, CLASS_AUCS)
    cells = pd.DataFrame(overview.table("top_class")).pivot(index="actual", columns="top")
    assert (
        cells["cases"].fillna(0).to_numpy().tolist()
        == confusion_matrix(table["truth"], top).tolist()
    )
    assert overview.metrics()["test/top_class_right"] == 99 / 120


def test_a_member_equals_the_single_report_and_the_mean_is_the_macro_average():
    overview = evaluate_each(test=WIDE, min_tpr=0.7)
    for label in LABELS:
        alone = rocreport.evaluate(
            test=WIDE, label=label, score=f"model={label}_score", min_tpr=0.7
        )
        for name in "auc", "hull", "datasets":
            assert overview[label].table(name) == alone.table(name)
        assert (
            overview[label].to_dict()["results"][0]["curve"]
            == alone.to_dict()["results"][0]["curve"]
        )
    assert overview.metrics()["test/model/mean_auc"] == pytest.approx(roc_auc_score(Y, P))


def test_no_order_of_rows_or_columns_changes_a_result():
    shuffled = WIDE.sample(frac=1, random_state=0).iloc[:, ::-1]
    first, second = (evaluate_each(test=table, min_tpr=0.7) for table in (WIDE, shuffled))
    assert (first.metrics(), first.summary()) == (second.metrics(), second.summary())


def test_a_blank_label_is_missing_for_that_label_alone():
    table = WIDE.assign(login=WIDE["login"].mask(WIDE.index < 5))
    with pytest.raises(RocReportError, match=r"member 'login'.*drop_missing"):
        evaluate_each(test=table)
    members = evaluate_each(test=table, drop_missing=True).table("members")
    assert np.add(members["positives"], members["negatives"]).tolist() == [120, 115, 120]


def test_an_uncertain_label_stops_the_run_until_it_is_settled():
    table = WIDE.assign(login=WIDE["login"].mask(WIDE.index < 5, -1))
    with pytest.raises(RocReportError, match="3 labels"):
        evaluate_each(test=table)
    assert len(evaluate_each(test=table, positive=1, negative=[0, -1])) == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"login_prob": P[:, 0]}, "could be the scores of 'login'"),
        ({"refund_score": P[:, 0]}, "'refund_score' looks like scores"),
        ({"refund": Y[:, 0]}, "'refund' looks like a label"),
    ],
)
def test_a_column_in_doubt_stops_the_run(change, cause):
    with pytest.raises(RocReportError, match=cause):
        evaluate_each(test=WIDE.assign(**change))
    check(evaluate_each(test=WIDE.assign(**change), ignore=[*change]))


def test_over_200_members_are_refused():
    with pytest.raises(RocReportError, match="the limit is 200"):
        evaluate_each(np.eye(201), np.eye(201) / 2, dataset="test")
    with pytest.raises(RocReportError, match="the limit is 200"):
        evaluate_each(test={"task": range(201), "y": [1] * 201, "p": [0.5] * 201}, each="task")


def test_standard_input_is_read_once(monkeypatch):
    text = (DATA / "labels_wide.csv").read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text)))
    check(evaluate_each(test="-"))


def test_lists_and_structs_in_parquet_and_polars(tmp_path):
    frame = pl.read_ndjson(DATA / "labels_nested.jsonl")
    pairs = [[{"label": k, "score": v} for k, v in row.items()] for row in frame["scores"]]
    for table in frame, frame.with_columns(scores=pl.Series(pairs)):
        table.write_parquet(tmp_path / "p.parquet")
        check(evaluate_each(test=tmp_path / "p.parquet"))
        check(evaluate_each(test=table))


def test_predicted_classes_are_not_the_truth():
    table = CLASSES.rename(columns={"truth": "y_true"}).assign(y_pred=CLASSES["truth"][::-1].values)
    check(evaluate_each(test=table), ["cat", "dog", "fox"], CLASS_AUCS)


def test_a_class_that_one_dataset_lacks_is_a_row_with_its_reason():
    labels, scores = CLASSES["truth"].to_numpy(), CLASSES.iloc[:, 1:].to_numpy()
    test = labels[labels != "cat"], scores[labels != "cat"] + 1e-3
    members = evaluate_each(validation=(labels, scores), test=test, min_tpr=0.6).table("members")
    assert (members["verdict"][0], members["reason"][0][-13:]) == ("caution", "has no 'cat'.")


def test_lists_of_different_lengths_are_refused():
    with pytest.raises(RocReportError, match="differ in length"):
        evaluate_each([["a"], [], ["a", "b"]], P[:3], dataset="test")


def test_a_table_with_no_rows_is_refused_for_that():
    with pytest.raises(RocReportError, match="has no rows"):
        evaluate_each(test=WIDE[:0])
