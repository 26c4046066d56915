"""Users' text stays text in every output; the PDF's form and the figures' files."""

import html
import re
from pathlib import Path
from xml.etree import ElementTree

import checkers
import pytest
from matplotlib.image import imread
from pypdf import PdfReader
from reports import KINDS, columns, outputs, process, read_record, write_csv

import rocreport

NAMES = ["a<b&c", "</script>", "{{ 7*7 }}", "cost_$5_$10", "_base", "模型甲", "[red]"]
TITLE, AUTHOR, NOTES = "<b>Q3</b> & {{ 7*7 }}", 'O\'Neil "</title>"', ["<!-- one", "[bold]two"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A report with a model for each name, and what the terminal showed."""
    folder = tmp_path_factory.mktemp("awkward")
    label = [("<i>no", "$yes$")[y] for y in columns(0)["label"]]
    scores = {name: columns(seed)["forest"] for seed, name in enumerate(NAMES)}
    write_csv(folder / "[x] & y.csv", {"label": label, **scores})
    done = process(
        *["build", "test=[x] & y.csv", "--positive", "$yes$", "--threshold", "0", "--grid", "0"],
        *(word for name in NAMES for word in ("--score", name)),
        *["--title", TITLE, "--author", AUTHOR, "--note", NOTES[0], "--note", NOTES[1]],
        *["--paper", "letter", "--figures", "figures/new", *outputs(*KINDS)],
        cwd=folder,
        PYTHONUTF8="1",
    )
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def missing(text, *more):
    return [name for name in (*NAMES, "$yes$", "<i>no", *more) if name not in text]


def test_the_terminal_and_the_record(awkward):
    folder, terminal = awkward
    assert missing(terminal, "[x] & y.csv") == ["<i>no"]  # It names only the positive class.
    record = read_record(folder / "report.json")
    assert record["models"] == NAMES
    assert [record["settings"][key] for key in ("title", "author", "note")] == [
        TITLE,
        AUTHOR,
        NOTES,
    ]


def test_the_html(awkward):
    path = awkward[0] / "report.html"
    page = path.read_text("utf-8")
    text = html.unescape(re.sub(r"(?s)<script.*?</script>|<[^>]*>", "", page))
    assert missing(text, TITLE, AUTHOR, *NOTES, "[x] & y.csv") == []
    assert page.count("</script>") == page.count("<script")
    assert rocreport.load(path).to_dict()["models"] == NAMES


def test_the_pdf(awkward, original):
    checkers.font_files(":lang=zh", "CJK")
    path = awkward[0] / "report.pdf"
    assert missing(checkers.pdftotext(path), TITLE, AUTHOR, *NOTES, "[x] & y.csv") == []
    pdf = PdfReader(path)
    assert (pdf.metadata.title, pdf.metadata.author) == (TITLE, AUTHOR)
    widths = [round(p.pages[0].mediabox.width) for p in (pdf, PdfReader(original / "report.pdf"))]
    assert widths == [612, 595]


def test_pdfs_are_tagged_pdf_a_3(awkward, original):
    checkers.font_files(":lang=zh", "CJK")
    paths = [folder / "report.pdf" for folder in (awkward[0], original)]
    done = checkers.verapdf("--flavour", "3a", "--format", "text", "-v", *paths)
    assert re.findall("(?m)^[A-Z]+", done.stdout) == ["PASS"] * 2, done.stdout + done.stderr


def test_each_figure_of_the_page_is_saved_as_svg_and_png(awkward):
    folder = awkward[0] / "figures/new"
    drawings = sorted(folder.glob("*.svg"))
    assert len(drawings) >= (awkward[0] / "report.html").read_text("utf-8").count("<figure")
    assert all(imread(path.with_suffix(".png")).std() > 0 for path in drawings)
    texts = {text for path in drawings for text in ElementTree.parse(path).getroot().itertext()}
    assert [name for name in NAMES if not any(text.startswith(name) for text in texts)] == []


def test_a_control_character_in_a_name_is_spelled_out(inputs, cli):
    done = cli("build", "test=test.csv", "--score", "a\x1b[2J\x01=forest", "--threshold", "0")
    page = Path("report.html").read_text("utf-8")
    assert "a\\x1b[2J\\x01" in done.stdout and "a\\x1b[2J\\x01" in page
    assert not re.search("[\x01\x1b]|%1B", done.stdout + page)
