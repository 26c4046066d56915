"""The table of the three zones."""

from rocreport._document.tables.table import Cell, PageTable, Row, estimate
from rocreport._record.format import Zone
from rocreport._text.grammar import count, quoted
from rocreport._text.run import Run
from rocreport._text.zones import actions, scores_in


def zones(run: Run, with_intervals: bool) -> PageTable:
    """Page one leaves out the intervals of the shares, which its section has."""
    ranges = {
        (low.model, None if run.plan.chooser else low.chosen_on): scores_in(low, high)
        for low, high in run.zone_rules
    }

    def row(zone: Zone) -> Row:
        scores = (ranges.get((zone.model, zone.dataset)) or ranges[zone.model, None])[zone.zone]
        share, risk = (estimate(run, value, "zone") for value in (zone.share, zone.risk))
        ratio = estimate(run, zone.likelihood_ratio, "ratio")
        name = Cell(actions(run)[zone.zone].capitalize(), f"score {scores}", "wraps")
        counts = count(zone.positives), count(zone.negatives)
        return Row([name, *counts, share if with_intervals else share.text, risk, ratio])

    groups: dict[str, list[Row]] = {}
    for zone in run.record.zones:
        heading = f"{quoted(zone.model)}, on {run.say.dataset(zone.dataset)}{run.say.at_prevalence}"
        groups.setdefault(heading, []).append(row(zone))
    heads, caption = run.heads, "The cases in each zone." if with_intervals else ""
    counts = run.terms.positives, run.terms.negatives
    if heads.is_weighted:
        counts = f"rows of {counts[0]}", f"rows of {counts[1]}"
    shares = heads.weighted("share of cases"), heads.weighted("observed risk")
    return PageTable(caption, ["Zone", *counts, *shares, "Likelihood ratio"], groups)
