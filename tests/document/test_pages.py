"""Whole pages, for ordinary and for awkward data."""

import html
import re
from functools import partial

import numpy as np
import pytest
from cases import binormal, table
from pypdf import PdfReader

import rocreport
from rocreport._document.figures import roc
from rocreport._document.figures.canvas import composed, styled

PAIR = binormal(0, 120, 200, a=1.5, b=1.2)
LONG_NAMES = {
    f"gradient_boosting_depth_{i:02}_learning_rate_0.05_all_features_v2": 1 + i / 20
    for i in range(12)
}
AWKWARD = {
    "one positive": {"test": table(a=([0.6], [0.2, 0.7, 0.1]), b=([0.1], [0.2, 0.7, 0.3]))},
    "perfect": {"test": table(m=([0.8, 0.9], [0.1, 0.2]))},
    "constant": {"test": table(m=([0.3] * 3, [0.3] * 4))},
    "hard classes": {"test": table(m=([1, 1, 0], [0, 0, 1, 0]))},
    "identical": {"validation": PAIR | {"b": PAIR["a"]}, "test": PAIR | {"b": PAIR["a"]}},
    "extreme scores": {"test": table(m=([1e308, 5e-324, 1], [-1e308, 0, 1e-300]))},
    "edge targets": {
        "test": PAIR,
        "min_tpr": [0, 1],
        "max_fpr": [0, 1],
        "alpha": ["1e-12", "1e12"],
    },
    "thresholds only": {"test": PAIR, "threshold": ["a=0.5", "b=1e300"], "prevalence": "1/3"},
    "census": {"population": PAIR, "max_fpr": 0.1, "threshold": 0.5, "lower_is_positive": "b"},
    "each for itself": {"test": PAIR, "population": PAIR, "min_tpr": 0.8},
    "every role": dict.fromkeys(("train", "validation", "test", "population"), PAIR)
    | {"alpha": "1/3"},
    "one-class subgroup": {"test": PAIR | {"group": ["x"] * 60 + [""] * 260}, "by": "group"},
    "huge counts": {"test": PAIR | {"n": np.full(320, 10**12)}, "count": "n"},
}


def evaluate(**options):
    first = next(value for value in options.values() if isinstance(value, dict))
    models = [name for name in first if name not in ("label", "group", "n")]
    return rocreport.evaluate(label="label", score=models, **options)


def page(report, folder):
    report.save(folder / "report.html")
    return re.sub(
        r"(?s)<(script|style).*?</\1>|<img[^>]*>", "", (folder / "report.html").read_text("utf-8")
    )


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_gives_a_whole_page(name, tmp_path):
    report = evaluate(**AWKWARD[name])
    markup = page(report, tmp_path)
    text = text_of(markup)
    assert not re.search(r"\b(nan|None|inf)\b|p = 0\b(?!\.)|1\.000 to 1\.000", text)
    assert all(finding["text"] in text for finding in report.to_dict()["findings"])
    assert set(re.findall(r'href="#(\w+)"', markup)) <= set(re.findall(r'id="(\w+)"', markup))
    for section in re.findall(r"(?s)</h2>(.*?)</section>", markup):
        assert len(text_of(section)) > 80
    assert rocreport.load(tmp_path / "report.html").to_dict() == report.to_dict()


def test_every_table_and_figure_names_its_dataset(tmp_path):
    groups = {"group": np.arange(320) % 2}
    options = {"min_tpr": 0.9, "max_fpr": 0.1, "alpha": 1, "threshold": 0.5, "prevalence": 0.01}
    markup = page(
        evaluate(validation=PAIR | groups, test=PAIR | groups, by="group", **options), tmp_path
    )
    blocks = re.findall(r'(?s)<p class="caption">.*?</table>|<figcaption>.*?</figcaption>', markup)
    assert len(blocks) > 30
    assert [text_of(b)[:60] for b in blocks if not re.search("(?i)(validation|test) set", b)] == []


def test_one_model_on_one_dataset_has_no_section_without_content(tmp_path):
    markup = page(evaluate(test=binormal(0, 120, 200, m=1)), tmp_path)
    assert not {"testing", "population", "subgroups", "fixed"} & set(
        re.findall(r'id="(\w+)"', markup)
    )
    assert "No criterion was given, so these rules are only examples" in text_of(markup)


@pytest.mark.parametrize(
    "options",
    [
        {
            "validation": binormal(0, 60, 60, **LONG_NAMES),
            "test": binormal(1, 60, 60, **LONG_NAMES),
            "min_tpr": 0.8,
        },
        {
            "test": binormal(0, 60, 60, m=1),
            "min_tpr": [0.5, 0.6, 0.7, 0.8],
            "alpha": [1, 2, 3],
            "paper": "letter",
        },
    ],
)
def test_page_one_holds_the_answer_the_figure_and_the_warnings(options, tmp_path):
    evaluate(**options, grid="0").save(tmp_path / "report.pdf")
    first, second, *rest = (
        sheet.extract_text() for sheet in PdfReader(tmp_path / "report.pdf").pages
    )
    assert all(
        part in first
        for part in (
            "at least",
            "Figure 1",
            "Warnings",
            f"page 1 of {len(rest) + 2}",
        )
    )
    assert "Every case read" in second


def test_markers_sit_on_the_recorded_points_and_axes_are_square():
    run = evaluate(test=PAIR, min_tpr=0.9)._run
    point = run.deployed(run.decisions[0])
    with styled():
        figure = composed([partial(roc.overview, run, [point])])
    [axes] = figure.axes
    [marker] = [line for line in axes.lines if line.get_marker() == "o"]
    assert marker.get_xydata().tolist() == [[point.point.fp / 200, point.point.tp / 120]]
    assert axes.bbox.width == pytest.approx(axes.bbox.height)


def test_page_one_shrinks_to_fit_under_a_tall_masthead(tmp_path):
    (tmp_path / "style.css").write_text("header { padding-top: 35mm }")
    evaluate(test=PAIR, min_tpr=0.9, alpha=1, grid="0", templates=tmp_path).save(tmp_path / "r.pdf")
    assert "Figure 1" in PdfReader(tmp_path / "r.pdf").pages[0].extract_text()
