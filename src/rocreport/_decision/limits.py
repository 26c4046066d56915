"""The one path of every limit: a target, a `--require`, a `--watch`, or an audience's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocreport._decision.against import champion_check
from rocreport._decision.checks import (
    EXPECTED,
    Tested,
    beyond_chance,
    chance_check,
    check_of,
    cost_check,
    limit_check,
    selective_check,
    tested,
)
from rocreport._decision.subject import Subject, basis_of
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.measures import groups_of
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._record.format import Check, Estimate, Subgroup
from rocreport._stats.inference.significance import holm
from rocreport._stats.metrics.registry import GROUP_METRICS, METRICS, rate_of


def required_checks(study: Study, subject: Subject) -> list[Check]:
    """Every check that counts in a subject's status: its required limits, and being of any use."""
    datasets = subject.datasets(study)
    checks = [
        c
        for asked in subject.required(study)
        for c in hold(study, subject, asked, subject.datasets_for(study, asked))
    ]
    for whole in (study.sample(n).whole for n in datasets if subject.has_requirement(study)):
        picks = len(study.models) if whole.dataset == subject.chosen_on else 1
        own = [cost_check(whole, subject, c) for c in subject.criteria if c.is_cost]
        own += [chance_check(whole, subject, picks).check, selective_check(whole, subject)]
        checks += (on_basis(study, subject, check) for check in own)
    if subject.has_requirement(study):
        checks += (on_basis(study, subject, check) for check in _without_outcomes(study, subject))
    return checks


def _without_outcomes(study: Study, subject: Subject) -> Iterator[Check]:
    """Scores alone can show that a rule flags every case or none, if there are enough of them."""
    assert subject.rule is not None
    before = study.sample(subject.datasets(study)[0]).scored(subject.model).at(subject.rule)
    usual = before.sample_flagged.value or 0
    for sample in study.incomplete:
        summary = sample.summary
        is_telling = summary.unlabelled * min(usual, 1 - usual) >= EXPECTED
        if is_telling and not (summary.positives or summary.negatives):
            yield selective_check(sample.whole, subject)


def hold(study: Study, subject: Subject, asked: Asked, datasets: Sequence[str]) -> list[Check]:
    """Hold a model or a rule to one limit, on each of these datasets and on the slices it names."""
    samples = [study.sample(name) for name in datasets]
    obstacles = {sample: study.obstacle(sample, asked.metric) for sample in samples}
    samples = [sample for sample in samples if not obstacles[sample]]
    if asked.metric in GROUP_METRICS:
        checks = [c for sample in samples for c in _across_groups(sample, subject, asked)]
    elif asked.limit.against_champion:
        checks = [champion_check(study, sample, subject, asked) for sample in samples]
    else:
        checks = _on_slices(study, samples, subject, asked)
    checks += (
        check_of(Estimate(None, reason=reason), sample.whole, subject, asked)
        for sample, reason in obstacles.items()
        if reason
    )
    return [on_basis(study, subject, check, asked) for check in checks]


def on_basis(study: Study, subject: Subject, check: Check, asked: Asked | None = None) -> Check:
    """Only a fair judge can show a requirement to be met. Any dataset can show it to fail.

    Where no judge has shown it, the choosing data may vouch for it: by a margin, or because the
    check needs no proof. Choosing a threshold does not use up the data for the model's own limits.
    """
    is_of_a_model = asked is not None and not asked.metric.is_of_a_rule
    basis = basis_of(
        study, check.dataset, None if is_of_a_model else subject.chosen_on, not is_of_a_model
    )
    if basis == "judge" and subject.chosen_on is None and check.dataset not in study.final_datasets:
        # It stands in for a judge that lacks a class, and may well have chosen the given rule.
        basis = "choice"
    check = replace(check, basis=basis)
    if check.level == "watch" or check.subgroup or check.is_confirmed:
        return check
    is_a_plain_fact = is_of_a_model and asked is not None and asked.metric.by_value
    is_a_copy = check.against is not None and check.estimate.reason == "certain"
    if check.kind in ("chance", "selective") or is_a_plain_fact or is_a_copy:
        return replace(check, assured=basis == "choice" and check.verdict == "met")
    if check.verdict == "met":
        check = replace(check, verdict="inconclusive")
    is_covered = (
        asked is not None and asked.limit in subject.assured and basis in ("judge", "choice")
    )
    return replace(check, assured=is_covered and bool(check.estimate_meets))


