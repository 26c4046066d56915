"""Simulate two years of loans, each scored by a scorecard and, in the second, by a challenger.

In the second year the applicants are riskier, and a signal that the scorecard lacks matters more.
Run it with `python examples/challenger/make_predictions.py`.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

LOANS = 6000


def half_year(rng: np.random.Generator, shift: float, new_signal: float) -> pd.DataFrame:
    bureau, cash_flow = rng.normal(shift, 1, LOANS), rng.normal(0, 1, LOANS)
    risk = expit(-3.1 + (1.5 - new_signal / 2) * bureau + new_signal * cash_flow)
    challenger = -3.1 + 1.1 * bureau + 0.8 * cash_flow + rng.normal(0, 0.3, LOANS)
    return pd.DataFrame(
        {
            "default": (rng.random(LOANS) < risk).astype(int),
            "scorecard": expit(-3.1 + 1.4 * bureau),
            "challenger": expit(challenger),
        }
    )


def main() -> None:
    rng = np.random.default_rng(2026)
    for year, shift, new_signal in ((2025, 0.0, 0.2), (2026, 0.25, 0.8)):
        for half in (1, 2):
            loans = half_year(rng, shift, new_signal)
            loans = loans.drop(columns="challenger") if year == 2025 else loans
            path = Path(__file__).parent / f"{year}_h{half}.csv"
            loans.to_csv(path, index=False, float_format="%.4f", lineterminator="\n")


if __name__ == "__main__":
    main()
