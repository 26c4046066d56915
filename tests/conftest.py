from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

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
