"""The passages that have a page: a source's highlights, and the text of its PDF."""

import re
from collections.abc import Iterator, Sequence

from kb.markup.highlights import bullets, literal
from kb.search.passages import Text, of_markdown, packed


def of_item(markdown: str, title: str, pages: Sequence[str]) -> list[Text]:
    """The passages of an item's file and PDF. A highlight counts as the user's own note."""
    rest, marked, done = [], [], 0
    for highlight, start, end in bullets(markdown):
        rest.append(markdown[done:start])
        done = end
        for text in of_markdown(f"{literal(highlight.quote)}\n\n{highlight.comment}"):
            marked += [text._replace(page=highlight.page or None)] * bool(text.text)
    marked += _of_pages(pages)
    notes = of_markdown("\n".join([*rest, markdown[done:]]), title)
    return [text for text in notes if text.text or not marked] + marked


def _of_pages(pages: Sequence[str]) -> Iterator[Text]:
    for number, page in enumerate(pages, 1):
        # A PDF has no paragraphs, but a short line that ends a sentence mostly ends one.
        paragraphs = re.sub(r"(?m)^(.{0,50}[.?!])$", "\\1\f", page).split("\f")
        yield from (Text(text, "paper", number) for text in packed(paragraphs))
