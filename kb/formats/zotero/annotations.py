"""A row of `itemAnnotations` as a highlight. Zotero keeps these out of the PDF."""

import json
import re

from kb.formats.bibliography.sources import plain
from kb.model.highlights import Highlight, Rectangle, colour_name, rounded
from kb.model.text import printable

PICTURED = (3, 4)  # the types image and ink; the others are highlight, note, underline and text


def highlight_of(text: str, comment: str, colour: str, position: str) -> Highlight:
    name = ""
    if re.fullmatch("#[0-9a-fA-F]{6}", colour):
        name = colour_name(*(part / 255 for part in bytes.fromhex(colour[1:])))
    quote, comment = (printable(plain(words)).strip() for words in (text, comment))
    return Highlight(*_place(position), " ".join(quote.split()), name, comment)


def _place(position: str) -> tuple[int, tuple[Rectangle, ...]]:
    """An e-book or a web page has no pages."""
    try:
        place = json.loads(position)
        boxes = place.get("rects", [])
        if points := [number for stroke in place.get("paths", ()) for number in stroke]:
            xs, ys = points[::2], points[1::2]
            boxes = [(min(xs), min(ys), max(xs), max(ys))]
        return max(int(place["pageIndex"]) + 1, 0), rounded(boxes)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
        return 0, ()
