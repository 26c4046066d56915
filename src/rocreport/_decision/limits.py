"""Holding the models and rules under review to the limits, on each dataset and each slice."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rocreport._decision.checks import limit_check, outcome_of
from rocreport._errors import Opt, RocReportError, listing
from rocreport._evaluation.limits import Asked
from rocreport._evaluation.measures import group_measures
from rocreport._evaluation.samples import Sample
from rocreport._evaluation.slices import Slice
from rocreport._evaluation.study import Study
from rocreport._options.zones import edge_for
from rocreport._record.format import Basis, Check, Verdict
from rocreport._record.lookup import Lookup
from rocreport._stats.curves.rules import Cutoff, rule_of
from rocreport._stats.inference.significance import holm
from rocreport._stats.metrics.registry import GROUP_METRICS, METRICS, MODEL_METRICS
from rocreport._stats.metrics.shortfall import shortfall_p
from rocreport._text.grammar import REASONS

#: A model, and for a rule's metric its rule and the dataset that chose it.
_Subject = tuple[str, Cutoff | None, str | None]


def limit_checks(run: Lookup, study: Study, compromised: Collection[str]) -> Iterator[Check]:
    """The checks of every limit, but for those that are requirements of the rules themselves."""
    for asked in (asked for asked in study.limits if not asked.is_requirement):
        checks: list[Check] = []
        for model, rule, chosen_on in _subjects(run, asked):
            for check in _checks(study, asked, model, rule):
                basis: Basis = "shared" if check.dataset in compromised else "judge"
                if check.dataset not in run.held_out or (
                    check.dataset == chosen_on and run.sampled(chosen_on)
                ):
                    basis = "seen"
                checks.append(_on_basis(check, basis, asked))
        judged = [
            c for c in checks if c.estimate.value is not None and bool(c.subgroup) == bool(c.each)
        ]
        if asked.is_default:
            yield from judged
        elif judged or (not checks and _only_useless_rules(run, asked)):
            yield from checks
        else:
            raise _nowhere(asked, checks)


def _subjects(run: Lookup, asked: Asked) -> list[_Subject]:
    replaced = {c.champion for c in run.record.challenges if c.replaced}
    replaced -= {c.champion for c in run.record.challenges if not c.replaced}
    replaced -= {advice.model for advice in run.recommendations if advice.zone}
    models = [model for model in run.models_under_review if model not in replaced]
    models = models or [c.challenger for c in run.record.challenges[:1]]
    if not (models or asked.is_default):
        raise RocReportError(
            Opt(asked.level, asked.limit.text),
            f" could be about any of the models {listing(run.models)}. Name the one under "
            "review with ",
            Opt("champion"),
            " or ",
            Opt("score"),
            ", or give a criterion that picks one.",
        )
    if METRICS[asked.limit.metric] in MODEL_METRICS:
        return [(model, None, None) for model in models]
    rules = (r for r in run.recommendations if r.model in models and r.threshold is not None)
    rules = (r for r in rules if r.zone in (None, edge_for(asked.limit.metric)))
    return list(dict.fromkeys((r.model, rule_of(r), r.chosen_on) for r in rules))


def _only_useless_rules(run: Lookup, asked: Asked) -> bool:
    """A rule that flags every case or none is rejected already, and is held to no limit."""
    is_of_a_rule = METRICS[asked.limit.metric] not in MODEL_METRICS
    return is_of_a_rule and any(advice.threshold is None for advice in run.recommendations)


def _checks(study: Study, asked: Asked, model: str, rule: Cutoff | None) -> Iterator[Check]:
    limit, metric = asked.limit, METRICS[asked.limit.metric]
    samples = [study.sample(name) for name in study.final_datasets]
    if metric in GROUP_METRICS:
        assert rule is not None
        yield from (
            check for sample in samples for check in _across_groups(sample, asked, model, rule)
        )
        return
    # The reference has no drift of its own to judge. A count for the whole says nothing of a slice.
    is_drift, has_whole = "reference" in metric.needs, not (limit.each and metric.unit == "count")
    reference = study.plan.reference, study.plan.reference_period
    for sample in samples if has_whole else ():
        if not (is_drift and (sample.name, None) == reference):
            yield limit_check(sample.whole, model, rule, limit, asked.level)
    slices = [
        cases
        for sample in samples
        for cases in study.slices(sample, model, limit.each)
        if not (is_drift and cases.subgroup and (sample.name, cases.subgroup.value) == reference)
    ]
    yield from _in_each(slices, asked, model, rule, study.options.confidence)


def _in_each(
    slices: Sequence[Slice], asked: Asked, model: str, rule: Cutoff | None, confidence: float
) -> Iterator[Check]:
    """Slices are too small for proof, so a requirement fails only in one that clearly misses it."""
    limit, by_value = asked.limit, METRICS[asked.limit.metric].by_value or asked.level == "watch"
    tested = [s for s in slices if s.models[model].design.sampled and not by_value]
    # Doubling the tail leaves the other half of the risk to the check of the whole dataset.
    tails = [shortfall_p(cases.models[model], rule, limit) for cases in tested]
    doubled = [None if tail is None else min(2 * tail, 1.0) for tail in tails]
    adjusted = dict(zip(tested, holm(doubled, sum(p is not None for p in doubled)), strict=True))
    for cases in slices:
        check = limit_check(cases, model, rule, limit, asked.level)
        if cases in adjusted:
            verdict: Verdict = "met" if check.estimate_meets else "inconclusive"
            if (
                (p := adjusted[cases]) is not None
                and p < 1 - confidence
                and not check.estimate_meets
            ):
                verdict = "not_met"
            check = replace(check, verdict=verdict, p=p)
        yield check


def _across_groups(sample: Sample, asked: Asked, model: str, rule: Cutoff) -> Iterator[Check]:
    limit = asked.limit
    for measure in (m for m in group_measures(sample, model, rule) if m.metric == limit.metric):
        by_value = asked.level == "watch" or not sample.design.sampled
        verdict, meets = outcome_of(measure.estimate, None, limit, by_value)
        yield Check(
            limit.text,
            asked.level,
            limit.metric,
            model,
            rule.threshold,
            sample.name,
            None,
            measure.estimate,
            verdict,
            kind="limit",
            estimate_meets=meets,
            bound=float(limit.value),
            is_minimum=limit.is_minimum,
            column=measure.column,
            left_out=measure.left_out,
        )


def _on_basis(check: Check, basis: Basis, asked: Asked) -> Check:
    """Data that was seen before cannot prove a required limit that takes an interval to prove."""
    needs_proof = asked.level == "require" and not (
        check.subgroup or METRICS[check.metric].by_value
    )
    if needs_proof and basis != "judge" and check.verdict == "met":
        check = replace(check, verdict="inconclusive")
    return replace(check, basis=basis, is_default=asked.is_default)


def _nowhere(asked: Asked, checks: Sequence[Check]) -> RocReportError:
    reasons = {check.estimate.reason for check in checks if check.estimate.value is None} or {
        "no_reference"
    }
    why = ", ".join(sorted(REASONS.get(reason or "", "it is undefined") for reason in reasons))
    fix = "Leave the limit out."
    if "no_reference" in reasons:
        fix = "Add the training or validation data, a previous report, or a column of dates."
        if asked.limit.each == "period":
            fix = "Add the training data or a previous report, or take shorter periods."
    elif "few_cases" in reasons and asked.limit.each == "period":
        fix = "Take longer periods, or leave the limit out."
    return RocReportError(
        Opt(asked.level, asked.limit.text), f" cannot be judged anywhere: {why}. {fix}"
    )
