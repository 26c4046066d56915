"""Choosing one model, and its two thresholds, for `--zones`."""

from dataclasses import replace
from fractions import Fraction

from rocreport._decision.choose import Chosen, chosen_for
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Question
from rocreport._record.lookup import Decision, Lookup

_Answer = tuple[Question, Decision, Chosen]


def chosen_zones(run: Lookup, study: Study, dataset: str) -> list[_Answer]:
    """The two rules of the model with the smallest middle zone, or one rule if that is enough.

    A champion gives way only to a model that clearly beats it at one of the two thresholds.
    """
    decisions = {study.criteria.of(d): d for d in run.decisions if d.chosen_on == dataset}
    low, high, single = ((question, decisions[question.lead]) for question in study.questions)
    models = list(low[1].ranking.models)
    if champion := study.options.champion:
        winners = (d.challenge.winner for _, d in (low, high) if d.challenge)
        models = list(dict.fromkeys([champion, *winners]))

    def answer(question: Question, decision: Decision, model: str) -> _Answer:
        own = replace(decision, recommended=model)
        return question, own, chosen_for(run, study, question, own, model)

    pairs = {model: [answer(*low, model), answer(*high, model)] for model in models}

    def middle(model: str) -> Fraction:
        """The share of the cases between the two thresholds. It is negative if they cross."""
        scored = study.sample(dataset).scored(model)
        lower, upper = (scored.at(chosen.candidate.rule).point for *_, chosen in pairs[model])
        flagged = scored.balance.shares_flagged
        return Fraction(sum(flagged(lower)) - sum(flagged(upper)))

    def is_useless(model: str) -> bool:
        return any(
            c.limits_conflict or c.candidate.rule.threshold is None for *_, c in pairs[model]
        )

    pick = min(models, key=lambda model: (is_useless(model), middle(model)))
    return pairs[pick] if middle(pick) > 0 else [answer(*single, pick)]
