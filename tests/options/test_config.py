"""Config files."""

from pathlib import Path

import pytest
from reports import read_record

import rocreport

CONFIG = """
validation = "../validation.csv"
data = ["test=../test.csv"]
min-tpr = [0.80, 0.12345678901234567890]
alpha = 2
score = { trees = "forest" }
title = "From the file"
output = "out.json"
quiet = true
"""


@pytest.fixture
def config(inputs):
    Path("review").mkdir()
    Path("review/r.toml").write_text(CONFIG)
    return "review/r.toml"


def test_paths_are_relative_to_the_config_and_decimals_stay_exact(config, cli):
    done = cli("build", "--config", config)
    assert (done.exit_code, done.output) == (0, "")
    record = read_record("review/out.json")
    assert record["settings"]["min_tpr"] == ["0.80", "0.12345678901234567890"]
    assert record["models"] == ["trees"]
    paths = {source["path"] for source in record["provenance"]["inputs"]}
    assert paths == {"review/../validation.csv", "review/../test.csv"}
    assert rocreport.evaluate(config=config).to_dict()["results"] == record["results"]


def test_a_flag_replaces_its_key_and_leaves_the_others(config, cli):
    cli("build", "--config", config, "--min-tpr", "0.5", "--title", "Typed", "-o", "typed.json")
    settings = read_record("typed.json")["settings"]
    assert (settings["min_tpr"], settings["title"], settings["alpha"]) == (["0.5"], "Typed", ["2"])
    assert not Path("review/out.json").exists()


def test_typed_data_replaces_all_the_data_of_the_config(config, cli):
    cli("build", "--config", config, "train=test.csv")
    assert [dataset["name"] for dataset in read_record("review/out.json")["datasets"]] == ["train"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("min_trp = 0.9", "unknown key, 'min_trp'. Did you mean 'min_tpr'?"),
        ("[zzz]\nalpha = 1", "unknown key, 'zzz'. The keys are"),
        ('config = "r.toml"', "unknown key, 'config'"),
        ("min_tpr = 0.9\nmin-tpr = 0.8", "sets min_tpr twice"),
        ("title = unquoted", "not valid TOML"),
        ("x = " + "[" * 5000, "not valid TOML"),
        ("test = 3", "takes a path in quotes"),
        ('output = "a\\u0000.html"', "takes a path in quotes"),
        ('figures = ["a", "b"]', "takes a path in quotes"),
        ('quiet = "yes"', "true or false"),
        ('title = ["a", "b"]', "takes one name or number"),
        ("min_tpr = 95", "For 95%, write 0.95"),
        ("alpha = nan", "takes numbers"),
        ("", "No data was given"),
        (None, "Cannot read the config file r.toml"),
    ],
    ids=range(15),
)
def test_a_bad_config_is_refused(text, message, cli):
    if text is not None:
        Path("r.toml").write_text(text)
    done = cli("build", "--config", "r.toml")
    assert done.exit_code == 2
    assert message in done.stderr
