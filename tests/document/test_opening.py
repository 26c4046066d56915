"""Page one leads with the curves where nothing is asked."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

import rocreport

DIGITS = Path(__file__).parents[2] / "examples/digits/predictions.csv"


def test_the_stated_crossing_is_the_drawn_one_and_the_true_one(tmp_path):
    report = rocreport.evaluate(test=DIGITS)
    data, label = pd.read_csv(DIGITS), report.to_dict()["settings"]["label"]
    # The tree needs fewer false alarms for as long as it need not flag every case.
    fpr, tpr, _ = roc_curve(data[label], data["tree"])
    crossing = tpr[fpr < 1].max()
    report.save(tmp_path / "r.md")
    page = (tmp_path / "r.md").read_text("utf-8").replace("\\", "")
    assert page.index(f"crosses that of “naive_bayes” at {crossing:.1%} caught") < page.index("## ")
    corner = report.plot("opening", Figure().add_subplot()).child_axes[1]
    [mark] = (line for line in corner.lines if line.get_marker() == "x")
    assert np.ravel(mark.get_ydata())[0] == pytest.approx(crossing)
    assert corner.lines[0].get_drawstyle() == "steps-post"


def test_a_review_does_not_open_with_the_curves():
    assert "opening" not in rocreport.evaluate(test=DIGITS, min_tpr=0.8).plot_names


def test_the_figure_of_a_target_marks_the_given_threshold():
    report = rocreport.evaluate(test=DIGITS, score="tree", threshold=0.2, min_tpr=0.6)
    axes = report.plot("target-1", Figure().add_subplot())
    [given] = (line for line in axes.lines if line.get_marker() == "D")
    tpr = report.metrics()["given_tree/test/tpr"]
    assert np.ravel(given.get_ydata())[0] == pytest.approx(tpr)
