"""A page never changes while the version stays the same."""

import json
from contextlib import suppress

import matplotlib
import pytest
from golden import released_pages
from golden.setups import EACH_SETUP, SETUPS

import rocreport


@pytest.mark.parametrize("name", EACH_SETUP)
def test_no_change_makes_an_honest_page_fail(name):
    pinned = json.loads(released_pages.PINNED.read_bytes())
    assert pinned["rocreport"] == rocreport.__version__, "The version is new: run make golden."
    if pinned["matplotlib"] != matplotlib.__version__:
        pytest.skip(f"the pages were pinned with matplotlib {pinned['matplotlib']}")
    assert released_pages.hash_of(name) == pinned["pages"].get(name), released_pages.ADVICE


@pytest.mark.parametrize(
    ("pinned_version", "mark", "kept"),
    [
        (rocreport.__version__, "", "old"),
        (rocreport.__version__, " (unreleased)", "new"),
        ("0.1", "", "new"),
    ],
)
def test_the_pages_of_a_released_version_cannot_be_pinned_again(
    pinned_version, mark, kept, tmp_path, monkeypatch
):
    pinned, changelog = tmp_path / "pages.json", tmp_path / "CHANGELOG.md"
    versions = {"rocreport": pinned_version, "matplotlib": matplotlib.__version__}
    pinned.write_text(json.dumps(versions | {"pages": dict.fromkeys(SETUPS, "old")}))
    changelog.write_text(f"## {rocreport.__version__}{mark}\n")
    monkeypatch.setattr(released_pages, "PINNED", pinned)
    monkeypatch.setattr(released_pages, "CHANGELOG", changelog)
    monkeypatch.setattr(released_pages, "hash_of", lambda _: "new")
    with suppress(SystemExit):
        released_pages.regenerate()
    assert set(json.loads(pinned.read_bytes())["pages"].values()) == {kept}
