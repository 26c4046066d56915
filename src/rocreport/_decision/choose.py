"""Choosing the model and the threshold for one question. Only the choosing data has a say."""

from typing import NamedTuple

from rocreport._decision.trial import Candidate
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Question
from rocreport._record.format import RATES, NoMargin
from rocreport._record.lookup import Decision, Lookup
from rocreport._stats.curves.rules import rule_of
from rocreport._stats.inference.significance import cases_to_assure
from rocreport._stats.searches.margins import assured_rule


class Chosen(NamedTuple):
    """A searched rule. `has_margin` is about the target of the criterion that chose it.

    With `limits_conflict`, no rule satisfies all the limits, and this is that criterion's own.
    """

    candidate: Candidate
    has_margin: bool
    limits_conflict: bool = False


def chosen_for(
    run: Lookup, study: Study, question: Question, decision: Decision, only: str | None = None
) -> Chosen:
    """The rule that answers a question. `decision` is that of the criterion that leads it.

    With `only`, that model is the one to choose a threshold for.
    """
    name, lead, asked = decision.chosen_on, question.lead, question.requirements
    if question.has_own_search:
        # A champion's contest has settled the model. Otherwise the ranking settles only ties.
        models = [decision.model] if decision.challenge or only else decision.ranking.models
        offers = {m: joint for m in models if (joint := study.joint_rule(name, m, question))}
        if offers:
            model = min(offers, key=lambda each: offers[each].merit)
            needed = question.limits if lead.is_cost else [lead.limit]
            has_margin = all(limit in offers[model].with_margin for limit in needed)
            return Chosen(
                Candidate(model, offers[model].rule, name, asked, question.zone), has_margin
            )
    plain = run.deployed(decision, name)
    candidate = Candidate(
        decision.model, rule_of((run.with_margin(plain) or plain).point), name, asked, question.zone
    )
    return Chosen(candidate, run.assured(plain) is not None, question.is_joint)


def lack_of_margin(study: Study, question: Question, chosen: Chosen) -> NoMargin | None:
    """Why a searched threshold has no margin for its target. A cost or a census needs none."""
    assert chosen.candidate.chosen_on is not None
    sample, lead = study.sample(chosen.candidate.chosen_on), question.lead
    if chosen.has_margin or lead.is_cost or not sample.design.sampled:
        return None
    if sample.summary.role == "train":
        return NoMargin("training_data")
    if not lead.limit.can_be_assured:
        return NoMargin("none_clear")
    shared = [limit for limit in question.limits if limit.can_be_assured]
    claims = study.picks(question.zone) * (1 if chosen.limits_conflict else len(shared))
    assured = assured_rule(sample.scored(chosen.candidate.model), lead.limit, claims)
    if assured is None:
        due = lead.value if lead.limit.is_minimum else 1 - lead.value
        needed = cases_to_assure(due, sample.design.among(claims).confidence)
        return NoMargin("few_cases", needed if lead.judged in RATES else None)
    is_a_rule = assured.threshold is not None
    return NoMargin("other_limits" if is_a_rule and question.is_joint else "all_or_none")


def rivals_of(run: Lookup, decision: Decision, pick: str) -> tuple[str, ...]:
    """The models that the pick is not shown to beat under the leading criterion."""
    ranking = decision.ranking
    if pick == ranking.models[0]:
        return ranking.rivals

    def is_beaten(model: str) -> bool:
        test = run.rechosen(ranking, pick, model)
        clear = test and test.p_adjusted is not None and test.p_adjusted < run.significance
        is_behind = ranking.place(model) > ranking.place(pick)
        return is_behind and bool(clear or not run.sampled(ranking.dataset))

    return tuple(model for model in ranking.models if model != pick and not is_beaten(model))
