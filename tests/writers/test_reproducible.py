"""What the files hold: the same bytes each time, their sources, and nothing private."""

import hashlib
import re
from datetime import UTC, datetime
from pathlib import Path

import checkers
import pytest
from pypdf import PdfReader
from reports import BUILD, EPOCH, KINDS, outputs, process, read_record, write_inputs

import rocreport


def test_another_process_folder_and_time_zone_give_the_same_bytes(original, tmp_path):
    write_inputs(tmp_path)
    (tmp_path / "matplotlibrc").write_text("lines.linewidth: 9\nsvg.fonttype: path\n")
    environment = {
        "SOURCE_DATE_EPOCH": EPOCH,
        "PYTHONHASHSEED": "2",
        "TZ": "NZST-12",
        "LC_ALL": "C",
    }
    process(*BUILD, *outputs(*reversed(KINDS)), cwd=tmp_path, **environment)
    for name in (f"report.{kind}" for kind in KINDS):
        assert (tmp_path / name).read_bytes() == (original / name).read_bytes(), name


def test_the_record_and_the_pdf_name_the_inputs_versions_time_and_command(original):
    made = read_record(original / "report.json")["provenance"]
    hashes = [
        hashlib.sha256((original / i["path"]).read_bytes()).hexdigest() for i in made["inputs"]
    ]
    assert [source["sha256"] for source in made["inputs"]] == hashes
    assert made["time"] == "2023-11-14T22:13:20Z"
    assert made["command"] == " ".join(["rocreport", *BUILD])
    assert {"name": "rocreport", "version": rocreport.__version__} in made["versions"]
    text = checkers.pdftotext(original / "report.pdf")
    assert all(part in text for part in (*hashes, made["time"], made["command"]))


def test_without_an_epoch_the_time_is_the_present(inputs, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    before = datetime.now(UTC).replace(microsecond=0)
    time = rocreport.evaluate(test="test.csv").to_dict()["provenance"]["time"]
    assert before <= datetime.fromisoformat(time) <= datetime.now(UTC)


@pytest.mark.parametrize("epoch", ["yesterday", "1.5", "9" * 30])
def test_a_bad_epoch_is_refused(epoch, inputs, cli, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
    done = cli(*BUILD)
    assert (done.exit_code, "SOURCE_DATE_EPOCH must be" in done.stderr) == (2, True)


@pytest.mark.parametrize(("epoch", "code"), [("", 0), ("yesterday", 2)])
def test_the_epoch_is_checked_before_scipy_is_imported(epoch, code, inputs):
    done = process("build", "test=test.csv", "-o", "r.json", SOURCE_DATE_EPOCH=epoch)
    assert (done.returncode, "SOURCE_DATE_EPOCH must be" in done.stderr) == (code, code == 2)


def test_no_output_holds_an_id_another_column_user_name_or_untyped_path(original):
    pdf = PdfReader(original / "report.pdf")
    texts = [
        (original / "report.json").read_text("utf-8"),
        (original / "report.html").read_text("utf-8"),
        checkers.pdftotext(original / "report.pdf"),
        repr(pdf.metadata),
        pdf.xmp_metadata.stream.get_data().decode(),
    ]
    paths = [original, Path(rocreport.__file__).parent]
    for text in texts:
        assert not re.search("PATIENT|CONFIDENTIAL|USERNAME", text)
        assert not any(str(path) in text for path in paths)


def test_the_column_that_matches_cases_stays_out_too(inputs):
    record = rocreport.evaluate(test="test.csv", id="case_id").to_dict()
    assert record["settings"]["id"] == "case_id"
    assert "PATIENT" not in repr(record)
