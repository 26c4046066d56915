"""How large a run may be."""

from rocreport._errors import RocReportError

MOST_MODELS = 24
MOST_GRID = 1001
MOST_TARGETS = 20
MOST_DATASETS = 12
MOST_GROUPS = 50
MOST_CASES = 10**15


def check_limit(found: int, most: int, what: str, fix: str) -> None:
    if found > most:
        raise RocReportError(f"There are {found:,} {what}; the limit is {most:,}. {fix}")
