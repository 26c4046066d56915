"""A study: the samples, the plan for them, and the questions that are put to them."""

from dataclasses import dataclass, field
from functools import cached_property

from rocreport._evaluation.limits import Asked, limits_of
from rocreport._evaluation.samples import Sample, largest_first
from rocreport._evaluation.slices import Slice
from rocreport._options.criteria import Criteria, Question
from rocreport._options.declared import SEARCHES, Options
from rocreport._options.metric_limits import Limit
from rocreport._options.zones import edge_for
from rocreport._record.format import (
    Baseline,
    Edge,
    Plan,
    Previous,
    SliceKind,
    Subgroup,
    final_datasets,
)
from rocreport._stats.designs import sampling_design
from rocreport._stats.searches import search_for
from rocreport._stats.searches.joint import JointRule, best_within
from rocreport._stats.searches.search import Search


@dataclass(frozen=True, eq=False)
class Study:
    options: Options
    samples: list[Sample]
    plan: Plan
    previous: Previous | None = None
    baselines: dict[str, Baseline] = field(default_factory=dict)
    _cuts: dict[tuple[str, str, str], list[Slice]] = field(
        default_factory=dict, init=False, repr=False
    )
    _joint_rules: dict[tuple[str, str, Question], JointRule | None] = field(
        default_factory=dict, init=False, repr=False
    )

    def __post_init__(self) -> None:
        for sample in self.samples:
            if sample.name != self.plan.reference or self.plan.reference_period is not None:
                for cases in (sample.whole, *sample.parts):
                    for model, scored in cases.models.items():
                        scored.baseline = self.baselines.get(model)

    @property
    def final_datasets(self) -> list[str]:
        """Where limits are judged, and results are cut into periods and grades."""
        return final_datasets({sample.name: sample.summary.role for sample in self.samples})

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
        if (column := self.options.grade) is None or sample.name not in self.final_datasets:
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
    def required(self) -> tuple[Limit, ...]:
        """The limits that are requirements of every rule."""
        return tuple(asked.limit for asked in self.limits if asked.is_requirement)

    @cached_property
    def questions(self) -> list[Question]:
        if not self.options.zones:
            return self.criteria.questions(self.required)
        is_given = self.options.threshold and not self.options.champion
        return [] if is_given else self.criteria.zone_questions(self.required)

    def required_of(self, zone: Edge | None) -> tuple[Limit, ...]:
        """The required limits that a rule answers for, if it bounds this zone."""
        return tuple(each for each in self.required if zone in (None, edge_for(each.metric)))

    @property
    def models(self) -> list[str]:
        return list(self.samples[0].whole.models)

    def picks(self, zone: Edge | None) -> int:
        """How many thresholds share a margin's risk: one for each model, or two with zones."""
        return len(self.models) * (2 if zone else 1)

    def sample(self, name: str) -> Sample:
        return next(sample for sample in self.samples if sample.name == name)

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

    def joint_rule(self, dataset: str, model: str, question: Question) -> JointRule | None:
        """A model's best rule within all of a question's limits, or None if it has none."""
        if (key := (dataset, model, question)) not in self._joint_rules:
            sample, limits = self.sample(dataset), question.limits
            # A margin needs cases that the model was not fitted on.
            models = None if sample.summary.role == "train" else self.picks(question.zone)
            search = search_for(question.lead)
            self._joint_rules[key] = best_within(sample.scored(model), search, limits, models)
        return self._joint_rules[key]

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
