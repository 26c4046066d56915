"""Measure rocreport beside its peers and its last release, and print the tables of docs/speed.md.

Every measurement is a fresh process, and the sides of a comparison take turns. The peers'
environment and the simulated data are kept in build/. Needs Linux, for the peak memory.

The parts whose names start with `release` measure beside release 2.0.0, and `--only release` runs
them all. The exit code is 1 if one of them misses a goal.
"""

import argparse
import compileall
import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from select import select
from statistics import median
from time import perf_counter
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK, PEERS = ROOT / "build" / "speed", ROOT / "build" / "peers"
ROCREPORT = [sys.executable, "-m", "rocreport"]
OFFLINE = {"DO_NOT_TRACK": "1", "EVIDENTLY_DISABLE_TELEMETRY": "1"}
MILLION = 1_000_000
#: The release that is installed beside this checkout for comparison, and its commit.
RELEASE, COMMIT = "2.0.0", "0a1b9c53e579fef6018c0366e6ae0d8527b81405"
OLD = ROOT / "build" / f"release-{RELEASE}"
#: The most time or memory that any work may take, as a share of that release's.
NO_SLOWER = 1.1
SHAPES = {"distinct": "", "balanced": ", 50% positives", "tied": ", heavy ties"}
DESIGNS = {"weighted": "weights", "clustered": "2M clusters", "with_amounts": "amounts"}
#: Each case of growth.py, with its name and its smaller size.
GROWTH = {
    "models": ("Models", 2),
    "subgroups": ("Subgroups", 5),
    "grid": ("Grid steps", 100),
    "corners": ("Hull corners", 10_000),
}
SLICED = "Parquet to HTML, 10M rows, 36 periods, 10 grades"


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    gigabytes: float


def kilobytes(process, file, *fields):
    lines = (line.split() for line in Path(f"/proc/{process}/{file}").read_text().splitlines())
    return sum(int(words[1]) for words in lines if words[0].removesuffix(":") in fields)


def with_children(process):
    """The kilobytes that a process holds now, and those that its children do not share with it."""
    try:
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        own = (kilobytes(c, "smaps_rollup", "Private_Clean", "Private_Dirty") for c in children)
        return kilobytes(process, "status", "VmRSS") + sum(own)
    except (FileNotFoundError, ProcessLookupError):
        return 0


def once(command):
    """A cost for each line of seconds that a command prints, or else one for all that it does."""
    start = perf_counter()
    process = subprocess.Popen(command, cwd=WORK, env=os.environ | OFFLINE, stdout=subprocess.PIPE)
    together = 0
    while not select([process.stdout], [], [], 0.1)[0]:
        together = max(together, with_children(process.pid))
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = perf_counter() - start
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    lines = [line.split() for line in printed.splitlines()]
    times = lines or [(elapsed, usage.ru_utime + usage.ru_stime)]
    return [Cost(*map(float, own), max(usage.ru_maxrss, together) * 1024 / 1e9) for own in times]


