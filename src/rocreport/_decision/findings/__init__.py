"""Findings. Each is one function, which `registry.finding` gives its code, level and needs."""

from rocreport._decision.findings import changes, data, glyphs, models, rules, scores, status  # noqa: F401
