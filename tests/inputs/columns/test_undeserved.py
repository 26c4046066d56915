"""Simulated tables that would get a better result than they deserve, and their ordinary twins."""

import numpy as np
import pandas as pd
import pytest
from inputs.twelve import assert_says, codes, commands, read, refusal


def cases(n=300, apart=2.0, seed=0, share=0.4):
    rng = np.random.default_rng(seed)
    y = (rng.random(n) < share).astype(int)
    score = 1 / (1 + np.exp(-rng.normal(apart * (y - 0.5))))
    return pd.DataFrame({"label": y, "score": score.round(6)})


def jittered(table, by, seed=1):
    noise = np.random.default_rng(seed).normal(0, by, len(table))
    return table.assign(score=(table.score + noise).round(6))


def size(record):
    return sum(d["positives"] + d["negatives"] for d in record["datasets"])


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
    return path


@pytest.mark.parametrize("names", [("train", "test"), ("March", "April")])
def test_a_sheet_whose_label_has_another_name_is_a_rival(names, tmp_path):
    tables = cases(30), cases(40).rename(columns={"label": "Ausfall"})
    path = workbook(tmp_path / "p.xlsx", **dict(zip(names, tables, strict=True)))
    assert [command[-2:] for command in commands(refusal(path))] == [["--sheet", n] for n in names]
    assert size(read(path, sheet=names[1])) == 40


def test_a_sheet_of_results_is_no_rival(tmp_path):
    results = pd.DataFrame({"model": ["a", "b"], "score": [0.8, 0.9]})
    assert size(read(workbook(tmp_path / "p.xlsx", Summary=results, Data=cases(30)))) == 30


@pytest.mark.parametrize(("name", "runs"), [("epoch", 3), ("seed", 30)])
def test_the_same_cases_in_each_run(name, runs):
    once = cases(40).sort_values("label")
    table = pd.concat([jittered(once, 0.003, run).assign(**{name: run}) for run in range(runs)])
    for rows in (table, table.sample(frac=1, random_state=0)):
        message = refusal(rows)
        assert_says(message, f"same 40 cases may be counted {runs} times", f"--ignore '{name}'")
        assert ("--model-column" in message) == (runs == 3)
    assert size(read(table, ignore=name)) == 40 * runs


