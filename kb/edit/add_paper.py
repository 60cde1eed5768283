"""Adding a source by its title, address, DOI or arXiv id."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kb.edit.draft import editing
from kb.edit.ids import new_id
from kb.errors import KbError, UsageError
from kb.formats import limits
from kb.index import Index
from kb.model import Item, tag_name
from kb.model.authors import OTHERS, split_author_field
from kb.model.identifiers import ARXIV_ID, URL, find_arxiv, find_doi
from kb.model.identity import has_more_authors, is_untitled


class Added(NamedTuple):
    id: str
    title: str
    new: bool  # False if the library had it
    failure: str = ""  # why the look-up gave nothing


def given_fields(authors: Sequence[str], year: str) -> dict[str, Any]:
    """What the user said of a source besides its title."""
    if year and not re.fullmatch("[0-9]{3,4}", year):
        raise UsageError(f'"{year}" is no year. Write it like 1999.')
    names = tuple(name for text in authors for name in split_author_field(text))
    people = {"authors": names, "et_al": any(map(OTHERS.search, authors))} if names else {}
    return people | ({"year": year} if year else {})


def add_paper(
    index: Index, text: str, tags: Sequence[str], offline: bool, given: Mapping[str, Any]
) -> Added:
    new, failure = _typed(" ".join(text.split()))._replace(**given), ""
    if wanted := bool(new.doi or new.arxiv) and not offline:
        with editing(index) as draft:
            known = draft.find(new)
        wanted = not known or is_untitled(known) or known.et_al
    if wanted:
        from kb.edit.lookup import look_up

        try:  # outside the lock, so that a slow service holds up no other command
            found = look_up(new)
            new = found._replace(**{} if found.authors and found.year else given)
        except KbError as error:
            failure = str(error)
    with editing(index) as draft:
        if not (known := draft.find(new)):
            added = draft.add(
                new._replace(id=new_id(new, draft.used), tags=(*dict.fromkeys(tags),))
            )
            return Added(added.id, added.title, True, failure)
        # What the library has stays, and the rest is filled in.
        title = new.title if is_untitled(known) and not is_untitled(new) else known.title
        own = known._replace(title=title, body=known.body.strip() and known.body)
        filled = Item._make(ours or theirs for ours, theirs in zip(own, new, strict=True))
        if known.authors and not (known.et_al and has_more_authors(new, known)):
            filled = filled._replace(et_al=known.et_al)
        else:
            filled = filled._replace(authors=new.authors, et_al=new.et_al)
        present = set(map(tag_name, known.tags))
        more = (tag for tag in dict.fromkeys(tags) if tag_name(tag) not in present)
        draft.update(filled._replace(tags=(*known.tags, *more), body=filled.body or known.body))
        return Added(known.id, filled.title, False, failure)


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
