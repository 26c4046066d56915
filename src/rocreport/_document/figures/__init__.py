"""The figures of the report.

Only `canvas` imports matplotlib as it loads, so a page can be put together in a process that leaves
the drawing to another.
"""
