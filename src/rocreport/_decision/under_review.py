"""Which given rules are under review, and what each is held to."""

from collections.abc import Sequence

from rocreport._options.criteria import Criteria, Criterion
from rocreport._options.declared import Options
from rocreport._record.format import Previous, Requirement

#: For each rule, as its model and threshold, its requirements.
UnderReview = dict[tuple[str, float], list[Criterion]]


def under_review(options: Options, models: Sequence[str], previous: Previous | None) -> UnderReview:
    criteria = list(Criteria(options))
    asked = [criterion for criterion in criteria if criterion.kind not in options.defaults]
    if previous and "threshold" in options.defaults:
        return {
            (rule.model, rule.threshold): asked
            or [c for c in criteria if Requirement(c.kind, c.target) in rule.requirements]
            for rule in previous.rules
        }
    given, rules = [threshold.value for threshold in options.threshold], {}
    for model in models:
        own = {value for name, value in given if name in (None, model)}
        if len(own) == 1 and (len(models) == 1 or model in dict(given)):
            rules[model, own.pop()] = criteria if previous else asked
    return rules
