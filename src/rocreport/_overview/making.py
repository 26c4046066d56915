"""An overview of one run: a loop around the steps of an ordinary report."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import fsum

from rocreport._decision.serving import eligible, serving, standings
from rocreport._errors import OneClassError, Opt, RocReportError, listing, nearest
from rocreport._evaluation.carried import before_reading
from rocreport._evaluation.provenance import provenance_of
from rocreport._evaluation.reopen import reopened
from rocreport._evaluation.study import Study
from rocreport._inputs.ambiguous import AmbiguousError
from rocreport._inputs.blocks import Block
from rocreport._inputs.read import Data, data_from
from rocreport._inputs.several.members import Members, members_of
from rocreport._inputs.sources import Source
from rocreport._options.declared import SEARCHES, Options
from rocreport._options.members import Own, with_own
from rocreport._overview.together import Cases, rows_of
from rocreport._pipeline import check_options, run_from, studied, with_short_paths
from rocreport._record.format import Input, Membership
from rocreport._record.overview import (
    OVERVIEW_FORMAT,
    MeanAuc,
    Member,
    OverviewRecord,
    hashed_input,
    member_of,
    verdict_over,
)
from rocreport._record.stored import Stored, StoredOverview, read_either
from rocreport._text.run import Run

_log = logging.getLogger("rocreport")


def overview_of(
    sources: Sequence[Source],
    given: Options,
    own: Mapping[str, Own],
    as_recorded: Callable[[str], str] = str,
) -> OverviewRecord:
    """Evaluate each member of the sources. `own` has the options that some members replace."""
    for each in (None, *own.values()):
        check_options(with_own(given, each))
    given, earlier = _with_previous(given)
    # The columns that carry over, such as the groups, are no labels.
    reading = before_reading(given, reopened(next(iter(earlier.values())))) if earlier else given
    with members_of(with_short_paths(sources, as_recorded), reading) as members:
        _check_names(members.names, own, earlier)
        return _Maker(members, given, own, earlier, as_recorded).record()


def _with_previous(given: Options) -> tuple[Options, dict[str, Stored]]:
    """The options with the previous overview's title, and that overview's members by name."""
    if given.previous is None:
        return given, {}
    if not isinstance(stored := read_either(given.previous), StoredOverview):
        raise RocReportError(
            f"{stored.path} is a single report, and an overview is compared with an overview. "
            "Make one of the earlier reports with rocreport overview."
        )
    if "title" in given.defaults:
        given = replace(given, title=stored.record.settings.title)
    return given, {m.name: stored.member(m.record) for m in stored.record.members if m.record}


def _check_names(names: list[str], own: Mapping[str, Own], earlier: Mapping[str, Stored]) -> None:
    for name in (name for name in own if name not in names):
        raise RocReportError(
            f"There is no member {name!r}.{nearest(name, names)} The members are "
            f"{listing(names, 30)}."
        )
    if gone := [name for name in earlier if name not in names]:
        raise RocReportError(
            f"The previous overview has {listing(gone)}, which this data lacks, so this review "
            "would not check all that it did. Add them under the same names, or leave out ",
            Opt("previous"),
            ".",
        )


class _Maker:
    """Evaluates the members one at a time, so that only one member's cases are in memory."""

    def __init__(
        self,
        members: Members,
        given: Options,
        own: Mapping[str, Own],
        earlier: Mapping[str, Stored],
        as_recorded: Callable[[str], str],
    ):
        self._members, self._given, self._own, self._earlier = members, given, own, earlier
        self._as_recorded, self._is_joint = as_recorded, members.kind != "values"
        self._runs: dict[str, Run] = {}
        self._cases: dict[str, Cases] = {}

    def record(self) -> OverviewRecord:
        names, model = self._members.names, self._serving() if self._is_joint else None
        lacks: dict[str, OneClassError] = {}
        for number, name in enumerate(names, 1):
            _log.info("Member %d of %d: %s", number, len(names), name)
            try:
                with _about(name):
                    self._evaluate(name, model)
            except OneClassError as error:
                lacks[name] = error.with_traceback(None)
        if not self._runs:
            raise RocReportError("No member can be evaluated. ", lacks[names[0]].message)
        settings = replace(self._given, previous=self._recorded_previous).recorded()
        made = provenance_of(_inputs([*self._runs.values()]), settings)
        members = tuple(
            self._left_out(name, lacks[name]) if name in lacks else self._member(name, made.command)
            for name in names
        )
        are_classes, cases = self._members.kind == "classes", self._cases.values()
        together = (c.of_classes(not lacks) if are_classes else c.of_labels() for c in cases)
        return OverviewRecord(
            *(OVERVIEW_FORMAT, self._members.kind, members, verdict_over(members), settings, made),
            own=dict(self._own),
            model=model,
            by_position=self._members.by_position,
            mean_aucs=tuple(_mean_aucs([*self._runs.values()])) if self._is_joint else (),
            together=tuple(each for own in together for each in own),
            confusion=tuple(
                c for own in cases if are_classes and not lacks for c in own.confusion()
            ),
        )

    @property
    def _recorded_previous(self) -> str | None:
        return self._given.previous and self._as_recorded(self._given.previous)

    def _options(self, name: str) -> Options:
        options = with_own(self._given, self._own.get(name))
        previous = options.previous if name in self._earlier else None
        return replace(options, title=f"{options.title}: {name}", previous=previous)

    def _studied(
        self, name: str, model: str | None = None, rows: dict[str, list[Block]] | None = None
    ) -> tuple[Study, Data]:
        tables = self._members.tables(name)
        study, data = studied(
            lambda options: data_from(tables, options, rows),
            self._options(name),
            self._earlier.get(name),
            as_recorded=self._as_recorded,
        )
        for cases in (sample.summary for sample in study.incomplete):
            # Alone, such a member could pass on its margin. In a list, that would go unnoticed.
            if cases.positives or cases.negatives:
                lacking = "negatives" if cases.positives else "positives"
                raise OneClassError(f"The dataset {cases.name!r} has no {lacking}.")
        if self._is_joint and study.options.incumbent:
            raise RocReportError(
                "One model serves every label, so ",
                Opt("champion"),
                " needs a limit against it here, such as ",
                Opt("require", "auc >= champion - 0.01"),
                ".",
            )
        return replace(study, membership=Membership(name, len(self._members.names), model)), data

    def _serving(self) -> str | None:
        found = []
        for name in self._members.names:
            _log.info("Comparing the models: %s", name)
            with suppress(OneClassError), _about(name):
                study, _ = self._studied(name)
                if len(study.models) == 1:
                    return eligible(study)[0]
                found.append(standings(study))
        if not found:
            return None
        if (model := serving(found)) is None:
            raise RocReportError(
                "One model serves every label, so give every label a threshold for the same one."
            )
        return model

    def _evaluate(self, name: str, model: str | None) -> None:
        rows: dict[str, list[Block]] = {}
        study, data = self._studied(name, model, rows)
        run = self._runs[name] = run_from(study, data)
        if model is None:
            return
        for dataset in study.final_datasets:
            # Spark counts each member apart, so its rows are not the same cases in two members.
            if any(block.reading.table.format == "spark" for block in rows[dataset]):
                continue
            own = rows_of(rows[dataset], model)
            if dataset not in self._cases:
                self._cases[dataset] = Cases(dataset, own)
            self._cases[dataset].add(name, run, model, own)

    def _member(self, name: str, command: str) -> Member:
        """Only the overview's command gives a member's numbers again."""
        record = self._runs[name].record
        return member_of(
            name, replace(record, provenance=replace(record.provenance, command=command))
        )

    def _left_out(self, name: str, error: OneClassError) -> Member:
        options, earlier = self._options(name), self._earlier.get(name)
        asking = {*SEARCHES, "require", "watch"} - {*options.defaults}
        is_asked = asking or (earlier and reopened(earlier).is_anything_asked)
        return Member(name, None, "caution" if is_asked else "none", error.lack)


