"""A run destroys nothing of the user's, and a report gives away no more than it must."""

import base64
import io
import json
import re
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cases import binormal, report
from fontTools.ttLib import TTFont
from reports import BUILD, SMALL, process, snapshot

import rocreport
from rocreport import _fonts


@pytest.mark.parametrize("kind", ["xlsx", "json"])
def test_a_forgotten_output_name_replaces_no_predictions(kind, inputs, cli):
    table = pd.read_csv("test.csv")
    for name in ("a", "b"):
        table.to_excel(f"{name}.xlsx") if kind == "xlsx" else table.to_json(
            f"{name}.json", orient="records"
        )
    before = snapshot(inputs)
    done = cli("build", "--dataset", "test", "-o", f"a.{kind}", f"b.{kind}")
    assert (done.exit_code, snapshot(inputs)) == (2, before)
    assert "that rocreport did not write" in done.stderr


@pytest.mark.parametrize("name", ["r.xlsx", "r.json"])
def test_an_empty_file_and_our_own_are_replaced(name, inputs, cli):
    Path(name).touch()
    assert [cli(*SMALL, "-o", name).exit_code for _ in range(2)] == [0, 0]


def test_no_single_amount_follows_from_the_curve_or_the_explorer():
    amounts = np.random.default_rng(0).lognormal(4, 1, 3150).round(2)
    found = report(
        binormal(0, 150, 3000, m=2) | {"amount": amounts}, score="m", amount="amount", alpha=5
    )
    record = found.to_dict()
    curve, [rule] = record["results"][0]["curve"], record["operating_points"]
    steps = {
        tp: s for tp, s in zip(curve["tp"], curve["amount_caught"], strict=True) if s is not None
    }
    assert min(np.diff([*steps])) >= 5 and len(steps) > 20
    assert steps[rule["point"]["tp"]] == pytest.approx(rule["amount_caught"]["value"])
    for stop in record["frontiers"][0]["alpha_stops"]:
        assert stop["amount_caught"] == np.interp(stop["point"]["tp"], [*steps], [*steps.values()])
    assert found.plot_names and found._document.figures["cost-1"].svg()


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="this system has no SIGHUP")
def test_a_closed_terminal_leaves_no_copy_of_the_input(inputs):
    hang_up = (
        "import os, signal, rocreport._inputs.read as read\n"
        "read.build_dataset = lambda *_: os.kill(os.getpid(), signal.SIGHUP)"
    )
    (scratch := inputs / "scratch").mkdir()
    done = process(*BUILD, "-o", "r.json", first=hang_up, TMPDIR=str(scratch))
    assert (done.returncode, [*scratch.iterdir()]) == (130, [])


@pytest.mark.parametrize(
    ("start", "recorded"), [("elsewhere", "test.csv"), (".", "alice/test.csv")]
)
def test_an_absolute_config_records_none_of_the_user_s_folders(
    start, recorded, inputs, cli, monkeypatch
):
    for folder in ("alice", "elsewhere"):
        (inputs / folder).mkdir()
    Path("test.csv").rename("alice/test.csv")
    assert (
        cli("build", "test=validation.csv", "--min-tpr", "0.5", "-o", "alice/last.json").exit_code
        == 0
    )
    Path("alice/review.toml").write_text(
        'test = "test.csv"\nprevious = "last.json"\noutput = "r.json"'
    )
    monkeypatch.chdir(inputs / start)
    assert cli("build", "--config", inputs / "alice/review.toml").exit_code == 0
    text = (inputs / "alice/r.json").read_text("utf-8")
    assert (
        str(inputs) not in text and json.loads(text)["provenance"]["inputs"][0]["path"] == recorded
    )
    assert rocreport.verify(inputs / "alice/r.json")


def test_an_embedded_font_keeps_its_licence_whatever_font_tools_would_drop(monkeypatch):
    from fontTools import subset

    start = subset.Options.__init__
    monkeypatch.setattr(
        subset.Options, "__init__", lambda self, **given: start(self, name_IDs=[1], **given)
    )
    rule = _fonts.embedded.__wrapped__(_fonts.REGULAR, frozenset("a"))
    font = TTFont(io.BytesIO(base64.b64decode(re.search(r"base64,([\w+/=]+)", rule)[1])))
    assert "Open Font License" in font["name"].getDebugName(13)
