"""Finding the label and the scores, and telling the classes apart."""

import pytest
from inputs.twelve import LABELS, SCORES, assert_says, assert_twelve, codes, read, refusal, text

OTHER = [round(1 - p, 5) for p in SCORES]
HARD = [int(p > 0.5) for p in SCORES]
ROWS = list(range(12))
AGES = [30, 41, 41, 25, 67, 30, 52, 19, 44, 38, 25, 60]


def classes(yes, no):
    return [yes if y else no for y in LABELS]


@pytest.mark.parametrize(
    ("table", "models"),
    [
        ({"y_true": LABELS, "y_pred": HARD, "y_score": SCORES}, ["y_score"]),
        ({"y_test": LABELS, "y_pred": SCORES}, ["y_pred"]),
        ({"TrueLabel": LABELS, "label": HARD, "Confidence": SCORES}, ["Confidence"]),
        ({"Obs": ROWS, "target": LABELS, "P_1": SCORES, "P_0": OTHER}, ["P_1"]),
        ({"is_fraud": LABELS, "forest": SCORES, "boosted": SCORES}, ["forest", "boosted"]),
        ({"y": LABELS, "age": AGES, "prob": SCORES}, ["prob"]),
        ({"y": LABELS, "customer_id": ROWS[::-1], "fold": [1, 2, 3] * 4, "xgb": SCORES}, ["xgb"]),
        ({"y": LABELS, "account": [7 * i for i in ROWS], "xgb": SCORES}, ["xgb"]),
        ({"y": LABELS, "xgb": SCORES, "xgb_no_tuning": SCORES}, ["xgb", "xgb_no_tuning"]),
        ({"y": LABELS, "risk_index": SCORES, "timestamp": OTHER}, ["risk_index"]),
        ({"y": LABELS, "score": SCORES, "score_threshold": [0.5] * 12}, ["score"]),
        ({"y": LABELS, "predicted_label": classes("a", "b"), "svm": SCORES}, ["svm"]),
        ({"y": LABELS, "model": SCORES}, ["model"]),
        ({"y": LABELS, 0: OTHER, 1: SCORES}, ["1"]),
        ({"y": classes("Yes", "No"), ".pred_No": OTHER, ".pred_Yes": SCORES}, [".pred_Yes"]),
        (
            {"y": LABELS, "a_p0": OTHER, "a_p1": SCORES, "b_p0": OTHER, "b_p1": SCORES},
            ["a_p1", "b_p1"],
        ),
        ({"y": LABELS, "p0": [100 * q for q in OTHER], "p1": [100 * p for p in SCORES]}, ["p1"]),
    ],
)
def test_one_sensible_reading_is_taken(table, models):
    assert_twelve(read(table), models, exact=False)


@pytest.mark.parametrize(
    ("table", "parts"),
    [
        ({"label": LABELS, "target": HARD, "p": SCORES}, ["'label' or 'target'", "--label"]),
        ({"fraud": LABELS, "sex": HARD, "p": SCORES}, ["'fraud' or 'sex'", "--label"]),
        ({"fraud": [*LABELS[:11], "open"], "sex": HARD, "p": SCORES}, ["'fraud' or 'sex'"]),
        ({"a": SCORES, "b": OTHER}, ["--label", "'a', 'b'"]),
        ({"y": LABELS, "name": list("abcdefghijkl")}, ["--score", "'y', 'name'"]),
        ({"y": LABELS, "": ROWS}, ["--score"]),
        ({"y": LABELS} | dict.fromkeys("abcdefg", SCORES), ["--score", "'g'"]),
        ({"y": LABELS, "prediction": HARD}, ["predicted classes", "--score 'prediction'"]),
        ({"y": LABELS, "p_cat": OTHER, "p_dog": SCORES}, ["add up to 1", "--score"]),
        ({"y": LABELS, "p": SCORES, "n": AGES}, ["--count 'n'"]),
        ({"y": LABELS, "p": SCORES, "model": ["a", "b"] * 6}, ["--model-column 'model'"]),
        ({"y": LABELS, "p": SCORES, "part": ["train", "oot"] * 6}, ["--split 'part'"]),
        ({"y": LABELS, "p": SCORES, "split": [0, 1] * 6}, ["--split 'split'"]),
    ],
)
def test_otherwise_the_option_is_named(table, parts):
    assert_says(refusal(table), *parts)


def test_the_choice_is_printed(cli, save):
    save(text("outcome,age,prob", "{y},{age},{p}", age=AGES))
    result = cli("build", "test=p.csv", "-o", "x.json")
    assert_says(result.stdout, "outcome", "prob", "not used: 'age'")