def _on_slices(
    study: Study, samples: Sequence[Sample], subject: Subject, asked: Asked
) -> list[Check]:
    """The limit on each whole dataset and, with `in each`, on its periods, grades or groups."""
    each = asked.limit.each

    def can_show(cases: Slice) -> bool:
        """The reference has no drift of its own."""
        return "reference" not in asked.metric.needs or not study.is_reference(cases)

    slices = [s for sample in samples for s in study.slices(sample, subject.model, each)]
    parts = _in_each([*filter(can_show, slices)], subject, asked, study.options.confidence)
    checks = []
    for whole in (sample.whole for sample in samples if can_show(sample.whole)):
        own = [part.estimate for part in parts if part.dataset == whole.dataset]
        measured = sorted((e for e in own if e.value is not None), key=lambda e: e.value or 0)
        if each and not measured:
            reason = min((estimate.reason or "" for estimate in own), default="no_slices")
            checks.append(check_of(Estimate(None, reason=reason), whole, subject, asked))
        elif each and asked.metric.unit == "count":
            # A count for the whole says nothing of a slice, so the worst slice stands for it.
            worst = measured[0 if asked.limit.is_minimum else -1]
            checks.append(check_of(worst, whole, subject, asked))
        else:
            check = limit_check(whole, subject, asked)
            # A watch is settled by its slices, even if the whole cannot be measured.
            is_needed = check.estimate.value is not None or not each or asked.level == "require"
            checks += [check] if is_needed else []
    checks += parts
    is_p = each and asked.metric.unit == "p" and asked.limit.is_minimum
    return _after_holm(checks, asked) if is_p else checks


def _in_each(
    slices: Sequence[Slice], subject: Subject, asked: Asked, confidence: float
) -> list[Check]:
    """Slices are too small for proof, so a requirement fails only in one that clearly misses it.

    The test is two-sided, which leaves half of the risk to the check of the whole dataset.
    """
    if asked.level == "watch":
        return [limit_check(cases, subject, asked) for cases in slices]
    checks = beyond_chance([tested(cases, subject, asked) for cases in slices], confidence)
    return [replace(c, verdict="met") if c.estimate_meets else c for c in checks]


def _after_holm(checks: Sequence[Check], asked: Asked) -> list[Check]:
    """Of many p-values some are small by luck, so the limit is on the adjusted ones."""
    values = [check.estimate.value for check in checks]
    adjusted = holm(values, sum(value is not None for value in values))
    return [
        c if p is None else replace(c, p=p, verdict="met" if asked.limit.allows(p) else "not_met")
        for c, p in zip(checks, adjusted, strict=True)
    ]


def _across_groups(sample: Sample, subject: Subject, asked: Asked) -> Iterator[Check]:
    """A gap between groups. One that is too small for the gap's interval can still break it."""
    assert subject.rule is not None
    metric, limit = next(m for m in GROUP_METRICS if m is METRICS[asked.limit.metric]), asked.limit
    for column, groups in groups_of(sample, subject.model, subject.rule).items():
        small, tests = groups.too_small(rate_of(metric)), []
        whole = check_of(metric.estimate(groups), sample.whole, subject, asked)
        yield replace(whole, column=column, left_out=tuple(small))
        for group in small if limit.is_minimum == (metric.better == "higher") else ():
            if found := groups.break_by(group, rate_of(metric), limit):
                check = check_of(
                    Estimate(found[0], reason="few_cases"), sample.whole, subject, asked
                )
                where = Subgroup(column, group)
                tests.append(
                    Tested(replace(check, subgroup=where, each="group", column=column), found[1])
                )
        broken = beyond_chance(tests, sample.design.confidence, among=len(small))
        yield from (check for check in broken if check.verdict == "not_met")
