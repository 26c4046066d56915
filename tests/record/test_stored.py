"""Opening a stored report: render, load and the schema."""

import json
import shlex
from pathlib import Path

import jsonschema
import pytest
from cases import binormal
from pypdf import PdfReader, PdfWriter
from reports import KINDS, change_record, read_record, snapshot

import rocreport


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_carries_the_whole_record(kind, original):
    assert rocreport.load(original / f"report.{kind}").to_dict() == read_record(
        original / "report.json"
    )


def test_render_gives_the_same_bytes_without_the_data(built, cli):
    Path("test.csv").unlink()
    Path("validation.csv").unlink()
    done = cli("render", "report.pdf", *(f"-oagain.{kind}" for kind in KINDS))
    assert (done.exit_code, done.stdout) == (0, "Wrote again.json, again.html, again.pdf.\n")
    for kind in KINDS:
        assert Path(f"again.{kind}").read_bytes() == Path(f"report.{kind}").read_bytes()


def test_a_new_title_changes_no_number_and_enters_the_command(built, cli):
    cli("render", "report.json", "--title", "Second look", "--paper", "letter", "-o", "again.json")
    before, after = read_record(), read_record("again.json")
    assert [key for key in before if before[key] != after[key]] == ["settings", "provenance"]
    added = shlex.split(
        after["provenance"]["command"].removeprefix(before["provenance"]["command"])
    )
    assert added == ["--title", "Second look", "--paper", "letter"]
    assert rocreport.verify("again.json").ok


def test_the_record_is_strict_json_that_fits_the_schema(cli):
    schema = json.loads(cli("schema").stdout)
    assert schema == rocreport.schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    table = binormal(0, 20, 20, a=2, b=-1) | {"site": ["x"] * 5 + ["y"] * 35}
    rocreport.evaluate(
        validation=table,
        population=table,
        score=["a", "b"],
        by="site",
        min_tpr=0.5,
        max_fpr=0,
        alpha=1,
        threshold=0,
        prevalence=0.1,
        grid="0",
    ).save("report.json")
    record = json.loads(Path("report.json").read_bytes(), parse_constant=pytest.fail)
    validator = jsonschema.Draft202012Validator(schema)
    assert list(validator.iter_errors(record | {"added_later": 1})) == []
    record["results"][0]["hull"][0]["tp"] = -1
    assert not validator.is_valid(record)


def test_unknown_fields_and_codes_are_accepted(built, cli):
    def extend(record):
        record["added_later"] = record["settings"]["colour"] = record["results"][0]["lift"] = [1]
        record["findings"].append({"code": "drift", "level": "warning", "text": "It drifts."})
        record["settings"]["fail_on"] = ["drift"]
        record["results"][0]["auc"] = {
            "value": record["results"][0]["auc"]["value"],
            "reason": "new",
        }

    change_record(extend)
    assert cli("render", "report.json", "-o", "again.html").exit_code == 0
    assert "It drifts.</li>" in Path("again.html").read_text("utf-8")
    assert rocreport.load("report.json").failed_gates()[0]["code"] == "drift"


def refusal(cli, *arguments):
    before = snapshot(".")
    done = cli(*arguments)
    assert (done.exit_code, done.stdout, snapshot(".")) == (2, "", before)
    return done.stderr


@pytest.mark.parametrize("command", ["render", "verify"])
def test_a_newer_format_is_refused_whatever_its_shape(command, cli):
    Path("new.json").write_text('{"format": 3, "results": "anything"}')
    assert "format 3, and this rocreport reads formats up to 2" in refusal(cli, command, "new.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no rocreport record"),
        (b"label,score\n1,0.5\n", "holds no rocreport record"),
        (b"\xff\xfe\x00\x01", "holds no rocreport record"),
        (b'{"name": "package"}', "no format number"),
        (b'{"format": 1}', "missing required field"),
        (b'{"format": "1"}', "is damaged"),
        (b'{"format": 0}', "no format 0"),
        (b'{"format": 1, "x": NaN}', "is damaged"),
        (b'{"format": 1, "x": "\xff"}', "is damaged"),
        (b'{"x": ' + b"[" * 100_000, "is damaged"),
        (b"%PDF-1.7\nnothing", "the PDF cannot be read"),
    ],
    ids=range(11),
)
def test_a_file_that_is_no_report_is_refused(content, message, cli):
    Path("file").write_bytes(content)
    assert message in refusal(cli, "render", "file")
    assert message in refusal(cli, "verify", "file")


@pytest.mark.parametrize("name", ["missing.json", "."])
def test_an_unreadable_report_is_refused(name, cli):
    assert f"Cannot read {name}" in refusal(cli, "render", name)


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_cut_short_is_refused(kind, built, cli):
    Path("half").write_bytes(Path(f"report.{kind}").read_bytes()[:20_000])
    assert "record" in refusal(cli, "render", "half", "-o", "again.html")


def test_a_page_with_no_record_or_with_two_is_refused(built, cli):
    printed = PdfWriter()
    printed.add_page(PdfReader("report.pdf").pages[0])
    printed.write("printed.pdf")
    assert "printed pages are working copies" in refusal(cli, "verify", "printed.pdf")
    Path("two.html").write_bytes(Path("report.html").read_bytes() * 2)
    assert "more than one" in refusal(cli, "verify", "two.html")


DAMAGE = {
    "a count": lambda r: r["operating_points"][0]["point"].update(tp=1),
    "a negative count": lambda r: r["datasets"][0].update(positives=-1),
    "a rule": lambda r: r["results"][0]["hull"][0].update(rule="at_least"),
    "a lost result": lambda r: r["results"].pop(),
    "a lost point": lambda r: r["operating_points"].remove(
        next(point for point in r["operating_points"] if point["for_aim"])
    ),
    "a lost ranking": lambda r: r["rankings"].pop(),
    "a lost curve": lambda r: r["results"][0].pop("curve"),
    "lost stops": lambda r: r["frontiers"][0].update(tpr_stops=[]),
    "a model's name": lambda r: r.update(models=["forest", "other"]),
    "a target": lambda r: r["settings"].update(min_tpr=["most"]),
    "the paper": lambda r: r["settings"].update(paper="a4; } body { display: none"),
    "the time": lambda r: r["provenance"].update(time="2024-13-01T00:00:00Z"),
    "a value beyond any range": lambda r: r["results"][0].update(hull_auc=1e308),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_record_is_refused(name, built, cli):
    change_record(DAMAGE[name])
    assert "report.json is damaged" in refusal(cli, "render", "report.json", "-o", "again.html")


def test_a_notebook_shows_the_page_in_a_frame(original):
    shown = rocreport.load(original / "report.json")._repr_html_()
    assert shown.startswith("<iframe") and shown.count("<") == 2
    assert "&lt;h1&gt;Classifier evaluation" in shown
