"""A champion against its challengers, and a previous report's rules on new data."""

import pytest
from cases import binormal, caught, codes, one, report
from interface.pinned import FORMAT_1
from reports import KINDS, change_record, read_record, write_csv
from scipy import stats

import rocreport


def contest(new, **options):
    sets = {
        name: binormal(n, 400, 800, old=1.5, new=new)
        for n, name in enumerate(("validation", "test"))
    }
    return report(**sets, champion="old", **{"min_tpr": 0.8} | options)


def test_a_champion_stays_although_another_ranks_first():
    made = contest(1.6)
    assert one(made.to_dict(), "rankings", dataset="validation")["models"][0] == "new"
    assert made.rule().model == "old"
    assert "Do not deploy the challenger “new”." in made.summary()
    assert "it is not clearly better than “old”, the model in use" in made.summary()


def test_a_clearly_better_challenger_replaces_it():
    made = contest(2.3)
    assert made.rule().model == "new"
    assert "it clearly raises fewer false alarms than “old”, the model in use" in made.summary()


@pytest.mark.parametrize(("new", "due"), [(1.6, ("old", "given")), (2.3, ("new", "assured"))])
def test_a_champion_that_stays_keeps_its_rule(new, due):
    advice = one(contest(new, threshold="old=0.4").to_dict(), "recommendations")
    assert (advice["model"], advice["source"]) == due


def test_the_judges_do_not_decide_the_contest():
    test = binormal(1, 400, 800, old=0.5, new=3)
    made = report(
        validation=binormal(0, 400, 800, old=1.5, new=1.5), test=test, champion="old", alpha=1
    )
    assert made.recommendations[0].model == "old"


def test_an_unknown_champion_is_an_error():
    with pytest.raises(rocreport.RocReportError, match=r"'odl'.*'old'"):
        report(binormal(0, 9, 9, old=1, new=1), champion="odl")


@pytest.fixture
def last_year(cli):
    """The command for this year's review. The rule caught 180 of 200 last year."""
    write_csv("old.csv", caught(180))
    cli(
        "build",
        "test=old.csv",
        "--score",
        "m",
        "--threshold",
        0.5,
        "--min-tpr",
        0.8,
        "-o",
        "old.json",
    )

    def review(table, *more):
        write_csv("new.csv", table)
        return cli("build", "test=new.csv", "--previous", "old.json", "-o", "report.json", *more)

    return review


def test_an_unchanged_year_keeps_its_rule_and_requirement(last_year):
    assert "No model is clearly worse in" in last_year(caught(178), "--score", "m").output
    advice = one(read_record(), "recommendations")
    assert (advice["source"], advice["threshold"], advice["status"]) == ("given", 0.5, "confirmed")
    assert advice["requirements"] == [{"criterion": "min_tpr", "target": 0.8}]


def test_a_fall_is_tested_as_scipy_does_and_gates(last_year):
    assert last_year(caught(140), "--score", "m", "--fail-on", "worse_than_before").exit_code == 3
    change = one(read_record(), "changes", metric="tpr")
    due = stats.chi2_contingency([[180, 20], [140, 60]], correction=False).pvalue
    assert (change["before"], change["after"], change["p"]) == pytest.approx((0.9, 0.7, due))
    assert one(read_record(), "recommendations")["status"] == "rejected"


def test_a_rise_is_not_worse(last_year):
    last_year(caught(200), "--score", "m")
    assert "worse_than_before" not in codes(read_record())


def test_a_new_requirement_replaces_the_old(last_year):
    last_year(caught(178), "--score", "m", "--max-fpr", 0.1)
    advice = one(read_record(), "recommendations")
    assert ([r["criterion"] for r in advice["requirements"]], advice["status"]) == (
        ["max_fpr"],
        "rejected",
    )


def test_it_stands_alone_and_verify_says_what_it_could_check(last_year, cli, tmp_path):
    last_year(caught(170), "--score", "m")
    assert "the SHA-256 of old.json, and the values" in cli("verify", "report.json").output
    change_record(lambda found: found["settings"].update(title="Other"), "old.json")
    assert "the bytes of the previous report" in cli("verify", "report.json").output
    (tmp_path / "old.json").unlink()
    checked = cli("verify", "report.json", "--partial")
    assert (checked.exit_code, "it was not found" in checked.output) == (0, True)
    assert cli("render", "report.json").exit_code == 0
    assert "Since the previous report" in (tmp_path / "report.html").read_text("utf-8")


def test_what_does_not_match_gets_a_clear_error(last_year, tmp_path):
    table = caught(170)
    renamed = last_year({"label": table["label"], "other": table["m"]}, "--score", "other")
    assert "the model 'm', which is not in this data" in renamed.output
    swapped = last_year(table, "--score", "m", "--positive", "0")
    assert "The positive class is '0' here and '1' in old.json" in swapped.output
    (tmp_path / "old.json").write_bytes((tmp_path / "old.json").read_bytes()[:900])
    damaged = last_year(table, "--score", "m")
    assert "old.json" in damaged.output
    assert {renamed.exit_code, swapped.exit_code, damaged.exit_code} == {2}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("audience", ["general", "credit"])
def test_a_report_of_the_first_release_serves(kind, audience):
    options = {
        "split": "split",
        "label": "label",
        "positive": "sick",
        "score": ["forest", "linear"],
    }
    previous = FORMAT_1 / f"report.{kind}"
    made = rocreport.evaluate(
        FORMAT_1 / "predictions.csv", previous=previous, audience=audience, **options
    )
    found = made.to_dict()
    assert [(r["model"], r["threshold"]) for r in found["recommendations"]] == [("forest", 0.5)]
    assert [change["difference"]["value"] for change in found["changes"]] == [0, 0, 0]
    result = one(found, "results", model="forest", dataset=found["changes"][0]["dataset"])
    assert result.get("psi", 0) == pytest.approx(0)


def test_the_earlier_reports_own_data_is_no_new_test(last_year):
    assert "No model is clearly worse" not in last_year(caught(180), "--score", "m").output
    assert "cases_overlap" in codes(read_record())


def test_a_replaced_champions_failure_is_on_the_card():
    assert (
        "the rule in use, at score ≥ 2, no longer meets the target"
        in contest(2.3, threshold="old=2").summary()
    )


def test_an_assured_challenger_does_not_hide_the_failure_of_the_rule_in_use():
    options = {"threshold": "old=2", "min_tpr": 0.8, "fail_on": "rule_rejected"}
    made = report(binormal(0, 400, 800, old=1.5, new=2.3), champion="old", **options)
    assert {r.model: r.status for r in made.recommendations} == {
        "old": "rejected",
        "new": "assured",
    }
    assert made.failed_gates()
