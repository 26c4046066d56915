"""The record against brute force in exact fractions, and against scikit-learn."""

from fractions import Fraction
from math import prod, sqrt

import numpy as np
import oracles
import pytest
from cases import ALPHA, SCORE, SCORES, SHARE, binormal, fp_tp, one, record, single, table, tally
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from rocreport._stats.curves import hull, large
from rocreport._stats.curves.exact import product_sum
from rocreport._stats.curves.frontier import merge_short_leads, tpr_leads
from rocreport._stats.curves.large import sorted_with_order
from rocreport._stats.curves.tally import ClassScores
from rocreport._stats.inference import paired
from rocreport._stats.inference.cells import Cells
from rocreport._stats.inference.placements import Placer


@st.composite
def paired_models(draw, models=2):
    sizes = draw(st.integers(2, 8)), draw(st.integers(2, 8))
    sides = st.tuples(*(st.lists(SCORE, min_size=size, max_size=size) for size in sizes))
    return {f"m{index}": draw(sides) for index in range(models)}


@given(SCORES, SCORES)
def test_curve_auc_and_hull(positives, negatives):
    result = one(single(positives, negatives), "results")
    points = oracles.roc(positives, negatives)
    assert list(zip(result["curve"]["fp"], result["curve"]["tp"], strict=True)) == points
    assert result["auc"]["value"] == float(oracles.auc(positives, negatives))
    assert list(map(fp_tp, result["hull"])) == oracles.hull(points)
    assert result["hull_auc"] == float(oracles.area(oracles.hull(points)))
    for series in (result["hull"], result["grid"]):
        assert (series[0]["rule"], series[-1]["rule"]) == ("flag_none", "flag_all")
        assert all(oracles.applied(positives, negatives, p) == fp_tp(p) for p in series)
    several = min(len(positives), len(negatives)) > 1
    variance = oracles.delong_variance(positives, negatives) if several else 0
    assert result["auc"]["se"] == (sqrt(variance) if variance else None)


@given(SCORES, SCORES, SHARE, st.sampled_from(["min_tpr", "max_fpr"]), st.booleans())
def test_rate_targets(positives, negatives, target, kind, lower):
    points = oracles.roc(positives, negatives)
    if lower:
        positives, negatives = [-s for s in positives], [-s for s in negatives]
    found = single(positives, negatives, lower_is_positive=["m"] * lower, **{kind: target})
    chosen = one(found, "operating_points", criterion=kind)
    fp, tp = getattr(oracles, kind)(points, target)
    assert (
        fp_tp(chosen["point"]) == oracles.applied(positives, negatives, chosen["point"]) == (fp, tp)
    )

    mixed, mixture = oracles.best_mixture(points, kind, target), chosen["mixture"]
    assert (mixture is not None) == (mixed < fp if kind == "min_tpr" else mixed > tp)
    if mixture:
        share, ends = mixture["lenient_share"], (mixture["strict"], mixture["lenient"])
        expected = np.average([fp_tp(end) for end in ends], axis=0, weights=[1 - share, share])
        assert expected / points[-1] == pytest.approx([mixture["fpr"], mixture["tpr"]])
        assert expected[int(kind == "max_fpr")] == pytest.approx(float(mixed))
    [partial] = found["results"][0]["partial_aucs"]
    assert partial["raw"] == float(oracles.partial_auc(points, kind, target))


@given(SCORES, SCORES, ALPHA, st.none() | st.fractions("1/10", "9/10", max_denominator=10))
def test_lowest_cost(positives, negatives, alpha, prevalence):
    chosen = one(
        single(positives, negatives, alpha=alpha, prevalence=prevalence), "operating_points"
    )
    points = oracles.roc(positives, negatives)
    best = oracles.cheapest(points, alpha, prevalence)
    assert fp_tp(chosen["point"]) == oracles.applied(positives, negatives, chosen["point"]) == best
    costs = [oracles.cost(point, points[-1], alpha, prevalence) for point in points]
    assert chosen["cost"]["value"] == float(min(costs))
    assert (chosen["tied_with"] is not None) == (costs.count(min(costs)) > 1)


