"""What the figures show and say, and their files."""

import re
from functools import partial
from pathlib import Path

import checkers
import numpy as np
import pytest
from cases import binormal, codes, report, table
from matplotlib.figure import Figure
from pypdf import PdfReader
from reports import process

import rocreport
from rocreport._document.figures.canvas import composed, styled
from rocreport._document.figures.curves import draw_joint_hull
from rocreport._document.figures.scores import distribution


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(("cases", "error"), [(100, 0.011), (20_000, 0.006)])
def test_the_histograms_are_those_of_the_rows(cases, error, lower):
    data = binormal(0, cases, 2 * cases, m=-1.5 if lower else 1.5)
    made = report(data, min_tpr=0.8, lower_is_positive=["m"] * lower)
    with styled():
        [axes] = composed([partial(distribution, made._run, "m")]).axes
    for patch, rows in zip(axes.patches, (data["label"], ~data["label"]), strict=True):
        shares, edges, _ = patch.get_data()
        due = np.histogram(data["m"][rows].clip(edges[0], edges[-1]), edges)[0] / rows.sum()
        assert shares == pytest.approx(due, abs=error)
    assert axes.lines[0].get_xdata()[0] == made.rule().threshold


def test_right_to_left_names_are_drawn_as_outlines_and_others_as_text():
    made = report(binormal(0, 20, 20, **{"מודל": 1, "plain": 1}))
    [figure] = made._document.figures["roc"].images
    assert ">plain, AUC" in figure
    assert not re.search("<text[^<]*מודל", figure)


def test_a_glyph_that_no_font_has_is_named(tmp_path):
    checkers.font_files(":", "system")
    data = table(**{"αβγ": ([0.9, 0.4], [0.5, 0.1])})
    made = report(data)
    assert "missing_glyphs" not in codes(made.to_dict())
    assert "“x\U000f0001” (U+F0001)" in report(data, note="x\U000f0001").summary()
    made.save(tmp_path / "report.json")
    retitled = rocreport.load(tmp_path / "report.json", title="\U000f0001")
    assert "missing_glyphs" in codes(retitled.to_dict())


PAIR = binormal(0, 120, 200, a=1.5, b=1.2)


@pytest.mark.parametrize(("corners", "has_dots"), [(50, True), (1200, False)])
def test_a_hull_has_dots_unless_they_would_run_together(corners, has_dots):
    step = np.arange(1, corners + 1)
    counted = {"label": np.repeat([1, 0], corners), "m": np.tile(step / corners, 2)}
    made = rocreport.evaluate(
        counted | {"cases": np.r_[step, step[::-1]]}, dataset="test", count="cases"
    )
    draw_joint_hull(made._run, "test", axes := Figure().add_subplot())
    hull, *dots = axes.lines
    assert len(hull.get_xdata()) == corners + 1
    assert bool(dots) == has_dots


def words_of(made):
    """Each figure's caption and text for the blind, with all that is written in it."""
    words = {}
    for name, plot in made._document.figures.items():
        with styled():
            figure = composed(plot.panels)
        texts = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
        words[name] = " | ".join([plot.caption, plot.alt, *(text.get_text() for text in texts)])
    return words


def test_a_given_threshold_is_labelled_and_no_searched_one_is_called_chosen_or_best():
    words = words_of(report(PAIR, threshold="b=0.2", min_tpr=0.85, alpha=1))
    assert all("threshold 0.2" in words[name] for name in ("roc", "target-1"))
    assert not re.search("chosen|best rule", " ".join(words.values()))


def test_with_youden_no_figure_speaks_of_a_cost():
    made = report(PAIR, youden=True)
    assert not re.search("(?i)cost|cheap", " ".join(words_of(made).values()))
    with styled():
        [axes] = composed(made._document.figures["cost-1"].panels).axes
    scores, label = PAIR[made.rule().model], PAIR["label"]
    indices = [(scores[label] >= t).mean() - (scores[~label] >= t).mean() for t in scores]
    assert axes.lines[0].get_ydata().max() == pytest.approx(max(indices))


def test_an_audience_sees_no_hull_and_no_example_rule():
    words = " ".join(words_of(report(PAIR, audience="clinical")).values())
    assert not re.search(r"hull|random|mix|≥|threshold -?\d|cost", words)


def test_with_several_judges_every_figure_says_which_it_shows():
    made = rocreport.evaluate(validation=PAIR, test=PAIR, population=PAIR, score="a", min_tpr=0.8)
    for name, words in words_of(made).items():
        caption, _, *drawn = words.split(" | ")
        for text in (caption, " ".join(drawn)):
            assert re.search(r"(?i)(test|validation)\sset|population", text), name


def test_a_crossing_under_a_limit_on_false_alarms_lies_on_both_curves():
    made = report(binormal(0, 300, 300, wide=(1.6, 2.5), narrow=(1.3, 0.6)), max_fpr=0.03)
    with styled():
        [axes] = composed(made._document.figures["overview"].panels).axes
    [[cross]] = (line.get_xydata() for line in axes.lines if line.get_marker() == "x")
    assert all(np.hypot(*(ln.get_xydata() - cross).T).min() < 0.01 for ln in axes.lines[1:3])
    assert any(text.get_text().endswith(f"{cross[0]:.1%} FPR") for text in axes.texts)


def test_a_figures_pdf_is_vector_has_its_fonts_and_is_the_same_in_another_process(tmp_path):
    made = report(binormal(0, 20, 20, m=1), require="auc >= 0.5")
    made.save(tmp_path / "report.json")
    done = process(
        "render", "report.json", "-o", "r.json", "--figures", "there", "--quiet", cwd=tmp_path
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert {path.stem for path in tmp_path.glob("there/*.pdf")} == set(made.plot_names)
    assert (tmp_path / "there/roc.pdf").read_bytes() == made._document.figures["roc"].pdf()
    [page] = PdfReader(tmp_path / "there/roc.pdf").pages
    assert not page.images and "AUC" in page.extract_text()
    fonts = [font["/DescendantFonts"][0] for font in page["/Resources"]["/Font"].values()]
    assert fonts and all("/FontFile2" in font["/FontDescriptor"] for font in fonts)


def test_a_figure_replaces_neither_an_output_nor_an_input(built, cli):
    Path("report.pdf").rename("roc.pdf")
    before = Path("roc.pdf").read_bytes()
    done = cli("render", "roc.pdf", "-o", "again.json", "--figures", ".")
    assert "would change the input roc.pdf" in done.stderr
    done = cli("render", "report.json", "-o", "roc.pdf", "--figures", ".")
    assert "A figure would replace the output roc.pdf" in done.stderr
    assert Path("roc.pdf").read_bytes() == before and not Path("roc.svg").exists()
