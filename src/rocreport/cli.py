"""The command line: a thin caller of the public interface."""

import gc
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import click

import rocreport
from rocreport._decision.findings.registry import FINDINGS
from rocreport._errors import ON_BY_DEFAULT, Message, Opt, flag, visible
from rocreport._options.config import with_config
from rocreport._options.declared import DELIVERY, OPTIONS, PURPOSES, Option
from rocreport._process import BAD_INPUT, FAILED, exit_interrupted, guarded_streams, interruptible
from rocreport._progress import progress
from rocreport._writers.files import check_outputs, has_pages

_Command = TypeVar("_Command", bound=Callable[..., Any])
_OUT_OF_MEMORY = Message(
    "Out of memory. Reduce the rows to a counted table and read it with ", Opt("count"), "."
)

#: What `main` passes to the commands. Called any other way, they may share a process with threads.
_OWN_PROCESS = object()

_BUILD = OPTIONS | DELIVERY
_RENDER = {name: o for name, o in _BUILD.items() if o.purpose == "document" or name == "quiet"}
_MEMBER = Option("document", "NAME", "Of an overview, write this member's full report.")
_VERIFY = {name: _BUILD[name] for name in ("templates", "quiet")}


class _OneValue(click.Option):
    """An option that refuses two different values, where click would keep the last."""

    def add_to_parser(self, parser: Any, ctx: click.Context) -> None:
        parser.add_option(self, self.opts, self.name, action="append")

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        if not isinstance(value, list):
            return super().type_cast_value(ctx, value)
        if len(distinct := list(dict.fromkeys(value))) > 1:
            given = " and ".join(map(repr, distinct))
            message = f"{self.opts[-1]} takes one value, but was given {given}. Keep one."
            raise click.UsageError(visible(message), ctx)
        return super().type_cast_value(ctx, value[0])


class _Switch(click.Option):
    """A pair of flags that refuses both together, where click would keep the last."""

    def add_to_parser(self, parser: Any, ctx: click.Context) -> None:
        for flags, value in (self.opts, True), (self.secondary_opts, False):
            parser.add_option(self, flags, self.name, action="append_const", const=value)

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        if not isinstance(value, list):
            return super().type_cast_value(ctx, value)
        if len(set(value)) > 1:
            message = f"{self.opts[0]} and {self.secondary_opts[0]} are opposites. Keep one."
            raise click.UsageError(message, ctx)
        return value[0]


def _options(declared: Mapping[str, Option]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for name, option in reversed(list(declared.items())):
            command = click.option(
                *(["-o"] if name == "output" else []),
                flag(name),
                name,
                metavar=option.value.removesuffix("*") or None,
                # With is_flag=False, click makes the value optional and refuses -0.5 as one.
                is_flag=None if option.value else True,
                multiple=option.repeats,
                cls=_OneValue if option.value and not option.repeats else click.Option,
                help=f"{option.help} Repeatable." if option.repeats else option.help,
            )(command)
        return command

    return decorate


@contextmanager
def _running(quiet: bool) -> Iterator[None]:
    """Show progress, and turn bad input and interruptions into a line and an exit code."""
    try:
        # Without Pango, WeasyPrint prints advice of its own on standard output.
        with progress(quiet), redirect_stdout(io.StringIO()):
            _check_epoch()
            yield
    except (rocreport.RocReportError, MemoryError) as error:
        message = _OUT_OF_MEMORY if isinstance(error, MemoryError) else error.message
        click.echo("Error: " + "\n".join(map(visible, message.as_lines())), err=True)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        exit_interrupted()


def _drawing(paths: Sequence[str]) -> AbstractContextManager[None]:
    """Start a second process for the figures, if this one is our own and is to write a page."""
    is_own = click.get_current_context().obj is _OWN_PROCESS
    if not (is_own and any(Path(path).suffix.lower() in (".html", ".pdf") for path in paths)):
        return nullcontext()
    from rocreport._document.figures.second_process import second_process

    return second_process()


def _check_epoch() -> None:
    """Refuse a bad SOURCE_DATE_EPOCH and unset an empty one, before importing SciPy fails on it."""
    if os.environ.get("SOURCE_DATE_EPOCH"):
        from rocreport._evaluation.provenance import now

        now()
    else:
        os.environ.pop("SOURCE_DATE_EPOCH", None)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value not in (None, (), False)}
    return given | {name: False for name in ON_BY_DEFAULT if name in given}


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


