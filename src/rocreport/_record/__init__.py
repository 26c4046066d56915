"""The record: its JSON format, queries over it, and getting it back out of a file."""
