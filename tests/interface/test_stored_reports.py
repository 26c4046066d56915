"""Reports that earlier releases made from simulated data, which every later release must open.

Each JSON file has its config file and inputs beside it. None of them is ever made again.
"""

import html
import json
import re
from pathlib import Path

import jsonschema
import pytest

import rocreport

HERE = Path(__file__).parent
RECORDS = [
    "format_1/report.json",
    "format_2/report.json",
    "release_1_1/three_datasets.json",
    "release_1_1/weighted.json",
    "release_1_1/champion.json",
    "release_1_1/previous.json",
    "release_1_1/lone_test.json",
    "release_1_1/shown_thresholds.json",
]
PAGES = [
    f"{name}.{kind}"
    for name in ("format_1/report", "release_1_1/three_datasets", "release_1_1/weighted")
    for kind in ("html", "pdf")
]
STATUSES = {
    "confirmed": "Confirmed",
    "unconfirmed": "Not confirmed",
    "rejected": "Rejected",
    "untested": "Not tested",
}
#: A stored finding has the general terms, for which a page may show its audience's.
AUDIENCE_TERMS = {
    "TPR": "sensitivity",
    "positives": "bads",
    "negatives": "goods",
    "threshold": "cut-off",
}


def stored_record(name):
    return json.loads((HERE / name).with_suffix(".json").read_bytes())


def without_later_fields(loaded, stored):
    """A loaded record without the fields that were added since it was stored."""
    if isinstance(stored, dict):
        return {key: without_later_fields(loaded[key], value) for key, value in stored.items()}
    if isinstance(stored, list):
        return [without_later_fields(*pair) for pair in zip(loaded, stored, strict=True)]
    return loaded


def is_shown(text, page):
    pattern = re.escape(text)
    for general, special in AUDIENCE_TERMS.items():
        pattern = pattern.replace(general, f"(?:{general}|{special})")
    return re.search(pattern, page) is not None


def rendered(cli, name):
    """The HTML page that this release makes of a stored report, without its embedded record."""
    done = cli("render", HERE / name, "-o", "page.html")
    assert done.exit_code == 0, done.stderr
    return html.unescape(Path("page.html").read_text("utf-8").partition("<script")[0])


@pytest.mark.parametrize("name", RECORDS + PAGES)
def test_it_loads_with_every_stored_field(name):
    stored = stored_record(name)
    assert without_later_fields(rocreport.load(HERE / name).to_dict(), stored) == stored


@pytest.mark.parametrize("name", RECORDS)
def test_it_fits_the_schema(name):
    jsonschema.validate(stored_record(name), rocreport.schema())


@pytest.mark.parametrize("name", RECORDS)
def test_it_renders_with_its_own_findings_statuses_and_hashes(name, cli):
    stored, page = stored_record(name), rendered(cli, name)
    assert [f["text"] for f in stored["findings"] if not is_shown(f["text"], page)] == []
    due = [f">{STATUSES[advice['status']]}<" for advice in stored.get("recommendations", ())]
    due += [source["sha256"] for source in stored["provenance"]["inputs"]]
    assert [text for text in due if text not in page] == []
    assert ("<b>weighted</b> by “weight”" in page) == (stored["format"] == 2)


@pytest.mark.parametrize("name", RECORDS)
def test_its_config_file_gives_the_same_counts(name):
    path = HERE / name
    config = (
        path.with_name("rocreport.toml") if path.stem == "report" else path.with_suffix(".toml")
    )
    stored = stored_record(name)
    # A column that was only warned of now stops the run, and ignoring it is the upgrade step.
    warned = [f["text"] for f in stored["findings"] if f["code"] == "column_ignored"]
    ignore = [text.split("'")[1] for text in warned]
    fresh = rocreport.evaluate(config=config, ignore=ignore).to_dict()
    # With --previous, the subgroups of that report are now measured too.
    subgroups = [p["subgroup"] for p in stored["operating_points"]]
    assert [p["point"] for p in fresh["operating_points"] if p["subgroup"] in subgroups] == [
        p["point"] for p in stored["operating_points"]
    ]


@pytest.mark.parametrize("name", RECORDS + PAGES)
def test_it_verifies_in_part(name):
    found = rocreport.verify(HERE / name)
    assert found.differences == ()
    assert str(found).splitlines()[-1].startswith("Partly verified.")
    assert ("the visible text" in found.left_out) == (name in PAGES)
    assert not found


def test_verify_says_how_to_check_its_page(cli):
    assert "run verify with that version" in cli("verify", HERE / "format_1/report.pdf").stdout


def test_verify_catches_a_changed_label(tmp_path):
    rows = (HERE / "format_1/predictions.csv").read_bytes()
    (tmp_path / "changed.csv").write_bytes(rows.replace(b"sick", b"well", 1))
    found = rocreport.verify(HERE / "format_1/report.pdf", tmp_path / "changed.csv")
    assert any(text.startswith("datasets[0].positives") for text in found.differences)
