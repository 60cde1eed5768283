"""Finding the library's sources in a reference list, without parsing the references.

Both are reduced to letters and digits, since a PDF's spaces, hyphens and accents cannot be relied
on. A title or a DOI begins and ends at punctuation. So the list is cut there, and each run of
clauses is looked up: the time goes by the length of the list, however many sources there are.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from kb.model import STROKED, Item
from kb.model.identity import identity

BREAK = re.compile(r"((?:[^\w \n'-]|_| - |\n|(?<=\d)(?= |v\d))[\W_]*)")
OPENING = 6  # letters, which most clauses share with no title
MOST_CLAUSES = 16  # in one title
LONG = 40  # letters: a title so long is no part of another, nor a journal's name
NEAR = 300  # letters before a title, among which its first author is named


class Work(NamedTuple):
    """A source, as the index has it."""

    key: str
    title: str
    authors: str  # one to a line
    doi: str
    arxiv: str
    url: str


def folded(text: str) -> str:
    """Without case and accents."""
    bare = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return re.sub("[\u0300-\u036f]", "", bare).translate(STROKED)


def reduced(text: str) -> str:
    return re.sub(r"[\W_]+", "", folded(text))


class Sought:
    def __init__(self, works: Iterable[Work]) -> None:
        # By name: a source's key, and for a title its first author.
        self._named: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
        for key, title, authors, doi, arxiv, url in works:
            first = tuple(authors.splitlines()[:1])
            own = identity(Item(type="paper", authors=first, doi=doi, arxiv=arxiv, url=url))
            self._named[reduced(title)].append((key, own.author))
            for name in (own.doi, own.arxiv):
                self._named[reduced(name)].append((key, None))
        self._openings = {name[:OPENING] for name in self._named if len(name) >= OPENING}

    def cited_in(self, references: str) -> set[str]:
        parts = BREAK.split(folded(references))
        clauses = [part.replace(" ", "").replace("-", "").replace("'", "") for part in parts[::2]]
        text, starts = "".join(clauses), [0, *accumulate(map(len, clauses))]
        breaks = [".", *parts[1::2], "."]  # the one before each start
        found: set[str] = set()
        for first, start in enumerate(starts):
            if text[start : start + OPENING] in self._openings:
                for last, end in enumerate(starts[first + 1 : first + MOST_CLAUSES], first + 1):
                    if (name := text[start:end]) in self._named:
                        before, after = text[max(start - NEAR, 0) : start], text[end : end + 1]
                        found.update(self._meant(name, before, breaks[first], breaks[last], after))
        return found

    def _meant(
        self, name: str, before: str, opening: str, ending: str, after: str
    ) -> Iterator[str]:
        """A short title must stand alone: "Deep Learning" begins many, and names a book."""
        is_long, ends = len(name) >= LONG, bool(ending.strip(" \n:"))
        alone = ends and (bool(opening.strip(" \n:")) or before[-1:].isdigit())
        has_volume = after.isdigit() and ending[0] == "," and len(name) < LONG / 2  # a journal
        works = self._named[name]
        by_author = [key for key, author in works if author and author in before]
        for key, author in works:
            if author is None:
                is_meant = True
            elif by_author:
                is_meant = key in by_author and (alone or is_long)
            elif author:  # who may be spelled otherwise, or be a dash for "the same"
                is_meant = alone and is_long
            else:
                is_meant = is_long or (alone and not has_volume)
            if is_meant:
                yield key
