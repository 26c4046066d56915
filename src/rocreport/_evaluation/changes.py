"""What has changed since the previous report."""

from collections.abc import Iterator
from dataclasses import replace

from rocreport._evaluation.previous import rates_of
from rocreport._record.format import Change, Compared, EarlierRate, Previous
from rocreport._record.lookup import Lookup
from rocreport._stats.designs.design import Census
from rocreport._stats.inference.significance import holm
from rocreport._stats.measures.unpaired import auc_change, rate_change

#: Between two censuses every difference is exact, so only one of this size counts as worse.
LEAST_EXACT_CHANGE = 0.01


def changes_of(run: Lookup) -> tuple[Change, ...]:
    changes = list(_changes(run, run.record.previous)) if run.record.previous else []
    adjusted = holm([change.p for change in changes], sum(c.p is not None for c in changes))

    def is_worse(change: Change, p: float | None) -> bool:
        loss = (change.after - change.before) * (1 if change.metric == "fpr" else -1)
        if change.difference.reason == Census.reason:
            return loss >= LEAST_EXACT_CHANGE
        return loss > 0 and p is not None and p < run.significance

    pairs = zip(changes, adjusted, strict=True)
    return tuple(replace(change, p_adjusted=p, worse=is_worse(change, p)) for change, p in pairs)


def _changes(run: Lookup, previous: Previous) -> Iterator[Change]:
    ruled, confidence = (
        {rule.model for rule in previous.rules} & {*run.models},
        run.settings.confidence,
    )
    for name in run.shown:
        for past in (past for past in previous.models if not ruled or past.model in ruled):
            auc = run.result(name, past.model).auc
            gap = auc_change(past.auc, auc, confidence)
            values = past.auc.value or 0.0, auc.value or 0.0
            yield Change(past.model, "auc", name, *values, gap.estimate, gap.p, None, None, False)
        given = {(point.model, point.target): point for point in run.fixed(name)}
        for rule in (rule for rule in previous.rules if (rule.model, rule.threshold) in given):
            tpr, fpr = rates_of(run, given[rule.model, rule.threshold])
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
