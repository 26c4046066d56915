"""What rocreport says of each set-up, as text that a reviewer can read.

After a deliberate change, run `make golden` and review the difference.
"""

import re
from pathlib import Path

from golden.digest import digest
from golden.setups import SETUPS, page_text, pages_of, report_of

EXPECTED = Path(__file__).parent / "expected"
#: Sections that hardly differ between reports. One set-up pins them, and the others leave them out.
_ROUTINE = (
    "Reading this page",
    "Explore",
    "Caveats and sign-off",
    "Confusion tables over the grid",
    "Terminology",
    "Methods",
    "Get the numbers",
)
_PINNED_WHOLE = "validation_and_test"


def views(name):
    """A set-up's decision, page and terminal summary, by the name of the file that holds each."""
    report, (screen, _) = report_of(name), pages_of(name)
    page = page_text(screen)
    return {
        f"{name}.decision.txt": digest(report.to_dict()),
        f"{name}.page.txt": page if name == _PINNED_WHOLE else _without_routine(page),
        f"{name}.summary.txt": report.summary() + "\n",
    }


def _without_routine(page):
    sections = re.split(r"(?m)^(?=## )", page)
    return "".join(text for text in sections if not text.partition("\n")[0].endswith(_ROUTINE))


if __name__ == "__main__":
    for setup in SETUPS:
        for file, text in views(setup).items():
            (EXPECTED / file).write_text(text, "utf-8")
