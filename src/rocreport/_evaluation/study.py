"""A study: the samples, the plan for them, and what is asked of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from rocreport._evaluation.limits import Asked, limits_of
from rocreport._evaluation.samples import Sample, largest_first
from rocreport._evaluation.slices import Slice
from rocreport._options.criteria import Criteria
from rocreport._options.declared import SEARCHES, Options
from rocreport._record.format import (
    Baseline,
    Membership,
    Plan,
    Previous,
    SliceKind,
    Subgroup,
    final_datasets,
)
from rocreport._stats.designs import sampling_design
from rocreport._stats.metrics.registry import AnyMetric
from rocreport._stats.searches import search_for
from rocreport._stats.searches.search import Search


@dataclass(frozen=True, eq=False)
class Study:
    options: Options
    samples: list[Sample]
    plan: Plan
    previous: Previous | None = None
    baselines: dict[str, Baseline] = field(default_factory=dict)
    #: The datasets that share rows with the training or the choosing data.
    compromised: frozenset[str] = frozenset()
    #: The judges that lack a class or both. They are not among the `samples`, nor in the plan.
    incomplete: Sequence[Sample] = ()
    membership: Membership | None = None
    _cuts: dict[tuple[str, str, str], list[Slice]] = field(
        default_factory=dict, init=False, repr=False
    )

    def __post_init__(self) -> None:
        for sample in self.every_sample:
            if sample.name != self.plan.reference or self.plan.reference_period is not None:
                for cases in (sample.whole, *sample.parts):
                    for model, scored in cases.models.items():
                        scored.baseline = self.baselines.get(model)
                        if sample.name == self.plan.reference:
                            scored.later = partial(sample.after_first_period, model, cases.subgroup)

    @property
    def every_sample(self) -> list[Sample]:
        return [*self.samples, *self.incomplete]

    @property
    def rows(self) -> int:
        return sum(sample.dataset.rows for sample in self.every_sample)

    def obstacle(self, sample: Sample, metric: AnyMetric) -> str | None:
        """The reason why a dataset that lacks a class is no judge of a metric, if it is none."""
        sizes = sample.summary.positives, sample.summary.negatives
        if all(sizes):
            return None
        if not any(sizes) and "labels" in metric.needs:
            return "no_outcomes"
        if not all(sizes[side] for side in metric.sides):
            return "one_class"
        return "projected" if self.options.prevalence and metric.is_projected else None

    @property
    def final_datasets(self) -> list[str]:
        """Where limits are judged, and results are cut into periods and grades."""
        return final_datasets({sample.name: sample.summary.role for sample in self.every_sample})

    def is_reference(self, cases: Slice) -> bool:
        """Whether these cases, or the dataset that they are part of, is what drift is against."""
        period = cases.subgroup.value if cases.subgroup and cases.kind == "period" else None
        return cases.dataset == self.plan.reference and self.plan.reference_period in (None, period)

    def slices(self, sample: Sample, model: str, kind: SliceKind | None) -> list[Slice]:
        if kind == "period":
            return self.periods(sample, model)
        if kind == "grade":
            return self.grades(sample, model)
        return sample.parts if kind == "group" else []

    def periods(self, sample: Sample, model: str) -> list[Slice]:
        """Every period from a dataset's first to its last, empty ones too."""
        if (key := (sample.name, model, "period")) not in self._cuts:
            names = {name: code for code, name in enumerate(sample.dataset.periods)}
            cut = sample.cut(model, "period", names) if names else {}
            for name, scored in cut.items():
                is_reference = (sample.name, name) == (
                    self.plan.reference,
                    self.plan.reference_period,
                )
                scored.baseline = None if is_reference else sample.scored(model).baseline
            column = self.options.date or ""
            self._cuts[key] = [
                Slice(sample.name, Subgroup(column, n), {model: s}, "period")
                for n, s in cut.items()
            ]
        return self._cuts[key]

    def grades(self, sample: Sample, model: str) -> list[Slice]:
        """The grades that have a case. One grade has no drift of its own."""
        if (column := self.options.grade) is None:
            return []
        if (key := (sample.name, model, "grade")) not in self._cuts:
            self._cuts[key] = [
                Slice(sample.name, Subgroup(column, name), {model: scored}, "grade")
                for name, scored in sample.cut(model, "grade", sample.scorers[model].grades).items()
                if sum(scored.everyone.tally.size)
            ]
        return self._cuts[key]

    @cached_property
    def limits(self) -> list[Asked]:
        return limits_of(self.options)

    @property
    def models(self) -> list[str]:
        return list(self.samples[0].whole.models)

    @property
    def candidates(self) -> list[str]:
        """The models that can be picked: all but a champion that is only the yardstick.

        Where one model serves all the members of an overview, there is only that one.
        """
        if self.membership and self.membership.model:
            return [self.membership.model]
        return [model for model in self.models if model != self.options.yardstick]

    @property
    def members(self) -> int:
        """How many reports share the risk of a margin, or of a false warning."""
        return self.membership.members if self.membership else 1

    @property
    def warning_confidence(self) -> float:
        """The confidence of the tests behind this report's warnings."""
        confidence = self.options.confidence
        return 1 - (1 - confidence) / self.members if self.membership else confidence

    def sample(self, name: str) -> Sample:
        return next(sample for sample in self.every_sample if sample.name == name)

    @property
    def chooser(self) -> Sample | None:
        """The sample that chooses the rules, or None if several each choose for themselves."""
        return None if self.plan.chooser is None else self.sample(self.plan.chooser)

    @cached_property
    def criteria(self) -> Criteria:
        return Criteria(self.options)

    @property
    def has_default_criteria(self) -> bool:
        """Whether nobody asked for the criteria, here or in the report that they come from."""
        none_given = set(SEARCHES) <= set(self.options.defaults)
        return none_given and (self.previous is None or self.previous.had_default_criteria)

    @property
    def has_margins(self) -> bool:
        """The default criteria give the textbook's points, which have none."""
        return self.options.margin and not self.has_default_criteria

    @cached_property
    def searches(self) -> list[Search]:
        return [search_for(criterion) for criterion in self.criteria]

    @cached_property
    def by_importance(self) -> list[Sample]:
        """The samples in an order that no name decides: those that choose, then the largest."""
        others_last = {sample: sample.name not in self.plan.choosers for sample in self.samples}
        return sorted(largest_first(self.samples), key=others_last.__getitem__)

    def auc_error(self, dataset: str, model: str) -> float:
        """How much a model's AUC varies between datasets like this one, even if it is a census."""
        scored = self.sample(dataset).scored(model)
        if scored.design.sampled:
            return scored.auc_estimate.se or 0.0
        return sampling_design(self.options).auc(scored.tally, scored.auc).se or 0.0

    def thresholds(self, model: str) -> list[float]:
        """The thresholds that were given for this model, by its name or for every model."""
        given = (threshold.value for threshold in self.options.threshold)
        return list(dict.fromkeys(value for name, value in given if name in (None, model)))
