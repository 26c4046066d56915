"""A Spark DataFrame, counted in the cluster through its own methods. PySpark is never imported."""

from typing import Any


def is_spark(data: Any) -> bool:
    return hasattr(type(data), "selectExpr")
