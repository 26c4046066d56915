"""Who chooses the rules, who judges them, and which dataset is the reference."""

from collections.abc import Sequence

from rocreport._errors import Opt, RocReportError, listing, nearest
from rocreport._evaluation.samples import Sample, largest_first
from rocreport._inputs.sources import dataset_named
from rocreport._options.declared import Options
from rocreport._record.format import Plan, Role


def plan_of(samples: Sequence[Sample], options: Options, reviews_given_rules: bool) -> Plan:
    """Decide each dataset's part.

    With no appointed chooser, each held-out dataset chooses for itself. Training data chooses only
    if it is all there is. A searched rule is judged by every held-out dataset but its chooser. A
    given rule is judged by the test and population datasets, or else by the validation ones.
    """
    chooser, train = appointed_chooser(samples, options), _largest(samples, "train")
    held_out = [sample for sample in samples if sample.summary.role != "train"]
    if reviews_given_rules:
        judges = [sample for sample in held_out if sample.summary.role != "validation"] or held_out
    else:
        judges = [sample for sample in held_out if chooser not in (None, sample)]
    reference = chooser or train or _largest(samples, "test", "population")
    assert reference is not None
    return Plan(_names([chooser] if chooser else held_out), _names(judges), reference.name)


def appointed_chooser(samples: Sequence[Sample], options: Options) -> Sample | None:
    """The dataset that chooses for the others, by its role or because the user named it."""
    if options.choose_on is None:
        only_train = all(sample.summary.role == "train" for sample in samples)
        return _largest(samples, "train" if only_train else "validation")
    named, usual = {s.name: s for s in samples}, dataset_named(options.choose_on, options)
    for name in (options.choose_on, usual[0] if usual else None):
        if name in named:
            return named[name]
    raise RocReportError(
        Opt("choose_on"),
        f" names {options.choose_on!r}, which is not a dataset."
        f"{nearest(options.choose_on, named)} The datasets are {listing([*named])}.",
    )


def _largest(samples: Sequence[Sample], *roles: Role) -> Sample | None:
    """The largest sample of the first of these roles that has any."""
    for role in roles:
        if own := [sample for sample in samples if sample.summary.role == role]:
            return largest_first(own)[0]
    return None


def _names(samples: Sequence[Sample]) -> tuple[str, ...]:
    return tuple(sample.name for sample in samples)
