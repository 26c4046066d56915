"""For spark-submit: run a JSON list of SQL queries and of calls to the job, in one session."""

import json
import sys
from pathlib import Path


def main(tasks):
    # Imported here because pytest collects this file in an environment without Spark.
    import count_cases
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    for task in json.loads(Path(tasks).read_text()):
        if "sql" in task:
            spark.read.parquet(task["rows"]).createOrReplaceTempView("predictions")
            spark.sql(task["sql"]).write.parquet(task["counts"])
        else:
            count_cases.main([task["rows"], task["counts"], *task["options"]])


if __name__ == "__main__":
    main(sys.argv[1])
