"""Books of simulated loans, and the true value of each metric in them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr, ndtri

SPREAD = 1.3
#: The share of all cases that the rule flags.
FLAGGED = 0.25


class Book(NamedTuple):
    """Loans whose predicted log odds are normal around `centre`."""

    centre: float
    rows: int
    weights: bool = False
    clusters: bool = False
    #: If only this share of the other loans is kept, the true prevalence is stated.
    others_kept: float = 1
    #: The true log odds over the predicted ones, and then a factor on the true risk.
    slope: float = 0.9
    excess: float = 1

    def predicted(self, z):
        return expit(self.centre + SPREAD * z)

    def risk(self, z):
        return np.minimum(self.excess * expit(self.slope * (self.centre + SPREAD * z)), 1)

    def threshold(self, flagged):
        return float(self.predicted(ndtri(1 - flagged)))


@cache
def truth(book, flagged):
    """Every metric of the population, by a sum over a million equal shares of it."""
    z = ndtri((np.arange(10**6)[::-1] + 0.5) / 10**6)
    p, risk = book.predicted(z), book.risk(z)
    caught, alarms, share = risk.cumsum() / len(z), (1 - risk).cumsum() / len(z), risk.mean()
    tp, fp = (each[round(flagged * len(z)) - 1] for each in (caught, alarms))
    fn, tn = share - tp, 1 - share - fp
    auc = np.average(caught / share, weights=1 - risk)
    return {
        "share": share,
        "auc": auc,
        "gini": 2 * auc - 1,
        "auc_drop": 0,
        "ks": (caught / share - alarms / (1 - share)).max(),
        "average_precision": np.average(caught / (caught + alarms), weights=risk),
        "brier": np.mean(risk * (1 - p) ** 2 + (1 - risk) * p**2),
        "observed_expected": share / p.mean(),
        "calibration_slope": book.slope,
        "tpr": tp / share,
        "fpr": fp / (1 - share),
        "npv": tn / (tn + fn),
        "flagged": flagged,
        "accuracy": tp + tn,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "mcc": (tp * tn - fp * fn) / np.sqrt(share * (1 - share) * flagged * (1 - flagged)),
    }


def loans(book, rng, parts):
    """A new sample: each loan's z, label, chance of being kept, cluster, and one of the `parts`."""
    cluster = np.arange(book.rows)
    z, luck = rng.normal(size=(2, book.rows))
    if book.clusters:
        cluster = np.cumsum(rng.random(book.rows) < 1 / 4)
        z, luck = ((z, luck) + rng.normal(size=(2, book.rows + 1))[:, cluster]) / np.sqrt(2)
    label, chance = ndtr(luck) < book.risk(z), np.ones(book.rows)
    if book.weights:
        chance = np.where(z > 0.5, 1, np.where(label, 1 / 2, 1 / 5))
    chance = np.where(label, chance, chance * book.others_kept)
    kept, part_of = rng.random(book.rows) < chance, rng.integers(parts, size=book.rows + 1)[cluster]
    return tuple(column[kept] for column in (z, label, chance, cluster, part_of))
