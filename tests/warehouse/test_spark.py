"""`evaluate` on frames of a real local Spark, whose driver accepts far less than their rows."""

import os
import re
import sys
from datetime import date

import checkers
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cases import codes, every, one
from limits.loans import loans, month_of, review
from warehouse import counting

import rocreport
from rocreport._inputs.spark import counting as in_spark

pytestmark = [pytest.mark.filterwarnings("ignore"), pytest.mark.xdist_group("spark")]
OPTIONS = counting.OPTIONS | {"drop_missing": True}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder, scratch = checkers.pyspark(), tmp_path_factory.mktemp("spark")
    sys.path.append(folder)
    os.environ |= {"SPARK_HOME": f"{folder}/pyspark", "SPARK_LOCAL_IP": "127.0.0.1"}
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.maxResultSize": "1m",
        "spark.sql.shuffle.partitions": 2,
        # These queries end before the optimising compiler or adaptive plans could pay off.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.sql.adaptive.enabled": False,
        "spark.sql.warehouse.dir": str(scratch),
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "rows.parquet"
    pq.write_table(counting.predictions(30_000), path)
    return path


def numbers(data, **options):
    found = rocreport.evaluate(data, **OPTIONS | options).to_dict()
    return {name: found[name] for name in ("results", "operating_points", "comparisons")}


def test_the_numbers_are_those_of_the_rows_with_paired_tests(spark, rows):
    found, due = (numbers(data, decimals=1) for data in (spark.read.parquet(str(rows)), rows))
    assert any(comparison["p"] for comparison in found["comparisons"])
    ours = counting.leaves(found)
    for path, value in counting.leaves(due).items():
        assert ours[path] == (pytest.approx(value, rel=1e-9) if isinstance(value, float) else value)


def test_models_counted_apart_keep_their_numbers_and_the_report_says_so(
    spark, rows, monkeypatch, tmp_path
):
    monkeypatch.setattr(in_spark, "MOST_PAIRED", 100)
    frame, options = spark.read.parquet(str(rows)), OPTIONS | {"decimals": 2}
    made, due = rocreport.evaluate(frame, **options), rocreport.evaluate(rows, **options).to_dict()
    found = made.to_dict()
    for result in due["results"]:
        own = one(
            found, "results", **{key: result[key] for key in ("dataset", "model", "subgroup")}
        )
        assert (own["grid"], own["auc"]["value"]) == (result["grid"], result["auc"]["value"])
    assert "No difference between models is tested" in made.summary()
    made.save(tmp_path / "report.html")
    assert "cut down to 2 decimals" in (tmp_path / "report.html").read_text("utf-8")
    assert str(rocreport.verify(tmp_path / "report.html", frame)).endswith("\nVerified.")
    assert "Spark counted the models separately" in made.summary()


def test_verify_takes_no_rows_for_a_frame_nor_a_frame_for_rows(spark, rows, tmp_path):
    frame, path = spark.read.parquet(str(rows)), tmp_path / "report.json"
    rocreport.evaluate(frame, **OPTIONS | {"decimals": 1}).save(path)
    assert str(rocreport.verify(path, frame)).endswith("\nVerified.")
    for given in (rows, None):
        with pytest.raises(rocreport.RocReportError, match="rows into a Spark frame"):
            rocreport.verify(path, given)
    rocreport.evaluate(rows, **OPTIONS | {"decimals": 1}).save(path)
    with pytest.raises(rocreport.RocReportError, match="was read without Spark"):
        rocreport.verify(path, frame)


@pytest.fixture(scope="module")
def million(spark):
    score = "(pmod(hash(id), 1000003) / 1000003D + CAST(id % 4 = 0 AS INT) * 0.5) / 1.5"
    return spark.range(10**6).selectExpr("CAST(id % 4 = 0 AS INT) AS label", f"{score} AS score")


