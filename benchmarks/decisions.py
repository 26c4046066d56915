"""How often is the decision wrong?

Runs `rocreport.evaluate` on simulated samples whose truth is known, and prints the table of
decisions in docs/calibration.md. Exits 1 if a rate passes its limit by more than chance allows.

    python benchmarks/decisions.py [--runs 1000]
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from calibration import PREVALENCE, TARGET, Setting, cut

import rocreport

SIZES = (100, 1000)
FPR_LIMIT = 0.1


def evaluate(setting, rng, models=1, test_size=1, roles=("validation", "test"), **options):
    sizes = {"validation": setting.positives, "test": test_size * setting.positives}
    tables = {
        role: Setting(setting.shape, setting.auc, sizes[role]).table(rng, [setting.truth] * models)
        for role in roles
    }
    scores = [f"m{index}" for index in range(models)]
    return rocreport.evaluate(**tables, label="label", score=scores, **options)


def just_missing(criterion, setting, rng):
    """Whether a given rule is confirmed that misses its target by a hair."""
    threshold = round(float(setting.truth.target_threshold), 3)
    tpr, fpr = setting.truth.rates(threshold)
    flagged = PREVALENCE * tpr + (1 - PREVALENCE) * fpr
    truths = {"min_tpr": tpr, "max_fpr": fpr, "max_flagged": flagged}
    truths["min_precision"] = PREVALENCE * tpr / flagged
    target = round(float(truths[criterion]) + (1e-6 if "min" in criterion else -1e-6), 8)
    report = evaluate(setting, rng, roles=["test"], threshold=threshold, **{criterion: target})
    return report.recommendations[0].status == "confirmed"


def confirmed_and_wrong(setting, rng):
    [rule] = evaluate(setting, rng, min_tpr=TARGET).recommendations
    return rule.status == "confirmed" and setting.truth.rates(cut(rule))[0] < TARGET


def searched(status, test_size, setting, rng):
    [rule] = evaluate(setting, rng, test_size=test_size, min_tpr=TARGET).recommendations
    return rule.status == status


def assured_fpr_fails(setting, rng):
    [rule] = evaluate(setting, rng, roles=["validation"], max_fpr=FPR_LIMIT).recommendations
    return setting.truth.rates(cut(rule))[1] > FPR_LIMIT


def replaced(models, setting, rng):
    report = evaluate(setting, rng, models, roles=["validation"], min_tpr=TARGET, champion="m0")
    return report.recommendations[0].model != "m0"


def called_worse(setting, rng):
    with TemporaryDirectory() as folder:
        evaluate(setting, rng, min_tpr=TARGET).save(path := Path(folder, "previous.json"))
        report = evaluate(setting, rng, roles=["test"], previous=path)
    return "worse_than_before" in report.table("findings")["code"]


#: Each event, with the most that its share of the runs may be.
EVENTS = {
    **{
        f"A given rule that just misses `{name}` is confirmed": (partial(just_missing, name), 0.05)
        for name in ("min_tpr", "max_fpr", "min_precision", "max_flagged")
    },
    "A searched rule is confirmed, and truly misses its target": (confirmed_and_wrong, 0.05),
    "The assured threshold for FPR ≤ 10% does not hold": (assured_fpr_fails, 0.05),
    "A champion is replaced by its one equal": (partial(replaced, 2), 0.05),
    "A champion is replaced by one of three equals": (partial(replaced, 4), 0.05),
    "An unchanged year raises `worse_than_before`": (called_worse, 0.05),
    "A searched rule is rejected": (partial(searched, "rejected", 1), None),
    "A searched rule is confirmed": (partial(searched, "confirmed", 1), None),
    "The same, with a test set four times as large": (partial(searched, "confirmed", 4), None),
}


def share(job):
    name, positives, runs = job
    rng = np.random.default_rng([list(EVENTS).index(name), positives])
    return np.mean([EVENTS[name][0](Setting("equal", 0.9, positives), rng) for _ in range(runs)])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    runs, too_often = parser.parse_args().runs, False
    print(f"| Event | {' | '.join(f'P = {size:,}' for size in SIZES)} | Limit |")
    print("|---" + "|--:" * (len(SIZES) + 1) + "|")
    with ProcessPoolExecutor() as pool:
        for name, (_, limit) in EVENTS.items():
            shares = list(pool.map(share, [(name, size, runs) for size in SIZES]))
            cells = [f"{100 * value:.1f}" for value in shares] + [
                f"{100 * limit:g}" if limit else ""
            ]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
            if limit:
                too_often |= max(shares) > limit + 2 * (limit * (1 - limit) / runs) ** 0.5
    return int(too_often)


if __name__ == "__main__":
    sys.exit(main())
