"""Which given rules are under review, and what each is held to."""

from collections.abc import Sequence

from rocreport._options.criteria import Criteria, Criterion
from rocreport._options.declared import Options
from rocreport._record.format import Previous, Requirement

#: For each rule, as its model and threshold, its requirements.
UnderReview = dict[tuple[str, float], list[Criterion]]


def under_review(options: Options, models: Sequence[str], previous: Previous | None) -> UnderReview:
    """Every given threshold is held to every criterion.

    A rule of the previous report keeps its own requirements, unless new ones are given.
    """
    criteria = list(Criteria(options))
    if previous and "threshold" in options.defaults:
        are_new = any(criterion.kind not in options.defaults for criterion in criteria)
        return {
            (rule.model, rule.threshold): [
                c for c in criteria if are_new or Requirement(c.kind, c.target) in rule.requirements
            ]
            for rule in previous.rules
        }
    given = [threshold.value for threshold in options.threshold]
    return {
        (model, value): criteria
        for model in models
        for name, value in given
        if name in (None, model)
    }
