"""Intervals and tests against SciPy, against their definitions, and against resampling rows."""

from fractions import Fraction
from math import ceil, floor

import numpy as np
import pytest
from cases import binormal, every, one, record, single, tally
from scipy import optimize, special, stats

from rocreport._stats.curves.cost import Balance, Cost
from rocreport._stats.curves.rules import Bound
from rocreport._stats.inference import bootstrap, intervals, paired
from rocreport._stats.inference.binomial import assured_rank
from rocreport._stats.inference.significance import cases_to_assure, holm

NINE_TENTHS = Fraction(9, 10)


def wilson(count, total):
    return tuple(stats.binomtest(int(count), total).proportion_ci(method="wilson"))


@pytest.mark.parametrize(("count", "total"), [(0, 7), (7, 7), (3, 10), (571, 600)])
def test_wilson_agrees_with_scipy(count, total):
    found = intervals.wilson(count, total, 0.95)
    assert (found.low, found.high) == pytest.approx(wilson(count, total), abs=1e-12)


def test_auc_interval_is_symmetric_on_the_logit_scale():
    auc = one(record(binormal(0, 30, 60, m=2), confidence=0.9), "results")["auc"]
    reach = stats.norm.ppf(0.95) * auc["se"] / (auc["value"] * (1 - auc["value"]))
    expected = special.expit(special.logit(auc["value"]) + np.array([-reach, reach]))
    assert [auc["low"], auc["high"]] == pytest.approx(expected)


def test_price_of_a_target_spans_the_plausible_thresholds():
    data = binormal(1, 200, 500, m=1.5)
    positives, negatives = np.sort(data["m"][:200])[::-1], data["m"][200:]
    fpr = one(single(positives, negatives, min_tpr=0.9), "operating_points", criterion="min_tpr")[
        "fpr"
    ]
    first, last = stats.binom.ppf([0.025, 0.975], 200, 0.9).astype(int)
    assert fpr["low"] == pytest.approx(wilson((negatives >= positives[first - 1]).sum(), 500)[0])
    assert fpr["high"] == pytest.approx(wilson((negatives >= positives[last]).sum(), 500)[1])
    tpr = one(single(-negatives, -positives, max_fpr=0.1), "operating_points", criterion="max_fpr")[
        "tpr"
    ]
    assert (tpr["low"], tpr["high"]) == pytest.approx((1 - fpr["high"], 1 - fpr["low"]))


def test_price_is_open_ended_where_the_rank_does_not_exist():
    found = record(binormal(1, 12, 50, m=3), min_tpr=0.95)
    assert one(found, "operating_points")["fpr"]["high"] == 1


@pytest.mark.parametrize(
    ("positives", "rank"), [(28, None), (29, 29), (50, 49), (300, 279), (3000, 2728)]
)
def test_assured_rank(positives, rank):
    assert assured_rank(positives, NINE_TENTHS, 0.95) == rank
    if rank:
        before, at = (stats.beta.sf(0.9, k, positives - k + 1) for k in (rank - 1, rank))
        assert before < 0.95 <= at


def test_positives_needed_for_assurance():
    needed = [cases_to_assure(Fraction(x), 0.95) for x in ("0.9", "0.95", "1")]
    assert needed == [29, 59, None]


def test_assurance_is_shared_among_the_models():
    found = record(binormal(2, 300, 3000, a=1, b=1, c=1), min_tpr=0.9)
    rank = next(k for k in range(1, 301) if stats.beta.sf(0.9, k, 301 - k) >= 1 - 0.05 / 3)
    assert {
        p["point"]["tp"] for p in every(found, "operating_points", criterion="assured_tpr")
    } == {rank}


def test_holm_counts_the_pairs_that_are_not_shown():
    assert holm([0.04, None, 0.01, 0.011], 6) == pytest.approx([0.16, None, 0.06, 0.06])


