"""What holds of every report, tried on seeded random set-ups.

To try many more: PYTHONPATH=tests python tests/decision/test_properties.py FIRST LAST
"""

import re
import sys
import traceback
from collections import Counter
from functools import cache

import pytest
from cases import every, record, table
from sweep import choices
from sweep.setups import Dice, Setup

from rocreport import RocReportError
from rocreport._document.page_one import PageOne
from rocreport._text.evidence import champion_stays

SEEDS = [0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 40, 98, 135, 400]
AGAINST = re.compile(
    r"do not (use|deploy|rely)|not ready|before you use|retrain|no usable|proves nothing"
    r"|cannot confirm|worse than chance|it is not clearly better|no better than|unlikely to confirm"
    r"|makes no use|loosen|another choice is|next, (try|test)",
    re.IGNORECASE,
)
OTHER = "requirement|day|week|month|quarter|year|group|grade"
COUNT = re.compile(rf"(?<![\d.,])(\d[\d,]*)\sof\s(\d[\d,]*)(?![\d.,]*\d|\s(?:{OTHER})s)")
GOOD = ("confirmed", "assured")
LIMIT_OF = {
    "min_tpr": "tpr >=",
    "max_fpr": "fpr <=",
    "min_precision": "precision >=",
    "max_flagged": "flagged <=",
}


@cache
def evaluated(seed):
    """Every third set-up has awkward data."""
    setup = Setup(seed, awkward=seed % 3 == 0)
    report = setup.report()
    return setup, report, PageOne(report._run)


def cells_of(card):
    return [[str(each.verdict or ""), *map(str, each.rates), *each.costs] for each in card.datasets]


def words_of(card):
    rows = (" ".join(row) for row in cells_of(card))
    return " | ".join([card.aim, card.headline, *rows, *card.notes, *card.cautions])


def counts_in(text):
    return [tuple(int(n.replace(",", "")) for n in pair) for pair in COUNT.findall(text)]


def check_verdict(seed):
    setup, report, page = evaluated(seed)
    found = report.to_dict()
    rules = found["recommendations"]
    shown_only = {i for i, r in enumerate(rules) if r["is_default"] or r["for_comparison"]}
    asked = [r for i, r in enumerate(rules) if i not in shown_only]
    asked = [r for r in asked if r["requirements"] or r["limits"]]
    statuses = {r["status"] for r in asked}
    missed = {
        c["level"]
        for c in every(found, "checks", verdict="not_met")
        if c["recommendation"] not in shown_only and c["bound"] is not None and not c["criterion"]
    }
    warnings = every(found, "findings", level="warning")
    if "rejected" in statuses or "require" in missed:
        assert report.verdict == "fail"
    elif statuses - set(GOOD) or any(finding["undermines"] for finding in warnings):
        assert report.verdict == "caution"
    elif not {"require", "watch", "audience", "date"} & {*setup.options} and not setup.has_previous:
        assert report.verdict == ("pass" if asked else "none")
    else:
        assert report.verdict != "fail"
    assert ("review_failed" in {f["code"] for f in warnings}) == (report.verdict == "fail")
    opening = report.summary().split(".")[0].lower()
    assert (opening == report.verdict) == (report.verdict != "none") == bool(page.banner)
    for r in (r for r in asked if r["status"] in GOOD):
        for dataset in [judged["dataset"] for judged in r["judged"]] or [r["chosen_on"]]:
            *_, (flagged, cases) = setup.counts(dataset, r)
            assert 0 < flagged < cases


