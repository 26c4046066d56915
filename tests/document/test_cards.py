"""Page one and the summary say what the record decided, and claim no more."""

import re

import pytest
from cases import binormal, caught, report, stacked, table
from golden.setups import page_text

import rocreport


def told(validation, test, **options):
    made = report(validation=validation, test=test, **options or {"min_tpr": 0.9})
    return made.summary().partition("\n\n")[2]


def sample(seed, **shifts):
    return binormal(seed, 400, 800, **shifts)


def page_one(made, folder):
    made.save(folder / "report.html")
    page = (folder / "report.html").read_text("utf-8")
    return re.search(r'(?s)<section id="summary".*?</section>', page)[0], page


def test_a_card_has_one_model_and_one_threshold():
    text = told(sample(0, good=2.5, poor=1), sample(1, good=2.5, poor=1))
    assert len(re.findall("score ≥", text)) == 1
    assert "To catch at least 90% of positives: “good” at score ≥" in text


@pytest.mark.parametrize(
    ("validation", "test", "options", "part"),
    [
        (sample(0, a=1.5, b=1.5), sample(1, a=1.5, b=1.5), {}, "could be luck"),
        (
            sample(0, m=2.5),
            sample(1, m=1.5),
            {},
            "Rejected. To catch at least 90% of positives: do not use",
        ),
        (sample(0, a=2.5, b=1), sample(1, a=1, b=2.5), {}, "the test set favours another model"),
        (sample(0, m=-0.3), sample(1, m=-0.3), {}, "worse than chance"),
        (*[table(m=([0.3] * 5, [0.3] * 5))] * 2, {}, "does better than flagging every case"),
        (sample(0, m=3), sample(1, m=1), {"alpha": 0.05}, "does no better than using no model"),
        (*[sample(0, m=2.5)] * 2, {}, "the very same scores"),
        (
            binormal(0, 20, 99, m=2),
            binormal(0, 21, 99, m=2),
            {},
            "leaves no margin for TPR ≥ 90%, because that takes 29 positives",
        ),
    ],
)
def test_what_speaks_against_a_rule_is_said(validation, test, options, part):
    made = report(validation=validation, test=test, **options or {"min_tpr": 0.9})
    assert part in made.summary()


def test_an_overfitted_pick_has_its_warning_even_if_it_meets_its_limit():
    made = report(train=sample(0, m=6), test=sample(1, m=1), max_fpr=0.05)
    assert "Warning (overfit_gap)" in made.summary()


def test_a_rejected_card_has_a_row_for_every_judge(tmp_path):
    sets = stacked(A=("test", caught(196)), B=("test", caught(18)))
    made = rocreport.evaluate(**sets, threshold=0.4, min_tpr=0.85)
    lines = page_text(page_one(made, tmp_path)[0]).splitlines()
    assert "Do not use “m” at score ≥ 0.4" in lines
    judged = r"test set “(\w)”: (met|not met)\W+[\d.]+% caught (\d+) of 200"
    assert re.findall(judged, "\n".join(lines)) == [("A", "met", "196"), ("B", "not met", "18")]


def test_nothing_on_training_data_is_shown_as_passed(tmp_path):
    summary, page = page_one(report(train=caught(199), threshold=0.5, min_tpr=0.8), tmp_path)
    assert "Not tested" in summary
    assert 'class="met"' not in page


def test_precision_is_shown_at_the_prevalence(tmp_path):
    made = report(binormal(0, 500, 500, m=2.3), prevalence=0.02)
    [result], text = made.to_dict()["results"], page_text(page_one(made, tmp_path)[1])
    assert f"| m | {result['projected_average_precision']:.3f}" in text
    assert f"| m | {result['average_precision']:.3f}" not in text


def test_each_given_threshold_is_judged_on_each_target():
    made = report(sample(0, m=2), threshold=[0, 9], min_tpr=0.8, max_fpr=0.1)
    verdicts = [
        {each["criterion"]: each["verdict"] for each in rule["judged"][0]["target_verdicts"]}
        for rule in made.to_dict()["recommendations"]
    ]
    assert verdicts == [
        {"min_tpr": "met", "max_fpr": "not_met"},
        {"min_tpr": "not_met", "max_fpr": "met"},
    ]
    assert "where at most 10% is allowed" in made.summary()
    assert "it flags no case" in made.summary()


def test_no_cost_above_zero_is_shown_as_zero():
    made = report(validation=sample(0, m=1), test=sample(1, m=1), alpha="1e-12")
    assert "against 8e-10 if every case is flagged" in made.summary()
