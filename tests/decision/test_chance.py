"""A rule must beat chance, and flag some cases but not all."""

import numpy as np
import pytest
from cases import binormal, every, one, report, table
from decision.tables import book, only_rule, sound
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, fisher_exact

from rocreport._stats.measures.chance import fisher_p

GROUP = st.integers(1, 400).flatmap(lambda size: st.tuples(st.integers(0, size), st.just(size)))


def scipy_p(hits, size, other_hits, other_size):
    counts = [[hits, size - hits], [other_hits, other_size - other_hits]]
    return fisher_exact(counts, alternative="greater").pvalue


@given(GROUP, GROUP)
def test_fisher_s_test_agrees_with_scipy(first, second):
    assert fisher_p(*first, *second) == pytest.approx(scipy_p(*first, *second), rel=1e-8, abs=1e-99)


@pytest.mark.parametrize(
    "counts",
    [
        (0, 1, 0, 1),
        (1, 1, 0, 1),
        (1, 1, 1, 1),
        (1, 100, 1, 1000),
        (3, 50, 1000, 10**6),
        (12, 10**4, 500_000, 10**9),
        (501_200, 10**6, 500_000, 10**6),
        (10, 10**9, 3, 10**9),
        (50_012_000, 10**8, 50_000_000, 10**8),
        (10_007_000, 10**8, 100_000_000, 10**9),
        (49_990_000, 10**8, 50_000_000, 10**8),
    ],
)
def test_fisher_s_test_agrees_with_scipy_on_tiny_and_huge_counts(counts):
    assert fisher_p(*counts) == pytest.approx(scipy_p(*counts), rel=2e-3)


def test_fisher_s_test_takes_the_largest_counts_of_a_record():
    size = 10**15
    assert fisher_p(size // 2, size, size // 2, size) == pytest.approx(0.5)
    assert fisher_p(size, size, 0, size) == 0
    assert fisher_p(0, size, size, size) == 1
    assert fisher_p(3, size, 0, size) == pytest.approx(1 / 8)


@pytest.mark.parametrize("role", ["test", "population"])
def test_one_lucky_hit_does_not_beat_chance(role):
    data = table(m=([0.9] + [0.1] * 99, [0.9] + [0.1] * 1999))
    found = report(**{role: data}, threshold=0.5, max_fpr=0.01)
    assert one(found.to_dict(), "checks", kind="requirement")["verdict"] == "met"
    assert one(found.to_dict(), "checks", kind="chance")["p"] == pytest.approx(
        scipy_p(1, 100, 1, 2000)
    )
    assert (only_rule(found)["status"], found.verdict) == ("unconfirmed", "caution")


def test_weights_do_not_make_a_few_rows_beat_chance():
    data = table(m=([0.9] * 2 + [0.1] * 98, [0.9] * 5 + [0.1] * 495))
    data["w"] = [1000] * 100 + [2000] * 500
    found = report(data, weight="w", threshold=0.5, max_fpr=0.1)
    assert only_rule(found)["status"] == "unconfirmed"


def test_a_rule_that_is_clearly_worse_than_chance_is_rejected():
    data = table(m=([0.9] * 160 + [0.1] * 40, [0.9] * 195 + [0.1] * 5))
    assert only_rule(report(data, threshold=0.5, min_tpr=0.5))["status"] == "rejected"


def test_random_scores_are_seldom_confirmed_or_assured():
    def status(seed):
        validation, test = (binormal([seed, part], 100, 100, m=0) for part in (0, 1))
        return only_rule(report(validation=validation, test=test, min_tpr=0.9))["status"]

    # So few runs only show a gross fault. `make calibration` measures the rate itself.
    most = binom.ppf(0.99, 20, 0.05)
    assert sum(status(seed) in ("confirmed", "assured") for seed in range(20)) <= most


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": -99, "min_tpr": 0.9},
        {"threshold": 99, "max_fpr": 0.1},
        {"threshold": 99, "alpha": 1},
        {"threshold": -99, "alpha": 0.01},
    ],
)
def test_a_rule_that_flags_every_case_or_none_is_rejected(options):
    found = report(sound(0), **options)
    assert (only_rule(found)["status"], found.verdict) == ("rejected", "fail")
    assert "Cheaper: met" not in found.summary()


def test_scores_in_percent_against_a_threshold_for_shares_are_rejected():
    validation, test = (data | {"m": 1 / (1 + np.exp(-data["m"]))} for data in map(sound, (0, 1)))
    found = report(validation=validation, test=test | {"m": 100 * test["m"]}, min_tpr=0.9)
    assert (only_rule(found)["status"], found.verdict) == ("rejected", "fail")
    assert "flags every case" in found.summary()


def test_a_book_whose_cheapest_rule_flags_none_is_rejected():
    found = book(train="development", test="year1", alpha=1)
    rule = only_rule(found)
    assert (rule["rule"], rule["status"], found.verdict) == ("flag_none", "rejected", "fail")
    assert "met" not in {c["verdict"] for c in every(found.to_dict(), "checks", metric="cost")}
