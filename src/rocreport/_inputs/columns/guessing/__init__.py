"""Guessing the columns that no option names, from their names and the kinds of value in them.

A guess never goes by how well a column predicts. If it has no single answer, it raises an error
that lists the candidates.
"""
