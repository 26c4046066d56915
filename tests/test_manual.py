"""The commands in the manual run, and those of the guide give the verdict that it says."""

import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from rocreport.cli import commands as cli

ROOT = Path(__file__).parents[1]
PAGES = ("guide", "limits", "thresholds", "decision", "reviews", "overviews")


def commands():
    for page in PAGES:
        text = (ROOT / f"docs/{page}.md").read_text("utf-8")
        for number, (command, after) in enumerate(re.findall(r"(?s)```sh\n(.*?)```([^#]*)", text)):
            said = re.search(r"verdict is \*\*(\w+)\*\*|there is (no) verdict", after)
            verdict = said and (said[1] or "none").lower()
            yield pytest.param(command, verdict, id=f"{page}-{number + 1}")


@pytest.mark.parametrize(("command", "verdict"), [*commands()])
def test_a_command_runs(command, verdict, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    _, *arguments = shlex.split(re.sub(r"\\\n| -o \S+", " ", command))
    outcome = CliRunner().invoke(cli, [*arguments, "-o", str(tmp_path / "report.json")])
    assert outcome.exit_code == 0, outcome.output
    found = json.loads((tmp_path / "report.json").read_text("utf-8"))["verdict"]["result"]
    assert verdict in (None, found)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
