"""Every metric of the registry, on every kind of slice, against independent tools."""

from math import log

import numpy as np
import pytest
from limits.loans import loans, measured, month_of, review, rows_of, slice_of
from scipy import optimize, special, stats
from sklearn import metrics as sk

from rocreport._stats.measures import risks
from rocreport._stats.metrics.registry import METRICS, NAMED

THRESHOLD = 0.3
DESIGNS = {
    "plain": {},
    "weights": {"weight": "w"},
    "counts": {"count": "n"},
    "clusters": {"cluster": "borrower"},
    "weights and clusters": {"weight": "w", "cluster": "borrower"},
    "prevalence": {"prevalence": 0.05},
    "lower is positive": {"lower_is_positive": "pd"},
    "no grades, lower, weights": {"grade": None, "lower_is_positive": "pd", "weight": "w"},
    "no grades, weights, prevalence": {"grade": None, "weight": "w", "prevalence": 0.05},
}


def drawn(seed, options, **how):
    """A book with the columns that these options name."""
    table, rng = loans(seed, **how), np.random.default_rng(seed + 100)
    rows = len(table["pd"])
    extra = {"w": rng.integers(2, 12, rows) / 4, "n": rng.integers(1, 5, rows)}
    extra["borrower"] = 1000 * seed + rng.integers(500, size=rows)
    if "lower_is_positive" in options:
        table["pd"] = -table["pd"]
    return table | {name: own for name, own in extra.items() if name in options.values()}


def weighed(table, options):
    """The table with each row's own weight, and its `mass` at the stated prevalence."""
    y, own = table["default"], table.get("w", table.get("n", np.ones(len(table["pd"]))))
    mass = own * 1.0
    if share := options.get("prevalence"):
        mass *= np.where(y == 1, share / (own @ y), (1 - share) / (own @ (1 - y)))
    risk = -table["pd"] if "lower_is_positive" in options else table["pd"]
    return table | {"own": own, "mass": mass, "risk": risk}


def auc(table):
    return sk.roc_auc_score(table["default"], table["risk"], sample_weight=table["mass"])


def slope(y, p, w):
    terms = np.array([np.ones(len(p)), special.logit(p)])
    return optimize.root(lambda b: terms @ (w * (y - special.expit(b @ terms))), [0, 1]).x[1]


def psi(table, reference, band_of):
    sides = [(band_of(t), t["mass"], t.get("n", t["pd"] * 0 + 1).sum()) for t in (table, reference)]
    total = 0
    for band in {*sides[0][0], *sides[1][0]}:
        a, e = (w[bands == band].sum() / w.sum() or 0.5 / cases for bands, w, cases in sides)
        total += (a - e) * log(a / e)
    return total


def of_the_rule(table):
    y, flag, w = table["default"], table["risk"] >= THRESHOLD, {"sample_weight": table["mass"]}
    tn, fp, fn, tp = sk.confusion_matrix(y, flag, **w).ravel()
    return {
        "tpr": tp / (tp + fn),
        "fpr": fp / (fp + tn),
        "specificity": tn / (fp + tn),
        "precision": tp / (tp + fp) if tp + fp else None,
        "npv": tn / (tn + fn) if tn + fn else None,
        "flagged": np.average(flag, weights=table["mass"]),
        "alerts": table["own"] @ flag,
        "accuracy": (tp + tn) / (tp + tn + fp + fn),
        "f1": sk.f1_score(y, flag, **w),
        "mcc": sk.matthews_corrcoef(y, flag, **w) if 0 < flag.mean() < 1 else None,
    }


def of_the_model(table, options):
    y, p, w = table["default"], table["risk"], table["mass"]
    fpr, tpr, _ = sk.roc_curve(y, p, sample_weight=w)
    due = {
        "auc": (area := auc(table)),
        "gini": 2 * area - 1,
        "ks": (tpr - fpr).max(),
        "average_precision": sk.average_precision_score(y, p, sample_weight=w),
    }
    if "lower_is_positive" not in options:
        due["brier"] = sk.brier_score_loss(y, p, sample_weight=w)
        due["observed_expected"] = (w @ y) / (w @ p)
        due["calibration_slope"] = slope(y, p, w)
        if "prevalence" not in options:
            due["jeffreys_p"] = jeffreys(table)
    return due


def jeffreys(table):
    """With weights or clusters, the cases count as Korn and Graubard's effective number."""
    y, w = table["default"], table["mass"]
    share, cases = np.average(y, weights=w), w.sum()
    if "w" in table or "borrower" in table:
        unit = np.unique(table.get("borrower", np.arange(len(y))), return_inverse=True)[1]
        errors, totals = np.bincount(unit, w * (y - share)), np.bincount(unit, w)
        variance = len(totals) / (len(totals) - 1) * (errors @ errors) / w.sum() ** 2
        cases = min(share * (1 - share) / variance, w.sum() ** 2 / (w @ w))
        units = w.sum() ** 2 / (totals @ totals)
        cases *= (stats.norm.ppf(0.975) / stats.t.ppf(0.975, units - 1)) ** 2
    predicted = np.average(table["risk"], weights=w)
    return stats.beta.cdf(predicted, share * cases + 0.5, (1 - share) * cases + 0.5)


