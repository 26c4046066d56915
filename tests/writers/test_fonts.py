"""A PDF and the figures bring their own font, whatever the machine has."""

import base64
import io
import re
from pathlib import Path

import checkers
import pytest
from cases import binormal, codes, report
from fontTools.ttLib import TTFont
from machines import with_only_font
from matplotlib import font_manager
from matplotlib.text import Text
from pypdf import PdfReader
from reports import EPOCH, SMALL, process

from rocreport import _fonts
from rocreport._document.figures.canvas import composed, styled
from rocreport._document.figures.panel import Frame
from rocreport._document.figures.plot import Plot

MARKS = "✓▲■≥≤−×"
RENDERING = """<match target="font">
  <edit name="autohint"><bool>true</bool></edit>
  <edit name="hintstyle"><const>hintfull</const></edit>
  <edit name="antialias"><bool>false</bool></edit>
  <edit name="rgba"><const>bgr</const></edit>
</match>"""


def fonts_in(path):
    pages = PdfReader(path).pages
    fonts = (font for page in pages for font in page["/Resources"]["/Font"].values())
    return {font["/BaseFont"].partition("+")[2] for font in fonts}


def assert_the_same_pdf_on_two_machines(folder, *arguments):
    """Build here, and on a machine with one font and other settings for drawing it."""
    for name, machine in ("here", {}), ("there", with_only_font(folder, "DejaVuSerif", RENDERING)):
        done = process(*arguments, "-o", folder / f"{name}.pdf", SOURCE_DATE_EPOCH=EPOCH, **machine)
        assert done.returncode == 0, done.stderr
    assert all(name.startswith("Rocreport-") for name in fonts_in(folder / "here.pdf"))
    assert (folder / "here.pdf").read_bytes() == (folder / "there.pdf").read_bytes()


def test_the_main_example_is_the_same_file_on_any_machine(examples, tmp_path):
    config = examples / "fraud/rocreport.toml"
    assert_the_same_pdf_on_two_machines(tmp_path, "build", "--config", config)


def test_greek_cyrillic_and_marks_need_no_installed_font_in_any_style(inputs):
    Path("house").mkdir()
    Path("house/style.css").write_text("h1, .byline, dd code { font-style: italic }")
    text = f"Модель αβγ {MARKS}"
    options = ["--title", text, "--note", text, "--templates", "house"]
    assert_the_same_pdf_on_two_machines(inputs, *SMALL, *options)


def test_the_characters_of_our_font_are_never_missing(tmp_path, monkeypatch):
    checkers.font_files(":", "system")
    monkeypatch.setenv("FONTCONFIG_FILE", with_only_font(tmp_path, "cmr10")["FONTCONFIG_FILE"])
    data = binormal(0, 20, 20, m=1)
    assert "missing_glyphs" not in codes(report(data, note=f"Жα{MARKS}").to_dict())
    assert "(U+6A21)" in report(data, note="Ж模").summary()


def test_a_house_style_sets_the_font_of_the_text_but_not_of_the_figures(inputs):
    Path("house").mkdir()
    Path("house/style.css").write_text(':root { --font: "DejaVu Serif" }')
    process(*SMALL, "--templates", "house", "-o", "r.pdf", **with_only_font(inputs, "DejaVuSerif"))
    assert {"DejaVu-Serif", "Rocreport-Sans"} <= fonts_in("r.pdf")


def panel(_):
    return Frame("Модель", "font-family: x", "y")


def test_matplotlib_draws_with_our_font():
    with styled():
        texts = composed([panel]).findobj(Text)
        files = {Path(font_manager.findfont(text.get_fontproperties())) for text in texts}
    assert files == {_fonts.REGULAR.path.resolve(), _fonts.BOLD.path.resolve()}


def test_a_saved_svg_carries_the_font_and_a_pages_image_only_names_it():
    plot = Plot("", "", [panel])
    fonts = re.findall(r"data:font/woff;base64,([^']*)", plot.svg().decode())
    assert len(fonts) == 2
    for font in fonts:
        assert set(map(ord, "Модель")) <= set(
            TTFont(io.BytesIO(base64.b64decode(font))).getBestCmap()
        )
    [image] = plot.images
    assert (image.count(_fonts.TEXT_FAMILY), image.count("@font-face")) == (1, 0)
    assert ">font-family: x</text>" in image


@pytest.mark.parametrize("label", ["short", "a label so long that it takes a second line"])
def test_row_labels_are_anchored_at_their_right_edge_so_another_font_fits(label):
    [image] = Plot("", "", [lambda _: Frame("", "", rows=[label])]).images
    lines = re.findall(r"<text ([^>]*)>[a-z]", image)
    assert lines and all("text-anchor: end" in line for line in lines)
