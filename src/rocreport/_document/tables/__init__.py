"""The tables of the report, as text ready to lay out."""