@contextmanager
def _about(member: str) -> Iterator[None]:
    """Name the member in an error that stops the run."""
    try:
        yield
    except (OneClassError, AmbiguousError):
        raise
    except RocReportError as error:
        raise RocReportError(f"For the member {member!r}: ", error.message) from error


def _inputs(runs: Sequence[Run]) -> tuple[Input, ...]:
    """Each input once. A member's hash of a table in memory is of the columns that it used."""
    inputs = []
    for own in zip(*(run.record.provenance.inputs for run in runs), strict=True):
        first, hashes = own[0], "".join(source.sha256 for source in own)
        sha256 = first.sha256 if first.path else hashlib.sha256(hashes.encode()).hexdigest()
        inputs.append(hashed_input(first.path, first.format, sha256, first))
    return tuple(inputs)


def _mean_aucs(runs: Sequence[Run]) -> Iterator[MeanAuc]:
    def leads(run: Run, model: str) -> bool:
        if run.decisions:
            return run.decisions[0].ranking.place(model) == 1
        return run.auc_rank(run.plan.choosers[0], model) == 1

    for dataset in dict.fromkeys(name for run in runs for name in run.datasets):
        own = [run for run in runs if dataset in run.datasets]
        for model in sorted(runs[0].models):
            mean = fsum(run.auc(dataset, model) for run in own) / len(own)
            yield MeanAuc(model, dataset, mean, len(own), sum(leads(run, model) for run in runs))
