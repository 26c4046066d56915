"""Page one, the explorer, the data and the findings."""

from collections.abc import Iterator

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tables import data
from rocreport._document.views import Section
from rocreport._errors import counted
from rocreport._options.sizes import MOST_MODELS
from rocreport._text.evidence import comparison
from rocreport._text.glossary import terms_on_page_one
from rocreport._text.grammar import count, date, joined, names, quoted, sentence
from rocreport._text.run import Run


class Summary:
    id = "summary"

    def __init__(self, run: Run, figures: Figures, page: PageOne):
        self.page, self.is_trend = page, "trend" in figures
        self.figure = figures.get("opening") or figures["trend" if self.is_trend else "overview"]
        #: The claim and its reason, above the curves, if the page leads with those.
        self.opening = (page.reversal or comparison(run)) if "opening" in figures else None
        self.opens_with_models = run.record.verdict is not None and not run.is_anything_asked
        self.models_title = "The models side by side" if len(run.models) > 1 else "The model"
        self.data, self.about_data = data.in_short(run), list(_about_data(run))
        self.glossary = list(terms_on_page_one(run))


def _about_data(run: Run) -> Iterator[str]:
    """What a reader must know to read the counts rightly."""
    say, terms = run.say, run.terms
    yield (
        f"{sentence(terms.positives)} are labelled {say.positive}, and {terms.negatives} "
        f"{say.negative}."
    )
    yield from _uses(run)
    if until := run.options.outcomes_until:
        dated = [say.dataset(d.name) for d in run.every_dataset.values() if d.first_date]
        yield (
            f"In {joined(dated)}, cases after {date(until)} count as having no outcome yet, "
            "whatever their labels say."
        )
    if say.prevalence:
        what = "Costs and shares" if any(c.judged == "cost" for c in run.criteria) else "Shares"
        yield f"{what} of alerts assume that {say.prevalence} of real cases are {terms.positives}."
    for name, dataset in run.datasets.items():
        if dataset.effective_positives and name in run.shown and run.sampled(name):
            clusters = f", in {counted(dataset.clusters, 'cluster')}," if dataset.clusters else ""
            positives, negatives = map(count, dataset.effective)
            yield (
                f"{sentence(say.dataset(name))}{clusters} is as precise as a simple random sample "
                f"of {positives} {terms.positives} and {negatives} {terms.negatives}."
            )
    if (decimals := run.options.decimals) is not None:
        yield f"Scores are cut down to {counted(decimals, 'decimal')}. Every count is exact."


def _uses(run: Run) -> Iterator[str]:
    """What each kind of dataset is, where there are several."""
    meanings = {
        "train": "The training set built the model.",
        "validation": "The validation set is for making choices.",
        "test": "The test set is for checking them." if run.plan.chooser else "",
    }
    roles = dict.fromkeys(dataset.role for dataset in run.datasets.values())
    if "validation" not in roles:
        meanings["test"] = "The test set has cases that it never saw."
    yield from filter(None, map(meanings.get, roles)) if len(roles) > 1 else ()


class Data(Section):
    id, title = "data", "Data"

    def __init__(self, run: Run, figures: Figures):
        self.scores = figures.get("scores")
        lower, counts = run.options.lower_is_positive, run.options.count
        self.class_counts = names(run.options.class_counts) if run.options.class_counts else None
        self.table, self.decimals = data.datasets(run), run.options.decimals
        self.roles = list(dict.fromkeys(dataset.role for dataset in run.datasets.values()))
        self.lower_is_positive = names(lower, most=MOST_MODELS) if lower else None
        self.count, self.design = counts and quoted(counts), data.design(run)
        self.weight, self.cluster = (
            c and quoted(c) for c in (run.options.weight, run.options.cluster)
        )
        self.inputs = [data.reading(run, source) for source in run.record.provenance.inputs]


class Further(Section):
    id = "findings"

    def __init__(self, run: Run, page: PageOne):
        self.findings = page.further
        is_all = len(page.further) == len(run.record.findings)
        self.title = "Findings" if is_all else "Further findings"
