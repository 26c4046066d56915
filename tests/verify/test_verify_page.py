"""Verifying that an HTML or PDF page shows what its record says."""

import io
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont
from machines import with_only_font
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import ContentStream, NameObject, RectangleObject
from reports import EPOCH, KINDS, SMALL, change_record, process, replace_in, write_csv

import rocreport
from rocreport import _saving
from rocreport._verify import page
from rocreport._verify.pdf_text import PdfText, read_pdf
from rocreport._writers.html import generator

read_pdf_once = cache(read_pdf)


@pytest.fixture
def unchanged(built, original, monkeypatch):
    """Where a test leaves the record alone, the page made afresh is the one in `original`."""
    monkeypatch.setattr(
        page, "content_of", lambda _, kind: (original / f"report{kind}").read_bytes()
    )
    monkeypatch.setattr(page, "read_pdf", read_pdf_once)


@pytest.mark.parametrize("kind", KINDS)
def test_an_untouched_report_is_verified_in_full(kind, built, cli):
    done = cli("verify", f"report.{kind}")
    assert (done.exit_code, done.stderr) == (0, "")
    assert done.stdout.endswith("\nVerified.\n")
    assert ("Matches: the page's drawings" in done.stdout) == (kind != "json")


def test_a_number_edited_in_the_html_is_quoted(built, cli):
    replace_in("report.html", "P = 40", "P = 41")
    done = cli("verify", "report.html")
    assert done.exit_code == 3
    [line] = [line for line in done.stdout.splitlines() if line.startswith("DIFFERS")]
    shown, due = line.split("where the record gives")
    assert "P = 41" in shown and "P = 40" in due


def test_a_record_changed_under_the_html_differs_from_the_page_and_the_inputs(built):
    change_record(lambda record: record["results"][0]["auc"].update(value=0.999), "report.html")
    differences = rocreport.verify("report.html").differences
    assert differences[0].startswith("the visible text has")
    assert differences[-1].startswith("results[0].auc.value is 0.999")


def test_a_record_that_gives_no_page_fails(built):
    change_record(lambda record: record["results"].pop(), "report.html")
    assert "the record is damaged" in rocreport.verify("report.html").differences[-1]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("%3E100%25%3C", "%3E90%25%3C", "visible text has '90%'"),
        ("stroke: %230072b2", "stroke: %23d55e00", "drawings"),
        ("</style>", ".warning { display: none }</style>", "markup"),
        ("</body>", "<script>document.body.remove()</script></body>", "markup"),
        (
            '{"format":1,',
            '{"format":1,"x":"</script ><style>td{opacity:0}</style><script>",',
            "markup",
        ),
        ("</main>", "<p>Approved.</p></main>", "visible text has 'Approved.'"),
        ('content="rocreport ', 'content="other ', "no longer says"),
        ('content="rocreport ', 'content="rocreport " x="', "no longer says"),
    ],
)
def test_any_other_edit_of_the_html_is_caught(old, new, named, unchanged):
    replace_in("report.html", old, new)
    assert any(named in text for text in rocreport.verify("report.html").differences)


def test_windows_line_ends_are_no_edit(unchanged):
    path = Path("report.html")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert str(rocreport.verify(path)).endswith("\nVerified.")


def test_a_page_of_another_version_is_reported_as_not_checked(unchanged):
    replace_in(
        "report.html", f'content="rocreport {rocreport.__version__}', 'content="rocreport 0.1'
    )
    found = rocreport.verify("report.html", strict=False)
    assert found.ok
    [text] = found.not_checked
    assert text.startswith("the visible text") and "rocreport 0.1" in text


def test_another_matplotlib_excuses_only_the_figures(unchanged):
    replace_in("report.html", generator(False), f"rocreport {rocreport.__version__} (matplotlib 1)")
    replace_in("report.html", "%3E100%25%3C", "%3E90%25%3C")
    found = rocreport.verify("report.html", strict=False)
    assert found.ok
    assert found.not_checked[0].startswith("the figures")
    replace_in("report.html", "</style>", ".warning { display: none }</style>")
    assert not rocreport.verify("report.html", strict=False)


def edit_pdf(change, producer=None):
    writer = PdfWriter(io.BytesIO(Path("report.pdf").read_bytes()), incremental=True)
    change(writer)
    if producer:
        writer.add_metadata({"/Producer": producer})
    writer.write("report.pdf")


def erase_a_line(writer):
    stream = writer.pages[0].get_contents()
    del stream.operations[[operator for _, operator in stream.operations].index(b"TJ")]
    writer.pages[0].replace_contents(stream)


def paint_over(writer):
    stream = ContentStream(None, writer)
    stream.set_data(writer.pages[0].get_contents().get_data() + b"\n1 g 0 0 500 500 re f")
    writer.pages[0].replace_contents(stream)


def comment(writer):
    writer.add_annotation(0, FreeText(text="P = 41", rect=(50, 700, 200, 720)))


def crop(writer):
    writer.pages[0].cropbox = RectangleObject([0, 700, 595, 842])


def swap_glyphs(writer):
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        program = font["/DescendantFonts"][0]["/FontDescriptor"]["/FontFile2"]
        program.set_data(program.get_data()[::-1])


