"""The main example's limits on words and pages, its contents, and the brief report."""

import re

import checkers
import pytest
from cases import binormal, report
from golden.setups import page_text
from pypdf import PdfReader

import rocreport


@pytest.fixture(scope="module")
def folder(examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("length")
    rocreport.evaluate(config=examples / "fraud/rocreport.toml").save(folder / "full.pdf")
    rocreport.load(folder / "full.pdf", brief=True).save(folder / "brief.pdf")
    return folder


def pages(path):
    return checkers.pdftotext(path).split("\f")[:-1]


def test_the_full_report(folder):
    full = pages(folder / "full.pdf")
    assert "Reading this page" in full[0]
    assert len(full) <= 12
    assert any("Reviewer" in page for page in full[:6])
    contents = PdfReader(folder / "full.pdf").pages[1].extract_text(extraction_mode="layout")
    entries = re.findall(r"(\d|Appendix \w) ([A-Z][A-Za-z, -]+?)\s{3,}(\d+)\b", contents)
    assert len(entries) == 12
    for number, title, page in entries:
        assert re.search(rf"(?m)^{number}\s+{title}$", full[int(page) - 1])
    for kind in ("Table", "Figure"):
        numbers = sorted(map(int, re.findall(rf"{kind} (\d+)\.", "".join(full))))
        assert numbers == [*range(1, len(numbers) + 1)]


def test_the_brief_report_is_short_verifies_and_gives_the_full_one(folder, examples, cli):
    brief = pages(folder / "brief.pdf")
    assert len(brief) <= 3
    assert all(
        part in "".join(brief) for part in ("Each model’s rule", "groups of “channel”", "Reviewer")
    )
    data = {role: examples / f"fraud/{role}.csv" for role in ("validation", "test")}
    checked = rocreport.verify(folder / "brief.pdf", **data)
    assert (checked.differences, checked.not_checked) == ((), ())
    cli("render", folder / "brief.pdf", "-o", "again.html")
    cli("render", folder / "full.pdf", "-o", "report.html")
    again, due = (rocreport.load(f"{name}.html").to_dict() for name in ("again", "report"))
    assert again["results"] == due["results"]
    with open("again.html", encoding="utf-8") as page:  # noqa: PTH123
        assert 'id="grid"' in page.read()


def test_every_model_that_the_sentence_on_alpha_names_has_a_row(tmp_path):
    shifts = {f"m{index}": (1.5, 0.7 + index / 20) for index in range(12)}
    report(binormal(0, 400, 600, **shifts), alpha=1, grid="0").save(tmp_path / "report.html")
    page = page_text((tmp_path / "report.html").read_text("utf-8"))
    sentence, rows = re.search(r"(?s)the cheapest model is (.*?)\n(.*?)###", page).groups()
    named = set(re.findall(r"“(m\d+)”(?= for| or)", sentence))
    assert len(named) > 3
    assert named <= set(re.findall(r"\bm\d+", rows))
