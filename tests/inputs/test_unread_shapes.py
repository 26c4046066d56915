"""Shapes and formats that are not read: each gets its true cause, and its recipe works."""

import bz2
import gzip
import lzma
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from inputs.twelve import CASES, LABELS, SCORES, assert_says, assert_twelve, read, refusal, text

from rocreport import RocReportError

MANUAL = (Path(__file__).parents[2] / "docs/formats.md").read_text("utf-8")
POSITIVES = [i for i, y in enumerate(LABELS) if y]
TAGS = ["cat;dog", "dog", "cat", "", "cat", "dog", "dog;cat", "dog", "cat", "", "dog", ""]
FLIPS = [0, 1, 1] * 4


def recipe(heading):
    return re.search(rf"(?s)### {re.escape(heading)}.*?```\w+\n(.*?)```", MANUAL)[1]


def cause(*paths, **given):
    """What is wrong with the files' shape, or None."""
    try:
        read([*paths], **given)
    except RocReportError as error:
        is_of_shape = re.search("docs/formats.md|several labels", error.with_flags)
        return error.with_flags if is_of_shape else None
    return None


def lines(*cells):
    return "".join(f"{cell}\n" for cell in cells)


def test_a_file_of_bare_scores_for_each_class(save):
    paths = [
        save(lines(*(p for y, p in CASES if y == side)), name)
        for side, name in ((1, "positives.txt"), (0, "negatives.txt"))
    ]
    assert_says(refusal(paths), "only one column", "the scores of one class", "docs/formats.md")
    exec(recipe("A file of scores for each class"), {})
    assert_twelve(read("preds.csv"))


def test_a_table_of_scores_for_each_class(save):
    paths = [
        save(
            lines("pair,score", *(f"{i},{p}" for i, (y, p) in enumerate(CASES) if y == side)), name
        )
        for side, name in ((1, "genuine.csv"), (0, "impostor.csv"))
    ]
    assert_says(cause(*paths), "genuine.csv", "the scores of one class", "docs/formats.md")


def test_a_bare_list_of_positives(save):
    scores = save(text("id,score", "{i},{p}"), "scores.csv")
    listed = save(lines("id", *POSITIVES), "positives.csv")
    assert_says(refusal([scores, listed], id="id"), "positives.csv", "lists only some")
    exec(recipe("A list of the positives alone"), {})
    assert_twelve(read("preds.csv"))


@pytest.mark.parametrize(("header", "row"), [("id,label", "{},1"), ("id,name", "{0},n{0}")])
def test_a_table_of_positives(save, header, row):
    scores = save(text("id,score", "{i},{p}"), "scores.csv")
    listed = save(lines(header, *map(row.format, POSITIVES)), "frauds.csv")
    for paths in ((scores, listed), (listed, scores)):
        assert "frauds.csv lists only some of the cases of scores.csv" in cause(*paths, id="id")


def test_a_cell_with_several_labels(save):
    path = save(text("labels,cat_score,dog_score", "{t},{p},{q}", t=TAGS), "tagged.csv")
    assert_says(cause(path), "several labels for a case", "'cat;dog'", "docs/formats.md")
    exec(recipe("Several labels for each case"), {})
    assert_twelve(read("preds.csv"))


def test_a_cell_with_a_flag_for_each_label(save):
    path = save(text("truth,score", '"[{y}, {d}]",{p}', d=FLIPS))
    assert "several labels for a case" in cause(path, label="truth")


@pytest.mark.parametrize(
    "header", ["cat,dog,cat_score,dog_score", "y_0,y_1,p_0,p_1", "is_a,is_b,prob_a,prob_b"]
)
def test_a_column_for_each_label(save, header):
    path = save(text(header, "{y},{d},{p},{q}", d=FLIPS))
    label, _, score, _ = header.split(",")
    assert_says(cause(path), "several labels", "--each-label", f"--label '{label}'")
    assert_twelve(read(path, label=label), [score])
    assert cause(path, label=label, score=score) is None
    assert_twelve(read(path, label=label, score=score), [score])


def test_npz_with_a_column_for_each_label(save):
    np.savez("p.npz", y=np.ones((12, 3)), p=np.ones((12, 3)))
    assert_says(refusal("p.npz"), "'y' has shape (12, 3)", "several labels")


@pytest.mark.parametrize(
    "contents",
    [
        [text("default,a,b,a_prob,b_prob", "{y},{d},{y},{p},{q}", d=FLIPS)],
        [text("label,score", '"{t}",{p}', t=["Smith, J", "Jones, K", "Wu, L"] * 4)],
        [text("id,score", "{i},{p}"), text("id,bad", "{i},{y}")],
        [text("bad,score"), text("bad,score")],
        [text("pd,bads,goods", "{p},{i},1{i}")] * 2,
    ],
    ids=["models and their classes", "commas in classes", "answers", "models", "class counts"],
)
def test_other_shapes_pass(save, contents):
    assert cause(*(save(content, f"{i}.csv") for i, content in enumerate(contents))) is None


def test_npy(save):
    np.save("labels.npy", LABELS)
    np.save("scores.npy", SCORES)
    assert_says(refusal(["labels.npy", "scores.npy"]), "labels.npy is a NumPy .npy file", "savez")
    exec(recipe("NumPy `.npy` files"), {})
    assert_twelve(read("preds.npz"))


def test_arff(save):
    header = "% Simulated\n\n@RELATION p\n@attribute label {0,1}\n@attribute score numeric\n@data"
    assert "preds.arff is a Weka ARFF file" in refusal(save(text(header), "preds.arff"))
    exec(recipe("Weka `.arff` files"), {})
    assert_twelve(read("preds.csv"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_r_data(save, pack):
    path = save(pack(b"RDX3\nX\n\0\0\0\3\0\4\4\1"), "preds.rda")
    assert_says(refusal(path), "an R data file", "write.csv")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_the_recipe_for_r(save):
    save(text(), "source.csv")
    write = (
        'preds <- read.csv("source.csv"); save(preds, file = "preds.rda"); saveRDS(preds, "p.rds")'
    )
    subprocess.run(["Rscript", "-e", write], check=True)
    assert "preds.rda is an R data file" in refusal("preds.rda")
    assert "p.rds is an R .rds file" in refusal("p.rds")
    subprocess.run(["Rscript", save(recipe("R `.rda`"), "recipe.R")], check=True)
    assert_twelve(read("preds.csv"))
