"""Simulate a scorecard's development data, and the loans that it scored in the two years after.

Over those years the applicants get riskier, and default more often than their scores say. The loans
of the last quarter are too new to have an outcome.

Run it with `python examples/credit/make_predictions.py`.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

# The highest probability of default in each grade but the last.
GRADE_ENDS = [0.005, 0.01, 0.02, 0.04, 0.08, 0.16]


def loans(
    rng: np.random.Generator, count: int, first: str, last: str, drift: float
) -> pd.DataFrame:
    days = pd.date_range(first, last)
    age = np.sort(rng.integers(len(days), size=count))
    change = drift * (age / len(days)) ** 2
    log_odds = -3.9 + 1.25 * rng.normal(0.62 * change, 1)
    risk = expit(log_odds + 1.25 * change)
    predicted = expit(log_odds).round(4).clip(0.0001)
    return pd.DataFrame(
        {
            "opened": days[age],
            "grade": np.array([*"ABCDEFG"])[np.searchsorted(GRADE_ENDS, predicted)],
            "pd": predicted,
            "default": pd.array(rng.random(count) < risk, "Int64"),
        }
    )


def main() -> None:
    rng = np.random.default_rng(2026)
    development = loans(rng, 12_000, "2022-01-01", "2024-12-31", drift=0)
    book = loans(rng, 16_000, "2025-01-01", "2026-12-28", drift=1)
    book.loc[book["opened"] >= "2026-10-01", "default"] = pd.NA
    for name, table in (("development", development), ("book", book)):
        path = Path(__file__).parent / f"{name}.csv"
        table.to_csv(path, index=False, float_format="%.4f", lineterminator="\n")


if __name__ == "__main__":
    main()
