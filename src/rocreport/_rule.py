"""A recommendation as a program uses it: finding the one that is meant, and applying it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError, listing
from rocreport._inputs.formats.arrays import score_array
from rocreport._options.criteria import KINDS, Criteria
from rocreport._options.parse import parse
from rocreport._record.format import Requirement
from rocreport._record.reported import ReportedRule
from rocreport._text.cautions import cautions
from rocreport._text.grammar import joined, sentence
from rocreport._text.reasons import why
from rocreport._text.run import Run

_NONE = "Give a criterion such as min_tpr=0.9, or a threshold."


@dataclass(frozen=True)
class Rule:
    """One model and one threshold, with the status that the report gives them.

    The fields are those of the record's `recommendations`; `judged` has each judge's verdict.
    `warnings` has the text of each warning that bears on the rule, by its code. In a rule of two
    thresholds, `zone` is the one that this threshold bounds: "low" or "high". A cost's rule beside
    a target is only `for_comparison`.
    """

    model: str
    rule: str
    threshold: float | None
    status: str
    criterion: str
    target: float
    source: str
    chosen_on: str | None
    judged: dict[str, str]
    rivals: tuple[str, ...]
    warnings: dict[str, str]
    zone: str | None
    for_comparison: bool
    _positive: tuple[str, ...] = field(repr=False)

    def predict(self, scores: Any) -> NDArray[np.bool]:
        """Which cases the rule flags, by the very comparison that the report counted.

        `scores` are this model's: an array, both columns of `predict_proba`, or a table that has a
        column with the model's name.
        """
        values = score_array(scores, self.model, self._positive)
        if self.threshold is None:
            return np.full(len(values), self.rule == "flag_all")
        with np.errstate(over="ignore"):
            threshold = np.asarray(self.threshold, values.dtype)
        return values >= threshold if self.rule == "at_least" else values <= threshold


def rule_for(run: Run, advice: ReportedRule) -> Rule:
    shared = {f.name: getattr(advice, f.name) for f in fields(Rule) if hasattr(advice, f.name)}
    shared["judged"] = {judged.dataset: judged.verdict for judged in advice.judged}
    shared["warnings"] = {finding.code: finding.text for finding in cautions(run, advice)}
    return Rule(**shared, _positive=run.record.provenance.inputs[0].positive)


def the_rule(run: Run, model: str | None, chosen_on: str | None, asked: Mapping[str, Any]) -> Rule:
    """The one usable recommendation that fits. `asked` has criteria or a `threshold`."""
    asked = dict(asked)
    threshold = asked.pop("threshold", None)
    if unknown := asked.keys() - KINDS.keys():
        known = ["model", "chosen_on", "threshold", *KINDS]
        raise RocReportError(f"rule() has no keyword {min(unknown)!r}. It has {listing(known)}.")
    wanted = {Requirement(c.kind, c.target) for c in Criteria(parse(asked))} if asked else set()
    fits = [
        advice
        for advice in run.recommendations
        if model in (None, advice.model) and chosen_on in (None, advice.chosen_on)
        if wanted <= set(advice.requirements) and threshold in (None, advice.threshold)
    ]
    # Where alternatives bind each other, a target means first of all the rule that it chose.
    fits = [r for r in fits if Requirement(r.criterion, r.target) in wanted] or fits
    fits = [r for r in fits if wanted or not r.for_comparison]
    if len(fits) != 1:
        calls = [_call(run, advice) for advice in fits or run.recommendations]
        cause = f"{len(fits)} recommendations fit" if fits else "No recommendation fits"
        fix = f"Ask for {joined(calls, 'or', most=12)}." if calls else _NONE
        raise RocReportError(f"{cause}. {fix}")
    [advice] = fits
    # One threshold of two is no rule, so it falls with the other.
    pair = [
        other
        for other in run.recommendations
        if advice.zone and other.zone
        if (other.model, other.chosen_on) == (advice.model, advice.chosen_on)
    ]
    for part in (part for part in (advice, *pair) if part.status == "rejected"):
        also = "" if part is advice else "The other threshold of these zones fails. "
        raise RocReportError(
            f"{also}{sentence(run.say.advice(part))} is rejected. {' '.join(why(run, part))} "
            "To inspect it all the same, see report.recommendations."
        )
    return rule_for(run, advice)


def _call(run: Run, advice: ReportedRule) -> str:
    if advice.source == "given":
        is_alone = sum(other.model == advice.model for other in run.recommendations) == 1
        asked = [] if is_alone else [f"threshold={advice.threshold!r}"]
        return f"rule({', '.join([f'model={advice.model!r}', *asked])})"
    where = "" if run.plan.chooser else f", chosen_on={advice.chosen_on!r}"
    return f"rule({run.criteria.of(advice).keyword}{where})"
