"""Limits against the champion."""

import numpy as np
import pytest
from scipy.stats import norm

import rocreport
from rocreport import RocReportError

AUC = "auc >= champion - 0.01"
RATES = ["tpr >= champion - 2%", "fpr <= champion + 1%"]


def models(seed=0, size=3000):
    rng = np.random.default_rng(seed)
    label = rng.random(size) < 0.3
    prod = rng.normal(size=size) + 1.5 * label
    return {
        "label": label,
        "prod": prod,
        "copy": prod.copy(),
        "rescaled": np.exp(prod),
        "retrain": prod + rng.normal(size=size) / 20,
        "better": prod + label / 2,
        "junk": rng.normal(size=size),
        # It ranks most positives far higher, and loses a fifth of them.
        "lopsided": prod + label * np.where(rng.random(size) < 0.8, 4, -1.5),
        "weight": rng.choice([1, 3], size),
        "cluster": np.arange(size) // 3,
    }


def review(*challengers, table=None, **options):
    table = table or models()
    kept = ["label", "prod", *challengers, *({"weight", "cluster"} & options.keys())]
    data = {name: table[name] for name in kept}
    scores = ["prod", *challengers]
    return rocreport.evaluate(test=data, score=scores, **{"champion": "prod"} | options)


def against(report):
    return [check for check in report.to_dict()["checks"] if check["against"]]


@pytest.mark.parametrize("design", [{}, {"weight": "weight"}, {"cluster": "cluster"}])
@pytest.mark.parametrize("aim", [{}, {"min_tpr": 0.8}])
def test_random_numbers_fail_and_a_copy_passes(aim, design):
    assert review("junk", require=AUC, **aim, **design).verdict == "fail"
    assert review("copy", require=AUC, **aim, **design).verdict == "pass"


def test_the_interval_is_delongs_for_the_pair():
    table = models(size=400)
    label = table["label"]
    wins = [table[m][label][:, None] > table[m][~label] for m in ("retrain", "prod")]
    gap = wins[0].astype(float) - wins[1]
    variance = sum(np.var(gap.mean(axis), ddof=1) / gap.shape[1 - axis] for axis in (0, 1))
    reach = norm.ppf(0.975) * np.sqrt(variance)
    auc, gini = against(review("retrain", table=table, require=[AUC, "gini >= champion"]))
    ends = auc["estimate"]["low"], auc["estimate"]["high"]
    assert ends == pytest.approx((gap.mean() - reach, gap.mean() + reach))
    assert gini["estimate"]["low"] == pytest.approx(2 * ends[0])
    assert auc["against"]["champion_value"] == pytest.approx(wins[1].mean())


def test_only_the_same_order_differs_by_exactly_nothing():
    assert review("rescaled", require="auc >= champion").verdict == "pass"
    assert review("better", require="auc >= champion").verdict == "pass"
    # Two models that are both perfect here need not be so on new cases.
    table = models()
    table |= {name: table[name] + 20 * table["label"] for name in ("prod", "retrain")}
    [check] = against(review("retrain", table=table, require="auc >= champion"))
    assert (check["estimate"]["value"], check["verdict"]) == (0, "inconclusive")


def test_rules_that_agree_on_every_case_still_have_an_interval():
    table, limit = models(), "tpr >= champion"
    [copy] = against(review("copy", threshold=0.5, require=limit))
    [same] = against(review("rescaled", threshold={"prod": 0, "rescaled": 1}, require=limit))
    assert (copy["verdict"], same["verdict"]) == ("met", "inconclusive")
    z = norm.ppf(0.975)
    assert same["estimate"]["high"] == pytest.approx(z**2 / (table["label"].sum() + z**2))


