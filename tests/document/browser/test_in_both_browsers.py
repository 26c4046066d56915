"""The page at four widths in Chromium and Firefox: nothing is cut off, hidden or out of step."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from cases import binormal
from document.browser.engines import Chromium, Firefox

import rocreport

WIDTHS = (320, 390, 720, 768, 1280)
LONG = "gradient_boosting_depth_12_learning_rate_0.05_all_features"
HELPERS = """
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const part = (name) => document.getElementById(`explore-${name}`);
  const within = (inner, outer) =>
    box(inner).left >= box(outer).left - 1 && box(inner).right <= box(outer).right + 1;
  const set = (name, value) => {
    part(name).value = value;
    part(name).dispatchEvent(new Event(name === "slider" ? "input" : "change"));
  };
"""


@pytest.fixture(scope="module", params=[Chromium, Firefox])
def engine(request, playwright):
    engine = request.param(playwright)
    engine.ask = lambda code: engine.run(f"(() => {{ {HELPERS} {code} }})()")
    yield engine
    engine.close()


@pytest.fixture(scope="session")
def twelve(tmp_path_factory):
    shifts = {f"m{index}": 1 + index / 20 for index in range(11)} | {LONG: 1.8}
    sets = {role: binormal(n, 60, 90, **shifts) for n, role in enumerate(("validation", "test"))}
    report = rocreport.evaluate(**sets, score=list(shifts), max_fpr=0.2, alpha=1, grid="0")
    assert len(report.to_dict()["models"]) == 12
    report.save(path := tmp_path_factory.mktemp("twelve") / "report.html")
    return path


@pytest.fixture(scope="session")
def billions(tmp_path_factory):
    table = binormal(0, 60, 90, a=1.5, b=1) | {"n": np.full(150, 987_654_321)}
    report = rocreport.evaluate(population=table, score=["a", "b"], count="n")
    report.save(path := tmp_path_factory.mktemp("billions") / "report.html")
    return path


@pytest.fixture(scope="session")
def weighted(tmp_path_factory):
    table = binormal(0, 60, 90, a=1.5) | {"w": np.linspace(0.5, 3, 150)}
    report = rocreport.evaluate(test=table, score="a", weight="w", threshold=0.5, grid="0")
    report.save(path := tmp_path_factory.mktemp("weighted") / "report.html")
    return path


@pytest.fixture(scope="session")
def credit(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("credit") / "report.html"
    rocreport.evaluate(config=examples / "credit/rocreport.toml").save(path)
    return path


def at_each_width(engine, path, code):
    engine.go(path.as_uri())
    found = {}
    for width in WIDTHS:
        engine.resize(width)
        assert engine.run("innerWidth") == width
        engine.settle()
        found[width] = engine.ask(code)
    return {width: faults for width, faults in found.items() if faults}


@pytest.mark.parametrize("name", ["fraud", "credit", "twelve", "billions"])
def test_nothing_is_cut_off_or_runs_together(engine, name, request):
    code = """
      const root = document.documentElement, faults = [];
      if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
      for (const cell of all("td.met, td.not_met, td.inconclusive, td.missed, td.crossed"))
        if (!within(cell, cell.closest(".scroll")) || cell.scrollWidth > cell.clientWidth + 1)
          faults.push(`verdict: ${cell.parentNode.textContent}`);
      for (const image of all("figure img"))
        if (!within(image, document.body) || box(image).width < 120) faults.push(image.alt);
      for (const table of all(".confusion table"))
        if (!within(table, table.parentNode)) faults.push(`2x2: ${table.textContent}`);
      for (const scroller of all(".scroll").filter((s) => s.scrollWidth > s.clientWidth + 1))
        faults.push(`scrolls: ${scroller.textContent}`);
      for (const element of all("main *, nav *"))
        if (["fixed", "sticky"].includes(getComputedStyle(element).position))
          faults.push(`floats over the text: ${element.textContent}`);
      return faults;"""
    assert at_each_width(engine, request.getfixturevalue(name), code) == {}


@pytest.mark.parametrize("name", ["fraud", "billions"])
def test_only_a_table_that_scrolls_is_a_tab_stop_and_each_has_its_own_name(engine, name, request):
    code = """
      const boxes = all(".scroll, .confusion");
      const stops = boxes.filter((b) => b.hasAttribute("tabindex"));
      const names = new Set(stops.map((stop) => stop.ariaLabel));
      return boxes.some((b) => stops.includes(b) !== b.scrollWidth > b.clientWidth)
        || names.size < stops.length || [...names].some((name) => name.length < 15);"""
    assert at_each_width(engine, request.getfixturevalue(name), code) == {}


def test_small_panels_are_one_across_on_a_phone_and_never_shrunk(engine, fraud):
    code = """
      const panels = all("figure.small img");
      const shrunk = panels.some((panel) => box(panel).width < panel.naturalWidth);
      return !panels.length || (innerWidth < 700 && shrunk);"""
    assert at_each_width(engine, fraud, code) == {}


@pytest.mark.parametrize("name", ["billions", "weighted"])
def test_a_confusion_table_is_copied_as_three_rows_of_three(engine, name, request):
    code = """
      const shapes = all(".confusion table").map((table) => {
        getSelection().selectAllChildren(table);
        const rows = getSelection().toString().trim().split(/[\\r\\n]+/);
        return rows.map((row) => row.split("\\t").length).join();
      });
      return shapes.length ? shapes.filter((shape) => shape !== "3,3,3") : "no table";"""
    assert at_each_width(engine, request.getfixturevalue(name), code) == {}


@pytest.mark.parametrize("name", ["fraud", "credit"])
def test_every_table_is_copied_as_its_rows_and_columns(engine, name, request):
    engine.go(request.getfixturevalue(name).as_uri())
    engine.resize(1280)
    engine.settle()
    code = """
      return all(".scroll table").flatMap((table) => {
        getSelection().selectAllChildren(table);
        const copied = getSelection().toString().replace(/^[\\r\\n]+|[\\r\\n]+$/g, "");
        const shape = copied.split(/[\\r\\n]+/).map((row) => row.split("\\t").length);
        const due = [...table.rows].map((row) => row.cells.length);
        // Text has no way to keep a heading over several columns.
        const first = table.querySelector(".spans") ? 1 : 0;
        return shape.slice(first).join() === due.slice(first).join() ? [] : copied;
      });"""
    assert engine.ask(code) == []


def test_a_long_name_stays_beside_its_numbers(engine, twelve):
    code = f"""
      const cells = all("#targets td").filter((cell) => cell.textContent === {json.dumps(LONG)});
      const width = (cell) => cell.closest("table").rows[0].cells.length;
      return !cells.length || cells.some((cell) => cell.parentNode.cells.length !== width(cell));"""
    assert at_each_width(engine, twelve, code) == {}


def test_twelve_models_have_twelve_colours(engine, twelve):
    engine.go(twelve.as_uri())
    colours = engine.ask('return all("#explore-legend path").map((p) => p.getAttribute("stroke"));')
    assert len(colours) == len(set(colours)) == 12
    figure = engine.ask('return decodeURIComponent(all("#curves figure img")[0].src);')
    assert all(colour in figure for colour in colours)


def test_the_explorer_has_every_criterion_with_its_answer_beside_it(engine, twelve):
    code = """return box(part("slider")).height < 24 ||
      box(part("answer")).bottom - box(part("slider")).top > 400;"""
    assert at_each_width(engine, twelve, code) == {}
    assert engine.ask('return part("target").textContent;') == "FPR ≤ 20%"
    answer = engine.ask('set("criterion", "Lowest cost"); return part("answer").textContent;')
    assert "Its cost in misses is" in answer


def test_each_criterion_keeps_its_place(engine, fraud):
    engine.go(fraud.as_uri())
    code = """set("slider", 79); set("criterion", "Lowest cost"); set("criterion", "Required TPR");
      return part("target").textContent;"""
    assert engine.ask(code) == "TPR ≥ 80%"


@pytest.fixture
def served(fraud):
    handler = partial(SimpleHTTPRequestHandler, directory=fraud.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize("from_a_file", [True, False])
def test_after_back_the_controls_and_the_answer_agree(engine, fraud, served, from_a_file):
    (fraud.parent / "other.html").write_text("<p>Another page")
    folder = f"{fraud.parent.as_uri()}/" if from_a_file else served
    engine.go(folder + fraud.name)
    engine.ask('set("dataset", "Test set"); set("criterion", "Lowest cost"); set("slider", 15);')
    engine.go(f"{folder}other.html")
    engine.back()
    state = """return [part("dataset").value, part("criterion").value, part("target").textContent,
      part("answer").textContent];"""
    dataset, criterion, target, answer = engine.ask(state)
    assert answer.startswith(f"On the {dataset.lower()}")
    assert target.startswith("Alpha") == (criterion == "Lowest cost")
    engine.press_end("explore-slider")
    assert engine.ask(state)[2] in ("TPR ≥ 100%", "Alpha = 1000")


def test_each_section_leads_back_to_the_contents_and_the_grid_has_an_index(engine, fraud):
    code = """
      document.querySelector(all("#grid .index a").at(-1).hash).scrollIntoView();
      const shows = (e) => box(e).height > 0 && box(e).top >= -1 && box(e).top < innerHeight;
      const caption = all("#grid .caption").find(shows).textContent;
      const hasLink = (h2) => box(h2.parentNode.querySelector("a.back")).height > 0;
      const leadsBack = all("h2:has(.number)").every(hasLink) || all("nav a").some(shows);
      return !caption.includes("logistic") || !leadsBack;"""
    assert at_each_width(engine, fraud, code) == {}


def test_a_terms_meaning_is_a_sentence_on_a_wide_line(engine, fraud):
    code = """
      const row = all(".terms tr").find((row) => row.textContent.startsWith("Specificity"));
      return !row.cells[1].textContent.endsWith("left alone.") || box(row.cells[1]).width < 200;"""
    assert at_each_width(engine, fraud, code) == {}
