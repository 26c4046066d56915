"""Simulated tables with known answers, and the loan books."""

from pathlib import Path

from cases import binormal, table

import rocreport

BOOKS = Path(__file__).parent / "book"


def book(**options):
    """The report on some books, each named under its role."""
    roles = {"train", "validation", "test"} & options.keys()
    files = {role: BOOKS / f"book_{options[role]}.csv" for role in roles}
    columns = {"label": "default", "score": "pd", "count": "n", "audience": "credit"}
    return rocreport.evaluate(**columns | options | files)


def sound(seed, positives=300):
    """One model, with an AUC of about 0.9."""
    return binormal(seed, positives, 2 * positives, m=1.81)


def five_scores(extra=0):
    """At 4, TPR is 70% and FPR 8%. At 5, they are 35% and 1%. `extra` moves cases from 1 to 2."""
    positives = [1] * (100 - extra) + [2] * (200 + extra) + [3] * 300 + [4] * 700 + [5] * 700
    negatives = [1] * (1000 - extra) + [2] * (540 + extra) + [3] * 300 + [4] * 140 + [5] * 20
    return table(m=(positives, negatives))


def only_rule(report):
    [rule] = report.to_dict()["recommendations"]
    return rule
