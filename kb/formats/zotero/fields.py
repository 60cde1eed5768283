"""One Zotero item as a source. Its fields go by way of CSL, as in Zotero's own export."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from kb.errors import KbError
from kb.formats.bibliography.csl import item_from_csl
from kb.model import Item
from kb.model.identifiers import find_arxiv

TYPES = {
    "journalArticle": "article-journal",
    "magazineArticle": "article-magazine",
    "newspaperArticle": "article-newspaper",
    "conferencePaper": "paper-conference",
    "bookSection": "chapter",
    "encyclopediaArticle": "entry-encyclopedia",
    "dictionaryEntry": "entry-encyclopedia",
    "blogPost": "post-weblog",
    "forumPost": "post",
    "presentation": "speech",
    "videoRecording": "speech",
    "podcast": "speech",
    "computerProgram": "software",
}  # the others, such as book, thesis and report, are called the same
# By Zotero's base fields: a book section's `bookTitle` is its `publicationTitle`.
VARIABLES = {
    "publicationTitle": "container-title",
    "abstractNote": "abstract",
    "series": "collection-title",
    "pages": "page",
    "place": "publisher-place",
    "type": "genre",
    "url": "URL",
    "date": "issued",
    "citationKey": "citation-key",
    **{name: name for name in "title volume issue number edition publisher DOI ISBN ISSN".split()},
}
EXTRA = {"citation key": "citationKey", "doi": "DOI"}  # lines of the field Extra


def source_of(kind: str, fields: Mapping[str, str], creators: Sequence[Sequence[Any]]) -> Item:
    """`creators` are rows of role, whether that is the main one, and given and family name."""
    lines = re.findall(r"(?m)^([\w ]+): *(.+)", fields.get("extra", ""))
    fields = {EXTRA[name.lower()]: text for name, text in lines if name.lower() in EXTRA} | dict(
        fields
    )
    data: dict[str, Any] = {
        VARIABLES[name]: text for name, text in fields.items() if name in VARIABLES
    }
    # A date is stored as `2018-03-00 March 2018`, with zeros for what is not known.
    data["issued"] = re.sub(r"^0000.*| .*", "", data.get("issued", ""))
    for role, is_main, given, family in creators:
        if is_main or role == "editor":
            name = {"family": family, "given": given} if given else {"literal": family}
            data.setdefault("editor" if role == "editor" else "author", []).append(name)
    data["type"] = TYPES.get(kind, kind)
    with suppress(KbError):
        return _with_arxiv(item_from_csl(data), fields)
    return item_from_csl(data | {"title": data.get("title") or "Untitled"})  # it may have notes


def _with_arxiv(item: Item, fields: Mapping[str, str]) -> Item:
    number = find_arxiv(fields.get("number", ""))
    arxiv = item.arxiv or number or find_arxiv(fields.get("extra", ""))
    return item._replace(arxiv=arxiv, issue="" if number else item.issue)
