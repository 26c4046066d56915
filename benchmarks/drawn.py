"""Simulated tables, put through rocreport's own decision without writing a report."""

from dataclasses import dataclass
from functools import cached_property

import rocreport
from rocreport._decision.decide import decide
from rocreport._evaluation.resolve import resolved
from rocreport._evaluation.samples import samples_of
from rocreport._inputs.cases import Cases
from rocreport._inputs.dataset import Dataset
from rocreport._inputs.design import whole_weights
from rocreport._inputs.read import Data, read_data
from rocreport._inputs.sources import Source
from rocreport._options.parse import parse
from rocreport._pipeline import study_of
from rocreport._record.format import DatasetSummary


@dataclass(frozen=True)
class Drawn:
    """One simulated dataset: its columns, the options that name them, and its cases by class."""

    table: dict
    columns: dict
    dataset: Dataset

    @cached_property
    def sample(self):
        [sample] = samples_of(data_of([self]), parse(self.columns))
        return sample


def as_drawn(table, role, pairing="rows"):
    """Split a table by class. It needs no parsing, so it bypasses the readers, which are slow."""
    label, clusters = table["label"], table.get("cluster")
    columns = {name: name for name in ("label", "weight", "cluster") if name in table}
    columns["score"] = [name for name in table if name not in columns]
    counts, unit = whole_weights(table["weight"] * 1.0) if "weight" in table else (None, None)

    def cases(model, rows):
        values = {} if clusters is None else {"cluster": clusters[rows]}
        return Cases(table[model][rows], None if counts is None else counts[rows], (), unit, values)

    summary = DatasetSummary(role, role, int(label.sum()), int((~label).sum()), 0, (), pairing)
    models = {model: (cases(model, label), cases(model, ~label)) for model in columns["score"]}
    return Drawn(table, columns, Dataset(summary, models))


def data_of(datasets):
    return Data([each.dataset for each in datasets], {}, (), (), {}, (), {}, {}, None)


def studied(datasets, **options):
    return study_of(data_of(datasets), parse(datasets[0].columns | options))


def decided(datasets, **options):
    """The study of some drawn datasets, and its decision."""
    study = studied(datasets, **options)
    return study, decide(study)


def read(tables, **options):
    """The study of some tables, given by role. They are read as a user's are."""
    given = parse(options)
    data = read_data([Source(table, role) for role, table in tables.items()], given)
    return study_of(data, resolved(given, data))


def evaluate(datasets, **options):
    tables = {each.dataset.summary.name: each.table for each in datasets}
    return rocreport.evaluate(**tables, **datasets[0].columns, **options)
