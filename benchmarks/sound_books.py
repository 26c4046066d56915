"""How often does a sound book fail a limit that is held in many periods, grades or groups?

Each simulated table is read as a user's is, and held to its limits by rocreport's own `hold`.
"""

from collections import defaultdict
from typing import NamedTuple
from zlib import crc32

import numpy as np
from decisions import AT_MOST_5, is_broken
from drawn import read
from loans import FLAGGED, SPREAD, Book, loans, truth
from scipy.special import expit, logit, ndtri

from rocreport._decision.limits import hold
from rocreport._decision.subject import Subject
from rocreport._stats.curves.rules import fixed_rule

PERIODS, GRADES = 24, 20
MONTHS = (np.datetime64("2024-01") + np.arange(PERIODS)).astype("datetime64[D]")
#: The grades are equal steps of predicted log odds, so the best and the worst are small.
GRADE_CUTS = np.linspace(-2.5, 2.5, GRADES - 1)


class Setting(NamedTuple):
    """A book with the rows of one period. A limit with no number is set at the true value."""

    book: Book
    limits: tuple[str, ...]
    each: tuple[str, ...] = ("period",)
    flagged: float = FLAGGED


BOTH, JEFFREYS, EXCESS = ("period", "grade"), "jeffreys_p >= 0.05", "observed_expected <= 1.25"
SLICED = {
    "Calibrated, 2,400 loans": Setting(Book(-4, 100, slope=1), (JEFFREYS,), BOTH),
    "Calibrated, 12,000 loans": Setting(Book(-4, 500, slope=1), (JEFFREYS, EXCESS), BOTH),
    "25% more defaults, 12,000 loans": Setting(
        Book(-4, 500, slope=1, excess=1.25), (EXCESS,), BOTH
    ),
    "15 defaults a period": Setting(
        Book(-4.5, 480),
        ("gini >=", "ks >=", "average_precision >=", "brier <=", "tpr >=", "mcc >="),
    ),
    "Prevalence, 15 defaults a period": Setting(
        Book(-3, 150, others_kept=1 / 3), ("observed_expected <=", "flagged <=")
    ),
    "2 false alarms a period": Setting(Book(-4.5, 2000), ("fpr <=",), flagged=0.0017),
    "Weights and clusters, 30 defaults a period": Setting(
        Book(-1.6, 150, weights=True, clusters=True), ("gini >=", "observed_expected <=")
    ),
}
#: Two large groups and eight small ones. The rule flags `FLAGGED` of the first, and `FEWER` of the
#: small ones. Each setting has the share that it flags of the second.
GROUP_ROWS, FEWER = (2000, 2000, *[25] * 8), 0.18
GROUPED = {"8 small groups on the limit": FLAGGED, "8 small groups and a large one": FEWER}
DRIFT_CASES, DRIFT_LIMITS = (300, 1000, 3000), ("psi <= 0.1", "psi <= 0.25")


def checks_of(table, limits, threshold=None, **options):
    """Each required limit's checks on one test set."""
    options |= {} if threshold is None else {"threshold": threshold}
    study = read({"test": table}, label="label", score="m", require=limits, **options)
    tally = study.sample("test").scored("m").tally
    subject = Subject("m", None if threshold is None else fixed_rule(tally, threshold))
    return {asked.limit.text: hold(study, subject, asked, ["test"]) for asked in study.limits}


def failures(checks):
    """Whether the whole fails, and whether any slice does."""
    assert any(check.estimate.value is not None for check in checks)
    failed = [check.subgroup for check in checks if check.verdict == "not_met"]
    return None in failed, any(failed)


def sliced(name, runs):
    """For each limit, the `failures` of each run."""
    (book, sides, each, flagged), rng = SLICED[name], np.random.default_rng(crc32(name.encode()))
    true, limits = truth(book, flagged), {}
    for side in sides:
        value = true[side.split()[0]] if side.endswith("=") else None
        exact, words = (side if value is None else f"{side} {value:.{n}g}" for n in (9, 3))
        limits |= {f"{exact} in each {kind}": f"{words} in each {kind}" for kind in each}
    options = {"date": "date", "period": "month", "threshold": book.threshold(flagged)}
    options |= {"prevalence": round(float(true["share"]), 9)} if book.others_kept < 1 else {}
    used = {"weight": book.weights, "cluster": book.clusters, "grade": "grade" in each}
    options |= {column: column for column, is_used in used.items() if is_used}
    failed = defaultdict(list)
    for _ in range(runs):
        z, label, chance, cluster, period = loans(
            book._replace(rows=PERIODS * book.rows), rng, PERIODS
        )
        extra = {"weight": 1 / chance, "cluster": cluster, "grade": np.digitize(z, GRADE_CUTS)}
        table = {"label": label, "m": book.predicted(z), "date": MONTHS[period]}
        table |= {column: values for column, values in extra.items() if used[column]}
        for text, checks in checks_of(table, [*limits], **options).items():
            failed[limits[text]].append(failures(checks))
    return failed


