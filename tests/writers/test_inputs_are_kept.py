"""Rendering a stored report never overwrites what it was made from, nor asks a server about it."""

import builtins
import io
import os
import shutil
from contextlib import chdir, suppress
from pathlib import Path, PureWindowsPath

import pandas as pd
import pytest
from reports import SMALL, change_record, columns, snapshot, write_inputs

import rocreport
from rocreport._writers.files import check_not_inputs


def assert_refused(cli, *arguments):
    before = snapshot(".")
    done = cli("render", *arguments)
    assert (done.exit_code, snapshot(".")) == (2, before)
    assert "would change the input" in done.stderr


def review(previous, *outputs):
    rocreport.evaluate(test="validation.csv", score="forest", previous=previous).save(*outputs)


def test_render_keeps_the_previous_report(built, cli):
    rocreport.evaluate(test="test.csv", previous="report.html").save("new.json")
    assert_refused(cli, "new.json")
    assert cli("render", "new.json", "-o", "new.html").exit_code == 0


def test_a_namesake_of_the_previous_report_is_kept_if_it_may_be_that_report(inputs, cli):
    Path("2025").mkdir()
    cli(*SMALL, "-o", "2025/report.json")
    review("2025/report.json", "new.json", "report.json")
    assert cli("render", "new.json", "-o", "report.json").exit_code == 0
    shutil.copy("2025/report.json", ".")
    assert_refused(cli, "new.json", "-o", "report.json")
    shutil.rmtree("2025")
    assert_refused(cli, "new.json", "-o", "report.json")


@pytest.fixture
def sub(cli):
    """A folder in which r.json was built from data/in.xlsx."""
    Path("sub/data").mkdir(parents=True)
    with chdir("sub"):
        pd.DataFrame(columns(0)).to_excel("data/in.xlsx", index=False)
        rocreport.evaluate(test="data/in.xlsx", score="forest").save("r.json")


@pytest.mark.parametrize("place", ["data/in.xlsx", "sub/data/in.xlsx", "sub/in.xlsx"])
def test_render_keeps_an_input_wherever_verify_finds_it(place, sub, cli):
    Path("data").mkdir()
    Path("sub/data/in.xlsx").rename(place)
    assert rocreport.verify("sub/r.json")
    assert_refused(cli, "sub/r.json", "-o", place)


def test_a_namesake_in_the_current_folder_does_not_hide_the_input(sub, cli):
    Path("data").mkdir()
    Path("data/in.xlsx").write_text("another file")
    assert_refused(cli, "sub/r.json", "-o", "sub/data/in.xlsx")


def test_the_input_is_kept_after_a_change_of_folder(sub):
    report = rocreport.load("sub/r.json")
    with chdir("sub/data"), pytest.raises(rocreport.RocReportError, match="would change the input"):
        report.save("in.xlsx")


def test_render_keeps_the_template_that_the_report_was_built_with(inputs, cli):
    Path("style").mkdir()
    Path("style/report.html").write_text('{% extends "rocreport/report.html" %}')
    cli(*SMALL, "--templates", "style", "-o", "r.json")
    assert_refused(cli, "r.json", "-o", "style/report.html")


@pytest.fixture
def touched(monkeypatch):
    """The paths on a simulated server that the system is asked about. None is passed on."""
    paths = []

    def watched(function):
        def call(path, *arguments, **keywords):
            if "fileserver" in str(path):
                paths.append(path)
                raise FileNotFoundError(path)
            return function(path, *arguments, **keywords)

        return call

    for module, name in (os, "stat"), (os, "lstat"), (io, "open"), (builtins, "open"):
        monkeypatch.setattr(module, name, watched(getattr(module, name)))
    return paths


@pytest.mark.parametrize(
    "share",
    [
        r"\\fileserver\share",
        "//fileserver/share",
        r"\/fileserver/share",
        r"\\?\UNC\fileserver\share",
        r"\??\UNC\fileserver\share",
    ],
)
@pytest.mark.parametrize("has_values", [True, False])
def test_a_recorded_path_on_a_server_is_never_touched(share, has_values, cli, touched):
    write_inputs(Path())
    cli(*SMALL, "-o", "old.json")
    review("old.json", "report.json")

    def move(record):
        record["provenance"]["inputs"][0]["path"] = rf"{share}\validation.csv"
        record["settings"] |= {"previous": rf"{share}\old.json", "templates": share}
        record["previous"] = record["previous"] if has_values else None

    change_record(move)
    with suppress(rocreport.RocReportError):
        rocreport.load("report.json").save("again.json")
    found = rocreport.verify("report.json")
    assert touched == []
    assert Path("again.json").exists() or not has_values
    assert "the SHA-256 of validation.csv." in found.checked
    assert any("names a previous report" in text for text in found.differences) != has_values


def test_an_input_on_a_server_is_known_by_its_path(touched):
    source = PureWindowsPath(r"\\fileserver\share\in.xlsx")
    with pytest.raises(rocreport.RocReportError, match="would change the input"):
        check_not_inputs([Path("//fileserver/share/IN.xlsx")], [source])
