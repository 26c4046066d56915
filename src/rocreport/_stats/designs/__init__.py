"""How a dataset's cases were drawn, and so how its numbers get their intervals and tests."""

from rocreport._options.declared import Options
from rocreport._record.format import DatasetSummary
from rocreport._stats.designs.design import Census, Design
from rocreport._stats.designs.independent import Independent


def design_of(dataset: DatasetSummary, options: Options) -> Design:
    kind = Census if dataset.role == "population" else Independent
    return kind(options.confidence, options.seed)
