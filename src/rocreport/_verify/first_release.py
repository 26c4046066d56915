"""What release 1.0.0 would have written, for comparison with what it did write."""

from dataclasses import replace
from typing import Any

from rocreport._evaluation.recommend import with_recommendations
from rocreport._options.parse import options_of
from rocreport._record.format import Record, Version
from rocreport._record.lookup import Lookup
from rocreport._text.review import Review

_FIRST = Version("rocreport", "1.0.0")


def is_of_first_release(record: Record) -> bool:
    return _FIRST in record.provenance.versions


def as_first_release(fresh: Record, stored: Record) -> Record:
    """A fresh record without the numbers that came later.

    A report that was rendered since has recommendations, which follow from the other numbers.
    """
    later: dict[str, Any] = {"projected_average_precision": None, "projected_calibration": None}
    points = [p for p in fresh.operating_points if p.criterion != "assured_fpr"]
    if len(Lookup(fresh).fixed_judges) > 1 and len(points) == len(stored.operating_points):
        # A standing is a finding, and its test was adjusted within each dataset.
        standings = (point.standing for point in stored.operating_points)
        points = [replace(p, standing=s) for p, s in zip(points, standings, strict=True)]
    record = replace(
        fresh,
        results=tuple(replace(result, **later) for result in fresh.results),
        operating_points=tuple(points),
        comparisons=tuple(c for c in fresh.comparisons if c.criterion != "assured_fpr"),
        recommendations=(),
    )
    if stored.recommendations:
        return with_recommendations(Review(record, options_of(record.settings)))
    return record
