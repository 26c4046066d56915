"""Findings. Each is one function, which `registry.finding` gives its code, level and needs."""

from rocreport._decision.findings import (  # noqa: F401
    changes,
    data,
    glyphs,
    models,
    outcomes,
    rules,
    safeguards,
    scores,
)
