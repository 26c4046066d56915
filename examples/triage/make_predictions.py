"""Simulate an external validation: a risk model's predictions for the patients of another hospital.

Run it with `python examples/triage/make_predictions.py`.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

PATIENTS = 2400


def main() -> None:
    rng = np.random.default_rng(2026)
    log_odds = rng.normal(-2.9, 2.0, PATIENTS)
    # Here the model's risks are a little too extreme.
    has_disease = rng.random(PATIENTS) < expit(-0.1 + 0.92 * log_odds)
    table = pd.DataFrame({"disease": has_disease.astype(int), "risk": expit(log_odds)})
    path = Path(__file__).parent / "external.csv"
    table.to_csv(path, index=False, float_format="%.4f", lineterminator="\n")


if __name__ == "__main__":
    main()
