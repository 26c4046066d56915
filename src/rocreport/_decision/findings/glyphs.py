"""The finding about text that this machine's fonts cannot draw."""

import shutil
import subprocess
import unicodedata
from dataclasses import replace

from rocreport._decision.findings.registry import Findings, Raised, finding
from rocreport._fonts import own_characters
from rocreport._record.format import Finding
from rocreport._text.grammar import names
from rocreport._text.run import Run

# Our font has Latin-1, so most reports need not open it.
_LAST_SAFE = 0xFF


@finding(135, "warning")
def missing_glyphs(run: Run) -> Findings:
    """A name, label or title has a character that our font and the installed fonts lack."""
    if _lacking(_borrowed(_users_texts(run))) and (found := possible_finding(run)):
        yield Raised(found.text)


def possible_finding(run: Run) -> Finding | None:
    """Return the finding as any machine that lacks a font raises it, or None if none would.

    Its text follows from the record alone, so that `verify` can check it on another machine.
    """
    texts = [text for text in dict.fromkeys(_users_texts(run)) if _borrowed([text])]
    if not texts:
        return None
    points = ", ".join(f"U+{ord(character):04X}" for character in sorted(_borrowed(texts))[:3])
    return Finding(
        missing_glyphs.__name__,
        "warning",
        f"The report's own font lacks characters of {names(texts)} ({points}), and the installed "
        "fonts do not have them all, so a PDF or picture made here shows a box or a gap. Install "
        "a font for them, and render the report again.",
        scope="subject",
    )


def with_glyphs_checked(run: Run) -> Run:
    """A stored report may meet other fonts, or get a new title."""
    code, known = missing_glyphs.__name__, run.record.findings
    raised = [Finding(code, "warning", each.text, scope="subject") for each in missing_glyphs(run)]
    findings = (*(f for f in known if f.code != code), *raised)
    if set(findings) == set(known):
        return run
    ordered = tuple(sorted(findings, key=lambda each: each.level != "warning"))
    return Run(replace(run.record, findings=ordered), run.options)


def _users_texts(run: Run) -> list[str]:
    options, inputs = run.options, run.record.provenance.inputs
    groups = [result.subgroup.value for result in run.record.results if result.subgroup]
    read = [text for i in inputs for text in (i.path, i.label, *i.positive, *i.negative, *i.scores)]
    texts = [
        options.title,
        options.author,
        *options.note,
        *run.models,
        *run.every_dataset,
        *options.by,
    ]
    return [*filter(None, [*texts, *groups, *read, options.weight, options.cluster, options.count])]


def _borrowed(texts: list[str]) -> set[str]:
    """Return the characters of these texts that must come from an installed font."""
    drawn = {c for text in texts for c in text if unicodedata.category(c) not in ("Cf", "Cc", "Mn")}
    return {c for c in drawn if ord(c) > _LAST_SAFE and c not in own_characters()}


def _lacking(characters: set[str]) -> set[str]:
    if not characters or (program := shutil.which("fc-list")) is None:
        return set()
    listed = subprocess.run([program, "--format=%{charset} "], capture_output=True, text=True)
    spans = [[int(end, 16) for end in span.split("-")] for span in set(listed.stdout.split())]
    return {c for c in characters if not any(s[0] <= ord(c) <= s[-1] for s in spans)}
