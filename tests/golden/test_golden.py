"""No number, sentence or table cell of the ordinary set-ups changes by accident."""

import pytest
from golden.setups import EXPECTED, SETUPS, views


@pytest.mark.parametrize("name", SETUPS)
def test_the_record_page_and_summary_are_as_expected(name):
    for file, text in views(name).items():
        expected = (EXPECTED / file).read_text("utf-8")
        assert text.splitlines() == expected.splitlines(), f"{file}: if meant, run make golden"
