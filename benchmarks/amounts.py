"""How often does the interval of a cost in amounts cover the truth?

Runs rocreport's own statistics on simulated samples with log-normal amounts, and prints the table
of amounts in docs/calibration.md. Exits 1 if, with sigma 1, the coverage is under 92% in the
samples that raise no warning.

    python benchmarks/amounts.py [--runs 2000]
"""

import argparse
import sys
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import exp

import numpy as np
from scipy.special import ndtr

from rocreport._decision.findings.data import MOST_HELD
from rocreport._evaluation.slices import Scorer
from rocreport._inputs.amounts import with_amounts
from rocreport._inputs.cases import Cases
from rocreport._options.criteria import Criterion
from rocreport._options.parse import parse
from rocreport._record.format import LARGEST_AMOUNTS
from rocreport._stats.curves.rules import fixed_rule
from rocreport._stats.designs import sampling_design
from rocreport._stats.measures.amounts import share_of_largest

SIGMAS, SIZES = (1, 2), (100, 300, 1000)
#: The correlation between a positive's score and the logarithm of its amount.
LINKS = {"unrelated": 0, "large ones score low": -0.3}
NEGATIVES_EACH, MEAN, THRESHOLD = 4, 1.81, 1.0
MEDIAN_AMOUNT, ALPHA_IN_MEAN_AMOUNTS = 100, 0.1
PROMISE, FEWEST_RUNS = 0.92, 100
SCORER = Scorer("m", False, sampling_design(parse({})), {})


@dataclass(frozen=True)
class Setting:
    sigma: float
    link: float
    positives: int

    @property
    def mean_amount(self):
        return MEDIAN_AMOUNT * exp(self.sigma**2 / 2)

    @property
    def criterion(self):
        alpha = Fraction(round(ALPHA_IN_MEAN_AMOUNTS * self.mean_amount))
        return Criterion("alpha", alpha, in_amounts=True)

    @property
    def true_cost(self):
        """Per case. Weighing the positives by their amounts moves their mean by link x sigma."""
        missed = self.mean_amount * ndtr(THRESHOLD - MEAN - self.link * self.sigma)
        alarms = self.criterion.target * NEGATIVES_EACH * ndtr(-THRESHOLD)
        return (missed + alarms) / (1 + NEGATIVES_EACH)

    def run(self, rng):
        """Whether a sample raises the warning, and has the true cost under or over its interval."""
        own, other = rng.normal(size=(2, self.positives))
        size = self.link * own + (1 - self.link**2) ** 0.5 * other
        amounts = (MEDIAN_AMOUNT * np.exp(self.sigma * size)).round(2)
        positives = with_amounts(Cases(MEAN + own, None, (), None, {"amount": amounts}), True)
        negatives = Cases(rng.normal(size=NEGATIVES_EACH * self.positives), None, (), None, {})
        scored = SCORER.whole([positives, negatives], None)
        cost = scored.at(fixed_rule(scored.tally, THRESHOLD)).cost(self.criterion)
        is_warned = share_of_largest(scored.by_amount.tally, LARGEST_AMOUNTS) > MOST_HELD
        return is_warned, self.true_cost < cost.low, self.true_cost > cost.high


def percentage(outcomes):
    return f"{100 * outcomes.mean():.1f}" if len(outcomes) >= FEWEST_RUNS else "–"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=2000)
    runs, broken = parser.parse_args().runs, False
    print("| Sigma | Amounts | P | Warned | Covers | Without a warning | With one | Too low |")
    print("|--:|---" + "|--:" * 6 + "|")
    for seed, (sigma, link, positives) in enumerate(product(SIGMAS, LINKS, SIZES)):
        setting, rng = Setting(sigma, LINKS[link], positives), np.random.default_rng(seed)
        warned, under, over = np.array([setting.run(rng) for _ in range(runs)]).T
        covers = ~(under | over)
        figures = [*map(percentage, (warned, covers, covers[~warned], covers[warned], over))]
        if sigma == 1 and (~warned).sum() >= FEWEST_RUNS and covers[~warned].mean() < PROMISE:
            broken, figures[2] = True, f"**{figures[2]}**"
        print(f"| {sigma} | {link} | {positives:,} | {' | '.join(figures)} |")
    return int(broken)


if __name__ == "__main__":
    sys.exit(main())
