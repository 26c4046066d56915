"""A hash of each set-up's pages, which may change only together with the version.

`verify` makes a page again to check it. If a released version began to write another page, the
honest reports that users hold would fail. So `make golden` rewrites the hashes only if the version
is new, or if its heading in the changelog still says "(unreleased)".
"""

import hashlib
import json
import re
import sys
from pathlib import Path

import matplotlib
from golden.setups import SETUPS, pages_of

import rocreport

PINNED = Path(__file__).with_suffix(".json")
CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
ADVICE = (
    f"A page has changed, so earlier reports of {rocreport.__version__} would fail verify. If that "
    "version is released, raise VERSION first. Then run make golden."
)


def hash_of(name):
    """The hash of the pages for the screen and the PDF, with their styles, figures and record."""
    pages = "".join(pages_of(name))
    # Ten digits, as the last ones can differ between processors.
    pages = re.sub(r"\b\d+\.\d{9,}(e-?\d+)?", lambda number: f"{float(number[0]):.10g}", pages)
    return hashlib.sha256(pages.encode()).hexdigest()


def regenerate():
    version, pages = rocreport.__version__, {name: hash_of(name) for name in SETUPS}
    now = {"rocreport": version, "matplotlib": matplotlib.__version__, "pages": pages}
    before = json.loads(PINNED.read_bytes())
    is_released = f"## {version} (unreleased)" not in CHANGELOG.read_text("utf-8")
    # A page names its matplotlib, so with another one no hash can be compared.
    is_comparable = all(before[program] == now[program] for program in ("rocreport", "matplotlib"))
    changed = [name for name in pages if before["pages"].get(name, pages[name]) != pages[name]]
    if is_released and is_comparable and changed:
        sys.exit(f"{version} is released, and the pages of {changed} have changed. Raise VERSION.")
    PINNED.write_text(json.dumps(now, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    regenerate()