def check_pick(seed):
    """Unless a champion, zones or a limit decides, the pick's rule is the best of those listed."""
    setup, report, _ = evaluated(seed)
    found, rows = report.to_dict(), report.table("operating_points")
    if setup.options.keys() & {"champion", "zones"}:
        return
    rows = [dict(zip(rows, row, strict=True)) for row in zip(*rows.values(), strict=True)]
    for rule in (r for r in found["recommendations"] if r["chosen_on"]):
        aim, name = {"target": rule["target"]}, rule["chosen_on"]
        [ranking] = every(found, "rankings", dataset=name, criterion=rule["criterion"], **aim)
        where = {"for_aim": rule["criterion"], "chosen_on": name, "dataset": name}
        listed = every({"rows": rows}, "rows", **aim | where)
        assert sorted(row["model"] for row in listed) == setup.models
        [pick] = (row for row in listed if row["model"] == rule["model"])
        assert (pick["rule"], pick["threshold"]) == (rule["rule"], rule["threshold"])
        column, sign = {"min_tpr": ("fpr", 1), "alpha": ("cost", 1), "youden": ("cost", 1)}.get(
            rule["criterion"], ("tpr", -1)
        )
        for row in listed:
            is_excused = row["model"] in ranking["unfit"] or row["threshold"] is None
            assert is_excused or sign * (pick[column] - row[column]) <= 1e-9, (pick, row)
        has_limits = found["settings"]["require"] or len(rule["requirements"]) > 1
        assert has_limits or not ranking["unfit"]


def check_target_and_limit(seed):
    """A target and its `require` give a threshold the same checks, status and verdict."""
    setup, dice = Setup(seed, awkward=seed % 3 == 0), Dice(seed, "target")
    # A previous report would fill in the option that is left out.
    setup.has_previous = False
    kind = dice.pick([*LIMIT_OF])
    value, others = dice.pick(choices.TARGETS[kind]), setup.options.get("require", [])
    others = [limit for limit in others if not limit.startswith("amount")]
    given = dict.fromkeys([*choices.TARGETS, "youden", "zones", "champion", "amount", "watch"])
    given |= {
        "threshold": setup.thresholds(dice, 1),
        "ignore": ["owed"] * ("amount" in setup.options) or None,
    }

    def judged(**asked):
        found = setup.report(**given | asked).to_dict()
        spelling = dict.fromkeys(("limit", "criterion", "target"))
        checks = {repr(check | spelling) for check in found["checks"]}
        return checks, [r["status"] for r in found["recommendations"]], found["verdict"]

    target = judged(**{kind: value}, require=others or None)
    limit = judged(require=[f"{LIMIT_OF[kind]} {value}", *others])
    assert target[0] == limit[0], sorted(target[0] ^ limit[0])
    assert target[1:] == limit[1:], (kind, value, target[1:], limit[1:])


def check_failed_rules(seed):
    """No rule that a failed required check is about is confirmed, assured, or given by `rule()`."""
    _, report, _ = evaluated(seed)
    found = report.to_dict()
    failed = every(found, "checks", level="require", verdict="not_met")
    for index, rule in enumerate(found["recommendations"]):
        # Another aim's check is not about this rule, even if the two share a threshold.
        own = [c for c in failed if c["recommendation"] in (index, None)]
        own = [c for c in own if c["recommendation"] == index or not c["criterion"]]
        about = [(rule["model"], None), (rule["model"], rule["threshold"])]
        is_failed = any((c["model"], c["threshold"]) in about for c in own)
        assert (rule["status"] == "rejected") == is_failed
        if is_failed and not rule["for_comparison"]:
            asked = {rule["criterion"]: True if rule["criterion"] == "youden" else rule["target"]}
            with pytest.raises(RocReportError, match=r"is rejected|recommendations fit"):
                report.rule(model=rule["model"], chosen_on=rule["chosen_on"], **asked)


def check_advice(seed):
    _, report, page = evaluated(seed)
    # A champion that stays is approved after a word against its challenger.
    of_a_challenger = champion_stays(report._run) or ""
    for card in page.cards:
        if card.status and card.advice.status in GOOD:
            assert not AGAINST.search(words_of(card)), words_of(card)
            assert "not met" not in words_of(card).lower()
            if page.banner.about is card.advice:
                assert not AGAINST.search(page.banner.text.removeprefix(of_a_challenger))
    if report.verdict == "pass":
        ours = {card.advice.model for card in page.cards}
        text = report.summary().replace(of_a_challenger, "")
        for warning in (f for f in page.all_warnings if f.model not in (None, *ours)):
            text = text.replace(warning.text, "")
        assert not AGAINST.search(text), text
        assert all(card.advice.status in GOOD for card in page.cards if card.status)
    else:
        assert "You can deploy" not in report.summary()


