"""A PySpark job that reduces predictions to a counted table for `rocreport build --count cases`.

Rows with a null label, score or group are counted like any others, so that rocreport sees them.
"""

import argparse
from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

MOST_DECIMALS = 9


def count_cases(
    predictions: DataFrame,
    label: str,
    scores: Sequence[str],
    *,
    by: Sequence[str] = (),
    decimals: int | None = None,
    lower_is_positive: Sequence[str] = (),
) -> DataFrame:
    """One row for each combination of `by`, `label` and `scores`, with its number of `cases`.

    With `decimals`, scores are first rounded down, or up for those in `lower_is_positive`.
    """
    if decimals is not None and decimals not in range(MOST_DECIMALS + 1):
        raise ValueError(f"decimals must be from 0 to {MOST_DECIMALS}, not {decimals}")
    types = dict(predictions.dtypes)
    if unknown := [name for name in (*by, label, *scores) if name not in types]:
        raise ValueError(f"there is no column {unknown[0]!r}; the columns are {', '.join(types)}")
    if unknown := [name for name in lower_is_positive if name not in scores]:
        raise ValueError(f"{unknown[0]!r} is given as lower-is-positive, but not as a score")

    keys = [_column(name) for name in (*by, label)]
    for name in scores:
        score = _column(name)
        if decimals is not None:
            precision = "float" if types[name] == "float" else "double"
            score = score.cast(precision)
            if name in lower_is_positive:
                score = -_round_down(-score, decimals, precision)
            else:
                score = _round_down(score, decimals, precision)
        keys.append(score.alias(name))
    # All the scores are keys of one row: that keeps the models paired.
    return predictions.groupBy(*keys).agg(F.count("*").alias("cases"))


def _round_down(score: Column, decimals: int, precision: str) -> Column:
    """The highest threshold with that many decimals for which `score >= threshold` holds.

    Flooring the product is not enough: 0.29 * 100 is 28.999999999999996. So take the nearest step,
    and the one below if the score fails the very comparison that a threshold makes.
    """
    scale = float(10**decimals)
    step = F.rint(score.cast("double") * scale)
    nearest = (step / scale).cast(precision)
    return (
        F.when(F.abs(step) >= 1e15, score)  # past a double's 15 digits, so left as it is
        .when(score >= nearest, nearest)
        .otherwise(((step - 1) / scale).cast(precision))
    )


def _column(name: str) -> Column:
    """Quoted, or Spark would read the dot in `model.v2` as a struct's field."""
    return F.col("`" + name.replace("`", "``") + "`")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    repeated = {"action": "append", "default": [], "metavar": "COLUMN"}
    parser.add_argument("predictions", help="the Parquet file or folder to read")
    parser.add_argument("counts", help="the Parquet folder to write, which must not exist")
    parser.add_argument("--label", required=True, metavar="COLUMN", help="the true class")
    parser.add_argument("--score", required=True, help="one model's scores; repeats", **repeated)
    parser.add_argument("--by", help="a split or subgroup column to keep; repeats", **repeated)
    parser.add_argument("--decimals", type=int, metavar="N", help="round scores down to N decimals")
    parser.add_argument("--lower-is-positive", help="round this score up; repeats", **repeated)
    options = parser.parse_args(arguments)

    spark = SparkSession.builder.appName("count_cases").getOrCreate()
    try:
        counts = count_cases(
            spark.read.parquet(options.predictions),
            options.label,
            options.score,
            by=options.by,
            decimals=options.decimals,
            lower_is_positive=options.lower_is_positive,
        )
    except ValueError as error:
        parser.error(str(error))
    counts.write.parquet(options.counts)


if __name__ == "__main__":
    main()
