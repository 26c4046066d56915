"""A yearly review checks all that the last one did, or stops."""

import numpy as np
import pytest

import rocreport
from rocreport import RocReportError

COLUMNS = {"by": "region", "date": "opened", "grade": "band", "weight": "w", "cluster": "person"}
EVERYTHING = COLUMNS | {
    "threshold": {"pd": 0.15},
    "min_tpr": 0.6,
    "require": ["gini >= 0.3", "observed_expected <= 2 in each grade"],
    "watch": ["gini >= 0.9", "flagged <= 90% in each period"],
    "fail_on": "limit_crossed",
    "audience": "credit",
    "title": "Cards",
    "confidence": 0.9,
    "decimals": 3,
    "grid": "0.1,0.2,0.4",
    "margin": False,
    "seed": 3,
}


def book(year, *columns, worse=1, size=1500):
    rng = np.random.default_rng(year)
    pd = rng.beta(1, 5, size)
    table = {
        "label": rng.random(size) < worse * pd,
        "pd": pd,
        "new": np.clip(pd + rng.normal(size=size) / 300, 0, 1),
        "junk": rng.random(size),
        "region": rng.choice(["north", "south"], size),
        "opened": rng.choice([f"{year}-01-15", f"{year}-02-15"], size),
        "band": np.where(pd < 0.15, "A", "B"),
        "w": rng.choice([1, 2], size),
        "person": np.arange(size) // 2 + year * size,
    }
    return {name: table[name] for name in ("label", "pd", *columns)}


def saved(path, **options):
    rocreport.evaluate(**options).save(path)
    return path


@pytest.fixture(scope="module")
def last_year(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "2024.json"
    return saved(path, test=book(2024, *COLUMNS.values()), score="pd", **EVERYTHING)


def checked(report):
    own = (c for c in report.to_dict()["checks"] if c["metric"] != "psi")
    return {(c["limit"], c["level"], c["subgroup"] and c["subgroup"]["column"]) for c in own}


def test_no_check_or_setting_is_lost(last_year):
    before = rocreport.load(last_year)
    now = rocreport.evaluate(test=book(2025, *COLUMNS.values()), score="pd", previous=last_year)
    assert checked(now) >= checked(before)
    settings = [report.to_dict()["settings"] for report in (before, now)]
    assert {k for k in settings[0] if settings[0][k] != settings[1][k]} == {"previous", "defaults"}
    assert now.failed_gates()


@pytest.mark.parametrize(("option", "column"), COLUMNS.items())
def test_a_column_that_is_gone_stops_the_run_until_it_is_named(option, column, last_year):
    table = book(2025, *COLUMNS.values())
    table["renamed"] = table.pop(column)
    with pytest.raises(RocReportError, match=f"previous report used {option}='{column}'"):
        rocreport.evaluate(test=table, score="pd", previous=last_year)
    named = rocreport.evaluate(test=table, score="pd", previous=last_year, **{option: "renamed"})
    assert len(checked(named)) >= len(checked(rocreport.load(last_year)))


def test_the_audiences_limits_carry_over(tmp_path):
    path = saved(tmp_path / "a.json", test=book(2024), require="gini >= 0.3", audience="credit")
    report = rocreport.evaluate(test=book(2025, worse=3), previous=path)
    assert "limit_crossed" in report.to_dict()["verdict"]["reasons"]


def test_page_one_has_last_years_values_and_verdict_and_one_row_for_a_metric(last_year, tmp_path):
    now = rocreport.evaluate(test=book(2025, *COLUMNS.values()), score="pd", previous=last_year)
    now.save(tmp_path / "r.md")
    page = (tmp_path / "r.md").read_text()
    [gini] = (line for line in page.splitlines() if "at least 0.3; warn if under 0.9" in line)
    before = rocreport.load(last_year).table("measures")
    assert f"| {before['estimate'][before['metric'].index('gini')]:.3f} |" in gini
    assert "Warning" in gini
    assert "ended in a caution" in page


def test_the_reference_is_named_through_two_reviews(tmp_path):
    data = {"train": book(2022, "opened"), "test": book(2023, "opened")}
    first = saved(tmp_path / "a.json", **data, date="opened", watch="gini_drop <= 0.2")
    second = saved(tmp_path / "b.json", test=book(2024, "opened"), previous=first)
    rocreport.evaluate(test=book(2025, "opened"), previous=second).save(tmp_path / "r.md")
    origin = "the training set (15 January 2022 to 15 February 2022) of the review of"
    assert f"is measured from {origin}" in (tmp_path / "r.md").read_text().replace("\\", "")


def test_a_champion_carries_over_until_it_is_replaced(tmp_path):
    def next_year(challenger):
        gate = {"champion": "pd", "require": ["auc >= champion - 0.01", "auc >= 0.4"]}
        scores = {"score": ["pd", challenger], "threshold": 0.2}
        path = saved(tmp_path / "a.json", test=book(2024, challenger), **scores, **gate)
        report = rocreport.evaluate(test=book(2025, challenger), previous=path)
        return report, report.to_dict()["settings"]

    report, settings = next_year("junk")
    assert (settings["champion"], report.verdict) == ("pd", "fail")
    with pytest.raises(RocReportError, match="compared its champion, 'pd', with a challenger"):
        rocreport.evaluate(test=book(2025), previous=tmp_path / "a.json")
    report, settings = next_year("new")
    assert (settings["champion"], settings["require"]) == (None, ["auc >= 0.4"])
    assert "also required “auc >= champion - 0.01”" in report.summary()


def test_the_limits_of_several_config_files_add_up(tmp_path):
    house, own = tmp_path / "house.toml", tmp_path / "own.toml"
    house.write_text('require = "gini >= 0.3"\nwatch = ["ks >= 0.2"]\ntitle = "House"')
    own.write_text('require = ["brier <= 0.2"]\ntitle = "Cards"')
    settings = rocreport.evaluate(test=book(2024), config=[house, own]).to_dict()["settings"]
    assert settings["require"] == ["gini >= 0.3", "brier <= 0.2"]
    assert (settings["watch"], settings["title"]) == (["ks >= 0.2"], "Cards")


def test_the_rule_in_use_outlives_a_rejected_challenger(tmp_path):
    first = saved(tmp_path / "a.json", test=book(2023), threshold=0.15, min_tpr=0.6)
    gate = {"champion": "pd", "require": "auc >= champion - 0.01", "score": ["pd", "junk"]}
    second = saved(tmp_path / "b.json", test=book(2024, "junk"), previous=first, **gate)
    third = rocreport.evaluate(test=book(2025), previous=second, require="auc >= 0.6")
    assert (third.rule(min_tpr=0.6).model, third.rule().threshold) == ("pd", 0.15)


def test_page_one_names_groups_that_others_have_replaced(last_year):
    table = book(2025, *COLUMNS.values())
    report = rocreport.evaluate(test=table, score="pd", previous=last_year, by="band")
    assert "also had groups by “region”" in report.summary()
