"""Turn files and frames into tables. Only this package knows about file formats."""
