"""The record in, documents out. Nothing here computes a statistic or reads a clock."""
