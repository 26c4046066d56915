"""Datasets and settings in, the record out."""
