"""A judge with no outcomes yet, or with one class. The data is simulated."""

from pathlib import Path

import numpy as np
import pytest

import rocreport

JUNE, JULY = (Path(__file__).parent / "data" / n for n in ("june.csv", "july_unlabelled.csv"))


def cases(seed, positives=400, shift=0.0):
    label = np.arange(2000) < positives
    logit = np.random.default_rng(seed).normal(size=2000) + 2 * label - 2 + shift
    return {"label": label.astype(int), "score": 1 / (1 + np.exp(-logit))}


OLD, NEW, CLEAN = cases(1), {"score": cases(2)["score"]}, cases(3, positives=0)


def outcome(test, **options):
    """The verdict, the rules' statuses, and where each metric was checked."""
    record = rocreport.evaluate(validation=OLD, test=test, **options).to_dict()
    statuses = [rule["status"] for rule in record["recommendations"]]
    checked = {check["metric"]: check["dataset"] for check in record["checks"] if check["bound"]}
    return record["verdict"]["result"], statuses, checked


@pytest.mark.parametrize("role", ["validation", "train"])
def test_scores_alone_give_a_drift_report_and_a_gate(role, cli):
    out = "r.json"
    build = ["build", f"{role}={JUNE}", f"test={JULY}", "--gate", "-o", out, "--require"]
    assert cli(*build, "psi <= 0.1").exit_code == 3
    assert rocreport.load(out).table("checks")["estimate"] == [pytest.approx(0.292, abs=5e-4)]
    assert sum(rocreport.load(out).table("stability")["psi"]) == pytest.approx(0.292, abs=5e-4)
    assert cli("verify", out).exit_code == 0
    passed = cli(*build, "psi <= 0.5")
    assert passed.exit_code == 0
    assert "every limit that was set. The test set has no outcomes yet." in passed.output


@pytest.mark.parametrize("test", [NEW, CLEAN, NEW | {"label": [None] * 2000}])
def test_a_limit_that_needs_the_missing_class_is_not_measured(test):
    assert outcome(test, require="auc >= 0.6") == ("caution", [], {"auc": "test"})
    verdict, statuses, _ = outcome(test, min_tpr=0.8, require="auc_drop <= 0.1")
    assert (verdict, statuses) == ("caution", ["untested"])


@pytest.mark.parametrize("test", [NEW, CLEAN])
def test_a_tpr_target_is_assured_by_its_margin_and_never_confirmed(test):
    verdict, statuses, checked = outcome(test, min_tpr=0.8)
    assert (verdict, statuses, checked["tpr"]) == ("pass", ["assured"], "validation")
    assert outcome(test, min_tpr=0.6, threshold=0.2)[:2] == ("caution", ["untested"])


@pytest.mark.parametrize(("limit", "status"), [(0.5, "assured"), (0.05, "rejected")])
def test_a_rate_that_can_be_measured_is_judged_there(limit, status):
    _, statuses, checked = outcome(NEW, threshold=0.3, max_flagged=limit)
    assert (statuses, checked["flagged"]) == ([status], "test")
    _, statuses, checked = outcome(CLEAN, threshold=0.3, max_fpr=limit)
    assert (statuses, checked["fpr"]) == ([status], "test")


@pytest.mark.parametrize("shift", [-20, 20])
def test_a_rule_that_flags_all_the_new_cases_or_none_is_rejected(shift):
    new = {"score": cases(2, shift=shift)["score"]}
    assert outcome(new, min_tpr=0.8)[:2] == ("fail", ["rejected"])


def test_the_measures_are_those_of_a_plain_count():
    report = rocreport.evaluate(validation=OLD, test=CLEAN, threshold=0.3)
    measures = (m for m in report.to_dict()["measures"] if m["dataset"] == "test")
    values = {m["metric"]: m["estimate"]["value"] for m in measures}
    assert values["fpr"] == values["flagged"] == (CLEAN["score"] >= 0.3).mean()
    assert values.keys().isdisjoint({"auc", "tpr", "precision", "npv", "accuracy"})


def named(table, positive, negative):
    return table | {"label": np.where(table["label"], positive, negative)}


def test_a_class_that_the_options_name_may_be_absent():
    old, new = named(OLD, "bad", "good"), named(CLEAN, "bad", "good")
    report = rocreport.evaluate(validation=old, test=new, positive="bad")
    assert report.table("datasets")["negatives"] == [1600, 2000]


@pytest.mark.parametrize(
    ("new", "options", "message"),
    [
        (named(cases(2), "BAAD", "good"), {}, "no label 'bad'"),
        (named(CLEAN, "bad", "fine"), {}, "no label 'bad'"),
        (NEW | {"result": named(OLD, "bad", "good")["label"]}, {"label": "label"}, "'result' is"),
        (named(cases(2), "", "good"), {"drop_missing": True}, "has no positives"),
        (NEW, {"choose_on": "test"}, "takes both classes"),
    ],
)
def test_doubtful_labels_do_not_pass_for_missing_outcomes(new, options, message):
    old = named(OLD, "bad", "good")
    with pytest.raises(rocreport.RocReportError, match=message):
        rocreport.evaluate(validation=old, test=new, positive="bad", **options)


def test_files_with_named_classes_or_for_each_model_are_verified(cli):
    def write(path, table):
        Path(path).parent.mkdir(exist_ok=True)
        rows = [table, *zip(*table.values(), strict=True)]
        Path(path).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))

    for model, shift in (("a", 0), ("b", 1)):
        write(f"old/{model}.csv", named(cases(1, shift=shift), "bad", "good"))
        write(f"clean/{model}.csv", named(cases(3, 0, shift), "bad", "good"))
        write(f"new/{model}.csv", {"score": cases(2, shift=shift)["score"]})
    for folder in ("clean", "new"):
        data = "validation=old/*.csv", f"test={folder}/*.csv", "--label", "label"
        assert cli("build", *data, "--positive", "bad", "-o", "r.json").exit_code == 0
        assert cli("verify", "r.json").exit_code == 0


def test_a_column_that_both_tables_have_is_not_taken_for_the_label():
    sex = {"sex": np.arange(2000) % 2}
    report = rocreport.evaluate(validation=OLD | sex, test=NEW | sex, score="score")
    assert report.table("datasets")["unlabelled"] == [0, 2000]


@pytest.mark.parametrize("test", [NEW, CLEAN])
def test_a_previous_report_needs_last_years_file_too(test, tmp_path):
    earlier = tmp_path / "r.json"
    rocreport.evaluate(test=OLD, require="auc >= 0.6").save(earlier)
    with pytest.raises(rocreport.RocReportError, match="last year's file"):
        rocreport.evaluate(test=test, previous=earlier)
    assert outcome(test, previous=earlier, require="psi <= 1")[0] == "pass"
