"""Rounding never tells a lie, and page one claims no more than the record supports."""

import pytest
from cases import binormal, table
from hypothesis import given
from hypothesis import strategies as st

import rocreport
from rocreport._text.grammar import number, p_value, percent


@pytest.mark.parametrize(
    ("value", "marks", "text"),
    [
        (0.8995, [0.9], "89.95%"),
        (0.9, [0.9], "90.0%"),
        (0.10004, [0.1], "10.004%"),
        (0.99999, [], "99.999%"),
        (1e-6, [], "0.0001%"),
        (0.8225, [], "82.3%"),
        (0, [], "0%"),
        (1, [], "100%"),
        (None, [], "undefined"),
    ],
)
def test_percent(value, marks, text):
    assert percent(value, marks) == text


def test_a_p_value_stays_on_its_side_of_the_level():
    assert [p_value(p, 1 - 0.95) for p in (0.04996, 0.3, 1e-9)] == ["0.04996", "0.30", "< 0.001"]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_printed_threshold_reads_back_as_itself(threshold):
    assert float(number(threshold)) == threshold


def headline(validation, test, **options):
    models = [name for name in test if name != "label"]
    report = rocreport.evaluate(
        validation=validation, test=test, score=models, **options or {"min_tpr": 0.9}
    )
    lines = report.summary().splitlines()
    return lines[lines.index("") + 2]


def test_a_clear_winner_is_recommended():
    validation, test = (binormal(seed, 400, 800, good=2.5, poor=1) for seed in (0, 1))
    assert "use “good” at score ≥" in headline(validation, test)


def test_no_winner_is_named_among_equals():
    data = binormal(0, 400, 800, a=1.5, b=1.5)
    assert "cannot separate" in headline(data, data)


def test_a_threshold_that_misses_is_not_recommended():
    assert "do not use" in headline(binormal(0, 400, 800, m=2.5), binormal(1, 400, 800, m=1.5))


def test_nothing_is_recommended_when_the_datasets_disagree():
    validation, test = binormal(0, 400, 800, a=2.5, b=1), binormal(1, 400, 800, a=1, b=2.5)
    assert "no model is recommended" in headline(validation, test)


def test_a_model_under_chance_is_not_recommended():
    data = binormal(0, 400, 800, m=-0.3)
    assert "no better than chance" in headline(data, data)


def test_a_constant_model_must_flag_everything():
    data = table(m=([0.3] * 5, [0.3] * 5))
    assert "flagging every case" in headline(data, data)


def test_a_rule_that_costs_more_than_flagging_everything_is_not_recommended():
    validation, test = binormal(0, 400, 800, m=3), binormal(1, 400, 800, m=1)
    assert "flagging every case costs less" in headline(validation, test, alpha=0.05)


def test_a_copy_of_the_choosing_data_earns_no_recommendation():
    data = binormal(0, 400, 800, m=2.5)
    assert "the validation set points to" in headline(data, data)


def test_an_overfitted_pick_is_not_recommended_even_if_it_meets_its_limit():
    train, test = binormal(0, 400, 800, m=6), binormal(1, 400, 800, m=1)
    summary = rocreport.evaluate(train=train, test=test, max_fpr=0.05).summary()
    assert "does clearly worse on new data" in summary
    assert ", use " not in summary


def test_an_unconfirmed_threshold_comes_with_its_assured_one():
    validation, test = (binormal(seed, 400, 800, m=2) for seed in (0, 1))
    assert headline(validation, test).endswith("to be safer.")


def test_an_assured_threshold_that_flags_less_is_not_offered():
    validation, test = (binormal(seed, 400, 800, m=12) for seed in (0, 1))
    summary = rocreport.evaluate(validation=validation, test=test, min_tpr=0.9).summary()
    assert "already as lenient" in summary
    assert "The assured threshold," not in summary


def test_fixed_thresholds_come_first_and_are_judged_on_each_target():
    options = {"threshold": [0, 9], "min_tpr": 0.8, "max_fpr": 0.1}
    lines = rocreport.evaluate(test=binormal(0, 400, 800, m=2), **options).summary().splitlines()
    label, low, high = lines[lines.index("") + 1 :][:3]
    assert label == "Fixed thresholds"
    assert low.endswith("so FPR ≤ 10% is missed; TPR ≥ 80% is met.")
    assert high.endswith("so TPR ≥ 80% is missed; FPR ≤ 10% is met.")
