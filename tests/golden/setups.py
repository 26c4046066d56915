"""Ordinary set-ups on simulated data, and everything that rocreport says of them, as text.

After a deliberate change, run `make golden` and review the difference.
"""

import json
import re
from contextlib import chdir
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from cases import binormal

import rocreport

EXPECTED = Path(__file__).parent / "expected"
_WIDTH = 160


def _sample(seed, positives=150, negatives=300):
    """Two crossing curves. In the south, "wide" scores the positives lower."""
    table = binormal(seed, positives, negatives, wide=(2.6, 1.9), narrow=(1.3, 0.5))
    site = np.where(np.arange(positives + negatives) % 3, "north", "south")
    table["wide"] -= 1.2 * (table["label"] & (site == "south"))
    return table | {"site": site, **{model: table[model].round(2) for model in ("wide", "narrow")}}


def _risks(seed):
    """The same two models as probabilities, with weights and three rows to a patient."""
    table = _sample(seed)
    rows = np.arange(len(table["label"]))
    risks = {m: (1 / (1 + np.exp(1.5 - table[m]))).round(3) for m in ("wide", "narrow")}
    weights = np.where(table["label"], 1, 2 + rows % 3)
    return table | risks | {"stands_for": weights, "visitor": 1000 * seed + rows // 3}


_RISK_GRID = "0.1,0.3,0.5"
SETUPS = {
    "lone_sample": {"test": _sample(0), "score": "wide"},
    "validation_and_test": {
        "validation": _sample(1),
        "test": _sample(2),
        "min_tpr": 0.9,
        "max_fpr": 0.1,
        "alpha": 0.2,
        "prevalence": 0.05,
    },
    "census": {"population": _sample(3), "min_tpr": 0.9, "alpha": "1/3"},
    "subgroups": {
        "train": _sample(4, 60, 90),
        "validation": _sample(5),
        "test": _sample(6),
        "by": "site",
        "min_tpr": 0.7,
    },
    "fixed_threshold": {"test": _sample(7), "threshold": "wide=0.5", "min_tpr": 0.8},
    "weights": {
        "validation": _risks(8),
        "test": _risks(9),
        "weight": "stands_for",
        "ignore": "visitor",
        "min_precision": 0.5,
        "alpha": 0.2,
        "by": "site",
        "grid": _RISK_GRID,
    },
    "clusters_for_clinicians": {
        "validation": _risks(10),
        "test": _risks(11),
        "cluster": "visitor",
        "audience": "clinical",
        "max_fpr": 0.2,
        "youden": True,
        "by": "site",
        "grid": _RISK_GRID,
    },
    "champion_for_lenders": {
        "validation": _risks(12),
        "test": _risks(13),
        "ignore": "visitor",
        "champion": "narrow",
        "threshold": "narrow=0.3",
        "audience": "credit",
        "min_tpr": 0.8,
        "max_flagged": 0.6,
        "grid": _RISK_GRID,
    },
    "previous_report": {"test": _sample(16), "previous": "previous.json"},
}
#: The report that the set-up "previous_report" looks back to.
_LAST_YEAR = {"validation": _sample(14), "test": _sample(15), "min_tpr": 0.8}


def report_of(name):
    """The report of a set-up."""
    usual = {"label": "label", "score": ["wide", "narrow"], "grid": "-1:2:1"}
    with TemporaryDirectory() as folder, chdir(folder):
        if "previous" in SETUPS[name]:
            rocreport.evaluate(**usual | _LAST_YEAR).save("previous.json")
        return rocreport.evaluate(**usual | SETUPS[name])


def views(name):
    """A set-up's record, page and terminal summary, by the name of the file that holds each."""
    report = report_of(name)
    with TemporaryDirectory() as folder, chdir(folder):
        report.save("report.html")
        page = page_text(Path("report.html").read_text("utf-8"))
    record = report.to_dict()
    made = record["provenance"]
    if previous := record["previous"]:
        page = page.replace(previous.pop("sha256"), "HASH")
        page = re.sub(r"(?<=is dated )\d+ \w+ \d{4}", "DATE", page)
        del previous["time"]
    page = re.sub(r"(?m)^\d+ \w+ \d{4}\b", "DATE", page)
    page = re.sub(rf"{made.pop('time')}.*", "TIME AND VERSIONS", page)
    del made["versions"]
    return {
        f"{name}.record.txt": "\n".join(_lines(_rounded(record), "")) + "\n",
        f"{name}.page.txt": page,
        f"{name}.summary.txt": report.summary() + "\n",
    }


def _rounded(value):
    """Ten digits, as the last ones can differ between processors."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return float(f"{value:.10g}") if isinstance(value, float) else value


def _lines(value, path):
    """A line for each part that fits on one, behind its path."""
    text = json.dumps(value, ensure_ascii=False).replace('"', "")
    nested = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    if len(text) > _WIDTH and isinstance(value, dict):
        for key, item in value.items():
            yield from _lines(item, f"{path}.{key}" if path else key)
    elif len(text) > _WIDTH and nested:
        for item in value:
            yield from _lines(item, f"{path}[]")
    else:
        yield f"{path}: {text}"


def page_text(markup):
    """A line for each paragraph, figure and table row, with bars between the cells."""
    reader = _Reader()
    reader.feed(re.sub(r"(?s)<(head|script)\b.*?</\1>", "", markup))
    lines = (" ".join(line.split()) for line in reader.lines)
    return "".join(f"{line}\n" for line in lines if line)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.lines = [""]

    def handle_starttag(self, tag, attrs):
        if tag in ("td", "th"):
            self.lines[-1] += " | "
        elif tag == "img":
            self.lines += [f"[{dict(attrs)['alt']}]", ""]
        elif tag not in ("a", "b", "code", "small", "span"):
            self.lines.append("#" * int(tag[1]) + " " if re.fullmatch(r"h\d", tag) else "")

    def handle_data(self, data):
        self.lines[-1] += data


if __name__ == "__main__":
    for setup in SETUPS:
        for file, text in views(setup).items():
            (EXPECTED / file).write_text(text, "utf-8")
