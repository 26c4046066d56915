"""The figures of the report. Importing a module of this package imports matplotlib."""
