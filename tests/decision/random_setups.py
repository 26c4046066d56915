"""Simulated set-ups: random tables, and random options to evaluate them with."""

import numpy as np

import rocreport

ROLES = [
    ["test"],
    ["test"],
    ["train"],
    ["validation"],
    ["population"],
    ["validation", "test"],
    ["validation", "test"],
    ["validation", "test"],
    ["train", "test"],
    ["test", "test"],
    ["validation", "population"],
    ["train", "validation", "test"],
    ["validation", "test", "test"],
    ["validation", "validation", "test"],
]
TARGETS = {
    "min_tpr": [0.3, 0.5, 0.8, 0.9, 1],
    "max_fpr": [0, 0.05, 0.2, 0.5],
    "min_precision": [0.3, 0.6, 0.9],
    "max_flagged": [0.1, 0.4, 0.7],
    "alpha": [0.2, 1, 5],
}


class Setup:
    """One seed's `tables` by dataset name, each with its role in `roles`, and its `options`."""

    def __init__(self, seed):
        self.rng = rng = np.random.default_rng(seed)
        self.models = ["a", "b", "c"][: self.pick([1, 1, 2, 2, 3])]
        self.roles = {f"{role}{i}": role for i, role in enumerate(self.pick(ROLES))}
        self.lower = [model for model in self.models if rng.random() < 0.15]
        self.options = self._criteria() | self._design()
        shifts = {model: self.pick([-1, 0, 1, 2, 2, 3, 3]) for model in self.models}
        size, decimals = self.pick([4, 30, 120, 120]), self.pick([0, 1, 3])
        self.tables = {}
        for name in self.roles:
            own_size = size + self.pick([0, 0, 7])
            self.tables[name] = self._table(name, own_size, shifts, decimals)
        first, *others = self.tables
        if others and rng.random() < 0.08:
            self.tables[others[-1]] = self.tables[first]

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def some(self, choices):
        return self.rng.choice(choices, self.pick([1, 1, 1, 2]), replace=False).tolist()

    def _criteria(self):
        rng = self.rng
        kinds = rng.choice(list(TARGETS), self.pick([0, 1, 1, 1, 1, 2, 2, 3]), replace=False)
        options = {str(kind): self.some(TARGETS[kind]) for kind in kinds}
        if rng.random() < 0.1:
            options["youden"] = True
        if rng.random() < 0.25:
            options["threshold"] = self.some([-9, 0, 0.5, 1, 9])
        can_compare = set(options) != {"threshold"}
        if len(self.models) > 1 and rng.random() < 0.25 and can_compare:
            options["champion"] = self.pick(self.models)
        return options

    def _design(self):
        rng, options = self.rng, {}
        if "population" not in self.roles.values():
            options |= {"weight": "w"} if rng.random() < 0.15 else {}
            options |= {"cluster": "patient"} if rng.random() < 0.1 else {}
        options |= {"prevalence": self.pick([0.02, 0.3])} if rng.random() < 0.15 else {}
        options |= {"by": "group"} if rng.random() < 0.15 else {}
        options |= {"choose_on": self.pick(list(self.roles))} if rng.random() < 0.1 else {}
        return options | ({"lower_is_positive": self.lower} if self.lower else {})

    def _table(self, name, positives, shifts, decimals):
        rng, size = self.rng, positives * 3
        label = np.arange(size) < positives
        drift = self.pick([0, 0, 0, 0, -0.7, 0.7])
        table = {"label": label.astype(int)}
        for model, shift in shifts.items():
            scores = (rng.normal(size=size) + shift * label + drift).round(decimals)
            table[model] = -scores if model in self.lower else scores
        if "b" in table and shifts["a"] == shifts["b"] == 3:
            table["b"] = table["a"] * (-1 if ("a" in self.lower) != ("b" in self.lower) else 1)
        columns = {
            "weight": ("w", rng.choice([1, 2, 5], size)),
            "cluster": ("patient", np.array([f"{name}-{i // 2}" for i in rng.permutation(size)])),
            "by": ("group", rng.choice(["north", "south"], size)),
        }
        return table | dict(columns[option] for option in columns if option in self.options)

    def report(self, reordered=False):
        """With `reordered`, the datasets, rows, columns and options come in another order."""

        def ordered(items):
            return list(items)[:: -1 if reordered else 1]

        parts = []
        for name, table in ordered(self.tables.items()):
            size = len(table["label"])
            rows = np.random.default_rng(0).permutation(size) if reordered else np.arange(size)
            parts.append({c: values[rows] for c, values in table.items()} | {"set": [name] * size})
        data = {c: np.concatenate([part[c] for part in parts]) for c in ordered(parts[0])}
        options = {
            name: ordered(value) if isinstance(value, list) else value
            for name, value in ordered(self.options.items())
        }
        roles, score = dict(ordered(self.roles.items())), ordered(self.models)
        return rocreport.evaluate(
            data, split="set", role=roles, label="label", score=score, **options
        )

    def counts(self, dataset, model, rule, threshold):
        """A rule's "flagged of all" for the positives, the negatives, the alerts and all cases."""
        scores, label = self.tables[dataset][model], self.tables[dataset]["label"] == 1
        if threshold is None:
            flagged = np.full(len(label), rule == "flag_all")
        else:
            flagged = scores >= threshold if rule == "at_least" else scores <= threshold
        tp, fp = int(flagged[label].sum()), int(flagged[~label].sum())
        positives = int(label.sum())
        return (tp, positives), (fp, len(label) - positives), (tp, tp + fp), (tp + fp, len(label))
