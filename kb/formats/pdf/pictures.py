"""A box on a page, as a picture."""

import io

import pypdfium2 as pdfium
from pypdfium2 import raw

from kb.errors import KbError
from kb.formats.pdf.opening import opened
from kb.model.highlights import Rectangle

SCALE = 2.5  # pixels to a point
LONGEST_SIDE = 2000  # pixels


def picture_of(path: str, number: int, box: Rectangle) -> bytes:
    with opened(path) as document:
        if not 0 < number <= len(document):
            raise KbError(f"has no page {number}.")
        if not (picture := drawn(document[number - 1], box)):
            raise KbError(f"has nothing in that box on page {number}.")
        return picture


def drawn(page: pdfium.PdfPage, box: Rectangle) -> bytes:
    """A PNG file, or nothing if the box is off the page."""
    left, bottom, right, top = page.get_bbox()
    inner = max(box[0], left), max(box[1], bottom), min(box[2], right), min(box[3], top)
    width, height = inner[2] - inner[0], inner[3] - inner[1]
    if min(width, height) < 1:
        return b""
    margins = [inner[0] - left, inner[1] - bottom, right - inner[2], top - inner[3]]
    turns = raw.FPDFPage_GetRotation(page)  # the margins are cut from the page as it is shown
    bitmap = page.render(
        scale=min(SCALE, LONGEST_SIDE / max(width, height)),
        crop=margins[turns:] + margins[:turns],
        draw_annots=False,
    )
    png = io.BytesIO()
    bitmap.to_pil().save(png, "PNG")
    return png.getvalue()
