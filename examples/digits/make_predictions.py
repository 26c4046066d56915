"""Is this handwritten digit an 8? A depth-4 tree and naive Bayes, scored on a held-out half.

The images and their labels are the UCI Optical Recognition of Handwritten Digits data of
E. Alpaydin and C. Kaynak (CC BY 4.0), as shipped with scikit-learn.
"""

from pathlib import Path

import pandas as pd
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

SEED = 0


def main() -> None:
    images, digits = load_digits(return_X_y=True)
    is_eight = (digits == 8).astype(int)
    train_x, test_x, train_y, test_y = train_test_split(
        images, is_eight, test_size=0.5, stratify=is_eight, random_state=SEED
    )
    models = {
        "tree": DecisionTreeClassifier(max_depth=4, random_state=SEED),
        "naive_bayes": GaussianNB(),
    }
    scores = {
        name: model.fit(train_x, train_y).predict_proba(test_x)[:, 1]
        for name, model in models.items()
    }
    path = Path(__file__).parent / "predictions.csv"
    pd.DataFrame({"is_eight": test_y, **scores}).to_csv(path, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
