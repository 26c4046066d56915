"""Simulate a fraud screen: three models' scores on a validation set and a test set.

No model is fitted. Each score is drawn from a distribution chosen so that the ROC curves cross:
"forest" is sharpest on ordinary fraud and blind to a small new kind, which the others still see.
"""

import csv
from pathlib import Path

import numpy as np

SEED = 11
FRAUD, LEGITIMATE = 1200, 13_800
CHANNELS = {"app": 0.40, "web": 0.33, "store": 0.15, "phone": 0.12}
# How far ordinary and new fraud stand out from legitimate payments, and how widely they scatter.
MODELS = {"forest": (3.6, 0.0, 1.0), "boosted": (1.8, 1.6, 0.55), "logistic": (1.7, 1.4, 0.9)}
NEW_FRAUD = 0.12
PHONE_PENALTY = 0.35


def simulate(rng: np.random.Generator) -> list[tuple[object, ...]]:
    cases = FRAUD + LEGITIMATE
    fraud = rng.permutation(cases) < FRAUD
    channel = rng.choice(list(CHANNELS), cases, p=list(CHANNELS.values()))
    is_new = rng.random(cases) < NEW_FRAUD
    shared = rng.normal(size=cases)
    scores = []
    for ordinary, new, scatter in MODELS.values():
        shift = np.where(is_new, new, ordinary) - PHONE_PENALTY * (channel == "phone")
        noise = 0.6 * shared + 0.8 * rng.normal(size=cases)
        signal = np.where(fraud, shift + scatter * noise, noise)
        log_odds = 2.2 * (signal - ordinary / 2) + np.log(FRAUD / LEGITIMATE)
        scores.append([f"{p:.5g}" for p in 1 / (1 + np.exp(-log_odds))])
    return list(zip(np.where(fraud, "fraud", "legitimate"), channel, *scores, strict=True))


def main() -> None:
    rng = np.random.default_rng(SEED)
    for name in ("validation", "test"):
        with (Path(__file__).parent / f"{name}.csv").open("w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerows([("outcome", "channel", *MODELS), *simulate(rng)])


if __name__ == "__main__":
    main()
