"""Random set-ups: small, awkward, simulated data, and a combination of options for it.

    setup = Setup(seed)
    report = setup.report()  # or raises RocReportError
    other = setup.report(min_tpr=0.8, require=None)  # the same data, with other options

To add an option, write a method that returns it, and list that in `Setup.__init__`.
"""

import zlib
from contextlib import chdir
from copy import copy
from tempfile import TemporaryDirectory

import numpy as np
from sweep import choices

import rocreport


class Dice:
    """Random choices for one part of a set-up. A change to another part leaves them as they are."""

    def __init__(self, seed, part):
        self.rng = np.random.default_rng([seed, zlib.crc32(part.encode())])

    def chance(self, share):
        return self.rng.random() < share

    def pick(self, values):
        return values[self.rng.integers(len(values))]

    def several(self, values, count):
        return [values[i] for i in self.rng.permutation(len(values))[:count]]


class Setup:
    """One seed's `tables` by dataset name, each with its role in `roles`, and its `options`.

    With `awkward=False`, the options are the same, but the data is of a fair size and has no quirk.
    `quirks` names those that each table has. With `against_champion`, a limit may be against it.
    """

    def __init__(self, seed, awkward=True, against_champion=False):
        self.seed, self.awkward = seed, awkward
        dice = Dice(seed, "shape")
        self.models = ["a", "b", "c"][: dice.pick([1, 1, 2, 2, 3])]
        self.roles = {f"{role}{i}": role for i, role in enumerate(dice.pick(choices.ROLES))}
        self.lower = [model for model in self.models if dice.chance(0.12)]
        self.has_probabilities = not self.lower and dice.chance(0.8)
        self.has_previous = dice.chance(0.12)

        self.options = {"lower_is_positive": self.lower} if self.lower else {}
        # Each part sees the options of those before it.
        for part in (
            self._columns,
            self._aims,
            self._champion,
            self._limits,
            self._switches,
            *([self._yardstick] if against_champion else []),
        ):
            self.options |= part(Dice(seed, part.__name__))

        dice = Dice(seed, "data")
        self._positives = dice.pick(choices.POSITIVES if awkward else choices.FAIR_POSITIVES)
        self._shifts = {model: dice.pick([1, 2, 2, 3, 3, 4]) for model in self.models}
        self.quirks = {}
        self.tables = {name: self._table(name, year=2025) for name in self.roles}
        self._withhold_outcomes(Dice(seed, "outcomes"))
        self._last_year = self._table("last_year", year=2024) if self.has_previous else None

    def report(self, **changes):
        """The report. A keyword replaces that option, and None leaves it out."""
        options = {k: v for k, v in (self.options | changes).items() if v is not None}
        if not self.has_previous:
            return self._evaluate(options)
        with TemporaryDirectory() as folder, chdir(folder):
            self._previous_report().save("previous.json")
            return self._evaluate(options | {"previous": "previous.json"})

    def reordered(self):
        """The same set-up, with its datasets, rows, columns and options in another order."""

        def shuffled(table):
            rows = np.random.default_rng(0).permutation(len(table["a"]))
            return {name: [table[name][row] for row in rows] for name in reversed(table)}

        other = copy(self)
        other.models, other.roles = self.models[::-1], dict(reversed(self.roles.items()))
        other.tables = {name: shuffled(table) for name, table in self.tables.items()}
        other.options = {
            name: value[::-1] if isinstance(value, list) else value
            for name, value in reversed(self.options.items())
        }
        return other

    def counts(self, dataset, rule, weighted=False):
        """A rule's "flagged of all" for the positives, the negatives, the alerts and all cases."""
        flagged, label = self.flags(dataset, rule), np.array(self.tables[dataset]["label"])
        weights = np.array(self.tables[dataset]["stands_for"] if weighted else [1] * len(label))
        (tp, positives), (fp, negatives) = (
            (int(weights[flagged & (label == side)].sum()), int(weights[label == side].sum()))
            for side in (1, 0)
        )
        return (tp, positives), (fp, negatives), (tp, tp + fp), (tp + fp, positives + negatives)

    def flags(self, dataset, rule):
        """Which of a table's rows a recommendation of the record flags."""
        scores, threshold = self.tables[dataset][rule["model"]], rule["threshold"]
        if threshold is None:
            return np.full(len(scores), rule["rule"] == "flag_all")
        return scores >= threshold if rule["rule"] == "at_least" else scores <= threshold

    def __str__(self):
        sizes = {name: len(table["a"]) for name, table in self.tables.items()}
        previous = ", with a previous report" if self.has_previous else ""
        return (
            f"Seed {self.seed}: models {self.models}{previous}\n"
            f"  rows: {sizes}\n  quirks: {self.quirks}\n  options: {self.options}"
        )

    def _withhold_outcomes(self, dice):
        """Perhaps leave the last of several datasets with no label column, or with one class."""
        *others, name = self.roles
        if self.awkward and others and self.roles[name] != "train" and dice.chance(0.2):
            table, kept = self.tables[name], dice.pick([None, None, 0, 0, 1])
            if kept is None:
                del table["label"]
            else:
                table["label"] = [kept] * len(table["label"])
            self.quirks[name].append(f"only the class {kept}")

    def _evaluate(self, options):
        data = {}
        for name, role in self.roles.items():
            data.setdefault(role, {})[name] = self.tables[name]
        return rocreport.evaluate(**data, label="label", score=self.models, **options)

    def _previous_report(self):
        """Last year's report: the same columns, with this year's aims or a required TPR."""
        options = {k: v for k, v in self.options.items() if k not in ("choose_on", "champion")}
        options["require"] = [text for text in options.get("require", []) if "champion" not in text]
        if Dice(self.seed, "previous").chance(0.5):
            kept = (*choices.COLUMNS, "lower_is_positive")
            options = {k: v for k, v in options.items() if k in kept and k != "amount"}
            options |= {"min_tpr": 0.7}
        return rocreport.evaluate(test=self._last_year, label="label", score=self.models, **options)

    def _columns(self, dice):
        shares = {"date": 0.4, "by": 0.3, "grade": 0.2, "amount": 0.15}
        if "population" not in self.roles.values():
            shares |= {"weight": 0.15, "cluster": 0.12}
        options = {name: choices.COLUMNS[name] for name in shares if dice.chance(shares[name])}
        if "date" in options and dice.chance(0.6):
            options["period"] = dice.pick(["week", "month", "month", "quarter", "year"])
        return options

    def _aims(self, dice):
        if "amount" not in self.options and dice.chance(0.15):
            return self._zones(dice)
        kinds = dice.several(list(choices.TARGETS), dice.pick([0, 0, 1, 1, 1, 1, 2, 2, 3]))
        options = {k: dice.several(choices.TARGETS[k], dice.pick([1, 1, 1, 2])) for k in kinds}
        if "amount" in self.options:
            options["alpha"] = dice.pick([5, 50, 500])
        if dice.chance(0.1):
            options["youden"] = True
        if dice.chance(0.3):
            options["threshold"] = self.thresholds(dice, dice.pick([1, 1, 2]))
        return options

    def _zones(self, dice):
        kinds = ["min_tpr", dice.pick(["max_fpr", "min_precision", "max_flagged"])]
        options = {"zones": True} | {kind: dice.pick(choices.TARGETS[kind]) for kind in kinds}
        return options | ({"threshold": self.thresholds(dice, 2)} if dice.chance(0.4) else {})

    def thresholds(self, dice, count):
        model = dice.pick(self.models)
        values = choices.RISK_THRESHOLDS if self.has_probabilities else choices.THRESHOLDS
        sign = -1 if model in self.lower else 1
        return [f"{model}={sign * value}" for value in dice.several(values, count)]

    def _champion(self, dice):
        has_aim = any(kind in self.options for kind in (*choices.TARGETS, "youden"))
        if len(self.models) == 1 or not has_aim or dice.chance(0.7):
            return {}
        given = [text.partition("=")[0] for text in self.options.get("threshold", [])]
        return {"champion": dice.pick(given or self.models)}

    def _yardstick(self, dice):
        """Limits against the champion, beside the others."""
        if "champion" not in self.options or dice.chance(0.5):
            return {}
        limits = ["auc >= champion - 0.02", "tpr >= champion - 5%", "fpr <= champion + 5%"]
        return {"require": [*self.options.get("require", []), *dice.several(limits, 2)]}

    def _limits(self, dice):
        """Limits that the other options allow, so that few set-ups are refused."""
        has = self.options.keys()
        has_rule = bool(has & {*choices.TARGETS, "youden", "threshold"})
        if not has_rule and len(self.models) > 1:
            return {}
        has_reference = "date" in has or self.has_previous or len(set(self.roles.values())) > 1
        allowed = [
            *choices.MODEL_LIMITS,
            *(choices.PROBABILITY_LIMITS if self.has_probabilities else []),
            *(choices.DRIFT_LIMITS if has_reference else []),
            *(choices.RULE_LIMITS * 2 if has_rule else []),
            *(choices.GAP_LIMITS * 2 if has_rule and "by" in has else []),
            *(choices.AMOUNT_LIMITS * 4 if "amount" in has else []),
        ]
        slices = [kind for option, kind in choices.SLICES.items() if option in has]

        def limit():
            start, bounds = dice.pick(allowed)
            can_slice = slices and (start, bounds) not in choices.GAP_LIMITS
            each = f" in each {dice.pick(slices)}" if can_slice and dice.chance(0.5) else ""
            return f"{start} {dice.pick(bounds)}{each}"

        counts = {"require": dice.pick([0, 0, 1, 1, 2, 3]), "watch": dice.pick([0, 0, 0, 1, 2])}
        return {level: [limit() for _ in range(n)] for level, n in counts.items() if n}

    def _switches(self, dice):
        held_out = [name for name, role in self.roles.items() if role != "train"]
        # Each is an option, its values, and the share of the set-ups that have it.
        # A new one goes last, which leaves the others as they are in every seed.
        switches = [
            ("prevalence", [0.02, 0.3], 0.15),
            ("audience", ["clinical", "credit"], 0.3),
            ("brief", [True], 0.15),
            ("choose_on", held_out or list(self.roles), 0.08),
            ("confidence", [0.8, 0.99], 0.1),
            ("margin", [False], 0.15),
        ]
        if "date" in self.options:
            switches.append(("outcomes_until", ["2025-01-15", "2025-02-15", "2025-03-31"], 0.25))
        return {name: dice.pick(values) for name, values, share in switches if dice.chance(share)}

    def _quirks(self, name, dice):
        quirks = [quirk for quirk in choices.SCORE_QUIRKS if dice.chance(0.06)]
        for option, possible in choices.COLUMN_QUIRKS.items():
            quirks += [quirk for quirk in possible if option in self.options and dice.chance(0.2)]
        # Only data that is judged may wait for its outcomes.
        if "date" in self.options and self.roles.get(name) == "test" and dice.chance(0.2):
            quirks.append(choices.unlabelled_period)
        return quirks

    def _table(self, name, year):
        dice = Dice(self.seed, name)
        rng, size = dice.rng, self._positives * dice.pick([2, 3, 6])
        label = rng.permutation(size) < self._positives
        drift, decimals = dice.pick([0, 0, 0, -0.7, 0.7]), dice.pick([1, 2, 3])
        rows = {
            "label": label,
            "scores": {
                model: rng.normal(size=size) + shift * label + drift
                for model, shift in self._shifts.items()
            },
            "month": rng.integers(1, dice.pick([2, 4, 6]), size, endpoint=True),
            "region": rng.choice(["north", "south"], size),
            "amount": rng.lognormal(4, 1, size).round(2),
            "is_labelled": np.full(size, True),
        }
        quirks = self._quirks(name, dice) if self.awkward else []
        for quirk in quirks:
            quirk(rows, dice)
        self.quirks[name] = [quirk.__name__ for quirk in quirks]

        labels = zip(label.astype(int).tolist(), rows["is_labelled"], strict=True)
        table = {"label": [value if is_known else None for value, is_known in labels]}
        for model, scores in rows["scores"].items():
            if self.has_probabilities:
                scores = 1 / (1 + np.exp(2 - 1.5 * scores))
            table[model] = (-scores if model in self.lower else scores).round(decimals)
        columns = {
            "date": [f"{year}-{m:02}-{dice.pick([10, 20])}" for m in rows["month"]],
            "by": rows["region"],
            "grade": np.array(list("ABCD"))[np.digitize(rows["scores"]["a"], [0, 1, 2.5])],
            "amount": rows["amount"],
            "weight": rng.choice([1, 2, 5], size),
            "cluster": [f"{name}-{row // 2}" for row in rng.permutation(size)],
        }
        return table | {choices.COLUMNS[k]: v for k, v in columns.items() if k in self.options}
