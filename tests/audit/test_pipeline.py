"""Config files, gates, and what a run imports."""

import json
import logging
import os
import pty
from contextlib import redirect_stderr
from pathlib import Path
from select import select

import pytest
from audit.reports import BUILD, SMALL, process, python, read_record, snapshot

import rocreport
from rocreport import _progress
from rocreport._evaluation.gates import CODES

CONFIG = """
validation = "../validation.csv"
data = ["test=../test.csv"]
min-tpr = [0.80, 0.12345678901234567890]
alpha = 2
score = { trees = "forest" }
title = "From the file"
output = "out.json"
quiet = true
"""


@pytest.fixture
def config(inputs):
    Path("review").mkdir()
    Path("review/r.toml").write_text(CONFIG)
    return "review/r.toml"


def test_paths_are_relative_to_the_config_and_decimals_stay_exact(config, cli):
    done = cli("build", "--config", config)
    assert (done.exit_code, done.output) == (0, "")
    record = read_record("review/out.json")
    assert record["settings"]["min_tpr"] == ["0.80", "0.12345678901234567890"]
    assert record["models"] == ["trees"]
    paths = {source["path"] for source in record["provenance"]["inputs"]}
    assert paths == {"review/../validation.csv", "review/../test.csv"}
    assert rocreport.evaluate(config=config).to_dict()["results"] == record["results"]


def test_a_flag_replaces_its_key_and_leaves_the_others(config, cli):
    cli("build", "--config", config, "--min-tpr", "0.5", "--title", "Typed", "-o", "typed.json")
    settings = read_record("typed.json")["settings"]
    assert (settings["min_tpr"], settings["title"], settings["alpha"]) == (["0.5"], "Typed", ["2"])
    assert not Path("review/out.json").exists()


def test_typed_data_replaces_all_the_data_of_the_config(config, cli):
    cli("build", "--config", config, "train=test.csv")
    assert [dataset["name"] for dataset in read_record("review/out.json")["datasets"]] == ["train"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("min_trp = 0.9", "unknown key, 'min_trp'. Did you mean 'min_tpr'?"),
        ("[zzz]\nalpha = 1", "unknown key, 'zzz'. The keys are"),
        ('config = "r.toml"', "unknown key, 'config'"),
        ("min_tpr = 0.9\nmin-tpr = 0.8", "sets min_tpr twice"),
        ("title = unquoted", "not valid TOML"),
        ("x = " + "[" * 5000, "not valid TOML"),
        ("test = 3", "takes a path in quotes"),
        ('output = "a\\u0000.html"', "takes a path in quotes"),
        ('figures = ["a", "b"]', "takes a path in quotes"),
        ('quiet = "yes"', "true or false"),
        ('title = ["a", "b"]', "takes one name or number"),
        ("min_tpr = 95", "For 95%, write 0.95"),
        ("alpha = nan", "takes numbers"),
        ("", "No data was given"),
        (None, "Cannot read the config file r.toml"),
    ],
    ids=range(15),
)
def test_a_bad_config_is_refused(text, message, cli):
    if text is not None:
        Path("r.toml").write_text(text)
    done = cli("build", "--config", "r.toml")
    assert done.exit_code == 2
    assert message in done.stderr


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
    report = rocreport.evaluate(**files, min_tpr=0.9, alpha=1, by="remark", fail_on=list(CODES))
    assert report.failed_gates() == report.to_dict()["findings"] != []


LIST_MODULES = (
    "import atexit, json, sys; atexit.register(lambda: print(json.dumps([*sys.modules])))"
)


def imported(done):
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stdout.splitlines()[-1]))


@pytest.mark.parametrize("arguments", [["--help"], ["build", "--help"], ["schema"]])
def test_help_and_schema_import_no_heavy_library(arguments):
    modules = imported(process(*arguments, first=LIST_MODULES))
    assert "click" in modules
    assert not modules & {"numpy", "duckdb", "matplotlib", "weasyprint"}


def test_evaluating_and_saving_json_import_nothing_that_draws(inputs):
    code = (
        "import rocreport; r = rocreport.evaluate(test='test.csv'); r.summary(); r.save('r.json')"
    )
    modules = imported(python(f"{LIST_MODULES}\n{code}"))
    assert "duckdb" in modules
    assert not modules & {"matplotlib", "weasyprint"}


def test_progress_names_the_step_on_a_terminal(monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setattr(_progress, "_DELAY", 0)
    monkeypatch.setenv("TERM", "xterm")
    shown = b""
    stream = os.fdopen(terminal, "w", encoding="utf-8")
    with stream, redirect_stderr(stream), _progress.progress():
        logging.getLogger("rocreport").info("Reading %s", "[red].csv")
        while b"Reading [red].csv" not in shown and select([screen], [], [], 30)[0]:
            shown += os.read(screen, 1024)
    os.close(screen)
    assert b"Reading [red].csv" in shown
