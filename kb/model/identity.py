"""When two descriptions are of one source, or of one idea."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from kb.model import Item, key, plain_words
from kb.model.authors import surname
from kb.model.identifiers import ARXIV_ID, find_arxiv, find_doi, url_key
from kb.model.titles import in_series, likeness, stems, title_key

T = TypeVar("T")
CROWD = 50  # how many namesakes are looked at, so that a thousand "Editorial"s stay quick
IDENTIFIERS = ("doi", "arxiv", "url")
CHAPTERS = ("inbook", "incollection")
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
# What people and programs put where the title is not known: the address, or a link's label.
PLACEHOLDER = re.compile(
    rf"(?i)\W*+(?:(?:doi|arxiv)\W*+)?(?:(?:https?://|www\.|10\.\d{{4,9}}/|[\w.-]{{1,99}}\.\w+/)\S+"
    rf"|{ARXIV_ID}|pdf|paper|link|here|untitled|no title)?\W*"
)
LIKE_A_KEY = re.compile(r"[^\W\d]\S{0,99}\d\w*|[a-z]+[A-Z]\w+")  # roe2020, roeMossGrowth; not Moss
BOOK_DOI = re.compile(r"97[89][-\d]{9,13}[\dx]$")  # it ends in an ISBN
NICKNAME = 2  # words, at most


class Identity(NamedTuple):
    """The parts of an item that tell it from others, in the forms in which they compare."""

    doi: str = ""
    arxiv: str = ""
    url: str = ""  # only if it is no DOI's or arXiv id's address
    title: str = ""  # not a placeholder
    year: str = ""
    author: str = ""
    volume: str = ""
    issue: str = ""
    page: str = ""  # the first
    edition: str = ""
    chapter: str = ""
    form: str = ""  # a whole book, or a chapter of one
    # Those below are never a disagreement.
    is_card: bool = False
    citekey: str = ""  # each program has its own. For a note, the name of its file may be one
    keyed: bool = False  # whether the key is more than a file's name
    cited: bool = False  # whether a bibliography has described it
    noted: bool = False  # whether only a note has


COMPARED = Identity._fields[: Identity._fields.index("is_card")]


@lru_cache(maxsize=2**15)  # an import asks several times about each entry
def identity(item: Item) -> Identity:
    if item.is_card:  # many cards may cite one page
        return Identity(title=title_key(item.title), is_card=True)
    doi, arxiv = find_doi(item.url), find_arxiv(item.url)
    is_chapter = item.entry_type in CHAPTERS
    return Identity(
        doi=key(find_doi(item.doi) or doi),
        arxiv=key(find_arxiv(f"arxiv:{item.arxiv}") or find_arxiv(item.doi) or arxiv),
        url="" if doi or arxiv else url_key(item.url),
        title="" if is_untitled(item) else title_key(item.title),
        year="" if _may_be_a_preprint(item) else item.year,
        author=surname(item.authors[0]) if item.authors else "",
        volume=_number(item.volume) if item.volume.isdecimal() else "",
        issue=_number(item.issue) if item.volume else "",
        page=item.pages.partition("-")[0] if item.volume or is_chapter else "",  # proofs start at 1
        edition=_number(item.edition),
        chapter=_number(item.chapter) if is_chapter else "",
        form="chapter" if is_chapter else "book" * (item.type == "book"),
        citekey=key(item.citekey or _file_key(item)),
        keyed=bool(item.citekey),
        cited=bool(item.entry_type),
        noted=bool(item.aliases) and not item.entry_type,
    )


def is_untitled(item: Item) -> bool:
    """Whether a source is known by an identifier or a key, and its title only stands in."""
    citekey = item.citekey or _file_key(item)
    if item.is_card or not (item.doi or item.arxiv or item.url or citekey):
        return False
    return item.title == citekey or bool(PLACEHOLDER.fullmatch(item.title))


def _file_key(item: Item) -> str:
    """The name of a note's file, which is its first alias, if that could be a citation key."""
    return next(filter(LIKE_A_KEY.fullmatch, item.aliases[:1]), "")


def _number(text: str) -> str:
    """`2`, for `2nd ed.` and `Second`."""
    words = plain_words(text) if text else []
    words = [str(ORDINALS.index(word) + 1) if word in ORDINALS else word for word in words]
    found = re.search(r"[1-9]\d*|0\b", " ".join(words))
    return found[0] if found else ""


def _may_be_a_preprint(item: Item) -> bool:
    """Until a bibliography confirms it, a PDF's year does not set it apart from its paper."""
    return bool(item.pdf and item.authors and not item.entry_type) and item.title.count(" ") > 2


def clues(item: Item) -> list[str]:
    """Two items that are one share one of these, or their citation key."""
    own = identity(item)
    return list(filter(None, (own.doi, own.arxiv, own.url, own.title)))


