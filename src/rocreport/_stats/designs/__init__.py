"""How a dataset's cases were drawn, and so how its numbers get their intervals and tests."""

from rocreport._options.declared import Options
from rocreport._record.format import DatasetSummary
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs.clustered import Clustered
from rocreport._stats.designs.design import Census, Design
from rocreport._stats.designs.independent import Independent
from rocreport._stats.designs.sampled import Sampled
from rocreport._stats.designs.weighted import Weighted


def design_of(dataset: DatasetSummary, options: Options) -> Design:
    if dataset.role == "population":
        return Census(options.confidence, options.seed)
    return sampling_design(options)


def as_sample(design: Design, tally: Tally) -> Sampled:
    """The design itself; for a census, that of a sample with the same weights and clusters."""
    if isinstance(design, Sampled):
        return design
    kind = Clustered if tally.clusters else Weighted if tally.unit else Independent
    return kind(design.confidence, design.seed)


def sampling_design(options: Options) -> Sampled:
    """The design that the weights and clusters give a sample."""
    design = Clustered if options.cluster else Weighted if options.weight else Independent
    return design(options.confidence, options.seed)