@pytest.mark.parametrize("change", [paint_over, comment, crop, swap_glyphs])
def test_a_pdf_with_other_bytes_fails_although_its_text_matches(change, unchanged):
    edit_pdf(change)
    found = rocreport.verify("report.pdf")
    assert (found.ok, found.left_out) == (False, ("the drawings and layout",))


def test_changed_text_in_a_pdf_fails_a_partial_check_too(unchanged):
    edit_pdf(erase_a_line, "An editor")
    [difference] = rocreport.verify("report.pdf", strict=False).differences
    assert "the visible text has" in difference


def test_other_text_from_another_weasyprint_is_reported_as_not_checked(unchanged):
    edit_pdf(erase_a_line, "WeasyPrint 1.0")
    text, _ = rocreport.verify("report.pdf").not_checked
    assert text.startswith("the visible text: WeasyPrint 1.0")


def test_a_pdf_is_verified_in_full_on_a_machine_with_other_fonts(built):
    done = process("verify", "report.pdf", **with_only_font(built, "DejaVuSerif"))
    assert (done.returncode, "Not checked" in done.stdout) == (0, False)


def test_the_text_of_a_pdf_that_borrowed_a_font_is_checked_on_a_machine_with_another(inputs):
    options = ["--title", "ℵ", "--brief", "-o", "report.pdf"]
    process(*SMALL, *options, **with_only_font(inputs, "DejaVuSans"))
    done = process("verify", "--partial", "report.pdf", **with_only_font(inputs, "STIXGeneral"))
    assert done.returncode == 0
    assert "Matches: the visible text" in done.stdout
    assert "Not checked: the drawings and layout" in done.stdout


@pytest.mark.parametrize(("shown", "due"), [("模型 40", "\0?\0? 40"), ("“שלום ”40", "“ ”שלום40")])
def test_text_that_other_fonts_garble_is_excused(shown, due):
    stored = PdfText("rocreport 1", "WeasyPrint 1", frozenset(["A"]), [shown], [])
    assert page._excuse(stored, replace(stored, text=[due], fonts=frozenset(["B"])))
    assert page._excuse(stored, replace(stored, text=[due])) is None


def test_without_pango_the_numbers_of_a_pdf_are_still_checked(built, monkeypatch):
    def missing(*_):
        raise _saving.PangoMissingError("A PDF needs the Pango library.")

    monkeypatch.setattr(_saving, "pdf_of", missing)
    found = rocreport.verify("report.pdf", strict=False)
    assert found.ok and found.checked[-1].startswith("every number")
    assert found.not_checked == ("the visible text: A PDF needs the Pango library.",)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f'content="rocreport {rocreport.__version__}', 'content="rocreport 0.1'),
        (generator(custom=False), generator(custom=True)),
    ],
    ids=["another version", "custom templates"],
)
def test_a_claim_that_keeps_an_edited_page_from_being_checked_fails(old, new, unchanged, cli):
    replace_in("report.html", old, new)
    replace_in("report.html", "P = 40", "P = 41")
    runs = [cli("verify", "report.html", *flag) for flag in ([], ["--strict"], ["--partial"])]
    assert [done.exit_code for done in runs] == [3, 3, 0]
    assert ["add --partial" in done.stderr for done in runs] == [True, True, False]
    assert runs[0].stdout.endswith("\nPartly verified. Left out: the visible text.\n")
    assert not rocreport.verify("report.html")
    assert rocreport.verify("report.html", strict=False)


def in_colour(font):
    font["COLR"] = buildCOLR({font.getBestCmap()[ord("😀")]: [("O", 0)]})
    font["CPAL"] = buildCPAL([[(1, 0.8, 0, 1)]])


def variable(font):
    builder = FontBuilder(font=font)
    builder.setupFvar([("wght", 100, 400, 900, "Weight")], [])
    builder.setupGvar({})


@pytest.mark.parametrize("change", [in_colour, variable])
def test_a_pdf_with_a_font_that_weasyprint_rewrites_is_verified_later(change, inputs):
    machine = with_only_font(inputs, "DejaVuSans")
    with TTFont(file := inputs / "DejaVuSans/DejaVuSans.ttf") as font:
        change(font)
        font.save(changed := io.BytesIO())
    file.write_bytes(changed.getvalue())
    options = ["--title", "Model 😀", "--brief", "-o", "report.pdf"]
    process(*SMALL, *options, SOURCE_DATE_EPOCH=EPOCH, **machine)
    done = process("verify", "report.pdf", **machine)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("role", ["test", "population"])
def test_a_page_is_verified_where_auc_is_zero_now_and_before(role, cli):
    for name, positives in ("old", 20), ("new", 21):
        labels = [int(row < positives) for row in range(50)]
        write_csv(f"{name}.csv", {"label": labels, "score": [row / 50 for row in range(50)]})
    cli("build", f"{role}=old.csv", "-o", "old.json")
    cli("build", f"{role}=new.csv", "--previous", "old.json", "-o", "new.html")
    assert cli("verify", "new.html").stdout.endswith("\nVerified.\n")


def test_a_page_that_unpacks_to_a_vast_size_is_not_read(unchanged):
    def bloat(writer):
        stream = ContentStream(None, writer)
        stream.set_data(b"q Q " * 10_000_000)
        writer.pages[0][NameObject("/Contents")] = writer._add_object(stream.flate_encode())

    edit_pdf(bloat)
    assert "the page cannot be read" in rocreport.verify("report.pdf").differences[0]
