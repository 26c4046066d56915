"""Findings about the data and the scores: what limits the numbers, whatever is decided."""

from collections.abc import Iterator
from math import hypot
from shlex import quote

import numpy as np

from rocreport._evaluation.study import Sample, Study
from rocreport._lookup import Lookup
from rocreport._record import Finding
from rocreport._stats.bootstrap import tie_decides
from rocreport._stats.significance import holm, normal_p
from rocreport._wording import Words, count, counted, joined, names, quoted, rule, sentence

# The intervals are shown to keep their promise from this many cases in a class, and in a cell.
FEW_IN_CLASS, FEW_IN_CELL = 100, 10
COARSE_UP_TO = 10
LEAST_AUC_DROP = 0.01


def findings(run: Lookup, words: Words, study: Study) -> Iterator[Finding]:
    yield from _rows(run, words)
    yield from _roles(run, words)
    yield from _copies(run, words, study)
    yield from _below_chance(run, words)
    yield from _overfit(run, words)
    yield from _auc_drop(run, words)
    yield from _few_cases(run, words)
    yield from _coarse(words, study)


def _rows(run: Lookup, words: Words) -> Iterator[Finding]:
    for name, dataset in run.datasets.items():
        where = words.dataset(name)
        if dataset.dropped:
            reasons = ", ".join(f"{d.reason}: {count(d.cases)}" for d in dataset.drops if d.cases)
            yield Finding(
                "rows_dropped",
                "warning",
                f"{count(dataset.dropped)} of {count(run.size(name) + dataset.dropped)} cases in "
                f"{where} are left out ({reasons}). No number here says how the models treat them.",
            )
        if dataset.pairing == "none":
            yield Finding(
                "unpaired_models",
                "warning",
                f"In {where} the models' rows are sorted by score or counted separately, so their "
                "cases cannot be matched and no difference between models is tested. Use --id, or "
                "one table with a column for each model.",
            )
        if dataset.pairing == "position":
            yield Finding(
                "aligned_by_position",
                "info",
                f"In {where} the models' rows are assumed to list the same cases in the same "
                "order. Their labels agree row by row; --id would remove the assumption.",
            )


def _roles(run: Lookup, words: Words) -> Iterator[Finding]:
    if all(dataset.role == "train" for dataset in run.datasets.values()):
        yield Finding(
            "train_only",
            "warning",
            "Only training data was given. The models have seen these cases, so every number may "
            "flatter them. Measure on held-out data before deciding.",
        )
    alone = [d.chosen_on for d in run.decisions if not (d.judges or run.is_census(d.chosen_on))]
    for name in alone:
        what = "model and threshold are" if len(run.models) > 1 else "threshold is"
        advice = "Choose on one dataset and test on another."
        if run.settings.threshold:
            advice = "This does not concern a fixed threshold that was chosen elsewhere."
        yield Finding(
            "chosen_on_same_data",
            "warning",
            f"The best {what} chosen and measured on the same data, {words.dataset(name)}, so "
            f"those results are optimistic and have no verdict. {advice}",
        )


def _copies(run: Lookup, words: Words, study: Study) -> Iterator[Finding]:
    chooser = study.chooser
    if chooser is None or not run.decisions:
        return
    for sample in study.samples:
        if sample.name in run.judges and _same_scores(chooser, sample):
            yield Finding(
                "chosen_on_same_data",
                "warning",
                f"{sentence(words.dataset(sample.name))} has the very same scores as "
                f"{words.dataset(chooser.name)}, so it tests nothing: its results are optimistic "
                "and its verdicts mean little. Check the files.",
            )


def _same_scores(a: Sample, b: Sample) -> bool:
    return all(
        np.array_equal(getattr(ours, part), getattr(theirs, part))
        for x, y in zip(a.models, b.models, strict=True)
        for ours, theirs in zip(x.tally.classes, y.tally.classes, strict=True)
        for part in ("ascending", "cumulative")
    )


def _below_chance(run: Lookup, words: Words) -> Iterator[Finding]:
    for model in run.models:
        below = [name for name in run.datasets if run.auc(name, model) < 0.5]
        if not below:
            continue
        name = run.main if run.main in below else below[0]
        auc, option = run.auc(name, model), f"--lower-is-positive {quote(model)}"
        text = (
            f"{quoted(model)} ranks worse than chance on {words.dataset(name)} (AUC "
            f"{words.auc(auc)}). Reversing its decisions would give AUC {words.auc(1 - auc)}"
        )
        for offer in run.result(name, model).reversed_rules[:1]:
            point = offer.point
            if point.threshold is not None:
                text += (
                    f"; for {words.criterion(offer.criterion, offer.target)}, {rule(point)} would "
                    f"catch {count(point.tp)} of {count(point.positives)} with "
                    f"{counted(point.fp, 'false alarm')}"
                )
        if model in run.settings.lower_is_positive:
            fix = f"If high scores mean positive, remove {option}"
        else:
            fix = f"If low scores mean positive, pass {option}"
        yield Finding(
            "below_chance",
            "warning",
            f"{text}. Nothing was reversed. {fix}; else check --positive.",
        )


