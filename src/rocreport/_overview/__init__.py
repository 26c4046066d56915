"""Overviews: lists of ordinary reports, which one run makes or which are stored."""
