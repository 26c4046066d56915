"""A failed report that is edited into a pass is neither rendered nor verified."""

import json

import pytest
from cases import binormal, report

import rocreport

DATA = binormal(0, 300, 600, m=1)


@pytest.fixture(params=["verdict", "status", "checks"])
def forged(request, tmp_path):
    record = report(DATA, threshold=1, min_tpr=0.9).to_dict()
    record["verdict"] = {"result": "pass", "reasons": []}
    if request.param != "verdict":
        record["recommendations"][0] |= {"status": "confirmed", "fallback": None}
    if request.param == "checks":
        record |= {"checks": [], "findings": []}
    (path := tmp_path / "forged.json").write_text(json.dumps(record), "utf-8")
    return path


def test_it_does_not_open(forged):
    with pytest.raises(rocreport.RocReportError, match="damaged"):
        rocreport.load(forged)


@pytest.mark.parametrize("version", [rocreport.__version__, "99.0.0"])
def test_it_does_not_verify_even_in_part(forged, version):
    forged.write_text(
        forged.read_text("utf-8").replace(f'"{rocreport.__version__}"', f'"{version}"')
    )
    assert rocreport.verify(forged, test=DATA, strict=False).differences
