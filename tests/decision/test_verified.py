"""Reports with the newer kinds of rule can be recomputed, and a changed verdict is found out."""

import pytest
from decision.tables import sound
from reports import change_record, read_record, write_csv

BUILD = ("build", "validation=validation.csv", "test=test.csv", "-o", "report.json")


def build(cli, shift, *options):
    write_csv("validation.csv", sound(0))
    write_csv("test.csv", sound(1) | {"m": sound(1)["m"] + shift})
    assert cli(*BUILD, *options).exit_code == 0
    [rule] = read_record()["recommendations"]
    return rule


@pytest.mark.parametrize(
    ("shift", "options", "field"),
    [
        (0, ("--min-tpr", 0.7, "--max-fpr", 0.3, "--min-precision", 0.5), "requirements"),
        (0, ("--min-tpr", 0.95, "--max-fpr", 0.01), "limits_conflict"),
        (0, ("--max-flagged", 0.3, "--gate"), "threshold"),
        (-1, ("--min-tpr", 0.9), "fallback"),
    ],
)
def test_the_report_verifies(cli, shift, options, field):
    assert build(cli, shift, *options)[field]
    done = cli("verify", "report.json", "--strict")
    assert done.exit_code == 0, done.output


def test_a_changed_verdict_does_not_verify(cli):
    build(cli, -1, "--min-tpr", 0.9)
    change_record(lambda record: record["verdict"].update(result="pass", reasons=[]))
    done = cli("verify", "report.json")
    assert done.exit_code != 0
    assert "verdict" in done.output