def test_a_million_rows_pass_a_limit_that_they_would_break(million):
    with pytest.raises(Exception, match="maxResultSize"):
        million.collect()
    made = rocreport.evaluate(million, dataset="test", decimals=4, min_tpr=0.9)
    point = one(made.to_dict(), "operating_points", criterion="assured_tpr")["point"]
    assert million.where(f"label = 0 AND score >= {made.rule().threshold}D").count() == point["fp"]


def test_a_table_too_large_to_collect_names_decimals(million, monkeypatch):
    with pytest.raises(rocreport.RocReportError, match=r"maxResultSize.*decimals=3"):
        rocreport.evaluate(million, dataset="test")
    monkeypatch.setattr(in_spark, "MOST_COLLECTED", 1000)
    with pytest.raises(rocreport.RocReportError, match=r"about [\d,]+ rows.*decimals=3"):
        rocreport.evaluate(million, dataset="test", decimals=4)


@pytest.fixture(scope="module")
def predicted(spark):
    """As a Spark ML classifier writes it. Its first probability is sparse."""
    from pyspark.ml.feature import VectorAssembler

    rows = "(1D, 0D, 1D), (1D, 0.3D, 0.7D), (0D, 0.4D, 0.6D), (1D, 0.71D, 0.29D), (0D, 1D, 0D)"
    frame = spark.sql(
        f"SELECT *, round(yes) prediction, 0D zero FROM VALUES {rows} t(label, no, yes)"
    )
    for column, parts in {
        "probability": ["no", "yes"],
        "rawPrediction": ["yes", "yes"],
        "sparse": ["no", "yes", *["zero"] * 6],
    }.items():
        frame = VectorAssembler(inputCols=parts, outputCol=column).transform(frame)
    return frame.selectExpr("*", "array(no, yes) AS listed").drop("no", "yes", "zero")


@pytest.mark.parametrize("score", [None, "sparse", "listed"])
def test_probability_vectors(predicted, score):
    found = rocreport.evaluate(test=predicted, decimals=2, score=score).to_dict()
    assert one(found, "results")["curve"]["threshold"] == [None, 1, 0.7, 0.6, 0.29, None]
    assert "column_ignored" not in codes(found)
    assert (
        f"{score or 'probability'!r} is read at index 1"
        in found["provenance"]["inputs"][0]["notes"]
    )


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ("label, probability", {"weight": "w"}, "weight= cannot be worked out in Spark"),
        ("label, probability", {"cluster": "c"}, "each cluster's own rows"),
        ("label, rawPrediction", {"score": "rawPrediction"}, "do not add up to 1"),
        ("label + 1 AS label, probability", {"positive": 1}, "but a label is '2'"),
        ("label, listed[0] AS p_cat, listed[1] AS p_dog", {}, "add up to 1"),
        ("label, INTERVAL 1 DAY AS score", {"score": "score"}, "has the type interval"),
        ("label, probability, 'many' AS count", {"count": "count"}, "'count' has the type string"),
        ("label, listed[0] AS score, listed[1] AS Score", {}, "more than one column named"),
        ("label, probability, label + 2.5D AS weight", {"score": "probability"}, "ignore='weight'"),
        ("label, probability", {"ignore": "lable"}, "Did you mean 'label'"),
        ("label, nullif(listed[1], 1) AS score", {}, "a counted row with label '1'.*drop_missing"),
        ("label, probability, 'test' AS split", {}, "split='split'"),
        ("label, 'high' AS score", {"score": "score"}, "has the type string"),
    ],
)
def test_what_cannot_be_counted_is_refused_with_the_reason(predicted, columns, options, message):
    with pytest.raises(rocreport.RocReportError, match=message):
        rocreport.evaluate(
            test=predicted.selectExpr(*re.split(r", (?!\d)", columns)), decimals=2, **options
        )


