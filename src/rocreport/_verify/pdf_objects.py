"""Summaries of a PDF's objects and settings, which show whether anything was added to it."""

import hashlib
from collections import deque
from typing import Any

_FONT_PROGRAMS = ("/FontFile", "/FontFile2", "/FontFile3")
# These follow from the layout or the packing, and the hash of the drawing covers them.
_LAID_OUT = ("/Contents", "/Resources", "/Annots", "/Parent", "/StructParents", "/StructParent")
_LAID_OUT_IN_LINKS = (*_LAID_OUT, "/Rect", "/Dest", "/A", "/P")
_PACKING = ("/Length", "/Length1", "/Filter")
# Our own pages unpack to under ten times the file's size.
_MOST_UNPACKED = 30


def hashes_of(reader: Any, size: int) -> tuple[str, str]:
    """Two hashes: of all the document's objects except its embedded fonts, and of those fonts.

    Raises OverflowError if the streams unpack to far more than `size`, the file's length.
    """
    drawing, glyphs = hashlib.sha256(), hashlib.sha256()
    numbers: dict[int, int] = {}
    waiting, room = deque([(reader.root_object, "")]), _MOST_UNPACKED * size

    def spelled(value: Any, key: str) -> str:
        if hasattr(value, "idnum"):
            if value.idnum not in numbers:
                numbers[value.idnum] = len(numbers)
                waiting.append((value.get_object(), key))
            return f"@{numbers[value.idnum]}"
        if isinstance(value, dict):
            entries = sorted((k, v) for k, v in value.items() if k not in _PACKING)
            return f"<{' '.join(f'{k} {spelled(v, k)}' for k, v in entries)}>"
        if isinstance(value, list):
            return f"[{' '.join(spelled(item, key) for item in value)}]"
        return repr(float(value) if isinstance(value, int | float) else value)

    while waiting:
        value, key = waiting.popleft()
        digest = glyphs if key in _FONT_PROGRAMS else drawing
        digest.update(spelled(value, key).encode(errors="replace"))
        if hasattr(value, "get_data") and (value.get("/Type"), key) != ("/EmbeddedFile", "/F"):
            digest.update(hashlib.sha256(data := value.get_data()).digest())
            if (room := room - len(data)) < 0:
                raise OverflowError
    return drawing.hexdigest(), glyphs.hexdigest()


def features_of(reader: Any) -> frozenset[str]:
    """The settings of the document, pages and annotations that do not depend on the layout."""
    features = {f"the document's {key}" for key in reader.root_object}
    for page in reader.pages:
        features |= _settings("a page's", page, _LAID_OUT)
        features |= {f"a page's resource {key}" for key in page["/Resources"]}
        for note in page.annotations or ():
            features |= _settings("an annotation's", note.get_object(), _LAID_OUT_IN_LINKS)
    return frozenset(features)


def _settings(whose: str, entries: Any, free: tuple[str, ...]) -> set[str]:
    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(item) for key, item in sorted(value.items())}
        if isinstance(value, list):
            return [*map(plain, value)]
        return "..." if hasattr(value, "idnum") else value

    return {f"{whose} {key} {plain(value)}" for key, value in entries.items() if key not in free}
