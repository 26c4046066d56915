"""Choosing one model, and its two thresholds, for `--zones`."""

from fractions import Fraction

from rocreport._decision.aims import aims_of
from rocreport._decision.contest import Contest, contest_of
from rocreport._evaluation.study import Study


def zone_picks(study: Study, low: Contest, high: Contest) -> dict[Contest, str]:
    """The model with the smallest middle zone, for both contests.

    If its thresholds cross, one is enough, and a contest for both targets takes their place. A
    champion gives way only to a model that clearly beats it at one of the two thresholds.
    """
    sample, models = low.sample, [model for model in low.entries if model in study.candidates]
    if champion := study.options.incumbent:
        models = list(dict.fromkeys([champion, low.pick(study), high.pick(study)]))

    def middle(model: str) -> Fraction:
        """The share of the cases between the two thresholds. It is negative if they cross."""
        scored = sample.scored(model)
        lower, upper = (scored.at(c.entries[model].found.rule).point for c in (low, high))
        flagged = scored.balance.shares_flagged
        return Fraction(sum(flagged(lower)) - sum(flagged(upper)))

    def tier(model: str) -> tuple[int, ...]:
        return tuple(map(sum, zip(low.entries[model].tier, high.entries[model].tier, strict=True)))

    pick = min(models, key=lambda model: (tier(model), middle(model)))
    if middle(pick) > 0:
        return {low: pick, high: pick}
    [aim] = aims_of(study)
    single = contest_of(study, sample, aim)
    return {single: single.pick(study)}
