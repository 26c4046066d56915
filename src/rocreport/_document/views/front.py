"""Page one, the explorer, the data and the findings."""

from rocreport._document.figures.catalogue import Figures
from rocreport._document.page_one import PageOne
from rocreport._document.tables import data
from rocreport._document.views import Section
from rocreport._errors import counted
from rocreport._options.limits import MOST_MODELS
from rocreport._text.grammar import count, joined, names, quoted
from rocreport._text.run import Run


class Summary:
    def __init__(self, run: Run, figures: Figures, page: PageOne):
        say = run.say
        self.page, self.figure, self.confidence = page, figures["overview"], say.confidence
        self.statuses = {card.advice.status for card in page.cards if card.status}
        self.positive, self.negative = say.positive, say.negative
        self.datasets = [
            (say.dataset_title(n), data.use_of(run, n), _sizes(run, n)) for n in run.datasets
        ]
        self.weighted, self.decimals = say.weighted, run.options.decimals
        self.has_intervals, self.prevalence = run.sampled(*run.shown), say.prevalence


def _sizes(run: Run, name: str) -> str:
    dataset = run.datasets[name]
    sizes = run.say.cases(dataset.positives, "positive")
    sizes += f", {run.say.cases(dataset.negatives, 'negative')}"
    if dataset.clusters:
        sizes += f" in {counted(dataset.clusters, 'cluster')}"
    if dataset.effective_positives:
        sizes += f"; effectively {joined([*map(count, dataset.effective)])}"
    return sizes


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
