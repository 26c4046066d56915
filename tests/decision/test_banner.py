"""The verdict opens every view of a report that has one."""

import html
import re
from pathlib import Path

import pytest
from cases import caught, report

import rocreport

STORED = Path(__file__).parent.parent / "interface"
OLD = sorted([*STORED.glob("release_1_1/*.json"), *STORED.glob("format_*/report.json")])


def opening(page):
    """The words at the top of the summary section."""
    section = page.split('<section id="summary"')[1].split(">", 1)[1]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", section)).split())


@pytest.mark.parametrize(("name", "tp"), [("Pass", 195), ("Caution", 175), ("Fail", 120)])
def test_the_verdict_opens_the_terminal_summary_and_the_notebook_view(name, tp):
    found = report(caught(tp), threshold=0.5, min_tpr=0.85)
    first, reason = found.summary().splitlines()[0].split(". ", 1)
    assert first == name
    assert opening(html.unescape(found._repr_html_())).startswith(" ".join([name, *reason.split()]))


def test_the_verdict_opens_page_one_and_markdown(tmp_path):
    found = report(caught(120), threshold=0.5, min_tpr=0.85, brief=True)
    found.save(tmp_path / "report.html", tmp_path / "report.md")
    assert opening((tmp_path / "report.html").read_text("utf-8")).startswith("Fail Do not deploy")
    markdown = (tmp_path / "report.md").read_text("utf-8")
    assert re.search(r"Fail\W+Do not deploy", markdown.split("The data")[0])


def test_a_report_that_asks_nothing_has_no_stamp():
    page = html.unescape(report(caught(195), threshold=0.5)._repr_html_())
    assert opening(page).startswith("The model On the test set")
    assert not re.search("Confirmed|Assured|Not tested", opening(page))


@pytest.mark.parametrize("path", OLD, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_an_old_report_has_no_verdict(path):
    found = rocreport.load(path)
    assert found.verdict is None and found.to_dict()["verdict"] is None
    assert not found.summary().startswith(("Pass", "Caution", "Fail"))


def test_an_old_report_s_page_one_has_no_verdict():
    page = html.unescape(rocreport.load(STORED / "release_1_1/lone_test.json")._repr_html_())
    assert opening(page).startswith("Example rules Not tested")
