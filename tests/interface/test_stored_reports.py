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
    "release_2_0/margin.json",
    "release_2_0/joint.json",
    "release_2_0/default_criteria.json",
    "release_2_0/limits.json",
    "release_2_0/searched_zones.json",
    "release_2_0/given_zones.json",
    "release_2_0/amount.json",
    "release_2_0/champion.json",
    "release_2_0/previous.json",
]
PAGES = [
    f"{name}.{kind}"
    for name in (
        "format_1/report",
        "release_1_1/three_datasets",
        "release_1_1/weighted",
        "release_2_0/limits",
    )
    for kind in ("html", "pdf")
]
STATUSES = {
    "confirmed": "Confirmed",
    "assured": "Assured",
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


def is_of_this_release(name):
    versions = stored_record(name)["provenance"]["versions"]
    return {"name": "rocreport", "version": rocreport.__version__} in versions


def lasting_counts(record, subgroups):
    """What every release must find alike in the same data, whichever rules it goes on to choose."""
    counts = {(d["name"], "size"): (d["positives"], d["negatives"]) for d in record["datasets"]}
    for result in record["results"]:
        if result["subgroup"] in subgroups:
            where = result["dataset"], result["model"], str(result["subgroup"])
            counts[*where, "auc"] = round(result["auc"]["value"] or 0, 10)
            counts[*where, "grid"] = result["grid"]
            counts[*where, "hull"] = result["hull"]
    for given in record["operating_points"]:
        if given["criterion"] == "threshold" and given["subgroup"] in subgroups:
            where = given["measured_on"], given["model"], str(given["subgroup"])
            counts[*where, given["target"]] = given["point"]
    return counts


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
    return re.search(pattern, page.replace("\N{NO-BREAK SPACE}", " ")) is not None


def labels_of(stored):
    """The verdict and the statuses that a stored report's page shows."""
    rules = stored.get("recommendations", [])
    if not stored.get("verdict"):
        return [STATUSES[rule["status"]] for rule in rules]
    # A report that has a verdict shows no status for a rule of which nothing was asked.
    asked = [rule for rule in rules if not rule["is_default"] and rule["status"] != "untested"]
    result = stored["verdict"]["result"]
    verdict = [] if result == "none" else [result.capitalize()]
    return verdict + [STATUSES[rule["status"]] for rule in asked]


def rendered(cli, name):
    """The HTML page that this release makes of a stored report, without its embedded record."""
    done = cli("render", HERE / name, "-o", "page.html")
    assert done.exit_code == 0, done.stderr
    page = html.unescape(Path("page.html").read_text("utf-8").partition("<script")[0])
    return re.sub(r'<span class="whole">(.*?)</span>', r"\1", page)


@pytest.mark.parametrize("name", RECORDS + PAGES)
def test_it_loads_with_every_stored_field(name):
    stored = stored_record(name)
    assert without_later_fields(rocreport.load(HERE / name).to_dict(), stored) == stored


@pytest.mark.parametrize("name", RECORDS)
def test_it_fits_the_schema(name):
    jsonschema.Draft202012Validator(rocreport.schema()).validate(stored_record(name))


@pytest.mark.parametrize("name", RECORDS)
def test_it_renders_with_its_own_findings_statuses_verdict_and_hashes(name, cli):
    stored, page = stored_record(name), rendered(cli, name)
    # The finding that a review fails is shown as the verdict, without its first sentence.
    findings = [f["text"].removeprefix("The review fails. ") for f in stored["findings"]]
    assert [text for text in findings if not is_shown(text, page)] == []
    due = [f">{label}" for label in labels_of(stored)]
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
    ignore = [*stored["settings"].get("ignore", ()), *(text.split("'")[1] for text in warned)]
    fresh = rocreport.evaluate(config=config, ignore=ignore).to_dict()
    # With --previous, the subgroups of that report are now measured too.
    subgroups = [result["subgroup"] for result in stored["results"]]
    assert lasting_counts(fresh, subgroups) == lasting_counts(stored, subgroups)


@pytest.mark.parametrize("name", RECORDS + PAGES)
def test_it_verifies_in_part_unless_this_release_made_it(name):
    found = rocreport.verify(HERE / name)
    assert found.differences == ()
    if is_of_this_release(name):
        assert found
        return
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
