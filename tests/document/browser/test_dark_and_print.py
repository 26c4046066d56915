"""The page where the browser changes it: in forced dark colours, and on paper."""

import io

import numpy as np
import pypdf
import pytest
from cases import binormal
from PIL import Image

import rocreport


@pytest.mark.parametrize("how", ["forced colours", "automatic dark mode"])
def test_the_explorers_title_and_target_line_show_in_the_dark(how, fraud, visit):
    forced = "active" if how == "forced colours" else "none"
    page = visit(fraud, color_scheme="dark", forced_colors=forced)
    if how == "automatic dark mode":
        session = page.context.new_cdp_session(page)
        session.send("Emulation.setAutoDarkModeOverride", {"enabled": True})

    def greys(selector):
        picture = Image.open(io.BytesIO(page.locator(selector).screenshot()))
        return np.asarray(picture.convert("L"), dtype=int)

    assert np.median(greys("h1")) < 60
    for ink in ("text[font-weight=bold]", "path[stroke-width='0.8']"):
        before = greys("#explore-plot")
        page.locator(f"#explore-plot {ink}").evaluate("(element) => element.remove()")
        assert (abs(before - greys("#explore-plot")) > 70).sum() > 100


def test_a_printed_table_names_its_dataset_on_every_page(tmp_path, visit):
    grid = ",".join(f"{step / 100 + 0.001:.3f}" for step in range(90))
    sets = {role: binormal(n, 60, 90, a=1) for n, role in enumerate(("validation", "test"))}
    rocreport.evaluate(**sets, score="a", grid=grid).save(tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    page.evaluate("document.body.replaceChildren(document.querySelector('#grid .table'))")
    page.evaluate("document.querySelector('.caption').remove()")
    pages = [each.extract_text() for each in pypdf.PdfReader(io.BytesIO(page.pdf())).pages]
    assert len(pages) > 1
    assert all(" set" in text for text in pages)
