"""Small inputs, and ways to run rocreport on them and to tamper with what it wrote."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from cases import binormal

KINDS = ("json", "html", "pdf")
EPOCH = "1700000000"
BUILD = ["build", "validation=validation.csv", "test=test.csv", "--min-tpr", "0.8", "--grid", "0"]
#: The least that makes a page.
SMALL = ["build", "test=test.csv", "--score", "forest", "--threshold", "0", "--grid", "0"]
RECORD = re.compile(r'(?s)(?<=id="rocreport-record">).*?(?=</script>)')


def columns(seed):
    data = binormal(seed, 40, 60, forest=1.6, boosted=1.1)
    return {
        "case_id": [f"PATIENT-{row:03}" for row in range(100)],
        "remark": ["CONFIDENTIAL"] * 100,
        "label": data["label"].astype(int).tolist(),
        "forest": data["forest"].round(3).tolist(),
        "boosted": data["boosted"].round(3).tolist(),
    }


def write_csv(path, table):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([table, *zip(*table.values(), strict=True)])


def write_inputs(folder):
    write_csv(folder / "validation.csv", columns(0))
    write_csv(folder / "test.csv", columns(1))


def outputs(*kinds):
    return [word for kind in kinds for word in ("-o", f"report.{kind}")]


def python(code, *arguments, cwd=None, **environment):
    """Run code in a process of its own."""
    return subprocess.run(
        [sys.executable, "-c", code, *arguments],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
    )


def process(*arguments, first="", **options):
    """Run the command line in a process of its own, after the code `first`."""
    return python(f"{first}\nfrom rocreport.__main__ import main\nmain()", *arguments, **options)


def read_record(path="report.json"):
    return json.loads(Path(path).read_bytes())


def change_record(change, path="report.json"):
    """Apply `change` to the record in a JSON or HTML file."""
    text = Path(path).read_text("utf-8")
    old = RECORD.search(text)[0] if str(path).endswith(".html") else text
    record = json.loads(old)
    change(record)
    Path(path).write_text(text.replace(old, json.dumps(record).replace("<", "\\u003c")), "utf-8")


def replace_in(path, old, new):
    content = Path(path).read_bytes()
    assert old.encode() in content
    Path(path).write_bytes(content.replace(old.encode(), new.encode(), 1))


def set_version(record, name, version):
    [entry] = [entry for entry in record["provenance"]["versions"] if entry["name"] == name]
    entry["version"] = version


def snapshot(folder):
    """Every file under a folder, hidden ones too, with its bytes."""
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
