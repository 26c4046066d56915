"""Which column is what.

`choose` fills a table's schema once. It takes the columns that the options name (`asked`), finds
the rest (`guessing`), and stops if the result is in doubt (`stopping`). `reading` then reads the
table by that schema. An input of a stored report has its schema already, and is only read.
"""
