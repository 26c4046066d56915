"""Do the intervals, tests and assured thresholds keep their promises?

Draws simulated datasets from populations whose truth is known, runs rocreport's own evaluation on
them, and prints the tables of docs/calibration.md. Exits 1 if a promised setting falls short.

    python benchmarks/calibration.py [--runs 1000] [--only PART] [--processes N]
"""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import comb

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from rocreport._decision.aims import aims_of
from rocreport._decision.contest import contest_of
from rocreport._evaluation import comparisons
from rocreport._evaluation.points import operating_points
from rocreport._evaluation.rankings import in_order
from rocreport._inputs.read import read_data
from rocreport._inputs.sources import Source
from rocreport._options.parse import parse
from rocreport._pipeline import study_of
from rocreport._stats.inference.bootstrap import cost_batches
from rocreport._stats.inference.cells import REPLICATES
from rocreport._stats.searches import search_for

TARGET, ALPHA, PREVALENCE = 0.9, 1 / 3, 0.25
NEGATIVES_PER_POSITIVE = 3
CORRELATION = 0.5
WEAKER_BY = 0.05
MEAN_CLUSTER = 4
#: The positives' standard deviation, and the step that scores are rounded down to.
SHAPES = {"equal": (1, 0), "unequal": (1.5, 0), "tied": (1, 0.25), "coarse": (1, 1)}
INTERVALS = ["AUC", "TPR", "FPR", "precision", "cost", "FPR needed"]
INTERVALS += ["Δ AUC", "Δ FPR needed", "Δ lowest cost", "Δ TPR", "Δ FPR", "Δ cost"]
#: Each part's number of equal models, and its multiple of the runs. Tests of two models sit at
#: 5%, so they need more runs for chance alone not to lift one of their many cells past 7%.
PARTS = {"coverage": (0, 1), "two": (2, 2), "twelve": (12, 1)}
PARTS |= {"design-coverage": (0, 1), "design-two": (2, 1)}
TESTS = ["AUC", "FPR needed", "lowest cost", "TPR", "FPR"]


@dataclass(frozen=True)
class Population:
    """Standard normal negatives and normal positives, perhaps rounded down to a step."""

    mean: float
    spread: float
    step: float

    def rates(self, threshold):
        cut = np.ceil(threshold / self.step) * self.step if self.step else threshold
        return ndtr((self.mean - cut) / self.spread), ndtr(-cut)

    def cost(self, threshold):
        tpr, fpr = self.rates(threshold)
        return ALPHA * (1 - PREVALENCE) * fpr + PREVALENCE * (1 - tpr)

    @property
    def thresholds(self):
        return np.arange(-12, 16, self.step or 0.001)

    @property
    def auc(self):
        if not self.step:
            return ndtr(self.mean / np.hypot(1, self.spread))
        tpr, fpr = self.rates(self.thresholds)
        return -np.trapezoid(tpr, fpr)

    @property
    def target_threshold(self):
        cut = self.mean - self.spread * ndtri(TARGET)
        return np.floor(cut / self.step) * self.step if self.step else cut


@cache
def population(shape, auc):
    mean = brentq(lambda m: Population(m, *SHAPES[shape]).auc - auc, 0, 6)
    return Population(mean, *SHAPES[shape])


@cache
def lowest_cost(truth):
    return truth.cost(truth.thresholds).min()


@dataclass(frozen=True)
class Setting:
    shape: str
    auc: float
    positives: int

    @property
    def truth(self):
        return population(self.shape, self.auc)

    @property
    def smallest_cell(self):
        """The least expected count in the 2x2 tables at the true thresholds of both criteria."""
        cheapest = self.truth.thresholds[self.truth.cost(self.truth.thresholds).argmin()]
        tpr, fpr = self.truth.rates(np.array([self.truth.target_threshold, cheapest]))
        shares = [tpr, 1 - tpr, NEGATIVES_PER_POSITIVE * fpr, NEGATIVES_PER_POSITIVE * (1 - fpr)]
        return round(self.positives * np.min(shares), 6)

    @property
    def promised(self):
        return self.positives >= 100 and self.auc <= 0.9 and self.smallest_cell >= 10

    @property
    def head(self):
        harder = "" if self.promised else " (harder)"
        return f"{self.shape}{harder} | {self.auc} | {self.positives} | {self.smallest_cell:.0f}"

    def table(self, rng, truths):
        """One dataset, scored by one model for each of `truths`."""
        label = np.arange((1 + NEGATIVES_PER_POSITIVE) * self.positives) < self.positives
        return scored(label, truths, lambda: rng.normal(size=len(label)))

    def study(self, rng, truths, **options):
        """A validation set and a test set."""
        sources = [Source(self.table(rng, truths), role) for role in ("validation", "test")]
        models = [f"m{index}" for index in range(len(truths))]
        options |= {"label": "label", "score": models, "min_tpr": TARGET, "alpha": "1/3"}
        parsed = parse(options | {"seed": rng.integers(2**31)})
        return study_of(read_data(sources, parsed), parsed)


