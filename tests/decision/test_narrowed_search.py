"""The cheapest rule within a limit, or within a cap on alerts, against trying every threshold."""

import numpy as np
import pytest
from cases import report, table
from decision.brute_force import most_assured, tied_scores
from decision.tables import only_rule
from scipy.optimize import brentq
from scipy.stats import binom

ALPHA = 0.25


def cases_of(seed):
    rng, data = np.random.default_rng(seed), table(m=tied_scores(seed))
    data["label"] = np.array(data["label"], bool)
    months = rng.choice(["2026-01", "2026-02", "2026-03"], 200, p=[0.2, 0.5, 0.3])
    return data | {"month": months, "w": rng.integers(1, 4, 200), "loss": rng.integers(1, 9, 200)}


def flagged_by(found, data):
    return data["m"] >= only_rule(found)["threshold"]


def assert_is_cheapest(flagged, data, is_allowed, weight=1, loss=1):
    def cost(flags):
        return (weight * np.where(data["label"], loss * ~flags, ALPHA * flags)).sum()

    every = [data["m"] >= cut for cut in [*np.unique(data["m"]), np.inf]]
    assert not is_allowed(min(every, key=cost)), "the limit does not bind"
    assert is_allowed(flagged)
    assert cost(flagged) == min(map(cost, filter(is_allowed, every)))


@pytest.mark.parametrize("margin", [True, False])
@pytest.mark.parametrize("amount", [None, "loss"])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_cost_within_a_binding_limit(seed, amount, margin):
    data = cases_of(seed)
    options = {"score": "m", "amount": amount, "margin": margin}
    found = report(data, alpha=ALPHA, require="fpr <= 0.1", **options)
    most = most_assured(120, 0.1, 0.05) if margin else 12

    def is_allowed(flags):
        return flags[~data["label"]].sum() <= most

    assert_is_cheapest(
        flagged_by(found, data), data, is_allowed, loss=data[amount] if amount else 1
    )


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_cap_on_alerts_narrows_by_the_busiest_period_of_the_choosing_data(seed, weight):
    data, cap = cases_of(seed), 80 if weight else 40
    weights = data[weight] if weight else np.ones(200, int)
    # The judge is far busier, which must not move the threshold.
    busy = cases_of(seed + 3) | {"month": np.full(200, "2026-04")}
    options = {"score": "m", "date": "month", "period": "month", "weight": weight, "alpha": ALPHA}
    limit = f"alerts <= {cap} in each period"
    found = report(validation=data, test=busy, require=limit, **options)

    busiest = weights[data["month"] == "2026-02"]
    rows = int(cap / busiest.mean())
    share = brentq(lambda s: binom.sf(rows, len(busiest), s) - 0.05 / 3, 0, 1)
    assert only_rule(found)["capped_share"] == pytest.approx(share)

    def is_allowed(flags):
        return np.average(flags, weights=weights) <= share

    exact = report(validation=data, test=busy, require=limit, margin=False, **options)
    assert_is_cheapest(flagged_by(exact, data), data, is_allowed, weights)
    assert flagged_by(found, data).sum() <= flagged_by(exact, data).sum()
    assert only_rule(exact)["status"] == "rejected"


def test_a_cap_on_alerts_narrows_only_if_the_choosing_data_has_dates():
    options = {"score": "m", "date": "month", "period": "month", "alpha": ALPHA}
    options |= {"require": "alerts <= 40 in each period"}
    dated, other = cases_of(1), cases_of(4)
    undated = {name: column for name, column in dated.items() if name != "month"}
    alone = only_rule(report(validation=dated, **options))
    narrowed = only_rule(report(validation=dated, test=other, **options))
    assert narrowed["threshold"] == alone["threshold"]
    free = only_rule(report(validation=undated, test=other, **options))
    assert free["capped_share"] is None and free["threshold"] < alone["threshold"]
