"""The fonts that rocreport brings, so that a PDF or a figure looks the same on every machine.

Text is set in Source Sans Pro, and code in the DejaVu Sans Mono that comes with matplotlib. Both
get family names of our own, so that another release installed on the machine cannot replace them.
"""

import base64
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

# The stylesheets in templates/ use these names too.
TEXT_FAMILY, CODE_FAMILY = "Rocreport Sans", "Rocreport Mono"


class Face(NamedTuple):
    """One font file, with the family, weight and style that it stands for in CSS."""

    family: str
    weight: int
    style: str
    path: Path

    def css(self, url: str) -> str:
        """Return the @font-face rule that loads this face from `url`."""
        return (
            f"@font-face {{ font-family: '{self.family}'; font-weight: {self.weight}; "
            f"font-style: {self.style}; src: url('{url}') }}"
        )


def _text_face(weight: int, style: str, name: str) -> Face:
    file = files("font_source_sans_pro") / "files" / f"SourceSansPro-{name}.ttf"
    return Face(TEXT_FAMILY, weight, style, Path(str(file)))


def _code_face(weight: int, style: str, suffix: str) -> Face:
    name = f"matplotlib/mpl-data/fonts/ttf/DejaVuSansMono{suffix}.ttf"
    return Face(CODE_FAMILY, weight, style, Path(str(distribution("matplotlib").locate_file(name))))


REGULAR, BOLD = _text_face(400, "normal", "Regular"), _text_face(700, "normal", "Semibold")


def all_faces() -> list[Face]:
    """Return every face that a PDF may need."""
    upright = [REGULAR, BOLD, _code_face(400, "normal", ""), _code_face(700, "normal", "-Bold")]
    italic = [
        _text_face(400, "italic", "It"),
        _text_face(700, "italic", "SemiboldIt"),
        _code_face(400, "italic", "-Oblique"),
        _code_face(700, "italic", "-BoldOblique"),
    ]
    # The italics have fewer characters, and the upright faces supply the rest. Declaring those
    # as oblique too keeps fontconfig from slanting them on some machines and not on others.
    return [*upright, *italic, *(face._replace(style="oblique") for face in upright)]


@cache
def own_characters() -> frozenset[str]:
    """Return the characters that the text font can draw."""
    from fontTools.ttLib import TTFont

    with TTFont(REGULAR.path) as font:
        return frozenset(map(chr, font.getBestCmap()))


@cache
def embedded(face: Face, characters: frozenset[str]) -> str:
    """Return an @font-face rule that holds the face itself, cut down to these characters."""
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=["kern"])
    # The licence must go with the font, and older releases of fontTools drop it unless told.
    options.name_IDs = ["*"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=map(ord, characters))
    with subset.load_font(face.path, options) as font:
        cutter.subset(font)
        subset.save_font(font, buffer := BytesIO(), options)
    return face.css(f"data:font/woff;base64,{base64.b64encode(buffer.getvalue()).decode()}")
