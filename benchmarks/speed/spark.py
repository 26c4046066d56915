"""Count simulated rows in a local Spark, and print the table of docs/warehouse.md.

Each size is a fresh process, with two executors in processes of their own, so that the driver's
memory is the driver's alone. Needs Linux, Java and `make checkers`.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path
from time import perf_counter

SPARK = Path(__file__).resolve().parents[2] / "build" / "spark"


def measure(rows):
    from pyspark.sql import SparkSession

    import rocreport

    settings = {"spark.driver.maxResultSize": "8m", "spark.sql.shuffle.partitions": 4}
    settings |= {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False}
    spark = (
        SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    )
    frame = spark.range(rows, numPartitions=8).selectExpr("CAST(rand(1) < 0.1 AS INT) AS label")
    frame = frame.selectExpr("label", "1 / (1 + exp(1 - randn(2) - 1.5 * label)) AS score")
    rocreport.evaluate(frame.limit(1000), dataset="test", decimals=4)
    start = perf_counter()
    report = rocreport.evaluate(frame, dataset="test", decimals=4)
    seconds, counted = perf_counter() - start, report.to_dict()["provenance"]["inputs"][0]["rows"]
    python = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    status = Path(f"/proc/{spark.sparkContext._gateway.proc.pid}/status").read_text()
    java = int(status.partition("VmHWM:")[2].split()[0])
    memory = " | ".join(f"{kilobytes * 1024 / 1e9:.2f} GB" for kilobytes in (python, java))
    print(f"| {rows:,} | {counted:,} | {seconds:.0f} s | {memory} |")
    spark.stop()


def main():
    print("| Rows | Rows collected | Time | Driver, Python | Driver, Java |\n|--:|--:|--:|--:|--:|")
    environment = {"PYTHONPATH": str(SPARK), "SPARK_HOME": str(SPARK / "pyspark")}
    environment |= {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": "2.13"}
    sys.stdout.flush()
    for rows in (10**7, 10**8):
        subprocess.run(
            [sys.executable, __file__, str(rows)], env=os.environ | environment, check=True
        )


if __name__ == "__main__":
    measure(int(sys.argv[1])) if sys.argv[1:] else main()