def _overfit(run: Lookup, words: Words) -> Iterator[Finding]:
    trains = [name for name, dataset in run.datasets.items() if dataset.role == "train"]
    for train, unseen in ((t, u) for t in trains for u in run.fixed_judges[:1] if u not in trains):
        for text in _clear_drops(run, words, train, unseen).values():
            advice = "It is overfitted, or the datasets differ: distrust its training results."
            yield Finding("overfit_gap", "warning", f"{text} {advice}")


def _auc_drop(run: Lookup, words: Words) -> Iterator[Finding]:
    for decision in run.decisions:
        if decision.judges and run.datasets[decision.chosen_on].role != "train":
            drops = _clear_drops(run, words, decision.chosen_on, decision.shown_on)
            if text := drops.get(decision.model):
                advice = "The datasets differ, so a choice made on the first may not carry over."
                yield Finding("auc_drop", "warning", f"{text} {advice}")


def _clear_drops(run: Lookup, words: Words, first: str, second: str) -> dict[str, str]:
    """A sentence for each model whose AUC is clearly lower on the second dataset."""
    gaps = [run.auc(first, model) - run.auc(second, model) for model in run.models]
    errors = [
        hypot(*(run.result(name, model).auc.se or 0 for name in (first, second)))
        for model in run.models
    ]
    tests = [normal_p(gap / se) if se else None for gap, se in zip(gaps, errors, strict=True)]
    return {
        model: f"{quoted(model)} does clearly better on {words.dataset(first)} (AUC "
        f"{words.auc(run.auc(first, model))}) than on {words.dataset(second)} "
        f"({words.auc(run.auc(second, model))}; adjusted {words.p(p)})."
        for model, gap, p in zip(run.models, gaps, holm(tests, len(tests)), strict=True)
        if gap >= LEAST_AUC_DROP and p is not None and p < run.significance
    }


def _few_cases(run: Lookup, words: Words) -> Iterator[Finding]:
    thin = []
    for name, dataset in run.datasets.items():
        if dataset.role == "population":
            continue
        sizes = {"positive": dataset.positives, "negative": dataset.negatives}
        small = [counted(size, kind) for kind, size in sizes.items() if size < FEW_IN_CLASS]
        points = [p for p in run.picked_points() if p.measured_on == name]
        points += [run.own(d.ranking) for d in run.decisions if d.chosen_on == name]
        cells = [
            (size, kind, words.criterion(p.criterion, p.target))
            for p in points
            if p.point.threshold is not None
            for kind, size in (
                ("true positive", p.point.tp),
                ("false negative", p.point.fn),
                ("false positive", p.point.fp),
                ("true negative", p.point.tn),
            )
        ]
        if small:
            thin.append(f"{words.dataset(name)} has only {joined(small)}")
        elif cells and min(cells)[0] < FEW_IN_CELL:
            size, kind, criterion = min(cells)
            thin.append(f"{words.dataset(name)} has {counted(size, kind)} at {criterion}")
    if thin:
        yield Finding(
            "few_cases",
            "warning",
            f"{sentence(joined(thin))}. With under {FEW_IN_CLASS} cases in a class or "
            f"{FEW_IN_CELL} in a cell of the 2×2 table, intervals and tests are only rough.",
        )


def _coarse(words: Words, study: Study) -> Iterator[Finding]:
    coarse: dict[tuple[str, str], list[str]] = {}
    for index, first in enumerate(study.samples[0].models):
        if found := _coarseness(words, study, index):
            coarse.setdefault(found, []).append(first.model)
    for (cause, effect), models in coarse.items():
        verb = "has" if len(models) == 1 else "each have"
        yield Finding("coarse_scores", "warning", f"{names(models)} {verb} {cause}. {effect}")


def _coarseness(words: Words, study: Study, model: int) -> tuple[str, str] | None:
    for sample in study.samples:
        tally, where = sample.models[model].tally, words.dataset(sample.name)
        for target in study.rate_targets:
            if sample.confidence and tie_decides(tally, target, sample.confidence):
                criterion = words.criterion(target.kind, float(target.value))
                untested = ", so comparisons with it get no p-value" * (len(sample.models) > 1)
                return (
                    f"one large group of tied scores that decides {criterion} on {where}",
                    f"The result there can jump from one sample to the next{untested}.",
                )
    for sample in study.samples:
        tally, where = sample.models[model].tally, words.dataset(sample.name)
        distinct = tally.few_distinct(COARSE_UP_TO)
        if distinct is not None and (len(distinct) == 1 or 2 * len(distinct) <= sum(tally.size)):
            return (
                f"only {counted(len(distinct), 'distinct score')} on {where}",
                "That leaves few thresholds to choose from; finer scores would offer more.",
            )
    return None
