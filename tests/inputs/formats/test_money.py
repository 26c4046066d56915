"""Amounts as people write them: one decimal mark to a file, and one currency to a column."""

import json

import pytest
from inputs.twelve import assert_says, refusal

from rocreport._inputs.read import read_data
from rocreport._inputs.sources import Source
from rocreport._options.parse import parse

OPTIONS = {"amount": "amount", "alpha": 200}


def rows(scores, amounts, delimiter="\t"):
    cells = [("label", "score", "amount"), *zip("110", scores, [*amounts, ""], strict=True)]
    return "".join(delimiter.join(f'"{cell}"' for cell in row) + "\n" for row in cells)


def total(data):
    [dataset] = read_data([Source(data, "test")], parse(OPTIONS)).datasets
    positives, _ = dataset.classes("score")
    return float(positives.values["amount"].sum() * positives.worth)


COMMAS, POINTS, WHOLE = ("0,9", "0,8", "0,1"), ("0.9", "0.8", "0.1"), ("700", "650", "400")


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize(
    ("scores", "amounts", "due"),
    [
        (COMMAS, ("788", "6.336"), 7124),
        (COMMAS, ("788", "6,336"), 794.336),
        (POINTS, ("788", "6,336"), 7124),
        (POINTS, ("788", "6.336"), 794.336),
        (WHOLE, ("788,5", "6.336"), 7124.5),
        (POINTS, ("$788.00", "$6,336.00"), 7124),
        (POINTS, ("US$ 788", "US$ 6,336"), 7124),
        (COMMAS, ("788\xa0€", "6.336\xa0€"), 7124),
        (WHOLE, ("110,32 EUR", "0"), 110.32),
    ],
)
def test_amounts(save, scores, amounts, due, delimiter):
    assert total(save(rows(scores, amounts, delimiter))) == due


@pytest.mark.parametrize(
    ("scores", "amounts", "message"),
    [
        (WHOLE, ("788", "6.336"), "'6.336' could be 6336"),
        (WHOLE, ("1.443", "6.336"), "'1.443' could be 1443"),
        (("0,9", "0.8", "0,1"), ("788", "6.336"), "do not settle"),
        (POINTS, ("$788", "€12"), "'€12' is in €, but other amounts are in $"),
        (POINTS, ("$788", "-$12"), "the amount is -12"),
        (POINTS, ("$788", "$12k"), "'$12k' is not a number"),
    ],
)
def test_amounts_in_doubt(save, scores, amounts, message):
    assert_says(refusal(save(rows(scores, amounts)), **OPTIONS), message)


def test_a_number_that_is_stored_as_one_has_no_mark(save):
    table = {"label": [1, 1, 0], "score": COMMAS, "amount": [788, 6.336, None]}
    assert total(table) == total(save(json.dumps(table), "p.json")) == 794.336
    table |= {"score": [0.9, 0.8, 0.1], "amount": ["788 €", "6.336 €", ""]}
    assert_says(refusal(table, **OPTIONS), "could be 6336")