@pytest.mark.parametrize("design", DESIGNS)
def test_every_metric_on_every_slice(design):
    options = {"date": "opened", "period": "month", "by": "region", "grade": "grade"}
    options |= DESIGNS[design]
    sign = -1 if "lower_is_positive" in options else 1
    train, test = drawn(1, options), drawn(2, options, shift=0.3, odds=1.1, rows=1500)
    record = review(test, train=train, threshold=sign * THRESHOLD, **options).to_dict()
    train, test = weighed(train, options), weighed(test, options)
    cuts = np.sort(sign * np.array(record["baselines"][0]["cuts"]))

    def band_of(table):
        return table["grade"] if options["grade"] else np.digitize(table["risk"], cuts)

    if not options["grade"]:
        shares = np.bincount(band_of(train), train["mass"]) / train["mass"].sum()
        assert shares == pytest.approx([0.1] * 10, abs=0.01)
    slices = {None: test}
    for column in (month_of(test), test["region"], *[test["grade"]] * bool(options["grade"])):
        slices |= {str(value): rows_of(test, column == value) for value in set(column)}
    due = {name: of_the_model(own, options) | of_the_rule(own) for name, own in slices.items()}
    before = auc(train)
    for name in slices.keys() - {"low", "mid", "high"}:
        fall, moved = before - due[name]["auc"], psi(slices[name], train, band_of)
        due[name] |= {"auc_drop": fall, "gini_drop": 2 * fall, "psi": moved}
    tpr, fpr, flagged = (
        [due[region][rate] for region in ("north", "south", "west")]
        for rate in ("tpr", "fpr", "flagged")
    )
    due[None] |= {"tpr_gap": np.ptp(tpr), "fpr_gap": np.ptp(fpr)}
    due[None]["flagged_ratio"] = min(flagged) / max(flagged)
    names = {metric.name for metric in NAMED.values() if "amounts" not in metric.needs}
    assert design != "plain" or due[None].keys() == names
    for metric in names:
        values = {name: own[metric] for name, own in due.items() if own.get(metric) is not None}
        assert measured(record, metric) == pytest.approx(values, rel=1e-6, abs=1e-12), metric
    for each in record["measures"]:
        value, low, high = (each["estimate"][key] for key in ("value", "low", "high"))
        if each["subgroup"] is None and not METRICS[each["metric"]].by_value:
            assert low is not None, each
        assert low is None or low - 1e-12 <= value <= high + 1e-12, each


@pytest.mark.parametrize("options", [{}, {"weight": "w", "cluster": "borrower"}])
def test_standard_errors_are_those_of_the_jackknife(options):
    table = drawn(3, options, rows=300)
    record = review(table, threshold=THRESHOLD, **options).to_dict()
    errors = {m["metric"]: m["estimate"]["se"] for m in record["measures"] if not slice_of(m)}
    table = weighed(table, options)

    def values(kept):
        y, p, w = (table[column][kept] for column in ("default", "risk", "mass"))
        flag, above = p >= THRESHOLD, p >= p[y == 1, None]
        (a, b), (_, c) = np.cov(y, flag, aweights=w)
        return {
            "average_precision": np.average((above @ (w * y)) / (above @ w), weights=w[y == 1]),
            "brier": np.average((y - p) ** 2, weights=w),
            "calibration_slope": slope(y, p, w),
            "f1": 2 * (w @ (y * flag)) / (w @ (y + flag)),
            "mcc": b / np.sqrt(a * c),
        }

    units = table.get("borrower", np.arange(300))
    without = [values(units != unit) for unit in np.unique(units)]
    for metric in without[0]:
        due = np.std([each[metric] for each in without]) * np.sqrt(len(without) - 1)
        assert errors[metric] == pytest.approx(due, rel=0.1), metric


@pytest.mark.parametrize("options", [{}, {"weight": "w"}])
def test_a_large_class_is_fitted_by_stretches_to_the_same_numbers(options, monkeypatch):
    table = drawn(4, options)
    table["pd"] = table["pd"] + np.random.default_rng(0).uniform(0, 0.0009, len(table["pd"]))
    monkeypatch.setattr(risks, "MOST_ROWS_FITTED", 100)
    record, due = review(table, **options).to_dict(), of_the_model(weighed(table, options), options)
    for metric, value in due.items():
        assert measured(record, metric)[None] == pytest.approx(value, rel=1e-6), metric
