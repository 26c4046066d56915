"""Measure rocreport beside its peers and its last release, and print the tables of docs/speed.md.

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
from select import select
from statistics import median
from time import perf_counter

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK, PEERS = ROOT / "build" / "speed", ROOT / "build" / "peers"
ROCREPORT = Path(sys.executable).with_name("rocreport")
OFFLINE = {"DO_NOT_TRACK": "1", "EVIDENTLY_DISABLE_TELEMETRY": "1"}
MILLION = 1_000_000
#: The commit of release 1.1.0, which is installed beside this checkout for comparison.
RELEASED, OLD = "47354d9", ROOT / "build" / "released"
SHAPES = {"distinct": "", "balanced": ", 50% positives", "tied": ", heavy ties"}


@dataclass(frozen=True)
class Cost:
    seconds: float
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
    """A command's peak memory, and the seconds that it prints or else those that it takes."""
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
    return Cost(float(printed or elapsed), max(usage.ru_maxrss, together) * 1024 / 1e9)


def medians(repeats, *commands):
    rounds = [[once(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(median(run.seconds for run in runs), median(run.gigabytes for run in runs))
        for runs in zip(*rounds, strict=True)
    ]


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
    return [ROCREPORT, "build", path, "--dataset", "test", "--quiet"]


def row(work, own, other, against, unit="s"):
    print(f"| {work} | {own:.2f} {unit} | {against}: {other:.2f} {unit} | {own / other:.2f} |")


def rows(work, own, other, against):
    """Print a row for the time, and one for the memory."""
    row(work, own.seconds, other.seconds, against)
    row("Its memory", own.gigabytes, other.gigabytes, against, "GB")


def install_peers():
    subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
    subprocess.run([PEERS / "bin" / "pip", "install", "-qr", HERE / "peers.txt"], check=True)


def release(repeats):
    """Release 1.1.0 runs on the same libraries, so that only rocreport's own code differs."""
    if not OLD.exists():
        source = f"git+{ROOT.as_uri()}@{RELEASED}"
        install = ["install", "-q", "--no-deps", "--target", OLD, source, "charset-normalizer"]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    config = ROOT / "examples" / "fraud" / "rocreport.toml"
    example = ["build", "--config", config, "-o", "report.pdf", "--quiet"]
    small = build(data(10_000, suffix="csv"))[1:]
    program = [sys.executable, "-c", "from rocreport.cli import main; main()"]
    for work, command in (
        ("Main example to PDF", [*program, *example]),
        ("CSV to HTML, 10,000 rows", [*program, *small]),
        ("`evaluate`, 20 models, 1M rows", ours("evaluate", data(MILLION, 20))),
        ("`evaluate`, 10M rows", ours("evaluate", data(10 * MILLION))),
    ):
        rows(work, *medians(repeats, command, ["env", f"PYTHONPATH={OLD}", *command]), "1.1.0")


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
    tasks = {"weighted": "weights", "clustered": "2M clusters", "with_amounts": "amounts"}
    plain, *costs = medians(repeats, *(ours(task, path) for task in ("plain", *tasks)))
    for what, cost in zip(tasks.values(), costs, strict=True):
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
    plain = [*build(data(10 * MILLION, 1, "dated")), "--label", "label", "--score", "m0"]
    sliced = [*plain, "--grade", "grade", "--period", "month", "--date"]
    neither, few, many = medians(repeats, plain, [*sliced, "opened"], [*sliced, "opened_long"])
    work = "Parquet to HTML, 10M rows, 36 periods, 10 grades"
    rows(work, few, neither, "With neither")
    row("The same, 360 periods", many.seconds, few.seconds, "36 periods")


def huge(repeats):
    tenth, whole = medians(repeats, build(data(10 * MILLION)), build(data(100 * MILLION)))
    rows("Parquet to HTML, 100M rows", whole, tenth, "10M rows")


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
    parts = {
        part.__name__: part
        for part in (arrays, pages, models, release, designs, slices, huge, growth)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", choices=list(parts), action="append")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    WORK.mkdir(parents=True, exist_ok=True)
    # pip compiles what it installs, but not a checkout. Neither side should compile while timed.
    compileall.compile_dir(ROOT / "src", quiet=1)
    describe_machine()
    print("| Work | rocreport | Against | Ratio |\n|---|--:|--:|--:|")
    for name in options.only or parts:
        parts[name](options.repeats)


if __name__ == "__main__":
    main()
