"""One measured task, in whichever environment has its library: tasks.py TASK FILE.

A task that works on arrays prints its seconds, and those of the processor, leaving out the file and
a first run to warm up. So does `example`, whose FILE is a config file, and which reads its inputs.
"""

import sys
from contextlib import contextmanager
from time import perf_counter, process_time


@contextmanager
def stopwatch(runs=1):
    start, processor = perf_counter(), process_time()
    yield
    print((perf_counter() - start) / runs, (process_time() - processor) / runs)


def timed(work, path):
    from pyarrow import parquet

    table = parquet.read_table(path)
    columns = {name: table[name].to_numpy() for name in table.column_names}
    # A virtual machine's first use of fresh memory can take longer than the work itself.
    work({name: column for name, column in columns.items() if name[0] != "m" or name == "m0"})
    with stopwatch():
        work(columns)


def example(config):
    import rocreport

    rocreport.evaluate(config=config)
    with stopwatch(runs := 3):
        for _ in range(runs):
            rocreport.evaluate(config=config)


def kernel(columns):
    from rocreport._parallel import parallel_map
    from rocreport._stats.curves.areas import auc
    from rocreport._stats.curves.hull import Hull
    from rocreport._stats.curves.large import selected
    from rocreport._stats.curves.tally import ClassScores, Tally

    positive = columns["label"] == 1
    classes = [selected([columns["m0"]], chosen)[0] for chosen in (positive, ~positive)]
    tally = Tally(*parallel_map(ClassScores.of, classes))
    auc(tally)
    Hull.of(tally)


def evaluate(columns):
    import rocreport

    rocreport.evaluate(columns, dataset="test", score=[name for name in columns if name[0] == "m"])


def plain(columns):
    import rocreport

    rocreport.evaluate(columns["label"], columns["m0"], dataset="test", alpha=1, min_tpr=0.9)


def with_amounts(columns):
    import rocreport

    asked = {"alpha": 5, "min_tpr": 0.9, "amount": columns["weight"]}
    rocreport.evaluate(columns["label"], columns["m0"], dataset="test", **asked)


def weighted(columns):
    import rocreport

    rocreport.evaluate(columns["label"], columns["m0"], dataset="test", weight=columns["weight"])


def clustered(columns):
    import rocreport

    rocreport.evaluate(columns["label"], columns["m0"], dataset="test", cluster=columns["cluster"])


def sklearn(columns):
    from sklearn.metrics import roc_auc_score, roc_curve

    for model in columns.keys() - {"label", "weight", "cluster"}:
        roc_curve(columns["label"], columns[model])
        roc_auc_score(columns["label"], columns[model])


def evidently(path):
    import pandas as pd
    from evidently import BinaryClassification, DataDefinition, Dataset, Report
    from evidently.presets import ClassificationPreset

    task = BinaryClassification(target="label", prediction_probas="m0")
    data = Dataset.from_pandas(pd.read_csv(path), DataDefinition(classification=[task]))
    Report([ClassificationPreset()]).run(data).save_html("evidently.html")


if __name__ == "__main__":
    name, file = sys.argv[1:]
    if name in ("evidently", "example"):
        globals()[name](file)
    else:
        timed(globals()[name], file)
