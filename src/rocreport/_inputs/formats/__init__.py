"""Bytes and frames to tables. Only this package knows file formats."""
