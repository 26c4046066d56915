"""What an overview decides, writes and checks."""

import json
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

import rocreport
from rocreport import RocReportError, evaluate_each

DATA = Path(__file__).parent / "data"
NAMES = ["hate", "spam", "violence"]


def posts(seed, shifts=(2.5, 2.5, 2.5), size=1200):
    rng = np.random.default_rng(seed)
    labels = rng.random((size, len(shifts))) < 0.2
    return labels, rng.normal(np.multiply(shifts, labels))


def table(seed, shifts=(2.5, 2.5, 2.5)):
    labels, scores = posts(seed, shifts)
    columns = dict(zip(NAMES, labels.T * 1, strict=True))
    return pd.DataFrame(columns | {f"{n}_score": s for n, s in zip(NAMES, scores.T, strict=True)})


def test_the_verdict_is_the_worst_and_a_rejected_rule_predicts_nothing():
    overview = evaluate_each(validation=posts(0), test=posts(1, (2.5, 1, 2.5)), min_tpr=0.8)
    assert (overview.verdict, overview.table("members")["verdict"]) == (
        "fail",
        ["pass", "fail", "pass"],
    )
    with pytest.raises(RocReportError, match=r"member '1'.*rejected"):
        overview.predict(posts(2)[1])


def test_the_members_share_the_risk_of_their_margins():
    labels, scores = posts(0)
    member = evaluate_each(test=(labels, scores), min_tpr=0.8)["0"].rule()
    alone = rocreport.evaluate(
        labels[:, 0], scores[:, 0], dataset="test", min_tpr=0.8, confidence=1 - 0.05 / 3
    )
    assert member.threshold == alone.rule().threshold


@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_rules_together_are_counted_case_by_case(is_weighted):
    labels, scores = posts(0)
    weights = np.arange(len(labels)) % 3 + 1 if is_weighted else None
    overview = evaluate_each(labels, scores, dataset="test", min_tpr=0.8, weight=weights)
    flags = scores >= overview.table("members")["threshold"]
    assert np.array_equal(overview.predict(scores), flags)
    harmless = ~labels.any(1)
    share = np.average(flags.any(1)[harmless], weights=weights[harmless] if is_weighted else None)
    together = overview.table("together")
    assert together["share"] == [pytest.approx(share)]
    assert (together["cases"], together["of"]) == ([flags.any(1)[harmless].sum()], [harmless.sum()])


def test_one_model_serves_every_label():
    labels, first = posts(0, (3, 2, 2))
    models = {"a": first, "b": first + np.multiply((-1, 0.5, 0.5), labels)}
    for order in (models, dict(reversed(models.items()))):
        overview = evaluate_each(labels, order, dataset="test", min_tpr=0.8)
        assert overview.table("members")["model"] == ["b"] * 3
    assert "“a” does better here, but one model must serve them all" in overview["0"].summary()
    # Meeting the limits in more members comes before the mean rank.
    strict = {"0": {"require": "auc >= 0.96"}}
    assert (
        evaluate_each(labels, models, dataset="test", min_tpr=0.8, members=strict)["1"].rule().model
        == "a"
    )


def test_a_champion_needs_a_limit_against_it():
    labels, scores = posts(0)
    data = {"test": (labels, {"prod": scores, "new": scores - labels}), "champion": "prod"}
    with pytest.raises(RocReportError, match="needs a limit against it"):
        evaluate_each(**data, min_tpr=0.8)
    assert evaluate_each(**data, require="auc >= champion - 0.01").verdict == "fail"


def test_a_label_with_no_positive_is_a_caution_only_if_something_is_asked_of_it():
    data = table(0).assign(violence=0)
    overview = evaluate_each(test=data, min_tpr=0.8)
    assert overview.to_dict()["verdict"] == {
        "result": "caution",
        "reasons": ["member_not_evaluated"],
    }
    assert "violence" not in overview
    assert (
        evaluate_each(test=data, min_tpr=0.8, members={"violence": {"min_tpr": []}}).verdict
        == "pass"
    )
    with pytest.raises(RocReportError, match="no member 'violent'"):
        evaluate_each(test=data, members={"violent": {"min_tpr": 0.5}})


def test_named_labels_are_predicted_by_name():
    data = table(0)
    overview = evaluate_each(test=data, min_tpr=0.8)
    scores = data.filter(like="_score")
    assert np.array_equal(
        overview.predict(scores.iloc[:, ::-1]), scores >= overview.table("members")["threshold"]
    )
    with pytest.raises(RocReportError, match="known by name"):
        overview.predict(scores.to_numpy())