def grouped(name, runs):
    """For each limit on a gap, set at the true gap, the `failures` of each run."""
    book, rng = Book(-1.6, sum(GROUP_ROWS)), np.random.default_rng(crc32(name.encode()))
    high, low = truth(book, FLAGGED), truth(book, FEWER)
    true = {f"{rate}_gap <=": high[rate] - low[rate] for rate in ("tpr", "fpr")}
    true["flagged_ratio >="] = FEWER / FLAGGED
    limits = {f"{side} {value:.9g}": f"{side} {value:.3g}" for side, value in true.items()}
    group = np.repeat(np.arange(len(GROUP_ROWS)), GROUP_ROWS)
    flagged = np.select([group == 0, group == 1], [FLAGGED, GROUPED[name]], FEWER)
    lowered, failed = SPREAD * (ndtri(FLAGGED) - ndtri(flagged)), defaultdict(list)
    for _ in range(runs):
        z, label, *_ = loans(book, rng, 1)
        table = {"label": label, "m": expit(logit(book.predicted(z)) - lowered), "group": group}
        for text, checks in checks_of(
            table, [*limits], book.threshold(FLAGGED), by="group"
        ).items():
            failed[limits[text]].append(failures(checks))
    return failed


def drift(cases, runs):
    """With the first period as the reference: each limit's failures, and each run's highest PSI."""
    book, rng = Book(-1.6, PERIODS * cases), np.random.default_rng(cases)
    limits = [f"{limit} in each period" for limit in DRIFT_LIMITS]
    failed, highest = [], []
    for _ in range(runs):
        z, label, *_ = loans(book, rng, 1)
        table = {"label": label, "m": book.predicted(z), "date": MONTHS.repeat(cases)}
        checks = checks_of(table, limits, date="date", period="month")
        failed.append([failures(checks[limit]) for limit in limits])
        highest.append(max(check.estimate.value for check in checks[limits[0]]))
    return np.array(failed), highest


def print_failures(pool, runs):
    """Print a Markdown table, and return how many figures break their promise."""
    print("\n| Data | Limit | The whole fails | A slice fails | Either |\n|---|---|--:|--:|--:|")
    jobs = {name: pool.submit(sliced, name, runs) for name in SLICED}
    jobs |= {name: pool.submit(grouped, name, runs) for name in GROUPED}
    broken = 0
    for name, job in jobs.items():
        for words, outcomes in job.result().items():
            either = np.any(outcomes, axis=1)
            (whole, part), short = 100 * np.mean(outcomes, axis=0), is_broken(either, AT_MOST_5)
            total = f"{'**' * short}{100 * either.mean():.1f}{'**' * short}"
            print(f"| {name} | `{words}` | {whole:.1f} | {part:.1f} | {total} |")
            broken += short
    return broken


def print_drift(pool, runs):
    """Print a Markdown table. PSI goes by its value, so it has no promise to break."""
    heads = " | ".join(f"`{limit}` fails" for limit in DRIFT_LIMITS)
    print(f"\n| Cases a period | The whole fails either | {heads} | Highest PSI |")
    print(f"|--:|--:{'|--:' * len(DRIFT_LIMITS)}|--:|")
    results = pool.map(drift, DRIFT_CASES, [runs] * len(DRIFT_CASES))
    for cases, (failed, highest) in zip(DRIFT_CASES, results, strict=True):
        rates = failed[:, :, 0].any(1).mean(), *failed.any(2).mean(0)
        cells = " | ".join(f"{100 * rate:.1f}" for rate in rates)
        print(f"| {cases:,} | {cells} | {max(highest):.3f} |")
