"""Fit LDA and logistic regression to the `Default` data, and save their training predictions.

The data is simulated, and comes from James, Witten, Hastie and Tibshirani, *An Introduction to
Statistical Learning*. It ships in the ISLP wheel, which need not be installed:

    pip download --no-deps ISLP
    python examples/textbook/make_predictions.py islp-*.whl

Both fits are deterministic, so there is no seed.
"""

import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression


def lda(features: np.ndarray, defaulted: np.ndarray) -> np.ndarray:
    """Posterior probabilities with the unbiased pooled covariance, as in the book."""
    means = np.array([features[~defaulted].mean(axis=0), features[defaulted].mean(axis=0)])
    centred = features - means[defaulted.astype(int)]
    weights = np.linalg.solve(centred.T @ centred / (len(features) - 2), means[1] - means[0])
    prior_odds = defaulted.sum() / (~defaulted).sum()
    return 1 / (1 + np.exp(-(features - means.mean(axis=0)) @ weights) / prior_odds)


def main(wheel: str) -> None:
    with zipfile.ZipFile(wheel) as archive, archive.open("ISLP/data/Default.csv") as file:
        data = pd.read_csv(file)
    features = np.c_[data["balance"] / 1000, data["student"] == "Yes"]
    defaulted = (data["default"] == "Yes").to_numpy()
    logistic = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    predictions = {
        "default": data["default"],
        "lda": lda(features, defaulted),
        "logistic": logistic.fit(features, defaulted).predict_proba(features)[:, 1],
    }
    path = Path(__file__).parent / "predictions.csv"
    pd.DataFrame(predictions).to_csv(path, index=False, float_format="%.8g", lineterminator="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
