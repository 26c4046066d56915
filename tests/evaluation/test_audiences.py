"""An audience's numbers against other tools' values, and that it changes no other number."""

import json

import numpy as np
import pytest
from cases import one, record, report, table
from golden.setups import page_text
from matplotlib.figure import Figure
from scipy import stats
from stats.test_designs import KNOWN, VISITS

PLAIN = KNOWN["plain"]
EARLY, LATE = (VISITS[VISITS["period"] == period] for period in ("early", "late"))
AUDIENCES = ("clinical", "credit")


def page_of(made, folder):
    made.save(folder / "report.html")
    return page_text((folder / "report.html").read_text("utf-8"))


def test_the_clinical_numbers():
    found = record(VISITS, score="a", threshold=0.4, audience="clinical")
    point, result = one(found, "operating_points", target=0.4), one(found, "results")
    for name in ("npv", "lr_positive", "lr_negative"):
        assert point[name]["value"] == pytest.approx(PLAIN["at_0.4"][name])
        assert point[name]["low"] < point[name]["value"] < point[name]["high"]
    fit, known = result["calibration"], PLAIN["calibration"]
    for name in ("slope", "intercept"):
        assert {k: fit[name][k] for k in known[name]} == pytest.approx(known[name], rel=1e-4)
    assert fit["observed_expected"]["value"] == pytest.approx(known["observed_expected"])
    benefits = {str(at["threshold"]): at["model"] for at in result["net_benefit"]}
    assert len(benefits) == 99
    assert {t: benefits[t] for t in PLAIN["net_benefit"]} == pytest.approx(PLAIN["net_benefit"])


def test_the_credit_numbers():
    options = {"score": "a", "grid": "0.2,0.4,0.6", "audience": "credit"}
    result = one(record(VISITS, **options), "results")
    assert (result["gini"], result["ks"]) == pytest.approx((PLAIN["gini"], PLAIN["ks"]))
    for band, known in zip(result["bands"], PLAIN["bands_cut_at_0.2_0.4_0.6"], strict=True):
        assert {name: band[name] for name in known} == pytest.approx(known)
    late = one(record(validation=EARLY, test=LATE, **options), "results", dataset="test")
    assert late["psi"] == pytest.approx(PLAIN["psi_early_to_late"])


def test_deciles_never_cut_a_tie_and_are_the_same_on_every_dataset():
    tied = table(m=([0.5] * 30 + [0.9] * 10, [0.1] * 20 + [0.5] * 40))
    other = table(m=([0.95, 0.92], [0.91, 0.05]))
    first, second = (
        r["bands"] for r in record(validation=tied, test=other, audience="credit")["results"]
    )
    assert [(band["positives"], band["negatives"]) for band in first] == [
        (0, 20),
        (30, 40),
        (10, 0),
    ]
    assert [band["low"] for band in first] == [band["low"] for band in second]
    assert (second[1]["reason"], second[1]["jeffreys_p"]) == ("empty_band", None)


def test_the_test_among_groups_is_pearsons():
    found = record(VISITS, score="a", threshold=0.4, by="period", audience="clinical")
    positives = VISITS[VISITS["label"] == 1]
    counts = stats.contingency.crosstab(positives["period"], positives["a"] >= 0.4).count
    due = stats.chi2_contingency(counts, correction=False).pvalue
    assert one(found, "group_tests", metric="tpr")["p"] == pytest.approx(due)


@pytest.mark.parametrize("audience", AUDIENCES)
@pytest.mark.parametrize(
    ("positives", "negatives", "reason"),
    [
        ([0.9, 0.8], [0.2, 0.1], "perfect separation"),
        ([1.0, 1.0], [0.0, 1.0], "scores of 0 or 1"),
        ([0.5, 0.5], [0.5, 0.5], "no variation"),
        ([3.0, -1.0], [-2.0, 1.0], "left out for “m”"),
    ],
)
def test_what_cannot_be_given_has_a_reason(audience, positives, negatives, reason, tmp_path):
    made = report(table(m=(positives, negatives)), threshold=0.5, audience=audience)
    assert reason in page_of(made, tmp_path)
    json.dumps(made.to_dict(), allow_nan=False)


def test_a_zero_cell_has_a_reason(tmp_path):
    made = report(table(m=([0.9, 0.4], [0.2, 0.1])), threshold=0.5, audience="clinical")
    assert "| undefined (a zero cell) |" in page_of(made, tmp_path)


