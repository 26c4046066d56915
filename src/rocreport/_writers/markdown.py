"""Page one as Markdown, for a pull request or a model card."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from rocreport._writers.html import Document
from rocreport._writers.outline import Block, Grid, Paragraph, Span, blocks_of

_OPENINGS = {"h1": "# ", "h2": "## ", "h3": "### ", "headline": "## ", "li": "- "}
# What could start markup, an entity, a mention or a link in a user's text.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|&~$#@!]|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]")


def markdown_of(document: Document) -> str:
    page = takewhile(lambda b: b.section in ("", "summary"), blocks_of(document.html("markdown")))
    text = "\n\n".join(part for block in page for part in _written(block))
    return re.sub(r"(?m)^(- .*\n)\n(?=- )", r"\1", text) + "\n"


def _written(block: Block) -> Iterator[str]:
    if isinstance(block, Paragraph) and block.style != "figcaption":
        yield _OPENINGS.get(block.style, "") + _text(
            block.runs, block.style in ("p", "li", "aside")
        )
    elif isinstance(block, Grid):
        head, *body = block.rows
        rows = [[_text(cell.runs, False) for cell in head]]
        rows.append(["---" if cell.is_words else "--:" for cell in head])
        rows += [
            [t for c in row for t in (_text(c.runs, True), *[""] * (c.span - 1))] for row in body
        ]
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _text(runs: Iterable[Span], with_bold: bool) -> str:
    texts = ((_ACTIVE.sub(r"\\\g<0>", run.text), run.bold and with_bold) for run in runs)
    return "".join(re.sub(r"\S(.*\S)?", r"**\g<0>**", t) if bold else t for t, bold in texts)
