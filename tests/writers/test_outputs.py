"""A run that fails leaves every file as it was."""

import errno
import os
import sys
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest
from reports import SMALL, columns, outputs, process, python, read_record, snapshot

import rocreport


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--min-tpr", "95"], "write 0.95"),
        (["--paper", "a3"], "--paper takes one of"),
        (["--no-such-option"], "No such option"),
        (["--label", "missing"], "missing"),
        (["-o", "report.txt"], "End its name in .html, .pdf, .json, .docx, .xlsx or .md"),
        (["-o", "missing/report.html"], "there is no folder missing"),
        (["-o", "folder.html"], "not a plain file"),
        (["-o", "test.csv/report.html"], "Cannot write test.csv/report.html"),
        (["-o", "loop.html"], "Cannot write loop.html"),
        (["-o", "x" * 300 + ".html"], "too long"),
        (["--figures", "test.csv"], "needs a folder"),
        (["--templates", "folder.html", "-o", "report.html"], "holds report.html or style.css"),
    ],
    ids=range(12),
)
def test_a_bad_option_or_output_exits_2(arguments, message, built, cli):
    Path("folder.html").mkdir()
    Path("loop.html").symlink_to("loop.html")
    before = snapshot(built)
    done = cli(*SMALL, "-o", "report.json", *arguments)
    assert (done.exit_code, done.stdout, snapshot(built)) == (2, "", before)
    assert message in done.stderr


def test_a_read_only_output_is_not_replaced(built, cli, monkeypatch):
    # Permissions do not bind root, which often runs the tests.
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "report.json")
    before = snapshot(built)
    done = cli(*SMALL, "-o", "new.json", "-o", "report.json")
    assert (done.exit_code, snapshot(built)) == (2, before)
    assert "read-only" in done.stderr


@pytest.mark.parametrize("output", ["rows.json", "./folder/../rows.json", "soft.json", "hard.json"])
def test_an_output_never_replaces_an_input(output, cli):
    Path("rows.json").write_text('[{"label": 1, "score": 0.9}, {"label": 0, "score": 0.1}]')
    Path("folder").mkdir()
    Path("soft.json").symlink_to("rows.json")
    Path("hard.json").hardlink_to("rows.json")
    cli("build", "test=rows.json", "-o", "report.json")
    before = snapshot(".")
    for command, message in (
        (["build", "test=rows.json"], "would replace a file that rocreport did not write"),
        (["render", "report.json"], "would change the input rows.json"),
    ):
        done = cli(*command, "-o", output)
        assert (done.exit_code, snapshot(".")) == (2, before)
        assert message in done.stderr


def test_render_never_replaces_the_report_that_it_reads(built, cli):
    before = snapshot(built)
    assert cli("render", "report.html", "--title", "Other").exit_code == 2
    assert snapshot(built) == before


def test_an_output_stays_out_of_an_input_folder(cli):
    Path("parts").mkdir()
    pd.DataFrame(columns(0)).to_parquet("parts/part-0.parquet")
    done = cli("build", "test=parts", "-o", "parts/report.json")
    assert (done.exit_code, "would change the input parts" in done.stderr) == (2, True)


def test_a_replaced_output_keeps_its_link_and_its_permissions(built):
    Path("report.json").chmod(0o600)
    Path("latest.json").symlink_to("report.json")
    rocreport.evaluate(test="test.csv", title="New").save("latest.json")
    assert Path("latest.json").is_symlink()
    assert read_record()["settings"]["title"] == "New"
    assert Path("report.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("failure", "code", "message"),
    [
        (
            OSError(errno.ENOSPC, "No space left on device"),
            2,
            "new.json: No space left on device. Free",
        ),
        (KeyboardInterrupt(), 130, "Interrupted"),
    ],
)
def test_a_failure_on_the_second_file_leaves_the_first(
    failure, code, message, built, cli, monkeypatch
):
    monkeypatch.setattr(os, "fsync", Mock(side_effect=[None, failure]))
    before = snapshot(built)
    done = cli(*SMALL, "-o", "report.json", "-o", "new.json")
    assert (done.exit_code, snapshot(built)) == (code, before)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("first", "code"),
    [
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))", 2),
        ("import os, signal; os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)", 130),
    ],
    ids=["file size limit", "terminated"],
)
def test_a_process_stopped_while_writing_leaves_no_partial_file(first, code, built):
    before = snapshot(built)
    done = process(*SMALL, *outputs("json"), first=first, PYTHONDONTWRITEBYTECODE="1")
    assert (done.returncode, snapshot(built)) == (code, before)
    assert done.stderr.startswith(("Error: Cannot write report.json", "Interrupted"))


