"""On Linux the command line draws its figures in a second process, and nothing shows it."""

import sys
from pathlib import Path

import pytest
from reports import EPOCH, SMALL, process

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a second process")

#: Says at exit whether the first process drew, and whether it left a process behind.
WATCHED = """
import atexit, os, signal, sys
os.sched_getaffinity = lambda _: set(range({cores}))
first = os.getpid()
@atexit.register
def tell():
    if os.getpid() == first:
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            print("drew" if "matplotlib" in sys.modules else "did not draw", "and left no process")
"""
HERE, ELSEWHERE = "drew and left no process\n", "did not draw and left no process\n"


def run(*arguments, cores=2, first="", **environment):
    first = WATCHED.format(cores=cores) + first
    return process(*arguments, "--quiet", first=first, SOURCE_DATE_EPOCH=EPOCH, **environment)


@pytest.mark.parametrize("options", [[], ["--brief"]], ids=["full", "brief"])
def test_two_cores_give_the_bytes_of_one(options, inputs):
    assert run(*SMALL, *options, "-o", "one.html", cores=1).stdout == HERE
    done = run(*SMALL, *options, "-o", "two.html")
    assert (done.returncode, done.stdout, done.stderr) == (0, ELSEWHERE, "")
    assert Path("two.html").read_bytes() == Path("one.html").read_bytes()


@pytest.mark.parametrize("kinds", [("html", "pdf"), ("pdf", "html")], ids="-".join)
def test_render_draws_there_too(kinds, built):
    outputs = [word for kind in kinds for word in ("-o", f"again.{kind}")]
    assert run("render", "report.json", *outputs).stdout == ELSEWHERE
    for kind in kinds:
        assert Path(f"again.{kind}").read_bytes() == Path(f"report.{kind}").read_bytes()


@pytest.mark.parametrize(
    "trouble",
    [
        "def refuse(): raise BlockingIOError\nos.fork = refuse",
        "os.register_at_fork(after_in_child=lambda: signal.raise_signal(signal.SIGKILL))",
        "os.register_at_fork(after_in_child=lambda: sys.modules.update(matplotlib=None))",
    ],
    ids=["refused", "killed", "failed"],
)
def test_without_the_second_process_the_first_one_draws(trouble, built):
    done = run("render", "report.json", "-o", "again.html", first=trouble)
    assert (done.returncode, done.stdout, done.stderr) == (0, HERE, "")
    assert Path("again.html").read_bytes() == Path("report.html").read_bytes()


def test_a_caller_may_ignore_the_ends_of_its_children(inputs):
    done = run(*SMALL, first="signal.signal(signal.SIGCHLD, signal.SIG_IGN)")
    assert (done.returncode, done.stdout, done.stderr) == (0, ELSEWHERE, "")


def test_bad_input_gives_one_line_and_leaves_no_process(inputs):
    done = run("build", "test=missing.csv")
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, ELSEWHERE)
    assert line.startswith("Error: ")


#: A terminal sends Ctrl-C to both processes. Here it comes while the second loads matplotlib.
CTRL_C = """
os.setpgid(0, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finder:
    def find_spec(self, name, *_):
        if name == "matplotlib":
            os.killpg(0, signal.SIGINT)
sys.meta_path.insert(0, Finder())
"""


def test_ctrl_c_gives_one_line_and_leaves_no_process(inputs):
    done = run(*SMALL, first=CTRL_C)
    assert (done.returncode, done.stdout) == (130, ELSEWHERE)
    assert done.stderr == "Interrupted. No partial file was left.\n"
    assert not Path("report.html").exists()


def test_a_second_process_that_is_stopped_as_it_starts_says_nothing(built):
    stop = "os.register_at_fork(after_in_child=lambda: signal.raise_signal(signal.SIGTERM))"
    done = run("render", "report.json", "-o", "again.html", first=stop)
    assert (done.returncode, done.stdout, done.stderr) == (0, HERE, "")


def test_a_stand_in_for_matplotlibs_cache_folder_is_removed(inputs):
    Path("scratch").mkdir()
    done = run(*SMALL, MPLCONFIGDIR="test.csv/no-folder", TMPDIR=str(inputs / "scratch"))
    assert (done.returncode, done.stdout) == (0, ELSEWHERE)
    assert not any(Path("scratch").iterdir())
