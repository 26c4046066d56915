"""Numbers, names and sentences: one grammar for findings, pages and the terminal."""
