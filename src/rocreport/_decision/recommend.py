"""The recommendations: one model, one threshold and one status for each criterion.

The choosing data alone decides the model and the threshold. The judges decide only the status.
"""

from collections.abc import Sequence
from dataclasses import replace

from rocreport._decision.checks import requirement_check, subgroup_checks
from rocreport._decision.status import status_of
from rocreport._decision.under_review import UnderReview
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion
from rocreport._record.format import (
    Check,
    Judged,
    OperatingPoint,
    Recommendation,
    Record,
    Requirement,
    TargetVerdict,
    worst,
)
from rocreport._record.lookup import Decision, Lookup
from rocreport._stats.cross_validation import cross_validated
from rocreport._stats.rules import rule_of
from rocreport._stats.searches import search_for

_Checked = tuple[Recommendation, list[Check]]


def with_recommendations(record: Record, study: Study, given: UnderReview) -> Record:
    """The record with its recommendations, and the checks that their statuses rest on."""
    run, champion, searches = Lookup(record), study.options.champion, []
    for decision in run.decisions if champion or not given else ():
        # A champion that stays keeps its rule under review. One that is replaced loses it.
        criterion = study.criteria.of(decision)
        own = [rule for rule, asked in given.items() if rule[0] == champion and criterion in asked]
        if decision.model != champion or not own:
            searches.append(decision)
    kept = {study.criteria.of(d) for d in run.decisions if d not in searches}
    checked = []
    for (model, threshold), asked in given.items():
        # Where nothing tests the challenger, the verdict on the rule in use must not be lost.
        held = [c for c in asked if model != champion or c in kept or not run.plan.tests_the_choice]
        if held or not asked:
            rule = run.given(run.main, model, threshold)
            checked.append(_checked(study, rule, run.plan.judges, held))
    checked += [_searched(run, study, decision) for decision in searches]
    checks = (
        replace(check, recommendation=index)
        for index, (_, own) in enumerate(checked)
        for check in own
    )
    advice = tuple(advice for advice, _ in checked)
    return replace(record, recommendations=advice, checks=tuple(checks))


def _rivals(run: Lookup, decision: Decision) -> tuple[str, ...]:
    """The models that the pick is not shown to beat. A champion need not come first."""
    ranking, pick = decision.ranking, decision.model
    if pick == ranking.models[0]:
        return ranking.rivals

    def is_beaten(model: str) -> bool:
        test = run.rechosen(ranking, pick, model)
        clear = test and test.p_adjusted is not None and test.p_adjusted < run.significance
        is_behind = ranking.place(model) > ranking.place(pick)
        return is_behind and bool(clear or not run.sampled(ranking.dataset))

    return tuple(model for model in ranking.models if model != pick and not is_beaten(model))


def _searched(run: Lookup, study: Study, decision: Decision) -> _Checked:
    criterion, name = study.criteria.of(decision), decision.chosen_on
    plain = run.deployed(decision, name)
    # A census that chooses for itself is its own judge.
    judges = run.plan.judges_of(name) or (() if run.sampled(name) else (name,))
    advice, checks = _checked(study, run.with_margin(plain) or plain, judges, [criterion])
    advice = replace(
        advice,
        criterion=criterion.kind,
        source="assured" if run.assured(plain) else "plain",
        rivals=_rivals(run, decision),
    )
    if not judges and advice.source == "plain" and run.datasets[name].role != "train":
        scored = study.sample(name).scored(advice.model)
        advice = replace(advice, cross_validated=cross_validated(search_for(criterion), scored))
    return advice, checks


def _checked(
    study: Study, point: OperatingPoint, judges: Sequence[str], asked: Sequence[Criterion]
) -> _Checked:
    rule, samples = rule_of(point.point), [study.sample(name) for name in judges if asked]
    judged: list[Judged] = []
    checks: list[Check] = []
    for sample in samples:
        own = {c: requirement_check(sample.whole, point.model, rule, c) for c in asked}
        each = tuple(TargetVerdict(c.kind, c.target, check.verdict) for c, check in own.items())
        judged.append(Judged(sample.name, worst(one.verdict for one in each), each))
        checks += own.values()
    checks += subgroup_checks(samples, point.model, rule, asked)
    advice = Recommendation(
        criterion=point.criterion,
        target=point.target,
        model=point.model,
        rule=rule.kind,
        threshold=rule.threshold,
        source="given",
        chosen_on=point.chosen_on,
        status=status_of(checks),
        judged=tuple(judged),
        rivals=(),
        cross_validated=None,
        requirements=tuple(Requirement(c.kind, c.target) for c in asked),
    )
    return advice, checks
