"""Adding a source by its title, address, DOI or arXiv id."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from kb.errors import KbError, UsageError
from kb.formats import limits
from kb.library.holdings import Holdings
from kb.library.merge.fields import NOTHING, merge_fields
from kb.library.merge.shelf import Shelf
from kb.model import Item
from kb.model.identifiers import ARXIV_ID, URL, find_arxiv, find_doi


class Added(NamedTuple):
    id: str
    title: str
    new: bool  # False if the library had it
    failure: str = ""  # why the look-up gave nothing


def add_paper(
    locked: Callable[[], AbstractContextManager[Holdings]],
    text: str,
    tags: Sequence[str],
    offline: bool,
) -> Added:
    said, failure = _typed(" ".join(text.split())), ""
    if wanted := bool(said.doi or said.arxiv) and not offline:
        with locked() as holdings:
            held = Shelf(holdings, dry_run=True).find(said)
        wanted = not held or _untitled(held)
    if wanted:
        from kb.library.lookup import look_up

        try:  # outside the lock, so that a slow service holds up no other command
            said = look_up(said)
        except KbError as error:
            failure = str(error)
    said = said._replace(tags=tuple(dict.fromkeys(tags)))
    with locked() as holdings:
        shelf = Shelf(holdings, dry_run=False)
        if not (held := shelf.find(said)):
            created = shelf.create(said)
            shelf.flush()
            return Added(created.id, created.title, True, failure)
        bare = held._replace(title="") if _untitled(held) and not _untitled(said) else held
        merged = merge_fields(bare, NOTHING, said)[0]
        merged = merged._replace(body=held.body if held.body.strip() else said.body or held.body)
        if merged != held:
            shelf.update(merged)
        return Added(merged.id, merged.title, False, failure)


def _typed(text: str) -> Item:
    """What the text alone says. An identifier stands for the title until that is known."""
    if not 0 < len(text) <= limits.ENTRY_LENGTH:
        raise UsageError(
            f"Give a title, a URL, a DOI or an arXiv id, of at most {limits.ENTRY_LENGTH:,} "
            "characters."
        )
    text = text.encode(errors="replace").decode()
    word = re.sub(r"(?i)^(doi|arxiv):? ", r"\1:", text).strip("<>")
    if " " in word:
        return Item(type="paper", title=text)
    bare = re.fullmatch(rf"(?i){ARXIV_ID}\.?", word)
    arxiv = bare[1] if bare else find_arxiv(word)
    doi = "" if arxiv else find_doi(word)
    url = word if URL.match(word) else ""
    return Item(type="paper", title=doi or arxiv or url or text, url=url, doi=doi, arxiv=arxiv)


def _untitled(item: Item) -> bool:
    return item.title in ("", item.doi, item.arxiv, item.url)
