"""The tidy tables, as CSV files and in Excel."""

import re
from urllib.parse import unquote

import numpy as np
import openpyxl
import pytest
from cases import binormal, report, table

from rocreport._stats.metrics.registry import METRICS


def risks(seed):
    made = binormal(seed, 150, 200, a=1.5, b=1)
    made |= {model: 1 / (1 + np.exp(-made[model])) for model in "ab"}
    return made | {"group": np.resize(["x", "y"], 350)}


@pytest.mark.parametrize("audience", ["clinical", "credit"])
def test_a_number_that_the_prevalence_changes_is_marked_projected(audience):
    options = {"validation": risks(0), "test": risks(1), "threshold": 0.5, "by": "group"}
    low, high = (
        report(**options, audience=audience, prevalence=p, grid="0.3,0.6") for p in (0.02, 0.2)
    )
    changed = set()
    for name in {*low.table_names} - {"findings"}:
        one, other = low.table(name), high.table(name)
        for column, values in one.items():
            stem = re.sub("_(se|low|high)$", "", column)
            bases = one.get(f"{stem}_basis", ["sample"] * len(values))
            for row, (a, b) in enumerate(zip(values, other[column], strict=True)):
                if isinstance(a, float) and a != pytest.approx(b):
                    assert column.startswith("projected_") or bases[row] == "projected", (
                        name,
                        column,
                    )
                    changed.add(one["metric"][row] if name == "measures" else column)
    measures = low.table("measures")
    marks = zip(measures["metric"], measures["estimate"], measures["estimate_basis"], strict=True)
    projected = {metric for metric, value, basis in marks if value and basis == "projected"}
    assert {"precision", "brier"} <= projected == changed & {*METRICS} & {*measures["metric"]}


def test_a_verdict_has_both_precisions_and_says_which_is_which():
    options = {"validation": risks(0), "test": risks(1), "alpha": 0.05}
    row = {k: v[0] for k, v in report(**options, prevalence=0.02).table("verdicts").items()}
    assert row["precision"] == pytest.approx(row["tp"] / (row["tp"] + row["fp"]))
    hits, alarms = 0.02 * row["tpr"], 0.98 * row["fpr"]
    assert row["projected_precision"] == pytest.approx(hits / (hits + alarms))
    bases = [row[f"{name}_basis"] for name in ("counts", "precision", "cost")]
    assert bases == ["sample", "sample", "projected"]
    assert not [name for name in report(**options).table("verdicts") if "basis" in name]


def test_each_download_has_rows_and_its_link_says_what_it_holds(tmp_path):
    made = report(binormal(0, 20, 20, m=1), grid="0")
    made.save(tmp_path / "r.html")
    link = r'<a download="(\w+).csv" href="(.*?)">(.*?)</a> <small>\(\w+.csv, (\d+) row'
    links = re.findall(link, (tmp_path / "r.html").read_text("utf-8"))
    assert "comparisons" in {*made.table_names} - {name for name, *_ in links}
    assert len(links) > 4
    for _, address, words, rows in links:
        assert unquote(address).count("\n") - 1 == int(rows) > 0
        assert len(words.split()) > 2


def test_excel_keeps_every_threshold_exact(tmp_path):
    scores = [0.1 + 0.2, 0.3, 0.25, 1 / 3, 1e-320]
    report(table(m=(scores, [0.0, 0.3])), threshold=scores, grid="0").save(tmp_path / "r.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "r.xlsx")["operating_points"]
    [cells] = (cells for head, *cells in sheet.iter_cols(values_only=True) if head == "threshold")
    assert {"0.30000000000000004", 0.3, 0.25, "0.3333333333333333", "1e-320"} <= {*cells}


@pytest.mark.parametrize("title", ["x" * 40_000, "😀" * 20_000], ids=["letters", "emoji"])
def test_a_cell_that_excel_cannot_hold_says_that_it_is_cut(title, tmp_path):
    report(binormal(0, 20, 20, m=1), title=title, grid="0").save(tmp_path / "r.xlsx")
    text = openpyxl.load_workbook(tmp_path / "r.xlsx")["about"]["B1"].value
    assert text.startswith(f"[Cut to fit a cell. The report's JSON has all {len(title):,} ")
    assert len(text.encode("utf-16-le")) <= 2 * 32_767