@pytest.mark.parametrize("audience", AUDIENCES)
@pytest.mark.parametrize(
    "design", [{"weight": "weight"}, {"cluster": "patient"}, {"prevalence": 0.1}]
)
def test_the_slope_has_an_interval_under_every_design(audience, design):
    fit = report(VISITS, score="a", audience=audience, **design).table("calibration")
    assert fit["slope_low"] < fit["slope"] < fit["slope_high"]


@pytest.mark.parametrize("weight", [None, "weight"])
def test_the_calibration_figure_has_the_groups_of_the_rows(weight):
    shown = one(record(VISITS, score="a", weight=weight, audience="clinical"), "results")[
        "reliability"
    ]
    rows = VISITS.assign(w=VISITS[weight] if weight else 1)
    # Each group's mean score lies inside it, so the groups can be found again from the top down.
    rest = rows.sort_values("a", ascending=False)
    for group in reversed(shown["groups"]):
        means = (rest["a"] * rest["w"]).cumsum() / rest["w"].cumsum()
        size = int(np.abs(means - group["mean_score"]).to_numpy().argmin()) + 1
        own, rest = rest[:size], rest[size:]
        assert group["mean_score"] == pytest.approx(np.average(own["a"], weights=own["w"]))
        assert group["observed"]["value"] == pytest.approx(
            np.average(own["label"], weights=own["w"])
        )
    assert rest.empty and len(shown["groups"]) == 10
    bars = np.histogram(rows["a"], 40, (0, rows["a"].max()), weights=rows["w"])[0]
    assert shown["histogram"] == pytest.approx(bars / bars.sum())


def test_the_smooth_curve_follows_the_true_risk():
    rng = np.random.default_rng(0)
    scores = rng.random(20_000)
    data = {"label": rng.random(20_000) < scores / 2, "m": scores}
    shown = one(record(data, audience="clinical"), "results")["reliability"]
    assert shown["curve_rates"] == pytest.approx(np.array(shown["curve_scores"]) / 2, abs=0.02)


def test_the_decision_curve_shows_a_given_rule_of_a_score_that_is_no_probability():
    made = report(table(m=([3, 5, 7, 9], [1, 2, 4, 6])), threshold=5, audience="clinical")
    line = made.plot("net-benefit", Figure().add_subplot()).lines[0]
    assert line.get_xydata()[49] == pytest.approx([0.5, 3 / 8 - 1 / 8])


@pytest.mark.parametrize("audience", AUDIENCES)
def test_it_changes_no_number_and_no_decision(audience):
    options = {"validation": EARLY, "test": LATE, "score": ["a", "b"], "by": "period"}
    general, special = record(**options), record(audience=audience, **options)
    for field in ("recommendations", "operating_points", "comparisons", "rankings"):
        assert special[field] == general[field]
    for ours, theirs in zip(special["findings"], general["findings"], strict=True):
        assert ours | {"text": ""} == theirs | {"text": ""}


@pytest.mark.parametrize(("audience", "gone"), [("clinical", "TPR"), ("credit", "threshold")])
def test_its_words_fill_the_page_and_spare_the_users(audience, gone, tmp_path):
    data = VISITS.rename(columns={"a": gone})
    page = page_of(report(data, score=[gone, "b"], audience=audience, min_tpr=0.8), tmp_path)
    body = page[: page.rindex("Terminology")]
    assert f"| {gone} |" in body
    assert f" {gone} " not in body.replace(f"| {gone} ", "")


def test_an_audiences_terms_leave_the_users_own_text_alone(tmp_path):
    data = VISITS.rename(columns={"a": "TPR threshold"})
    made = report(data, score="TPR threshold", youden=True, audience="clinical")
    page = page_of(made, tmp_path)
    assert "“TPR threshold” at score" in page
    assert "Youden’s index is sensitivity + specificity − 1" in page


def test_the_default_report_has_none_of_these_sections(tmp_path):
    report(VISITS, score="a").save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not [name for name in ("changes", *AUDIENCES) if f'id="{name}"' in page]


def test_page_one_has_the_audiences_key_figures():
    clinical = report(VISITS, score="a", threshold=0.4, audience="clinical").summary()
    for part in ("AUC: 0.865", "81.8% specificity", "72.3% PPV", "86.4% NPV", "Calibration slope"):
        assert part in clinical
    assert "Gini: 0.731" in report(VISITS, score="a", audience="credit").summary()