@pytest.fixture
def built(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    table(0).to_csv("p.csv", index=False)
    Path("r.toml").write_text(
        'test = "p.csv"\neach_label = true\nmin_tpr = 0.8\n[member.spam]\nmin_tpr = 0.9'
    )
    assert cli("build", "--config", "r.toml", "--gate", "-o", "o.json").exit_code == 0
    return rocreport.load("o.json")


def test_every_format_has_the_members_and_three_carry_their_records(built, cli):
    assert built["spam"].rule().target == 0.9
    built.save("o.html", "o.pdf", "o.md", "o.docx", "o.xlsx")
    for name in "o.html", "o.pdf":
        assert rocreport.load(name).to_dict() == built.to_dict()
    assert rocreport.verify("o.html")
    texts = [
        Path("o.md").read_text("utf-8"),
        PdfReader("o.pdf").pages[0].extract_text(),
        " ".join(paragraph.text for paragraph in docx.Document("o.docx").paragraphs),
    ]
    assert all("All 3 labels pass." in text for text in texts)
    assert [cell.value for cell in openpyxl.load_workbook("o.xlsx")["members"]["A"]] == [
        "member",
        *NAMES,
    ]
    rules = json.loads(cli("rule", "o.pdf").stdout)
    assert [(rule["member"], rule["verdict"]) for rule in rules] == [
        (name, "pass") for name in NAMES
    ]
    assert cli("render", "o.pdf", "--member", "hate", "-o", "hate.json").exit_code == 0
    assert rocreport.load("hate.json").metrics() == built["hate"].metrics()


def test_verify_finds_a_changed_member_share_or_input(built):
    for change in (
        lambda record: record["together"][0].update(cases=1),
        lambda record: record["members"][1]["record"]["results"][0].update(average_precision=0.5),
        lambda record: record["members"].pop(),
        lambda record: record["verdict"].update(result="fail"),
    ):
        change(record := built.to_dict())
        Path("changed.json").write_text(json.dumps(record))
        assert rocreport.verify("changed.json").differences
    table(1).to_csv("p.csv", index=False)
    assert "the bytes of p.csv" in str(rocreport.verify("o.json"))


def test_the_previous_overview_is_matched_by_name(built):
    later = evaluate_each(test=table(1, (2.5, 2.5, 1)), previous="o.json")
    assert later.table("members")["threshold"] == built.table("members")["threshold"]
    assert later.table("members")["verdict"][2] == "fail"
    later.save("later.json")
    assert rocreport.verify("later.json", test=table(1, (2.5, 2.5, 1)))
    with pytest.raises(RocReportError, match="has 'spam', which this data lacks"):
        evaluate_each(test=table(1), ignore=["spam", "spam_score"], previous="o.json")


def test_an_inventory_lists_stored_reports_and_is_verified_by_their_files(built, cli):
    for name, bar in ("cards", 0.8), ("loans", 0.99):
        Path(name).mkdir()
        columns = {"label": "hate", "score": "hate_score"}
        rocreport.evaluate(test="p.csv", require=f"auc >= {bar}", **columns).save(f"{name}/r.json")
    assert cli("overview", "loans/r.json", "cards/r.json", "--gate", "-o", "i.json").exit_code == 3
    members = rocreport.load("i.json").table("members")
    assert (members["member"], members["verdict"]) == (["cards", "loans"], ["pass", "fail"])
    assert rocreport.verify("i.json")
    assert cli("overview", "cards/r.json", "-o", "cards/r.json").exit_code == 2
    Path("loans/r.json").write_bytes(Path("cards/r.json").read_bytes())
    assert rocreport.verify("i.json").differences


def test_an_overview_of_format_1_still_opens(tmp_path):
    overview = rocreport.load(DATA / "format_1.json")
    overview.save(tmp_path / "o.md")
    assert overview.table("members")["auc"] == pytest.approx(
        [0.931278, 0.944480, 0.976296], abs=1e-6
    )
    assert "99 of 120" in (tmp_path / "o.md").read_text("utf-8")


def test_a_label_that_the_test_set_lacks_is_no_pass():
    overview = evaluate_each(validation=table(0), test=table(1).assign(spam=0), min_tpr=0.8)
    assert overview.verdict == "caution"
    assert overview.table("members")["reason"][1] == "The dataset 'test' has no positives."
    assert "negative for all 2 evaluated labels" in overview.summary()


def test_a_member_that_asks_nothing_predicts_at_the_threshold_shown():
    labels, scores = posts(0)
    overview = evaluate_each(test=(labels, scores), min_tpr=0.8, members={"1": {"min_tpr": []}})
    assert np.array_equal(
        overview.predict(scores), scores >= overview.table("members")["threshold"]
    )
