"""Messages name options as flags or as keywords, and leave users' text alone."""

import ast
import pickle
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import rocreport
from rocreport._errors import COLUMN, Message, Opt, RocReportError, Together
from rocreport._options.declared import DELIVERY, OPTIONS
from rocreport.cli import commands

PACKAGE = Path(rocreport.__file__).parent
FLAG = re.compile(r"(?<![\w-])--[a-z]")
AWKWARD = ["{0} {name} {", "100% %s %(x)s", "--drop-missing", "it's --by x", 'a "--id" \\1']


@pytest.mark.parametrize(
    ("place", "flags", "keywords"),
    [
        (Opt("model_column"), "--model-column", "model_column="),
        (Opt("label", COLUMN), "--label COLUMN", "label=COLUMN"),
        (Opt("label", "COLUMN"), "--label 'COLUMN'", "label='COLUMN'"),
        (Opt("positive", "1", bare=True), "--positive 1", "positive='1'"),
        (Opt("positive", "very ill", bare=True), "--positive 'very ill'", "positive='very ill'"),
        (Opt("min_tpr", 0.9), "--min-tpr 0.9", "min_tpr=0.9"),
        (Opt("alpha", 1), "--alpha 1", "alpha=1"),
        (Opt("drop_missing", True), "--drop-missing", "drop_missing=True"),
        (Opt("score", ["a", "b"]), "--score 'a' --score 'b'", "score=['a', 'b']"),
        (Together(Opt("id", "a"), Opt("by", "b")), "--id 'a' --by 'b'", "id='a', by='b'"),
    ],
)
def test_a_place_is_filled_in_either_form(place, flags, keywords):
    error = RocReportError("Add ", place, ".")
    assert (error.with_flags, str(error)) == (f"Add {flags}.", f"Add {keywords}.")


def test_messages_nest_and_join():
    inner = RocReportError("add ", Opt("brief", True)).message
    message = "First " + Message("(", inner, ")") + " or " + Opt("by") + Message(".")
    assert message.as_flags() == "First (add --brief) or --by."
    assert message.as_keywords() == "First (add brief=True) or by=."


@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_is_left_alone(text):
    error = RocReportError(Message(text, " ", Opt("id", text)))
    assert str(error) == f"{text} id={text!r}"
    assert error.with_flags == f"{text} --id {text!r}"


def test_a_file_named_like_a_flag_keeps_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "old --by {x} 5%.csv"
    Path(name).write_text("label,score\n1,0.9\n0,0.2\n1,\n0,0.4\n")
    with pytest.raises(RocReportError) as caught:
        rocreport.evaluate(test=name)
    start = f"{name}, line 4, column 'score': the score is missing. Fill it in, or pass "
    assert str(caught.value).startswith(f"{start}drop_missing=True to")
    done = CliRunner().invoke(commands, ["build", f"test={name}"])
    assert f"Error: {start}--drop-missing to" in done.stderr


def test_an_error_keeps_both_forms_when_pickled():
    error = RocReportError(Message("Add ", Together(Opt("id", COLUMN), Opt("brief", True))), ".")
    copy = pickle.loads(pickle.dumps(error))
    assert copy.args == ("Add id=COLUMN, brief=True.",)
    assert copy.with_flags == "Add --id COLUMN --brief."


def sources():
    for path in sorted(PACKAGE.rglob("*.py")):
        name = path.relative_to(PACKAGE)
        yield name, ast.parse(path.read_text("utf-8"))


def calls(tree, *names):
    every = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in every if ast.unparse(call.func).split(".")[-1] in names]


def spelled_flags(tree):
    """The lines with a flag in a string, other than a docstring."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    strings = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and n not in docstrings)
    lines = [node.lineno for node in strings if FLAG.search(str(node.value))]
    return lines + [call.lineno for call in calls(tree, "flag")]


def test_the_search_for_flags_finds_them():
    source = '"""--a"""\nf"{x}: add --by."\nfix = "--id"\nE(f"{x} --by")\nE(flag(x))\nE(Opt("by"))'
    assert sorted(spelled_flags(ast.parse(source))) == [2, 3, 4, 5]


def test_no_error_spells_out_a_flag():
    found = []
    for name, tree in sources():
        # This module writes the command line's form of a message, beside Python's.
        if name.as_posix() == "_inputs/columns/stopping/commands.py":
            continue
        # These packages write little but errors, and often build one from several strings.
        everywhere = name.parts[0] in ("_inputs", "_options")
        scopes = [tree] if everywhere else calls(tree, "RocReportError", "Message", "check_limit")
        found += [f"{name}:{line}" for scope in scopes for line in spelled_flags(scope)]
    assert found == []


def test_every_place_names_an_option():
    first = (call.args[0] for _, tree in sources() for call in calls(tree, "Opt"))
    named = {argument.value for argument in first if isinstance(argument, ast.Constant)}
    assert named and named <= {*OPTIONS, *DELIVERY, "member", "strict"}
