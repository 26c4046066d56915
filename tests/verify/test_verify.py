"""Verifying a record against its inputs."""

import json
import os
import shlex
from pathlib import Path

import pandas as pd
import pytest
from reports import (
    BUILD,
    change_record,
    columns,
    read_record,
    replace_in,
    set_version,
    snapshot,
    write_csv,
)

import rocreport


def test_a_changed_label_names_the_file_and_the_counts(built, cli):
    replace_in("test.csv", "PATIENT-000,CONFIDENTIAL,1", "PATIENT-000,CONFIDENTIAL,0")
    done = cli("verify", "report.json")
    assert done.exit_code == 3
    assert "Matches: the SHA-256 of validation.csv" in done.stdout
    assert "DIFFERS: the bytes of test.csv" in done.stdout
    assert "datasets[1].positives is 40 in the record and 39 when recomputed" in done.stdout
    assert done.stdout.endswith("more differences.\nVerification failed.\n")


def test_changed_bytes_fail_even_where_no_number_moves(built):
    replace_in("test.csv", "CONFIDENTIAL", "PUBLIC")
    found = rocreport.verify("report.json")
    assert not found
    [difference] = found.differences
    assert difference.startswith("the bytes of test.csv")
    assert any(text.startswith("every number") for text in found.checked)


def test_an_input_that_no_longer_reads_fails(built, cli):
    replace_in("test.csv", "label", "other")
    done = cli("verify", "report.json")
    assert done.exit_code == 3
    assert "cannot be recomputed" in done.stdout


def nudge(entry, key, by):
    entry[key] += by


CHANGES = {
    "results[0].auc.value": lambda r: nudge(r["results"][0]["auc"], "value", 1e-8),
    "operating_points[0].point.tp": lambda r: nudge(r["operating_points"][0]["point"], "tp", 1),
    "point.threshold": lambda r: nudge(r["operating_points"][0]["point"], "threshold", 1e-12),
    "comparisons[1].p ": lambda r: r["comparisons"][1].update(p=0.000123),
    "findings has": lambda r: r["findings"].pop(),
    "findings[0].text": lambda r: r["findings"][0].update(text="All is well."),
    "results[0].average_precision": lambda r: r["results"][0].pop("average_precision"),
    "operating_points[0].target": lambda r: r["settings"].update(min_tpr=["0.7"]),
    "recorded command": lambda r: r["provenance"].update(command="rocreport build other.csv"),
    "how test.csv was read": lambda r: nudge(r["provenance"]["inputs"][1], "rows", 1),
}


@pytest.mark.parametrize("named", CHANGES)
def test_a_changed_record_is_named(named, built):
    change_record(CHANGES[named])
    assert any(named in text for text in rocreport.verify("report.json").differences)


def test_a_last_digit_of_a_rate_may_differ(built):
    change_record(lambda record: nudge(record["results"][0]["auc"], "se", 1e-12))
    assert rocreport.verify("report.json").ok


def test_quiet_prints_only_what_needs_attention(built, cli):
    assert cli("verify", "report.json", "--quiet").output == ""
    change_record(lambda record: set_version(record, "numpy", "1.0"))
    assert "Not checked" in cli("verify", "report.json", "--quiet").output


def test_inputs_are_found_beside_the_report(built, monkeypatch, tmp_path_factory):
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert rocreport.verify(built / "report.json").ok


@pytest.mark.parametrize("folder", ["/gone/data/", "C:\\data\\"])
def test_inputs_from_another_machine_are_found_by_name(folder, built):
    def move(record):
        made = record["provenance"]
        made["inputs"][1]["path"] = folder + "test.csv"
        made["command"] = made["command"].replace(
            "test=test.csv", shlex.quote(f"test={folder}test.csv")
        )

    change_record(move)
    assert rocreport.verify("report.json").ok


def test_moved_inputs_are_asked_for_and_then_accepted(built, cli):
    Path("test.csv").rename("holdout.csv")
    done = cli("verify", "report.json")
    assert done.exit_code == 2
    assert "rocreport verify report.json test=FILE" in done.stderr
    assert cli("verify", "report.json", "test=holdout.csv").stdout.endswith("\nVerified.\n")
    assert cli("verify", "report.json", "validation.csv", "holdout.csv").exit_code == 0
    assert cli("verify", "report.json", "validation=holdout.csv", "validation.csv").exit_code == 3


