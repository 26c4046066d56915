VERSION = "3.0.0"


def is_of_this_major(version: str) -> bool:
    """Whether a release differs from this one only by fixes and additions."""
    return version.partition(".")[0] == VERSION.partition(".")[0]