@pytest.mark.parametrize(
    ("column", "option"), [({"n": AGES}, "--count"), ({"id": [1, 2] * 6}, "--model-column")]
)
def test_a_column_that_could_matter_stops_even_with_a_score(column, option):
    table = {"y": LABELS, "p": SCORES} | column
    [name] = column
    assert_says(refusal(table, score="p"), option, f"--ignore {name!r}")
    record = read(table, ignore=name)
    assert_twelve(record, ["p"])
    assert "column_ignored" not in codes(record)


def test_hard_predictions_work_when_asked_for():
    record = read({"y": LABELS, "prediction": HARD}, score="prediction")
    assert record["results"][0]["auc"]["value"] == pytest.approx((4 / 5 + 5 / 7) / 2)
    assert "coarse_scores" in codes(record)


def test_named_scores():
    table = {"y": LABELS, "C=1": SCORES, "p": SCORES, 'it\'s "x"': SCORES}
    record = read(table, score=["C=1", "mine=P ", "svm=C=1", 'it\'s "x"'])
    assert_twelve(record, ["C=1", "mine", "svm", 'it\'s "x"'])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"score": "forrest"}, "Did you mean 'forest'?"),
        ({"by": "forrest"}, "for --by. Did you mean 'forest'?"),
        ({"label": "y", "score": "y"}, "--label and --score both name"),
        ({"score": ["a=forest", "a=svm"]}, "model name 'a'"),
        ({"lower_is_positive": "forrest"}, "Did you mean 'forest'?"),
        ({"positive": "2"}, "no label '2' for --positive"),
        ({"positive": "1", "negative": "1.0"}, "both --positive and --negative"),
    ],
)
def test_options_that_do_not_fit(options, cause):
    assert cause in refusal({"y": LABELS, "forest": SCORES, "svm": SCORES}, **options)


@pytest.mark.parametrize(
    ("yes", "no", "options"),
    [
        ("Fraud", "ok", {"positive": " fraud"}),
        ("Fraud", "ok", {"negative": "OK"}),
        (2.0, 1.0, {"positive": 2}),
        (0, 1, {"positive": 0}),
        (False, True, {"positive": False}),
        ("Severe", "None", {"positive": "Severe", "negative": "None"}),
        ("it's", "');--", {"positive": "it's"}),
    ],
)
def test_named_classes(save, yes, no, options):
    assert_twelve(read({"label": classes(yes, no), "score": SCORES}, **options))
    assert_twelve(read(save(text(row="{c},{p}", c=classes(yes, no))), **options))


def test_labels_1_and_2_are_never_guessed():
    table = {"y": classes(1, 2), "proba_0": SCORES, "proba_1": OTHER}
    assert "--positive" in refusal(table)
    assert "--score" in refusal(table, positive=1)


def test_a_class_that_is_spelled_like_a_missing_value():
    table = {"y": classes("+", "-"), "score": SCORES}
    assert_says(refusal(table, positive="+"), "'-', which is read as missing", "--negative")
    assert_twelve(read(table, positive="+", negative="-"))


def test_the_suggested_option_can_be_pasted():
    assert "--positive 'high risk'" in refusal({"y": classes("high risk", "low"), "p": SCORES})


def test_a_class_is_not_named_by_the_end_of_a_word():
    table = {"y": classes("abnormal", "normal"), "p_normal": OTHER, "p_abnormal": SCORES}
    assert_twelve(read(table, positive="abnormal"), ["p_abnormal"])


def test_one_class_against_several():
    labels = [8 if y else [3, 5][i % 2] for i, y in enumerate(LABELS)]
    table = {"y": labels, "pred": [3, 5, 8] * 4, "proba_8": SCORES}
    table |= {"proba_3": [q / 4 for q in OTHER], "proba_5": [3 * q / 4 for q in OTHER]}
    assert_twelve(read(table, positive=8), ["proba_8"])
    assert "--negative" in refusal(table, positive=8, ignore="proba_3")
    assert_twelve(read(table, positive=8, negative=[3, 5]), ["proba_8"])
    assert "no label '4'" in refusal(table, positive=8, negative=[4, 5])
    [dataset] = read(table, positive=8, negative=5)["datasets"]
    assert dataset["drops"] == [
        {"reason": "other label", "rows": 1, "cases": 1, "positives": 0, "negatives": 0}
    ]


def test_scores_given_as_the_label():
    table = {"y": [0, 1] * 100, "p": [i / 200 for i in range(200)]}
    assert_says(refusal(table, label="p"), "more than 100 different values", "--label")
