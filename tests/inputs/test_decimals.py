"""Scores that are cut down to a number of decimals."""

import numpy as np
import oracles
import pytest
from cases import binormal, fp_tp, one, record, single
from hypothesis import given
from hypothesis import strategies as st

import rocreport
from rocreport._inputs.decimals import cut

NEAR_STEPS = st.lists(
    st.tuples(st.integers(-300, 300), st.sampled_from([-np.inf, 0, np.inf])).map(
        lambda drawn: float(np.nextafter(drawn[0] / 100, drawn[1]) if drawn[1] else drawn[0] / 100)
    ),
    min_size=1,
    max_size=12,
)


@given(NEAR_STEPS, NEAR_STEPS, st.integers(0, 3), st.booleans())
def test_every_count_is_that_of_the_uncut_scores(positives, negatives, decimals, lower):
    found = single(positives, negatives, decimals=decimals, lower_is_positive=["m"] * lower)
    result = one(found, "results")
    for point in (
        *result["grid"],
        *result["hull"],
        *(p["point"] for p in found["operating_points"]),
    ):
        assert oracles.applied(positives, negatives, point) == fp_tp(point)


def test_a_score_on_a_step_stays_there_in_its_own_precision():
    for kind in (np.float32, np.float64):
        steps = (np.arange(1000) / 100).astype(kind)
        assert (cut(steps, 2, False) == steps).all() and (cut(steps, 2, True) == steps).all()


@pytest.mark.parametrize("finer", [{"threshold": 0.255}, {"grid": "0:1:0.125"}])
def test_a_threshold_between_steps_is_refused(finer):
    with pytest.raises(rocreport.RocReportError, match="decimals=2"):
        record(binormal(0, 9, 9, m=1), decimals=2, **finer)
