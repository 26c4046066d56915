"""The scores' histograms, and names in other scripts."""

import re
from functools import partial

import checkers
import numpy as np
import pytest
from cases import binormal, codes, report, table

import rocreport
from rocreport._document.figures.canvas import composed, styled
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


def test_right_to_left_names_are_drawn_as_outlines_and_others_as_text(tmp_path):
    report(binormal(0, 20, 20, **{"מודל": 1, "plain": 1})).save(figures=tmp_path)
    figure = (tmp_path / "roc.svg").read_text("utf-8")
    assert ">plain (AUC" in figure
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
