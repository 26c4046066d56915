"""Opening a record that an earlier release wrote. No other folder knows about those releases.

A stored record keeps its numbers, statuses and findings. It only gains the parts that are now
needed to show it, worked out by the rules of the release that wrote it.
"""

from rocreport._record.format import Record
from rocreport._record.older import release_1, release_2


def upgraded(record: Record) -> Record:
    return release_2.upgraded(release_1.upgraded(record))
