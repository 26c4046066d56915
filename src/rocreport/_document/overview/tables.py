"""An overview's tables: the members, the models, and the class with the highest score."""

from collections import Counter
from collections.abc import Iterator

from rocreport._document.overview.rows import Shown, reason_of, shown_in
from rocreport._document.tables.table import Cell, PageTable, Row, only
from rocreport._record.overview import Member
from rocreport._text.grammar import count, date, joined, percent, quoted, rule, sentence
from rocreport._text.limits import outcomes_in
from rocreport._text.overview import Survey
from rocreport._text.verdict import RESULT_NAMES

_MARKS = {"pass": "met", "caution": "inconclusive", "fail": "not_met"}
# A table of more classes would not fit the page.
_MOST_CLASSES = 12


def verdict(member: Member) -> Cell:
    if member.verdict == "none":
        return Cell("No verdict", mark="muted")
    return Cell(RESULT_NAMES[member.verdict], mark=_MARKS[member.verdict])


def _places(survey: Survey) -> dict[str, str]:
    """Where each member's numbers come from."""
    return {
        name: s.run.say.where(s.point) if s.point else f"measured on {s.run.say.dataset(s.dataset)}"
        for name, s in shown_in(survey).items()
    }


def where_measured(survey: Survey) -> str:
    """The datasets behind the table of members, if they are the same for all."""
    places = {*_places(survey).values()}
    return places.pop() if len(places) == 1 else ""


def members(survey: Survey) -> PageTable:
    """A row for each member, the worst first."""
    every, run, is_inventory = shown_in(survey), survey.first, survey.record.kind == "reports"
    has_rules = any(shown.rule for shown in every.values()) and not is_inventory
    has_limits = any(shown.run.limit_checks for shown in every.values())
    has_models = survey.record.model is None and any(s.run.models[1:] for s in every.values())
    has_datasets = not where_measured(survey)
    reasons = {member.name: reason_of(survey, member) for member in survey.record.members}
    is_clinical = run.options.audience == "clinical"
    targets = {name: _target(shown) for name, shown in every.items()}
    columns = {
        "date": only(is_inventory, "Date"),
        "model": only(has_models or is_inventory, "Model"),
        "dataset": only(has_datasets, "Dataset"),
        "positives": only(not is_inventory, run.terms.positives),
        "auc": "AUC",
        "target": only(has_rules and len({*targets.values()}) > 1, "Target"),
        "threshold": only(has_rules, run.terms.threshold),
        "tpr": only(has_rules, "Sensitivity" if is_clinical else "Caught"),
        "fpr": only(has_rules, "False alarms"),
        "limits": only(has_limits and not has_rules, "Limits met"),
    }
    rows = []
    for member in survey.worst_first:
        cells = _cells(every[member.name]) if member.record else {}
        why = Cell(reasons[member.name], mark="wraps")
        if member.name in survey.assured:
            why = Cell("Only by its margin.", mark="wraps")
        rows.append(Row([member.name, verdict(member), *(cells.get(c, "–") for c in columns), why]))
    result = only(survey.banner, "Verdict")
    names = [
        survey.noun,
        result,
        *columns.values(),
        only(any(reasons.values()) or survey.assured, "Why"),
    ]
    return PageTable("", names, {"": rows}, 2 if result else 1)


def _target(shown: Shown) -> str:
    requirements = shown.rule.requirements if shown.rule and shown.rule.is_asked else ()
    return joined([*map(shown.run.say.aim, requirements)] or ["–"])


def _cells(shown: Shown) -> dict[str, str | Cell]:
    run, say = shown.run, shown.run.say
    limits = outcomes_in(run, run.limit_checks)
    met = sum(outcome.verdict == "met" or outcome.is_assured for outcome in limits)
    cells: dict[str, str | Cell] = {
        "date": date(run.record.provenance.time),
        "model": Cell(shown.model, mark="wraps"),
        "dataset": Cell(say.dataset_title(shown.dataset), mark="wraps"),
        "positives": count(run.datasets[shown.dataset].positives),
        "auc": say.auc(run.auc(shown.dataset, shown.model)),
        "target": Cell(
            _target(shown), mark="wraps" if shown.rule and shown.rule.requirements[1:] else None
        ),
        "limits": f"{met} of {len(limits)}" if limits else "–",
    }
    if measured := shown.point:
        cells["threshold"] = rule(measured.point, "")
        cells |= {"tpr": say.tpr(measured.tpr.value), "fpr": say.fpr(measured.fpr.value)}
    return cells