@pytest.mark.parametrize(
    ("given", "message"),
    [("train=test.csv", "matches no input"), ("test=gone.csv", "There is no file gone.csv")],
)
def test_an_input_that_cannot_be_used_is_a_usage_error(given, message, built, cli):
    done = cli("verify", "report.json", given)
    assert done.exit_code == 2
    assert message in done.stderr


def test_a_file_for_each_model_keeps_its_model_when_it_moves(inputs, cli):
    table = columns(0)
    for model in ("forest", "boosted"):
        write_csv(f"runs/{model}/p.csv", {"label": table["label"], "score": table[model]})
    cli("build", "runs/forest/p.csv", "runs/boosted/p.csv", "--dataset", "test", "-o", "r.json")
    Path("runs").rename("kept")
    assert rocreport.verify("r.json", ["kept/boosted/p.csv", "kept/forest/p.csv"]).ok


def test_a_table_in_memory_must_be_given_again(inputs):
    frame = pd.DataFrame(columns(1))
    rocreport.evaluate(test=frame).save("report.json")
    with pytest.raises(rocreport.RocReportError, match="a table in memory"):
        rocreport.verify("report.json")
    again = rocreport.verify("report.json", test=frame)
    assert (again.differences, again.not_checked) == ((), ())
    frame.loc[0, "label"] = 0
    assert not rocreport.verify("report.json", test=frame)


def test_a_file_in_place_of_a_table_checks_the_numbers_but_not_the_hash(inputs):
    rocreport.evaluate(test=columns(1)).save("report.json")
    found = rocreport.verify("report.json", test="test.csv", strict=False)
    assert found.ok
    assert "hashed differently" in found.not_checked[0]


def test_standard_input_must_be_given_again(inputs, cli):
    cli("build", "test=-", "-o", "report.json", input=Path("test.csv").read_bytes())
    assert "standard input" in cli("verify", "report.json").stderr
    assert cli("verify", "report.json", "test.csv").exit_code == 0


def test_another_numpy_excuses_the_bootstrap_and_no_count(built):
    def age(record):
        set_version(record, "numpy", "0.1")
        [drawn] = [c for c in record["comparisons"] if c["chosen_on"] == c["dataset"] == "test"]
        drawn.update(p=0.5, p_adjusted=0.5)
        drawn["difference"]["low"] = -1.0

    change_record(age)
    found = rocreport.verify("report.json", strict=False)
    assert found.ok
    assert "numpy 0.1 (here" in found.not_checked[0]
    assert str(found).splitlines()[-1].startswith("Partly verified. Left out: the bootstrap")
    change_record(CHANGES["operating_points[0].point.tp"])
    assert not rocreport.verify("report.json", strict=False)


def test_another_version_may_have_other_fields_and_wording(built):
    def age(record):
        set_version(record, "rocreport", "0.1")
        del record["results"][0]["average_precision"]
        record["results"][0]["lift"] = 2
        record["results"][0]["auc"]["reason"] = "reworded"
        record["findings"][0]["text"] = "Reworded."

    change_record(age)
    found = rocreport.verify("report.json", strict=False)
    assert found.ok
    assert any("the findings" in text for text in found.not_checked)


def test_nothing_that_the_record_names_is_run_loaded_or_written(built, cli):
    Path("style").mkdir()
    Path("style/report.html").write_text("{{ 1 / 0 }}")

    def meddle(record):
        record["provenance"]["command"] = "touch ran"
        record["settings"] |= {
            "templates": "style",
            "output": ["written.json"],
            "figures": "drawn",
            "config": "missing.toml",
        }

    change_record(meddle, "report.html")
    before = snapshot(built)
    done = cli("verify", "report.html")
    assert "the recorded command is 'touch ran'" in done.stdout
    assert snapshot(built) == before
    assert cli("render", "report.html", "-o", "again.html").exit_code == 0
    assert set(snapshot(built)) == {*before, built / "again.html"}


@pytest.mark.parametrize("path", ["pipe", "a\0b", "x" * 5000, "-"])
def test_a_recorded_input_that_is_no_plain_file_is_not_opened(path, built):
    os.mkfifo("pipe")
    change_record(lambda record: record["provenance"]["inputs"][1].update(path=path))
    with pytest.raises(rocreport.RocReportError, match="Cannot find the input"):
        rocreport.verify("report.json")


