"""Files in the shapes that machine-learning tools write. Each holds the twelve cases."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from inputs.twelve import AUC, LABELS, SCORES, assert_says, codes, read, refusal, text

import rocreport

TOOLS = Path(__file__).parent / "tools"
HARD = [int(p > 0.5) for p in SCORES]
OTHER = [round(1 - p, 5) for p in SCORES]
SURE = list(map(max, SCORES, OTHER))
AGES = [34, 61, 45, 29, 52, 48, 39, 57, 41, 66, 33, 50]


def aucs(record):
    return [result["auc"]["value"] for result in record["results"] if not result["subgroup"]]


def warning(record, code="column_ignored"):
    return " ".join(finding["text"] for finding in record["findings"] if finding["code"] == code)


@pytest.fixture
def build(cli):
    def run(command):
        words = [TOOLS / w if (TOOLS / w).is_file() else w for w in shlex.split(command)]
        return cli("build", *words, "--dataset", "test", "-o", "x.json")

    return run


def in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/inputs.md").read_text("utf-8")
    return re.findall(r"`rocreport build (\S+\.(?:csv|parquet)[^`]*) --dataset test`", manual)


def test_the_manual_has_a_line_for_each_tool():
    assert len(in_the_manual()) == 9


@pytest.mark.parametrize(
    "command",
    [
        *in_the_manual(),
        "text_pipeline.csv --positive POSITIVE --predicted label",
        "label_is_prediction.csv --label Churn --predicted Label",
        "predicted_class_score.csv --predicted prediction_label",
        "predicted_class_score.csv --score prediction_score",
        "weka.csv --positive 2:yes --predicted predicted",
        "spark_vector.csv",
        "two_logits.csv",
        "two_logits.csv --score 'logit_1 - logit_0'",
        "same_column_twice.csv",
        "spaces.txt",
        "arrays.npz",
        "error_row.xlsx --drop-missing",
        "hidden_sheet.xlsx",
        "merged_cells.xlsx --by site",
        "orange.csv",
        "classes_with_symbols.csv --positive '>50K'",
    ],
)
def test_one_model_is_read_and_verifies(command, build):
    done = build(command)
    assert done.exit_code == 0, done.stderr
    record = rocreport.load("x.json").to_dict()
    [dataset] = record["datasets"]
    assert (aucs(record), dataset["positives"], dataset["negatives"]) == ([AUC], 5, 7)
    assert dataset["dropped"] == ("--drop-missing" in command)
    assert "column_ignored" not in codes(record)
    assert rocreport.verify("x.json").differences == ()


@pytest.mark.parametrize(
    ("command", "parts"),
    [
        ("case_weights.csv", ["--weight 'case_wts'", "--ignore 'case_wts'"]),
        ("text_pipeline.csv --positive POSITIVE", ["--predicted 'label'"]),
        ("label_is_prediction.csv", ["--label 'Churn' --predicted 'Label'"]),
        ("hard_prediction.csv", ["'prediction' is a predicted class, and no score explains it"]),
        ("weka_distribution.csv --positive 2:yes", ["line 7", "'*0.7'", "Remove the *"]),
        ("error_row.xlsx", ["row 5", "--drop-missing"]),
        ("underscore.csv", ["line 14", "'0_9'"]),
        ("tuning_runs.csv", ["--model-column '.config' --id '.row'"]),
        ("h2o.csv --predicted predict", ["Leave out --predicted"]),
    ],
)
def test_refused_with_the_cause(command, parts, build):
    done = build(command)
    assert done.exit_code == 2
    assert_says(done.stderr, *parts)


def test_a_confidence_gives_the_very_scores():
    read_so = read(TOOLS / "predicted_class_score.csv", predicted="prediction_label")
    [result], [clean] = read_so["results"], read({"label": LABELS, "score": SCORES})["results"]
    assert result | {"model": "score"} == clean


def test_tuning_runs_are_models():
    record = read(TOOLS / "tuning_runs.csv", model_column=".config", id=".row")
    assert aucs(record) == [AUC, 27 / 35]


def test_merged_cells_hold_for_each_of_their_rows():
    results = read(TOOLS / "merged_cells.xlsx", by="site")["results"][1:]
    assert [r["grid"][-1]["tp"] + r["grid"][-1]["fp"] for r in results] == [6, 6]


@pytest.mark.parametrize(
    ("name", "code", "parts"),
    [
        ("model_left_out.csv", "column_ignored", ["'lightgbm'", "--score"]),
        ("no_truth.csv", "label_may_be_prediction", ["--label"]),
    ],
)
def test_warned_of_on_page_one(name, code, parts):
    report = rocreport.evaluate(test=TOOLS / name)
    assert_says(warning(report.to_dict(), code), *parts)
    assert f"Warning ({code})" in report.summary()


def words(values):
    return ["yes" if value else "no" for value in values]


@pytest.mark.parametrize(
    "table",
    [
        pytest.param(
            {"label": LABELS, "prediction": HARD, "score": SCORES}, id="a true probability"
        ),
        pytest.param(
            {"label": LABELS, "sex": HARD, "score": [0.5 + p / 2 for p in SCORES]}, id="all high"
        ),
        pytest.param(
            {"label": LABELS, "sex": [0, 1] * 6, "score": [0.5 + p / 2 for p in SCORES]},
            id="a flag",
        ),
        pytest.param(
            {"label": LABELS, "predicted": HARD, "p": [0.5 + p / 2 for p in SCORES]}, id="high cut"
        ),
        pytest.param(
            {"age": AGES, "label": LABELS, "prediction": HARD, "xgb": SCORES}, id="a feature"
        ),
        pytest.param({"label": LABELS, 0: OTHER, 1: SCORES}, id="AutoGluon"),
        pytest.param(
            {"row_ids": range(12), "truth": words(LABELS), "response": words(HARD)}
            | {"prob.yes": SCORES, "prob.no": OTHER},
            id="mlr3",
        ),
        pytest.param(
            {"y": LABELS, "y_predictions": [h == 1 for h in HARD], "y_probability": SURE}
            | {"y_probabilities": [*map(list, zip(OTHER, SCORES, strict=True))]}
            | {"y_probabilities_False": OTHER, "y_probabilities_True": SCORES},
            id="Ludwig",
        ),
        pytest.param(
            {
                "label": LABELS,
                "rawPrediction": [[-9 * p, 9 * p] for p in SCORES],
                "prediction": HARD,
            }
            | {"probability": [*map(np.array, zip(OTHER, SCORES, strict=True))]},
            id="Spark through pandas",
        ),
    ],
)
def test_other_shapes_give_one_model_and_no_doubt(table):
    record = read(pd.DataFrame(table))
    assert (aucs(record), warning(record)) == ([AUC], "")


@pytest.mark.parametrize(
    ("table", "part"),
    [
        pytest.param(
            {"y": LABELS, "class_name": [f"LABEL_{h}" for h in HARD], "probability": SURE},
            "--predicted 'class_name'",
            id="ModelFox",
        ),
        pytest.param(
            {"age": AGES, "label": LABELS}
            | {"predicted_label_probs": [[{"label": 1, "prob": p}] for p in SCORES]},
            "in a column of its own",
            id="BigQuery ML",
        ),
        (
            {"y": LABELS, "prediction": [0] * 12, "score": [0.5 + q / 2 for q in OTHER]},
            "--predicted",
        ),
        ({"y": LABELS, "prediction": HARD, "credit_score": AGES}, "may be features"),
        ({"y": LABELS, "score_0": [-p for p in SCORES], "score_1": SCORES}, "'score_1 - score_0'"),
    ],
)
def test_other_shapes_are_refused(table, part):
    assert part in refusal(table)


def test_the_output_of_liblinear_has_no_truth(save):
    record = read(save(text("labels 1 -1", "{h} {p} {q}", h=[2 * h - 1 for h in HARD])))
    assert "label_may_be_prediction" in codes(record)


def test_twelve_models_are_not_reduced_to_one_in_silence():
    rng = np.random.default_rng(0)
    y = rng.random(300) < 0.4
    models = {f"net{i}": rng.normal(2 * y) for i in range(11)}
    message = refusal(
        {"y": y, "old_score": rng.normal(y), "income": rng.normal(50 + 0 * y), **models}
    )
    assert_says(message, *(f"--score {model!r}" for model in ("old_score", *models)))
    assert "income" not in message


def test_long_rows_are_known_beyond_the_first_rows_and_in_any_order(save):
    rng = np.random.default_rng(0)
    cases = pd.DataFrame({"rowIndex": range(1500), "obs": rng.integers(0, 2, 1500)})
    runs = [
        cases.sample(frac=1, random_state=k).assign(mtry=k, prob=rng.random(1500)) for k in (2, 5)
    ]
    for data in (table := pd.concat(runs), save(table.to_csv(index=False))):
        assert "--model-column 'mtry' --id 'rowIndex'" in refusal(data)


def test_a_submission_may_call_its_scores_as_the_solution_calls_its_labels(save):
    solution = save(text("id,target,Usage", "{i},{y},Public"), "solution.csv")
    files = [save(text("id,target", "{i},{p}"), f"{name}.csv") for name in "ab"]
    record = read([*files, solution], id="id", by="Usage")
    assert (record["models"], aucs(record)) == (["a", "b"], [AUC, AUC])
    short = save(text("id,target", "{i},{p}").rpartition("11,")[0], "short.csv")
    assert "short.csv lacks 1 id of solution.csv" in refusal([solution, short], id="id")


@pytest.mark.parametrize("name", ["label", "prediction"])
def test_a_solution_and_a_submission_are_told_which_id_joins_them(name, save):
    solution = save(text("id,label", "{i},{y}"), "solution.csv")
    submission = save(text(f"id,{name}", "{i},{p}"), "submission.csv")
    for files in ([solution, submission], [submission, solution]):
        assert "add --id 'id'" in refusal(files)
        assert aucs(read(files, id="id")) == [AUC]
    assert "a column of ids" in refusal([solution, save(text(f"text,{name}", "a,{p}"))])
    classes = save(text("id,label", "{i},{h}", h=HARD))
    assert "classes and no scores" in refusal([solution, classes])


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("header", ["label score", "label,score", "run 7\nlabel, score"])
def test_the_header_that_savetxt_writes(header, delimiter, save):
    np.savetxt(save(""), np.c_[LABELS, SCORES], delimiter=delimiter, header=header)
    for record in (read("p.csv"), read("p.csv", columns=["y", "score"])):
        assert (record["models"], aucs(record)) == (["score"], [AUC])


def test_an_archive_never_loads_a_pickle(tmp_path):
    np.savez(tmp_path / "p.npz", y=np.array(LABELS, object), p=SCORES)
    assert "Python objects" in refusal(tmp_path / "p.npz")
    np.savez_compressed(tmp_path / "p.npz", y=LABELS, proba=np.c_[OTHER, SCORES], seed=1)
    assert aucs(read(tmp_path / "p.npz")) == [AUC]


@pytest.mark.parametrize(
    ("marker", "folder", "kind"),
    [
        ("t/metadata/00001-a.metadata.json", "t/data", "Iceberg"),
        ("t/metadata/v1.metadata.json", "t/data/day=1", "Iceberg"),
        ("t/_delta_log/0.json", "t/day=1", "Delta"),
    ],
)
def test_part_of_a_table_with_a_log_is_refused(marker, folder, kind, save):
    save("{}", marker)
    pd.DataFrame({"label": LABELS, "score": SCORES}).to_parquet(save("", f"{folder}/0.parquet"))
    assert f"{kind} table" in refusal(folder)


def test_float16_counts_the_same_in_a_file_and_in_memory(save):
    scores = np.tile(np.arange(101) / 100, 2).astype(np.float16)
    table = pd.DataFrame({"label": np.arange(202) % 2, "score": scores})
    table.to_parquet(save("", "p.parquet"))
    results = [read(data, grid="0:1:0.01")["results"] for data in (table, "p.parquet")]
    assert results[0] == results[1]
    assert [p["tp"] + p["fp"] for p in results[0][0]["grid"][1:-1]] == list(range(2, 204, 2))


def test_a_frame_whose_columns_are_called_like_methods():
    others = dict.fromkeys(("column_names", "get_columns", "detach", "to_pylist"), "x")
    assert aucs(read(pd.DataFrame({"label": LABELS, "score": SCORES} | others))) == [AUC]


class Tensor:
    """What matters of a torch tensor that needs a gradient and is bfloat16."""

    def __init__(self, values, dtype="torch.bfloat16", attached=True):
        self.values, self.dtype, self.attached = np.array(values), dtype, attached
        self.shape, self.ndim = self.values.shape, self.values.ndim

    def __len__(self):
        return len(self.values)

    def __getitem__(self, index):
        return Tensor(self.values[index], self.dtype, self.attached)

    def detach(self):
        return Tensor(self.values, self.dtype, False)

    def cpu(self):
        return self

    def float(self):
        return Tensor(self.values, "torch.float32", self.attached)

    def __array__(self, dtype=None, copy=None):
        if self.attached or "bfloat" in self.dtype:
            raise RuntimeError("Can't call numpy() on this tensor")
        return self.values


class Dataset:
    """What matters of a Hugging Face dataset."""

    column_names = ("label", "score")

    def __len__(self):
        return 12

    def __getitem__(self, rows):
        return pa.table({"label": LABELS, "score": SCORES})[rows].to_pydict()


def test_tensors_and_datasets():
    assert aucs(read({"label": Tensor(LABELS), "score": Tensor(SCORES)})) == [AUC]
    assert aucs(read(Dataset())) == [AUC]
    assert "evaluate(test=data['test'])" in refusal({"test": Dataset()})