def shared(one: Identity, other: Identity) -> set[str]:
    """The identifiers that both have."""
    return {name for name in IDENTIFIERS if "" != getattr(one, name) == getattr(other, name)}


def disagreements(one: Identity, other: Identity) -> set[str]:
    """The parts that both have and that differ."""
    pairs = zip(COMPARED, one, other, strict=False)
    found = {name for name, a, b in pairs if a and b and a != b}
    if (one.author and one.author == other.author) or _is_cut(one.url, other.url):
        found.discard("url")  # one work is often at several addresses
    if _is_cut(one.doi, other.doi):
        found.discard("doi")
    return found


def has_more_authors(one: Item, other: Item) -> bool:
    """Whether it names more of the same work's authors."""
    agreeing = "author" not in disagreements(identity(one), identity(other))
    return agreeing and len(one.authors) > len(other.authors)


def _is_cut(one: str, other: str) -> bool:
    """Whether one is the other without its parameters, or was cut off at a bracket."""
    short, long = sorted((one, other), key=len)
    return long.startswith(short) and long[len(short) :].startswith((*"?&#[<",))


def _is_same(one: Identity, other: Identity) -> bool:
    differing, common = disagreements(one, other), shared(one, other)
    in_a_book = "chapter" in (one.form, other.form)
    # Editions, volumes and chapters may all carry one title, address or DOI.
    if differing & {"edition", "chapter"} or (in_a_book and "page" in differing):
        return False
    if one.form == other.form == "book" and "volume" in differing:
        return False
    if common & {"doi", "arxiv"}:
        return _is_one_title(one, other, differing, common)
    if differing & {"doi", "arxiv"}:
        return False
    is_one_key = one.citekey and one.citekey == other.citekey and (one.keyed or other.keyed)
    if is_one_key and _is_one_keys_work(one, other, differing):
        return True
    if common:  # a site's address stays when a book has a new edition
        reissued = "year" in differing and "book" in (one.form, other.form)
        return not reissued and _is_one_title(one, other, differing, common)
    return bool(one.title) and one.title == other.title and not differing


def _is_one_keys_work(one: Identity, other: Identity, differing: set[str]) -> bool:
    """Two bibliographies' smith2020 are often two papers. A note's heading is its writer's own."""
    retitled = "title" in differing and not likeness(one.title, other.title)
    if one.cited and other.cited:
        return not retitled and not differing & {"author", "volume", "issue", "page"}
    return not (retitled and "author" in differing)


def _is_one_title(one: Identity, other: Identity, differing: set[str], common: set[str]) -> bool:
    """Whether the titles at one address or identifier name one work."""
    year = one.year or other.year
    titles = one.title.replace(year, ""), other.title.replace(year, "")
    if "title" not in differing or likeness(*titles):
        return True
    if differing & {"author", "page", "form"} or in_series(*titles):
        return False
    # People shorten a title, and call a paper by the name of its method.
    (short, words), (long, more) = sorted(
        zip((one, other), map(stems, titles), strict=True), key=lambda side: len(side[1])
    )
    if not short.cited and (set(words) <= set(more) or (long.cited and len(words) <= NICKNAME)):
        return True
    if common == {"url"} or one.form or other.form or BOOK_DOI.search(one.doi):
        return False  # a site has many pages, and a book many chapters
    # A paper's title may be translated, or change with its version. A note's is its writer's own.
    same_author = bool(one.author and other.author)
    by_doi = "doi" in common and not (one.cited and other.cited)
    return same_author or by_doi or one.noted or other.noted


class Finder(Generic[T]):
    """Values, found by the identity of the items that they stand for."""

    def __init__(self) -> None:
        self._identities: dict[T, Identity] = {}
        self._under: dict[object, dict[T, None]] = defaultdict(dict)

    def add(self, item: Item, value: T) -> None:
        """Let `value` stand for `item`, in place of what it stood for before."""
        self.remove(value)
        self._identities[value] = identity(item)
        for name in _names(self._identities[value]):
            self._under[name][value] = None

    def remove(self, value: T) -> None:
        if value in self._identities:
            for name in _names(self._identities.pop(value)):
                del self._under[name][value]

    def find(self, item: Item, exactly: bool = False) -> T | None:
        """The surest match: one that is alike in every part, then by identifier, then by title."""
        own = identity(item)
        for name in islice(_names(own), 1 if exactly else None):
            for value in islice(self._under.get(name, ()), CROWD):
                if _is_same(own, self._identities[value]):
                    return value
        return None


def _names(own: Identity) -> Iterator[object]:
    """Where to look for a match, surest first."""
    parts = [(part, getattr(own, part)) for part in (*IDENTIFIERS, "title", "citekey")]
    if parts := [part for part in parts if part[1]]:
        yield own
    yield from ((*part, own.title) for part in parts if part[0] in IDENTIFIERS)
    yield from ((*part, own.is_card) for part in parts)
