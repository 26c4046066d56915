"""A bug fix does not void the reports of the releases before it."""

from reports import SMALL, change_record, process, replace_in

import rocreport

MAJOR = int(rocreport.__version__.split(".")[0])


def build_as(version, *outputs):
    first = (
        "import sys, types\n"
        "v = sys.modules['rocreport._version'] = types.ModuleType('v')\n"
        f"v.VERSION, v.is_of_this_major = {version!r}, lambda _: True"
    )
    done = process(
        *SMALL, "--brief", *(word for name in outputs for word in ("-o", name)), first=first
    )
    assert done.returncode == 0, done.stderr


def test_a_report_of_the_same_major_version_is_checked_in_full_where_it_matches(inputs):
    build_as(f"{MAJOR}.99.1", "r.json", "r.html", "r.pdf")
    for name in ("r.json", "r.html", "r.pdf"):
        assert str(rocreport.verify(name)).endswith("\nVerified."), name

    change_record(lambda record: record["results"][0]["auc"].update(se=0.5), "r.json")
    replace_in("r.html", "Reading this page", "Reading that page")
    for name in ("r.json", "r.html"):
        found = rocreport.verify(name)
        assert (bool(found), found.differences) == (False, ()), name

    change_record(lambda record: record["results"][0]["auc"].update(value=0.99), "r.json")
    assert rocreport.verify("r.json").differences


def test_a_report_of_another_major_version_is_checked_in_part(inputs):
    build_as(f"{MAJOR + 1}.0.0", "r.json")
    assert "Partly verified" in str(rocreport.verify("r.json"))
