"""Findings. Each is one function, which `registry.finding` gives its code, level and needs."""

from rocreport._decision.findings import changes, data, glyphs, models, outcomes, rules, scores  # noqa: F401
