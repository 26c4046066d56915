"""The tables of the body, against counts made directly from the rows."""

import re
from statistics import fmean, stdev

import lxml.html
import numpy as np
import pandas as pd
import pytest
from cases import binormal, one, report
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import rocreport
from rocreport._document.views.explore import Explore
from rocreport._writers.html import Document


def page(made):
    return lxml.html.document_fromstring(Document(made._run).html("markdown"))


def text(element):
    return " ".join(element.text_content().split())


def tables(root, section):
    """Each table of a section, as a list of rows that map the columns' names to the cells."""
    found = []
    for table in root.xpath(f"//section[@id='{section}']//div[@class='scroll']/table"):
        names = [*map(text, table.xpath("thead/tr[last()]/th"))]
        rows = ([*map(text, row)] for row in table.xpath("tbody/tr[td]"))
        found.append([dict(zip(names, row, strict=False)) for row in rows])
    return found


def risks(seed, **shifts):
    data = binormal(seed, 150, 300, **shifts)
    return data | {name: expit(data[name] - 1.2) for name in shifts}


def test_one_accuracy_table_has_every_marker_and_youden_speaks_of_no_cost():
    data = risks(0, a=1.6, b=1.2, c=0.9)
    root = page(report(data, score=["a", "b", "c"], youden=True, audience="clinical"))
    rows, *further = tables(root, "targets")
    ratios = [rows, *further][-1]
    assert "Likelihood ratio (negative)" in ratios[0]
    assert (
        sorted(row["Model"] for row in rows)
        == ["a", "b", "c"]
        == sorted(r["Model"] for r in ratios)
    )
    for row in rows:
        flagged, label = data[row["Model"]] >= float(row["Threshold"][2:]), data["label"]
        cells = flagged & label, ~flagged & label, flagged & ~label, ~flagged & ~label
        counts = [row[name] for name in ("True pos.", "False neg.", "False pos.", "True neg.")]
        assert counts == [str(cell.sum()) for cell in cells]
        assert all(" to " in row[rate] for rate in ("Sensitivity", "Specificity", "PPV", "NPV"))
    [calibration] = tables(root, "clinical")
    assert all(" to " in row["Brier score"] for row in calibration)
    assert {"P-value", "Adjusted p"} <= tables(root, "detail")[0][0].keys()
    words = text(root.find("body"))
    assert not re.search(r"(?i)\bcosts?\b|cheapest|alpha|randomised|random share", words)


def test_an_audience_is_shown_no_example_rule_but_the_record_keeps_it():
    made = report(risks(0, m=1.5), audience="credit")
    assert made.rule(min_tpr=0.9).threshold is not None
    for words in (text(page(made).find("body")), made.summary()):
        assert "no verdict" in words
        assert not re.search("(?i)example rule|score ≥|cheapest", words)


def test_the_table_of_folds_ends_with_their_mean_and_standard_deviation():
    data = binormal(1, 200, 300, m=1.4) | {"fold": np.arange(500) % 5}
    root = page(report(data, score="m", by="fold", threshold=0.7))
    [[*folds, whole, mean, deviation]] = tables(root, "subgroups")
    assert [row["Group"] for row in (*folds, whole)] == [*"01234", "All cases"]
    parts = [(data["label"][data["fold"] == n], data["m"][data["fold"] == n]) for n in range(5)]
    aucs = [roc_auc_score(*part) for part in parts]
    tprs = [(scores[label] >= 0.7).mean() for label, scores in parts]
    assert (mean["AUC"], deviation["AUC"]) == (f"{fmean(aucs):.3f}", f"{stdev(aucs):.3f}")
    assert mean["Caught (TPR)"] == f"{fmean(tprs):.1%}"
    assert deviation["Caught (TPR)"] == f"{stdev(tprs):.1%}"


def test_each_column_has_one_table_with_the_audiences_metrics():
    data = risks(2, m=1.5) | {"site": np.arange(450) % 3, "sex": np.arange(450) % 2}
    root = page(
        report(data, score="m", by=["site", "sex"], audience="clinical", require="auc>=0.7")
    )
    site, sex = tables(root, "subgroups")
    assert (len(site), len(sex)) == (4, 3)
    own = data["site"] == 1
    ratio = data["label"][own].sum() / data["m"][own].sum()
    assert site[1]["Observed ÷ predicted positives"].startswith(f"{ratio:.2f} (")


