"""What a random set-up chooses among. A value that is repeated is more likely."""

import numpy as np

ROLES = [
    *[["test"]] * 3,
    *[["validation", "test"]] * 4,
    ["train"],
    ["validation"],
    ["population"],
    ["train", "test"],
    ["test", "test"],
    ["validation", "population"],
    ["train", "validation", "test"],
    ["validation", "test", "test"],
    ["validation", "validation", "test"],
]
POSITIVES = [1, 3, 8, 8, 25, 25, 60, 60, 120]
FAIR_POSITIVES = [60, 120]
#: The column that each option names.
COLUMNS = {
    "date": "opened",
    "by": "region",
    "grade": "rating",
    "amount": "owed",
    "weight": "stands_for",
    "cluster": "person",
}
SLICES = {"date": "period", "by": "group", "grade": "grade"}
TARGETS = {
    "min_tpr": [0.3, 0.5, 0.8, 0.9, 0.9, 1],
    "max_fpr": [0, 0.05, 0.2, 0.5],
    "min_precision": [0.3, 0.6, 0.9],
    "max_flagged": [0.01, 0.1, 0.4, 0.7],
    "alpha": [0.01, 0.2, 1, 5],
}
THRESHOLDS = [-9, 0, 0.5, 1, 2, 9]
RISK_THRESHOLDS = [0, 0.1, 0.3, 0.5, 0.8, 1]

# Each limit's start, and its bounds from easy to hard.
MODEL_LIMITS = [
    ("auc >=", [0.6, 0.8, 0.99]),
    ("gini >=", [0.3, 0.8]),
    ("ks >=", [0.2, 0.7]),
    ("average_precision >=", [0.4, 0.9]),
]
PROBABILITY_LIMITS = [
    ("brier <=", [0.25, 0.05]),
    ("observed_expected <=", [2, 1.25]),
    ("calibration_slope >=", [0.5, 0.9]),
    ("jeffreys_p >=", [0.01, 0.2]),
]
DRIFT_LIMITS = [("psi <=", [0.25, 0.1]), ("auc_drop <=", [0.1, 0.02]), ("gini_drop <=", [0.1])]
RULE_LIMITS = [
    ("tpr >=", [0.5, 0.8, 0.99]),
    ("fpr <=", [0.5, 0.1]),
    ("specificity >=", [0.5, 0.95]),
    ("precision >=", [0.4, 0.8]),
    ("npv >=", [0.7, 0.99]),
    ("flagged <=", ["60%", "30%", "2%"]),
    ("alerts <=", [200, 20, 2]),
    ("accuracy >=", [0.6, 0.99]),
    ("f1 >=", [0.4, 0.8]),
    ("mcc >=", [0.2, 0.7]),
]
GAP_LIMITS = [("tpr_gap <=", [0.3, 0.05]), ("fpr_gap <=", [0.1]), ("flagged_ratio >=", [0.8])]
AMOUNT_LIMITS = [("amount_caught >=", [0.5, 0.9])]


# Each quirk changes the rows of one table in place.


def constant_scores(rows, dice):
    dice.pick(list(rows["scores"].values()))[:] = 1


def reversed_scores(rows, dice):
    scores = dice.pick(list(rows["scores"].values()))
    scores[:] = 2 - scores


def two_scores(rows, dice):
    scores = dice.pick(list(rows["scores"].values()))
    scores[:] = 2 * (scores > 1)


def perfect_scores(rows, dice):
    dice.pick(list(rows["scores"].values()))[:] += np.where(rows["label"], 6, -6)


def equal_models(rows, dice):
    for scores in rows["scores"].values():
        scores[:] = rows["scores"]["a"]


def tiny_first_period(rows, dice):
    rows["month"] += 3
    rows["month"][: dice.pick([1, 2, 5])] = 1


def tiny_last_period(rows, dice):
    rows["month"][-dice.pick([1, 2, 5]) :] = 10


def one_class_period(rows, dice):
    month = dice.pick([rows["month"].min(), rows["month"].max()])
    moved = (rows["month"] == month) & (rows["label"] == dice.chance(0.7))
    rows["month"][moved] = month + 1 if month == rows["month"].min() else month - 1


def unlabelled_period(rows, dice):
    month = dice.pick([rows["month"].max(), rows["month"].max(), dice.pick(rows["month"])])
    rows["is_labelled"][rows["month"] == month] = False


def one_class_group(rows, dice):
    rows["region"][rows["label"] == dice.chance(0.7)] = "north"


def tiny_group(rows, dice):
    rows["region"][: dice.pick([1, 3])] = "east"


def one_huge_amount(rows, dice):
    rows["amount"][rows["label"].argmax()] = 1e6


def amounts_of_zero(rows, dice):
    rows["amount"][dice.rng.random(len(rows["amount"])) < 0.7] = 0


SCORE_QUIRKS = [constant_scores, reversed_scores, two_scores, perfect_scores, equal_models]
COLUMN_QUIRKS = {
    "date": [tiny_first_period, tiny_last_period, one_class_period],
    "by": [one_class_group, tiny_group],
    "amount": [one_huge_amount, amounts_of_zero],
}
