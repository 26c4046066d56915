"""The warnings that bear on the decision, which page one and a `Rule` carry."""

from rocreport._record.format import Finding, Recommendation
from rocreport._text.run import Run

# The verdict, the cards and the table of limits say these themselves.
_ON_A_CARD = (
    "review_failed",
    "rule_rejected",
    "rule_unconfirmed",
    "target_not_met",
    "limit_crossed",
    "costs_more_than_baseline",
    "ranking_reversal",
)
# These speak against the labels or the rule in use, whichever model is recommended.
_OF_ANY_MODEL = ("below_chance", "label_may_be_prediction", "worse_than_before")


def cautions(run: Run, only: Recommendation | None = None) -> list[Finding]:
    """The warnings about the recommended rules, or one of them, and about the data.

    Those that undermine the result come first.
    """
    advised = [only] if only else run.recommendations
    models = {advice.model for advice in advised} or run.models
    unused = set(run.datasets) - set(run.shown) if run.reviews_given_rules else ()

    def bears(finding: Finding) -> bool:
        if finding.code == "chosen_on_same_data":
            # A card says that nothing tests its rule, and `cases_overlap` that a judge is a copy.
            return run.plan.tests_the_choice and not run.has_finding("cases_overlap")
        if finding.code == "few_cases":
            return finding.dataset not in unused
        if finding.criterion is None:
            return finding.model in (None, *models) or finding.code in _OF_ANY_MODEL
        rules = [run.shown_for(advice)[0] for advice in advised]
        about = advised if finding.code == "test_favours_other" else rules
        subjects = [(rule.model, rule.criterion, rule.target) for rule in about]
        return not subjects or (finding.model, finding.criterion, finding.target) in subjects

    told = _ON_A_CARD if advised or run.record.verdict else ()
    warnings = (f for f in run.record.findings if f.level == "warning" and f.code not in told)
    return sorted(filter(bears, warnings), key=lambda finding: not finding.undermines)
