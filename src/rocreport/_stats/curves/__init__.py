"""Exact arithmetic on one model's sorted scores: rules, areas, hulls and costs."""
