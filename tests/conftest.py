import compileall
import gc
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from reports import BUILD, EPOCH, KINDS, outputs, process, write_inputs

import rocreport
from rocreport._inputs.formats import files, sql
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


def pytest_configure(config):
    """Prepare for the workers, and for the many processes that tests start."""
    # The workers use every core already, so OpenBLAS's threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not hasattr(config, "workerinput"):
        # Under PYTHONDONTWRITEBYTECODE, each process would compile the package again.
        compileall.compile_dir(Path(rocreport.__file__).parent, quiet=2)


def pytest_collection_finish():
    """Keep the garbage collector from going through all the modules and tests again and again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def one_database():
    """Starting DuckDB takes longer than reading a small file, so files share one database here.

    Each still gets a connection of its own. Tests that start a process use the real `connect`.
    """
    with sql.connect() as database, pytest.MonkeyPatch.context() as patch:
        # A test may rewrite a file too soon for its date to change.
        database.execute("SET enable_external_file_cache = false")
        patch.setattr(files, "connect", database.cursor)
        yield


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
