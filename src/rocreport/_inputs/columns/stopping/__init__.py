"""Stopping a run whose schema is in doubt, and printing a command for each way to settle it.

A check here raises an error, or returns a hint if the doubt is too weak to stop for. It may look at
how well a column predicts, but it never chooses one.
"""
