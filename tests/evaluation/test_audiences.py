"""An audience's numbers against other tools' values, and that it changes no other number."""

import json

import pytest
from cases import one, record, report, table
from golden.setups import page_text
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
        ([3.0, -1.0], [-2.0, 1.0], "need probabilities, so they are left out for “m”"),
    ],
)
def test_what_cannot_be_given_has_a_reason(audience, positives, negatives, reason, tmp_path):
    made = report(table(m=(positives, negatives)), threshold=0.5, audience=audience)
    assert reason in page_of(made, tmp_path)
    json.dumps(made.to_dict(), allow_nan=False)


def test_a_zero_cell_has_a_reason(tmp_path):
    made = report(table(m=([0.9, 0.4], [0.2, 0.1])), threshold=0.5, audience="clinical")
    assert "Likelihood ratio, positive | | undefined (a zero cell)" in page_of(made, tmp_path)


@pytest.mark.parametrize("audience", AUDIENCES)
@pytest.mark.parametrize(
    "design", [{"weight": "weight"}, {"cluster": "patient"}, {"prevalence": 0.1}]
)
def test_a_method_for_plain_samples_gives_no_interval_for_others(audience, design, tmp_path):
    made = report(VISITS, score="a", audience=audience, **design)
    assert made.table("calibration")["slope_low"] == [None]
    assert "There are no intervals" in page_of(made, tmp_path)
    assert not any(band["jeffreys_p"] for band in one(made.to_dict(), "results").get("bands", ()))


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
    page = page_of(report(data, score=[gone, "b"], audience=audience), tmp_path)
    body = page[: page.rindex("Terminology")]
    assert f"| {gone} |" in body
    assert f" {gone} " not in body.replace(f"| {gone} ", "")


def test_an_audiences_terms_leave_the_users_own_text_alone(tmp_path):
    data = VISITS.rename(columns={"a": "TPR threshold"})
    made = report(data, score="TPR threshold", youden=True, audience="clinical")
    page = page_of(made, tmp_path)
    assert "“TPR threshold” at score" in page
    assert "Youden’s index is sensitivity + specificity − 1" in page
    assert "to (specificity, 1 − sensitivity)" in page


def test_the_default_report_has_none_of_these_sections(tmp_path):
    report(VISITS, score="a").save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not [name for name in ("changes", *AUDIENCES) if f'id="{name}"' in page]


def test_page_one_has_the_audiences_key_figures():
    clinical = report(VISITS, score="a", threshold=0.4, audience="clinical").summary()
    assert "AUC is 0.865 and specificity 81.8%; PPV is 72.3% and NPV 86.4%" in clinical
    assert "Gini 0.731 and KS 0.621" in report(VISITS, score="a", audience="credit").summary()
