"""A miss costs its amount."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from cases import codes, every, one
from reports import write_csv
from thresholds.samples import (
    BY_AMOUNT,
    banner,
    cut_of,
    outcome,
    outcomes,
    report,
    rows_of,
    simulated,
    two_sets,
)

import rocreport
from rocreport import RocReportError

AMOUNTS = Path(__file__).parent / "amounts.csv"
LIMITS = {
    None: lambda tp, fp, positives, negatives: True,
    "flagged <= 40%": lambda tp, fp, positives, negatives: (
        5 * (tp + fp) <= 2 * (positives + negatives)
    ),
    "tpr >= 60%": lambda tp, fp, positives, negatives: 5 * tp >= 3 * positives,
}


def tiny(rng):
    """Few cases, with many ties in scores and costs, and with amounts of 0."""
    rows = int(rng.integers(6, 25))
    label = np.r_[True, False, rng.random(rows - 2) < 0.5]
    scores = {model: rng.integers(0, 6, rows) + 2.0 * label for model in "ab"}
    amount = np.r_[1, rng.choice([0, 0, 0.1, 0.2, 0.3, 1, 2, 7], rows - 1)]
    design = {"w": rng.choice([0.5, 1, 2.5], rows), "n": rng.integers(1, 4, rows)}
    return {"label": label, "amount": amount} | scores | design


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("seed", range(12))
def test_the_rule_is_the_cheapest_of_all_and_ties_go_to_fewest_false_alarms(seed, limit):
    rng = np.random.default_rng(seed)
    table, alpha = tiny(rng), Fraction(rng.choice(["0.1", "0.3", "1", "2"]))
    design = [{}, {"weight": "w"}, {"count": "n"}][seed % 3]
    weight = next(iter(design.values()), None)
    positives, negatives, _ = outcome(table, "a", -np.inf, weight)
    per_positive = per_negative = 1 / (positives + negatives)
    if seed % 4 == 0 and limit != "flagged <= 40%":
        design["prevalence"] = 0.2
        per_positive, per_negative = 1 / (5 * positives), 4 / (5 * negatives)

    def merit(tp, fp, missed):
        return alpha * fp * per_negative + missed * per_positive, fp

    allowed = [
        each
        for model in "ab"
        for each in outcomes(table, model, weight)
        if LIMITS[limit](*each[:2], positives, negatives)
    ]
    asked = {"amount": "amount", "alpha": str(alpha), "require": limit or []}
    [rule] = report(population=table, **asked, **design).recommendations
    found = outcome(table, rule.model, cut_of(rule), weight)
    assert found in allowed
    assert merit(*found) == min(merit(*each) for each in allowed)


def costs(found, dataset="test"):
    points = every(found.to_dict(), "operating_points", measured_on=dataset)
    return [
        (p["model"], p["point"], pytest.approx(p["cost"]["value"])) for p in points if p["cost"]
    ]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weight": "w"},
        {"count": "n", "cluster": "patient"},
        {"prevalence": 0.1},
        {"require": "flagged <= 30%"},
    ],
    ids=str,
)
def test_amounts_that_are_all_one_give_the_rule_and_the_cost_of_plain_alpha(options):
    sets = {r: t | {"amount": np.ones(300)} for r, t in two_sets(100, a=1.5, b=1.8).items()}
    plain, priced = (report(**sets, **options, **o, alpha=0.4) for o in ({}, {"amount": "amount"}))
    [first], [second] = plain.recommendations, priced.recommendations
    assert (first.model, first.threshold) == (second.model, second.threshold)
    assert costs(plain) == costs(priced) != []


def test_the_known_answer():
    found = rocreport.evaluate(test=AMOUNTS, label="is_fraud", score="score", **BY_AMOUNT)
    [(_, point, cost)] = costs(found)
    assert point["threshold"] == found.rule().threshold == pytest.approx(0.2759, abs=5e-5)
    assert cost == 411.79 / 200
    assert one(found.to_dict(), "results")["auc"]["value"] == pytest.approx(0.976, abs=5e-4)
    assert "cost 411.79 " in found.summary()


@pytest.mark.parametrize(
    "design", [{}, {"weight": "w"}, {"count": "n"}, {"cluster": "patient"}], ids=str
)
def test_the_amounts_in_each_group_and_period_are_those_of_its_rows(design):
    table = simulated(3, 100)
    # One group has no amount at all, and one period has no outcome yet.
    table["amount"][table["group"] == "y"] = 0
    table["label"] = np.where(table["day"] == "2026-03-05", np.nan, table["label"])
    record = report(
        test=table, threshold=1, by="group", date="day", period="month", **BY_AMOUNT, **design
    ).to_dict()
    known, weight = (
        rows_of(table, ~np.isnan(table["label"])),
        design.get("weight", design.get("count")),
    )
    caught = {
        m["subgroup"] and m["subgroup"]["value"]: m["estimate"]["value"]
        for m in every(record, "measures", metric="amount_caught")
    }
    slices = {None: known, "x": rows_of(known, known["group"] == "x")}
    slices |= {m: rows_of(known, known["day"] == f"{m}-05") for m in ("2026-01", "2026-02")}
    missed = {
        name: [outcome(own, "a", cut, weight)[2] for cut in (1, np.inf)]
        for name, own in slices.items()
    }
    assert caught == pytest.approx({name: float(1 - a / b) for name, (a, b) in missed.items()})
    given = one(record, "operating_points", criterion="threshold")
    assert given["amount_missed"]["value"] == pytest.approx(float(missed[None][0]))
    assert record["datasets"][0]["amount"] == pytest.approx(float(missed[None][1]))


def test_a_row_with_a_count_is_so_many_rows():
    table = simulated(4, 100)
    rows = rows_of(table, np.repeat(np.arange(300), table["n"]))
    counted, repeated = report(test=table, count="n", **BY_AMOUNT), report(test=rows, **BY_AMOUNT)
    assert counted.to_dict()["operating_points"] == repeated.to_dict()["operating_points"]


def test_counts_by_class_take_the_amount_of_each_positive():
    table = {"m": [1, 2, 3], "bad": [1, 2, 5], "good": [50, 10, 1], "loss": [4, 100, 1]}
    found = rocreport.evaluate(
        population=table, score="m", class_counts="bad,good", amount="loss", alpha=2
    )
    [(_, point, cost)] = costs(found, "population")
    assert (point["threshold"], cost) == (2, (2 * 11 + 4) / 69)


def rivals(seed):
    """The model a has the higher AUC, and b is the one that finds the large amounts."""
    table = simulated(seed, a=2.2, b=1.2)
    is_large = table["label"] & (np.arange(900) % 4 == 0)
    table["amount"] = np.where(is_large, 200.0, 2.0)
    return table | {"a": table["a"] - 1.5 * is_large, "b": table["b"] + 2.5 * is_large}


def test_models_are_ranked_and_a_champion_is_replaced_by_the_cost_in_amounts():
    sets = {"validation": rivals(1), "test": rivals(2)}
    found = report(**sets, champion="a", **BY_AMOUNT)
    assert (found.rule().model, found.verdict) == ("b", "pass")
    assert report(**sets, champion="b", **BY_AMOUNT).rule().model == "b"
    record = found.to_dict()
    paid = {}
    for point in every(record, "operating_points", chosen_on="validation", measured_on="test"):
        _, fp, missed = outcome(sets["test"], point["model"], point["point"]["threshold"])
        paid[point["model"]] = float(10 * fp + missed) / 900
    gap = one(record, "comparisons", dataset="test", chosen_on="validation", metric="cost")
    assert gap["difference"]["value"] == pytest.approx(paid[gap["a"]] - paid[gap["b"]])


def test_a_rule_that_catches_many_cases_and_misses_the_money_is_rejected():
    table = simulated(5)
    table["amount"] = np.where(table["a"] < 1, 200.0, 1.0)
    assert report(test=table, threshold=1, alpha=0.5).verdict == "pass"
    assert report(test=table, threshold=1, **BY_AMOUNT).verdict == "fail"


def test_one_lucky_large_catch_confirms_nothing():
    table = simulated(6) | {"amount": np.ones(900)}
    table["amount"][table["a"][:300].argmax()] = 1e4
    found = report(test=table, threshold=1, amount="amount", alpha=20)
    assert (found.rule().status, found.verdict) == ("unconfirmed", "caution")
    assert "few_amounts_decide" in codes(found.to_dict())


def test_an_audit_that_saw_no_miss_confirms_no_more_than_plain_alpha():
    # Every alert was checked, and one in 200 of the other cases.
    label, score = np.repeat([1, 0, 0], [100, 100, 30]), np.repeat([2, 2, 1], [100, 100, 30])
    table = {"label": label, "m": score, "w": np.where(score == 1, 200, 1), "amount": np.ones(230)}
    asked = {"test": table, "weight": "w", "threshold": 2, "alpha": 0.1}
    assert report(**asked).verdict == report(**asked, amount="amount").verdict == "caution"


@pytest.mark.parametrize("role", ["test", "train"])
def test_a_cost_that_nothing_judges_does_not_pass(role):
    found = report(**{role: simulated(1, 100)}, **BY_AMOUNT)
    assert (found.rule().status, found.verdict) == ("untested", "caution")


@pytest.mark.parametrize(
    ("limit", "verdict"), [("50%", "pass"), ("90%", "caution"), ("99%", "fail")]
)
def test_a_limit_on_the_amount_caught_goes_by_its_interval(limit, verdict):
    asked = {"threshold": 0.5, "require": f"amount_caught >= {limit}"}
    assert report(test=simulated(1), **asked, **BY_AMOUNT).verdict == verdict


def with_cell(row, cell):
    table = {name: simulated(1, 20)[name].tolist() for name in ("label", "a", "amount")}
    table["amount"][row] = cell
    return table


@pytest.mark.parametrize("cell", ["", "NA", "-3", "inf", "-inf", "unknown"])
def test_a_wrong_amount_names_its_line_if_the_case_is_positive_and_is_not_read_otherwise(
    cell, tmp_path
):
    def read(table):
        write_csv(tmp_path / "test.csv", {name: own[::-1] for name, own in table.items()})
        return rocreport.evaluate(test=tmp_path / "test.csv", label="label", score="a", **BY_AMOUNT)

    table = with_cell(50, cell)
    assert costs(read(table)) == costs(read(with_cell(50, 1)))
    table["amount"][3] = cell
    with pytest.raises(RocReportError, match="line 58, column 'amount'"):
        read(table)


def test_an_infinite_amount_is_refused_in_32_bits_too():
    table = with_cell(3, np.inf)
    with pytest.raises(RocReportError, match=r"row 3 .* the amount is inf"):
        report(test=table | {"amount": np.float32(table["amount"])}, **BY_AMOUNT)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"amount": "amount"}, "needs the cost of one false alarm"),
        ({"amount": "amount", "min_tpr": 0.9}, "needs the cost of one false alarm"),
        ({"alpha": 1, "require": "amount_caught >= 0.5"}, "needs amount="),
        ({"test": simulated(1, 20) | {"amount": np.zeros(60)}} | BY_AMOUNT, "no miss would cost"),
        (
            {"test": simulated(1, 20) | {"n": [10**6] * 60}, "count": "n"} | BY_AMOUNT,
            "a row for each",
        ),
    ],
)
def test_what_cannot_be_costed_is_refused(options, message):
    with pytest.raises(RocReportError, match=message):
        report(**{"test": simulated(1, 20)} | options)


def test_models_in_separate_counted_files_must_have_the_same_amounts(tmp_path):
    def read(amounts):
        write_csv(
            tmp_path / "a.csv",
            {"label": [1, 1, 0], "score": [2, 3, 1], "n": [2, 3, 9], "amount": [5, 5, 0]},
        )
        write_csv(
            tmp_path / "b.csv",
            {"label": [0, 0, 1], "score": [1, 2, 3], "n": [4, 5, 5], "amount": amounts},
        )
        files = [tmp_path / "a.csv", tmp_path / "b.csv"]
        return rocreport.evaluate(population=files, label="label", count="n", **BY_AMOUNT)

    assert read([0, 0, 5]).to_dict()["datasets"][0]["amount"] == 25
    with pytest.raises(RocReportError, match=r"The amounts .* differ between its models"):
        read([0, 0, 6])


def test_amounts_may_be_an_array():
    table = simulated(1, 100)
    found = rocreport.evaluate(
        table["label"], {"a": table["a"]}, amount=table["amount"], dataset="test", alpha=10
    )
    assert costs(found) == costs(report(test=table, **BY_AMOUNT))
    assert found.rule(alpha=10) == found.rule()


def test_a_previous_report_supplies_the_amounts_and_the_cost_of_a_false_alarm(tmp_path):
    first = report(**two_sets(), **BY_AMOUNT)
    first.save(path := tmp_path / "first.json")
    year = {"test": simulated(3), "previous": path}
    later = report(**year, carried=["amount"])
    assert later.rule().threshold == first.rule().threshold
    assert banner(later).startswith("Pass.")
    given = report(test=year["test"], threshold=first.rule().threshold, **BY_AMOUNT)
    assert costs(later) == costs(given)
    with pytest.raises(RocReportError, match="no such column"):
        report(**year)


def test_a_previous_alpha_is_never_read_in_another_unit(tmp_path):
    report(**two_sets(100), **BY_AMOUNT).save(priced := tmp_path / "priced.json")
    report(**two_sets(100), alpha=0.5).save(plain := tmp_path / "plain.json")
    year = simulated(3)
    with pytest.raises(RocReportError, match="in amounts, and this run counts it in misses"):
        report(test=year, previous=priced, ignore="amount")
    with pytest.raises(RocReportError, match="in misses, and this run counts it in amounts"):
        report(test=year, previous=plain, amount="amount")
    assert report(test=year, previous=priced, ignore="amount", alpha=0.5).verdict == "pass"
    assert "in missed amounts" in report(test=year, previous=plain, **BY_AMOUNT).summary()
