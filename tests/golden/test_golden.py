"""No number, sentence or table cell of the ordinary set-ups changes by accident."""

import pytest
from golden.setups import EACH_SETUP
from golden.views import EXPECTED, views


@pytest.mark.parametrize("name", EACH_SETUP)
def test_the_decision_page_and_summary_are_as_expected(name):
    for file, text in views(name).items():
        expected = (EXPECTED / file).read_text("utf-8")
        assert text.splitlines() == expected.splitlines(), f"{file}: if meant, run make golden"
