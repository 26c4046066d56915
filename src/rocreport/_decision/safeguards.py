"""Checks that nobody asks for, which keep a pass from a model that meets its limits and is useless.

They are watched, so one that is not met gives a caution and never fails the review.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from rocreport._decision.checks import chance_check, clear_check, has_enough_outcomes
from rocreport._decision.latest_period import latest_period_checks
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._options.metric_limits import Limit
from rocreport._record.format import Check, Verdict
from rocreport._record.lookup import Lookup
from rocreport._stats.curves.rules import rule_of
from rocreport._stats.designs import sampling_design
from rocreport._stats.inference.intervals import without_interval
from rocreport._stats.measures.linearised import FEWEST_IN_CLASS


def safeguard_checks(run: Lookup, study: Study, checks: Sequence[Check]) -> Iterator[Check]:
    """The safeguards that give a caution. `checks` are those of the rules and the limits."""
    if not run.is_anything_asked:
        return
    samples = [study.sample(name) for name in study.final_datasets]
    # A rule with a requirement has its own check against chance, which covers its model too.
    for model in (m for m in run.models_under_review if all(r.model != m for r in run.asked)):
        for sample in samples if study.options.require or study.options.watch else ():
            yield from (c for c in _against_chance(run, study, sample, model) if c.verdict != "met")
            yield from _groups_against_chance(sample, model)
    yield from latest_period_checks(run, study, checks)


def _against_chance(run: Lookup, study: Study, sample: Sample, model: str) -> Iterator[Check]:
    """Hold a model, and each of its rules, to beating chance. This applies to a census too."""
    scored, design = sample.scored(model), sampling_design(study.options)
    auc = design.auc(scored.tally, scored.auc)
    if is_thin := min(design.effective(scored.tally)) < FEWEST_IN_CLASS:
        auc = without_interval(auc, "few_cases")
    lowest = auc.low if auc.low is not None else auc.value or 0
    verdict: Verdict = "met" if lowest > 0.5 and not is_thin else "inconclusive"
    yield Check(
        "auc > 0.5", "watch", "auc", model, None, sample.name, None, auc, verdict, kind="chance"
    )
    for advice in (advice for advice in run.recommendations if advice.model == model):
        yield replace(chance_check(sample.whole, model, rule_of(advice), design, 1), level="watch")


def _groups_against_chance(sample: Sample, model: str) -> Iterator[Check]:
    """Find the groups in which a model clearly ranks the classes the wrong way round."""
    chance = Limit("auc", True, Fraction(1, 2), "auc > 0.5")
    for part in sample.parts:
        if has_enough_outcomes(part.models[model]):
            check = clear_check(part, model, None, chance, among=len(sample.parts))
            if check.verdict == "not_met":
                yield replace(check, kind="chance")
