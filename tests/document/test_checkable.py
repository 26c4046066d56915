"""Every number on page one can be found in a table of the body or its appendices."""

import re
from pathlib import Path

import lxml.html
import pytest
from golden.setups import SETUPS, pages_of

import rocreport
from rocreport._writers.html import Document

EXAMPLES = Path(__file__).parents[2] / "examples"
NUMBER = re.compile(r"(?<![\w.,-])\d[\d,]*(?:\.\d+)?(?:e-\d+)?%?")
#: Numbers that are no results: what was asked, dates, numbering, and the terms' own scales.
NO_RESULT = re.compile(
    r"\d{1,2} [A-Z][a-z]+ \d{4}|\d{4}-[QW\d-]+|Figure \d|--require \S.*? in each group"
    r"|per 100,000|as bad as [\d.]+|under 0.1 is stable|\d+ more (problem|warning)s|p [=<] [\d.]+"
    r"|[\d.]+% (confidence|intervals?|chance)|new data with .*?\. |that takes [\d,]+"
)


def words(elements):
    return " ".join(" ".join(each.itertext()) for each in elements).replace("\xa0", " ")


def untraced(page):
    """The numbers of page one that are in no table, in the same digits and the same unit."""
    root = lxml.html.document_fromstring(page, lxml.html.HTMLParser(huge_tree=True))
    [summary] = root.xpath("//section[@id='summary']")
    for terms in summary.xpath(".//p[contains(@class, 'reading')]"):
        terms.drop_tree()
    # The grid has so many numbers that it would match some by chance.
    blocks = root.xpath("//section[@id!='summary' and @id!='grid']//div[contains(@class, 'table')]")
    found = set(NUMBER.findall(words(blocks)))
    # A table gives the ends of an interval without their % sign.
    found |= {
        f"{end}%" for pair in re.findall(r"([\d.]+) to ([\d.]+)", words(blocks)) for end in pair
    }
    told = NUMBER.findall(NO_RESULT.sub(" ", re.sub(r"\s+", " ", words([summary]))))
    told = {number.rstrip(",") for number in told} - {*"0123456789"}
    assert len(told) > 5
    return sorted(told - {number.rstrip(",") for number in found})


def page_of(report):
    """Without its pictures, which take most of the time."""
    return Document(report._run).html("markdown")


@pytest.mark.parametrize(
    "name",
    [
        path.parent.name
        for path in sorted(EXAMPLES.glob("*/rocreport.toml"))
        if path.parent.name != "moderation"
    ],
)
def test_in_every_example(name):
    assert untraced(page_of(rocreport.evaluate(config=EXAMPLES / name / "rocreport.toml"))) == []


@pytest.mark.parametrize("data", ["digits/predictions.csv", "fraud/test.csv"])
def test_with_the_simplest_command(data):
    positive = {"positive": "fraud"} if "fraud" in data else {}
    assert untraced(page_of(rocreport.evaluate(test=EXAMPLES / data, **positive))) == []


@pytest.mark.parametrize("name", SETUPS)
def test_in_every_golden_set_up(name):
    assert untraced(pages_of(name)[0]) == []


def test_a_number_that_only_page_one_has_is_caught():
    page = page_of(rocreport.evaluate(config=EXAMPLES / "digits/rocreport.toml"))
    assert untraced(page.replace("333 of 812", "334 of 812", 1)) == ["334"]


def test_in_the_example_of_an_overview():
    """Its members have a few lines each, and no tables."""
    page = rocreport.evaluate_each(config=EXAMPLES / "moderation/rocreport.toml")._document
    assert untraced(page.html("markdown").replace('class="member ', 'class="table ')) == []
