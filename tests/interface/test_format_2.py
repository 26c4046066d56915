"""A stored weighted report, of record format 2, which every later release must open."""

import json
from pathlib import Path

import jsonschema

import rocreport

FORMAT_2 = Path(__file__).parent / "format_2"
RECORD = json.loads((FORMAT_2 / "report.json").read_bytes())


def written(loaded, stored):
    """A loaded record without the fields that were added since it was stored."""
    if isinstance(stored, dict):
        return {key: written(loaded[key], value) for key, value in stored.items()}
    if isinstance(stored, list):
        return [written(*pair) for pair in zip(loaded, stored, strict=True)]
    return loaded


def test_it_loads_whole_and_fits_the_schema():
    loaded = rocreport.load(FORMAT_2 / "report.json").to_dict()
    assert loaded["format"] == 2
    assert written(loaded, RECORD) == RECORD
    jsonschema.validate(RECORD, rocreport.schema())


def test_it_renders_as_a_weighted_sample(cli, tmp_path):
    assert cli("render", FORMAT_2 / "report.json").exit_code == 0
    assert "<b>weighted</b> by “weight”" in (tmp_path / "report.html").read_text("utf-8")


def test_its_numbers_verify():
    assert rocreport.verify(FORMAT_2 / "report.json").differences == ()