def test_runs_with_other_cases_are_pooled():
    assert size(read(cases().assign(run=np.arange(300) // 100))) == 300


@pytest.mark.parametrize(
    ("rows", "times", "columns"),
    [(40, 20, {}), (1500, 2, {}), (40, 20, {"age": np.arange(30, 70)})],
)
def test_a_table_that_is_there_several_times(rows, times, columns):
    table = pd.concat([cases(rows).assign(**columns)] * times, ignore_index=True)
    for copied in (table, table.reset_index()):
        assert_says(refusal(copied), "are copies", f"same {rows:,} rows {times} times")
    assert size(read(table.reset_index(), id="index", score="score", ignore=[*columns])) == len(
        table
    )


@pytest.mark.parametrize("decimals", [1, 2])
def test_ties_are_no_copies(decimals):
    assert size(read(cases(3000).round(decimals))) == 3000


@pytest.mark.parametrize(("name", "value"), [("split", "train"), ("in_sample", 1), ("is_test", 0)])
def test_training_rows_under_another_role(name, value):
    table = cases().assign(**{name: value})
    assert_says(refusal(table), "every row is training data", f"--ignore '{name}'")
    assert "is given as test data" in refusal(validation=cases(seed=1), test=table)
    assert size(read(train=table, test=cases(seed=1).assign(split="test"))) == 600


@pytest.mark.parametrize(
    ("name", "seen", "unseen"),
    [("used_for_training", True, False), ("in_sample", 1, 0), ("stage", "fit", "eval")],
)
def test_a_split_under_other_words(name, seen, unseen, cli):
    cases().assign(**{name: [seen] * 200 + [unseen] * 100}).to_csv("p.csv", index=False)
    as_split, _ = commands(cli("build", "test=p.csv").stderr)
    assert_says(" ".join(as_split), f"{seen}=train".lower(), f"{unseen}=test".lower())
    assert cli(*as_split, "-o", "r.json").exit_code == 0


def test_fit_and_unfit_are_no_split():
    assert size(read(cases().assign(health=["fit"] * 200 + ["unfit"] * 100))) == 300


@pytest.mark.parametrize("noise", [0, 0.03])
@pytest.mark.parametrize("has_strays", [False, True])
def test_a_label_that_is_nearly_the_decision(noise, has_strays):
    table = cases(600, 1)
    truth = table.label.map({1: "lost", 0: "ok"})
    truth[: 5 * has_strays] = "pending"
    table = table.assign(result=truth, label=(jittered(table, noise).score > 0.5).astype(int))
    assert_says(refusal(table), "exactly from a score", "--label 'result'", "--label 'label'")


@pytest.mark.parametrize("share", [0.1, 0.5])
@pytest.mark.parametrize("apart", [2.5, 3, 3.5, 4])
def test_a_good_model_beside_a_telling_feature(apart, share):
    table = cases(1000, apart, share=share)
    smoker = np.random.default_rng(1).random(1000) < 0.2 + 0.5 * table.label
    assert size(read(table.assign(smoker=smoker))) == 1000


@pytest.mark.parametrize("noise", [0.001, 0.05])
def test_numbered_cases_that_were_scored_again(noise):
    first = cases().assign(case_id=range(300))
    assert "cases_overlap" in codes(read(validation=first, test=jittered(first, noise)))


@pytest.mark.parametrize("order", [["label"], ["label", "score"]])
def test_numbered_rows_with_the_same_labels_are_not_the_same_cases(order):
    labels = np.arange(300) % 2
    tables = (cases(seed=seed).assign(label=labels).sort_values(order) for seed in (1, 2))
    first, second = (table.assign(case_id=range(300)) for table in tables)
    assert "cases_overlap" not in codes(read(validation=first, test=second))


@pytest.mark.parametrize("name", ["icu_days", "chargeback_eur", "Amount"])
def test_a_lone_amount_or_duration_is_no_score(name):
    table = cases().eval("score = score * 30").rename(columns={"score": name})
    assert_says(refusal(table), "seems to have no scores", f"--score '{name}'")
    assert read(table, score=name)["models"] == [name]


@pytest.mark.parametrize("name", ["glucose", "distance", "risk_30_days"])
def test_another_lone_column_is_the_score(name):
    assert read(cases().rename(columns={"score": name}))["models"] == [name]


def test_weights_under_other_names():
    assert "--weight 'Gewicht'" in refusal(cases().assign(Gewicht=[1, 10] * 150))
    for name in ("sampling_rate", "inclusion_prob"):
        table = cases().assign(**{name: [1, 0.1] * 150})
        assert f"1 / {name}" in refusal(table) and f"--weight '{name}'" not in refusal(table)
        assert read(table.assign(w=1 / table[name]), weight="w")["models"] == ["score"]
    assert size(read(cases().assign(sampling_rate=[16_000, 44_100] * 150))) == 300


@pytest.mark.parametrize("code", [-999, -1, 99])
def test_a_code_among_probabilities(code):
    table = cases(1200)
    table.loc[1100:, "score"] = code
    assert_says(refusal(table), "row 1100", f"{code} looks like a code", "--score 'score'")
    assert "column_ignored" in codes(read(table, score="score"))


def test_columns_numbered_from_0_for_labels_from_1():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.dirichlet([1, 1, 1], 60)).add_prefix("prob_")
    labels = np.arange(60) % 3
    message = refusal(table.assign(label=labels + 1), positive=1, negative=[2, 3])
    assert_says(message, "add up to 1", "--score 'prob_0'")
    assert read(table.assign(label=labels), positive=1, negative=[0, 2])["models"] == ["prob_1"]


def test_a_total_is_no_case():
    table = cases(30).assign(name=[*(f"c{i}" for i in range(29)), "Total"])
    assert_says(refusal(table), "row 29", "'Total' looks like a summary", "--ignore 'name'")
    grades = {"band": [*"AB", "Sum"], "pd": [0.1, 0.3, 0.2], "bad": [1, 3, 4], "good": [9, 7, 16]}
    assert "'Sum' looks like" in refusal(grades, score="pd", class_counts="bad,good")
    assert size(read(cases(30).assign(denture=["none"] * 20 + ["total"] * 10))) == 30
