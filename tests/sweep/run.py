"""Run random set-ups. Each must be refused with a RocReportError, or give every output.

make sweep
PYTHONPATH=tests python tests/sweep/run.py --runs 500 --first 0 --draw-every 10
"""

import argparse
import sys
import traceback
import warnings
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sweep.setups import Setup

import rocreport

QUICK_FORMATS = ["json", "md", "xlsx"]
#: These need the figures, which take most of the time.
DRAWN_FORMATS = ["html", "docx", "pdf"]


def run(seed, *, draw):
    """Whether the set-up gave a report. Any exception but a refusal leaves, with the set-up."""
    setup = Setup(seed, against_champion=True)
    try:
        try:
            report = setup.report()
        except rocreport.RocReportError:
            return False
        _use_in_python(report)
        with TemporaryDirectory() as folder:
            _write_and_reload(report, Path(folder), draw)
    except Exception as error:
        error.add_note(str(setup))
        raise
    return True


def _use_in_python(report):
    assert report.summary()
    assert report.metrics()
    for name in report.table_names:
        assert len({len(column) for column in report.table(name).values()}) == 1, name
    with suppress(rocreport.RocReportError):
        assert report.rule() in report.recommendations


def _write_and_reload(report, folder, draw):
    files = [folder / f"report.{kind}" for kind in QUICK_FORMATS + (DRAWN_FORMATS if draw else [])]
    report.save(*files, figures=folder / "figures" if draw else None)
    if draw:
        files += [folder / "figures" / f"{name}.png" for name in report.plot_names]
    assert all(file.stat().st_size for file in files)
    record = report.to_dict()
    loaded = rocreport.load(folder / "report.json", brief=record["settings"]["brief"])
    assert loaded.to_dict() == record
    assert loaded.summary() == report.summary()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument(
        "--draw-every",
        type=int,
        default=10,
        metavar="N",
        help="every Nth seed also writes HTML, Word, PDF and the figures; 0 for none",
    )
    given = parser.parse_args()
    # As in the tests, a warning of arithmetic, such as a division by zero, is a failure.
    warnings.simplefilter("error", RuntimeWarning)

    reports, failures = 0, defaultdict(list)
    for seed in range(given.first, given.first + given.runs):
        try:
            reports += run(seed, draw=given.draw_every > 0 and seed % given.draw_every == 0)
        except Exception as error:
            traceback.print_exc()
            last = traceback.extract_tb(error.__traceback__)[-1]
            failures[f"{type(error).__name__} at {last.filename}:{last.lineno}"].append(seed)
    failed = sum(map(len, failures.values()))
    print(f"{reports} reports, {given.runs - reports - failed} refusals, {failed} failures.")
    for place, seeds in failures.items():
        print(f"{place}, with the seeds {seeds}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
