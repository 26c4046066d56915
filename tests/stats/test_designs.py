"""Weighted and clustered samples, against other tools' values, slow oracles and invariances."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cases import SCORES, binormal, codes, every, one, record, report, table
from golden.setups import page_text
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import brier_score_loss, roc_auc_score, roc_curve

import rocreport

HERE = Path(__file__).parent
VISITS, KNOWN = pd.read_csv(HERE / "visits.csv"), json.loads((HERE / "visits.json").read_bytes())
DESIGNS = {"weight": {"weight": "weight"}, "cluster": {"cluster": "patient"}}
DESIGNS["both"] = DESIGNS["weight"] | DESIGNS["cluster"]
ASKED = {"min_tpr": 0.8, "max_fpr": 0.2, "alpha": 0.5, "threshold": [0.4, 0.5], "by": "period"}


def visits(data=VISITS, **options):
    return record(data, score=["a", "b"], **ASKED | options)


@pytest.mark.parametrize("name", DESIGNS)
def test_the_values_of_other_tools(name):
    found, known = visits(**DESIGNS[name]), KNOWN["designs"][name]
    result, rule = (
        one(found, "results", model="a"),
        one(found, "operating_points", model="a", target=0.4),
    )
    ours = {"auc": result["auc"], "tpr_at_0.4": rule["tpr"], "fpr_at_0.4": rule["fpr"]}
    ours["auc_a_minus_b"] = one(found, "comparisons", metric="auc")["difference"]
    for key, estimate in ours.items():
        assert estimate["value"] == pytest.approx(known[key]["value"], abs=1e-9)
        assert estimate["se"] == pytest.approx(known[key]["se"], rel=1e-6)
    assert result["average_precision"] == pytest.approx(known["average_precision"], abs=1e-9)
    assert found["format"] == (1 if name == "cluster" else 2)


def test_the_known_answer():
    found = record(table(m=([0.9, 0.3], [0.5])) | {"w": [1, 9, 1]}, weight="w", min_tpr=0.5)
    point = one(found, "operating_points", criterion="min_tpr")["point"]
    assert one(found, "results")["auc"]["value"] == pytest.approx(0.1)
    assert (point["rule"], point["tp"], point["weighted"]["tp"]) == ("flag_all", 2, 10)


def test_weights_from_a_tools_file():
    found = rocreport.evaluate(
        test=HERE.parent / "inputs/tools/case_weights.csv", weight="case_wts"
    )
    assert found.table("auc")["auc"] == pytest.approx([0.9607672188])


@given(SCORES, SCORES, st.integers(0, 99))
def test_whole_weights_choose_and_measure_as_repeated_rows_do(positives, negatives, seed):
    data = table(m=(positives, negatives))
    times = np.random.default_rng(seed).integers(1, 6, len(data["label"]))
    asked = {"min_tpr": 0.6, "max_fpr": 0.4, "alpha": 0.5, "grid": "0.25"}
    ours = record(population=data | {"w": times}, weight="w", **asked)
    theirs = record(population={k: np.repeat(v, times) for k, v in data.items()}, **asked)

    def points(found):
        [result] = found["results"]
        every_point = [
            *result["hull"],
            *result["grid"],
            *(p["point"] for p in found["operating_points"]),
        ]
        return [
            {"threshold": p["threshold"]}
            | {c: p.get("weighted", p)[c] for c in ("tp", "fp", "fn", "tn")}
            for p in every_point
        ]

    assert points(ours) == points(theirs)

    def rules(found):
        """All but the status: beating chance goes by effective cases, which weights do not add."""
        return [
            advice | {"status": None, "judged": [j["target_verdicts"] for j in advice["judged"]]}
            for advice in found["recommendations"]
        ]

    assert rules(ours) == rules(theirs)


def test_weights_with_endless_digits_match_scikit_learn():
    data, weights = binormal(0, 300, 500, m=1), np.random.default_rng(0).lognormal(0, 1.5, 800)
    y, p = data["label"], stats.norm.cdf(data["m"])
    found = rocreport.evaluate(y, p, dataset="test", weight=weights, min_tpr=0.9).to_dict()
    [result], rule = found["results"], one(found, "operating_points", criterion="min_tpr")
    fpr, tpr, _ = roc_curve(y, p, sample_weight=weights)
    assert result["auc"]["value"] == pytest.approx(
        roc_auc_score(y, p, sample_weight=weights), abs=1e-9
    )
    assert result["calibration"]["brier"] == pytest.approx(
        brier_score_loss(y, p, sample_weight=weights)
    )
    assert rule["fpr"]["value"] == pytest.approx(fpr[tpr >= 0.9].min(), abs=1e-9)


def estimates(found, parts=("value", "se", "low", "high")):
    held = [r["auc"] for r in found["results"]] + [c["difference"] for c in found["comparisons"]]
    held += [p[rate] for p in found["operating_points"] for rate in ("tpr", "fpr", "precision")]
    return np.array([[estimate[part] for part in parts] for estimate in held], float)


@pytest.mark.parametrize("factor", [1000, 3, 1 / 7, 1e-9])
def test_scaling_the_weights_changes_no_rate_interval_or_choice(factor):
    plain = visits(**DESIGNS["both"])
    scaled = visits(VISITS.assign(weight=VISITS.weight * factor), **DESIGNS["both"])
    np.testing.assert_allclose(estimates(scaled), estimates(plain), rtol=1e-9, atol=1e-12)
    assert [r["threshold"] for r in scaled["recommendations"]] == [
        r["threshold"] for r in plain["recommendations"]
    ]


@pytest.mark.parametrize("name", DESIGNS)
def test_the_order_of_rows_and_the_names_of_clusters_have_no_say(name):
    other = VISITS.sample(frac=1, random_state=0).assign(patient=lambda t: t.patient.str[::-1])
    first, second = visits(**DESIGNS[name]), visits(other, **DESIGNS[name])
    np.testing.assert_allclose(estimates(first), estimates(second), rtol=1e-9, atol=1e-12)
    assert first["recommendations"] == second["recommendations"]


@pytest.mark.parametrize("option", [{"weight": "w"}, {"cluster": "id"}])
def test_equal_weights_or_a_cluster_for_each_row_are_nearly_plain(option):
    data = binormal(0, 600, 900, a=1.5, b=1.2) | {"w": np.full(1500, 2.5), "id": np.arange(1500)}
    asked = {"score": ["a", "b"], "min_tpr": 0.8, "alpha": 1, "threshold": [0, 1]}
    ours, plain = estimates(record(data, **asked, **option)), estimates(record(data, **asked))
    np.testing.assert_allclose(ours[:, 0], plain[:, 0], atol=0.006)
    np.testing.assert_allclose(ours[:, 2:], plain[:, 2:], atol=0.008)


def test_copies_of_a_row_add_nothing():
    data = binormal(0, 150, 250, a=1.5, b=1.2) | {"id": np.arange(400)}
    copies = {name: np.repeat(column, 5) for name, column in data.items()}

    def errors(found):
        auc = one(found, "comparisons", metric="auc")["difference"]
        tpr = one(found, "operating_points", model="a")["tpr"]
        return [e["se"] for e in (one(found, "results", model="a")["auc"], tpr, auc)]

    plain = errors(record(data, threshold=0.5))
    assert errors(record(copies, threshold=0.5, cluster="id")) == pytest.approx(plain, rel=0.01)
    counted = record(data | {"n": np.full(400, 5)}, threshold=0.5, cluster="id", count="n")
    assert errors(counted) == pytest.approx(plain, rel=0.01)


@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.parametrize(("kind", "label", "sign"), [("min_tpr", 1, 1), ("max_fpr", 0, -1)])
def test_the_assured_threshold_is_the_last_before_the_limit_fails(name, kind, label, sign):
    rows = VISITS.assign(
        weight=VISITS.weight if name != "cluster" else 1.0,
        patient=VISITS.patient if name != "weight" else VISITS.index,
    )
    own, units = rows[rows.label == label], rows.patient.nunique()

    def kish(weights):
        return weights.sum() ** 2 / (weights**2).sum()

    kept = None
    for cut in np.unique(sign * own.a):
        right = sign * own.a >= cut
        rate = np.average(right, weights=own.weight)
        sums = (own.weight * (right - rate) / own.weight.sum()).groupby(own.patient).sum()
        n = kish(own.weight.groupby(own.patient).sum())
        if not right.all():
            n = min(rate * (1 - rate) / (units / (units - 1) * (sums**2).sum()), kish(own.weight))
        if stats.beta.ppf(0.05, rate * n, (1 - rate) * n + 1) < 0.7:
            break
        kept = cut
    # The other class gains nothing from giving up more than its own next case asks for.
    others = sign * rows[rows.label != label].a
    due = (sign * own.a > others[others < kept].max()).sum()
    found = record(VISITS, score="a", **{kind: 0.7 if label else 0.3}, **DESIGNS[name])
    [assured] = [p["point"] for p in found["operating_points"] if p["criterion"] != kind]
    assert assured["tp" if label else "tn"] == due


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("weight", -1, "row 3 .*the weight is -1"),
        ("weight", np.inf, "row 3 .*the weight is inf"),
        ("weight", np.nan, "row 3 .*the weight is missing"),
        ("patient", None, "row 3 .*the cluster is missing"),
    ],
)
def test_a_bad_weight_or_cluster_names_its_row(column, value, message):
    rows = VISITS.copy()
    rows.loc[3, column] = value
    with pytest.raises(rocreport.RocReportError, match=message):
        visits(rows, **DESIGNS["both"])
    if "missing" in message:
        assert visits(rows, **DESIGNS["both"], drop_missing=True)["datasets"][0]["dropped"] == 1


def test_a_weight_of_zero_is_dropped_and_counted():
    [dataset] = visits(VISITS.assign(weight=np.arange(423) > 1), weight="weight")["datasets"]
    assert [(d["reason"], d["rows"], d["cases"]) for d in dataset["drops"]] == [
        ("weight of zero", 2, 2)
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cluster": "same"}, "two clusters in each class"),
        ({"weight": "weight", "count": "label"}, "Keep one"),
    ],
)
def test_a_design_that_cannot_work_is_refused(options, message):
    with pytest.raises(rocreport.RocReportError, match=message):
        visits(VISITS.assign(same="x"), **options)


def test_what_the_user_did_not_say_stops_the_run():
    for design, missing in (("weight", "cluster='patient'"), ("cluster", "weight='weight'")):
        with pytest.raises(rocreport.RocReportError, match=missing):
            visits(ignore=[], **DESIGNS[design])
    assert "column_ignored" not in codes(visits(**DESIGNS["both"]))


def test_few_cases_goes_by_the_effective_sizes():
    data = binormal(0, 300, 300, m=1) | {"w": np.where(np.arange(600) % 30, 1, 50)}
    assert "few_cases" not in codes(record(data))
    assert (
        "effective positives" in one(record(data, weight="w"), "findings", code="few_cases")["text"]
    )


def test_clusters_in_two_datasets_overlap_and_out_of_fold_rows_choose():
    rows = VISITS.assign(split=np.where(np.arange(423) < 201, "oof", "test"))
    found = rocreport.evaluate(rows, split="split", score="a", **DESIGNS["both"]).to_dict()
    assert found["settings"]["choose_on"] == "validation"
    shared = len(set(rows.patient[:201]) & set(rows.patient[201:]))
    assert f"shares {shared} value" in one(found, "findings", code="cases_overlap")["text"]


def test_the_page_tells_rows_from_weighted_totals_and_verifies(tmp_path):
    sets = {"validation": VISITS[:200], "test": VISITS[200:]}
    report(**sets, score=["a", "b"], prevalence=0.1, **ASKED, **DESIGNS["both"]).save(
        tmp_path / "r.html"
    )
    lines = page_text((tmp_path / "r.html").read_text("utf-8")).splitlines()
    counted = [
        line for line in lines if re.match(r"Table \d+\. (Each model’s rule|The thresholds)", line)
    ]
    grids = [line for line in lines if re.match(r"Table \d+\. “[ab]” on the", line)]
    assert counted and all("estimated from the weights" in line for line in counted)
    assert grids and all("Counts are of rows" in line for line in grids)
    assert any("Effective positives" in line for line in lines)
    assert rocreport.verify(tmp_path / "r.html", **sets).differences == ()


def test_an_audit_that_drew_no_miss_confirms_nothing():
    """Every alert is checked, and one in fifty of the rest. An unseen miss would weigh fifty."""
    alerts, rest = np.linspace(0.5, 1, 200), np.linspace(0, 0.49, 100)
    data = table(m=(alerts, [*alerts, *rest])) | {"w": [1] * 400 + [50] * 100}
    found = record(data, weight="w", threshold=0.5, min_tpr=0.9)
    assert one(found, "recommendations")["status"] == "unconfirmed"
    assert one(found, "operating_points", criterion="threshold")["tpr"]["low"] < 200 / (
        200 + 3 * 50
    )
    assert not every(found, "operating_points", criterion="assured_tpr")
