"""The shipped SQL on DuckDB. spark_check.py holds it, and the job, to the same on Spark."""

import duckdb
import pyarrow.parquet as pq
import pytest
from warehouse import counting


@pytest.fixture
def count(tmp_path):
    def run(table, decimals):
        rows, counts = tmp_path / "rows.parquet", tmp_path / "counts.parquet"
        pq.write_table(table, rows)
        with duckdb.connect() as connection:
            connection.read_parquet(str(rows)).create_view("predictions")
            connection.sql(counting.query(decimals)).write_parquet(str(counts))
        return rows, counts

    return run


def test_the_unrounded_table_gives_the_report_of_the_rows(count):
    rows, counts = count(counting.predictions(3000), None)
    counting.assert_same_report(rows, counts)
    counting.assert_missing_values_are_refused(counts)


def test_a_rounded_tables_rules_hold_on_the_rows(count):
    rows, counts = count(counting.predictions(3000), 2)
    counting.assert_rules_hold_on_rows(rows, counts, 2)
    counting.assert_missing_values_are_refused(counts)


@pytest.mark.parametrize("decimals", [0, 2, 9])
def test_rounding_keeps_the_counts_at_every_step(count, decimals):
    counting.assert_exact_counts(*count(counting.edge_cases(decimals), decimals), decimals)
