"""Jobs and files that are too large are refused before the work starts."""

import gzip
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from cases import binormal, stacked
from reports import write_csv

import rocreport
from rocreport import _pipeline
from rocreport._inputs.formats import packed


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(_pipeline, "study_of", lambda *_: pytest.fail("the work was started"))


def wide(datasets):
    table = binormal(0, 50, 50, **{f"m{index}": 1 for index in range(24)})
    table["group"] = np.arange(100) % 50
    return stacked(**{f"set{index}": ("test", table) for index in range(datasets)})


def test_limits_that_hold_alone_are_refused_together(no_work):
    targets = [n / 21 for n in range(1, 21)]
    with pytest.raises(rocreport.RocReportError, match=r"is 345,600, and the limit is 50,000"):
        rocreport.evaluate(**wide(12), by="group", min_tpr=targets)
    with pytest.raises(rocreport.RocReportError, match="shorter grid="):
        rocreport.evaluate(**wide(2), by="group", grid="0:1:0.001")


def test_a_pdf_of_hundreds_of_pages_is_refused(no_work, cli):
    write_csv("rows.csv", binormal(0, 50, 50, **{f"p_{name}": 1 for name in "abcdefghijklmn"}))
    done = cli("build", "test=rows.csv", "--grid", "0:1:0.001", "-o", "report.pdf")
    assert (done.exit_code, "pages; the limit is 200" in done.stderr) == (2, True)


def test_save_refuses_those_pages_too(tmp_path):
    table = binormal(0, 20, 20, **{f"p_{name}": 1 for name in "abcdefghijklmn"})
    made = rocreport.evaluate(test=table, grid="0:1:0.001", threshold=0)
    with pytest.raises(rocreport.RocReportError, match="add brief=True"):
        made.save(tmp_path / "report.docx")


def refusal(path):
    with pytest.raises(rocreport.RocReportError) as raised:
        rocreport.evaluate(test=path)
    return str(raised.value)


def write_gzip(path, head, filler, gigabytes):
    """Members may follow one another, so one small member is written many times."""
    path.write_bytes(gzip.compress(head) + gzip.compress(filler * 10**7) * (100 * gigabytes))
    return path


@pytest.mark.parametrize("head", [b"", b"label,score\n1,0.5\n0,"])
def test_one_line_of_20_gigabytes(head, tmp_path):
    assert "a row of over 2 MB" in refusal(write_gzip(tmp_path / "a.csv.gz", head, b"1", 20))


def test_one_long_line_that_is_not_packed(tmp_path):
    (tmp_path / "a.csv").write_text("label,score\n1," + "1" * 3_000_000)
    assert "a row of over 2 MB" in refusal(tmp_path / "a.csv")


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(packed, "_ALWAYS", 5_000_000)


@pytest.mark.parametrize(("head", "filler"), [(b'[{"label": "', b"a"), (b"label,score", b"\n")])
def test_json_and_short_lines_have_a_limit_too(head, filler, low_limit, tmp_path):
    assert "unpacks to over" in refusal(write_gzip(tmp_path / "a.gz", head, filler, 1))


def test_arrays(low_limit, tmp_path):
    np.savez_compressed(tmp_path / "a.npz", label=np.zeros(10**6), score=np.zeros(10**6))
    assert "unpacks to over" in refusal(tmp_path / "a.npz")


def workbook(path, rows, **cells):
    book = openpyxl.Workbook()
    for row in [("label", "score", "note"), *rows]:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)
    return path


def test_a_workbook_with_one_cell_far_away(tmp_path):
    assert "stray cells" in refusal(workbook(tmp_path / "a.xlsx", [(1, 0.5)], XFD1048576=1))


def test_a_workbook_that_repeats_one_long_text(low_limit, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["x" * 30_000] * 400)
    assert "unpacks to over" in refusal(tmp_path / "a.xlsx")


def test_a_workbook_with_a_vast_part(low_limit, tmp_path):
    path = workbook(tmp_path / "a.xlsx", [(1, 0.5)])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 10**7)
    assert "unpacks to over" in refusal(path)


def test_a_stored_page_of_endless_openings(tmp_path):
    (tmp_path / "a.html").write_text(
        '<script type="application/json" id="rocreport-record">' * 10**5
    )
    with pytest.raises(rocreport.RocReportError, match="damaged"):
        rocreport.load(tmp_path / "a.html")
