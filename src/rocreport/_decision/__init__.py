"""The decision: each aim's rules, their checks and statuses, the findings and the verdict."""
