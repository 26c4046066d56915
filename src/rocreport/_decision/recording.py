"""Writing the record, once: the decision, and every number that is measured beside it."""

from collections.abc import Iterator

from rocreport._decision.contest import Contest
from rocreport._decision.decide import Decided
from rocreport._decision.recommendations import recommendation_of
from rocreport._decision.repeated import with_verdicts
from rocreport._evaluation.audience import for_audience, group_tests
from rocreport._evaluation.changes import changes_of
from rocreport._evaluation.comparisons import compare_aucs, compare_given, compare_rules
from rocreport._evaluation.frontiers import frontier_of
from rocreport._evaluation.grades import grade_tables
from rocreport._evaluation.measures import measures_of, periods_of, shifts_of
from rocreport._evaluation.points import Choice, operating_points
from rocreport._evaluation.provenance import provenance_of
from rocreport._evaluation.results import results_of
from rocreport._evaluation.study import Study
from rocreport._evaluation.zones import zones_of
from rocreport._inputs.names import says_fold
from rocreport._inputs.read import Data
from rocreport._parallel import in_background, parallel_map
from rocreport._record.format import (
    ASSURED,
    FORMAT,
    JOINT,
    WEIGHTED_FORMAT,
    Comparison,
    GroupTest,
    Recommendation,
    Record,
    Zone,
)
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.searches import search_for


def record_of(study: Study, decided: Decided, data: Data) -> Record:
    """All of the record but its findings and its verdict, which follow from the rest."""
    points = operating_points(study, [c for own in decided.contests for c in _choices(own)])
    results = for_audience(study, results_of(study, points))
    # The frontiers are mostly Python's own work, which leaves the other cores to the comparisons.
    comparisons = in_background(lambda: tuple(_comparisons(study, decided)))
    frontiers = parallel_map(lambda s: frontier_of(study, s, results), study.samples, study.rows)
    chosen = [contest for contest in decided.contests if contest.sample.name in study.plan.choosers]
    champion, measured = study.options.incumbent, _rules_by_model(study, decided)
    settings = study.options.recorded()
    return Record(
        format=WEIGHTED_FORMAT if study.options.weight else FORMAT,
        models=tuple(study.models),
        datasets=tuple(sample.summary for sample in study.samples),
        results=results,
        operating_points=with_verdicts(study, decided, points),
        comparisons=comparisons.result(),
        rankings=tuple(contest.ranking(study) for contest in decided.contests),
        frontiers=tuple(frontiers),
        findings=(),
        settings=settings,
        provenance=provenance_of(data.hashed_inputs(), settings),
        recommendations=tuple(_recommendations(study, decided)),
        challenges=tuple(contest.challenge(champion) for contest in chosen) if champion else (),
        previous=study.previous,
        changes=changes_of(study),
        group_tests=tuple(dict.fromkeys(_group_tests(study, decided))),
        plan=study.plan,
        checks=tuple(decided.checks),
        measures=measures_of(study, measured),
        baselines=tuple(study.baselines.values()),
        periods=tuple(periods_of(study, next(iter(measured)))),
        grades=tuple(grade_tables(study, [*measured])),
        zones=tuple(_zones(study, decided)),
        shifts=tuple(shifts_of(study, measured)),
        membership=study.membership,
        folds=tuple(filter(says_fold, study.options.by)),
        under_review=tuple(decided.under_review),
        incomplete=tuple(sample.summary for sample in study.incomplete),
    )


def _recommendations(study: Study, decided: Decided) -> Iterator[Recommendation]:
    for index, rule in enumerate(decided.rules):
        looks = [c for c in decided.checks if c.is_look and c.recommendation == index]
        yield recommendation_of(study, rule, looks)


def _choices(contest: Contest) -> Iterator[Choice]:
    """Each model's rule. Its operating point's criterion says what moved it from the optimum."""
    objective = contest.aim.objective
    for model, (found, _) in contest.entries.items():
        is_assured = not contest.limits and bool(found.with_margin)
        kind, search = (ASSURED, found.search) if is_assured else (JOINT, None)
        where = model, found.rule, contest.sample.name
        search = None if found.rule.threshold is None else search
        yield Choice(kind[objective.kind], objective.target, *where, objective.kind, search)


def _comparisons(study: Study, decided: Decided) -> Iterator[Comparison]:
    for sample in study.samples:
        yield from compare_aucs(study, sample)
        for contest in decided.contests:
            objective = contest.aim.objective
            if contest.sample is sample:
                yield from contest.comparisons
            elif contest.sample is study.chooser:
                topic = objective.kind, objective.target, contest.sample.name
                rules = {model: entry.found.rule for model, entry in contest.entries.items()}
                yield from compare_rules(study, sample, topic, rules, search_for(objective))
        yield from compare_given(study, sample)


def _rules_by_model(study: Study, decided: Decided) -> dict[str, list[Cutoff]]:
    """The models that get every metric: those with a rule or under review, and the champion.

    If there is no such model, all do.
    """
    subjects = [rule.subject for rule in decided.rules]
    named = {subject.model for subject in subjects} | {
        study.options.champion,
        *decided.under_review,
    }
    usable = [(s.model, s.rule) for s in subjects if s.rule and s.rule.threshold is not None]
    return {
        model: [rule for owner, rule in dict.fromkeys(usable) if owner == model]
        for model in [model for model in study.models if model in named] or study.models
    }


def _group_tests(study: Study, decided: Decided) -> Iterator[GroupTest]:
    for subject in (rule.subject for rule in decided.rules):
        assert subject.rule is not None
        for name in subject.datasets(study):
            yield from group_tests(study, study.sample(name), subject.model, subject.rule)


def _zones(study: Study, decided: Decided) -> Iterator[Zone]:
    subjects = [rule.subject for rule in decided.rules]
    lows, highs = ([s for s in subjects if s.zone == zone] for zone in ("low", "high"))
    for low, high in zip(lows, highs, strict=True):
        assert low.rule is not None and high.rule is not None
        if low.rule.threshold is not None and high.rule.threshold is not None:
            for name in low.datasets(study):
                yield from zones_of(name, study.sample(name).scored(low.model), low.rule, high.rule)
