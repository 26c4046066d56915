"""What a scikit-learn user would type."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from cases import SCORES, binormal, caught, one, report
from hypothesis import given
from hypothesis import strategies as st
from interface.pinned import FORMAT_1
from matplotlib.figure import Figure

import rocreport
from rocreport import RocReportError

DATA = binormal(0, 200, 300, a=2, b=1)
Y, P = DATA["label"].astype(int), 1 / (1 + np.exp(-DATA["a"]))


@pytest.fixture(scope="module")
def full():
    groups = {"group": np.arange(500) % 2}
    names = {"a": "$x_1$ / ..", "b": "模型?"}
    validation, test = (
        {names.get(k, k): v for k, v in binormal(seed, 200, 300, a=2, b=1).items()} | groups
        for seed in (0, 1)
    )
    return report(validation=validation, test=test, by="group", min_tpr=0.9, alpha=0.1)


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        (Y, P),
        (Y.tolist(), P.tolist()),
        (pd.Series(Y, name="y"), pd.Series(P, name="p")),
        (Y == 1, np.c_[1 - P, P]),
        (Y[:, None], P[:, None]),
        (Y, {"model": P}),
        (Y, pd.DataFrame({"model": P})),
    ],
)
def test_labels_then_scores(labels, scores):
    expected = rocreport.evaluate(test={"label": Y, "model": P}).to_dict()["results"]
    assert rocreport.evaluate(labels, scores, dataset="test").to_dict()["results"] == expected
    assert rocreport.evaluate(test=(labels, scores)).to_dict()["results"] == expected


def test_arrays_are_never_guessed_at_and_verify(tmp_path):
    scores = {"label": P, "weight": 1 - P, "id": np.arange(500)}
    made = rocreport.evaluate(Y, scores, dataset="test", by=np.arange(500) % 2)
    assert made.to_dict()["models"] == [*scores]
    rocreport.evaluate(validation=(Y, scores), test=(Y, scores)).save(tmp_path / "r.json")
    assert rocreport.verify(tmp_path / "r.json", validation=(Y, scores), test=(Y, scores)).ok


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Y, P), {"dataset": None}, "Add dataset=ROLE"),
        ((Y, P[:-1]), {}, "differ in length"),
        ((np.where(Y, "a", "b"), np.c_[1 - P, P]), {"positive": "a"}, "order of classes_"),
        ((Y, np.c_[P, P]), {}, "do not add up to 1"),
        ((P, Y), {}, "labels come first"),
        (([(Y, P), (Y, P)],), {}, "Name each dataset"),
        (({"y": Y}, P), {}, "first argument is the labels"),
        ((Y, np.r_[np.nan, P[1:]]), {}, "pass drop_missing=True to"),
        ((np.where(Y, "--by x", "b"), P), {}, "  positive='--by x'"),
    ],
)
def test_errors_name_keywords(arguments, options, message):
    with pytest.raises(RocReportError, match=re.escape(message)):
        rocreport.evaluate(*arguments, **{"dataset": "test"} | options)


@given(SCORES, SCORES, st.sampled_from([np.float64, np.float32]), st.booleans())
def test_predict_reproduces_the_counts(positives, negatives, dtype, lower):
    y = np.arange(len(positives + negatives)) < len(positives)
    p = np.clip(positives + negatives, -1e30, 1e30).astype(dtype)
    options = {"min_tpr": 0.5, "max_fpr": 0.5, "alpha": 1, "lower_is_positive": ["model"] * lower}
    made = rocreport.evaluate(population=(y, p), **options)
    counts = pd.DataFrame(made.table("verdicts"))
    flags = [rule.predict(p) for rule in made.recommendations]
    assert [[f[y].sum(), f[~y].sum()] for f in flags] == counts[["tp", "fp"]].to_numpy().tolist()


def test_predict_takes_what_evaluate_takes_and_refuses_a_gap():
    rule = rocreport.evaluate(Y, P, dataset="test", min_tpr=0.9).rule()
    for scores in (np.c_[1 - P, P], {"model": P}, pd.DataFrame({"model": P, "x": 0}), list(P)):
        assert np.array_equal(rule.predict(scores), rule.threshold <= P)
    with pytest.raises(RocReportError, match=r"row 1 .* missing"):
        rule.predict([0.5, None])
    with pytest.raises(RocReportError, match="column of that name"):
        rule.predict({"other": P})


def test_rule_never_guesses(full):
    data = {"y": [0, 1] * 9, "m": [1, 2] * 9}
    two = rocreport.evaluate(test=data, label="y", score="m", alpha=[0.1, 2])
    with pytest.raises(RocReportError, match=r"rule\(alpha=0.1\) or rule\(alpha=2\)"):
        two.rule()
    # A cost beside a target is only for comparison.
    assert full.rule() == full.rule(min_tpr=0.9)
    assert [full.rule(min_tpr=0.9), full.rule(alpha="1/10")] == full.recommendations
    for asked in ({"min_tpr": 0.8}, {"model": "模型?"}, {"min_recall": 0.9}):
        with pytest.raises(RocReportError, match=r"No recommendation fits|no keyword"):
            full.rule(**asked)


def test_a_rejected_rule_is_not_handed_out(tmp_path, cli):
    made = report(caught(20), threshold=0.5, min_tpr=0.8)
    with pytest.raises(RocReportError, match=r"rejected. On the test set .* worse than chance"):
        made.rule()
    made.save("r.json")
    done = cli("rule", "r.json")
    rules = [rule | {"verdict": "fail"} for rule in made.to_dict()["recommendations"]]
    assert (done.exit_code, json.loads(done.stdout)) == (3, rules)


def test_a_report_of_the_first_release_gets_its_recommendations(cli):
    fresh = rocreport.evaluate(config=FORMAT_1 / "rocreport.toml").recommendations
    stored = rocreport.load(FORMAT_1 / "report.pdf").recommendations

    def without_texts(rules):
        return [vars(rule) | {"warnings": sorted(rule.warnings)} for rule in rules]

    assert without_texts(stored) == without_texts(fresh) != []
    assert cli("render", FORMAT_1 / "report.pdf").exit_code == 0
    assert cli("verify", "--partial", "report.html", FORMAT_1 / "predictions.csv").exit_code == 0


def test_tables_are_tidy(full):
    usual = {"recommendations", "datasets", "auc", "operating_points", "grid", "hull"}
    assert usual | {"comparisons", "findings", "subgroups"} <= set(full.table_names)
    for name in full.table_names:
        frame = pd.DataFrame(full.table(name))
        assert len(frame) and ("tp" not in frame or "dataset" in frame)
        assert not any(isinstance(v, tuple | list | dict) for v in frame.to_numpy().flat)
    auc = pd.DataFrame(full.table("auc")).set_index(["dataset", "model"]).loc["test", "模型?"]
    assert (
        auc["auc_low"]
        == one(full.to_dict(), "results", dataset="test", model="模型?")["auc"]["low"]
    )
    with pytest.raises(RocReportError, match="Did you mean 'grid'"):
        full.table("grids")


def test_metrics_are_finite_floats_under_plain_keys(full):
    metrics = full.metrics()
    assert all(type(value) is float and math.isfinite(value) for value in metrics.values())
    assert all(re.fullmatch(r"[\w-][\w.-]*(/[\w-]+)+", key) for key in metrics)
    assert metrics["min_tpr_0.9/threshold"] == full.rule(min_tpr=0.9).threshold
    assert sum(key.endswith("/auc") for key in metrics) == 4


@pytest.mark.filterwarnings("ignore:Glyph")
def test_every_plot_draws_on_the_given_axes(full):
    for name in full.plot_names:
        axes = Figure().add_subplot()
        assert full.plot(name, ax=axes) is axes
        assert axes.lines or all(inset.has_data() for inset in axes.child_axes or [axes])
        axes.figure.draw_without_rendering()


def test_a_notebook_shows_page_one_alone(full):
    shown = full._repr_html_()
    assert len(shown.encode()) < 200_000
    assert str(full.rule(alpha=0.1).threshold) in shown
    assert "rocreport-record" not in shown


def test_the_help_groups_its_options_and_opens_with_three_commands(cli):
    text = cli("build", "--help").stdout
    assert text.partition("What to decide:")[0].count("  rocreport build ") == 3
    assert (
        text.index("--min-tpr X") < text.index("Datasets and files:") < text.index("--split COLUMN")
    )


def test_several_datasets_of_one_role_and_the_warnings_on_a_rule(tmp_path):
    def with_ids(start):
        scores = 1 / (1 + np.exp(-np.random.default_rng(start).normal(1.5 * Y)))
        return {"y": Y, "model": scores, "id": np.arange(start, start + 500)}

    sets = {"validation": with_ids(5), "test": {"early": (Y, P), "late": with_ids(500)}}
    made = rocreport.evaluate(**sets, min_tpr=0.5)
    assert [*made.rule().judged] == ["early", "late"]
    assert "shares 5 values" in made.rule().warnings["cases_overlap"]
    assert made.verdict == "caution"
    assert "The test set “late” shares 5 values of “id”" in made.summary().splitlines()[0]
    made.save(tmp_path / "r.json")
    assert rocreport.verify(tmp_path / "r.json", **sets).differences == ()


@pytest.mark.parametrize("option", ["by", "weight"])
def test_an_array_for_a_column_of_a_dataset_under_its_role_says_where_arrays_go(option):
    with pytest.raises(RocReportError, match="Arrays belong in the data"):
        rocreport.evaluate(test=(Y, P), **{option: np.arange(500) % 2 + 1})
