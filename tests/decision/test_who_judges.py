"""Which data may choose a rule, and which may vouch for it."""

import numpy as np
import pytest
from cases import binormal, codes, report, stacked, table
from decision.tables import only_rule, sound
from reports import write_csv

import rocreport


@pytest.mark.parametrize("seen", ["validation", "train"])
@pytest.mark.parametrize("given", [{}, {"threshold": 0}])
def test_one_file_in_two_roles_never_confirms_or_assures(seen, given, tmp_path):
    write_csv(path := tmp_path / "scores.csv", sound(0))
    found = rocreport.evaluate(**{seen: path}, test=path, min_tpr=0.8, **given)
    assert only_rule(found)["status"] in ("unconfirmed", "untested")
    assert found.verdict == "caution"


def test_shared_rows_can_still_reject():
    found = report(train=sound(0), test=sound(0), threshold=2, min_tpr=0.9)
    assert only_rule(found)["status"] == "rejected"


def copying(rows, first_id=0):
    """Validation data, and test data whose first rows are copies of it."""
    order = np.random.default_rng(0).permutation(900)
    validation, test = ({c: v[order] for c, v in sound(seed).items()} for seed in (0, 1))
    test["m"][:rows] = validation["m"][:rows]
    ids = np.arange(900) + first_id
    test_ids = np.where(np.arange(900) < rows, ids, ids + 900)
    return {"validation": validation | {"id": ids}, "test": test | {"id": test_ids}}


def test_copied_rows_with_ids_that_count_from_zero_do_not_confirm():
    validation = copying(0)["validation"]
    test = {column: values[:600] for column, values in validation.items()}
    found = report(validation=validation, test=test, min_tpr=0.8)
    assert (only_rule(found)["status"], found.verdict) == ("unconfirmed", "caution")
    assert "cases_overlap" in codes(found.to_dict())


@pytest.mark.parametrize("first_id", [0, 5000])
@pytest.mark.parametrize(("rows", "vouches"), [(9, True), (10, False)])
def test_ten_copied_rows_are_enough(rows, vouches, first_id):
    status = only_rule(report(**copying(rows, first_id), min_tpr=0.8))["status"]
    assert (status in ("confirmed", "assured")) == vouches


@pytest.mark.parametrize(("first_id", "verdict"), [(0, "pass"), (5000, "caution")])
def test_the_same_ids_with_other_scores_are_no_shared_rows(first_id, verdict):
    ids = {"id": np.arange(900) + first_id}
    found = report(validation=sound(0) | ids, test=sound(1) | ids, min_tpr=0.8)
    assert only_rule(found)["status"] in ("confirmed", "assured")
    assert found.verdict == verdict
    assert ("cases_overlap" in codes(found.to_dict())) == (verdict == "caution")


@pytest.mark.parametrize(
    ("choose_on", "model", "chooser"), [(None, "steady", "test"), ("train", "forest", "train")]
)
def test_training_data_chooses_only_when_it_is_named(choose_on, model, chooser):
    train = binormal(0, 300, 600, forest=9, steady=1.66)
    test = binormal(1, 300, 600, forest=1.19, steady=1.66)
    rule = only_rule(report(train=train, test=test, min_tpr=0.9, choose_on=choose_on))
    assert (rule["model"], rule["chosen_on"]) == (model, chooser)


def test_training_data_alone_assures_nothing():
    found = report(train=sound(0), min_tpr=0.9)
    assert (only_rule(found)["status"], found.verdict) == ("untested", "caution")
    assert "train_only" in found.to_dict()["verdict"]["reasons"]


def test_datasets_that_each_choose_for_themselves_test_nothing():
    data = stacked(north=("test", sound(0)), south=("test", sound(1)))
    found = rocreport.evaluate(**data, min_tpr=0.9)
    assert [rule.status for rule in found.recommendations] == ["untested"] * 2
    assert found.verdict == "caution"
    assert "choose-on" in found.summary().replace("_", "-")


def test_a_given_threshold_is_reviewed_for_each_model():
    def scores(seed):
        rng = np.random.default_rng(seed)
        own = (np.r_[[0.95] * 24, rng.uniform(0.5, 0.89, 176)], rng.uniform(0, 0.6, 400))
        return table(a=own, b=(own[0] - 0.001, own[1]))

    found = report(validation=scores(0), test=scores(1), threshold=0.9, min_tpr=0.9)
    rules = [(r.model, r.threshold, r.status) for r in found.recommendations]
    assert rules == [("a", 0.9, "rejected"), ("b", 0.9, "rejected")]
    assert found.verdict == "fail"


def test_models_that_tie_are_ordered_by_name():
    validation, test = sound(0), binormal(1, 300, 600, a=2.5, b=0)
    validation = {"label": validation["label"], "a": validation["m"], "b": validation["m"]}
    for score in (["a", "b"], ["b", "a"]):
        found = report(validation=validation, test=test, score=score, min_tpr=0.9)
        assert (only_rule(found)["model"], only_rule(found)["status"]) == ("a", "confirmed")
        assert "ties with" in found.summary()


@pytest.mark.parametrize(("lost", "verdict"), [(15, "pass"), (16, "caution")])
def test_a_class_that_lost_over_a_twentieth_of_its_cases_does_not_pass(lost, verdict):
    cases = sound(0)
    cases["m"][np.flatnonzero(cases["label"])[:lost]] = np.nan
    assert report(test=cases, threshold=0, min_tpr=0.8, drop_missing=True).verdict == verdict


def test_a_shuffled_and_rounded_copy_does_not_confirm():
    validation, order = sound(0), np.random.default_rng(0).permutation(900)
    test = {"label": validation["label"][order], "m": validation["m"][order].round(4)}
    assert report(validation=validation, test=test, min_tpr=0.8).verdict == "caution"