def check_counts(seed):
    """Each rate on a card stands beside its own counts. With weights those are estimated totals."""
    setup, report, page = evaluated(seed)

    def counts_of(name, rule):
        own = setup.counts(name, vars(rule), bool(report._run.options.weight))
        (tp, positives), (fp, negatives), precision, flagged = own
        tn = negatives - fp
        rates = {"tpr": (tp, positives), "fpr": (fp, negatives), "specificity": (tn, negatives)}
        return rates | {"ppv": precision, "npv": (tn, tn + positives - tp), "flagged": flagged}

    names = {"caught": "tpr", "sensitivity": "tpr", "not cleared": "tpr", "false alarms": "fpr"}
    names |= {"specificity": "specificity", "PPV": "ppv", "of alerts right": "ppv", "NPV": "npv"}
    names |= {"of cleared cases right": "npv", "of all cases flagged": "flagged"}
    for card in page.cards:
        r = card.advice
        own = {name: counts_of(name, r) for name in setup.tables}
        for point, shown in zip(r.shown, card.datasets, strict=True):
            rates = [rate for rate in shown.rates if rate.name in names]
            assert rates
            for rate in (each for each in rates if "prevalence" not in each.counts):
                assert counts_in(rate.counts) == [own[point.measured_on][names[rate.name]]], rate
        told = page.banner.text if page.banner and page.banner.about is r else ""
        quoted = counts_in(" ".join([told, card.headline, *card.notes]))
        assert set(quoted) <= {pair for pairs in own.values() for pair in pairs.values()}, (
            card.notes
        )


def results_of(report):
    """The results of a report, with each list in an order of its own."""

    def unordered(value):
        if isinstance(value, dict):
            return {key: unordered(each) for key, each in value.items()}
        if isinstance(value, list):
            return sorted(map(unordered, value), key=repr)
        return float(f"{value:.9g}") if isinstance(value, float) else value

    record = report.to_dict()
    checks = [check | {"recommendation": None} for check in record["checks"]]
    findings = [finding | {"text": None} for finding in record["findings"]]
    same = {name: record[name] for name in ("verdict", "recommendations", "challenges", "plan")}
    return unordered(same | {"checks": checks, "findings": findings})


def check_order(seed):
    setup, report, _ = evaluated(seed)
    ours, theirs = results_of(report), results_of(setup.reordered().report())
    for part in ours:
        assert ours[part] == theirs[part], (part, ours[part], theirs[part])


PROPERTIES = [
    check_verdict,
    check_advice,
    check_counts,
    check_pick,
    check_failed_rules,
    check_target_and_limit,
    check_order,
]


@pytest.mark.parametrize("check", PROPERTIES)
@pytest.mark.parametrize("seed", SEEDS)
def test_it_holds(seed, check):
    check(seed)


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_page_one_shows_the_verdict_and_the_stamps(seed):
    _, report, page = evaluated(seed)
    html = report._document.page_one()
    assert re.findall(r'<p class="verdict (\w+)"', html) == [report.verdict] * bool(page.banner)
    assert all(card.status in html for card in page.told if card.status)


def test_the_order_of_two_targets_changes_no_finding():
    def findings(targets):
        found = record(table(a=([1] * 30, [0] * 50 + [1] * 10), b=tied), min_tpr=targets)
        return sorted(found["findings"], key=repr)

    tied = [0] * 20 + [1] * 10, [0] * 10 + [1] * 50
    assert findings([0.3, 0.8]) == findings([0.8, 0.3])


def test_the_set_ups_reach_every_status_and_verdict():
    reports = [evaluated(seed)[1] for seed in SEEDS]
    statuses = Counter(rule.status for report in reports for rule in report.recommendations)
    assert set(statuses) == {*GOOD, "rejected", "unconfirmed", "untested"}
    assert {report.verdict for report in reports} == {"pass", "caution", "fail", "none"}


def main(first, last):
    """Try every property on these seeds. A set-up that is refused shows nothing."""
    counts = Counter()
    for seed in range(first, last + 1):
        for check in PROPERTIES:
            try:
                check(seed)
                counts["held"] += 1
            except RocReportError:
                counts["refused"] += 1
            except (Exception, pytest.fail.Exception):
                counts["failed"] += 1
                print(f"{check.__name__} fails. {Setup(seed, awkward=seed % 3 == 0)}")
                traceback.print_exc(limit=-1, file=sys.stdout)
    print(dict(counts))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