def test_recorded_settings_are_held_to_the_limits_of_typed_ones(built):
    change_record(lambda record: record["settings"].update(grid="0:1:1e-15"))
    with pytest.raises(rocreport.RocReportError, match=r"is damaged.*limit"):
        rocreport.verify("report.json")


def test_the_record_cannot_send_control_codes_to_the_terminal(built, cli):
    Path("test.csv").rename("\x1b[2J.csv")
    change_record(lambda record: record["provenance"]["inputs"][1].update(path="\x1b[2J.csv"))
    assert "SHA-256 of \\x1b[2J.csv" in cli("verify", "report.json").stdout


def test_a_recorded_command_with_negative_values_runs(inputs, cli):
    report = rocreport.evaluate(test="test.csv", threshold=-0.5, grid="-1:1:1", note="- draft")
    words = shlex.split(report.to_dict()["provenance"]["command"])[1:]
    assert cli(*words, "-o", "again.json").exit_code == 0
    assert cli(*words, "-o", "again.json", "--fail-on").exit_code == 2


def write_shapes():
    table = columns(0)
    words = [("no", "maybe")[row % 2] if not y else "sick" for row, y in enumerate(table["label"])]
    write_csv("-odd name's.csv", table | {"label": words, "n": [2] * 100, "site": ["a", "b"] * 50})
    write_csv("split.csv", table | {"part": ["val", "oot 1"] * 50})
    write_csv(
        "ignored.csv", {name: table[name] for name in ("label", "forest")} | {"count": [2] * 100}
    )
    write_csv(
        "long.csv",
        {
            "case": table["case_id"] * 2,
            "label": table["label"] * 2,
            "model": ["a"] * 100 + ["b"] * 100,
            "score": table["forest"] + table["boosted"],
        },
    )
    for model in ("forest", "boosted"):
        write_csv(f"{model}.csv", {"label": table["label"], f"p_{model}": table[model]})
    Path("bare.csv").write_text("1,0.9\n0,0.4\n1,\n1,0.3\n0,0.1\n")
    Path("review").mkdir()
    Path("review/r.toml").write_text('test = "../test.csv"\nalpha = [0.10, "1/3"]\nseed = 7')


@pytest.mark.parametrize(
    "arguments",
    [
        shlex.join(BUILD[1:]),
        """--dataset test --positive sick --negative no --count n --by site --score 'x y=forest'
        --threshold 'x y=-0.5' --lower-is-positive 'x y' --prevalence 1/3 --confidence 0.9
        --title '$(a) "b"' --note c --note '' --paper letter -- "-odd name's.csv" """,
        "split.csv --split part --role 'oot 1=test' --max-fpr 0.1 --grid 0:1:0.5",
        "validation=validation.csv later=test.csv --role later=population --fail-on below_chance",
        "test=long.csv --model-column model --id case",
        "test=ignored.csv --score forest --ignore count",
        "forest.csv boosted.csv --dataset train",
        "test=bare.csv --columns y,p --label y --drop-missing --encoding ascii",
        "--config review/r.toml",
    ],
    ids=range(9),
)
def test_any_run_verifies_and_its_recorded_command_repeats_it(arguments, inputs, cli, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    write_shapes()
    done = cli("build", "-o", "report.json", *shlex.split(arguments))
    assert done.exit_code == 0, done.stderr
    found = rocreport.verify("report.json")
    assert (found.differences, found.not_checked) == ((), ())
    program, *words = shlex.split(read_record()["provenance"]["command"])
    assert (program, cli(*words, "-o", "again.json").exit_code) == ("rocreport", 0)
    first, again = read_record(), read_record("again.json")
    assert json.dumps(again).replace("./-odd", "-odd") == json.dumps(first).replace(
        "./-odd", "-odd"
    )


def test_a_report_that_warns_of_an_unused_model_verifies(cli, examples):
    cli("build", f"test={examples.parent}/tests/inputs/tools/model_left_out.csv", "-o", "r.json")
    assert "column_ignored" in {finding["code"] for finding in read_record("r.json")["findings"]}
    assert cli("verify", "r.json").exit_code == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"positives": 40', '"positives": 999, "positives": 40'),
        ('"format": 1', '"format": 1, "approved": true'),
        ('"name": "python"', '"name": "Erratum: approved"'),
        ('"notes": []', '"notes": ["approved"]'),
    ],
)
def test_text_that_is_slipped_into_the_record_is_not_verified(old, new, built):
    replace_in("report.json", old, new)
    assert not rocreport.verify("report.json")
