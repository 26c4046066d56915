"""A predicted class that passes for the truth, and a confidence that passes for a score."""

import numpy as np
import pandas as pd
import pytest
from inputs.twelve import LABELS, SCORES, assert_says, assert_twelve, codes, commands, read, refusal

import rocreport


def model(rows=600, prevalence=0.4, gap=1.6):
    """The truth, a calibrated chance, the predicted class and the confidence in it."""
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < prevalence).astype(int)
    logit = gap * rng.normal(gap * (y - 0.5)) + np.log(prevalence / (1 - prevalence))
    p = (1 / (1 + np.exp(-logit))).round(6)
    return y, p, (p > 0.5).astype(int), np.maximum(p, 1 - p).round(6)


Y, P, HARD, SURE = model()


def auc(record):
    [result] = record["results"]
    return pytest.approx(result["auc"]["value"], abs=1e-9)


def spelled(classes, yes="spam", no="ham"):
    return np.where(classes, yes, no)


def warnings(record):
    return " ".join(f["text"] for f in record["findings"] if f["code"] == "column_ignored")


@pytest.fixture
def follow(cli, save):
    """Be refused, run the first command that the message gives, and return the record."""

    def run(table, *options):
        save(pd.DataFrame(table).to_csv(index=False))
        command = ["build", "test=p.csv", "-o", "x.json", *options]
        refused = cli(*command)
        assert refused.exit_code == 2
        done = cli(*commands(refused.stderr)[0], "-o", "x.json")
        assert done.exit_code == 0, (refused.stderr, done.stderr)
        assert rocreport.verify("x.json").differences == ()
        return rocreport.load("x.json").to_dict()

    return run


@pytest.mark.parametrize("decimals", [1, 2])
def test_a_label_that_a_rounded_score_reproduces(decimals, follow):
    table = {"is_fraud": Y, "label": HARD, "score": P.round(decimals)}
    assert auc(follow(table)) == auc(read({"y": Y, "p": table["score"]})).expected
    del table["is_fraud"]
    assert "label_may_be_prediction" in codes(read(table))


def test_a_rare_truth_is_seen_beyond_the_first_rows():
    y, p, hard, _ = (column[np.argsort(model(3000)[0])] for column in model(3000))
    assert "--label 'is_fraud'" in refusal({"is_fraud": y, "label": hard, "score": p})


def test_two_scores_that_miss_no_positive_are_no_threshold():
    record = read({"label": Y, "sex": np.arange(600) % 2, "score": Y | HARD})
    assert "label_may_be_prediction" not in codes(record)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ({"is_spam": Y, "label": spelled(HARD, "LABEL_1", "LABEL_0")}, "--positive LABEL_1"),
        ({"is_spam": Y, "label": spelled(HARD, "LABEL_1", "LABEL_0")}, "--positive LABEL_0"),
        ({"kind": spelled(Y), "label": spelled(HARD, "LABEL_1", "LABEL_0")}, "--negative LABEL_0"),
        ({"is_spam": Y, "label": spelled(HARD)}, "--positive spam"),
        ({"label": Y, "pred": spelled(HARD)}, ""),
        ({"label": Y, "pred": spelled(HARD)}, "--predicted pred"),
        ({"label": Y, "pred": HARD + 1}, ""),
        ({"label": Y + 1, "pred": HARD}, "--positive 2"),
        ({"label": spelled(Y), "pred": HARD}, "--positive spam"),
        ({"truth": Y, "verdict": spelled(HARD)}, ""),
    ],
)
def test_the_advice_works_however_the_classes_are_spelled(table, options, follow):
    record = follow(table | {"score": SURE}, *options.split())
    assert auc(record) == auc(read({"y": Y, "p": P})).expected


@pytest.mark.parametrize("kind", [(200, 0.4, 4), (5000, 0.7, 1)], ids=["sharp", "mostly positive"])
def test_a_pipeline_whose_confidence_ranks_well(kind, follow):
    y, p, hard, sure = model(*kind)
    table = {"is_spam": y, "label": spelled(hard, "LABEL_1", "LABEL_0"), "score": sure}
    assert auc(follow(table, "--positive", "LABEL_1")) == auc(read({"y": y, "p": p})).expected


