"""A Spark DataFrame, counted in the cluster through its own methods. PySpark is never imported."""
