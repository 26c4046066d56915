"""Findings. Each is one function, which `registry.finding` gives its code, level and needs."""

from rocreport._evaluation.findings import data, models, rules, scores  # noqa: F401
from rocreport._evaluation.findings.registry import CHECKS, Evidence, check_codes, findings_of

__all__ = ["CHECKS", "Evidence", "check_codes", "findings_of"]
