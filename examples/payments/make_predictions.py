"""Simulate two fortnights of payments, each scored for fraud by two models.

One model knows the amount, and so finds the large frauds. The other ranks all frauds a little
better. Run it with `python examples/payments/make_predictions.py`.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

DAYS, FRAUD_SHARE = 14, 0.02


def payments(rng: np.random.Generator, first_day: str) -> pd.DataFrame:
    days = pd.date_range(first_day, periods=DAYS)
    # Fridays and Saturdays are busy.
    day = days.repeat(rng.poisson(np.where(days.day_of_week.isin([4, 5]), 1900, 1150)))
    count = len(day)
    is_fraud, size = rng.random(count) < FRAUD_SHARE, rng.normal(0, 1, count)
    pattern = rng.normal(2.1 * is_fraud, 1)
    by_value = rng.normal(is_fraud * (2 + 1.1 * size), 1)
    return pd.DataFrame(
        {
            "day": day,
            "amount": np.exp(4.6 + 0.9 * size).round(2),
            "fraud": is_fraud.astype(int),
            "by_pattern": expit(2 * pattern - 6).round(4),
            "by_value": expit(2 * by_value - 6).round(4),
        }
    )


def main() -> None:
    rng = np.random.default_rng(2026)
    for name, first_day in (("validation", "2026-10-05"), ("test", "2026-10-19")):
        path = Path(__file__).parent / f"{name}.csv"
        payments(rng, first_day).to_csv(path, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
