"""Page one, users' text and a house style's tables and images, in Word and Markdown."""

import io

import docx
import lxml.html
import numpy as np
import pytest
from cases import binormal, report
from markdown_it import MarkdownIt
from PIL import Image


@pytest.fixture
def styled(tmp_path):
    """Save a report with this masthead, and return its Word document and its Markdown."""

    def save(masthead):
        (tmp_path / "report.html").write_text(
            '{% extends "rocreport/report.html" %}'
            f"{{% block masthead %}}{masthead}{{% endblock %}}"
        )
        made = report(binormal(0, 20, 20, m=1), templates=tmp_path, brief=True, grid="0")
        made.save(tmp_path / "r.docx", tmp_path / "r.md")
        return docx.Document(tmp_path / "r.docx"), (tmp_path / "r.md").read_text("utf-8")

    return save


def rendered(path):
    return lxml.html.fromstring(MarkdownIt().enable("table").render(path.read_text("utf-8")))


def test_what_github_would_link_is_code_and_reads_the_same(tmp_path):
    linked = ["@name", "@org/team", "#12", "a/b#3", "GH-4", "me@x.com", "www.x.com", ":smile:"]
    note = " and ".join(linked) + " `@a`#1#2 at 10:49:53"
    report(binormal(0, 20, 20, m=1), title=note, note=note).save(tmp_path / "r.md")
    page = rendered(tmp_path / "r.md")
    assert page.find("h1").text_content() == note
    assert page.xpath("h1/code/text()") == [*linked, "@a", "#1#2"]
    assert not any("@" in text for text in page.xpath("//text()[not(parent::code)]"))


def test_page_one_keeps_its_band_its_cards_and_its_bold(tmp_path):
    sets = {r: binormal(n, 300, 300, a=3, b=1) for n, r in enumerate(("validation", "test"))}
    report(**sets, min_tpr=0.8, brief=True).save(tmp_path / "r.md", tmp_path / "r.docx")
    page, word = rendered(tmp_path / "r.md"), docx.Document(tmp_path / "r.docx")
    aim = page.find("h3")
    assert aim.text.startswith("To catch") and aim.text.endswith(" – Confirmed")
    assert aim.getnext().find("strong").text.startswith("“a” at score")
    assert page.xpath("//tr[td='a']/td/strong") and not page.xpath("//tr[td='b']/td/strong")
    [band] = (p for p in word.paragraphs if p.style.name == "Verdict")
    assert band.text == page.find("blockquote").text_content().strip()
    assert band._p.xpath("w:pPr/w:shd")
    assert "\n(higher is better)" in word.tables[0].cell(0, 1).text


def test_two_header_rows_and_a_rowspan_keep_their_columns(styled):
    word, markdown = styled(
        """<table><thead>
        <tr><th rowspan="2">Score</th><th colspan="2">Test</th><th></th></tr>
        <tr><th>TP</th><th>FP</th><th>Note</th></tr></thead><tbody>
        <tr><td>a</td><td rowspan="9">1</td><td>2</td><td rowspan="2">n</td></tr>
        <tr><td>b</td><!-- as above --><td colspan="">3</td></tr>
        <tr><td>c</td></tr></tbody></table>"""
    )
    body = [["a", "1", "2", "n"], ["b", "1", "3", "n"], ["c", "1", "", ""]]
    rows = word.tables[0].rows
    heads = [["Score", "Test", "Test", ""], ["Score", "TP", "FP", "Note"]]
    assert [[cell.text for cell in row.cells] for row in rows] == heads + body
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in rows] == [True] * 2 + [False] * 3
    lines = markdown.splitlines()
    assert lines[0] == "| Score | Test: TP | Test: FP | Note |"
    assert lines[2:5] == [f"| {' | '.join(row)} |" for row in body]


def test_empty_tables_are_left_out(styled):
    word, markdown = styled('<table></table><table><tr></tr></table><div class="signoff"></div>')
    assert markdown.startswith("# ")
    assert word.element.body[0].tag.endswith("}p")


def test_images_of_any_kind_and_in_any_place_are_kept(styled, tmp_path):
    Image.new("CMYK", (40, 20), (0, 255, 255, 0)).save(tmp_path / "print.jpg")
    noise = np.random.default_rng(0).integers(256, size=(1750, 1750, 3), dtype=np.uint8)
    Image.fromarray(noise).save(tmp_path / "large.png", compress_level=0)
    assert (tmp_path / "large.png").stat().st_size > 9_000_000
    (tmp_path / "broken.png").write_text("no image")
    word, markdown = styled(
        """<a href="#summary"><img src="{{ asset('print.jpg') }}" alt="Linked"></a>
        <table><tr><td><img src="{{ asset('large.png') }}" alt="Boxed"></td><td>x</td></tr></table>
        <img src="{{ asset('broken.png') }}" alt="Broken">"""
    )
    linked, boxed, *_ = word.inline_shapes
    assert [shape._inline.docPr.get("descr") for shape in (linked, boxed)] == ["Linked", "Boxed"]
    assert boxed.width < word.tables[0].columns[0].width
    part = word.part.related_parts[linked._inline.xpath(".//a:blip/@r:embed")[0]]
    assert Image.open(io.BytesIO(part.blob)).getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=3)
    assert "Broken" in [paragraph.text for paragraph in word.paragraphs]
    assert all(text in markdown for text in ("Linked", "| Boxed | x |", "Broken", "AUC"))
