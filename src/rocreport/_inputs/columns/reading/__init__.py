"""Reading a table by a known schema. Nothing here chooses a column."""