@dataclass(frozen=True)
class Designed(Setting):
    """A sample that is thinned by its scores, or made of unequal clusters, or both."""

    design: str

    def table(self, rng, truths):
        rows = (1 + NEGATIVES_PER_POSITIVE) * self.positives
        clusters = np.arange(rows)
        if self.design != "weights":
            clusters = np.repeat(clusters, rng.geometric(1 / MEAN_CLUSTER, rows))[:rows]

        def noise():
            return (rng.normal(size=rows)[clusters] + rng.normal(size=rows)) / 2**0.5

        table = scored(noise() < ndtri(PREVALENCE), truths, noise) | {"cluster": clusters}
        if self.design == "clusters":
            return table
        is_high = np.mean([table[f"m{i}"] for i in range(len(truths))], axis=0) > truths[0].mean / 2
        weight = np.where(is_high, 1, np.where(table["label"], 2, 5))
        kept = rng.random(rows) < 1 / weight
        return {name: column[kept] for name, column in (table | {"weight": weight}).items()}

    def study(self, rng, truths, **options):
        options |= {} if self.design == "clusters" else {"weight": "weight"}
        options |= {} if self.design == "weights" else {"cluster": "cluster"}
        return super().study(rng, truths, prevalence=PREVALENCE, **options)

    @property
    def effective(self):
        """The usual effective number of positives."""
        studies = (self.study(np.random.default_rng(seed), [self.truth]) for seed in range(15))
        return round(np.median([study.chooser.summary.effective[0] for study in studies]))

    @property
    def promised(self):
        return self.effective >= 100

    @property
    def head(self):
        return f"{self.design}{'' if self.promised else ' (harder)'} | {self.effective}"


def scored(label, truths, noise):
    shared, table = CORRELATION**0.5 * noise(), {"label": label}
    for index, truth in enumerate(truths):
        own = shared + (1 - CORRELATION) ** 0.5 * noise()
        scores = np.where(label, truth.mean + truth.spread * own, own)
        table[f"m{index}"] = np.floor(scores / truth.step) * truth.step if truth.step else scores
    return table


def cut(point):
    return {"flag_none": np.inf, "flag_all": -np.inf}.get(point.rule, point.threshold)


def on_the_test_set(study, contest):
    """Compare the rules that a contest found, unchanged, on the test set."""
    objective = contest.aim.objective
    topic = objective.kind, objective.target, contest.sample.name
    rules = {model: entry.found.rule for model, entry in contest.entries.items()}
    test = study.sample("test")
    return comparisons.compare_rules(study, test, topic, rules, search_for(objective))


def coverage(setting, rng):
    """Whether each interval of one run holds its true value. The second model is the weaker."""
    a, b = truths = setting.truth, population(setting.shape, setting.auc - WEAKER_BY)
    study = setting.study(rng, truths, margin=False)
    validation = study.chooser
    points = operating_points(study, rules=())
    found = {
        (p.criterion, p.model, p.measured_on): p for p in points if p.chosen_on == "validation"
    }
    cuts = {k: [cut(found[k, m, "test"].point) for m in ("m0", "m1")] for k in ("min_tpr", "alpha")}
    (tpr, fpr), (other_tpr, other_fpr) = map(Population.rates, truths, cuts["min_tpr"])
    needed = [truth.rates(truth.target_threshold)[1] for truth in truths]
    contests = [contest_of(study, validation, aim) for aim in aims_of(study)]
    rechosen = [contest.comparisons[0] for contest in contests]
    frozen = {(c.criterion, c.metric): c for own in contests for c in on_the_test_set(study, own)}
    deployed = found["min_tpr", "m0", "test"]
    estimates = [
        (validation.design.auc(validation.models[0].tally, validation.models[0].auc), a.auc),
        (deployed.tpr, tpr),
        (deployed.fpr, fpr),
        (deployed.precision, tpr / (tpr + NEGATIVES_PER_POSITIVE * fpr)),
        (found["alpha", "m0", "test"].cost, a.cost(cuts["alpha"][0])),
        (found["min_tpr", "m0", "validation"].fpr, needed[0]),
        (comparisons.compare_aucs(study, validation)[0].difference, a.auc - b.auc),
        (rechosen[0].difference, needed[0] - needed[1]),
        (rechosen[1].difference, lowest_cost(a) - lowest_cost(b)),
        (frozen["min_tpr", "tpr"].difference, tpr - other_tpr),
        (frozen["min_tpr", "fpr"].difference, fpr - other_fpr),
        (frozen["alpha", "cost"].difference, a.cost(cuts["alpha"][0]) - b.cost(cuts["alpha"][1])),
    ]
    return {
        name: estimate.low <= truth <= estimate.high
        for name, (estimate, truth) in zip(INTERVALS, estimates, strict=True)
        if estimate.low is not None
    }


