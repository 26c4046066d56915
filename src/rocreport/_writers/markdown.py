"""Page one as Markdown, for a pull request or a model card."""

import re
from collections.abc import Iterable
from itertools import groupby, takewhile

from rocreport._writers.html import Pages
from rocreport._writers.outline import Block, Grid, Paragraph, Pictures, Span, blocks_of

_OPENINGS = {"h1": "# ", "h2": "## ", "h3": "### ", "aim": "### ", "verdict": "> ", "li": "- "}
# What could start markup or an entity in a user's text.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|&~$#@!]|^[-+=]")
_NUMBERED = re.compile(r"^((?:[->] )?\d+)([.)])(?= |$)")
# GitHub finds these after it has dropped the backslashes, and leaves only code alone.
_LINKED = re.compile(
    r"""((?:
        [\w.+/-]*@[\w-]+(?:[./][\w-]+)*             # a mention or an email address
        | [\w./-]*\#\d+ | \bGH-\d+                  # an issue
        | (?:\b[a-z]+://|\bwww\.)[\w./:%?=&\#~+-]*[\w/]  # a web address
        | (?<!\w):[\w+-]+:                          # an emoji
    )+)""",
    re.VERBOSE | re.IGNORECASE,
)


def markdown_of(document: Pages) -> str:
    page = takewhile(lambda b: b.section in ("", "summary"), blocks_of(document.html("markdown")))
    text = "\n\n".join(part for block in page if (part := _written(block)))
    return re.sub(r"(?m)^(- .*\n)\n(?=- )", r"\1", text) + "\n"


def _written(block: Block) -> str:
    if isinstance(block, Grid):
        return _table(block)
    if isinstance(block, Pictures):
        return _written(Paragraph("p", [Span(" ".join(i.text for i in block.images).strip())], ""))
    if block.style == "figcaption":
        return ""
    opening, runs = _OPENINGS.get(block.style, ""), block.runs
    if block.style == "headline":
        runs = [Span("".join(run.text for run in runs), bold=True)]
    return _NUMBERED.sub(r"\1\\\2", opening + _text(runs, not opening.startswith("#")))


def _table(grid: Grid) -> str:
    """Return a pipe table. It has one header row, so a column's headings are joined."""
    head = ([cell for cell in row for _ in range(cell.span)] for row in grid.rows[: grid.heads])
    names, alignments = [], []
    for cells in zip(*head, strict=True):
        parts = (_text(cell.runs, False) for cell in cells if not cell.continues)
        names.append(": ".join(filter(None, parts)))
        alignments.append("---" if cells[-1].is_words else "--:")
    body = (
        [text for cell in row for text in (_text(cell.runs, True), *[""] * (cell.span - 1))]
        for row in grid.rows[grid.heads :]
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in (names, alignments, *body))


def _text(runs: Iterable[Span], with_bold: bool) -> str:
    stretches = groupby(runs, lambda run: run.bold and with_bold)
    texts = ((_inert("".join(run.text for run in same)), bold) for bold, same in stretches)
    return "".join(re.sub(r"\S(.*\S)?", r"**\g<0>**", t) if bold else t for t, bold in texts)


def _inert(text: str) -> str:
    """Return Markdown that shows the text as it is, with no markup, link or mention."""
    parts = enumerate(_LINKED.split(text))
    return "".join(f"`{p}`" if index % 2 else _ACTIVE.sub(r"\\\g<0>", p) for index, p in parts)