def test_the_positive_spelling_is_the_users_to_choose():
    table = {"label": Y, "pred": spelled(HARD), "score": SURE}
    assert_says(refusal(table, predicted="pred"), "--positive 'spam'", "--positive 'ham'")
    assert "below_chance" in codes(read(table, predicted="pred", positive=[1, "ham"]))


@pytest.mark.parametrize("name", ["score", "confidence"])
@pytest.mark.parametrize(
    "sure", [100 * SURE, np.log(SURE), SURE.astype(np.float32)], ids=["percent", "log", "float32"]
)
def test_a_confidence_on_any_scale(name, sure, follow):
    record = follow({"label": Y, "pred": HARD, name: sure})
    assert auc(record) == auc(read({"y": Y, "p": P})).expected


def test_whole_percentages_give_the_very_scores(follow):
    scores = [round(p, 2) for p in SCORES]
    table = {"label": LABELS, "pred": [int(p > 0.5) for p in scores]}
    record = follow(table | {"score": [round(100 * max(p, 1 - p)) for p in scores]})
    assert_twelve(record)
    assert "'score' is read as a percentage" in record["provenance"]["inputs"][0]["notes"]


@pytest.mark.parametrize("name", ["score", "confidence"])
@pytest.mark.parametrize("threshold", [0.49, 0.25])
def test_a_confidence_that_is_sometimes_under_one_half(name, threshold, follow):
    hard = threshold < P
    table = {"label": Y, "pred": hard, name: np.where(hard, P, 1 - P).round(6)}
    assert (table[name] < 0.5).any()
    assert auc(follow(table)) == auc(read({"y": Y, "p": P})).expected


@pytest.mark.parametrize(
    ("score", "part"),
    [
        (np.where(np.arange(600) == 7, 1.2, SURE), "row 7"),
        (10 * SURE, "no confidence"),
        (np.log2(SURE), "no confidence"),
        (100 * P, "Leave out --predicted"),
        (np.log(P), "Leave out --predicted"),
    ],
)
def test_what_is_no_confidence_is_not_turned(score, part):
    assert part in refusal({"label": Y, "pred": HARD, "score": score}, predicted="pred")


@pytest.mark.parametrize("prevalence", [0.1, 0.5, 0.75])
@pytest.mark.parametrize("scale", [np.array, np.log, lambda sure: 100 * sure])
def test_a_confidence_without_its_class_is_warned_of(prevalence, scale):
    y, _, _, sure = model(2000, prevalence)
    assert_says(warnings(read({"label": y, "score": scale(sure)})), "'score'", "--predicted")


@pytest.mark.parametrize("flag", [None, "smoker", "pred"])
@pytest.mark.parametrize(
    ("y", "p"),
    [
        pytest.param(Y, 0.5 + P / 2, id="rescaled"),
        pytest.param(Y, 1 / (1 + np.exp(-P)), id="two sigmoids"),
        pytest.param(Y, 50 + 50 * P, id="points"),
        pytest.param(*model(2000, 0.9, 0.5)[:2], id="a common class and a weak model"),
        pytest.param(*model(2000, 0.97)[:2], id="a common class"),
    ],
)
def test_scores_that_are_merely_high(y, p, flag):
    noisy = y ^ (np.random.default_rng(1).random(len(y)) < 0.2)
    beside = {"smoker": noisy, "pred": spelled(p > np.median(p))}
    record = read({"label": y, "score": p} | ({flag: beside[flag]} if flag else {}))
    assert (record["models"], warnings(record)) == (["score"], "")


def test_a_weak_confidence_piles_up_against_one_half():
    y, _, _, sure = model(100, 0.5, 0.4)
    assert "--predicted" in warnings(read({"label": y, "score": sure}))


def test_a_predicted_class_that_is_missing_or_stray():
    table = {"label": Y, "pred": [None, *HARD[1:]], "score": SURE}
    assert "column 'pred': the predicted class is missing" in refusal(table, predicted="pred")
    [dataset] = read(table, predicted="pred", drop_missing=True)["datasets"]
    assert [(d["reason"], d["cases"]) for d in dataset["drops"]] == [("missing predicted class", 1)]
    table["pred"][0] = "error"
    assert_says(refusal(table, predicted="pred"), "row 0", "'pred': 'error' is none of")
