"""What `--previous` carries over, and what it measures changes against."""

from pathlib import Path

import numpy as np
import pytest
from cases import binormal, codes, one, stacked
from decision.tables import only_rule, sound
from reports import read_record, write_csv

import rocreport

DESIGNS = {"weight": "factor", "cluster": "ward", "count": "times"}
LATER = ("build", "test=later.csv", "--previous", "before.json", "-o", "report.json")


def with_design(seed, column):
    """Simulated scores, in which each negative stands for 50, or wards hold two cases each."""
    data = sound(seed, 100)
    wards = [f"ward-{seed}-{row // 2}" for row in range(300)]
    return data | {column: wards if column == "ward" else np.where(data["label"], 1, 50)}


def review_before(option, **asked):
    write_csv("before.csv", with_design(0, DESIGNS[option]))
    write_csv("later.csv", with_design(1, DESIGNS[option]))
    asked = asked or {"threshold": 0, "min_tpr": 0.8}
    found = rocreport.evaluate(test="before.csv", score="m", **{option: DESIGNS[option]}, **asked)
    found.save("before.json")


@pytest.mark.parametrize("option", DESIGNS)
def test_the_design_is_carried_over_and_the_report_verifies(cli, option):
    review_before(option)
    assert cli(*LATER).exit_code == 0
    carried = read_record()
    assert carried["settings"][option] == DESIGNS[option]
    assert cli("verify", "report.json", "--strict").exit_code == 0
    assert cli(*LATER, f"--{option}", DESIGNS[option]).exit_code == 0
    for part in ("datasets", "checks", "recommendations", "changes", "verdict"):
        assert carried[part] == read_record()[part]


def test_precision_keeps_its_weights(cli):
    review_before("weight", threshold=1, min_precision=0.04)
    assert cli(*LATER).exit_code == 0
    later = sound(1, 100)["m"] >= 1
    tp, fp = later[:100].sum(), later[100:].sum()
    assert tp / (tp + fp) > 0.65
    precision = one(read_record(), "checks", metric="precision")["estimate"]["value"]
    assert precision == pytest.approx(tp / (tp + 50 * fp))


@pytest.mark.parametrize("option", DESIGNS)
def test_a_design_column_that_is_gone_stops_the_run_unless_it_is_ignored(cli, option):
    review_before(option)
    write_csv("later.csv", sound(1, 100))
    done = cli(*LATER)
    assert done.exit_code not in (0, 3) and not Path("report.json").exists()
    assert DESIGNS[option] in done.stderr and "--ignore" in done.stderr
    assert cli(*LATER, "--ignore", DESIGNS[option]).exit_code == 0
    assert read_record()["settings"][option] is None
    assert cli("verify", "report.json", "--strict").exit_code == 0


def test_an_ignored_weight_is_not_used_although_it_is_there(cli):
    review_before("weight")
    assert cli(*LATER, "--ignore", "factor").exit_code == 0
    assert read_record()["settings"]["weight"] is None
    assert read_record()["models"] == ["m"]


def test_a_count_column_that_is_ignored_leaves_a_case_to_a_row(cli):
    review_before("count")
    write_csv("later.csv", sound(1, 100))
    assert cli(*LATER, "--ignore", "times").exit_code == 0
    assert read_record()["datasets"][0]["negatives"] == 200


def test_judging_the_same_input_again_is_a_caution(cli):
    review_before("count")
    found = rocreport.evaluate(test="before.csv", previous="before.json")
    assert "cases_overlap" in codes(found.to_dict())
    assert found.verdict == "caution"


@pytest.mark.parametrize(("large", "small"), [("east", "west"), ("west", "east")])
@pytest.mark.parametrize(("large_shift", "small_shift"), [(3.5, 1.8), (1.8, 3.5)])
def test_changes_are_against_the_largest_judge(large, small, large_shift, small_shift, tmp_path):
    sets = {
        large: ("test", binormal(0, 400, 800, m=large_shift)),
        small: ("test", binormal(1, 200, 400, m=small_shift)),
    }
    data = stacked(**dict(sorted(sets.items())))
    rocreport.evaluate(**data, threshold=0.5, min_tpr=0.7).save(path := tmp_path / "before.json")
    found = rocreport.evaluate(test=sound(2), previous=path)
    assert ("worse_than_before" in codes(found.to_dict())) == (large_shift == 3.5)
    assert only_rule(found)["status"] == "confirmed"
    assert found.verdict == ("caution" if large_shift == 3.5 else "pass")
