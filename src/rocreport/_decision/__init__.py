"""The decision: who chooses and who judges, the checks, the statuses and the findings."""
