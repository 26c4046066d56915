"""Which column is what. `choose` fills a schema once, and `schema` reads a table by it."""
