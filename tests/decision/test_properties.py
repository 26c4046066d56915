"""What holds of every report, tried on seeded random set-ups."""

import re
from collections import Counter
from functools import cache

import pytest
from cases import record, table
from decision.random_setups import Setup

from rocreport._document.page_one import PageOne

SEEDS = range(18)
AGAINST = re.compile(
    r"do not (use|deploy|rely)|not ready|before you use|retrain|no usable|proves nothing"
    r"|cannot confirm|worse than chance|it is not clearly better|no better than|probably reject"
    r"|makes no use|loosen|another choice is|next, (try|test)",
    re.IGNORECASE,
)
COUNT = re.compile(r"(?<![\d.,])(\d[\d,]*)\sof\s(\d[\d,]*)(?![\d.,]*\d| requirements)")
GOOD = ("confirmed", "assured")
UNDERMINING = ("cases_overlap", "label_may_be_prediction", "train_only")
UNDERMINING_A_MODEL = ("below_chance", "subgroup_below_target", "auc_drop", "worse_than_before")


@cache
def evaluated(seed):
    setup = Setup(seed)
    report = setup.report()
    return setup, report, PageOne(report._run)


def cells_of(card):
    return [[str(each.verdict or ""), *map(str, each.rates), *each.costs] for each in card.datasets]


def words_of(card):
    rows = (" ".join(row) for row in cells_of(card))
    return " | ".join([card.aim, card.headline, *rows, *card.notes, card.alternative or ""])


def counts_in(text):
    return [tuple(int(n.replace(",", "")) for n in pair) for pair in COUNT.findall(text)]


def check_verdict(seed):
    setup, report, page = evaluated(seed)
    record = report.to_dict()
    asked = [r for r in record["recommendations"] if r["requirements"] and not r["is_default"]]
    asked = [r for r in asked if not r["for_comparison"]]
    statuses = {r["status"] for r in asked}
    warnings = [f for f in record["findings"] if f["level"] == "warning"]
    is_undermined = any(
        f["code"] in UNDERMINING
        or (f["code"] in UNDERMINING_A_MODEL and f["model"] in {r["model"] for r in asked})
        for f in warnings
    )
    if "rejected" in statuses:
        assert report.verdict == "fail"
    elif statuses - set(GOOD) or (asked and is_undermined):
        assert report.verdict == "caution"
    else:
        assert report.verdict in (("pass",) if asked else ("none", "caution"))
    assert ("review_failed" in {f["code"] for f in warnings}) == (report.verdict == "fail")
    opening = report.summary().split(".")[0].lower()
    assert (opening == report.verdict) == (report.verdict != "none") == bool(page.banner)
    for r in (r for r in asked if r["status"] in GOOD):
        for dataset in [judged["dataset"] for judged in r["judged"]] or [r["chosen_on"]]:
            *_, (flagged, cases) = setup.counts(dataset, r["model"], r["rule"], r["threshold"])
            assert 0 < flagged < cases


def check_advice(seed):
    _, report, page = evaluated(seed)
    for card in page.cards:
        if card.status and card.advice.status in GOOD:
            assert not AGAINST.search(words_of(card)), words_of(card)
            assert "not met" not in words_of(card).lower()
            if page.banner.about is card.advice:
                assert not AGAINST.search(page.banner.text)
    if report.verdict == "pass":
        ours = {card.advice.model for card in page.cards}
        text = report.summary()
        for warning in (f for f in page.all_warnings if f.model not in (None, *ours)):
            text = text.replace(warning.text, "")
        assert not AGAINST.search(text), text
        assert all(card.advice.status in GOOD for card in page.cards if card.status)
    else:
        assert "You can deploy" not in report.summary()


def check_counts(seed):
    setup, _, page = evaluated(seed)
    for card in page.cards:
        r = card.advice
        own = {name: setup.counts(name, r.model, r.rule, r.threshold) for name in setup.tables}
        for point, row in zip(r.shown, cells_of(card), strict=True):
            assert counts_in(" ".join(row[1:3])) == list(own[point.measured_on][:2])
        told = page.banner.text if page.banner and page.banner.about is r else ""
        quoted = counts_in(" ".join([told, card.headline, *card.notes]))
        assert set(quoted) <= {pair for pairs in own.values() for pair in pairs}, card.notes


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
    ours, theirs = results_of(report), results_of(setup.report(reordered=True))
    for part in ours:
        assert ours[part] == theirs[part], part


@pytest.mark.parametrize("seed", SEEDS)
def test_the_verdict_follows_from_the_statuses_and_warnings(seed):
    check_verdict(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_approval_stands_beside_advice_against_the_rule(seed):
    check_advice(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_count_on_a_card_is_its_own_rule_s(seed):
    check_counts(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_order_of_options_datasets_or_rows_changes_a_result(seed):
    check_order(seed)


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
