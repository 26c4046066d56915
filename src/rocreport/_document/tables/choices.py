"""Tables of what a rule was chosen among: rules without a margin, and randomised ones."""

from rocreport._document.tables.table import PageTable, Row, total
from rocreport._record.reported import Decision
from rocreport._text.grammar import expected, percent, rule, sentence
from rocreport._text.run import Run


def without_margin(run: Run, decision: Decision) -> PageTable:
    ranking, cells = decision.ranking, ("tp", "fp")
    points = dict(zip(ranking.models, ranking.without_margin, strict=False))
    rows = [
        Row([model, rule(points[model], ""), *(total(run, points[model], c) for c in cells)])
        for model in ranking.models_without_margin
    ]
    caption = (
        f"The rules that would have been chosen without a margin, on "
        f"{run.say.dataset(decision.chosen_on)}. They are not recommended.{run.heads.of_weights}"
    )
    heads, hints = zip(*(run.heads.cells[c] for c in cells), strict=True)
    return PageTable(
        caption, ["Model", run.terms.threshold, *heads], {"": rows}, 2, ["", "", *hints]
    )


def mixtures(run: Run, decision: Decision) -> PageTable:
    paid, rows = "FP" if run.criteria.of(decision).metric == "fpr" else "TP", []
    for own in decision.rules(decision.chosen_on):
        if mix := own.mixture:
            positives, negatives = run.datasets[own.measured_on].totals
            plain, mixed = own.point.totals.tp, mix.tpr * positives
            if paid == "FP":
                plain, mixed = own.point.totals.fp, mix.fpr * negatives
            rules = rule(mix.strict, ""), rule(mix.lenient, ""), percent(mix.lenient_share)
            rows.append(Row([own.model, *rules, expected(plain), f"{mixed:,.1f}"]))
    noise = " A small gain is usually noise." if run.sampled(decision.chosen_on) else ""
    caption = (
        f"Randomised rules that beat every single {run.terms.threshold} on "
        f"{run.say.dataset(decision.chosen_on)}: the lenient rule decides a random share of the "
        f"cases, and the strict rule the rest. The report applies none of them.{noise}"
    )
    paid = sentence(run.say.weighted + paid)
    columns = ["Model", "Strict", "Lenient", "Share given to the lenient rule", f"{paid}, one rule"]
    return PageTable(caption, [*columns, f"{paid}, expected"], {"": rows}, 3)
