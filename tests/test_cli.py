"""What a run imports, how it takes a repeated option, and what it shows while it works."""

import json
import logging
import os
import pty
from contextlib import redirect_stderr
from pathlib import Path
from select import select

import pytest
from reports import process, python

from rocreport import _progress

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


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("build", "--label"),
        ("build", "--previous"),
        ("render", "--figures"),
        ("verify", "--templates"),
    ],
)
def test_an_option_with_one_value_is_refused_with_two(cli, command, option):
    result = cli(command, "some_file", option, "a", f"{option}=b")
    assert result.exit_code == 2
    assert f"{option} takes one value, but was given 'a' and 'b'" in result.stderr


def test_strict_and_partial_are_refused_together(cli):
    result = cli("verify", "some_file", "--strict", "--partial")
    assert (result.exit_code, "are opposites" in result.stderr) == (2, True)


def test_the_same_value_may_be_given_twice(cli, inputs):
    result = cli("build", "test=test.csv", *["--title", "Twice", "--quiet"] * 2, "-o", "x.json")
    assert result.exit_code == 0
    assert json.loads(Path("x.json").read_bytes())["settings"]["title"] == "Twice"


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
