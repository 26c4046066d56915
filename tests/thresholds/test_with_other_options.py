"""Amounts and zones together with the other options: the page, `verify`, and any order."""

from pathlib import Path

import numpy as np
import pytest
from decision.tables import five_scores
from reports import read_record, write_csv
from thresholds.samples import (
    BY_AMOUNT,
    BY_ZONES,
    ROLES,
    report,
    rows_of,
    simulated,
    two_sets,
    used,
)

import rocreport

FEATURES = {"amount": BY_AMOUNT, "zones": BY_ZONES}
each_feature = pytest.mark.parametrize("feature", FEATURES.values(), ids=FEATURES)
SETS = two_sets(a=1.3, b=2)
DESIGN = {"weight": "w", "cluster": "patient", "prevalence": 0.1, "by": "group", "date": "day"}
DESIGN["period"] = "month"
DESIGNS = {
    "designed": SETS | DESIGN | {"champion": "a"},
    "census": {
        "population": SETS["test"],
        "count": "n",
        "lower_is_positive": "a",
        "audience": "clinical",
    },
}
#: The mean amounts of the two sets round to different powers of ten.
UNEVEN = two_sets(100)
UNEVEN["test"]["amount"] *= 10
ODD = {
    "uneven amounts": UNEVEN | BY_AMOUNT,
    "flagging none": two_sets(100, a=-1) | BY_AMOUNT | {"alpha": 1000},
    "crossed": two_sets(100) | {"zones": True, "min_tpr": 0.5, "max_fpr": 0.4},
    "no high zone": {"test": five_scores(), "zones": True, "min_tpr": 0.5, "max_fpr": 0.001},
    "replaced": SETS | BY_ZONES | {"champion": "a", "threshold": ["a=-0.5", "a=2"]},
}
PAGES = {f"{f}, {d}": FEATURES[f] | DESIGNS[d] for f in FEATURES for d in DESIGNS} | ODD


def decided(found):
    """The record without what names its inputs and options."""
    record = found.to_dict()
    return {key: record[key] for key in record.keys() - {"provenance", "settings"}}


def close(value):
    """The value, with its floats cut to the digits that the order of a sum cannot change."""
    if isinstance(value, dict):
        return {key: close(each) for key, each in value.items()}
    if isinstance(value, list):
        return [close(each) for each in value]
    return pytest.approx(value, rel=1e-9, abs=1e-12) if isinstance(value, float) else value


@pytest.mark.parametrize("options", PAGES.values(), ids=PAGES)
def test_the_page_gives_the_verdict_and_the_record_verifies(options, tmp_path):
    found = report(**options)
    found.save(tmp_path / "report.html", tmp_path / "report.json")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert ("You can deploy" in page) == (found.verdict == "pass")
    assert ("The three zones" in page) == bool(found.to_dict()["zones"])
    tables = {role: own for role, own in used(options).items() if role in ROLES}
    assert rocreport.verify(tmp_path / "report.json", **tables).ok


@each_feature
def test_a_config_file_gives_the_same_report_as_python_and_its_page_verifies(feature, cli):
    options = used(two_sets(100) | feature)
    for role in ("validation", "test"):
        write_csv(f"{role}.csv", {name: own.tolist() for name, own in options[role].items()})
    settings = feature | {"validation": "validation.csv", "test": "test.csv", "score": "a"}
    lines = (f"{key} = {value!r}".replace("True", "true") for key, value in settings.items())
    Path("run.toml").write_text("\n".join(lines))
    assert (
        cli("build", "--config", "run.toml", "-o", "report.html", "-o", "report.json").exit_code
        == 0
    )
    assert (
        read_record()["recommendations"]
        == rocreport.evaluate(**options).to_dict()["recommendations"]
    )
    assert cli("verify", "--strict", "report.html").exit_code == 0


@each_feature
@pytest.mark.parametrize("design", [{"weight": "w", "cluster": "patient"}, {"count": "n"}], ids=str)
def test_the_order_of_rows_options_and_files_changes_nothing(feature, design):
    sets, limits = two_sets(100, a=1.7, b=1.8), ["flagged <= 45%", "fpr <= 30%"]
    order = np.random.default_rng(0).permutation(300)
    shuffled = {role: rows_of(sets[role], order) for role in reversed(sets)}
    first = decided(report(**sets, **feature, **design, require=limits))
    second = decided(report(require=limits[::-1], **design, **feature, **shuffled))
    for record in (first, second):
        for rule in record["recommendations"]:
            rule["limits"].sort()
        record["checks"].sort(
            key=lambda c: (c["limit"], c["dataset"], str(c["subgroup"]), c["recommendation"])
        )
    assert second == close(first)


@each_feature
def test_scores_that_are_turned_round_give_the_same_rule(feature):
    sets = two_sets(100)
    turned = {role: own | {"a": -own["a"]} for role, own in sets.items()}
    plain, lower = report(**sets, **feature), report(**turned, **feature, lower_is_positive="a")
    for a, b in zip(plain.recommendations, lower.recommendations, strict=True):
        assert (b.rule, b.status) == ("at_most", a.status)
        assert (a.predict(sets["test"]["a"]) == b.predict(turned["test"]["a"])).all()
    assert lower.to_dict()["zones"] == plain.to_dict()["zones"]


def test_the_zones_of_scores_that_are_turned_round_are_worded_that_way():
    data = simulated(1)
    data["a"] = -data["a"]
    summary = report(test=data, lower_is_positive="a", threshold=[-2, 0], **BY_ZONES).summary()
    for zone in ("Clear (score > 0)", "Review (score ≤ 0 and > -2)", "Flag (score ≤ -2)"):
        assert zone in summary
