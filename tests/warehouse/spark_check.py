"""The job and the SQL on real Spark in local mode, and the figures of docs/warehouse.md.

    .venv/bin/pytest -q -s tests/warehouse/spark_check.py

The file's name keeps it out of the default tests. It needs Java 17, and installs PySpark into
build/spark-venv.
"""

import json
import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from warehouse import counting

import rocreport

HERE = Path(__file__).parent
BIN = HERE.parents[1] / "build" / "spark-venv" / "bin"
JOB = counting.EXAMPLE / "count_cases.py"
LOCAL = [
    "--master=local[2]",
    "--driver-memory=2g",
    "--conf=spark.driver.host=127.0.0.1",
    "--conf=spark.driver.bindAddress=127.0.0.1",
    "--conf=spark.ui.enabled=false",
    "--conf=spark.sql.shuffle.partitions=4",
    # Keeps even a small table in several Parquet parts, as a large one would be.
    "--conf=spark.sql.adaptive.coalescePartitions.enabled=false",
]
JOB_OPTIONS = [
    "--label=label",
    *(f"--score={model}" for model in counting.MODELS),
    "--lower-is-positive=credit",
    "--by=split",
    "--by=region",
]
ENGINES = ["job", "sql"]
EDGE_DECIMALS = range(10)
CASES = 1_000_000
MEASURED_DECIMALS = [1, 2, 3, 4]
MEASURED_MODELS = [1, 2, 3, 4, 6]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("spark")


@pytest.fixture(scope="module")
def submit(folder):
    """Run spark-submit, listening on the loopback address only."""
    subprocess.run([sys.executable, "-m", "venv", BIN.parent], check=True)
    install = [BIN / "pip", "install", "-q", "-r", HERE / "requirements.txt"]
    subprocess.run(install, check=True)
    environment = {name: value for name, value in os.environ.items() if "SPARK" not in name}
    environment |= {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "SPARK_LOCAL_IP": "127.0.0.1"}

    def run(*arguments, exit_code=0):
        done = subprocess.run(
            [BIN / "spark-submit", *LOCAL, *arguments],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == exit_code, done.stdout[-5000:]
        return done.stdout

    return run


def run_tasks(submit, folder, tasks):
    (folder / "tasks.json").write_text(json.dumps(tasks))
    submit("--conf=spark.log.level=WARN", "--py-files", JOB, HERE / "on_spark.py", "tasks.json")


def rounding(decimals):
    return [] if decimals is None else [f"--decimals={decimals}"]


@pytest.fixture(scope="module")
def counted(submit, folder):
    """The paths of the rows and of their counted table, by engine, rows and decimals."""
    tables = {("edges", decimals): counting.edge_cases(decimals) for decimals in EDGE_DECIMALS}
    predictions = counting.predictions(100_000)
    tables |= {("predictions", decimals): predictions for decimals in (None, 2, 5)}
    paths, tasks = {}, []
    for (name, decimals), table in tables.items():
        rows = folder / f"{name}-{decimals}.parquet"
        pq.write_table(table, rows)
        ways = {
            "job": {"options": JOB_OPTIONS + rounding(decimals)},
            "sql": {"sql": counting.query(decimals)},
        }
        for engine, way in ways.items():
            counts = folder / f"{name}-{decimals}-{engine}"
            paths[engine, name, decimals] = rows, counts
            tasks.append({"rows": str(rows), "counts": str(counts), **way})
    run_tasks(submit, folder, tasks)
    return paths


@pytest.mark.parametrize("engine", ENGINES)
def test_the_unrounded_table_gives_the_report_of_the_rows(counted, engine):
    rows, counts = counted[engine, "predictions", None]
    assert len(list(counts.glob("*.parquet"))) > 1
    counting.assert_same_report(rows, counts)
    counting.assert_missing_values_are_refused(counts)


@pytest.mark.parametrize("decimals", [2, 5])
@pytest.mark.parametrize("engine", ENGINES)
def test_a_rounded_tables_rules_hold_on_the_rows(counted, engine, decimals):
    rows, counts = counted[engine, "predictions", decimals]
    counting.assert_exact_counts(rows, counts, decimals)
    counting.assert_rules_hold_on_rows(rows, counts, decimals)
    counting.assert_missing_values_are_refused(counts)


@pytest.mark.parametrize("decimals", EDGE_DECIMALS)
@pytest.mark.parametrize("engine", ENGINES)
def test_rounding_keeps_the_counts_at_every_step(counted, engine, decimals):
    counting.assert_exact_counts(*counted[engine, "edges", decimals], decimals)


def test_the_job_runs_as_a_command_on_whole_and_decimal_scores_with_odd_names(submit, folder):
    scores = pa.array(["0.290", "0.299", "-0.001"]).cast(pa.decimal128(4, 3))
    table = pa.table({"is bad": [True, True, False], "model.v2": scores, "po`ints": [7, 7, -3]})
    pq.write_table(table, folder / "odd.parquet")
    options = ["--label=is bad", "--score=model.v2", "--score=po`ints", "--decimals=2"]
    submit(JOB, "odd.parquet", "odd", *options)
    assert pq.read_table(folder / "odd").sort_by("cases").to_pylist() == [
        {"is bad": False, "model.v2": -0.01, "po`ints": -3, "cases": 1},
        {"is bad": True, "model.v2": 0.29, "po`ints": 7, "cases": 2},
    ]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--decimals=10", "decimals must be from 0 to 9"),
        ("--score=z", "there is no column 'z'"),
        ("--lower-is-positive=y", "'y' is given as lower-is-positive, but not as a score"),
    ],
)
def test_the_job_refuses_bad_options(submit, folder, option, message):
    pq.write_table(pa.table({"y": [1], "p": [0.5]}), folder / "one.parquet")
    output = submit(JOB, "one.parquet", "refused", "--label=y", "--score=p", option, exit_code=2)
    assert message in output
    assert not (folder / "refused").exists()


