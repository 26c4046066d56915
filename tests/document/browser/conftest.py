import os
import shutil
from pathlib import Path

import checkers
import matplotlib
import pytest
from cases import binormal
from playwright.sync_api import sync_playwright

import rocreport

LONG_NAME = "gradient_boosting_depth_12_learning_rate_0.05_all_features_v2"


@pytest.fixture(scope="module")
def playwright():
    checkers.chromium()
    # Playwright runs an event loop until it stops, so it must not outlive these tests.
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(request, playwright, tmp_path_factory):
    """Chromium; if asked for, on a machine whose only font is DejaVu Sans."""
    environment = dict(os.environ)
    if getattr(request, "param", None) == "DejaVu alone":
        folder = tmp_path_factory.mktemp("fonts")
        for font in Path(matplotlib.get_data_path()).glob("fonts/ttf/DejaVuSans[-.]*"):
            shutil.copy(font, folder)
        places = f"<dir>{folder}</dir><cachedir>{folder}</cachedir>"
        (folder / "fonts.conf").write_text(f"<fontconfig>{places}</fontconfig>")
        environment["FONTCONFIG_FILE"] = str(folder / "fonts.conf")
    return playwright.chromium.launch(executable_path=checkers.chromium(), env=environment)


@pytest.fixture(scope="session")
def fraud(examples, tmp_path_factory):
    """The main example's page, which has every usual section."""
    path = tmp_path_factory.mktemp("fraud") / "report.html"
    rocreport.evaluate(config=examples / "fraud/rocreport.toml").save(path)
    return path


@pytest.fixture(scope="session")
def awkward_tables():
    """Crossing curves under awkward names. The last model flags low scores."""
    shifts = {"</script><b>&": (2.2, 2), LONG_NAME: (1.3, 0.6), "{{ 7*7 }} 模型甲": -1.4}
    return {
        "validation": binormal(0, 70, 130, **shifts),
        "population": binormal(1, 90, 1100, **shifts),
    }


@pytest.fixture(scope="session")
def awkward(awkward_tables, examples, tmp_path_factory):
    """Their page, in a house style."""
    path = tmp_path_factory.mktemp("awkward") / "report.html"
    (path.parent / "style").mkdir()
    (path.parent / "style/style.css").write_text("h1 { background: url({{ asset('logo.svg') }}) }")
    shutil.copy(examples / "house_style/templates/logo.svg", path.parent / "style")
    _, *models = awkward_tables["validation"]
    rocreport.evaluate(
        **awkward_tables,
        score=models,
        lower_is_positive=models[-1],
        min_tpr="0.875",
        threshold=0.5,
        grid="0",
        title=LONG_NAME,
        templates=path.parent / "style",
    ).save(path)
    return path


@pytest.fixture
def visit(browser):
    """Open a report. Any request for something else, and any message or error, fails the test."""
    pages, trouble = [], []

    def open_page(path, width=1366, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
        pages.append(page)
        page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