@given(paired_models(3), ALPHA)
def test_joint_hull_and_leads(models, alpha):
    frontier = record(table(**models), threshold=0)["frontiers"][0]
    curves = {name: oracles.roc(*scores) for name, scores in models.items()}
    pooled = sorted({point for curve in curves.values() for point in curve})
    assert [fp_tp(corner["point"]) for corner in frontier["joint_hull"]] == oracles.hull(pooled)
    least = oracles.cost(oracles.cheapest(pooled, alpha), pooled[-1], alpha)
    for corner in frontier["joint_hull"]:
        point, low, high = fp_tp(corner["point"]), corner["alpha_low"], corner["alpha_high"]
        assert corner["models"] == [name for name in curves if point in curves[name]]
        holds = low is not None and low <= float(alpha) and (high is None or float(alpha) <= high)
        assert holds == (oracles.cost(point, pooled[-1], alpha) == least)
    positives = pooled[-1][1]
    for needed in range(1, positives + 1):
        fps = {m: oracles.min_tpr(c, Fraction(needed, positives))[0] for m, c in curves.items()}
        [lead] = [r for r in frontier["tpr_leads"] if r["low"] < needed / positives <= r["high"]]
        assert lead["models"] == [name for name in fps if fps[name] == min(fps.values())]
    for stop in frontier["tpr_stops"][::9]:
        assert fp_tp(stop["point"]) == oracles.min_tpr(pooled, Fraction(str(stop["target"])))
    for stop in frontier["alpha_stops"][::4]:
        assert fp_tp(stop["point"]) == oracles.cheapest(pooled, Fraction(str(stop["target"])))


@given(paired_models())
def test_paired_auc_difference(models):
    difference = one(record(table(**models), threshold=0), "comparisons", metric="auc")[
        "difference"
    ]
    a, b = models.values()
    variance = oracles.paired_variance(a, b)
    assert difference["value"] == float(oracles.auc(*a) - oracles.auc(*b))
    assert difference["se"] == (sqrt(variance) if variance else None)


@given(
    st.lists(st.lists(st.integers(0, 2**50), min_size=3, max_size=3), min_size=1),
    st.integers(0, 40),
)
def test_product_sum_is_exact_at_any_size(rows, shift):
    rows = [[value >> shift for value in row] for row in rows]
    assert product_sum(*np.array(rows).T) == sum(map(prod, rows))


@given(SCORES, SCORES, st.integers(10**9, 10**13))
def test_hull_and_auc_where_products_pass_int64(positives, negatives, times):
    data = table(m=(positives, negatives))
    result = one(record(data | {"n": [times] * len(data["m"])}, count="n"), "results")
    corners = oracles.hull(oracles.roc(positives, negatives))
    assert list(map(fp_tp, result["hull"])) == [(fp * times, tp * times) for fp, tp in corners]
    assert result["auc"]["value"] == float(oracles.auc(positives, negatives))


@pytest.mark.parametrize("decimals", [1, 2, 15])
def test_agrees_with_scikit_learn(decimals):
    data = binormal(decimals, 700, 2300, m=1.2)
    label, scores = data["label"], (1 / (1 + np.exp(-data["m"]))).round(decimals)
    result = one(record({"label": label, "m": scores}), "results")
    fpr, tpr, _ = metrics.roc_curve(label, scores, drop_intermediate=False)
    theirs = set(zip((fpr * 2300).round(), (tpr * 700).round(), strict=True))
    ours = set(zip(result["curve"]["fp"], result["curve"]["tp"], strict=True))
    assert set(map(fp_tp, result["hull"])) <= ours <= theirs
    assert ours == theirs or decimals == 15
    assert result["auc"]["value"] == pytest.approx(metrics.roc_auc_score(label, scores), abs=1e-12)
    assert result["average_precision"] == pytest.approx(
        metrics.average_precision_score(label, scores)
    )
    assert result["calibration"]["brier"] == pytest.approx(metrics.brier_score_loss(label, scores))
    fitted = IsotonicRegression().fit_transform(scores, label).round(12)
    means = [scores[fitted == level].mean() for level in np.unique(fitted)[::-1]]
    assert result["calibration"]["mean_scores"] == pytest.approx(means)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 9)), min_size=1, max_size=30))
def test_small_curves_agree_with_scikit_learn(rows):
    label, scores = map(list, zip((True, 3), (False, 4), *rows, strict=True))
    result = one(record({"label": label, "m": scores}), "results")
    fpr, tpr, _ = metrics.roc_curve(label, scores, drop_intermediate=False)
    assert np.divide(result["curve"]["fp"], label.count(False)) == pytest.approx(fpr)
    assert np.divide(result["curve"]["tp"], label.count(True)) == pytest.approx(tpr)
    assert result["auc"]["value"] == pytest.approx(metrics.roc_auc_score(label, scores))


