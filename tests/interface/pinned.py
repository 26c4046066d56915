"""The public interface as text.

After a deliberate change, run `make golden` and review the difference.
"""

import ast
import dataclasses
import inspect
import json
import re
import textwrap
from importlib.resources import files
from pathlib import Path

import rocreport
from rocreport._decision.findings.registry import FINDINGS
from rocreport._options import config as _config
from rocreport._stats.metrics import registry
from rocreport.cli import commands

SNAPSHOTS = Path(__file__).parent / "snapshots"
MANUAL = Path(__file__).parents[2] / "docs/findings.md"
LIMITS = MANUAL.with_name("limits.md")
FORMAT_1 = Path(__file__).parent / "format_1"


def command_line():
    for name, command in sorted(commands.commands.items()):
        yield name
        for parameter in command.params:
            value = "" if getattr(parameter, "is_flag", False) else parameter.metavar or ""
            repeats = "*" * (parameter.multiple or parameter.nargs == -1)
            yield (
                f"  {' '.join(parameter.opts + parameter.secondary_opts)} {value}".rstrip()
                + repeats
            )
    yield from ("", "exit codes", *(f"  {code} {what}" for code, what in exit_codes()))
    yield from ("", "config keys", *(f"  {key}" for key in sorted(_config.KEYS)))
    yield from ("", "finding codes", *(f"  {code}" for code in sorted(FINDINGS)))


def exit_codes():
    listed = " ".join(commands.help.partition("Exit codes:")[2].split())
    return re.findall(r"(\d+) ([^,.]+)", listed)


def python():
    for name in sorted(rocreport.__all__):
        found = getattr(rocreport, name)
        if inspect.isfunction(found):
            yield from _signature(name, found)
        elif inspect.isclass(found):
            yield f"class {name}({', '.join(_public_bases(found)) or 'object'})"
            for field in dataclasses.fields(found) if dataclasses.is_dataclass(found) else ():
                yield f"{name}.{field.name}: {field.type}"
            for member, value in sorted(_members(found).items()):
                if inspect.isfunction(value) and not member.startswith("_"):
                    yield from _signature(f"{name}.{member}", value)
                elif not member.startswith("_"):
                    yield f"{name}.{member}"
        else:
            yield name


def _is_ours(kind):
    return kind.__module__.startswith("rocreport")


def _public_bases(kind):
    return [base.__name__ for base in kind.__bases__ if not _is_ours(base)]


def _members(kind):
    """With those that it inherits from the package's private classes."""
    ours = filter(_is_ours, reversed(kind.__mro__))
    return {name: value for each in ours for name, value in vars(each).items()}


def _signature(name, function):
    """From the source, since Python's own spelling of a type changes between versions."""
    [definition] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    yield f"{name}("
    yield from (
        f"  {part}" for part in re.split(r", (?![^\[]*\])", ast.unparse(definition.args)) if part
    )
    yield f") -> {ast.unparse(definition.returns)}"


def template_blocks():
    page = files("rocreport.templates").joinpath("report.html").read_text("utf-8")
    return re.findall(r"{% block (\w+)", page)


def snapshots():
    lines = {
        "command_line.txt": command_line(),
        "python.txt": python(),
        "template_blocks.txt": template_blocks(),
        "schema.json": [json.dumps(rocreport.schema(), indent=1)],
    }
    return {name: "\n".join(found) + "\n" for name, found in lines.items()}


CAUTIONS = {
    "always": "yes",
    "model": "model",
    "compared": "compared",
    "dataset": "dataset",
    None: "",
}


def findings_manual():
    """The manual's page on findings, with its table as the registry has it."""
    rows = [
        f"| `{code}` | {check.level} | {CAUTIONS[check.caution]} | {inspect.getdoc(check.look)} |\n"
        for code, check in sorted(FINDINGS.items(), key=lambda item: item[1].rank)
    ]
    return re.sub(r"(?m)(^\| `.*\n)+", lambda _: "".join(rows), MANUAL.read_text("utf-8"))


def limits_manual():
    """The manual's page on limits, with its table of metrics as the registry has it."""
    kinds = {
        "A model": registry.MODEL_METRICS,
        "A rule": registry.RULE_METRICS,
        "A rule, across groups": registry.GROUP_METRICS,
    }
    rows = [
        f"| {', '.join(f'`{name}`' for name in (m.name, *m.other_names))} | {kind} | {m.about} |\n"
        for kind, own in kinds.items()
        for m in own
    ]
    return re.sub(r"(?m)(^\| `[a-z].*\n)+", lambda _: "".join(rows), LIMITS.read_text("utf-8"))


def regenerate():
    for name, text in snapshots().items():
        (SNAPSHOTS / name).write_text(text, "utf-8")
    MANUAL.write_text(findings_manual(), "utf-8")
    LIMITS.write_text(limits_manual(), "utf-8")


if __name__ == "__main__":
    regenerate()
