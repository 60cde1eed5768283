"""When two descriptions are of one source, or of one idea."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from kb.model import Item, key
from kb.model.authors import surname
from kb.model.identifiers import find_arxiv, find_doi, url_key
from kb.model.titles import likeness, title_key

T = TypeVar("T")
CROWD = 50  # how many namesakes are looked at, so that a thousand "Editorial"s stay quick


class Identity(NamedTuple):
    """The parts of an item that tell it from others, in the forms in which they compare."""

    doi: str
    arxiv: str
    url: str  # only if it is no DOI's or arXiv id's address
    title: str
    year: str
    author: str
    is_card: bool
    volume: str = ""
    page: str = ""  # the first
    citekey: str = ""  # each program has its own, so two keys are no disagreement
    cited: bool = False  # whether a bibliography has described it


@lru_cache(maxsize=2**15)  # an import asks several times about each entry
def identity(item: Item) -> Identity:
    if item.is_card:  # many cards may cite one page
        return Identity("", "", "", title_key(item.title), "", "", is_card=True)
    doi, arxiv = find_doi(item.url), find_arxiv(item.url)
    return Identity(
        doi=key(find_doi(item.doi) or doi),
        arxiv=key(find_arxiv(f"arxiv:{item.arxiv}") or find_arxiv(item.doi) or arxiv),
        url="" if doi or arxiv else url_key(item.url),
        title=title_key(item.title),
        year=item.year,
        author=surname(item.authors[0]) if item.authors else "",
        is_card=False,
        volume=item.volume.lstrip("0") if item.volume.isdecimal() else "",
        page=item.pages.partition("-")[0] if item.volume else "",  # proofs all start at page 1
        citekey=key(item.citekey),
        cited=bool(item.entry_type),
    )


def clues(item: Item) -> list[str]:
    """Two items that are one share one of these, or their citation key."""
    own = identity(item)
    return list(filter(None, (own.doi, own.arxiv, own.url, own.title)))


def disagreements(one: Identity, other: Identity) -> set[str]:
    """The parts that both have and that differ."""
    pairs = zip(Identity._fields, one, other, strict=True)
    found = {name for name, a, b in pairs if a and b and a != b} - {"citekey"}
    if one.author and one.author == other.author:
        found.discard("url")  # one work is often at several addresses
    return found


def _is_same(part: str, one: Identity, other: Identity) -> bool:
    """Whether two things that share this part are one."""
    differing = disagreements(one, other)
    retitled = "title" in differing and not likeness(one.title, other.title)
    if part == "citekey":  # two people's smith2020 are often two papers
        return not retitled and not differing & {"doi", "arxiv", "author"}
    # Chapters may carry their book's DOI, and talks their conference's address.
    if retitled and one.cited and other.cited and (part == "url" or differing & {"author", "page"}):
        return False
    if part == "url":
        return not differing & {"doi", "arxiv"}
    return part != "title" or not differing


class Finder(Generic[T]):
    """Values, found by the identity of the items that they stand for."""

    def __init__(self) -> None:
        self._identities: dict[T, Identity] = {}
        self._under: dict[object, dict[T, None]] = defaultdict(dict)

    def add(self, item: Item, value: T) -> None:
        """Let `value` stand for `item`, in place of what it stood for before."""
        self.remove(value)
        self._identities[value] = identity(item)
        for _, name in _names(self._identities[value]):
            self._under[name][value] = None

    def remove(self, value: T) -> None:
        if value in self._identities:
            for _, name in _names(self._identities.pop(value)):
                del self._under[name][value]

    def find(self, item: Item, exactly: bool = False) -> T | None:
        """The surest match: one that is alike in every part, then by identifier, then by title."""
        own = identity(item)
        for part, name in islice(_names(own), 1 if exactly else None):
            for value in islice(self._under.get(name, ()), CROWD):
                if _is_same(part, own, self._identities[value]):
                    return value
        return None


def _names(own: Identity) -> Iterator[tuple[str, object]]:
    if any((own.doi, own.arxiv, own.url, own.title, own.citekey)):
        yield "all", own
    for part in ("doi", "arxiv", "url", "title", "citekey"):
        if value := getattr(own, part):
            yield part, (part, value, own.is_card)
