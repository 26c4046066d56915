"""How often is the decision right, and how often wrong?

Runs rocreport's own decision code on simulated samples whose truth is known, and prints the table
of decisions in docs/calibration.md. Exits 1 if a rate breaks its promise by more than chance would.

    python benchmarks/decisions.py [--runs 1000] [--processes N]
"""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from math import ceil, sqrt
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from calibration import PREVALENCE, TARGET, Designed, Population, Setting, cut
from drawn import as_drawn, decided, evaluate
from scipy.special import ndtri

from rocreport._decision.recommendations import recommendation_of
from rocreport._stats.designs.design import parts

#: With weights and clusters, these sizes give about 100 and 1,000 effective positives.
COLUMNS = {
    "P = 100": Setting("equal", 0.9, 100),
    "P = 1,000": Setting("equal", 0.9, 1000),
    "Design, 100": Designed("equal", 0.9, 450, "both"),
    "Design, 1,000": Designed("equal", 0.9, 4200, "both"),
}
TARGETS = {"min_tpr": TARGET, "max_fpr": 0.1}
RATES = {"min_tpr": "TPR", "max_fpr": "FPR"}
SHIFTS = (0.15, 0.5)
RANDOM = Population(mean=0, spread=1, step=0)
#: So many runs of each column repeat every decision with `rocreport.evaluate`, which must agree.
CHECKED_RUNS = 2
#: The one event that needs whole reports is slow, so it is tried once in so many runs.
SLOW_EVERY = 5

AT_MOST_5, AT_LEAST_85, AT_LEAST_95, ABOUT_80, ANY = (0, 5), (85, 100), (95, 100), (75, 85), None
#: Each event's words, and the least and the most that its percentage may be. One with a {} is
#: counted for each of the two rates.
EVENTS = {
    "settled": ("A searched {} rule is confirmed or assured", AT_LEAST_85),
    "confirmed": ("A searched {} rule is confirmed", ANY),
    "rejected": ("A searched {} rule is rejected", ANY),
    "wrong": ("A searched {} rule passes, and misses its target", AT_MOST_5),
    "lone wrong": ("On a lone test set, a {} rule passes and misses", AT_MOST_5),
    **{
        f"given {name}": (f"A given rule that just misses `{name}` passes", AT_MOST_5)
        for name in ("min_tpr", "max_fpr", "min_precision", "max_flagged")
    },
    "random min_tpr": ("Random scores pass for TPR ≥ 90%", AT_MOST_5),
    "lone random min_tpr": ("The same, on a lone test set", AT_MOST_5),
    "random max_fpr": ("Random scores pass for FPR ≤ 0.1%", AT_MOST_5),
    "lone random max_fpr": ("The same, on a lone test set", AT_MOST_5),
    "fallback 0": ("The {} fallback holds", AT_LEAST_95),
    **{
        f"fallback {shift}": (f"The {{}} fallback holds after a shift of {shift}", AT_LEAST_95)
        for shift in SHIFTS
    },
    "needed": ("A test with `cases_needed` confirms a {} rule", ABOUT_80),
    "assured 0.15": ("After a shift of 0.15, a {} rule is assured and misses", ANY),
    "replaced 2": ("A champion is replaced by its one equal", AT_MOST_5),
    "replaced 4": ("A champion is replaced by one of three equals", AT_MOST_5),
    "worse": ("An unchanged year raises `worse_than_before`", AT_MOST_5),
}


def passes(rule):
    """Whether the rule lets its report pass. A warning could still hold that report back."""
    return rule.status in ("confirmed", "assured")


