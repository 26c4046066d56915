"""Simulate posts with six labels, each scored by two versions of a moderation model.

The second version is better at every label but spam. Between the two datasets, violent posts become
harder to find. Run it with `python examples/moderation/make_predictions.py`.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

POSTS = 4000
#: Each label's share of the posts, and how far each version sets them apart from the others.
LABELS = {
    "harassment": (0.06, 2.0, 2.3),
    "hate": (0.06, 2.2, 2.5),
    "self_harm": (0.004, 2.3, 2.6),
    "sexual": (0.07, 2.8, 3.1),
    "spam": (0.15, 3.4, 3.2),
    "violence": (0.05, 2.1, 2.4),
}


def save(rng: np.random.Generator, name: str, harder: float) -> None:
    tables = {"v1": {}, "v2": {}}
    for label, (share, *shifts) in LABELS.items():
        has_it, common = rng.random(POSTS) < share, rng.normal(0, 0.8, POSTS)
        for table, shift in zip(tables.values(), shifts, strict=True):
            signal = has_it * (shift - harder * (label == "violence")) + common
            score = expit(1.5 * rng.normal(signal, 0.6) - 3).round(3)
            table |= {label: has_it.astype(int), f"{label}_score": score}
    folder = Path(__file__).parent / name
    folder.mkdir(exist_ok=True)
    for version, table in tables.items():
        pd.DataFrame(table).to_csv(folder / f"{version}.csv", index=False, lineterminator="\n")


def main() -> None:
    rng = np.random.default_rng(2026)
    save(rng, "validation", 0)
    save(rng, "test", 1)


if __name__ == "__main__":
    main()
