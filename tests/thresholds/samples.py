"""Simulated tables with amounts and every design column, and slow searches to check against."""

from fractions import Fraction
from math import inf

import numpy as np
from cases import binormal

import rocreport

ROLES = ("train", "validation", "test", "population")
COLUMNS = ("amount", "weight", "cluster", "count", "by", "date")
BY_AMOUNT = {"amount": "amount", "alpha": 10}
BY_ZONES = {"zones": True, "min_tpr": 0.9, "max_fpr": 0.05}


def simulated(seed, positives=300, **shifts):
    """Scores on steps of 1/16, with twice as many negatives as positives."""
    table, rows = binormal(seed, positives, 2 * positives, **shifts or {"a": 1.8}), 3 * positives
    rng = np.random.default_rng([seed, 1])
    return {
        name: own if name == "label" else np.round(own * 16) / 16 for name, own in table.items()
    } | {
        "amount": rng.lognormal(3, 1, rows).round(2),
        "w": rng.integers(1, 4, rows) * 1.5,
        "patient": rng.integers(0, positives, rows) + seed * rows,
        "n": rng.integers(0, 4, rows),
        "group": rng.choice(["x", "y"], rows),
        "day": rng.choice(["2026-01-05", "2026-02-05", "2026-03-05"], rows),
    }


def two_sets(positives=300, **shifts):
    return {
        "validation": simulated(1, positives, **shifts),
        "test": simulated(2, positives, **shifts),
    }


def used(options):
    """The options with each table cut down to its label, its models and the columns they name."""
    kept = {"label", "a", "b", "m", *(options.get(option) for option in COLUMNS)}
    kept |= set(options.get("carried", ()))
    tables = {
        role: {name: own for name, own in options[role].items() if name in kept}
        for role in ROLES
        if role in options
    }
    models = [name for name in next(iter(tables.values())) if name in ("a", "b", "m")]
    options = {name: value for name, value in options.items() if name != "carried"}
    return options | tables | {"label": "label", "score": models}


def report(**options):
    """`carried` names further columns to keep, which a previous report asks for."""
    return rocreport.evaluate(**used(options))


def rows_of(table, index):
    return {name: np.asarray(own)[index] for name, own in table.items()}


def banner(found):
    return " ".join(found.summary().split("\n\n")[0].split())


def cut_of(rule):
    return {"flag_all": -inf, "flag_none": inf}.get(rule.rule, rule.threshold)


def outcome(table, model, cut, weight=None):
    """The exact TP, FP and missed amount of flagging the scores from `cut` up."""
    tp = fp = missed = Fraction(0)
    for row, (label, score) in enumerate(zip(table["label"], table[model], strict=True)):
        times = Fraction(str(table[weight][row])) if weight else 1
        if score >= cut:
            tp, fp = tp + times * bool(label), fp + times * (not label)
        elif label and "amount" in table:
            missed += times * Fraction(str(table["amount"][row]))
    return tp, fp, missed


def outcomes(table, model, weight=None):
    """The outcome of every rule, from flagging none to flagging all."""
    cuts = [inf, *sorted(set(table[model]), reverse=True)]
    return [outcome(table, model, cut, weight) for cut in cuts]