def models(survey: Survey) -> PageTable:
    """Each model's mean AUC on the datasets that the members are shown on, and where it leads."""
    record, run = survey.record, survey.first
    datasets = list(dict.fromkeys(shown.dataset for shown in shown_in(survey).values()))
    means = {(mean.model, mean.dataset): mean for mean in record.mean_aucs}
    rows = []
    for model in sorted(
        {mean.model for mean in record.mean_aucs}, key=lambda m: (m != record.model, m)
    ):
        own = [means[model, dataset] for dataset in datasets]
        aucs = (
            Cell(run.say.auc(m.auc), only(m.members < len(record.members), f"of {m.members}"))
            for m in own
        )
        name = Cell(model, "in use") if model == run.options.champion else model
        leads = f"{own[0].leads} of {len(survey.runs)}"
        rows.append(Row([name, *aucs, leads], model == record.model and len(run.models) > 1))
    choosers = joined([run.say.dataset(name) for name in run.plan.choosers])
    leading = only(run.models[1:], f"{survey.nouns} on which it does best, on {choosers}")
    columns = ["Model", *(f"Mean AUC on {survey.dataset(name)}" for name in datasets), leading]
    return PageTable("", columns, {"": rows})


def aucs(survey: Survey) -> PageTable:
    """Each model's AUC in each member, if one of several serves them all."""
    record, first, every = survey.record, survey.first, shown_in(survey)
    models = sorted({m.model for m in record.mean_aucs}, key=lambda m: (m != record.model, m))
    groups: dict[str, list[Row]] = {}
    for dataset in dict.fromkeys(shown.dataset for shown in every.values()) if models[1:] else ():
        rows = [
            Row([name, *(run.say.auc(run.auc(dataset, model)) for model in models)])
            for name, run in survey.runs.items()
            if dataset in run.datasets
        ]
        means = {mean.model: mean.auc for mean in record.mean_aucs if mean.dataset == dataset}
        rows.append(Row(["Mean", *(first.say.auc(means[model]) for model in models)], strong=True))
        groups[f"On {survey.dataset(dataset)}"] = rows
    table = PageTable(f"Each model’s AUC for each {survey.noun}.", [survey.noun, *models], groups)
    # A model keeps its own spelling.
    table.columns[1:] = models
    return table


def together(survey: Survey) -> PageTable:
    names = {
        "unlabelled_flagged": "Flagged by any rule, of the cases that are negative for every label",
        "no_class": "Given no class",
        "several_classes": "Given several classes",
        "top_class_right": "The class with the highest score is right",
    }
    groups: dict[str, list[Row]] = {}
    for each in survey.record.together:
        cells = (
            Cell(names[each.what], mark="wraps"),
            count(each.cases),
            count(each.of),
            percent(each.share),
        )
        groups.setdefault(f"On {survey.dataset(each.dataset)}", []).append(Row(cells))
    heads = survey.first.heads
    columns = ["Cases", "Rows" if heads.is_weighted else "Count", "Out of", heads.weighted("share")]
    return PageTable(f"All the {survey.nouns} together.", columns, groups)


def top_classes(survey: Survey) -> Iterator[PageTable]:
    """The confusion table on each dataset. Of many classes, it lists the commonest mistakes."""
    record, classes = survey.record, [member.name for member in survey.record.members]
    for dataset in dict.fromkeys(cell.dataset for cell in record.confusion):
        cells = Counter(
            {(c.actual, c.top): c.cases for c in record.confusion if c.dataset == dataset}
        )
        unit = "rows, not weighted," if survey.first.say.weighted else "cases"
        where = f"{unit} of {survey.dataset(dataset)}, for {quoted(record.model or '')}"
        if len(classes) <= _MOST_CLASSES:
            rows = [Row([a, *(count(cells[a, top]) for top in classes)]) for a in classes]
            caption = f"The {where}. Each column is the class with the highest score."
            table = PageTable(caption, ["True class", *classes], {"": rows})
            # A class keeps its own spelling.
            table.columns[1:] = classes
            yield table
        else:
            wrong = [(pair, n) for pair, n in cells.most_common() if pair[0] != pair[1]]
            rows = [Row([*pair, count(n)]) for pair, n in wrong[:_MOST_CLASSES]]
            caption = f"The commonest mistakes among the {where}. The workbook has them all."
            columns = ["True class", "Highest score", sentence(unit.partition(",")[0])]
            yield PageTable(caption, columns, {"": rows}, 2)
