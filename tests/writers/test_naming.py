"""What a figure, a rule and the explorer call a model."""

import re

import pytest
from cases import report, table

import rocreport
from rocreport._document.figures.panel import wrapped


@pytest.mark.parametrize("stem", ["gradient_boosting_" * 12, "gradient boosting " * 12])
@pytest.mark.parametrize("width", [20, 28, 50])
def test_a_long_label_loses_its_middle(stem, width):
    lines = wrapped(f"{stem}v2 (AUC\u00a00.9)", width).split("\n")
    assert len(lines) <= 3 and max(map(len, lines)) <= width
    assert re.fullmatch(r"gradient.*….*v2 ?\(AUC\u00a00\.9\)", "".join(lines))


def test_a_label_that_fits_is_whole():
    assert wrapped("one two three", 5) == "one\ntwo\nthree"


def test_a_rule_on_a_confidence_says_what_its_threshold_applies_to(tmp_path):
    rows = {
        "label": [1, 1, 1, 0, 0, 0] * 20,
        "guess": [1, 1, 0, 0, 0, 1] * 20,
        "sure": [0.9, 0.8, 0.6, 0.9, 0.8, 0.55] * 20,
    }
    made = rocreport.evaluate(
        test=rows, score="sure", predicted="guess", threshold=0.3, min_tpr=0.9
    )
    made.save(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    for text in (page, made.summary()):
        assert re.search(r"“sure” at chance of a positive\s≥\s0.3", text)
        assert not re.search(r"at score\s≥", text)
    assert "The threshold is not for “sure” as it is saved" in page


def test_the_explorer_ties_the_models_that_the_ranking_ties(tmp_path):
    # Both catch half with no false alarm, though "a" catches more than it has to.
    rows = table(a=([9, 9, 9, 0], [5, 5]), b=([9, 9, 0, 0], [5, 5]))
    made = report(rows, min_tpr=0.5, grid="0")
    [frontier] = made.to_dict()["frontiers"]
    [stop] = (stop for stop in frontier["tpr_stops"] if stop["target"] == 0.5)
    assert (made.table("rankings")["rank"], stop["models"]) == ([1, 1], ["a", "b"])
    made.save(tmp_path / "r.html")
    assert "“a” and “b” tie." in (tmp_path / "r.html").read_text("utf-8")
