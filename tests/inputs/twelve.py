"""The twelve cases that the sample files hold, and short ways to read a table and check it."""

import shlex
from pathlib import Path

import pytest

import rocreport
from rocreport._inputs.read import read_data
from rocreport._inputs.sources import Source
from rocreport._options.parse import parse

SAMPLES = Path(__file__).parent / "samples"
LABELS = [1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0]
SCORES = [0.9, 0.7, 0.8, 0.55, 0.6, 0.3, 0.55, 0.2, 0.4, 0.2, 0.1, 0.00005]
CASES = list(zip(LABELS, SCORES, strict=True))
AUC = 30.5 / 35


def text(header="label,score", row="{y},{p}", **columns):
    """The cases as lines. `row` may use y, p, q (1 - p), i (the row's index) and `columns`."""
    lines = [
        row.format(y=y, p=p, q=round(1 - p, 5), i=i, **{k: v[i] for k, v in columns.items()})
        for i, (y, p) in enumerate(CASES)
    ]
    return "\n".join([header, *lines] if header else lines) + "\n"


def read(data=None, **options):
    if data is not None and "split" not in options:
        options.setdefault("dataset", "test")
    return rocreport.evaluate(data, **options).to_dict()


def scores_of(data):
    """The one model's scores of the positives and of the negatives, to the last bit."""
    [dataset] = read_data([Source(data, "test")], parse({})).datasets
    [classes] = dataset.models.values()
    return [cases.scores.tolist() for cases in classes]


def refusal(data=None, **options):
    """The message, as the command line words it."""
    with pytest.raises(rocreport.RocReportError) as caught:
        read(data, **options)
    return caught.value.with_flags


def commands(message):
    """The arguments of each command that a stop offers."""
    lines = (shlex.split(line) for line in message.splitlines() if line.startswith("  rocreport "))
    return [words[1:] for words in lines]


def assert_says(message, *parts):
    assert [part for part in parts if part not in message] == [], message


def assert_twelve(record, models=("score",), dropped=0, exact=True):
    """The record is of the twelve cases; with `exact`, on the scale of their scores."""
    assert record["models"] == list(models)
    for dataset in record["datasets"]:
        assert (dataset["positives"], dataset["negatives"], dataset["dropped"]) == (5, 7, dropped)
    for result in record["results"]:
        if result["subgroup"] is None:
            assert result["auc"]["value"] == pytest.approx(AUC, abs=1e-15)
            if exact:
                assert [p["threshold"] for p in result["hull"]] == [None, 0.8, 0.4, None]


def codes(record):
    return [finding["code"] for finding in record["findings"]]
