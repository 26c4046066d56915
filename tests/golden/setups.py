"""Ordinary set-ups on simulated data, and their reports and pages."""

import json
import os
import re
from contextlib import chdir
from functools import cache
from html.parser import HTMLParser
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec
import numpy as np
import pytest
from cases import binormal

import rocreport
from rocreport._options.parse import options_of
from rocreport._record.format import Record
from rocreport._text.run import Run
from rocreport._writers.html import Document


def _sample(seed, positives=150, negatives=300):
    """Two crossing curves. In the south, "wide" scores the positives lower."""
    table = binormal(seed, positives, negatives, wide=(2.6, 1.9), narrow=(1.3, 0.5))
    site = np.where(np.arange(positives + negatives) % 3, "north", "south")
    table["wide"] -= 1.2 * (table["label"] & (site == "south"))
    return table | {"site": site, **{model: table[model].round(2) for model in ("wide", "narrow")}}


def _risks(seed):
    """The same two models as probabilities, with weights and three rows to a patient."""
    table = _sample(seed)
    rows = np.arange(len(table["label"]))
    risks = {m: (1 / (1 + np.exp(1.5 - table[m]))).round(3) for m in ("wide", "narrow")}
    weights = np.where(table["label"], 1, 2 + rows % 3)
    return table | risks | {"stands_for": weights, "visitor": 1000 * seed + rows // 3}


def _book(seed):
    """The same probabilities, with a date in one of three months, a grade and an amount."""
    table, rng = _risks(seed), np.random.default_rng(seed)
    size = len(table["label"])
    return {column: table[column] for column in ("label", "wide", "narrow", "site")} | {
        "opened": rng.choice(["2025-01-15", "2025-02-15", "2025-03-15"], size),
        "rating": np.array(["A", "B", "C"])[np.digitize(table["wide"], [0.15, 0.5])],
        "owed": rng.integers(10, 200, size),
    }


_RISK_GRID = "0.1,0.3,0.5"
SETUPS = {
    "lone_sample": {"test": _sample(0), "score": "wide"},
    "validation_and_test": {
        "validation": _sample(1),
        "test": _sample(2),
        "min_tpr": 0.9,
        "max_fpr": 0.1,
        "alpha": 0.2,
        "prevalence": 0.05,
    },
    "census": {"population": _sample(3), "min_tpr": 0.9, "alpha": "1/3"},
    "subgroups": {
        "train": _sample(4, 60, 90),
        "validation": _sample(5),
        "test": _sample(6),
        "by": "site",
        "min_tpr": 0.7,
    },
    "fixed_threshold": {"test": _sample(7), "threshold": "wide=0.5", "min_tpr": 0.8},
    "weights": {
        "validation": _risks(8),
        "test": _risks(9),
        "weight": "stands_for",
        "ignore": "visitor",
        "min_precision": 0.5,
        "alpha": 0.2,
        "by": "site",
        "grid": _RISK_GRID,
    },
    "clusters_for_clinicians": {
        "validation": _risks(10),
        "test": _risks(11),
        "cluster": "visitor",
        "audience": "clinical",
        "max_fpr": 0.2,
        "youden": True,
        "by": "site",
        "grid": _RISK_GRID,
    },
    "champion_for_lenders": {
        "validation": _risks(12),
        "test": _risks(13),
        "ignore": "visitor",
        "champion": "narrow",
        "threshold": "narrow=0.3",
        "audience": "credit",
        "min_tpr": 0.8,
        "max_flagged": 0.6,
        "grid": _RISK_GRID,
    },
    "previous_report": {"test": _sample(16), "previous": "previous.json"},
    "limits_of_a_model": {
        "train": _book(17),
        "test": _book(18),
        "score": "wide",
        "date": "opened",
        "period": "month",
        "grade": "rating",
        "by": "site",
        "require": ["gini >= 0.5 in each period", "observed_expected <= 1.25"],
        "watch": ["auc >= 0.85 in each group", "jeffreys_p >= 0.01 in each grade", "psi <= 0.1"],
        "grid": _RISK_GRID,
    },
    "limits_of_a_rule": {
        "validation": _book(19),
        "test": _book(20),
        "score": "narrow",
        "min_tpr": 0.8,
        "by": "site",
        "require": ["precision >= 0.5", "fpr <= 0.4 in each group", "accuracy >= 0.9"],
        "watch": "tpr_gap <= 5%",
        "grid": _RISK_GRID,
    },
    "searched_zones": {
        "validation": _sample(21),
        "test": _sample(22),
        "zones": True,
        "min_tpr": 0.9,
        "max_fpr": 0.05,
    },
    "given_zones": {
        "test": _sample(23),
        "score": "wide",
        "zones": True,
        "threshold": [-0.5, 2],
        "min_tpr": 0.8,
        "require": "precision >= 0.8",
    },
    "amounts_within_capacity": {
        "validation": _book(24),
        "test": _book(25),
        "amount": "owed",
        "alpha": 60,
        "date": "opened",
        "period": "month",
        "require": ["flagged <= 35%", "alerts <= 55 in each period"],
        "watch": "amount_caught >= 70%",
        "grid": _RISK_GRID,
    },
}
#: The set-ups as a test's parameters. Tests of one set-up run in one process, to share its pages.
EACH_SETUP = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in SETUPS]
#: The report that the set-up "previous_report" looks back to.
_LAST_YEAR = {"validation": _sample(14), "test": _sample(15), "min_tpr": 0.8}


@cache
def report_of(name):
    """The report of a set-up."""
    usual = {"label": "label", "score": ["wide", "narrow"], "grid": "-1:2:1"}
    with TemporaryDirectory() as folder, chdir(folder):
        if "previous" in SETUPS[name]:
            # The summary gives its date, so that must not be today's.
            with patch.dict(os.environ, SOURCE_DATE_EPOCH="946684800"):
                rocreport.evaluate(**usual | _LAST_YEAR).save("previous.json")
        return rocreport.evaluate(**usual | SETUPS[name])


@cache
def pages_of(name):
    """A set-up's pages for the screen and the PDF, with nothing that differs from run to run."""
    stored = report_of(name).to_dict()
    major = {"name": "rocreport", "version": rocreport.__version__.split(".")[0] + ".0.0"}
    stored["provenance"] |= {"time": "2000-01-01T00:00:00Z", "versions": [major]}
    if stored["previous"]:
        stored["previous"] |= {"time": "2000-01-01T00:00:00Z", "sha256": "0" * 64}
    record = msgspec.json.decode(json.dumps(stored), type=Record)
    document = Document(Run(record, options_of(record.settings)))
    return document.html(), document.html("pdf")


def page_text(markup):
    """A line for each paragraph, figure and table row, with bars between the cells."""
    reader = _Reader()
    reader.feed(re.sub(r"(?s)<(head|script)\b.*?</\1>", "", markup))
    lines = (" ".join(line.split()) for line in reader.lines)
    return "".join(f"{line}\n" for line in lines if line)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.lines = [""]

    def handle_starttag(self, tag, attrs):
        if tag in ("td", "th"):
            self.lines[-1] += " | "
        elif tag == "img":
            self.lines += [f"[{dict(attrs)['alt']}]", ""]
        elif tag not in ("a", "b", "code", "small", "span"):
            self.lines.append("#" * int(tag[1]) + " " if re.fullmatch(r"h\d", tag) else "")

    def handle_data(self, data):
        self.lines[-1] += data
