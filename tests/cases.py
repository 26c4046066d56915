"""Small tables of predictions, and finding things in their records."""

import numpy as np
from hypothesis import strategies as st

import rocreport
from rocreport._stats.curves.tally import ClassScores, Tally

# Few values, so that ties are common; and awkward floats, so that printing thresholds is hard.
SCORE = st.one_of(
    st.integers(-3, 8).map(lambda tenths: tenths / 10),
    st.sampled_from([0.0, -0.0, 0.25, 0.25000000000000006, 0.61237, 0.61231, 5e-324, 1e308]),
    st.floats(-1e6, 1e6),
)
SCORES = st.lists(SCORE, min_size=1, max_size=12)
SHARE = st.fractions(0, 1, max_denominator=12)
ALPHA = st.fractions("1/8", 8, max_denominator=8)
NO_MODELS = ("label", "group", "n", "id", "split", "w", "patient")


def table(**models):
    """A mapping of columns from each model's (positives, negatives)."""
    positives, negatives = next(iter(models.values()))
    label = [1] * len(positives) + [0] * len(negatives)
    return {"label": label, **{name: np.r_[p, n] for name, (p, n) in models.items()}}


def record(data=None, **options):
    """The record of tables whose columns after `label` are models, unless `score` is given."""
    return report(data, **options).to_dict()


def report(data=None, **options):
    roles = ("train", "validation", "test", "population")
    if data is not None:
        options["test"] = data
    first = next(options[role] for role in roles if role in options)
    options.setdefault("score", [name for name in first if name not in NO_MODELS])
    # Some tables have the columns of several designs, of which a test asks for one.
    named = [options.get(role) for role in ("weight", "cluster", "count")]
    unused = [name for name in ("w", "weight", "patient") if name in first and name not in named]
    options.setdefault("ignore", [] if "previous" in options else unused)
    return rocreport.evaluate(label="label", **options)


def stacked(**datasets):
    """The options for one table that holds several datasets, each given as (role, table)."""
    tables = [t | {"split": [name] * len(t["label"])} for name, (_, t) in datasets.items()]
    data = {column: np.concatenate([t[column] for t in tables]) for column in tables[0]}
    return {
        "data": data,
        "split": "split",
        "role": {name: role for name, (role, _) in datasets.items()},
        "label": "label",
        "score": [name for name in data if name not in NO_MODELS],
    }


def caught(tp, positives=200):
    """A table on which the threshold 0.5 catches `tp` positives."""
    return table(m=([0.6] * tp + [0.2] * (positives - tp), [0.1] * 150 + [0.7] * 50))


def single(positives, negatives, **options):
    return record(table(m=(positives, negatives)), **options)


def binormal(seed, positives, negatives, **shifts):
    """Simulated, correlated scores. A shift is the positives' mean, or their mean and spread."""
    rng = np.random.default_rng(seed)
    label = np.arange(positives + negatives) < positives
    shared, data = rng.normal(size=len(label)), {"label": label}
    for name, shift in shifts.items():
        mean, spread = shift if isinstance(shift, tuple) else (shift, 1)
        noise = 0.6 * shared + 0.8 * rng.normal(size=len(label))
        data[name] = np.where(label, mean + spread * noise, noise)
    return data


def tally(positives, negatives):
    return Tally(*(ClassScores.of(np.array(side, float)) for side in (positives, negatives)))


def every(found, field, **where):
    where = {"subgroup": None} | where if field in ("results", "operating_points") else where
    return [entry for entry in found[field] if all(entry[k] == v for k, v in where.items())]


def one(found, field, **where):
    [entry] = every(found, field, **where)
    return entry


def codes(found):
    return {finding["code"] for finding in found["findings"]}


def fp_tp(point):
    return point["fp"], point["tp"]
