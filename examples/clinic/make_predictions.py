"""Simulate a sepsis screen: two models' risks at each of a patient's visits, in two cohorts.

No model is fitted. A patient's frailty is shared by all their visits. Every patient who ever had
sepsis is kept, and one in four of the others, who therefore weigh 4.
"""

import csv
from pathlib import Path

import numpy as np

SEED = 5
PATIENTS, KEPT_ONE_IN = 4000, 4
BASE_LOG_ODDS, FRAILTY, SIGNS = -4.6, 1.0, 1.9
# The share of the risk's variance that each model sees, and how much it overstates what it sees.
MODELS = {"vitals_and_labs": (0.9, 1.0), "vitals": (0.6, 1.3)}


def simulate(rng: np.random.Generator, prefix: str) -> list[tuple[object, ...]]:
    patient = np.repeat(np.arange(PATIENTS), rng.geometric(0.45, PATIENTS))
    visit = np.arange(len(patient)) - patient.searchsorted(patient) + 1
    risk = FRAILTY * rng.normal(size=PATIENTS)[patient] + SIGNS * rng.normal(size=len(patient))
    sepsis = rng.logistic(size=len(patient)) < BASE_LOG_ODDS + risk
    scores, variance = [], FRAILTY**2 + SIGNS**2
    for seen, overstated in MODELS.values():
        noise = rng.normal(size=len(patient)) * np.sqrt(variance * (1 - seen) / seen)
        # The risk that the model does not see pulls its log odds toward zero.
        shrunk = np.sqrt(1 + np.pi / 8 * variance * (1 - seen))
        log_odds = (BASE_LOG_ODDS + overstated * seen * (risk + noise)) / shrunk
        scores.append([f"{p:.4g}" for p in 1 / (1 + np.exp(-log_odds))])
    ever = np.bincount(patient, sepsis) > 0
    kept = (ever | (rng.random(PATIENTS) < 1 / KEPT_ONE_IN))[patient]
    ward = rng.choice(["medical", "surgical", "emergency"], PATIENTS)[patient]
    weight = np.where(ever, 1, KEPT_ONE_IN)[patient]
    names = [f"{prefix}{number:04d}" for number in patient]
    rows = zip(names, visit, ward, weight, sepsis.astype(int), *scores, strict=True)
    return [row for row, keep in zip(rows, kept, strict=True) if keep]


def main() -> None:
    rng = np.random.default_rng(SEED)
    for name in ("validation", "test"):
        with (Path(__file__).parent / f"{name}.csv").open("w", newline="") as file:
            header = "patient", "visit", "ward", "weight", "sepsis", *MODELS
            csv.writer(file, lineterminator="\n").writerows([header, *simulate(rng, name[0])])


if __name__ == "__main__":
    main()