@pytest.mark.parametrize(
    ("columns", "options", "model"),
    [
        ("listed[0] AS p0, listed[1] AS p1", {}, "p1"),
        ("listed[1] AS score, INTERVAL 1 DAY AS wait", {}, "score"),
        ("listed[1] AS Score, listed[0] AS score", {"score": "Score"}, "Score"),
        ("listed[1] AS score, 2.5D AS weight", {"ignore": "weight"}, "score"),
        ("listed[1] AS forest, label * 9.5D AS amount", {}, "forest"),
    ],
)
def test_columns_are_chosen_as_in_a_file(predicted, columns, options, model):
    frame = predicted.selectExpr("label", *columns.split(", "))
    found = rocreport.evaluate(test=frame, decimals=2, **options).to_dict()
    assert found["models"] == [model]
    assert one(found, "results")["curve"]["threshold"] == [None, 1, 0.7, 0.6, 0.29, None]


def test_a_class_that_the_first_rows_lack(spark):
    frame = spark.range(1500).selectExpr("IF(id < 1400, 'ok', 'fraud') label", "id / 1500 score")
    found = rocreport.evaluate(test=frame.coalesce(1), positive="fraud", decimals=2).to_dict()
    assert one(found, "datasets")["positives"] == 100


def test_spark_cuts_as_numpy_does_at_the_steps(spark, tmp_path):
    table = counting.edge_cases(2)
    finite = np.all([np.abs(table[m].to_numpy()) < 1e4 for m in counting.MODELS], axis=0)
    pq.write_table(table.filter(pa.array(finite)), path := tmp_path / "edges.parquet")
    found, due = (numbers(data, decimals=2) for data in (spark.read.parquet(str(path)), path))
    assert [r["curve"] for r in every(found, "results")] == [
        r["curve"] for r in every(due, "results")
    ]


@pytest.mark.parametrize(
    ("opened", "period"),
    [("opened", "week"), ("opened", None), ("date_format(opened, 'dd.MM.yyyy HH:mm')", "month")],
)
def test_periods_and_grades_are_counted_in_spark(spark, tmp_path, opened, period):
    table = loans(1, 6000, months=4)
    table["default"][month_of(table) == "2026-04"] = np.nan
    table["default"] = pa.array(table["default"], from_pandas=True)
    table["opened"] = table["opened"].astype("datetime64[D]")
    pq.write_table(pa.table(table), path := tmp_path / "book.parquet")
    frame = spark.read.parquet(str(path)).selectExpr("default", "pd", "grade", f"{opened} opened")
    options = {"date": "opened", "period": period, "grade": "grade", "threshold": 0.3}
    options |= {"decimals": 2, "drop_missing": True, "require": "auc >= 0.7 in each period"}
    found, due = (review(data, **options).to_dict() for data in (frame, path))
    assert found["provenance"]["inputs"][0]["rows"] < 6000
    assert found["periods"][-1]["unlabelled"] > 0
    for field in ("periods", "grades", "measures", "checks"):
        ours, theirs = (counting.leaves({field: record[field]}) for record in (found, due))
        assert ours == pytest.approx(theirs)


@pytest.fixture(scope="module")
def book(spark, tmp_path_factory):
    """A loan book's file, and its frame in a session whose zone is behind UTC."""
    table = loans(1, 2000)
    table["opened"] = table["opened"].astype("datetime64[D]")
    pq.write_table(pa.table(table), path := tmp_path_factory.mktemp("book") / "book.parquet")
    spark.conf.set("spark.sql.session.timeZone", "America/Los_Angeles")
    yield path, spark.read.parquet(str(path))
    spark.conf.unset("spark.sql.session.timeZone")


SECONDS = "(unix_date(opened) * 86400L + pmod(hash(pd), 86400))"


