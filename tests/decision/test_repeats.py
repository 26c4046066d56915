"""Cases that are counted again, within a dataset or from the previous report, give no pass."""

import numpy as np
import pytest
from cases import binormal, codes, report

FEW = binormal(0, 25, 600, m=2)
ASKED = {"threshold": 0.5, "min_tpr": 0.6}


def rows(table, chosen):
    return {name: column[chosen] for name, column in table.items()}


def repeated(table, times):
    return rows(table, np.repeat(np.arange(len(times)), times))


def joined(*tables):
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


@pytest.mark.parametrize(
    "times",
    [np.where(FEW["label"], 24, 1), np.random.default_rng(0).integers(10, 30, 625)],
    ids=["oversampled", "joined"],
)
def test_repeated_rows_give_a_caution_as_rows_or_as_counts(times):
    for found in (
        report(repeated(FEW, times), **ASKED),
        report(FEW | {"n": times}, count="n", **ASKED),
    ):
        assert found.to_dict()["verdict"] == {"result": "caution", "reasons": ["rows_repeated"]}
        assert "have only 25 different scores" in found.summary().splitlines()[0]


def test_oversampled_negatives_are_found_too():
    table = binormal(0, 600, 25, m=2)
    found = report(repeated(table, np.where(table["label"], 1, 24)), **ASKED)
    assert "The 600 negatives of the test set have only 25" in found.summary()


def test_repeats_that_are_declared_or_only_trained_on_raise_nothing():
    times = np.where(FEW["label"], 24, 1)
    declared = report(repeated(FEW | {"patient": np.arange(625)}, times), cluster="patient")
    trained = report(train=repeated(FEW, times), test=binormal(1, 300, 600, m=2))
    assert "rows_repeated" not in [*codes(declared.to_dict()), *codes(trained.to_dict())]


@pytest.mark.parametrize("decimals", [0, 1, 2, 3])
def test_scores_that_tie_by_rounding_are_no_repeats(decimals):
    table = binormal(decimals, 1000, 5000, m=2)
    assert report(table | {"m": table["m"].round(decimals)}, **ASKED).verdict == "pass"


CHOSE, TESTED, NEW = (binormal(seed, 300, 900, m=2) for seed in (1, 2, 3))


@pytest.mark.parametrize(
    ("data", "status", "reasons"),
    [
        (NEW, "confirmed", []),
        (joined(rows(TESTED, slice(None, None, 10)), NEW), "confirmed", []),
        (rows(TESTED, slice(1, None)), "confirmed", ["cases_overlap"]),
        (joined(TESTED, rows(NEW, slice(None, None, 10))), "confirmed", ["cases_overlap"]),
        (
            joined(CHOSE, rows(NEW, slice(None, None, 4))),
            "unconfirmed",
            ["cases_overlap", "rule_unconfirmed"],
        ),
    ],
    ids=["new", "mostly new", "one row fewer", "cumulative", "cumulative from the choosing data"],
)
def test_the_previous_data_is_known_again_with_rows_added_or_removed(
    data, status, reasons, tmp_path
):
    report(validation=CHOSE, test=TESTED, min_tpr=0.9).save(path := tmp_path / "previous.json")
    record = report(data, previous=path, min_tpr=0.8).to_dict()
    assert record["recommendations"][0]["status"] == status
    assert record["verdict"]["reasons"] == reasons