@dataclass(frozen=True)
class Run:
    """One simulated run. Its events are pairs of a key of `EVENTS` and whether it happened."""

    setting: Setting
    rng: np.random.Generator
    is_checked: bool

    def draw(self, role, truth=None, models=1):
        return as_drawn(self.setting.table(self.rng, [truth or self.setting.truth] * models), role)

    def decide(self, *datasets, **options):
        study, decision = decided(datasets, **options)
        [rule] = (recommendation_of(study, tried) for tried in decision.rules)
        if self.is_checked:
            report = evaluate(datasets, **options)
            assert (rule,) == report._record.recommendations
            assert passes(rule) or report.verdict != "pass"
        return rule

    def misses(self, rule, criterion, shift=0):
        """Whether a rule truly misses its target, once each class has moved toward the other."""
        if criterion == "min_tpr":
            return self.setting.truth.rates(cut(rule) + shift)[0] < TARGETS[criterion]
        return self.setting.truth.rates(cut(rule) - shift)[1] > TARGETS[criterion]

    def searched(self, criterion, validation, tests):
        """`tests` has the test set after each shift, and unchanged under 0."""
        asked = {criterion: TARGETS[criterion]}
        rules = {shift: self.decide(validation, test, **asked) for shift, test in tests.items()}
        lone = self.decide(tests[0], **asked)
        yield "settled", passes(rules[0])
        yield from ((status, rules[0].status == status) for status in ("confirmed", "rejected"))
        yield "wrong", passes(rules[0]) and self.misses(rules[0], criterion)
        yield "lone wrong", passes(lone) and self.misses(lone, criterion)
        for shift, rule in rules.items():
            is_assured = rule.status == "assured"
            yield f"assured {shift}", is_assured and self.misses(rule, criterion, shift)
            if rule.fallback:
                yield f"fallback {shift}", not self.misses(rule.fallback, criterion, shift)

    def retested(self, criterion, test):
        """Test an unconfirmed rule again, on the cases that it asks for, its estimate being true.

        The rule clears its target by 1.5 standard errors on the first test, which is too little.
        """
        side, target, table = int(criterion == "max_fpr"), TARGETS[criterion], test.table
        rows, tally = table["label"] != side, test.sample.scored("m0").tally
        scores, weights = table["m0"][rows], table.get("weight", np.ones(len(rows)))[rows]

        def threshold_for(rate):
            return float(np.quantile(scores, 1 - rate, weights=weights, method="inverted_cdf"))

        def effective_at(threshold):
            return test.sample.design.trials(tally, *parts(tally.classes[side], threshold))

        lead = 1.5 * sqrt(target * (1 - target) / effective_at(threshold_for(target)))
        threshold = threshold_for(target - lead if side else target + lead)
        if not (
            needed := self.decide(test, threshold=threshold, **{criterion: target}).cases_needed
        ):
            return
        estimate = np.average(scores >= threshold, weights=weights)
        as_good = float((0 if side else self.setting.truth.mean) - ndtri(estimate))
        times = (needed.negatives if side else needed.positives) / test.sample.summary.effective[
            side
        ]
        larger = replace(self.setting, positives=ceil(times * self.setting.positives))
        retest = replace(self, setting=larger).draw("test")
        rule = self.decide(retest, threshold=as_good, **{criterion: target})
        yield "needed", rule.status == "confirmed"

    def just_missing(self, test):
        """Given rules that miss their target by a hair."""
        threshold = round(float(self.setting.truth.target_threshold), 3)
        tpr, fpr = self.setting.truth.rates(threshold)
        flagged = PREVALENCE * tpr + (1 - PREVALENCE) * fpr
        truths = {"min_tpr": tpr, "max_fpr": fpr, "max_flagged": flagged}
        truths["min_precision"] = PREVALENCE * tpr / flagged
        for criterion, truth in truths.items():
            target = round(float(truth) + (1e-6 if "min" in criterion else -1e-6), 8)
            rule = self.decide(test, threshold=threshold, **{criterion: target})
            yield f"given {criterion}", passes(rule)

    def random_scores(self):
        validation, test = self.draw("validation", RANDOM), self.draw("test", RANDOM)
        for criterion, target in {"min_tpr": TARGET, "max_fpr": 0.001}.items():
            yield (
                f"random {criterion}",
                passes(self.decide(validation, test, **{criterion: target})),
            )
            yield f"lone random {criterion}", passes(self.decide(test, **{criterion: target}))

    def champion(self):
        for models in (2, 4):
            rule = self.decide(
                self.draw("validation", models=models), min_tpr=TARGET, champion="m0"
            )
            yield f"replaced {models}", rule.model != "m0"

    def next_year(self, validation, test):
        with TemporaryDirectory() as folder:
            evaluate([validation, test], min_tpr=TARGET).save(path := Path(folder, "previous.json"))
            report = evaluate([self.draw("test")], previous=path)
        yield "worse", "worse_than_before" in report.table("findings")["code"]