def test_a_group_that_misses_gets_the_nearest_threshold_at_which_it_would_not():
    test = weak_group(1, 0.8)
    made = report(validation=weak_group(0, 0.8), test=test, by="group", min_tpr=0.9)
    offer = one(made.to_dict(), "recommendations")["for_groups"]
    weak = np.sort(test["m"][test["label"] & test["group"]])[::-1]
    assert (weak >= offer["threshold"]).sum() == np.ceil(0.9 * len(weak))
    alarms = (test["m"][~test["label"]] >= offer["threshold"]).sum()
    assert offer["measured"][0]["point"]["fp"] == alarms
    assert offer["in_groups"][0]["point"]["tp"] == (weak >= offer["threshold"]).sum()

    root = page(made)
    assert text(root.find_class("status")[0]).endswith(", with a warning")
    assert not root.find_class("confirmed") and "Recommended" not in text(root)
    assert tables(root, "subgroups")[0][1]["Caught (TPR)"].startswith("▲")
    [bar] = re.findall(r'--require "(.*?)"', made.summary())
    assert (
        report(
            validation=weak_group(0, 0.8), test=test, by="group", min_tpr=0.9, require=bar
        ).verdict
        == "pass"
    )


def test_the_grid_holds_the_rule_in_bold_and_merges_rows_that_are_the_same(examples):
    made = rocreport.evaluate(test=examples / "digits/predictions.csv", score="tree", min_tpr=0.7)
    root, rule = page(made), made.rule().threshold
    [bold] = root.xpath("//section[@id='grid']//tr[@class='strong']/td[1]")
    assert text(bold) == f"≥ {rule}"
    [rows] = tables(root, "grid")
    others = [(row["TP"], row["FP"]) for row in rows if row["Threshold"] != text(bold)]
    assert len(others) == len(set(others))
    assert "≥ 0.5 to 0.75" in [row["Threshold"] for row in rows]


@pytest.fixture(scope="module")
def credit(examples):
    return page(rocreport.evaluate(config=examples / "credit/rocreport.toml"))


def test_a_review_of_limits_alone_has_no_hull_grid_or_unused_term(credit):
    assert not re.search(r"hull|grid row|\bTPR\b(?! − FPR)|Terminology", text(credit.find("body")))


def test_the_failing_limit_has_every_period_and_the_worst_grade_shows_why(credit):
    _, periods, grades = tables(credit, "checks")
    past = [row["Quarter"] for row in periods if row["Result"]]
    assert (len(periods), past) == (8, ["2026-Q1", "2026-Q2", "2026-Q3", "All cases"])
    assert min(grades, key=lambda row: float(row["Jeffreys p"]))["Grade"] == "grade “G”"
    assert len({row["Jeffreys p"] for row in grades}) == 5
    assert '<span class="whole">2026-Q1</span>' in lxml.html.tostring(credit, encoding="unicode")


def test_the_grades_have_the_references_shares_and_their_ratios(credit, examples):
    before, book = (pd.read_csv(examples / f"credit/{n}.csv") for n in ("development", "book"))
    [[*grades, _]] = tables(credit, "grades")
    for row in grades:
        own = book[book["grade"] == row["Grade"]].dropna(subset="default")
        assert row["Observed ÷ predicted"].startswith(
            f"{own['default'].sum() / own['pd'].sum():.2f}"
        )
        share = (before["grade"] == row["Grade"]).mean()
        assert float(row["Share in the reference"][:-1]) == pytest.approx(100 * share, abs=0.051)


def test_with_weights_a_rate_follows_from_the_counts_beside_it(examples):
    summary = rocreport.evaluate(config=examples / "clinic/rocreport.toml").summary()
    found = re.findall(r"([\d.]+)% \w+ \(an estimated ([\d,]+) of ([\d,]+)", summary)
    assert len(found) == 4
    for rate, *counts in found:
        part, whole = (int(count.replace(",", "")) for count in counts)
        assert float(rate) == pytest.approx(100 * part / whole, abs=0.06)