def simulated_models():
    """Six probabilities whose logits share a signal, and the first again with 1/100 of its odds."""
    rng = np.random.default_rng(0)
    label = rng.random(CASES) < 0.1
    signal = 2 * label + rng.normal(size=CASES)
    logits = {f"m{i}": 1.6 * (signal + rng.normal(0, 0.5, CASES)) - 3.8 for i in range(6)}
    logits["rare"] = logits["m0"] - np.log(100)
    scores = {name: 1 / (1 + np.exp(-logit)) for name, logit in logits.items()}
    return pa.table({"label": label, **scores})


def auc(path, model, **options):
    report = rocreport.evaluate(path, dataset="population", label="label", score=model, **options)
    return report.to_dict()["results"][0]["auc"]["value"]


def tied_share(path, model):
    """The share of the pairs of a positive and a negative that have the same score."""
    cases = pq.read_table(path).to_pandas().groupby([model, "label"])["cases"].sum()
    shares = cases.unstack(fill_value=0).pipe(lambda by_class: by_class / by_class.sum())
    return float(shares.prod(axis="columns").sum())


def print_table(title, header, lines):
    print(f"\n{title}\n")
    for cells in [header, ["--:"] * len(header), *lines]:
        print("| " + " | ".join(map(str, cells)) + " |")


def test_rounding_bounds_the_change_in_auc_and_the_size_of_the_table(submit, folder):
    table, rows = simulated_models(), folder / "simulated.parquet"
    pq.write_table(table, rows, row_group_size=CASES // 4)
    sets = {models: [f"m{i}" for i in range(models)] for models in MEASURED_MODELS}
    tasks = [
        {
            "rows": str(rows),
            "counts": f"{name}-{decimals}",
            "options": ["--label=label", *(f"--score={s}" for s in scores), *rounding(decimals)],
        }
        for name, scores in (sets | {"rare": ["rare"]}).items()
        for decimals in MEASURED_DECIMALS
    ]
    run_tasks(submit, folder, tasks)

    exact = auc(rows, "m0")
    assert auc(rows, "rare") == exact
    aucs, sizes = [], []
    for decimals in MEASURED_DECIMALS:
        aucs.append([decimals])
        for name, model in [(1, "m0"), ("rare", "rare")]:
            counts = folder / f"{name}-{decimals}"
            change, bound = auc(counts, model, count="cases") - exact, tied_share(counts, model) / 2
            assert abs(change) <= bound
            aucs[-1] += [f"{change:+.7f}", f"{bound:.7f}"]
        sizes.append([decimals])
        for models in MEASURED_MODELS:
            cases = pq.read_table(folder / f"{models}-{decimals}")["cases"].to_numpy()
            assert cases.sum() == CASES
            assert len(cases) <= 2 * (10**decimals + 1) ** models
            sizes[-1].append(f"{len(cases):,}")

    spark = next(
        line for line in (HERE / "requirements.txt").read_text().split() if "spark" in line
    )
    java = next(line for line in submit("--version").splitlines() if "Using Scala" in line)
    print(f"\n\n{spark}; {java}; Python {platform.python_version()}; NumPy {version('numpy')}")
    print(f"{CASES:,} simulated rows, {table['label'].to_numpy().mean():.1%} positive")
    print(f"Correlation of two models' scores: {np.corrcoef(table['m0'], table['m1'])[0, 1]:.2f}")
    for name, model in [("Spread", "m0"), ("Crowded", "rare")]:
        print(f"{name} scores: median {np.median(table[model]):.2g}")
    header = ["Decimals", "Spread: change", "Bound", "Crowded: change", "Bound"]
    print_table(f"Change from the unrounded AUC, {exact:.7f}", header, aucs)
    print_table("Rows of the counted table, by models", ["Decimals", *MEASURED_MODELS], sizes)
