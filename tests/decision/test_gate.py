"""The verdict as a program sees it: `--gate`, `review_failed` and `report.verdict`."""

from pathlib import Path

import pytest
from cases import caught
from reports import read_record, write_csv

import rocreport

BUILD = ("build", "test=test.csv", "-o", "report.json")
REVIEW = (*BUILD, "--threshold", 0.5, "--min-tpr", 0.85)
CAUGHT = {"pass": 195, "caution": 175, "fail": 120}


@pytest.mark.parametrize("verdict", CAUGHT)
def test_the_gate_writes_the_report_and_opens_only_for_a_pass(cli, verdict):
    write_csv("test.csv", caught(CAUGHT[verdict]))
    assert cli(*REVIEW, "--gate").exit_code == (0 if verdict == "pass" else 3)
    assert read_record()["verdict"]["result"] == rocreport.load("report.json").verdict == verdict
    assert cli(*REVIEW).exit_code == 0
    assert cli(*REVIEW, "--fail-on", "review_failed").exit_code == (3 if verdict == "fail" else 0)


def test_a_quiet_gate_says_why_it_is_shut(cli):
    write_csv("test.csv", caught(175))
    done = cli(*REVIEW, "--gate", "--quiet")
    assert done.exit_code == 3
    assert "caution" in done.output.lower()


@pytest.mark.parametrize("options", [(), ("--threshold", 0.5), ("--grid", 0.5)])
def test_the_gate_is_refused_if_nothing_was_asked(cli, options):
    write_csv("test.csv", caught(195))
    done = cli(*BUILD, *options, "--gate")
    assert done.exit_code not in (0, 3)
    assert "--gate" in done.stderr and "--min-tpr" in done.stderr
    assert not Path("report.json").exists()


@pytest.mark.parametrize(("value", "exit_code"), [("true", 3), ("false", 0)])
def test_the_gate_is_a_config_key(cli, value, exit_code):
    write_csv("test.csv", caught(175))
    Path("review.toml").write_text(f"gate = {value}\n")
    assert cli(*REVIEW, "--config", "review.toml").exit_code == exit_code
    found = rocreport.evaluate(test="test.csv", threshold=0.5, min_tpr=0.85, config="review.toml")
    assert found.verdict == "caution"


@pytest.mark.parametrize("verdict", CAUGHT)
def test_the_reasons_are_codes_of_the_report_s_findings(verdict):
    asked = {"threshold": 0.5, "min_tpr": 0.85, "fail_on": "review_failed"}
    found = rocreport.evaluate(test=caught(CAUGHT[verdict]), **asked)
    record = found.to_dict()
    assert bool(record["verdict"]["reasons"]) == (verdict != "pass")
    assert set(record["verdict"]["reasons"]) <= {finding["code"] for finding in record["findings"]}
    assert len(found.failed_gates()) == (verdict == "fail")
