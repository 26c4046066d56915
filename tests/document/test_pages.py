"""Whole pages, for ordinary and for awkward data."""

import html
import re
from functools import partial

import numpy as np
import pytest
from cases import binormal, table
from matplotlib.figure import Figure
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
    # The verdict, the cards and the aims' sections tell the others in their own words.
    findings = (f for f in report.to_dict()["findings"] if f["scope"] not in ("verdict", "section"))
    assert all(text.count(finding["text"]) == 1 for finding in findings)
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
    assert len(blocks) > 25
    assert [text_of(b)[:60] for b in blocks if not re.search("(?i)(validation|test) set", b)] == []


def test_one_model_on_one_dataset_has_no_section_without_content(tmp_path):
    markup = page(evaluate(test=binormal(0, 120, 200, m=1)), tmp_path)
    assert not {"testing", "population", "subgroups", "fixed"} & set(
        re.findall(r'id="(\w+)"', markup)
    )
    assert "No requirement was given, so these rules are only examples" in text_of(markup)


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
def test_a_crowded_summary_has_the_answer_on_page_one_and_ends_by_page_two(options, tmp_path):
    evaluate(**options, grid="0", brief=True).save(tmp_path / "report.pdf")
    first, second, *_ = (sheet.extract_text() for sheet in PdfReader(tmp_path / "report.pdf").pages)
    assert all(part in first for part in ("at least", "AUC", "Warnings", "page 1 of"))
    assert "Figure 1" in first + second


def test_markers_sit_on_the_recorded_points_and_axes_are_square():
    run = evaluate(test=PAIR, min_tpr=0.9)._run
    [point] = run.headline_points()
    with styled():
        figure = composed([partial(roc.overview, run, [point])])
    [axes] = figure.axes
    [marker] = [line for line in axes.lines if line.get_marker() == "o"]
    [drawn] = (marker.get_transform() - axes.transData).transform(marker.get_xydata())
    assert drawn == pytest.approx([point.point.fp / 200, point.point.tp / 120])
    assert axes.bbox.width == pytest.approx(axes.bbox.height)


def test_page_one_runs_on_under_a_tall_masthead_and_keeps_its_type(tmp_path):
    def sizes(folder):
        made = evaluate(test=PAIR, min_tpr=0.9, alpha=1, grid="0", brief=True, templates=folder)
        made.save(tmp_path / "r.pdf")
        found = set()
        pages = PdfReader(tmp_path / "r.pdf").pages
        pages[0].extract_text(
            visitor_text=lambda text, *how: "deploy" in text and found.add(how[3])
        )
        return found, ["Figure 1" in page.extract_text() for page in pages[:2]]

    (tmp_path / "style.css").write_text("header { padding-top: 90mm }")
    (usual, on_first), (tall, on_second) = sizes(None), sizes(tmp_path)
    assert usual == tall != set()
    assert (on_first, on_second) == ([True, False], [False, True])


@pytest.mark.parametrize(("target", "scale"), [(0.01, "log"), (0.02, "linear")])
def test_a_small_fpr_target_gets_a_logarithmic_axis(target, scale):
    made = evaluate(test=PAIR, max_fpr=target)
    for name in ("overview", "target-1"):
        assert made.plot(name, Figure().add_subplot()).get_xscale() == scale