def shifted(test, shift):
    """The test set with its positives' scores lower, and its negatives' higher, by `shift`."""
    table = test.table
    return as_drawn(table | {"m0": table["m0"] + np.where(table["label"], -shift, shift)}, "test")


def simulate(job):
    """One column: each event's outcomes, under its key and the criterion it is for, if any."""
    column, runs = job
    setting, outcomes, sizes = COLUMNS[column], defaultdict(list), []
    for number in range(runs):
        rng = np.random.default_rng([setting.positives, number])
        run = Run(setting, rng, is_checked=number < CHECKED_RUNS)
        validation, test = run.draw("validation"), run.draw("test")
        tests = {0: test} | {shift: shifted(test, shift) for shift in SHIFTS}
        events = {c: [*run.searched(c, validation, tests), *run.retested(c, test)] for c in RATES}
        events[None] = [*run.just_missing(test), *run.random_scores()]
        if not isinstance(setting, Designed):
            events[None] += run.champion()
            events[None] += run.next_year(validation, test) if number % SLOW_EVERY == 0 else ()
        for criterion, found in events.items():
            for key, outcome in found:
                outcomes[key, criterion].append(outcome)
        sizes.append(test.sample.summary.effective)
    positives, negatives = np.median(sizes, axis=0)
    print(f"{column}: {positives:.0f} and {negatives:.0f} effective cases", file=sys.stderr)
    return outcomes


def is_broken(outcomes, promise):
    """Whether a rate is outside its promise by more than 2.5 standard errors.

    The table has some eighty promises, so a narrower allowance would often fail by chance alone.
    """
    least, most = (bound / 100 for bound in promise)
    below, above = (2.5 * sqrt(bound * (1 - bound) / len(outcomes)) for bound in (least, most))
    return not least - below <= np.mean(outcomes) <= most + above


def print_table(columns, runs):
    """Print a Markdown table, and return how many figures break their promise."""
    print(f"| Event | {' | '.join(COLUMNS)} | Promise |")
    print("|---" + "|--:" * (len(COLUMNS) + 1) + "|")
    broken = 0
    for key, (words, promise) in EVENTS.items():
        for criterion in RATES if "{}" in words else [None]:
            cells = [words.format(RATES.get(criterion)).replace(" a FPR", " an FPR")]
            for outcomes in (column[key, criterion] for column in columns):
                if not outcomes:
                    cells.append("–")
                    continue
                short = bool(promise) and is_broken(outcomes, promise)
                broken += short
                among = f" ({len(outcomes)})" if len(outcomes) < runs else ""
                cells.append(f"{'**' * short}{100 * np.mean(outcomes):.1f}{'**' * short}{among}")
            print(f"| {' | '.join(cells)} | {in_words(*promise) if promise else ''} |")
    return broken


def in_words(least, most):
    return f"≤ {most}" if least == 0 else f"≥ {least}" if most == 100 else f"{least} to {most}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--processes", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.processes) as pool:
        columns = list(pool.map(simulate, [(column, options.runs) for column in COLUMNS]))
    return 1 if print_table(columns, options.runs) else 0


if __name__ == "__main__":
    sys.exit(main())
