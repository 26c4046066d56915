"""Word, Excel and Markdown."""

import re
from urllib.parse import unquote

import docx
import openpyxl
import pytest
from cases import binormal, report
from golden.setups import page_text

import rocreport

FORMULA, MARKUP = "=1+1", "<b>*a*|[b](https://c) @d"
COPIES = ("docx", "xlsx", "md")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    sets = {
        r: binormal(n, 150, 200, **{FORMULA: 1, MARKUP: 2})
        for n, r in enumerate(("validation", "test"))
    }
    folder = tmp_path_factory.mktemp("copies")
    made = report(**sets, min_tpr=0.8, grid="0", title="Bell \x07 and # more")
    made.save(*(folder / f"report.{kind}" for kind in (*COPIES, "html")))
    return folder


def test_word_has_the_pages_content_in_real_styles(folder):
    word = docx.Document(folder / "report.docx")
    page = page_text((folder / "report.html").read_text("utf-8"))
    headings = [p.text for p in word.paragraphs if p.style.name == "Heading 1"]
    assert headings == re.findall(r"(?m)^## ((?:\d|Appendix).*)", page)
    captions = [p.text for p in word.paragraphs if p.style.name == "Caption"]
    assert captions == re.findall(r"(?m)^(?:Table|Figure) \d+\. .*", page)
    for table in word.tables[:-1]:
        assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")
    rows = {" | ".join(cell.text for cell in row.cells) for t in word.tables for row in t.rows}
    rows = {row.replace("\N{NO-BREAK SPACE}", " ") for row in rows}
    assert {row[2:] for row in page.splitlines() if row.startswith(f"| {MARKUP} |")} <= rows
    assert len(word.inline_shapes) > 5
    assert all(len(shape._inline.docPr.get("descr")) > 20 for shape in word.inline_shapes)


def test_excel_has_every_table_with_numbers_as_numbers_and_text_as_text(folder):
    book, made = (
        openpyxl.load_workbook(folder / "report.xlsx"),
        rocreport.load(folder / "report.html"),
    )
    assert book.sheetnames == ["about", *made.table_names]
    for name in made.table_names:
        assert book[name].freeze_panes == "A2"
        for head, *cells in book[name].iter_cols():
            due = [value if value != "" else None for value in made.table(name)[head.value]]
            found = [cell.value if cell.value != "" else None for cell in cells]
            if head.value == "threshold":
                assert [value and float(value) for value in found] == due
            else:
                assert found == pytest.approx(due)
            assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_markdown_is_page_one_with_the_users_text_escaped(folder):
    text = (folder / "report.md").read_text("utf-8")
    assert r"“\<b\>\*a\*\|\[b\](`https://c`) `@d`” at score" in text
    assert "| Test set | " in text
    assert not re.search(r"Figure|data:|Appendix", text)


def test_a_csv_holds_no_formula(folder):
    page = (folder / "report.html").read_text("utf-8")
    assert f"\ntest,'{FORMULA}," in unquote(re.search(r'"auc.csv" href="(.*?)"', page)[1])


@pytest.mark.parametrize("kind", COPIES)
def test_each_names_its_time_and_verify_says_that_it_cannot_check_it(kind, folder, cli):
    path = folder / f"report.{kind}"
    text = {
        "docx": lambda: " ".join(p.text for p in docx.Document(path).paragraphs),
        "xlsx": lambda: str([*openpyxl.load_workbook(path)["about"].values]),
        "md": lambda: path.read_text("utf-8"),
    }[kind]()
    time = rocreport.load(folder / "report.html").to_dict()["provenance"]["time"]
    assert f"computed at {time} from Table in memory (validation)" in text
    done = cli("verify", path)
    assert (done.exit_code, "working copies, which cannot be checked" in done.stderr) == (2, True)


@pytest.mark.parametrize("kind", COPIES)
def test_render_gives_the_same_bytes(kind, folder, cli, tmp_path):
    assert cli("render", folder / "report.html", "-o", f"again.{kind}").exit_code == 0
    assert (tmp_path / f"again.{kind}").read_bytes() == (folder / f"report.{kind}").read_bytes()


def test_a_house_style_reaches_word(examples, tmp_path):
    templates = examples / "house_style/templates"
    report(binormal(0, 20, 20, m=1), templates=templates, grid="0").save(tmp_path / "r.docx")
    assert any(
        p.text.startswith("Monitoring") for p in docx.Document(tmp_path / "r.docx").paragraphs
    )