@pytest.mark.parametrize(("b", "c", "n"), [(12, 3, 100), (0, 5, 40), (30, 29, 60), (4, 0, 4)])
def test_tango_limits_solve_the_score_equation(b, c, n):
    def score(delta):
        def loss(q):
            return -special.xlogy([b, c, n - b - c], [q + delta, q, 1 - 2 * q - delta]).sum()

        bounds = max(0, -delta), (1 - delta) / 2
        q = optimize.minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-12}).x
        return (b - c - n * delta) / np.sqrt(n * (2 * q + delta * (1 - delta)))

    found = paired.rate_difference(paired.Disagreement(b, c, n), 0.95)
    assert score(found.estimate.low) == pytest.approx(1.959964, abs=1e-4)
    assert b == n or score(found.estimate.high) == pytest.approx(-1.959964, abs=1e-4)
    assert found.p == pytest.approx(stats.chi2.sf((b - c) ** 2 / (b + c), 1))


def test_cost_and_projected_precision_intervals_cover():
    rng, prevalence, tpr, fpr = np.random.default_rng(0), Fraction(1, 50), 0.85, 0.06
    truths = 0.1 * 0.98 * fpr + 0.02 * (1 - tpr), 0.02 * tpr / (0.02 * tpr + 0.98 * fpr)
    cost, covered = Balance(150, 400, prevalence).cost_line(Fraction(1, 10)), []
    for tp, fp in rng.binomial([150, 400], [tpr, fpr], (1500, 2)).tolist():
        rates = {"tpr": intervals.wilson(tp, 150, 0.95), "fpr": intervals.wilson(fp, 400, 0.95)}
        found = (
            cost.cost(**rates),
            intervals.projected_precision(*rates.values(), prevalence),
        )
        covered.append([e.low <= truth <= e.high for e, truth in zip(found, truths, strict=True)])
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.02)


def best_value(positives, negatives, criterion):
    if isinstance(criterion, Cost):
        cuts = np.r_[positives, np.inf][:, None]
        errors = (negatives >= cuts).sum(axis=1), (positives < cuts).sum(axis=1)
        return (float(criterion.per_fp) * errors[0] + float(criterion.per_fn) * errors[1]).min()
    if criterion.side == 0:
        return (negatives >= np.sort(positives)[-ceil(criterion.value * len(positives))]).mean()
    return (positives > np.sort(negatives)[-floor(criterion.value * len(negatives)) - 1]).mean()


@pytest.mark.parametrize("decimals", [1, 9])
@pytest.mark.parametrize(
    "criterion",
    [
        Bound(0, NINE_TENTHS),
        Bound(1, Fraction(1, 5)),
        Balance(80, 150).cost(Fraction(2, 7)),
    ],
)
def test_resampling_cells_is_resampling_rows(criterion, decimals):
    data = binormal(4, 80, 150, a=1.6, b=1.2)
    scores = [np.split(data[model].round(decimals), [80]) for model in "ab"]
    rng, by_rows = np.random.default_rng(1), []
    for _ in range(2000):
        rows = rng.integers(80, size=80), rng.integers(150, size=150)
        a, b = (best_value(p[rows[0]], n[rows[1]], criterion) for p, n in scores)
        by_rows.append(a - b)
    draw = bootstrap.cost_replicates if isinstance(criterion, Cost) else bootstrap.target_replicates
    by_cells = draw([tally(*classes) for classes in scores], criterion, 0)
    assert stats.ks_2samp(np.round(by_rows, 9), by_cells.round(9), method="asymp").pvalue > 0.01
    assert np.std(by_cells) == pytest.approx(np.std(by_rows), rel=0.08)


def test_capping_the_cost_candidates_barely_moves_the_replicates(monkeypatch):
    data = binormal(5, 8000, 8000, a=1.0, b=0.9)
    pair = [tally(*np.split(data[model], [8000])) for model in "ab"]
    cost = Balance(8000, 8000).cost(Fraction(1))
    monkeypatch.setattr(bootstrap, "MOST_COST_CANDIDATES", 64)
    capped = bootstrap.cost_replicates(pair, cost, 0)
    monkeypatch.setattr(bootstrap, "MOST_COST_CANDIDATES", 10**6)
    whole = bootstrap.cost_replicates(pair, cost, 0)
    assert capped.mean() == pytest.approx(whole.mean(), abs=0.15 * whole.std())
    assert capped.std() == pytest.approx(whole.std(), rel=0.08)


def test_bootstrap_p_can_pass_holm_for_many_models_and_is_never_zero():
    replicates = np.random.default_rng(0).normal(60, 1, 2000)
    assert 0 < bootstrap.percentile_test(60, replicates, 0.95).p < 0.05 / 276
