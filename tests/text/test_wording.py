"""Rounding never tells a lie."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
