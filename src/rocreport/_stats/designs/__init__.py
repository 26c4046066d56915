"""How a dataset's cases were drawn, and so how its numbers get their intervals and tests."""

from rocreport._options.declared import Options
from rocreport._record.format import DatasetSummary
from rocreport._stats.designs.clustered import Clustered
from rocreport._stats.designs.design import Census, Design
from rocreport._stats.designs.independent import Independent
from rocreport._stats.designs.weighted import Weighted


def design_of(dataset: DatasetSummary, options: Options) -> Design:
    sample = Clustered if options.cluster else Weighted if options.weight else Independent
    return (Census if dataset.role == "population" else sample)(options.confidence, options.seed)
