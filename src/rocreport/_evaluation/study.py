"""A study: the samples, the plan for them, and the questions that are put to them."""

from dataclasses import dataclass, field
from functools import cached_property

from rocreport._evaluation.samples import Sample, largest_first
from rocreport._options.criteria import Criteria, Question
from rocreport._options.declared import SEARCHES, Options
from rocreport._record.format import Plan, Previous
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
    _joint_rules: dict[tuple[str, str, Question], JointRule | None] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def models(self) -> list[str]:
        return list(self.samples[0].whole.models)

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
            sample, limits = self.sample(dataset), [c.limit for c in question.requirements]
            # A margin needs cases that the model was not fitted on.
            models = None if sample.summary.role == "train" else len(self.models)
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
