"""What the graph knows about one item."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.index import Index
from kb.index.mentions import mentions
from kb.markup.links import links_in
from kb.methods.catalog import Method, methods
from kb.model import key, plain_words
from kb.query.search import Found, by_keys
from kb.query.sql import phrase
from kb.query.values import READING_STATES

MOST_PASSAGES = 4
PASSAGE_LENGTH = 280

# Each relation as it reads from its start, and from its end.
VERBS = {
    "FROM": ("from", "source of"),
    "REQUIRES": ("requires", "required by"),
    "LINKS_TO": ("links to", "linked from"),
    "MENTIONS": ("mentions", "mentioned by"),
    "RUNS": ("runs", "run by"),
    "DESCRIBED_IN": ("described in", "describes"),
    "TAGGED": ("tagged", "tag of"),
    "WRITTEN_BY": ("written by", "author of"),
    "BROADER": ("part of", "includes"),
}


class Link(NamedTuple):
    """An edge, seen from one of its ends."""

    relation: str
    outgoing: bool
    key: str
    item: Found | None  # None if nothing has that id


class Passage(NamedTuple):
    """A paragraph or bullet of the user's notes."""

    item: Found
    text: str


def links(index: Index, item: Found) -> list[Link]:
    """The links to and from other items and methods."""
    rows = index.rows(
        "SELECT relation, 1, end FROM edges WHERE start = ?1"
        " AND relation NOT IN ('TAGGED', 'WRITTEN_BY')"
        " UNION ALL SELECT relation, 0, start FROM edges WHERE end = ?1 ORDER BY 2 DESC, 1, 3",
        [item.key],
    )
    others = {other.key: other for other in by_keys(index, [row[2] for row in rows])}
    return [Link(relation, bool(out), end, others.get(end)) for relation, out, end in rows]


def inherited_tags(index: Index, card: Found) -> list[str]:
    """The subject tags of a card's sources and methods, beyond its own."""
    ends = index.column(
        "SELECT theirs.end FROM edges ours JOIN items ON key = ours.end AND type != 'card'"
        " JOIN edges theirs ON theirs.start = key AND theirs.relation = 'TAGGED'"
        " WHERE ours.start = ?1 AND ours.relation IN ('FROM', 'MENTIONS', 'RUNS')"
        " EXCEPT SELECT end FROM edges WHERE start = ?1",
        [card.key],
    )
    return [end.removeprefix("tag:") for end in ends if end not in READING_STATES]


def linked_methods(index: Index, item: Found) -> list[Method]:
    sql = "SELECT DISTINCT end FROM edges WHERE start = ? AND relation IN ('MENTIONS', 'RUNS')"
    return [methods()[end.removeprefix("method:")] for end in index.column(sql, [item.key])]


def passages(index: Index, card: Found) -> list[Passage]:
    """Passages of the user's notes that name the card, its title or one of its methods.

    The card's own sources come first, then the works that describe its methods.
    """
    method_ids = {method.id for method in linked_methods(index, card)}
    found = []
    for item in by_keys(index, _places_to_look(index, card)):
        assert item.path
        for text in _paragraphs(index.library.read(item.path).body):
            if (at := _place(text, card, method_ids)) is not None:
                found.append(Passage(item, _around(text, at)))
                if len(found) == MOST_PASSAGES:
                    return found
    return found


def origin(index: Index, card: Found) -> list[Passage]:
    """The one passage that the card most likely came from, if the notes have one.

    It is the passage of the card's sources that shares most words with it, or else the first
    that names the card or its method.
    """
    sources = index.column(
        "SELECT end FROM edges WHERE start = ? AND relation = 'FROM'", [card.key]
    )
    own = index.library.read(str(card.path))
    words = _telling_words(f"{own.title} {own.body}")
    scored = [
        (len(words & _telling_words(text)), Passage(source, _around(text, 0, 3)))
        for source in by_keys(index, sources)
        for text in _paragraphs(index.library.read(str(source.path)).body)
    ]
    best = max(scored, key=lambda pair: pair[0], default=None)
    return [best[1]] if best else passages(index, card)[:1]


def _telling_words(text: str) -> set[str]:
    """Without those of an address, which often spells out the subject and explains nothing."""
    return {word for word in plain_words(re.sub(r"https?://\S+", " ", text)) if len(word) > 3}


def _places_to_look(index: Index, card: Found) -> list[str]:
    return index.column(
        """WITH
        used AS (SELECT end FROM edges WHERE start = ?1 AND relation IN ('MENTIONS', 'RUNS')),
        places (key, turn) AS (
            SELECT end, 0 FROM edges WHERE start = ?1 AND relation = 'FROM'
            UNION SELECT end, 1 FROM edges WHERE start IN used AND relation = 'DESCRIBED_IN'
            UNION SELECT start, 2 FROM edges WHERE end = ?1 AND relation = 'LINKS_TO'
            UNION SELECT key, 3 FROM words JOIN items ON n = words.rowid WHERE words MATCH ?2
            UNION SELECT start, 4 FROM edges WHERE end IN used AND relation = 'MENTIONS')
        SELECT key FROM places JOIN items USING (key) WHERE type NOT IN ('card', 'method')
        GROUP BY key ORDER BY min(turn), position LIMIT 20""",
        [card.key, "body: " + (phrase(card.title) or '""')],
    )


def _paragraphs(markdown: str) -> Iterator[str]:
    from kb.markup.parser import parser

    for token in parser("inline", "table", "math_block").parse(markdown):
        if token.type == "inline":
            yield " ".join(token.content.split())


def _place(text: str, card: Found, method_ids: set[str]) -> int | None:
    """Where a text speaks of the card, if it does."""
    places = [at for method_id, at in mentions(text).items() if method_id in method_ids]
    places += [link.start for link in links_in(text) if key(link.id) == card.key]
    if f" {' '.join(plain_words(card.title))} " in f" {' '.join(plain_words(text))} ":
        places.append(max(text.lower().find(card.title.lower()), 0))
    return min(places, default=None)


def _around(text: str, at: int, times: int = 1) -> str:
    """A long passage, from the sentence that holds `at` on, cut between words."""
    if len(text) <= times * PASSAGE_LENGTH:
        return text
    stop = text.rfind(". ", 0, at)
    start = stop + 2 if stop >= 0 else 0
    end = text.find(" ", max(start + times * PASSAGE_LENGTH, at + 40))
    return ("… " if start else "") + (text[start:] if end < 0 else f"{text[start:end]} …")
