"""The command line: a thin caller of the public interface."""

import gc
import io
import json
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

import rocreport
from rocreport._errors import visible
from rocreport._outputs import check_outputs
from rocreport._progress import progress

_Command = TypeVar("_Command", bound=Callable[..., Any])
_BAD_INPUT, _FAILED, _INTERRUPTED = 2, 3, 130

# Each option's flags, the name of its value (None for a switch; * if it repeats), and its help.
_READING = [
    ("--dataset", "ROLE", "Role of the files with no ROLE= prefix."),
    ("--split", "COLUMN", "The column that names each row's dataset."),
    ("--role", "VALUE=ROLE*", "The role of a split value or prefix such as oot_2025."),
    ("--label", "COLUMN", "The true class."),
    ("--positive", "VALUE*", "The positive label, unless 0/1, -1/1, true/false or yes/no."),
    ("--negative", "VALUE*", "The negative label. Other rows are dropped and counted."),
    ("--score", "[NAME=]COLUMN*", "One model's scores."),
    ("--model-column", "COLUMN", "In a long table, the column that names each row's model."),
    ("--id", "COLUMN", "Matches cases across files or long rows."),
    ("--count", "COLUMN", "The number of cases that each row stands for."),
    ("--lower-is-positive", "MODEL*", "This model flags low scores."),
    ("--drop-missing", None, "Drop and count rows that lack a label or any score."),
    ("--encoding", "NAME", "Text encoding, if not UTF-8, UTF-16 or Windows-1252."),
    ("--sheet", "NAME", "The sheet of a workbook."),
    ("--columns", "A,B", "Column names for a file with no header."),
]
_QUESTIONS = [
    ("--min-tpr", "X*", "Catch at least this share of the positives."),
    ("--max-fpr", "X*", "Flag at most this share of the negatives."),
    ("--alpha", "X*", "Minimise the cost X * FP + FN."),
    ("--threshold", "[MODEL=]T*", "Measure this fixed threshold."),
    ("--grid", "START:STOP:STEP", "Thresholds of the confusion tables; or T1,T2,..."),
    ("--choose-on", "DATASET", "Default: validation, else train, else each for itself."),
    ("--prevalence", "X", "The share of positives where the model will be used."),
    ("--by", "COLUMN*", "Measure each subgroup at the shared threshold."),
    ("--confidence", "X", "Level of the intervals and tests. Default: 0.95."),
    ("--seed", "N", "Seed of the bootstrap. Default: 0."),
]
_PRESENTATION = [
    ("-o --output", "FILE*", "A .html, .pdf or .json file. Default: report.html."),
    ("--title", "TEXT", "The report's title."),
    ("--author", "TEXT", "Shown under the title."),
    ("--note", "TEXT*", "Shown under the title."),
    ("--paper", "a4|letter", "The PDF's page size. Default: a4."),
    ("--templates", "DIR", "A folder with your own report.html or style.css."),
    ("--figures", "DIR", "Also save each figure there, as SVG and PNG."),
]
_PIPELINE = [
    ("--config", "FILE", "A TOML file with these options. Flags win."),
    ("--fail-on", "CODE*", "Write the report, then exit 3 if it has this finding."),
]
_QUIET = [("--quiet", None, "Print only errors and failures.")]
_OWN_TEMPLATES = [("--templates", "DIR", "The custom templates that the page was made with.")]


def _options(table: Sequence[tuple[str, str | None, str]]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for flags, value, text in reversed(table):
            repeats = value is not None and value.endswith("*")
            command = click.option(
                *flags.split(),
                metavar=value and value.removesuffix("*"),
                # With is_flag=False, click makes the value optional and refuses -0.5 as one.
                is_flag=True if value is None else None,
                multiple=repeats,
                help=text + " Repeatable." * repeats,
            )(command)
        return command

    return decorate


@contextmanager
def _running(quiet: bool) -> Iterator[None]:
    """Show progress, and turn bad input and interruptions into a line and an exit code."""
    try:
        with progress(quiet):
            yield
    except (rocreport.RocReportError, MemoryError) as error:
        too_large = "Out of memory. Reduce the rows to a counted table and read it with --count."
        text = too_large if isinstance(error, MemoryError) else str(error)
        click.echo(f"Error: {visible(text)}", err=True)
        sys.exit(_BAD_INPUT)
    except KeyboardInterrupt:
        click.echo("Interrupted. No partial file was left.", err=True)
        sys.exit(_INTERRUPTED)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, (), False)}