def test_curve_whose_every_point_is_a_corner():
    steps = np.arange(1, 401)
    data = table(m=(steps, steps)) | {"n": np.r_[steps, steps[::-1]]}
    assert len(one(record(data, count="n"), "results")["hull"]) == 401


def test_short_leads_merge_without_losing_a_leader():
    data = binormal(3, 2000, 2000, a=1, b=1)
    exact = tpr_leads([tally(data[m][:2000], data[m][2000:]) for m in "ab"])
    merged = merge_short_leads(exact, 6)
    assert len(merged.ends) <= 6 < len(exact.ends)
    holder = merged.ends.searchsorted(exact.ends)
    assert (merged.leaders[holder] & exact.leaders == exact.leaders).all()
    assert (merged.alternating[holder] | (merged.leaders[holder] == exact.leaders)).all()


@given(st.lists(SCORE | st.integers(0, 40).map(lambda ulps: 0.5 + ulps * 2.0**-53), max_size=60))
def test_the_quick_sort_with_order(scores):
    order, ascending = sorted_with_order(np.array(scores, float))
    assert ascending.tolist() == [scores[i] for i in order] == sorted(scores)
    assert sorted(order) == [*range(len(scores))]


@pytest.mark.parametrize("shift", [0, 1, 5])
@pytest.mark.parametrize("scale", [1, 10**10 + 1])
def test_a_long_curve_has_the_hull_that_every_point_gives(shift, scale, monkeypatch):
    data = binormal(shift, 20_000, 30_000, m=shift)
    corners = tally(data["m"][data["label"]], data["m"][~data["label"]]).corners
    points = corners.fp * scale, corners.tp * scale
    quick = hull.upper_hull(*points).tolist()
    monkeypatch.setattr(hull, "_SPARSE", 10**6)
    assert quick == hull.upper_hull(*points).tolist()


@given(SCORES, st.lists(SCORE, max_size=30), st.integers(1, 5))
def test_the_search_by_blocks(column, scores, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(large, "_BLOCK", block)
        found = large.rows_below(np.sort(np.array(column, float)), np.array(scores, float))
    assert found.tolist() == [sum(other < score for other in column) for score in scores]


@given(SCORES | st.just([-1e308, 1e308]), SCORES, st.integers(1, 3))
def test_a_placement_counts_the_cases_below_twice_and_the_tied_ones_once(among, scores, count):
    side = ClassScores.of(np.array(among), np.full(len(among), count) if count > 1 else None)
    scores += among
    expected = [count * sum((other < s) + (other <= s) for other in among) for s in scores]
    assert Placer(side).place(np.array(scores)).tolist() == expected


@pytest.mark.parametrize("cuts", [[0.5], [9.0], [9.0, 1.0, 0.95, 0.9, 0.0], [0.3, -1.0, -9.0]])
def test_resampled_counts_centre_on_the_sample_and_agree_on_the_first_cut_to_reach(cuts):
    rows = np.random.default_rng(0).normal(size=(2, 60)).round(1)
    cells = Cells.of([*map(ClassScores.of, rows)], [np.array(cuts)] * 2)
    flagged = np.hstack([*cells.resampled(np.random.default_rng(1))])
    assert flagged.mean(axis=1) == pytest.approx((rows[..., None] >= cuts).sum(axis=1), abs=0.3)
    for cases in (1, 10, 30, 60):
        first = cells.first_reaching(cases, np.random.default_rng(1))
        assert (first == (flagged[..., :-1] < cases).sum(axis=2)).all()


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"count": "w"}])
@pytest.mark.parametrize("decimals", [2, 15])
def test_columns_of_several_chunks_give_the_same_record(options, decimals, monkeypatch):
    data = binormal(0, 700, 900, a=1, b=1.2)
    data |= {model: data[model].round(decimals) for model in "ab"}
    data |= dict.fromkeys(options.values(), np.arange(1600) % 7 + 1)
    whole = record(data, **options)
    monkeypatch.setattr(large, "_CHUNK", 64)
    monkeypatch.setattr(large, "_BLOCK", 5)
    monkeypatch.setattr(paired, "CHUNK", 256)
    pieces = record(data, **options)
    assert {**pieces, "provenance": None} == {**whole, "provenance": None}
