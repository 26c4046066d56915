"""What a limit can be about: a model, or one of its rules. And where that is checked."""

from dataclasses import dataclass

from rocreport._evaluation.limits import Asked
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Basis, Edge
from rocreport._stats.curves.rules import Cutoff


@dataclass(frozen=True)
class Subject:
    """A model and, if it has one, a `rule` with the `criteria` that it answers for.

    A given rule has no `chosen_on`. `assured` has the limits that its margin covers. `yardstick`
    is the champion's rule, against which its rates are measured.
    """

    model: str
    rule: Cutoff | None = None
    chosen_on: str | None = None
    criteria: tuple[Criterion, ...] = ()
    zone: Edge | None = None
    assured: tuple[Limit, ...] = ()
    yardstick: Cutoff | None = None

    def limits(self, study: Study) -> list[Asked]:
        """All that it is held to: its targets, and the limits on its rule and on its model."""
        targets = [Asked.of(criterion) for criterion in self.criteria if not criterion.is_cost]
        limits = filter(self._answers_for, study.limits)
        is_champion = self.model == study.options.champion
        return [*targets, *(a for a in limits if not (is_champion and a.limit.against_champion))]

    def required(self, study: Study) -> list[Asked]:
        return [asked for asked in self.limits(study) if asked.level == "require"]

    def has_requirement(self, study: Study) -> bool:
        """Whether anything is required of the threshold itself, and not only of the model."""
        return bool(self.criteria) or any(a.metric.is_of_a_rule for a in self.required(study))

    def is_default(self, study: Study) -> bool:
        """Whether its threshold is held to the default criteria alone, which nobody asked for."""
        is_required = any(a.metric.is_of_a_rule and not a.criterion for a in self.required(study))
        return bool(self.criteria) and study.has_default_criteria and not is_required

    def is_asked(self, study: Study) -> bool:
        return self.has_requirement(study) and not self.is_default(study)

    def _answers_for(self, asked: Asked) -> bool:
        if not asked.metric.is_of_a_rule:
            return True
        return self.rule is not None and self.zone in (None, asked.metric.zone)

    def datasets(self, study: Study) -> list[str]:
        """Where it is checked: on its judges with both classes, or else on the choosing data."""
        return self._judges(study) or ([self.chosen_on] if self.chosen_on else [*study.plan.shown])

    def datasets_for(self, study: Study, asked: Asked) -> list[str]:
        """Where it is held to one limit. A judge that lacks a class takes part if it can.

        If no judge can, a target or a searched rule falls back on the choosing data. Any other
        limit stays with the judges, where it shows as not measured.
        """
        if not study.incomplete:
            return self.datasets(study)
        able = [s.name for s in study.incomplete if not study.obstacle(s, asked.metric)]
        names = [*self._judges(study), *able]
        if not names and (self.chosen_on or asked.criterion):
            names = self.datasets(study)
        if "reference" in asked.metric.needs:
            names = [name for name in names if not study.is_reference(study.sample(name).whole)]
        return names or [sample.name for sample in study.incomplete]

    def _judges(self, study: Study) -> list[str]:
        if self.chosen_on is None:
            return [sample.name for sample in study.samples if sample.name in study.final_datasets]
        return [*study.plan.judges_of(self.chosen_on)]


def basis_of(study: Study, dataset: str, chosen_on: str | None, of_a_rule: bool = True) -> Basis:
    """How much a dataset can show about a model, or about a rule that `chosen_on` chose."""
    sample, is_shared = study.sample(dataset), dataset in study.compromised
    is_the_chooser = chosen_on == study.plan.chooser
    if sample.summary.role == "train":
        return "seen"
    # The model that is refitted on all the data scores differently, so its rule needs a judge.
    is_alone = dataset in study.plan.choosers and not study.plan.judges_of(dataset)
    if of_a_rule and sample.summary.is_out_of_fold and is_alone:
        return "seen"
    # A census is exact, so it can judge the rule that it chose.
    if dataset != chosen_on or (is_the_chooser and not sample.design.sampled):
        return "shared" if is_shared else "judge"
    return "choice" if is_the_chooser and not is_shared else "seen"
