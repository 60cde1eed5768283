"""Where a source can be read."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from kb.errors import KbError
from kb.library.attachments import Attachments
from kb.model import Item
from kb.model.identifiers import find_doi


class Place(NamedTuple):
    url: str  # of a PDF on this computer, with its page, or on the web
    file: Path | None = None
    page: int | None = None
    remark: str = ""  # why it is not the PDF


def place_of(attachments: Attachments, source: Item, page: int | None) -> Place:
    """Its PDF, or else its address. Only the web counts, since other schemes start programs."""
    why = ""
    if source.pdf and not re.match("https?://", source.pdf):
        try:
            file = attachments.open(source.pdf)
            return Place(file.as_uri() + f"#page={page}" * bool(page), file, page)
        except KbError as error:
            why = str(error)
    doi = find_doi(source.doi)
    for url in (
        source.pdf,
        re.sub(r"^www\.", "https://www.", source.url),
        doi and f"https://doi.org/{quote(doi)}",
        source.arxiv and f"https://arxiv.org/abs/{quote(source.arxiv)}",
    ):
        if re.match(r"(?i)https?://[^/]", url):
            return Place(quote(url, safe="%/:?#[]@!$&'()*+,;=~"), remark=why)
    if source.is_card:
        raise KbError(f'{source.id} has no source. Name one in its header, as "from: SOURCE".')
    raise KbError(
        why or f"{source.id} has no PDF and no web address. To attach one: kb import FILE.pdf"
    )