def test_rates_are_at_each_models_own_threshold():
    table = models()
    report = review("retrain", threshold={"prod": 0.5, "retrain": 0.9}, require=RATES)
    positives = {name: table[name][table["label"]] for name in ("prod", "retrain")}
    gap = np.mean(positives["retrain"] >= 0.9) - np.mean(positives["prod"] >= 0.5)
    tpr, fpr = against(report)
    assert tpr["estimate"]["value"] == pytest.approx(gap)
    assert (tpr["verdict"], fpr["verdict"], report.verdict) == ("not_met", "met", "fail")
    assert [(r.model, r.status) for r in report.recommendations] == [("retrain", "rejected")]


def test_specificity_is_judged_as_fpr_is():
    limits = ["fpr <= champion + 1%", "specificity >= champion - 1%"]
    fpr, specificity = against(review("retrain", threshold=0.5, require=limits))
    assert fpr["verdict"] == specificity["verdict"]
    assert fpr["estimate"]["high"] == -specificity["estimate"]["low"]


def test_the_aim_picks_among_the_challengers_and_the_limit_narrows_no_search():
    picked = review("junk", "retrain", min_tpr=0.8, require=[AUC, *RATES])
    plain = review("junk", "retrain", min_tpr=0.8, require=AUC)
    assert picked.recommendations[0].model == "retrain"
    assert picked.recommendations[0].threshold == plain.rule().threshold


def test_with_no_aim_every_challenger_is_judged():
    report = review("junk", "better", require=AUC)
    verdicts = {check["model"]: check["verdict"] for check in against(report)}
    assert (verdicts, report.verdict) == ({"junk": "not_met", "better": "met"}, "fail")


def test_a_higher_auc_can_hide_far_more_false_alarms():
    report = review(
        "lopsided", min_tpr=0.95, require="auc >= champion", fail_on="champion_is_better"
    )
    assert report.failed_gates()
    assert [check["verdict"] for check in against(report)] == ["met"]
    assert report.to_dict()["verdict"] == {"result": "caution", "reasons": ["champion_is_better"]}


def test_a_champion_that_stays_opens_the_verdict_with_the_challenger():
    opening = "Pass. Do not deploy the challenger “{}”. On the test set, it is {} than “prod”"
    for model, standing in ("junk", "clearly worse"), ("retrain", "not clearly better"):
        assert review(model, min_tpr=0.8).summary().startswith(opening.format(model, standing))


def test_page_one_has_the_difference_in_auc_with_no_aim():
    report = review("better", require="auc >= 0.7")
    auc = report.table("auc")["auc"]
    assert f"Against the champion: +{auc[1] - auc[0]:.3f} (+" in report.summary()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"require": AUC, "champion": None}, "needs the model in use"),
        ({"watch": AUC}, "goes with"),
        ({"require": "ks >= champion"}, "is on 'auc'"),
        ({"require": "auc >= champion in each period"}, "whole datasets"),
        ({"require": "auc_less_champion >= 0"}, "names no metric"),
        ({"require": RATES}, "no challenger has one"),
        ({"require": RATES, "threshold": {"prod": 0.5}}, "no challenger has one"),
        ({"require": RATES, "threshold": {"copy": 0.5}}, "one rule of the champion"),
    ],
)
def test_a_limit_that_cannot_be_judged_is_refused(options, cause):
    with pytest.raises(RocReportError, match=cause):
        review("copy", **options)


def test_points_without_their_percent_sign_give_no_pass():
    assert review("retrain", threshold=0.5, require="tpr >= champion - 1").verdict == "caution"


def test_it_is_written_and_verified(tmp_path):
    table = {name: models()[name] for name in ("label", "prod", "retrain")}
    report = review("retrain", min_tpr=0.8, threshold={"prod": 0.5}, require=[AUC, *RATES])
    report.save(tmp_path / "r.html", tmp_path / "r.xlsx")
    assert rocreport.verify(tmp_path / "r.html", test=table)


def test_a_champion_whose_scores_are_reversed_is_no_yardstick():
    table = models()
    report = review("junk", table=table | {"prod": -table["prod"]}, require=AUC)
    assert "below_chance" in report.to_dict()["verdict"]["reasons"]
