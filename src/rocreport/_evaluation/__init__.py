"""Datasets in, measurements out: every model and rule on every slice of the data."""