@pytest.mark.parametrize("aim", [{"min_tpr": 0.95}, {"alpha": 0.01}])
def test_page_one_says_where_the_drawn_curves_cross_for_any_aim(aim, examples):
    data = {role: examples / f"fraud/{role}.csv" for role in ("validation", "test")}
    told = rocreport.evaluate(
        **data, positive="fraud", score=["forest", "boosted"], **aim
    ).summary()
    assert "on the test set, but its curve crosses that of “boosted” at 89.4% caught" in told
    assert "To catch more, as here, “boosted” raises fewer false alarms" in told


def test_a_rule_out_threshold_has_its_own_two_rates(examples):
    root = page(rocreport.evaluate(config=examples / "triage/rocreport.toml"))
    low, high = ([text(rate).split(":")[0] for rate in own] for own in root.find_class("rates"))
    assert (low, high) == (["93.5% sensitivity", "98.3% NPV"], ["95.1% specificity", "58.5% PPV"])


def test_a_wide_interval_says_that_it_allows_for_the_choice():
    made = report(binormal(3, 40, 72, m=1.5), zones=True, min_tpr=0.9, max_fpr=0.05, margin=False)
    assert "also allows for the choice of the threshold" in text(
        page(made).get_element_by_id("targets")
    )


def test_a_model_that_must_flag_every_case_is_not_said_to_lose_by_its_interval(examples):
    made = rocreport.evaluate(config=examples / "digits/rocreport.toml")
    assert "“tree” would have to flag every case" in made.summary()
    assert "could not be tested" in one(made.to_dict(), "findings", code="ranking_reversal")["text"]


def weak_group(seed, by=1.2):
    data, group = binormal(seed, 900, 900, m=2.5), np.arange(1800) % 6 == 0
    return data | {"m": data["m"] - by * (data["label"] & group), "group": group}


def test_no_threshold_is_offered_for_a_group_if_it_would_break_another_requirement():
    data = {"validation": weak_group(0), "test": weak_group(1), "by": "group", "min_tpr": 0.85}
    free = one(report(**data).to_dict(), "recommendations")["for_groups"]
    assert free["measured"][0]["fpr"]["value"] > 0.3
    made = report(**data, max_fpr=0.3)
    assert (made.verdict, one(made.to_dict(), "recommendations")["for_groups"]) == ("caution", None)
    assert "Find the cause, or accept a lower bar" in made.summary()
    assert "accept a lower bar" not in report(**data, threshold=3).summary()


def test_confidence_is_claimed_for_the_whole_and_not_for_each_group():
    bar = {"by": "group", "min_tpr": 0.7, "require": "tpr >= 0.6 in each group"}
    opening = report(weak_group(1), threshold=1, **bar).summary().splitlines()[0]
    assert "overall with 95% confidence, and no group clearly misses one" in opening


def test_a_lower_bar_for_groups_leaves_the_audiences_limit_on_the_whole():
    data = risks(4, m=1.5) | {"site": np.arange(450) % 2}
    data["m"] = data["m"] / 2
    bar = "observed_expected <= 3.5 in each group"
    made = report(data, score="m", by="site", audience="clinical", require=bar)
    assert made.verdict == "caution"
    assert "limit_crossed" in made.table("findings")["code"]


def test_at_its_target_the_explorer_shows_the_rule_under_review():
    made = report(binormal(5, 200, 300, m=1.5), threshold=0.2, min_tpr=0.85)
    [by_tpr, _] = (answers := Explore(made._run).answers())["criteria"]
    opening = by_tpr["answers"][0][by_tpr["start"]]["text"].replace("\xa0", " ")
    assert "the report’s rule is “m” at score ≥ 0.2." in opening
    assert answers["steps"] == [[False]]


def test_long_names_and_large_counts_move_columns_to_a_further_table():
    def widths(name, cases):
        data = risks(6, m=1.5)
        data = {"label": data["label"], name: data["m"], "n": np.full(450, cases)}
        made = report(data, score=name, count="n", threshold=0.5, min_tpr=0.4, audience="clinical")
        return [len(rows[0]) for rows in tables(page(made), "fixed")]

    assert widths("m", 1)[0] > widths("gradient_boosting_v2_all", 400_001)[0]