def _announce(paths: Sequence[str], figures: str | None) -> None:
    written = [*paths, *([f"the figures in {figures}"] if figures else [])]
    click.echo(visible(f"Wrote {', '.join(written)}."))


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(rocreport.__version__, prog_name="rocreport")
def commands() -> None:
    """Turn binary classifiers' predictions into the document that a model review needs.

    \b
    rocreport build preds.csv --dataset test --min-tpr 0.95 -o report.pdf

    Exit codes: 0 done, 1 a bug in rocreport, 2 bad input or usage, 3 a gate or a verification
    failed, 130 interrupted.
    """


@commands.command()
@click.argument("data", nargs=-1, metavar="[ROLE=]FILE...")
@_options([*_READING, *_QUESTIONS, *_PRESENTATION, *_PIPELINE, *_QUIET])
def build(**flags: Any) -> None:
    """Evaluate predictions and write the report.

    Each FILE is CSV, TSV, Parquet, JSON or a workbook; - is standard input. Every dataset needs a
    ROLE: train, validation, test or population. With no criterion, --min-tpr 0.9 --alpha 1 is used.

    \b
    rocreport build preds.csv --dataset test --min-tpr 0.95 --alpha 0.1
    rocreport build validation=val.csv test=holdout.csv -o report.pdf
    rocreport build preds.parquet --split split --by region
    rocreport build runs/*.csv --dataset test --id case_id
    """
    options = _given(flags)
    with _running(quiet=True):
        from rocreport._config import read_config

        chosen = (read_config(options["config"]) if "config" in options else {}) | options
        paths, figures = chosen.get("output") or ["report.html"], chosen.get("figures")
        check_outputs(map(Path, paths), None if figures is None else Path(figures))
    quiet = chosen.get("quiet", False)
    with _running(quiet):
        keywords = {k: v for k, v in options.items() if k not in ("output", "figures", "quiet")}
        report = rocreport.evaluate(**keywords)
        report.save(*paths, figures=figures)
    if not quiet:
        click.echo(report.summary() + "\n")
        _announce(paths, figures)
    for finding in report.failed_gates():
        click.echo(visible(f"Failed on {finding['code']}: {finding['text']}"), err=True)
    if report.failed_gates():
        sys.exit(_FAILED)


@commands.command()
@click.argument("report")
@_options([*_PRESENTATION, *_QUIET])
def render(
    report: str, output: Sequence[str], figures: str | None, quiet: bool, **look: Any
) -> None:
    """Write any format from a stored report, without the data.

    REPORT is a .json, .html or .pdf file that rocreport wrote.
    """
    paths = output or ["report.html"]
    with _running(quiet):
        rocreport.load(report, **_given(look)).save(*paths, figures=figures)
    if not quiet:
        _announce(paths, figures)


@commands.command()
@click.argument("report")
@click.argument("data", nargs=-1, metavar="[[ROLE=]FILE]...")
@_options([*_OWN_TEMPLATES, *_QUIET])
def verify(report: str, data: Sequence[str], templates: str | None, quiet: bool) -> None:
    """Recompute a report from its inputs, and name what differs.

    The inputs are looked for where the report says they were. Give them after it if they moved.
    """
    with _running(quiet):
        verification = rocreport.verify(report, data, templates=templates)
    if not (quiet and verification.ok and not verification.not_checked):
        click.echo(str(verification))
    if not verification.ok:
        sys.exit(_FAILED)


@commands.command()
def schema() -> None:
    """Print the JSON Schema of the record."""
    click.echo(json.dumps(rocreport.schema(), indent=2))


def main() -> None:
    # A pipeline's cancel then cleans up scratch files as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Imports and page layout make many objects that live to the end. Searching them for cycles,
    # during the run and again at exit, frees little and is slow.
    gc.set_threshold(100_000)
    try:
        commands(prog_name="rocreport")
    finally:
        gc.freeze()