def lowest_cost_tests(study, aim):
    """The comparisons of lowest cost, or none if their first replicates show that none can reject.

    This changes no outcome and saves most of the time: a p-value only grows with each replicate
    that falls on the far side of zero.
    """
    sample, search = study.chooser, search_for(aim.objective)
    if not sample.design.is_simple:
        return contest_of(study, sample, aim).comparisons
    pairs = comparisons.pairs_of(study, in_order(sample.models, search.merit)[0].model)
    for pair in pairs:
        tallies = [sample.scored(model).tally for model in pair]
        below = above = 0
        for batch in cost_batches(tallies, search.cost(sample.balance), study.options.seed):
            below, above = below + (batch <= 0).sum(), above + (batch >= 0).sum()
            least_p = 2 * min(below, above) / (REPLICATES + 1)
            if least_p * comb(len(sample.models), 2) >= 0.05:
                break
        else:
            return contest_of(study, sample, aim).comparisons
    return []


def among_equals(setting, rng, models):
    """Whether each family of tests finds a false difference, and whether the assurance holds."""
    threshold = f"{setting.truth.target_threshold:.3f}"
    study = setting.study(rng, [setting.truth] * models, threshold=threshold)
    validation = study.chooser
    target, cost = aims_of(study)
    contest = contest_of(study, validation, target)
    fixed = list(comparisons.compare_given(study, validation))
    families = [
        comparisons.compare_aucs(study, validation),
        contest.comparisons,
        lowest_cost_tests(study, cost),
        *([c for c in fixed if c.metric == metric] for metric in ("tpr", "fpr")),
    ]
    outcomes = {
        name: any(c.p_adjusted is not None and c.p_adjusted < 0.05 for c in family)
        for name, family in zip(TESTS, families, strict=True)
    }
    for name, entries in {"plain": contest.without_margin, "assured": contest.entries}.items():
        picked = next(iter(entries.values())).found
        if name == "plain" or picked.with_margin:
            outcomes[name] = setting.truth.rates(picked.rule.cut)[0] >= TARGET
    return outcomes


def simulate(job):
    """The share of runs with each outcome, and the number of runs that gave it at all."""
    setting, models, runs = job
    seed = [list(SHAPES).index(setting.shape), round(100 * setting.auc), setting.positives, models]
    rng = np.random.default_rng(seed)
    outcomes = defaultdict(list)
    for _ in range(runs):
        run = among_equals(setting, rng, models) if models else coverage(setting, rng)
        for name, outcome in run.items():
            outcomes[name].append(outcome)
    print(setting, models, "done", file=sys.stderr, flush=True)
    return {name: (100 * np.mean(found), len(found)) for name, found in outcomes.items()}


def print_table(title, columns, rows, runs):
    """Print a Markdown table, and return how many promised figures fall short."""
    is_designed = isinstance(rows[0][0], Designed)
    head = ["Design", "Effective P"] if is_designed else ["Scores", "AUC", "P", "Least cell"]
    print(f"\n## {title}\n\n| {' | '.join([*head, *columns])} |")
    print("|---" + "|--:" * (len(columns) + len(head) - 1) + "|")
    shortfalls = 0
    for setting, figures in rows:
        cells = []
        for key, least, most in columns.values():
            share, given = figures.get(key, (None, 0))
            if given < runs / 10:
                cells.append("–")
                continue
            short = not least <= round(share, 6) <= most
            shortfalls += short and setting.promised
            cells.append(f"{'**' * short}{share:.1f}{'**' * short}{'†' * (given < 0.9 * runs)}")
        print(f"| {setting.head} | {' | '.join(cells)} |")
    return shortfalls


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--only", choices=list(PARTS), action="append")
    parser.add_argument("--processes", type=int)
    options = parser.parse_args()
    sizes = (30, 100, 1000)
    core = [Setting(shape, 0.9, size) for shape, size in product(list(SHAPES)[:3], sizes)]
    wide = core + [Setting("coarse", 0.9, size) for size in sizes]
    wide += [Setting("equal", auc, size) for auc, size in product((0.75, 0.96), sizes)]
    tests = {name: (name, 0, 7) for name in TESTS}
    tests |= {"Plain holds": ("plain", 0, 100), "Assured holds": ("assured", 94, 100)}
    tables = {
        "coverage": {
            "Coverage of one model's intervals": {n: (n, 92, 100) for n in INTERVALS[:6]},
            "Coverage of differences": {n: (n, 92, 100) for n in INTERVALS[6:]},
        },
        "two": {"Two equal models": tests},
        "twelve": {"Twelve equal models": tests},
    }
    tables["design-coverage"] = {
        f"{title}, by design": columns for title, columns in tables["coverage"].items()
    }
    looser = {name: (name, 0, 8) for name in TESTS} | {"Assured holds": ("assured", 92, 100)}
    tables["design-two"] = {"Two equal models, by design": looser}
    drawn = {"weights": (140, 500), "clusters": (450, 1500), "both": (150, 450, 1500)}
    designed = [Designed("equal", 0.9, n, design) for design, each in drawn.items() for n in each]
    shortfalls = 0
    with ProcessPoolExecutor(options.processes) as pool:
        for part in options.only or PARTS:
            models, times = PARTS[part]
            settings, runs = core if part == "twelve" else wide, times * options.runs
            settings = designed if part.startswith("design") else settings
            figures = pool.map(simulate, [(setting, models, runs) for setting in settings])
            rows = list(zip(settings, figures, strict=True))
            shortfalls += sum(print_table(*table, rows, runs) for table in tables[part].items())
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
