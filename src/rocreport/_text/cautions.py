"""The warnings that bear on the decision, which page one and a `Rule` carry."""

from rocreport._record.format import Finding
from rocreport._record.reported import ReportedRule
from rocreport._text.run import Run


def cautions(run: Run, only: ReportedRule | None = None) -> list[Finding]:
    """The warnings about the recommended rules, or one of them, and about the data.

    Those that undermine the result come first.
    """
    rules = [only] if only else [rule for rule in run.recommendations if not rule.for_comparison]
    models = {rule.model for rule in rules} or run.models_under_review or run.models
    unused = set(run.datasets) - set(run.shown) if run.reviews_given_rules else ()
    # A finding about a rule names the criterion of the rule, or that of its operating point.
    subjects = {
        (r.model, kind, r.target) for r in rules for kind in (r.criterion, r.shown[0].criterion)
    }

    def bears(finding: Finding) -> bool:
        if finding.scope in ("verdict", "section") and (rules or run.record.verdict):
            return False
        if finding.criterion is not None:
            return not rules or (finding.model, finding.criterion, finding.target) in subjects
        if finding.model is None:
            return finding.undermines or finding.dataset not in unused
        return finding.model in models or finding.scope == "every_rule"

    warnings = (finding for finding in run.record.findings if finding.level == "warning")
    return sorted(filter(bears, warnings), key=lambda finding: not finding.undermines)
