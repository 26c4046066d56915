"""Verifying a report that names another release: its hashes, counts and AUCs, and nothing else."""

import json
import shlex
import shutil
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from reports import change_record, columns, read_record, replace_in, set_version, write_csv

import rocreport
from rocreport import _verify

STORED = Path(__file__).parents[1] / "interface/release_1_1"
COUNTS = {"tp", "fp", "fn", "tn", "weighted_tp", "weighted_fp"}
SIZES = {"positives", "negatives", "weighted_positives", "weighted_negatives"}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_a_file_that_an_earlier_release_read_as_windows_1252_is_read_so_again(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "windows_1252")
    assert rocreport.verify("r.json").differences == ()


def numbers_in(value, path=()):
    """The path of every number in a record, as keys and indices."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(item, (*path, key))
    elif isinstance(value, int | float):
        yield path


def is_count_or_auc(path):
    keys = [key for key in path if isinstance(key, str)]
    if "projection" in keys or keys[0] in ("previous", "baselines"):
        return False
    return keys[-1] in COUNTS | SIZES or keys[-2:] == ["auc", "value"]


def assert_every_count_is_checked(name):
    """The report passes, and once every count and AUC is changed, each change is named."""
    assert rocreport.verify(name).differences == ()
    record, changed = read_record(name), set()
    for path in filter(is_count_or_auc, [*numbers_in(record)]):
        reduce(getitem, path[:-1], record)[path[-1]] += 1e-6 if path[-1] == "value" else 1
        changed.add("".join(f".{k}" if isinstance(k, str) else f"[{k}]" for k in path)[1:])
    Path(name).write_text(json.dumps(record))
    assert {text.split()[0] for text in rocreport.verify(name).differences} == changed
    return " ".join(changed)


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("*.json")))
def test_every_count_and_auc_of_a_stored_report_is_checked(name, stored):
    assert "auc.value" in assert_every_count_is_checked(name)


@pytest.mark.parametrize(
    ("arguments", "covered"),
    [
        ("--lower-is-positive forest --min-tpr 0.8", "reversed_rules"),
        ("--lower-is-positive risk --score risk --decimals 1 --audience credit", "bands"),
        ("--count n --by site --decimals 0 --min-tpr 0.8", "mixture"),
        ("--score risk --weight n --by site --min-tpr 0.8", "reversed_rules[0].point.weighted"),
        ("--youden --max-fpr 0.2 --min-precision 0.5", "further_stops"),
        ("--score tied --alpha 1", "tied_with"),
    ],
)
def test_every_count_is_checked_however_the_scores_are_read(arguments, covered, cli):
    table = columns(0)
    # The site "c" has positives alone.
    sites = ["abc"[row % (3 if label else 2)] for row, label in enumerate(table["label"])]
    table |= {"n": [1, 2, 3, 4] * 25, "site": sites, "risk": [-x for x in table["forest"]]}
    # The middle score has ten cases of each class, so flagging it leaves the cost as it is.
    seen = [table["label"][:row].count(label) for row, label in enumerate(table["label"])]
    table["tied"] = [1 if n < 10 else 2 * y for n, y in zip(seen, table["label"], strict=True)]
    write_csv("test.csv", table)
    scores = [] if "--score" in arguments else ["--score", "forest", "--score", "boosted"]
    scores += [] if " n " in arguments else ["--ignore", "n"]
    done = cli("build", "test=test.csv", "-o", "report.json", *scores, *shlex.split(arguments))
    assert done.exit_code == 0, done.stderr
    change_record(lambda record: set_version(record, "rocreport", "0.1"))
    assert covered in assert_every_count_is_checked("report.json")


CHANGES = {
    "grid[1].tp is": lambda r: r["results"][0]["grid"][1].update(threshold=0.9),
    "grid[1].fp is": lambda r: r["results"][0]["grid"][1].update(rule="at_most"),
    "grid[1].rule is": lambda r: r["results"][0]["grid"][1].update(rule="flag_all"),
    "the inputs have none": lambda r: r["results"][-1]["subgroup"].update(value="east"),
    "models has 1": lambda r: r["models"].pop(),
    "datasets has 2": lambda r: r["datasets"].pop(),
}


@pytest.mark.parametrize("named", CHANGES)
def test_a_changed_rule_or_name_is_caught(named, stored):
    change_record(CHANGES[named], "three_datasets.json")
    assert any(named in text for text in rocreport.verify("three_datasets.json").differences)


def test_changed_bytes_fail_even_where_no_count_moves(stored):
    replace_in("later.csv", "la00", "la99")
    replace_in("three_datasets.json", "Simulated", "Real")
    data, previous = rocreport.verify("previous.json").differences
    assert data.startswith("the bytes of later.csv")
    assert previous.startswith("the bytes of the previous report")


def test_nothing_is_evaluated_or_decided_again_and_the_output_says_so(stored, monkeypatch):
    for name in ("run_of", "reopened", "values_of"):
        monkeypatch.delattr(_verify, name)
    change_record(lambda r: r["recommendations"][0].update(status="confirmed"), "previous.json")
    assert str(rocreport.verify("previous.json")).splitlines() == [
        "Matches: the SHA-256 of later.csv.",
        "Matches: each dataset's P and N, the counts at every stored threshold, and every AUC, "
        "recomputed from the inputs: counts exactly, the rest within 1e-09.",
        "Matches: the SHA-256 of three_datasets.json.",
        "Not checked: the choice of thresholds, the statuses, the findings and all other numbers: "
        f"the report was made with rocreport 1.1.0 (here {rocreport.__version__}). To check them, "
        "run verify with the version that made it.",
        "Partly verified. Left out: the choice of thresholds, the statuses, the findings and all "
        "other numbers.",
    ]