@pytest.mark.parametrize(
    ("opened", "options", "most_rows"),
    [
        (SECONDS, {}, 66),
        (f"{SECONDS} * 1000D", {"outcomes_until": "2026-02-14"}, 1500),
        ("CAST(date_format(opened, 'yyyyMMdd') AS DOUBLE)", {}, 1500),
        ("CAST(opened AS TIMESTAMP) + INTERVAL 23 HOURS", {"outcomes_until": "2026-02-14"}, 1500),
    ],
)
def test_times_are_cut_before_they_are_collected(book, opened, options, most_rows):
    path, frame = book
    options = options | {"date": "opened", "period": "month", "decimals": 1}
    frame = frame.selectExpr("default", "pd", f"{opened} AS opened")
    found, due = (review(data, **options).to_dict() for data in (frame, path))
    assert found["provenance"]["inputs"][0]["rows"] <= most_rows
    ours, theirs = (counting.leaves(record["periods"]) for record in (found, due))
    assert ours == pytest.approx(theirs)


def test_a_frames_unix_time_in_the_future_is_refused(book, monkeypatch):
    for module in ("dates", "spark.columns"):
        monkeypatch.setattr(f"rocreport._inputs.{module}.latest_day", lambda: date(2026, 2, 1))
    frame = book[1].selectExpr("default", "pd", f"{SECONDS} AS opened")
    with pytest.raises(rocreport.RocReportError, match="in the future"):
        review(frame, date="opened", period="month", decimals=1)


def test_a_frame_whose_label_column_is_empty_has_no_outcomes_yet(book):
    path, frame = book
    new = frame.selectExpr("CAST(NULL AS INT) AS default", "pd")
    found = review(new, validation=path, decimals=2, require="psi <= 0.1").to_dict()
    assert "outcomes_missing" in codes(found)


@pytest.mark.parametrize(
    ("columns", "options", "alone"),
    [
        (
            "a, p a_score, b, q b_score",
            {},
            {"a": ("true", "a", "p"), "b": ("true", "b", "q")},
        ),
        (
            "kind, p p_cat, q p_dog, 1 - q p_owl",
            {},
            {
                "cat": ("true", "kind = 'cat'", "p"),
                "dog": ("true", "kind = 'dog'", "q"),
                "owl": ("true", "kind = 'owl'", "1 - q"),
            },
        ),
        (
            "task, a label, p score",
            {"each": "task"},
            {"IT'S": ("id < 1200", "a", "p"), "late": ("id >= 1200", "a", "p")},
        ),
    ],
)
def test_an_overviews_members_are_counted_as_single_reports(spark, columns, options, alone):
    """The first rows have no owl and no late task. `alone` has SQL for rows, label and score."""
    frame = spark.range(1500, numPartitions=1).selectExpr(
        *("id", "int(id % 3 = 0) a", "int(id % 5 = 0) b"),
        "(pmod(hash(id), 97) + 30 * int(id % 3 = 0)) / 130D p",
        "(pmod(hash(-id), 89) + 40 * int(id % 5 = 0)) / 130D q",
        "IF(id >= 1450, 'owl', IF(id % 3 = 0, 'cat', 'dog')) kind",
        """IF(id >= 1200, 'late', IF(id < 600, "it's", "IT'S")) task""",
    )
    given = frame.selectExpr(*columns.split(", "))
    found = rocreport.evaluate_each(test=given, decimals=2, **options).to_dict()
    assert [member["name"] for member in found["members"]] == [*alone]
    assert not found["together"]
    assert not found["confusion"]
    for member, (where, label, score) in zip(found["members"], alone.values(), strict=True):
        cases = frame.where(where).selectExpr(f"int({label})", score).collect()
        due = rocreport.evaluate(*np.array(cases).T, dataset="test", decimals=2).to_dict()
        ours, theirs = one(member["record"], "results"), one(due, "results")
        assert (ours["curve"], ours["auc"]["value"]) == (theirs["curve"], theirs["auc"]["value"])


def test_an_overview_does_not_unpack_vectors(predicted):
    with pytest.raises(rocreport.RocReportError, match=r"'probability'.* hold several values"):
        rocreport.evaluate_each(test=predicted)