def medians(repeats, *commands):
    rounds = [[cost for command in commands for cost in once(command)] for _ in range(repeats)]
    return [Cost(*map(median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def data(count, models=1, shape="distinct", suffix="parquet"):
    path = WORK / f"{count}-{models}-{shape}.{suffix}"
    if not path.exists():
        words = [sys.executable, HERE / "simulate.py", path, str(count), str(models), shape]
        subprocess.run(words, check=True)
    return path


def ours(task, path):
    return [sys.executable, HERE / "tasks.py", task, path]


def peer(task, path):
    return [PEERS / "bin" / "python", HERE / "tasks.py", task, path]


def build(path):
    return [*ROCREPORT, "build", path, "--dataset", "test", "--quiet"]


def dated(column=None):
    """The command for 10M rows, cut into grades and months if a `column` of dates is given."""
    plain = [*build(data(10 * MILLION, 1, "dated")), "--label", "label", "--score", "m0"]
    return [*plain, "--grade", "grade", "--period", "month", "--date", column] if column else plain


def grown(case, size):
    return [sys.executable, HERE / "growth.py", case, str(size)]


def row(work, own, other, against, unit="s"):
    print(f"| {work} | {own:.2f} {unit} | {against}: {other:.2f} {unit} | {own / other:.2f} |")


def rows(work, own, other, against):
    """Print a row for the time, and one for the memory."""
    row(work, own.seconds, other.seconds, against)
    row("Its memory", own.gigabytes, other.gigabytes, against, "GB")


def install_peers():
    subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
    subprocess.run([PEERS / "bin" / "pip", "install", "-qr", HERE / "peers.txt"], check=True)


def both(repeats, command):
    """Pairs of this checkout's cost and the release's, which runs on the same libraries."""
    if not OLD.exists():
        install = ["install", "-q", "--no-deps", "--target", OLD, f"git+{ROOT.as_uri()}@{COMMIT}"]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    costs = medians(repeats, command, ["env", f"PYTHONPATH={OLD}", *command])
    return [*zip(costs[: len(costs) // 2], costs[len(costs) // 2 :], strict=True)]


def beside(work, own, old, goal=NO_SLOWER):
    """Print a row beside the release, and return whether it misses a goal."""
    time, processor, memory = (a / b for a, b in zip(own, old, strict=True))
    is_missed = time > goal or memory > NO_SLOWER
    print(
        f"| {work} | {own.seconds:.2f} s | {old.seconds:.2f} s | {time:.2f} | ≤ {goal} | "
        f"{processor:.2f} | {own.gigabytes:.2f} GB | {memory:.2f} |{' Missed' * is_missed}"
    )
    return is_missed


def release_pdf(repeats):
    config = ROOT / "examples" / "fraud" / "rocreport.toml"
    command = [*ROCREPORT, "build", "--config", config, "-o", "report.pdf", "--quiet"]
    yield beside("Main example to PDF", *both(repeats, command)[0], 0.9)


def release_models(repeats):
    command = ours("evaluate", data(MILLION, 20))
    yield beside("`evaluate`, 20 models, 1M rows", *both(repeats, command)[0], 0.8)


def release_rows(repeats):
    designed = data(10 * MILLION, 1, "designed")
    commands = {
        "CSV to HTML, 10,000 rows": build(data(10_000, suffix="csv")),
        "`evaluate`, 10M rows": ours("evaluate", data(10 * MILLION)),
        **{f"The same with {what}": ours(task, designed) for task, what in DESIGNS.items()},
        SLICED: dated("opened"),
    }
    for work, command in commands.items():
        yield beside(work, *both(repeats, command)[0])


def release_growth(repeats):
    for case, (name, size) in GROWTH.items():
        evaluating, writing = both(repeats, grown(case, 10 * size))
        yield beside(f"`evaluate`, {10 * size:,} {name.lower()}", *evaluating)
        yield beside("Writing its HTML", *writing)


def release_examples(repeats):
    """The examples that the release has too."""
    listing = ["git", "ls-tree", "-r", "--name-only", COMMIT, "examples"]
    for file in subprocess.check_output(listing, cwd=ROOT, text=True).split():
        if (config := ROOT / file).name == "rocreport.toml":
            [costs] = both(repeats, ours("example", config))
            yield beside(f"`evaluate`, the {config.parent.name} example", *costs)


def arrays(repeats):
    install_peers()
    for shape, note in SHAPES.items():
        path = data(10 * MILLION, 1, shape)
        tasks = (ours(task, path) for task in ("kernel", "evaluate"))
        kernel, evaluate, sklearn = (
            c.seconds for c in medians(repeats, *tasks, peer("sklearn", path))
        )
        row(f"AUC, variance and hull, 10M rows{note}", kernel, sklearn, "scikit-learn")
        row(f"`evaluate`, 10M rows{note}", evaluate, sklearn, "scikit-learn")


def designs(repeats):
    path = data(10 * MILLION, 1, "designed")
    plain, *costs = medians(repeats, *(ours(task, path) for task in ("plain", *DESIGNS)))
    for what, cost in zip(DESIGNS.values(), costs, strict=True):
        rows(f"`evaluate`, 10M rows with {what}", cost, plain, "Without")


def pages(repeats):
    install_peers()
    for name, count in (("10,000", 10_000), ("1M", MILLION)):
        path = data(count, suffix="csv")
        costs = medians(repeats, build(path), peer("evidently", path))
        rows(f"CSV to HTML, {name} rows", *costs, "Evidently")


def models(repeats):
    install_peers()
    path = data(10 * MILLION, 3)
    costs = medians(repeats, build(path), peer("sklearn", path))
    rows("Parquet to HTML, 3 models, 10M rows", *costs, "scikit-learn")


def slices(repeats):
    neither, few, many = medians(repeats, dated(), dated("opened"), dated("opened_long"))
    rows(SLICED, few, neither, "With neither")
    row("The same, 360 periods", many.seconds, few.seconds, "36 periods")


def huge(repeats):
    tenth, whole = medians(repeats, build(data(10 * MILLION)), build(data(100 * MILLION)))
    rows("Parquet to HTML, 100M rows", whole, tenth, "10M rows")


def growth(repeats):
    for case, (name, size) in GROWTH.items():
        times = [c.seconds for c in medians(repeats, grown(case, size), grown(case, 10 * size))]
        stages = zip(times[:2], times[2:], strict=True)
        cells = (f"{a:.2f} to {b:.2f} s ({b / a:.1f}×)" for a, b in stages)
        print(f"| {name} | {size:,} to {10 * size:,} | {' | '.join(cells)} |")


#: Each table's headings, and the parts that print its rows.
TABLES = {
    ("Work", "rocreport", "Against", "Ratio"): (arrays, pages, models, designs, slices, huge),
    ("Ten times the", "From, to", "`evaluate`", "Writing HTML"): (growth,),
    ("Work", "Time", RELEASE, "Ratio", "Goal", "Processor time's ratio", "Memory", "Its ratio"): (
        (release_pdf, release_models, release_rows, release_growth, release_examples)
    ),
}


def describe_machine():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    print(f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores")
    packages = ("rocreport", "numpy", "duckdb", "matplotlib", "weasyprint")
    print(f"Python {platform.python_version()},", *(f"{p} {version(p)}," for p in packages))
    print("Peers:", *(HERE / "peers.txt").read_text().split())


def main():
    names = [part.__name__ for parts in TABLES.values() for part in parts]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", choices=[*names, "release"], action="append")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    WORK.mkdir(parents=True, exist_ok=True)
    # pip compiles what it installs, but not a checkout. Neither side should compile while timed.
    compileall.compile_dir(ROOT / "src", quiet=1)
    describe_machine()
    missed = []
    for headings, parts in TABLES.items():
        if asked := [p for p in parts if p.__name__.startswith(tuple(options.only or names))]:
            print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * len(headings[1:])}")
        for part in asked:
            missed += part(options.repeats) or ()
    return int(any(missed))


if __name__ == "__main__":
    sys.exit(main())
