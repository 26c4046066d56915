"""Who chooses the rules, who judges them, and which dataset is the reference."""

from collections.abc import Sequence

from rocreport._errors import Opt, RocReportError, listing, nearest
from rocreport._evaluation.samples import Sample, largest_first
from rocreport._inputs.sources import dataset_named
from rocreport._options.declared import Options
from rocreport._record.format import Plan, Role, final_datasets


def plan_of(
    samples: Sequence[Sample], incomplete: Sequence[Sample], options: Options, has_previous: bool
) -> Plan:
    """Decide each dataset's part.

    With no appointed chooser, each held-out dataset chooses for itself. Training data chooses only
    if it is all there is. A searched rule is judged by every held-out dataset but its chooser. A
    given rule is judged by the test and population datasets, or else by the validation ones.

    The `incomplete` datasets lack a class. They only judge, each limit that they can measure.
    """
    if options.choose_on in _names(incomplete):
        raise RocReportError(
            Opt("choose_on"), f" names {options.choose_on!r}, but choosing takes both classes."
        )
    chooser = appointed_chooser(samples, options)
    held_out = [sample for sample in samples if sample.summary.role != "train"]
    if options.threshold:
        final = final_datasets(
            {sample.name: sample.summary.role for sample in (*held_out, *incomplete)}
        )
        judges = [sample for sample in held_out if sample.name in final]
    else:
        judges = [sample for sample in held_out if chooser not in (None, sample)]
    choosers = _names([chooser] if chooser else held_out)
    reference = _reference(samples, chooser, [*judges, *incomplete], has_previous)
    return Plan(choosers, _names(judges), *reference)


def _reference(
    samples: Sequence[Sample], chooser: Sample | None, judges: Sequence[Sample], has_previous: bool
) -> tuple[str | None, str | None]:
    """The dataset that drift is measured against, and its period if it is only one.

    It is the first that exists of: the dataset that chooses for others, or the validation set; the
    training data; the previous report (None); the first period; the largest dataset.
    """
    is_only_judge = [chooser] == list(judges) or not judges
    if chooser and not is_only_judge:
        return chooser.name, None
    others = [sample for sample in samples if sample is not chooser and sample not in judges]
    if (earlier := _largest(others, "validation", "train")) is not None:
        return earlier.name, None
    if has_previous:
        return None, None
    if dated := [sample for sample in largest_first(samples) if sample.dataset.periods]:
        first = min(dated, key=lambda sample: sample.dataset.periods[0])
        return first.name, first.dataset.periods[0]
    return largest_first(samples)[0].name, None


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
