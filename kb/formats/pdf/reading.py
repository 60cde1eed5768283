"""Reading one PDF, in a worker's process."""

import pypdfium2 as pdfium

from kb.errors import KbError
from kb.formats import limits
from kb.formats.pdf.annotations import marked
from kb.formats.pdf.characters import Characters
from kb.formats.pdf.first_page import described
from kb.formats.pdf.opening import opened
from kb.formats.pdf.paper import Paper, Reading
from kb.formats.pdf.references import parted
from kb.formats.pdf.text import cleaned, mended, without_heads
from kb.model import Item

COVER_PAGES = 3  # a book's title page may follow a picture and a blank


def read_pdf(path: str) -> Reading:
    texts, highlights, size = [], [], 0
    pictures: dict[str, bytes] = {}
    with opened(path) as document:
        for number, page in enumerate(document, 1):
            text = page.get_textpage()
            texts.append(cleaned(text.get_text_range()))
            if (size := size + len(texts[-1])) > limits.PDF_CHARACTERS:
                raise KbError(f"is over the limit of {limits.PDF_CHARACTERS:,} characters.")
            highlights += marked(page, text, number, pictures)
            page.close()
        pages, references = parted(without_heads(texts))
        item = Item(type="paper")
        for at in [at for at, text in enumerate(pages[:COVER_PAGES]) if text.strip()][:1]:
            text = document[at].get_textpage()
            fields = {name: _field(document, name) for name in ("Title", "Author", "Subject")}
            item = described(Characters(text), pages[at], fields)
        small = len(pages) == 1 and document[0].get_height() < 700 and size < 1000
    words = {word.strip(".,;:()").lower() for word in set(" ".join(texts).split())}
    highlights = [h._replace(quote=mended(h.quote, words)) for h in highlights]
    paper = Paper(item, highlights, not any(map(str.strip, texts)), small and not highlights)
    return Reading(paper, [mended(p, words) for p in pages], mended(references, words), pictures)


def _field(document: pdfium.PdfDocument, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeDecodeError:
        return ""
