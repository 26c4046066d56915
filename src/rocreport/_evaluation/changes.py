"""What has changed since the previous report."""

from collections.abc import Iterator
from dataclasses import replace

from rocreport._evaluation.previous import rates_of
from rocreport._evaluation.study import Study
from rocreport._record.format import Change, Compared, EarlierRate, Previous
from rocreport._stats.curves.rules import fixed_rule
from rocreport._stats.designs.design import Census
from rocreport._stats.inference.significance import holm
from rocreport._stats.measures.unpaired import auc_change, rate_change

#: Between two censuses every difference is exact, so only one of this size counts as worse.
LEAST_EXACT_CHANGE = 0.01


def changes_of(study: Study) -> tuple[Change, ...]:
    changes = list(_changes(study, study.previous)) if study.previous else []
    adjusted = holm([change.p for change in changes], sum(c.p is not None for c in changes))

    def is_worse(change: Change, p: float | None) -> bool:
        loss = (change.after - change.before) * (1 if change.metric == "fpr" else -1)
        if change.difference.reason == Census.reason:
            return loss >= LEAST_EXACT_CHANGE
        return loss > 0 and p is not None and p < 1 - study.warning_confidence

    pairs = zip(changes, adjusted, strict=True)
    return tuple(replace(change, p_adjusted=p, worse=is_worse(change, p)) for change, p in pairs)


def _changes(study: Study, previous: Previous) -> Iterator[Change]:
    ruled = {rule.model for rule in previous.rules} & {*study.models}
    confidence = study.options.confidence
    for name in study.plan.shown:
        if study.incomplete and name not in study.final_datasets:
            # The new cases have no AUC, and the older ones cannot stand in for them.
            continue
        sample = study.sample(name)
        for past in (past for past in previous.models if not ruled or past.model in ruled):
            auc = sample.scored(past.model).auc_estimate
            gap = auc_change(past.auc, auc, confidence)
            values = past.auc.value or 0.0, auc.value or 0.0
            yield Change(past.model, "auc", name, *values, gap.estimate, gap.p, None, None, False)
        for rule in (rule for rule in previous.rules if rule.model in ruled):
            if rule.threshold not in study.thresholds(rule.model):
                continue
            scored = sample.scored(rule.model)
            tpr, fpr = rates_of(sample.summary, scored.at(fixed_rule(scored.tally, rule.threshold)))
            pairs: dict[Compared, tuple[EarlierRate, EarlierRate]]
            pairs = {"tpr": (rule.tpr, tpr), "fpr": (rule.fpr, fpr)}
            for metric, (before, after) in pairs.items():
                gap, values = rate_change(before, after, confidence), (before.value, after.value)
                yield Change(
                    rule.model,
                    metric,
                    name,
                    *values,
                    gap.estimate,
                    gap.p,
                    None,
                    rule.threshold,
                    False,
                )
