"""A stored record as a review again."""

from rocreport._errors import RocReportError
from rocreport._evaluation.recommend import with_recommendations
from rocreport._options.parse import options_of
from rocreport._record.stored import Stored, damaged, shown_from
from rocreport._text.review import Review


def review_in(stored: Stored) -> Review:
    try:
        return Review(stored.record, options_of(stored.record.settings))
    except RocReportError as error:
        raise damaged(stored.path, str(error).rstrip(".")) from error


def reopened(stored: Stored) -> Review:
    """Checked, and with the recommendations that a record of 1.0.0 lacks."""
    review = review_in(stored)
    if fault := review.fault:
        raise damaged(stored.path, fault)
    if review.recommendations:
        return review
    with shown_from(stored.path):
        return Review(with_recommendations(review), review.options)
