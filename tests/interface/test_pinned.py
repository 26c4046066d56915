"""What users' scripts depend on changes only on purpose, and the manual has all of it."""

import inspect
import re
from importlib.resources import files
from pathlib import Path

import pytest
from interface import pinned

import rocreport
from rocreport.cli import commands

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", sorted(path.name for path in pinned.SNAPSHOTS.iterdir()))
def test_the_interface_matches_its_snapshot(name):
    expected = (pinned.SNAPSHOTS / name).read_text("utf-8")
    assert pinned.snapshots()[name] == expected, "If meant, run python tests/interface/pinned.py"


def flags(command):
    return {flag for p in commands.commands[command].params for flag in p.opts if flag[0] == "-"}


def first_cells(page):
    return re.findall(r"(?m)^\| (.*?) \|", (DOCS / page).read_text("utf-8"))


def test_the_manual_lists_every_command_option_and_exit_code():
    cells = first_cells("command-line.md")
    assert set(re.findall(r"`(--?[a-z-]+)", " ".join(cells))) == flags("build")
    assert set(re.findall(r"`rocreport (\w+)", " ".join(cells))) == set(commands.commands)
    assert [cell for cell in cells if cell.isdigit()] == [code for code, _ in pinned.exit_codes()]
    audit = (DOCS / "audit.md").read_text("utf-8")
    assert [flag for flag in flags("render") | flags("verify") if f"`{flag}" not in audit] == []


def test_the_manual_lists_every_template_block_and_only_css_properties_that_exist():
    cells = first_cells("house-style.md")
    assert {f"`{name}`" for name in pinned.template_blocks()} <= set(cells)
    css = files("rocreport.templates").joinpath("report.css").read_text("utf-8")
    assert set(re.findall(r"--\w+", " ".join(cells))) <= set(re.findall(r"var\((--\w+)", css))


def test_python_has_a_keyword_for_each_option():
    keywords = {
        "--" + name.replace("_", "-") for name in inspect.signature(rocreport.evaluate).parameters
    }
    options = {flag.replace("--no-", "--") for flag in flags("build")}
    delivery = {"-o", "--output", "--figures", "--quiet", "--gate"}
    assert options - keywords == delivery | {"--each-label", "--each"}
    assert "each" in inspect.signature(rocreport.evaluate_each).parameters


def test_the_manual_lists_the_findings_of_the_registry():
    assert pinned.MANUAL.read_text("utf-8") == pinned.findings_manual(), "run make golden"


def test_the_manual_lists_every_metric():
    assert pinned.LIMITS.read_text("utf-8") == pinned.limits_manual()
