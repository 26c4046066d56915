"""Findings about a model's scores, whichever threshold is put on them."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import hypot
from shlex import quote
from typing import TYPE_CHECKING

from rocreport._decision.findings.registry import Evidence, Findings, Raised, finding
from rocreport._errors import counted
from rocreport._stats.inference.significance import holm, normal_p
from rocreport._text.grammar import count, names, quoted
from rocreport._text.run import Run

if TYPE_CHECKING:
    from rocreport._stats.metrics.scored import Scored

COARSE_UP_TO = 10
# With fewer cases than this, a good model may well make no mistake.
BEYOND_LUCK = 20
LEAST_AUC_DROP = 0.01


@finding(20, "warning", caution="compared", scope="every_rule")
def below_chance(run: Evidence) -> Findings:
    """A model's AUC is under 0.5. The text gives the reversed rule."""
    for model in run.models:
        if not (below := [name for name in run.datasets if run.auc(name, model) < 0.5]):
            continue
        name = min(below, key=lambda dataset: run.auc(dataset, model))
        auc, option = run.auc(name, model), f"--lower-is-positive {quote(model)}"
        text = (
            f"{quoted(model)} ranks worse than chance on {run.say.dataset(name)} (AUC "
            f"{run.say.auc(auc)}). Reversing its decisions would give AUC {run.say.auc(1 - auc)}"
        )
        offers = run.result(name, model).reversed_rules
        for offer in sorted(
            offers, key=lambda each: (each.criterion != "min_tpr", each.criterion, each.target)
        )[:1]:
            if (point := offer.point).threshold is not None:
                text += (
                    f"; for {run.say.criterion(offer)}, {run.say.rule(point)} would catch "
                    f"{count(point.tp)}"
                    f" of {count(point.positives)} with {counted(point.fp, 'false alarm')}"
                    f"{', in rows' if run.say.weighted else ''}"
                )
        fix = f"If low scores mean positive, pass {option}"
        if model in run.options.lower_is_positive:
            fix = f"If high scores mean positive, remove {option}"
        fix += "; else check --positive."
        if any((run.result(other, model).auc.low or 0) > 0.5 for other in run.datasets):
            fix = "It does better than chance elsewhere, so check this dataset's labels and scores."
        yield Raised(f"{text}. Nothing was reversed. {fix}", model, name)


@finding(12, "warning", caution="always", scope="every_rule")
def label_may_be_prediction(run: Evidence) -> Findings:
    """A model's scores reproduce the labels of a held-out dataset exactly, or of the only one."""
    for sample in map(run.study.sample, run.held_out or run.datasets):
        perfect = [
            scored.model
            for scored in sample.models
            if (run.size(sample.name) >= BEYOND_LUCK and _parts(scored))
            or (scored.auc.value == 1 and _parts_at_half(scored))
        ]
        if perfect:
            text = (
                f"On {run.say.dataset(sample.name)}, the labels are exactly the scores of "
                f"{names(perfect)} cut at one {run.terms.threshold}. They may be predictions, "
                "or have leaked "
                "into the model. Check that --label names the true class."
            )
            yield Raised(text, perfect[0] if len(perfect) == 1 else None, sample.name)


def _parts(scored: "Scored") -> bool:
    """Whether one threshold parts the two classes without a mistake.

    Scores that were rounded may tie at that threshold, as long as each class has others beyond it.
    """
    high, low = (side.ascending for side in scored.tally.classes)
    return bool(low[-1] < high[0] or low[0] < low[-1] == high[0] < high[-1])


def _parts_at_half(scored: "Scored") -> bool:
    positives, negatives = scored.tally.classes
    return scored.tally.is_probability and negatives.ascending[-1] <= 0.5 <= positives.ascending[0]


def _tested(run: Run) -> bool:
    is_tested = run.plan.tests_the_choice and run.plan.chooser in run.held_out
    return is_tested and bool(run.decisions or run.asked)


