"""Measure rocreport beside its peers, and print the tables of docs/speed.md.

Every measurement is a fresh process, and the sides of a comparison take turns. The peers'
environment and the simulated data are kept in build/. Needs Linux, for the peak memory.
"""

import argparse
import compileall
import os
import platform
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import median
from time import perf_counter

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK, PEERS = ROOT / "build" / "speed", ROOT / "build" / "peers"
ROCREPORT = Path(sys.executable).with_name("rocreport")
OFFLINE = {"DO_NOT_TRACK": "1", "EVIDENTLY_DISABLE_TELEMETRY": "1"}
MILLION = 1_000_000
EVALUATE = {"distinct": 20, "balanced": 12}
SHAPES = {"distinct": "", "balanced": ", 50% positives", "tied": ", heavy ties"}


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float


def once(command):
    """A process's peak memory, and the seconds that it prints or else those that it takes."""
    start = perf_counter()
    process = subprocess.Popen(command, cwd=WORK, env=os.environ | OFFLINE, stdout=subprocess.PIPE)
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = perf_counter() - start
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(float(printed or elapsed), usage.ru_maxrss * 1024 / 1e9)


def medians(repeats, *commands):
    rounds = [[once(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(median(run.seconds for run in runs), median(run.gigabytes for run in runs))
        for runs in zip(*rounds, strict=True)
    ]


def data(rows, models=1, shape="distinct", suffix="parquet"):
    path = WORK / f"{rows}-{models}-{shape}.{suffix}"
    if not path.exists():
        words = [sys.executable, HERE / "simulate.py", path, str(rows), str(models), shape]
        subprocess.run(words, check=True)
    return path


def ours(task, path):
    return [sys.executable, HERE / "tasks.py", task, path]


def peer(task, path):
    return [PEERS / "bin" / "python", HERE / "tasks.py", task, path]


def build(path):
    return [ROCREPORT, "build", path, "--dataset", "test", "--quiet"]


def row(work, own, other, against, unit="s", goal=None, faster=False):
    """Print a ratio: how many times `faster` rocreport is, or else its share of the other."""
    ratio = other / own if faster else own / other
    met = goal is not None and (ratio >= goal if faster else ratio <= goal)
    bound = f"{'≥' if faster else '≤'} {goal}: {'met' if met else '**missed**'}" if goal else ""
    shown = f"{ratio:.1f}× faster" if faster else f"{ratio:.2f}"
    print(f"| {work} | {own:.2f} {unit} | {against}: {other:.2f} {unit} | {shown} | {bound} |")


def arrays(repeats):
    for shape, note in SHAPES.items():
        path, judged = data(10 * MILLION, 1, shape), not note
        tasks = (ours(task, path) for task in ("kernel", "evaluate", "sort"))
        costs = medians(repeats, *tasks, peer("sklearn", path))
        kernel, evaluate, sort, sklearn = (cost.seconds for cost in costs)
        work = f"AUC, variance and hull, 10M rows{note}"
        row(work, kernel, sklearn, "scikit-learn", goal=20 if judged else None, faster=True)
        row("The same", kernel, sort, "`np.sort`", goal=4 if judged else None)
        work = f"`evaluate`, 10M rows{note}"
        row(work, evaluate, sklearn, "scikit-learn", goal=EVALUATE.get(shape), faster=True)


def designs(repeats):
    path = data(10 * MILLION, 1, "designed")
    for task, work, other, goal in (
        ("weighted", "with weights", "sklearn_weighted", 0.33),
        ("clustered", "in 2M clusters", "sklearn", 1),
    ):
        own, sklearn = medians(repeats, ours(task, path), peer(other, path))
        against = "scikit-learn, weighted" if task == "weighted" else "scikit-learn"
        row(f"`evaluate`, 10M rows {work}", own.seconds, sklearn.seconds, against, goal=goal)
        row("Its memory", own.gigabytes, 2, "Budget", "GB", 1)


def pages(repeats):
    small, large = (data(rows, suffix="csv") for rows in (10_000, MILLION))
    config = ROOT / "examples" / "fraud" / "rocreport.toml"
    example = [ROCREPORT, "build", "--config", config, "-o", "report.pdf", "--quiet"]
    commands = (build(small), peer("evidently", small), build(large), peer("evidently", large))
    *costs, pdf = medians(repeats, *commands, example)
    for rows, goal, own, other in (("10,000", 0.18, *costs[:2]), ("1M", 0.25, *costs[2:])):
        row(f"CSV to HTML, {rows} rows", own.seconds, other.seconds, "Evidently", goal=goal)
        row("Its memory", own.gigabytes, other.gigabytes, "Evidently", "GB", 0.5)
    row("Main example to PDF", pdf.seconds, costs[1].seconds, "Evidently, 10,000 rows", goal=0.5)


def models(repeats):
    for shape, note in SHAPES.items():
        path, judged = data(10 * MILLION, 3, shape), not note
        own, sklearn = medians(repeats, build(path), peer("sklearn", path))
        work = f"Parquet to HTML, 3 models, 10M rows{note}"
        row(work, own.seconds, sklearn.seconds, "scikit-learn", goal=0.25 if judged else None)
        row("Its memory", own.gigabytes, 1.2, "Budget", "GB", 1 if judged else None)


def slices(repeats):
    plain = [*build(data(10 * MILLION, 1, "dated")), "--label", "label", "--score", "m0"]
    sliced = [*plain, "--grade", "grade", "--period", "month", "--date"]
    neither, few, many = medians(repeats, plain, [*sliced, "opened"], [*sliced, "opened_long"])
    work = "Parquet to HTML, 10M rows, 36 periods, 10 grades"
    row(work, few.seconds, neither.seconds, "With neither", goal=4)
    row("Its memory", few.gigabytes, 2.5, "Budget", "GB", 1)
    row("The same, 360 periods", many.seconds, few.seconds, "36 periods", goal=10)


def huge(repeats):
    tenth, whole = medians(repeats, build(data(10 * MILLION)), build(data(100 * MILLION)))
    row("Parquet to HTML, 100M rows", whole.seconds, tenth.seconds, "10M rows", goal=12)
    row("Its memory", whole.gigabytes, 5, "Budget", "GB", 1)


def growth(repeats):
    print()
    subprocess.run([sys.executable, HERE / "growth.py", str(repeats)], cwd=WORK, check=True)


def describe_machine():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    print(f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores")
    packages = ("rocreport", "numpy", "duckdb", "matplotlib", "weasyprint")
    print(f"Python {platform.python_version()},", *(f"{p} {version(p)}," for p in packages))
    print("Peers:", *(HERE / "peers.txt").read_text().split(), end="\n\n")


def main():
    parts = {part.__name__: part for part in (arrays, designs, pages, models, slices, huge, growth)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", choices=list(parts), action="append")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    WORK.mkdir(parents=True, exist_ok=True)
    subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
    subprocess.run([PEERS / "bin" / "pip", "install", "-qr", HERE / "peers.txt"], check=True)
    # pip compiles what it installs, but not a checkout. Neither side should compile while timed.
    compileall.compile_dir(ROOT / "src", quiet=1)
    describe_machine()
    print("| Work | rocreport | Against | Ratio | Goal |\n|---|--:|--:|--:|---|")
    for name in options.only or parts:
        parts[name](options.repeats)


if __name__ == "__main__":
    main()
