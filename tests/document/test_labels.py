"""No label lies on a curve or on another label, by matplotlib's own measure of what it drew."""

from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from cases import binormal, report
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path as Outline
from matplotlib.transforms import Bbox

import rocreport
from rocreport._document.figures.canvas import composed, styled
from rocreport._document.figures.panel import Frame, Label

EXAMPLES = Path(__file__).parents[2] / "examples"
# The house style has the figures of the fraud example.
NAMES = sorted({path.parent.name for path in EXAMPLES.glob("*/rocreport.toml")} - {"house_style"})


@cache
def example(name):
    if name == "simplest":
        return rocreport.evaluate(test=EXAMPLES / "fraud/test.csv", positive="fraud")
    evaluate = rocreport.evaluate_each if name == "moderation" else rocreport.evaluate
    return evaluate(config=EXAMPLES / name / "rocreport.toml")


def strokes(axes):
    """Each straight piece of each line, and each marker, in pixels."""
    paths = [(patch.get_path(), patch.get_transform()) for patch in axes.patches]
    paths += [(p, bars.get_transform()) for bars in axes.collections for p in bars.get_paths()]
    paths += [(ln.get_path(), ln.get_transform()) for ln in axes.lines if ln.get_ls() != "None"]
    for path, transform in paths:
        yield transform.transform_path(path).cleaned(remove_nans=True)
    for line in (line for line in axes.lines if line.get_marker() != "None"):
        square = Outline.unit_rectangle().vertices - 0.5
        for at in line.get_transform().transform(line.get_xydata()):
            yield Outline(at + square * line.get_markersize() * axes.figure.dpi / 72)


def faults(panel):
    """What is wrong with a panel's words: they overlap, are cut off, or are missing."""
    frames = []
    with styled():
        figure = composed([lambda axes: frames.append(panel(axes)) or frames[0]])
        [axes], renderer = figure.axes, FigureCanvasAgg(figure).get_renderer()
        texts = [*axes.texts, *figure.texts]
        boxes = {text: text.get_window_extent(renderer) for text in texts if text.get_text()}
    for a, b in combinations(boxes, 2):
        if boxes[a].padded(-0.5).overlaps(boxes[b].padded(-0.5)):
            yield f"{a.get_text()} lies on {b.get_text()}"
    for text, box in boxes.items():
        if Bbox.union([box.padded(-1), figure.bbox]).size.sum() > figure.bbox.size.sum() + 1e-6:
            yield f"{text.get_text()} is cut off"
    for stroke in strokes(axes):
        for text in axes.texts:
            if any(
                Outline(part).intersects_bbox(boxes[text], filled=False)
                for part in stroke.to_polygons(closed_only=False)
            ):
                yield f"{text.get_text()} lies on a line"
    written = [text.get_text() for text in axes.texts]
    for label in frames[0].labels:
        points = label.of.get_transform().transform(label.of.get_xydata())
        is_in_view = len(points) > 1 or axes.bbox.contains(*points[0])
        if label.is_needed and is_in_view and label.text not in written:
            yield f"{label.text} is missing"


def faults_of(made, *names):
    plots = {n: plot for n, plot in made._document.figures.items() if n in names or not names}
    return [(n, fault) for n, plot in plots.items() for p in plot.panels for fault in faults(p)]


@pytest.mark.parametrize("name", [*NAMES, "simplest"])
def test_every_figure_of_every_example_is_clear(name):
    assert faults_of(example(name)) == []


def test_the_check_sees_a_label_on_a_line_and_on_another():
    def panel(axes):
        axes.plot([0, 1], [0, 1])
        axes.text(0.5, 0.5, "one", ha="center", va="center")
        axes.text(0.52, 0.5, "two", va="center")
        return Frame("", "")

    assert {"one lies on a line", "one lies on two"} <= set(faults(panel))


@pytest.mark.parametrize("seed", range(4))
def test_labels_keep_clear_of_random_lines(seed):
    def panel(axes):
        random = np.random.default_rng(seed)
        lines = axes.plot(np.linspace(0, 1, 30), random.normal(size=(30, 3)).cumsum(axis=0))
        dots = [axes.plot(*lines[0].get_xydata()[at], "o")[0] for at in (5, 6, 20)]
        return Frame("", "", labels=[Label(f"name {n}", of) for n, of in enumerate(dots + lines)])

    assert list(faults(panel)) == []


def test_rules_at_one_point_each_get_their_number_and_threshold():
    made = report(binormal(0, 120, 200, m=1), threshold=[0.5, 0.5001, 0.5002, 0.5003])
    assert faults_of(made, "overview", "roc", "zoom", "scores") == []


def written(name, figure, panel=0):
    with styled():
        [axes] = composed([example(name)._document.figures[figure].panels[panel]]).axes
    return axes, {text.get_text() for text in axes.texts}


def test_the_corner_names_its_models_and_lines():
    due = {"forest", "boosted", "logistic", "equal cost", "TPR ≥ 90%", "1", "2"}
    assert due <= written("simplest", "opening", 1)[1]


@pytest.mark.parametrize("figure", ["overview", "roc"])
@pytest.mark.parametrize(("name", "stated"), [("fraud", "89.4%"), ("digits", "87.4%")])
def test_the_crossing_is_marked_where_both_curves_are(name, stated, figure):
    axes, texts = written(name, figure)
    assert f"the curves cross\nat {stated} TPR" in texts
    [[(fpr, tpr)]] = (line.get_xydata() for line in axes.lines if line.get_marker() == "x")
    assert f"{tpr:.1%}" == stated
    around = Bbox([[fpr, tpr], [fpr, tpr]]).padded(0.004)
    assert all(ln.get_path().intersects_bbox(around, filled=False) for ln in axes.lines[1:3])


@pytest.mark.parametrize("figure", ["overview", "roc", "hulls", "target-1"])
def test_a_tied_model_is_never_drawn_above_what_it_attains(figure):
    tree = written("digits", figure)[0].lines[1].get_path().vertices
    # To catch more than 87.4%, the tree must flag every case.
    assert set(tree[tree[:, 1] > 0.874, 0]) == {1}
    assert (np.diff(tree, axis=0).min(axis=1) == 0).all()


def test_a_trend_marks_what_is_past_the_limit_and_labels_the_period_of_the_verdict():
    axes, texts = written("credit", "trend")
    assert "2026-Q1" in example("credit").summary().split("\n")[0]
    assert "2026-Q1" in [text.get_text() for text in axes.figure.texts]
    assert texts == {"1.36", "1.60", "1.86"}
    assert sum(line.get_marker() == "s" for line in axes.lines) == 3
    assert "A square" in example("credit")._document.figures["trend"].caption
    assert "A square" not in example("payments")._document.figures["trend"].caption


def test_a_clinical_figure_has_a_journals_words():
    assert {"treat all", "treat none", "threshold 0.05"} <= written("triage", "net-benefit")[1]
    axes, texts = written("triage", "roc")
    assert texts == {"threshold 0.05", "threshold 0.4"}
    around = {text.get_text().replace("\u00a0", " ") for text in axes.figure.texts}
    assert {"Sensitivity", "1 − specificity", "risk, AUC 0.875 (95% CI 0.854 to 0.894)"} <= around