@finding(
    50,
    "warning",
    (
        "a requirement for a rule, a dataset other than train to choose on and a judge",
        _tested,
    ),
    caution="model",
)
def auc_drop(run: Evidence) -> Findings:
    """A picked model's AUC is clearly lower, by 0.01 or more, on a judge than where chosen."""
    if any(asked.limit.metric in ("auc_drop", "gini_drop") for asked in run.study.limits):
        # The user's own limit on a drop takes the place of this one.
        return iter(())
    picked = {d.model for d in run.decisions} | {advice.model for advice in run.recommendations}
    chooser = run.plan.choosers[0]
    pairs = [(chooser, judge) for judge in run.plan.judges_of(chooser) if _tested(run)]
    advice = (
        "The datasets differ, so a choice made on the first may not carry over. "
        "Choose again on cases like those that the model will meet."
    )
    return (drop for drop in _clear_drops(run, pairs, advice) if drop.model in picked)


def _fitted_and_unseen(run: Run) -> list[tuple[str, str]]:
    trains = [name for name, dataset in run.datasets.items() if dataset.role == "train"]
    return list(product(trains, [name for name in run.shown if name in run.held_out]))


@finding(60, "warning", ("a train dataset and one other", _fitted_and_unseen))
def overfit_gap(run: Evidence) -> Findings:
    """A model's AUC is clearly higher, by 0.01 or more, on training data than on held-out data."""
    advice = "It is overfitted, or the datasets differ: distrust its training results."
    return _clear_drops(run, _fitted_and_unseen(run), advice)


def _clear_drops(run: Evidence, pairs: Sequence[tuple[str, str]], advice: str) -> Findings:
    """Each model whose AUC is clearly lower on the second dataset of a pair."""
    cases = [(model, *pair) for pair in pairs for model in run.models]
    gaps = [run.auc(first, model) - run.auc(second, model) for model, first, second in cases]
    errors = [hypot(*(run.study.auc_error(n, m) for n in pair)) for m, *pair in cases]
    tests = [normal_p(gap / se) if se else None for gap, se in zip(gaps, errors, strict=True)]
    for (model, first, second), gap, p in zip(cases, gaps, holm(tests, len(tests)), strict=True):
        if gap >= LEAST_AUC_DROP and p is not None and p < 1 - run.study.warning_confidence:
            text = (
                f"{quoted(model)} does clearly better on {run.say.dataset(first)} (AUC "
                f"{run.say.auc(run.auc(first, model))}) than on {run.say.dataset(second)} "
                f"({run.say.auc(run.auc(second, model))}; {run.say.p(p)}). {advice}"
            )
            yield Raised(text, model, second)


@finding(120, "warning")
def coarse_scores(run: Evidence) -> Findings:
    """One large tie decides a target; or a model has ten distinct scores or fewer, which repeat."""
    coarse: dict[tuple[str, str, str], list[str]] = {}
    for index, model in enumerate(run.models):
        if why := next(_coarseness(run, index), None):
            coarse.setdefault(why, []).append(model)
    for (cause, effect, name), models in coarse.items():
        verb, only = ("has", models[0]) if len(models) == 1 else ("each have", None)
        text = f"{names(models)} {verb} {cause} on {run.say.dataset(name)}. {effect}"
        yield Raised(text, only, name)


def _coarseness(run: Evidence, model: int) -> Iterator[tuple[str, str, str]]:
    untested = ", so comparisons at that aim get no p-value" if len(run.models) > 1 else ""
    samples = run.study.by_importance
    searches = sorted(run.study.searches, key=lambda each: (each.criterion.kind, each.target))
    for sample in samples:
        for search in (s for s in searches if s.tie_decides(sample.models[model])):
            cause = f"one large group of tied scores that decides {run.say.label(search.criterion)}"
            effect = f"The result there can jump from one sample to the next{untested}."
            yield cause, effect, sample.name
    effect = (
        f"That leaves few {run.terms.thresholds} to choose from; finer scores would offer more."
    )
    # Few scores matter only where a threshold is chosen or given.
    for sample in samples if run.recommendations else ():
        few = sample.models[model].tally.few_distinct(COARSE_UP_TO)
        if few is not None and (len(few) == 1 or 2 * len(few) <= run.size(sample.name)):
            yield f"only {counted(len(few), 'distinct score')}", effect, sample.name
