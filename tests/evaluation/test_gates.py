"""Gates: `--fail-on`."""

import pandas as pd
import pytest
from reports import BUILD, SMALL, read_record, snapshot

import rocreport
from rocreport._decision.findings.registry import FINDINGS

GATED = [*SMALL, "-o", "report.json", "--fail-on", "target_not_met"]


def test_a_failed_gate_exits_3_after_writing(inputs, cli):
    done = cli(*GATED, "--max-fpr", "0.01", "--quiet")
    assert (done.exit_code, done.stdout) == (3, "")
    [failed] = rocreport.load("report.json").failed_gates()
    assert done.stderr == f"Failed on target_not_met: {failed['text']}\n"


def test_a_gate_ignores_other_findings(inputs, cli):
    assert cli(*GATED, "--max-fpr", "0.9").exit_code == 0
    assert "few_cases" in [finding["code"] for finding in read_record()["findings"]]


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("target_not_met", "test=test.csv --min-tpr 0.9"),
        ("target_not_met", "validation=validation.csv test=test.csv --alpha 1"),
        ("target_not_met", "validation=validation.csv train=test.csv --min-tpr 0.9"),
        ("target_not_met", "test=test.csv --threshold 0"),
        ("target_inconclusive", "validation=validation.csv population=test.csv --min-tpr 0.9"),
        ("subgroup_below_target", "validation=validation.csv test=test.csv --min-tpr 0.9"),
        ("overfit_gap", "validation=validation.csv test=test.csv"),
        ("test_favours_other", "test=test.csv"),
        ("ranking_reversal", "test=test.csv --score forest"),
        ("assurance_unavailable", "population=test.csv --min-tpr 0.9"),
        ("cost_tie", "test=test.csv --min-tpr 0.9"),
    ],
)
def test_a_gate_that_could_never_fail_is_refused(code, arguments, inputs, cli):
    before = snapshot(".")
    done = cli("build", *arguments.split(), "--fail-on", code)
    assert (done.exit_code, snapshot(".")) == (2, before)
    assert f"--fail-on {code} could never fail" in done.stderr


def test_an_unknown_gate_is_refused(inputs, cli):
    done = cli(*BUILD, "--fail-on", "target_unmet")
    assert done.exit_code == 2
    assert "Did you mean 'target_not_met'?" in done.stderr


def test_every_code_can_gate_a_run_that_has_everything(inputs):
    files = {"train": "validation.csv", "validation": "validation.csv", "test": "test.csv"}
    tables = {role: pd.read_csv(name).assign(loss=10, year=2026) for role, name in files.items()}
    given = tables | {"score": ["forest", "boosted"], "amount": "loss", "alpha": 1, "date": "year"}
    rocreport.evaluate(**given).save("previous.json")
    given |= {"by": "remark", "previous": "previous.json", "champion": "boosted"}
    # That code needs the champion to be only the yardstick, and here it is a candidate.
    codes = [code for code in FINDINGS if code != "champion_is_better"]
    report = rocreport.evaluate(**given, min_tpr=0.9, watch="auc >= 0.6", fail_on=codes)
    assert report.failed_gates() == report.to_dict()["findings"] != []
