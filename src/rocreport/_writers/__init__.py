"""A document as HTML, PDF or terminal text, and writing the files."""
