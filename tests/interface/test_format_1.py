"""A stored report of record format 1, which every later release must open, render and verify."""

import html
import json

import jsonschema
import pytest
from interface.pinned import FORMAT_1

import rocreport
from rocreport._evaluation import provenance
from rocreport._writers import html as document

KINDS = ("json", "html", "pdf")
RECORD = json.loads((FORMAT_1 / "report.json").read_bytes())


@pytest.fixture
def later_release(monkeypatch):
    for module in (provenance, document):
        monkeypatch.setattr(module, "VERSION", "999.0.0")


@pytest.mark.parametrize("kind", KINDS)
def test_it_loads(kind):
    record = rocreport.load(FORMAT_1 / f"report.{kind}").to_dict()
    assert record == rocreport.load(FORMAT_1 / "report.json").to_dict()
    assert (record["format"], record["models"]) == (1, ["forest", "linear"])


def test_it_fits_the_schema():
    jsonschema.validate(RECORD, rocreport.schema())


def test_it_renders_with_its_own_findings_and_hashes(cli, tmp_path):
    assert cli("render", FORMAT_1 / "report.pdf").exit_code == 0
    page = html.unescape((tmp_path / "report.html").read_text("utf-8").partition("<script")[0])
    assert all(finding["text"] in page for finding in RECORD["findings"])
    assert RECORD["provenance"]["inputs"][0]["sha256"] in page


@pytest.mark.parametrize("kind", KINDS)
def test_a_later_release_verifies_its_numbers_and_says_what_it_skipped(kind, later_release):
    found = rocreport.verify(FORMAT_1 / f"report.{kind}")
    assert found.differences == ()
    assert found.checked[-1].startswith("every other number")
    assert ("the visible text" in found.not_checked[-1]) == (kind != "json")


def test_a_later_release_catches_a_changed_label(later_release, tmp_path):
    rows = (FORMAT_1 / "predictions.csv").read_bytes()
    (tmp_path / "changed.csv").write_bytes(rows.replace(b"sick", b"well", 1))
    found = rocreport.verify(FORMAT_1 / "report.pdf", tmp_path / "changed.csv")
    assert any(text.startswith("datasets[0].positives") for text in found.differences)


def test_its_config_gives_the_same_counts():
    points = rocreport.evaluate(config=FORMAT_1 / "rocreport.toml").to_dict()["operating_points"]
    assert [p["point"] for p in points] == [p["point"] for p in RECORD["operating_points"]]


def test_no_change_makes_an_honest_page_fail():
    advice = (
        "Reports of this version no longer verify. Raise VERSION; or, if it has not been released, "
        "run python tests/interface/pinned.py"
    )
    assert rocreport.verify(FORMAT_1 / "report.html").differences == (), advice


def test_it_verifies_in_part_and_says_how_to_check_its_page(cli):
    done = cli("verify", FORMAT_1 / "report.pdf")
    assert (done.exit_code, "run verify with that version" in done.stdout) == (0, True)
    assert done.stdout.splitlines()[-1].startswith("Partly verified.")
