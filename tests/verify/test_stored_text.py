"""No text in a record reaches the page unchecked, but for what the user chose to write."""

import json
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path

from golden.setups import page_text
from reports import change_record, read_record, set_version

import rocreport
from rocreport._decision.findings import glyphs


def texts_in(value, path=()):
    """The path of every text in a record, as keys and indices."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(item, (*path, key))
    elif isinstance(value, str):
        yield path


def test_a_word_added_to_any_text_fails_or_never_reaches_the_page(inputs):
    rocreport.evaluate(test="validation.csv", score="forest", min_tpr=0.7).save("old.json")
    rocreport.evaluate(test="test.csv", previous="old.json", grid="0").save("report.json")
    assert rocreport.verify("report.json")
    paths = {tuple(k for k in p if isinstance(k, str)): p for p in texts_in(read_record())}
    shown = []
    for keys, path in paths.items():
        record = read_record()
        reduce(getitem, path[:-1], record)[path[-1]] += "Approved"
        Path("changed.json").write_text(json.dumps(record))
        with suppress(rocreport.RocReportError):
            if rocreport.verify("changed.json"):
                rocreport.load("changed.json").save("changed.html")
                page = page_text(Path("changed.html").read_text("utf-8"))
                shown += [keys] if "Approved" in page else []
    assert len(paths) > 50
    # The title is the user's own text, and a report is not signed.
    assert shown == [("settings", "title")]


def test_a_version_holds_no_message(built):
    change_record(lambda record: set_version(record, "scipy", "1.Approved_by_the_board"))
    assert rocreport.verify("report.json").differences


def test_a_made_up_finding_about_fonts_fails_on_a_page_made_from_it(built, monkeypatch):
    made_up = {"code": "missing_glyphs", "level": "warning", "text": "The board approved this."}
    change_record(lambda record: record["findings"].insert(0, record["findings"][0] | made_up))
    monkeypatch.setattr("rocreport._loading.with_glyphs_checked", lambda run: run)
    rocreport.load("report.json").save("forged.html")
    assert made_up["text"] in Path("forged.html").read_text("utf-8").partition("<script")[0]
    [difference] = rocreport.verify("forged.html").differences
    assert "The board approved this." in difference


def test_a_true_finding_about_fonts_is_verified_whatever_fonts_there_are(inputs, monkeypatch):
    monkeypatch.setattr(glyphs, "_lacking", lambda characters: characters)
    rocreport.evaluate(test="test.csv", score="forest", title="模型").save("report.json")
    assert "missing_glyphs" in Path("report.json").read_text("utf-8")
    monkeypatch.setattr(glyphs, "_lacking", lambda _: set())
    assert rocreport.verify("report.json")
    for field in {"text": "Approved."}, {"model": "Approved."}, {"undermines": True}:
        record = read_record()
        next(f for f in record["findings"] if f["code"] == "missing_glyphs").update(field)
        Path("changed.json").write_text(json.dumps(record))
        assert not rocreport.verify("changed.json")