def fail_renaming(monkeypatch, failure, when):
    """Make renaming raise `failure` when `when` holds of the source's and the target's names."""
    real = os.replace

    def replace(source, target):
        if when(Path(source).name, Path(target).name):
            raise failure
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


#: What Windows raises for a file that Word has open.
IN_USE = PermissionError(errno.EACCES, "Access is denied")


@pytest.mark.parametrize("held", ["report.json", "new.json", "open.json"])
@pytest.mark.parametrize(
    ("failure", "code", "message"),
    [(IN_USE, 2, "Close any program that has it open"), (KeyboardInterrupt(), 130, "Interrupted")],
)
def test_a_file_that_cannot_be_replaced_leaves_all_as_they_were(
    held, failure, code, message, built, cli, monkeypatch
):
    Path("open.json").write_bytes(Path("report.json").read_bytes())
    before, status = snapshot(built), Path("report.json").stat()
    fail_renaming(monkeypatch, failure, lambda _, target: target == held)
    done = cli(*SMALL, "-o", "report.json", "-o", "new.json", "-o", "open.json")
    assert (done.exit_code, snapshot(built)) == (code, before)
    assert message in done.stderr
    assert Path("report.json").stat().st_mtime_ns == status.st_mtime_ns


def test_a_file_that_cannot_be_put_back_is_named_with_its_copy(built, cli, monkeypatch):
    old = Path("report.json").read_bytes()
    fail_renaming(monkeypatch, IN_USE, lambda a, b: b == "new.json" or a.endswith(".old"))
    done = cli(*SMALL, "-o", "report.json", "-o", "new.json")
    [copy] = built.glob(".rocreport-*")
    assert (done.exit_code, copy.read_bytes()) == (2, old)
    assert f"report.json was already written, and its old content is in {copy.name}" in done.stderr


NO_PANGO = """
import cffi
def dlopen(self, name, flags=0):
    raise OSError(f"cannot load library {name!r}")
cffi.FFI.dlopen = dlopen
"""


def test_without_pango_the_other_outputs_are_written(inputs):
    done = process(*SMALL, *outputs("pdf", "json"), first=NO_PANGO)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Error: Wrote report.json, but no PDF.")
    assert "pango" in done.stderr.partition("Install it with: ")[2]
    assert [path.name for path in inputs.glob("report.*")] == ["report.json"]


def test_the_backend_that_a_notebook_passes_on_is_no_obstacle(inputs):
    done = process(*SMALL, MPLBACKEND="module://matplotlib_inline.backend_inline")
    assert (done.returncode, done.stderr) == (0, "")


def test_threads_that_save_leave_the_process_as_it_was(inputs):
    code = """if True:
        import sys, matplotlib, rocreport
        from concurrent.futures import ThreadPoolExecutor
        def save(name):
            rocreport.evaluate(test="test.csv", score="forest", threshold=0, grid="0").save(name)
        before = sys.stdout, dict(matplotlib.rcParams.find_all("font"))
        list(ThreadPoolExecutor(3).map(save, ["a.pdf", "b.pdf", "c.pdf"]))
        sys.exit(before != (sys.stdout, dict(matplotlib.rcParams.find_all("font"))))
    """
    assert python(code).returncode == 0


def test_the_largest_scores_verify(tmp_path):
    most = sys.float_info.max
    table = {"label": [1, 1, 0, 0, 1], "score": [most, 1, -most, 2, -most]}
    rocreport.evaluate(test=table, min_tpr=[0.3, 1], alpha=1).save(tmp_path / "r.html")
    assert rocreport.verify(tmp_path / "r.html", test=table).differences == ()
