"""One model's two outputs: in one cell, or in two columns."""

import numpy as np
import pandas as pd
import pytest
from inputs.twelve import LABELS, SCORES, assert_says, assert_twelve, read, refusal

VECTORS = [[round(1 - p, 5), p] for p in SCORES]
WORDS = ["spam" if y else "ham" for y in LABELS]


def notes(record):
    return " ".join(record["provenance"]["inputs"][0]["notes"])


def zero_shot(no, yes):
    """The classes in order of their scores."""
    return {
        "labels": [[yes, no] if p > 0.5 else [no, yes] for p in SCORES],
        "scores": [sorted(vector, reverse=True) for vector in VECTORS],
    }


@pytest.mark.parametrize("form", ["memory", "csv", "json", "parquet", "numpy"])
@pytest.mark.parametrize(
    ("truth", "classes", "options"),
    [
        (LABELS, (0, 1), {}),
        (LABELS, ("LABEL_0", "LABEL_1"), {}),
        (WORDS, ("ham", "spam"), {"positive": "spam"}),
        (LABELS, ("not spam", "it's spam"), {"positive": [1, "it's spam"]}),
    ],
)
def test_a_list_of_classes_gives_the_order(form, truth, classes, options, save):
    table = pd.DataFrame({"is_spam": truth} | zero_shot(*classes))
    if form == "numpy":
        table, form = table.assign(labels=table.labels.map(np.array)), "csv"
    if form != "memory":
        how = {"orient": "records"} if form == "json" else {"index": False}
        getattr(table, f"to_{form}")(table := save("", f"p.{form}"), **how)
    record = read(table, **options)
    assert_twelve(record, ["scores"])
    assert "the positive class's, in the order of 'labels'" in notes(record)


def test_one_order_for_every_row():
    table = {"y": LABELS, "classes": [[1, 0]] * 12, "scores": [v[::-1] for v in VECTORS]}
    assert_twelve(read(table), ["scores"])


def test_a_list_that_cannot_be_followed():
    table = {"y": LABELS} | zero_shot("ham", "spam")
    assert_says(refusal(table), "--positive '1' --positive 'spam'", "--positive 'ham'")
    table["labels"][11] = ["ham", "eggs"]
    assert_says(refusal(table, positive=[1, "spam"]), "row 11", "does not list the classes")


def test_without_a_list_the_notes_give_the_position():
    record = read({"y": LABELS, "labels": [[1 - y, y] for y in LABELS], "scores": VECTORS})
    assert_twelve(record, ["scores"])
    assert notes(record) == "of the two numbers in 'scores', the score is the second"
    logits = {"y": LABELS, "logits": [[3 * p, p] for p in SCORES]}
    assert notes(read(logits, positive=0)).endswith("the first, less the other")


RNG = np.random.default_rng(0)
Y = RNG.integers(0, 2, 500)
LOGIT, OFFSET = RNG.normal(1.5 * Y - 0.75), RNG.normal(size=500)


@pytest.mark.parametrize("offset", [0, 1, 10])
@pytest.mark.parametrize(
    ("truth", "low", "high"),
    [
        ("numbers", "out_0", "out_1"),
        ("numbers", "0", "1"),
        ("numbers", "logit_ham", "logit_spam"),
        ("words", "logit_0", "logit_1"),
        ("words", "out_ham", "out_spam"),
        ("archive", "predictions_0", "predictions_1"),
    ],
)
def test_two_logits_are_never_two_models_in_silence(offset, truth, low, high, tmp_path):
    both = np.c_[-LOGIT, LOGIT] / 2 + offset * OFFSET[:, None]
    data, options = {"y": Y, low: both[:, 0], high: both[:, 1]}, {}
    if truth == "words":
        data["y"], options = np.where(Y, "spam", "ham"), {"positive": "spam"}
    elif truth == "archive":
        np.savez(data := tmp_path / "p.npz", label_ids=Y, predictions=both)
    assert f"--score '{high} - {low}'" in refusal(data, **options)
    [result] = read(data, score=f"{high} - {low}", **options)["results"]
    assert result["auc"] == read({"y": Y, "score": LOGIT})["results"][0]["auc"]


@pytest.mark.parametrize(
    "other", [LOGIT + OFFSET, OFFSET, 0.01 * LOGIT], ids=["alike", "noise", "small"]
)
@pytest.mark.parametrize("names", [("model_0", "model_1"), ("logit_a", "logit_b")])
def test_two_models_are_two(other, names):
    assert read({"y": Y, names[0]: other, names[1]: LOGIT})["models"] == list(names)


def test_a_model_that_is_said_to_run_the_other_way():
    table = {"y": Y, "model_0": -LOGIT - OFFSET, "model_1": LOGIT}
    assert read(table, lower_is_positive="model_0")["models"] == ["model_0", "model_1"]
