"""The highlights, underlines, comments and boxes that a PDF viewer saved in the file."""

import ctypes
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from kb.formats.pdf.characters import Characters, whole_characters
from kb.formats.pdf.pictures import drawn
from kb.formats.pdf.text import cleaned
from kb.model.highlights import Highlight, colour_name, each_place_once, picture_path, rounded
from kb.model.text import printable

Box = tuple[float, float, float, float]
PASSAGES = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY)
BOXES = (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE)
# These count only if they have a comment.
COMMENTS = (
    *(raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STRIKEOUT),
    *(raw.FPDF_ANNOT_CARET, raw.FPDF_ANNOT_INK),
)


def marked(
    page: pdfium.PdfPage, text: pdfium.PdfTextPage, number: int, pictures: dict[str, bytes]
) -> list[Highlight]:
    """A page's highlights in reading order. Their `pictures` are added to that dictionary."""
    characters: Characters | None = None
    found: list[tuple[int, Highlight]] = []  # each with its place in the text
    by_rectangle: dict[Box, Highlight] = {}  # which is all that tells whom a reply answers
    replies = []
    for annotation in _annotations(page):
        kind, comment = raw.FPDFAnnot_GetSubtype(annotation), _string(annotation, b"Contents")
        if parent := raw.FPDFAnnot_GetLinkedAnnot(annotation, b"IRT"):
            if not raw.FPDFAnnot_HasKey(annotation, b"State"):  # "Accepted set by …"
                replies.append((_rectangle(parent), comment))
            raw.FPDFPage_CloseAnnot(parent)
            if kind not in PASSAGES + BOXES:
                continue
        if kind in COMMENTS and not comment:
            continue
        characters = characters or Characters(text)
        own = _rectangle(annotation)
        boxes = _quads(annotation) or [own]
        has_quote = kind in (*PASSAGES, raw.FPDF_ANNOT_STRIKEOUT)
        inside = _inside(characters, boxes) if has_quote else []
        quote = _quote(characters.text, inside)
        highlight = Highlight(number, rounded(boxes), quote, _colour(annotation), comment)
        if kind in BOXES or (kind in PASSAGES and not quote):  # as on a scan
            lefts, bottoms, rights, tops = zip(*highlight.rectangles, strict=True)
            if png := drawn(page, (min(lefts), min(bottoms), max(rights), max(tops))):
                highlight = highlight._replace(picture=picture_path(png))
                pictures[highlight.picture] = png
        if "".join(comment.split()) == "".join(quote.split()):  # some viewers copy it there
            highlight = highlight._replace(comment="")
        found.append((inside[0] if inside else _nearest(characters, own), highlight))
        by_rectangle[own] = highlight
    found.sort(key=lambda pair: (pair[0], -pair[1].rectangles[0][3]))
    answers = (
        by_rectangle[at]._replace(comment=text) for at, text in replies if at in by_rectangle
    )
    return each_place_once([*(highlight for _, highlight in found), *answers])


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, at)
        if raw.FPDFAnnot_GetSubtype(annotation) in PASSAGES + BOXES + COMMENTS:
            yield annotation
        raw.FPDFPage_CloseAnnot(annotation)


def _string(annotation: Any, name: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, name, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    raw.FPDFAnnot_GetStringValue(annotation, name, buffer, size)
    text = bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
    return printable("\n".join(text.splitlines())).strip()


def _rectangle(annotation: Any) -> Box:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    return _around([box.left, box.right], [box.bottom, box.top])


def _quads(annotation: Any) -> list[Box]:
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for at in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, at, quad)
        xs, ys = [quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]
        boxes.append(_around(xs, ys))
    return boxes


def _around(xs: list[float], ys: list[float]) -> Box:
    xs, ys = ([n if abs(n) < 10**6 else 0 for n in numbers] for numbers in (xs, ys))
    return min(xs), min(ys), max(xs), max(ys)


def _colour(annotation: Any) -> str:
    if not raw.FPDFAnnot_HasKey(annotation, b"C"):
        return ""
    # PDFium gives no colour while an annotation has a drawing of its own. The file is not saved.
    raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None)
    parts = [ctypes.c_uint() for _ in "RGBA"]
    if not raw.FPDFAnnot_GetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *parts):
        return ""
    return colour_name(*(part.value / 255 for part in parts[:3]))


def _inside(characters: Characters, boxes: Sequence[Box]) -> list[int]:
    """The characters whose centres lie in the boxes, in the order of the page's text."""
    centres = characters.centres
    return sorted(
        {
            at
            for left, bottom, right, top in boxes
            for _, x, at in centres[bisect_left(centres, (bottom,)) : bisect_left(centres, (top,))]
            if left <= x <= right
        }
    )


def _quote(text: str, inside: list[int]) -> str:
    parts = (
        " " * (at != last + 1) + text[at] for last, at in zip([0, *inside], inside, strict=False)
    )
    return " ".join(cleaned(whole_characters("".join(parts))).split())


def _nearest(characters: Characters, box: Box) -> int:
    """Where in the text something belongs that marks none: by the character next to its top."""
    corner = box[3], box[0]
    return min(characters.centres, key=lambda c: math.dist(c[:2], corner), default=(0, 0, 0))[2]
