"""No combination of options and awkward data ends in a traceback. `make sweep` runs many more.

When that finds a fault, mend it and add its seed here.
"""

import pytest
from sweep.run import run
from sweep.setups import Setup

QUICK = [0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 17, 18, 20, 21, 24, 25, 35, 38, 51, 66, 75]
DRAWN = [15]
REFUSED = [29]


@pytest.mark.parametrize("seed", QUICK + DRAWN)
def test_it_gives_every_output(seed):
    assert run(seed, draw=seed in DRAWN), f"It was refused. {Setup(seed)}"


@pytest.mark.parametrize("seed", REFUSED)
def test_it_is_refused_without_a_traceback(seed):
    assert not run(seed, draw=False)


def test_a_failure_names_its_seed_and_options(monkeypatch):
    monkeypatch.setattr(Setup, "report", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError, match=r"(?s)Seed 7: .*options: .*min_tpr"):
        run(7, draw=False)
