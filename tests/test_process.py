"""Signals, standard streams and arguments, as the program meets them in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from reports import SMALL, columns, process, read_record, write_csv

BUILD = [*SMALL, "-o", "report.json"]
INTERRUPTED = "Interrupted. No partial file was left."


def redirected(redirection, *arguments, stdout=None):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "rocreport"]
    return subprocess.run([*command, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True)


def assert_one_line(done, code):
    [line] = done.stderr.splitlines()
    assert done.returncode == code
    assert line.startswith("Error: Cannot write to standard output: ")


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["schema"], BUILD], ids=range(4))
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_lost_output_gives_a_line_and_exit_code_2(arguments, redirection, inputs):
    assert_one_line(redirected(redirection, *arguments), 2)
    assert Path("report.json").exists() == (arguments == BUILD)


def test_a_pipe_whose_reader_is_gone_gives_the_same():
    reader, writer = os.pipe()
    os.close(reader)
    done = redirected("", "schema", stdout=writer)
    os.close(writer)
    assert_one_line(done, 2)


@pytest.mark.parametrize(
    ("redirection", "arguments", "code"),
    [
        (">/dev/full", [*BUILD, "--min-tpr", "1", "--gate"], 3),
        (">&- 2>&-", [*BUILD, "--quiet"], 0),
        (">/dev/null 2>&-", BUILD, 0),
        ("2>/dev/full", ["build", "test=missing.csv"], 2),
        ("2>/dev/full", ["build", "--no-such-option"], 2),
        ("<&-", ["build", "test=-"], 2),
    ],
    ids=range(6),
)
def test_a_lost_stream_hides_no_other_exit_code(redirection, arguments, code, inputs):
    assert redirected(redirection, *arguments).returncode == code


ON_IMPORT = """
import signal, sys
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.{signal})
            except KeyboardInterrupt:
                {then}
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
"""


@pytest.mark.parametrize(
    ("module", "signal", "then"),
    [
        ("click", "SIGINT", "raise"),
        ("click", "SIGTERM", "raise"),
        ("click", "SIGHUP", "raise"),
        ("rocreport._errors", "SIGINT", "raise"),
        ("numpy", "SIGINT", "raise"),
        ("duckdb", "SIGINT", "raise ImportError('initialization failed')"),
    ],
)
def test_an_interruption_during_start_up_gives_a_line_and_130(module, signal, then, inputs):
    done = process(*BUILD, first=ON_IMPORT.format(module=module, signal=signal, then=then))
    assert (done.returncode, done.stderr) == (130, f"{INTERRUPTED}\n")


def test_an_interruption_while_the_arguments_are_read_gives_the_same():
    first = "import click, unittest.mock as m; click.Group.parse_args = m.Mock(side_effect=KeyboardInterrupt)"  # noqa: E501
    done = process("schema", first=first)
    assert (done.returncode, done.stderr.strip()) == (130, INTERRUPTED)


#: click, and nothing else, takes this system for Windows.
AS_ON_WINDOWS = """
import click.core, os, types
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
"""


def test_on_windows_only_a_star_in_an_input_is_expanded(inputs):
    write_csv("preds[1].csv", columns(0))
    write_csv("preds1.csv", columns(1))
    arguments = ["preds[1].csv", "valid*.csv", "--dataset", "test", "--score", "forest"]
    texts = ["--title", "$HOME", "--author", "~", "--note", "*"]
    done = process("build", *arguments, *texts, "-o", "report.json", first=AS_ON_WINDOWS)
    assert done.returncode == 0, done.stderr
    record = read_record()
    assert [i["path"] for i in record["provenance"]["inputs"]] == ["preds[1].csv", "validation.csv"]
    assert [record["settings"][key] for key in ("title", "author", "note")] == ["$HOME", "~", ["*"]]


def test_redirected_output_is_utf_8_whatever_the_code_page(inputs):
    # Windows gives a redirected stream this encoding.
    assert "score ≥ 0" in process(*BUILD, PYTHONIOENCODING="cp1252").stdout
    assert "≥.csv" in process("build", "test=≥.csv", PYTHONIOENCODING="cp1252").stderr


def test_a_file_on_standard_input_is_not_overwritten(inputs):
    rows = Path("test.csv").read_bytes()
    # Under a name in .json it would be refused sooner, as a file that rocreport did not write.
    Path("rows.md").write_bytes(rows)
    done = redirected("< rows.md", "build", "test=-", "-o", "rows.md")
    assert (done.returncode, Path("rows.md").read_bytes()) == (2, rows)
    assert "would change the input" in done.stderr
