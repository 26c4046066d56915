"""Random tables, written in random dialects, give the results of the same table in memory."""

import csv
import gzip
import io
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st
from inputs.twelve import read, scores_of

scores = st.one_of(st.floats(0, 1), st.floats(-1e6, 1e6), st.integers(0, 9).map(lambda n: n / 8))
notes = st.text("ab ,;|\t\"'#\\\nüé€", max_size=8)
cases = st.lists(st.tuples(st.booleans(), scores, notes), max_size=25).map(
    lambda rows: [*rows, (True, 0.75, ""), (False, 0.25, "")]
)


@st.composite
def dialects(draw, rows):
    def one_of(*choices):
        return draw(st.sampled_from(choices))

    yes, no = one_of(("1", "0"), ("1.0", "-1.0"), ("TRUE", "FALSE"), ("Yes", "no"))
    mark, pad, percent = one_of(".", ","), one_of("", " "), draw(st.booleans())

    def number(score):
        return (f"{Decimal(repr(score)).scaleb(2)}%" if percent else repr(score)).replace(".", mark)

    table = [[one_of("label", "Y_TRUE", "Target"), "score", "note", ""]]
    table += [[yes if y else no, number(p), note, str(i)] for i, (y, p, note) in enumerate(rows)]
    order = draw(st.permutations(range(one_of(2, 3, 4))))
    table = [[pad + row[column] + pad for column in order] for row in table]
    for position in draw(st.lists(st.integers(0, len(table)), max_size=3)):
        table.insert(position, one_of([], [""] * len(order)))
    title = one_of([], [["Holdout scores"]], [["Exported", "2026-03-01"], []])
    file = io.StringIO()
    csv.writer(
        file,
        delimiter=one_of(*",;\t|"),
        lineterminator="\n",
        quoting=one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    ).writerows(title + table)
    text = file.getvalue().replace("\n", one_of("\n", "\r\n", "\r"))
    data = text.encode(one_of("utf-8", "utf-8-sig", "utf-16"))
    return one_of(bytes, gzip.compress)(data)


@settings(max_examples=40)
@given(data=st.data(), rows=cases.flatmap(st.permutations))
def test_any_dialect_gives_the_same_results(save, data, rows):
    path = save(data.draw(dialects(rows)))
    assert scores_of(path) == [[p for y, p, _ in rows if y is side] for side in (True, False)]
    expected = read({"label": [row[0] for row in rows], "score": [row[1] for row in rows]})
    found = read(path)
    for field in ("datasets", "results", "operating_points"):
        assert found[field] == expected[field]
