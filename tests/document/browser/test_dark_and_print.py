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
    given = [step / 10 for step in range(20)]
    sets = {role: binormal(n, 60, 90, a=1) for n, role in enumerate(("validation", "test"))}
    rocreport.evaluate(**sets, score="a", threshold=given, grid="0").save(tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    page.evaluate("""() => {
      const long = document.querySelector(".numbered:not(.short):has(.heading) .scroll");
      document.body.replaceChildren(long.cloneNode(true));
    }""")
    page.add_style_tag(content="@page { size: 210mm 90mm; margin: 0 }")
    printed = pypdf.PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    pages = [text for each in printed.pages if "≥" in (text := each.extract_text())]
    assert len(pages) > page.locator("table").count()
    assert all("validation set" in text or "test set" in text for text in pages)
