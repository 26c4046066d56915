import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from reports import BUILD, EPOCH, KINDS, outputs, process, write_inputs

from rocreport.cli import commands

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run the command line in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(commands, words, input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """A folder with two inputs and their report in every format. Tests leave it as it is."""
    folder = tmp_path_factory.mktemp("original")
    write_inputs(folder)
    environment = {"SOURCE_DATE_EPOCH": EPOCH, "PYTHONHASHSEED": "1"}
    environment |= dict.fromkeys(("USER", "LOGNAME"), "USERNAME")
    done = process(*BUILD, *outputs(*KINDS), cwd=folder, **environment)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def built(original, tmp_path, monkeypatch):
    """A copy of `original`, as the current folder."""
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    """The current folder, with the two inputs and no report."""
    write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path
