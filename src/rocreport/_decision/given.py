"""The given rules, and what each is held to."""

from rocreport._decision.aims import of_zone
from rocreport._decision.subject import Subject
from rocreport._evaluation.study import Study
from rocreport._options.criteria import Criterion
from rocreport._record.format import Edge, Requirement
from rocreport._stats.curves.rules import fixed_rule


def given_rules(study: Study) -> list[Subject]:
    """Every given threshold. Of two that make zones, the one that flags more is the low one."""
    subjects = []
    for model in study.models:
        tally = study.samples[0].scored(model).tally
        rules = [fixed_rule(tally, threshold) for threshold in study.thresholds(model)]
        if study.options.zones:
            rules.sort(key=lambda rule: rule.cut)
        for rule in rules:
            zone: Edge | None = None
            if study.options.zones:
                zone = "low" if rule is rules[0] else "high"
            criteria = of_zone(_criteria(study, model, rule.threshold), zone)
            subjects.append(Subject(model, rule, None, criteria, zone))
    return subjects


def _criteria(study: Study, model: str, threshold: float | None) -> list[Criterion]:
    """A given threshold is held to every criterion.

    A rule of the previous report keeps its own requirements, unless new ones are given.
    """
    criteria, defaults = list(study.criteria), study.options.defaults
    are_new = any(criterion.kind not in defaults for criterion in criteria)
    if study.previous is None or "threshold" not in defaults or are_new:
        return criteria
    rules = [r for r in study.previous.rules if (r.model, r.threshold) == (model, threshold)]
    required = {requirement for rule in rules for requirement in rule.requirements}
    return [c for c in criteria if Requirement(c.kind, c.target) in required or not rules]
