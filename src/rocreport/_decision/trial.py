"""The trial of one rule: where it is checked, and how much each of those datasets can show."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from rocreport._decision.checks import (
    chance_check,
    requirement_check,
    selective_check,
    subgroup_checks,
)
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Basis, Check, Edge
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.designs import sampling_design
from rocreport._stats.searches.margins import has_margin


@dataclass(frozen=True)
class Candidate:
    """A rule that is up for use, and what it is held to. A given rule has no `chosen_on`."""

    model: str
    rule: Cutoff
    chosen_on: str | None
    requirements: Sequence[Criterion]
    zone: Edge | None = None

    def held_to(self, study: Study) -> list[Criterion | Limit]:
        """Its own requirements, and then the study's required limits that apply to it."""
        return [*self.requirements, *study.required_of(self.zone)]


def checks_of(study: Study, candidate: Candidate, compromised: Collection[str]) -> list[Check]:
    """Every check on a rule. One with no requirement asks nothing, and so has none.

    The `compromised` datasets share rows with the training or the choosing data.
    """
    required = candidate.held_to(study)
    if not required:
        return []
    model, rule, design = candidate.model, candidate.rule, sampling_design(study.options)
    bases, checks = _bases(study, candidate.chosen_on, compromised), []
    for sample in map(study.sample, bases):
        picks = len(study.models) if sample.name == candidate.chosen_on else 1
        checks += [requirement_check(sample.whole, model, rule, each) for each in required]
        checks.append(chance_check(sample.whole, model, rule, design, picks))
        checks.append(selective_check(sample.whole, model, rule))
    parts = [part for name in bases for part in study.sample(name).parts]
    if candidate.chosen_on is not None:
        # A group that no judge has can still be seen to fail on the choosing data.
        judged = {part.subgroup for part in parts}
        parts += [p for p in study.sample(candidate.chosen_on).parts if p.subgroup not in judged]
    checks += subgroup_checks(parts, model, rule, required, design)
    checks = [_on_basis(check, bases.get(check.dataset, "seen")) for check in checks]
    with_margin = _with_margin(study, candidate, checks, compromised)
    return [replace(check, assured=_is_assured(check, with_margin)) for check in checks]


def _bases(study: Study, chosen_on: str | None, compromised: Collection[str]) -> dict[str, Basis]:
    """The datasets on which a rule is checked: its judges, or else the data that chose it."""
    plan = study.plan
    judges = plan.judges_of(chosen_on)
    if chosen_on and chosen_on == plan.chooser and not study.sample(chosen_on).design.sampled:
        # A lone census is exact, so it judges the rule that it chose.
        judges = judges or (chosen_on,)
    if judges:
        return {name: "shared" if name in compromised else "judge" for name in judges}
    if chosen_on is None:
        return dict.fromkeys(plan.choosers, "seen")
    return {chosen_on: "choice" if _can_assure(study, chosen_on, compromised) else "seen"}


def _can_assure(study: Study, chosen_on: str, compromised: Collection[str]) -> bool:
    """A margin counts only if it comes from the one choosing dataset, and that is held out."""
    is_held_out = study.sample(chosen_on).summary.role != "train" and chosen_on not in compromised
    return is_held_out and chosen_on == study.plan.chooser


def _on_basis(check: Check, basis: Basis) -> Check:
    """Only a fair judge can show a requirement to be met. Any dataset can show it to fail."""
    if check.kind == "requirement" and check.verdict == "met" and basis != "judge":
        check = replace(check, verdict="inconclusive")
    return replace(check, basis=basis)


def _with_margin(
    study: Study, candidate: Candidate, checks: Sequence[Check], compromised: Collection[str]
) -> set[str]:
    """The texts of the limits that the judges leave open, and that the rule has a margin for."""
    if candidate.chosen_on is None or not _can_assure(study, candidate.chosen_on, compromised):
        return set()
    unproven = {c.limit for c in checks if not (c.subgroup or c.is_confirmed)}
    targets = (criterion.limit for criterion in candidate.requirements if not criterion.is_cost)
    left = [
        limit for limit in (*targets, *study.required_of(candidate.zone)) if limit.text in unproven
    ]
    claims = study.picks(candidate.zone) * len({limit.on_flags for limit in left})
    scored = study.sample(candidate.chosen_on).scored(candidate.model)
    return {limit.text for limit in left if has_margin(scored, candidate.rule, limit, claims)}


def _is_assured(check: Check, with_margin: Collection[str]) -> bool:
    if check.subgroup is not None or check.basis not in ("judge", "choice"):
        return False
    if check.kind == "requirement":
        return check.limit in with_margin and bool(check.estimate_meets)
    return check.basis == "choice" and check.verdict == "met"
