"""Delimited text: its spellings, its header, and the errors that name a line."""

import gzip
import hashlib
import json
import os
from pathlib import Path

import pytest
from inputs.twelve import (
    LABELS,
    SAMPLES,
    SCORES,
    assert_says,
    assert_twelve,
    read,
    refusal,
    scores_of,
    text,
)

CLEAN = text()
GERMAN = text("label;score", "{y};{p}").replace(".", ",")
# More rows than any sample that the reader takes.
MANY = "label,score\n" + "1,1\n0,0\n" * 16_000

SPELLINGS = {
    "tab": CLEAN.replace(",", "\t"),
    "semicolon": CLEAN.replace(",", ";"),
    "pipe": CLEAN.replace(",", "|"),
    "padded pipe": CLEAN.replace(",", " | "),
    "decimal comma": GERMAN,
    "decimal comma and tab": GERMAN.replace(";", "\t"),
    "quoted decimal comma": text(row='{y},"{p}"').replace(".", ","),
    "all quoted": text('"label","score"', '"{y}","{p}"'),
    "space before quote": text('"label", "score"', '"{y}", "{p}"'),
    "padding around quotes": text(' "label" ,  "score" ', ' "{y}" ,  "{p}" '),
    "no-break spaces": text("label,\xa0score", "{y}\xa0,\xa0{p}"),
    "percent": text(row="{y},{p:.3%}"),
    "German percent": text("label;score", "{y};{p:.3%}").replace(".", ",").replace("%", "\xa0%"),
    "exponents": text(row="{y:.18e},{p:.18E}"),
    "signs": text(row="{y:+},{p:+}"),
    "no leading zero": CLEAN.replace(",0.", ",."),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 4),
    "no last line end": CLEAN.rstrip(),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n\n  \n"),
    "rows of delimiters": CLEAN.replace("\n", '\n,\n"",""\n'),
    "title": "Holdout scores\nExported 2026-03-01, by Ann\n\n" + CLEAN,
    "title in brackets": "[Confidential]\n" + CLEAN,
    "title that names the label": "Model,forest\nTarget,fraud\n" + CLEAN,
    "wide title": "Scores, target, March, final\n" + CLEAN,
    "comment": "# written by predict.py\n" + CLEAN,
    "Excel's sep line": "sep=;\n" + GERMAN,
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "trailing delimiter in the header": CLEAN.replace("\n", ",\n", 1),
    "trailing delimiter in the rows": text(row="{y},{p},"),
    "empty first column": text(",label,score", ",{y},{p}"),
    "unnamed index": text(",label,score", "{i},{y},{p}"),
    "index saved twice": text(",Unnamed: 0,label,score", "{i},{i},{y},{p}"),
    "row names": text('"label"\t"score"', '"r{i}"\t{y}\t{p}'),
    "rows that begin with #": text("ticket,label,score", "#{i},{y},{p}"),
    "text with everything": text("note,label,score", '"a,b;c\n""d"" {i}",{y},{p}'),
    "inch marks": text("note,label,score", '{i}" nail,{y},{p}'),
    "pipes in a text column": text("tags,fraud,score", "a{i}|b{i},{y},{p}"),
    "TSV without quoting": text(
        "note\tlabel\tscore", "{note}\t{y}\t{p}", note=['"a', "b", 'c"', '"d" e', '"f"', '"'] * 2
    ),
    "TSV with quoted line breaks": text("label\tscore\tnote", '{y}\t{p}\t"a\nb"'),
    "long text": text("note,label,score", "x" * 140_000 + ",{y},{p}"),
    "repeated column that is not used": text("note,label,note,score", "a,{y},b,{p}"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings(save, spelling):
    assert_twelve(read(save(SPELLINGS[spelling])))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings(save, encoding, pack):
    assert_twelve(read(save(pack(text("label,Prüfwert €").encode(encoding)))), ["Prüfwert €"])


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "mac_roman", "utf-32", "utf-16-be"])
def test_any_encoding_of_python_can_be_named(save, encoding):
    path = save(text("label,Prüfwert").encode(encoding))
    assert_twelve(read(path, encoding=encoding), ["Prüfwert"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_wins_over_the_option(save, encoding):
    path = save(text("label,Prüfwert").encode(encoding))
    assert_twelve(read(path, encoding="cp1252"), ["Prüfwert"])


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_that_is_not_utf_8_is_refused_with_its_line(save, mark, end):
    rows = text("note,label,score", "a,{y},{p}") + "é,1,0.5\n"
    path = save(mark + rows.replace("\n", end).encode("cp1252"))
    assert_says(refusal(path), "p.csv, line 14", "not UTF-8", "--encoding cp1252")


@pytest.mark.parametrize("name", ["≥65", "−1", "€", "α", "™", "é", "模型甲"])
def test_one_unusual_character_does_not_make_utf_8_another_encoding(save, name):
    assert_twelve(read(save(text(f"label,{name}").encode()), score=name), [name])


def test_utf_16_without_its_mark_is_refused_with_the_option(save):
    path = save(CLEAN.encode("utf-16-le"))
    assert "--encoding utf-16-le" in refusal(path)
    assert_twelve(read(path, encoding="utf-16-le"))


def test_an_unknown_encoding_is_called_that(save):
    path = save(text("label,予測スコア、甲").encode("shift_jis"))
    assert_says(refusal(path), "p.csv, line 1", "--encoding")
    assert_twelve(read(path, encoding="shift_jis"), ["予測スコア、甲"])


def test_a_named_encoding(save):
    path = save(text("label,оценка").encode("koi8-r"))
    assert_twelve(read(path, encoding="koi8-r"), ["оценка"])
    assert "--encoding utf-8" in refusal(path, encoding="utf-8")
    for name in ("klingon", "hex", "rot13"):
        assert "unknown encoding" in refusal(path, encoding=name)


@pytest.mark.parametrize(
    "name",
    ["p[1].csv", "a=b.csv", "test=p.csv", "it's.csv", 'a"b.csv', "*.csv", "é ü.CSV", "p", "p.gz"],
)
def test_file_names(save, name):
    for decoy in ("p1.csv", "b.csv", "p.csv"):
        save("label,score\n1,0\n0,1\n", decoy)
    assert_twelve(read(save(CLEAN, name)))
    assert_twelve(read(f"validation={name}", dataset=None))


def test_standard_input(cli):
    data = gzip.compress(GERMAN.encode("utf-16"))
    assert cli("build", "test=-", "-o", "x.json", input=data).exit_code == 0
    record = json.loads(Path("x.json").read_bytes())
    assert_twelve(record)
    assert record["provenance"]["inputs"][0]["sha256"] == hashlib.sha256(data).hexdigest()
    assert "standard input is empty" in cli("build", "test=-", input="").stderr
    assert "only once" in cli("build", "test=-", "validation=-", input=CLEAN).stderr


def test_a_pipe_is_read_once():
    reader, writer = os.pipe()
    os.write(writer, CLEAN.encode())
    os.close(writer)
    with os.fdopen(reader):
        assert_twelve(read(f"/dev/fd/{reader}"))


@pytest.mark.parametrize(
    ("yes", "no"), [("1.0", "0.0"), ("TRUE", "false"), (" Yes", "NO "), ("+1", "-1"), ("1", "-0.0")]
)
def test_usual_labels(save, yes, no):
    assert_twelve(read(save(text(row="{c},{p}", c=[yes if y else no for y in LABELS]))))


@pytest.mark.parametrize("first", ["TRUE,0.9", "TRUE,NA"])
def test_a_rare_first_label_is_not_the_header(save, first):
    path = save(f"label,score\n{first}\n" + "FALSE,0.1\n" * 300 + "TRUE,0.8\n")
    [dataset] = read(path, drop_missing=True)["datasets"]
    assert dataset["positives"] + dataset["dropped"] == 2


def test_a_first_row_of_words_is_not_the_header(save):
    path = save(text("Ausfall,Wert\nunknown,NA"))
    assert_twelve(read(path, positive=1, negative=0), ["Wert"], dropped=1)


def test_the_numbered_header_of_pandas(save):
    path = save(text("0,1"))
    assert_says(refusal(path), "--columns", "--label")
    assert_twelve(read(path, label="0"), ["1"])


def test_columns_must_fit(save):
    assert "--columns names 3 columns, but p.csv has 2" in refusal(save(text("")), columns="a,b,c")


def test_a_fraction_after_many_whole_numbers_is_not_rounded(save):
    assert scores_of(save(MANY + "1,0.73\n"))[0][-1] == 0.73


def test_55_percent_is_exactly_the_float_for_55_hundredths():
    assert scores_of(str(SAMPLES / "percent.csv")) == scores_of(str(SAMPLES / "clean.csv"))


@pytest.mark.parametrize(
    ("delimiter", "high", "low", "value"),
    [
        (",", "1.234", "1.000", 1.234),
        (";", "1,234", "1,000", 1.234),
        (";", "1.234", "0.5", 1.234),
        (",", "1,234", "0,5", 1.234),
        (",", "1,234.5", "987.5", 1234.5),
        (";", "1.234,5", "987,5", 1234.5),
        (";", "1.234", "-1.000,5", 1234),
        (";", "1 234,5", "987", 1234.5),
        (";", "1'234.5", "987", 1234.5),
        (",", "1,234,567", "987", 1234567),
        (";", "90.125%", "10.500%", 0.90125),
        (",", "−0.5", "−2", -0.5),
        (",", "0.30000000000000004", "0.3", 0.1 + 0.2),
        (",", "1.7e308", "-1.7e308", 1.7e308),
    ],
)
def test_numbers(save, delimiter, high, low, value):
    path = save(f'label{delimiter}score\n1{delimiter}"{high}"\n0{delimiter}"{low}"\n')
    assert scores_of(path)[0] == [value]


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        ('label,score\n1,"1,234"\n0,987\n', ["line 2", "'1,234' could be 1234"]),
        ("label;score\n0;987\n1;1.234\n", ["line 3", "'1.234' could be 1234"]),
        ("label;score\n0;0,5\n1;1.234\n", ["line 3", "'1.234' could be 1234"]),
        ("label,score\n1,90%\n0,70\n", ["line 3", "'70' has no % sign"]),
        (CLEAN.replace(".", ","), ["line 2", "3 values", "quotation marks"]),
        (CLEAN + "1,high\n", ["line 14", "column 'score'", "'high' is not a number"]),
        (CLEAN + "1,#DIV/0!\n", ["line 14", "'#DIV/0!' is not a number"]),
        (CLEAN + "1,-inf\n", ["line 14", "infinite"]),
        (CLEAN + "1,1e999\n", ["line 14", "infinite"]),
        (CLEAN + "1,NaN\n0,NA\n", ["line 14", "score is missing", "1 more row"]),
        (CLEAN + ",0.5\n", ["line 14", "column 'label'", "label is missing"]),
        (CLEAN + "Total,5.3\n", ["line 14", "'Total'"]),
        (CLEAN + "(12 rows)\n", ["line 14", "1 value where there are 2 columns"]),
        (CLEAN + CLEAN, ["line 14", "repeats the header"]),
        (CLEAN + '1,"0.5\n0,0.1\n', ["line 14", "quot"]),
        (text("label,score,note", "{y},{p},a") + '1,0.5,"b\n0,0.1,c\n', ["line 14", "quot"]),
        (text("label,score,note", "{y},{p},a") + '1,0.5,"b" c\n', ["line 14", "quot"]),
        ('Title\n\nnote,label,score\n"a\nb",1,0.9\n\n,,\nc,0,x\n', ["line 8", "'x'"]),
        (MANY + "1,x\n", ["line 32002", "'x'"]),
        (MANY + "1,0,5\n", ["line 32002", "3 values"]),
        (text("note,label,score", "a,{y},{p}") + "x" * 2_100_000 + ",1,1\n", ["line 14", "2 MB"]),
        (text(row="{y},tensor({p})"), ["line 2", "'tensor(0.9)' is not a number"]),
        ("case,NA\n" + text(""), ["no header"]),
        (text(",target", "{i},{y}"), ["--score", "The columns are 'target'"]),
        ("", ["is empty"]),
        ("\ufeff\n\n", ["is empty"]),
        ("\n".join(map(str, SCORES)), ["only one column"]),
        (CLEAN.replace(",", ":"), ["comma, semicolon, tab or pipe"]),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x81\x8d", ["is not CSV"]),
        (gzip.compress(CLEAN.encode())[:-9], ["cut short"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_errors(save, content, parts):
    assert_says(refusal(save(content)), "p.csv", *parts)


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        (CLEAN, ["q.csv"], "There is no file q.csv. Did you mean 'p.csv'?"),
        (CLEAN, ["p.csv", "--score", "scroe"], "Did you mean 'score'?"),
        (CLEAN, ["p.csv", "--label", "lable"], "Did you mean 'label'?"),
        (CLEAN + "1,x\n", ["p.csv"], "not a number"),
        (CLEAN + "1,\n", ["p.csv"], "--drop-missing"),
        (CLEAN + "1,inf\n", ["p.csv"], "infinite"),
        (text(row="0,{p}"), ["p.csv"], "no positives"),
    ],
)
def test_bad_input_exits_2_and_leaves_the_output(cli, save, content, arguments, cause):
    save(content)
    save("earlier", "x.html")
    result = cli("build", *arguments, "--dataset", "test", "-o", "x.html")
    assert (result.exit_code, result.stdout, Path("x.html").read_text()) == (2, "", "earlier")
    assert cause in result.stderr