class _Grouped(click.Command):
    """Its help lists the options by purpose."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {p.name: p.get_help_record(ctx) for p in self.params}
        for purpose, heading in PURPOSES.items():
            own = (rows[name] for name, option in _BUILD.items() if option.purpose == purpose)
            with formatter.section(heading):
                formatter.write_dl(list(filter(None, own)))


@commands.command(cls=_Grouped, epilog=f"The codes of --fail-on: {', '.join(sorted(FINDINGS))}.")
@click.argument("data", nargs=-1, metavar="[ROLE=]FILE...")
@_options(_BUILD)
def build(**flags: Any) -> None:
    """Evaluate predictions and write the report.

    \b
    Find a threshold on one dataset:
      rocreport build preds.csv --dataset test --min-tpr 0.95
    Choose on one dataset, and test on another:
      rocreport build validation=val.csv test=holdout.csv --min-tpr 0.95 -o report.pdf
    Review a model in use, and its approved threshold:
      rocreport build test=holdout.csv --threshold 0.4 --min-tpr 0.85 --require "auc >= 0.8" --gate

    Each FILE is CSV, TSV, Parquet, JSON or a workbook; - is standard input. Every dataset needs a
    ROLE: train, validation, test or population. With no criterion, --min-tpr 0.9 --alpha 1 is used.
    """
    with _running(quiet=True):
        typed = _given(flags)
        given = with_config(typed)
        paths, figures = given.get("output") or ["report.html"], given.get("figures")
        check_outputs(map(Path, paths), None if figures is None else Path(figures))
    quiet, gated = given.get("quiet", False), given.get("gate", False)
    with _drawing(paths), _running(quiet):
        from rocreport._api import report_of

        report = report_of(given, typed, has_pages(paths), gated)
        report.save(*paths, figures=figures)
    _conclude(report, paths, figures, quiet, gated)


def _conclude(
    report: "rocreport.Report | rocreport.Overview",
    paths: Sequence[str],
    figures: str | None,
    quiet: bool,
    gated: bool,
) -> None:
    """Print the summary, and exit 3 if a gate has failed."""
    if not quiet:
        click.echo(report.summary() + "\n")
        _announce(paths, figures)
    for finding in (failed := report.failed_gates()):
        whose = f" in {finding['member']!r}" if "member" in finding else ""
        click.echo(visible(f"Failed on {finding['code']}{whose}: {finding['text']}"), err=True)
    if is_stopped := gated and report.verdict != "pass":
        reasons = ", ".join(report.to_dict()["verdict"]["reasons"]) or "nothing was asked"
        click.echo(f"Stopped by --gate: the verdict is {report.verdict} ({reasons}).", err=True)
    if failed or is_stopped:
        sys.exit(FAILED)


@commands.command()
@click.argument("reports", nargs=-1, metavar="[NAME=]REPORT...")
@_options(_RENDER | {"gate": _BUILD["gate"]})
def overview(
    reports: Sequence[str],
    output: Sequence[str],
    figures: str | None,
    quiet: bool,
    gate: bool,
    **look: Any,
) -> None:
    """List stored reports in one overview, with the worst of their verdicts.

    Each REPORT is a .json, .html or .pdf file that rocreport wrote. Without a NAME, it is known by
    its title or else by its file.
    """
    paths = output or ["overview.html"]
    with _running(quiet):
        listed = rocreport.overview(reports, **_given(look))
        listed.save(*paths, figures=figures)
    _conclude(listed, paths, figures, quiet, gate)


@commands.command()
@click.argument("report")
@_options({"member": _MEMBER} | _RENDER)
def render(
    report: str,
    member: str | None,
    output: Sequence[str],
    figures: str | None,
    quiet: bool,
    **look: Any,
) -> None:
    """Write any format from a stored report, without the data.

    REPORT is a .json, .html or .pdf file that rocreport wrote.
    """
    paths = output or ["report.html"]
    with _drawing(paths), _running(quiet):
        from rocreport._loading import opened

        opened(report, member, _given(look)).save(*paths, figures=figures)
    if not quiet:
        _announce(paths, figures)


@commands.command()
@click.argument("report")
@click.argument("data", nargs=-1, metavar="[[ROLE=]FILE]...")
@_options(_VERIFY)
@click.option(
    "--strict/--partial",
    cls=_Switch,
    default=True,
    help="Exit 3 unless everything was checked (the default), or only if something differs.",
)
def verify(
    report: str, data: Sequence[str], templates: str | None, quiet: bool, strict: bool
) -> None:
    """Recompute a report from its inputs, and name what differs.

    The inputs are looked for where the report says they were. Give them after it if they moved.
    """
    with _running(quiet):
        verification = rocreport.verify(report, data, templates=templates, strict=strict)
    if not (quiet and verification.ok and not verification.not_checked):
        click.echo(str(verification))
    if not (verification.ok or verification.differences):
        click.echo("Failed: not everything was checked. To accept that, add --partial.", err=True)
    if not verification.ok:
        sys.exit(FAILED)


@commands.command()
@click.argument("report")
def rule(report: str) -> None:
    """Print a stored report's recommendations as a JSON list, each with the report's verdict.

    The exit code is 3 if one of them is rejected, unless it is only for comparison.
    """
    with _running(quiet=True):
        found = rocreport.load(report)
    reports = found.items() if isinstance(found, rocreport.Overview) else [(None, found)]
    recommendations = [
        advice | {"verdict": own.verdict} | ({} if name is None else {"member": name})
        for name, own in reports
        for advice in own.to_dict()["recommendations"]
    ]
    click.echo(json.dumps(recommendations, indent=2))
    if any(r["status"] == "rejected" and not r["for_comparison"] for r in recommendations):
        sys.exit(FAILED)


@commands.command()
def schema() -> None:
    """Print the JSON Schema of the record."""
    click.echo(json.dumps(rocreport.schema(), indent=2))


def main() -> None:
    """Run the command line as a process of its own, and exit."""
    # A notebook's kernel passes its own on, which may not be installed here. None is needed.
    os.environ.pop("MPLBACKEND", None)
    # Imports and page layout make many objects that live to the end. Searching them for cycles,
    # during the run and again at exit, frees little and is slow.
    gc.disable()
    with guarded_streams(), interruptible():
        try:
            # On Windows click would expand globs and variables, and take a[1].csv for a1.csv.
            code = commands.main(
                prog_name="rocreport",
                obj=_OWN_PROCESS,
                standalone_mode=False,
                windows_expand_args=False,
            )
        except click.ClickException as error:
            error.show()
            code = error.exit_code
        except click.Abort:
            # This is click's word for Ctrl-C, to which it would give the exit code 1.
            raise KeyboardInterrupt from None
        finally:
            gc.freeze()
        sys.exit(code)
