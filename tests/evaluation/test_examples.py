"""The examples show what their descriptions claim."""

import pytest
from cases import codes, every, one

import rocreport


@pytest.fixture
def example(examples):
    return lambda name: rocreport.evaluate(config=examples / name / "rocreport.toml").to_dict()


def test_the_best_auc_clearly_loses_the_fraud_screen(example):
    found = example("fraud")
    for dataset in ("validation", "test"):
        aucs = {r["model"]: r["auc"]["value"] for r in every(found, "results", dataset=dataset)}
        ranking = one(found, "rankings", dataset=dataset, criterion="min_tpr")
        assert max(aucs, key=aucs.get) == "forest"
        assert (ranking["models"][0], ranking["rivals"]) == ("boosted", [])
    assert {"ranking_reversal", "subgroup_below_target"} <= codes(found)


def test_textbook_gives_the_books_tables(example):
    found = example("textbook")
    points = [p["point"] for p in every(found, "operating_points", criterion="threshold")]
    tables = {p["threshold"]: (p["tn"], p["fn"], p["fp"], p["tp"]) for p in points}
    assert tables == {0.5: (9644, 252, 23, 81), 0.2: (9432, 138, 235, 195)}


def test_the_digits_tree_has_the_higher_auc_and_must_flag_everything(example):
    found = example("digits")
    assert [round(result["auc"]["value"], 2) for result in found["results"]] == [0.90, 0.78]
    assert (
        one(found, "operating_points", model="tree", criterion="min_tpr")["point"]["rule"]
        == "flag_all"
    )
    assert "ranking_reversal" in codes(found)


def test_the_yearly_review_finds_the_scorecard_worse_and_replaces_it(example):
    found = example("challenger")
    assert one(found, "challenges")["replaced"]
    assert one(found, "findings", code="worse_than_before")["model"] == "scorecard"
