"""The HTML page and its explorer in a real browser. `visit` also watches requests and errors."""

import re
from fractions import Fraction
from importlib.resources import files

import checkers
import numpy as np
import pandas as pd
import pytest

import rocreport

PHONE = 390
CELLS = ("tp", "fp", "fn", "tn")
EVERY_STOP = """(cells) => {
  const part = (name) => document.getElementById(`explore-${name}`);
  const stops = [];
  for (let value = 0; value <= part("slider").max; value++) {
    part("slider").value = value;
    part("slider").dispatchEvent(new Event("input"));
    stops.push({
      label: part("target").textContent,
      answer: part("answer").textContent.replaceAll("\\u00a0", " "),
      counts: cells.map((cell) => Number(part(cell).textContent.replaceAll(",", ""))),
      point: ["cx", "cy"].map((axis) => Number(part("point").getAttribute(axis))),
      leaders: [...part("legend").querySelectorAll(".leads")].map((key) => key.textContent),
    });
  }
  return stops;
}"""


@pytest.fixture(params=["fraud", "awkward"])
def report(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("width", [PHONE, 701, 1366])
def test_the_page_loads_whole_and_does_not_scroll_sideways(report, width, visit):
    page = visit(report, width)
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize("browser", ["any fonts", "DejaVu alone"], indirect=True)
def test_the_main_examples_answers_fit_a_phone(fraud, visit):
    boxes = visit(fraud, PHONE).locator("#summary .scroll")
    assert set(boxes.evaluate_all("all => all.map((b) => b.scrollWidth - b.clientWidth)")) == {0}


@pytest.mark.parametrize(("name", "width"), [("fraud", 1366), ("awkward", PHONE)])
def test_axe_finds_nothing_serious(name, width, visit, request):
    page = visit(request.getfixturevalue(name), width)
    page.evaluate(checkers.axe().read_text("utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] }).then((r) => r.violations)")
    serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
    assert [(rule["id"], rule["nodes"][0]["html"]) for rule in serious] == []


def counts_at(label, scores, threshold):
    flagged = scores >= threshold
    return [int((a & b).sum()) for a in (flagged, ~flagged) for b in (label, ~label)]


@pytest.mark.parametrize("criterion", ["tpr", "alpha"])
def test_every_stop_shows_the_best_rule_and_its_counts(criterion, awkward, awkward_tables, visit):
    page = visit(awkward)
    record = rocreport.load(awkward).to_dict()
    page.select_option("#explore-criterion", index=int(criterion == "alpha"))
    for index, frontier in enumerate(record["frontiers"]):
        table = dict(awkward_tables[frontier["dataset"]])
        label, lower = table.pop("label"), record["models"][-1]
        table[lower] = -table[lower]
        every_rule = [counts_at(label, s, t) for s in table.values() for t in (*s, np.inf)]
        page.select_option("#explore-dataset", index=index)
        seen = page.evaluate(EVERY_STOP, list(CELLS))
        for shown, stop in zip(seen, frontier[f"{criterion}_stops"], strict=True):
            tp, fp, fn, tn = shown["counts"]
            if stop["target"] == 0.875 and criterion == "tpr":
                # This target was asked of the given threshold, so the explorer shows that rule.
                [model] = re.findall(
                    r"the report’s rule is “([^“]*)” at score ≥ 0.5", shown["answer"]
                )
                assert counts_at(label, table[model], 0.5) == shown["counts"]
                continue
            assert shown["counts"] == [stop["point"][cell] for cell in CELLS]
            assert set(shown["leaders"]) == set(stop["models"])
            place = [300 * fp / (fp + tn), 300 * fn / (tp + fn)]
            assert shown["point"] == pytest.approx(place, abs=0.02)
            if stop["point"]["threshold"] is not None:
                assert (" leads " in shown["answer"]) == (len(stop["models"]) == 1)
            assert re.match(f"On the {frontier['dataset']}", shown["answer"])
            assert f"catches {tp:,} of {tp + fn:,}" in shown["answer"]
            # What the reader sees gives the same counts from the rows, and no rule does better.
            if rule := re.search(
                r"“([^“]*)” (?:leads )?at score ([≥≤]) (\S+)\. It", shown["answer"]
            ):
                threshold = float(rule[3]) * (1 if rule[2] == "≥" else -1)
                assert counts_at(label, table[rule[1]], threshold) == shown["counts"]
            else:
                assert "nothing beats flagging" in shown["answer"] and 0 in (tp + fp, fn + tn)
            target = Fraction(shown["label"].split()[-1].rstrip("%"))
            if criterion == "tpr":
                needed = target * (tp + fn) / 100
                assert tp >= needed and fp == min(c[1] for c in every_rule if c[0] >= needed)
            else:
                assert target * fp + fn == min(target * c[1] + c[2] for c in every_rule)


def test_the_keyboard_reaches_and_moves_every_control(fraud, visit):
    page = visit(fraud)
    answer, slider = page.locator("#explore-answer"), page.locator("#explore-slider")
    assert slider.get_attribute("aria-valuetext") == "TPR ≥ 95%"
    assert "On the validation set, the report’s rule is “boosted”" in answer.inner_text()
    page.get_by_role("link", name="Explore").press("Enter")
    for key in ("Tab", "ArrowDown", "Tab", "Tab", *["ArrowLeft"] * 15):
        page.keyboard.press(key)
    assert slider.get_attribute("aria-valuetext") == "TPR ≥ 80%"
    assert "On the test set, “forest” leads" in answer.inner_text()
    for key in ("Shift+Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert slider.get_attribute("aria-valuetext") == "Alpha = 0.05"
    assert "per 100,000 cases, at 2% prevalence" in answer.inner_text()


def test_without_scripts_only_the_explorer_is_missing(fraud, visit):
    whole, bare = (visit(fraud, java_script_enabled=on) for on in (True, False))
    assert whole.locator("#explore").is_visible()
    assert "Explore" not in bare.locator("body").inner_text()
    others = "main > section:not(#explore, #downloads)"
    assert all(section.is_visible() for section in bare.locator(others).all())
    assert bare.locator(others).all_inner_texts() == whole.locator(others).all_inner_texts()


def test_the_explorer_is_absent_from_print(fraud, visit):
    page = visit(fraud)
    page.emulate_media(media="print")
    assert page.locator("#summary").is_visible()
    assert "Explore" not in page.locator("body").inner_text()


def test_the_script_and_the_page_are_small(fraud):
    assert len(files("rocreport.templates").joinpath("explorer.js").read_bytes()) < 15_000
    assert fraud.stat().st_size < 1_000_000


def test_the_links_save_the_record_and_each_table(fraud, browser):
    page, report = browser.new_page(), rocreport.load(fraud)
    page.goto(fraud.as_uri())
    files = page.locator("#downloads li a").evaluate_all("all => all.map((a) => a.download)")
    assert files == [f"{n}.csv" for n in report.table_names if any(report.table(n).values())]
    saved = []
    for name in ("The record, as JSON", "Each model's areas on each dataset"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name, exact=True).click()
        saved.append(download.value.path())
    assert rocreport.load(saved[0]).to_dict() == report.to_dict()
    assert pd.read_csv(saved[1])["auc"].tolist() == pytest.approx(report.table("auc")["auc"])
    page.close()


def test_a_print_from_the_browser_calls_itself_a_working_copy(fraud, visit):
    page = visit(fraud)
    assert "A working copy" not in page.locator("body").inner_text()
    page.emulate_media(media="print")
    text = page.locator("body").inner_text()
    assert ("A working copy" in text, "This file carries" in text) == (True, False)
