"""What the graph knows about one item."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.index import Index, graph
from kb.index.concepts import all_concepts
from kb.index.edges import Subjects
from kb.markup.links import links_in
from kb.methods.catalog import Method, methods
from kb.model import Item, key, plain_words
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
    "CITES": ("cites", "cited by"),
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
    item: Found | None  # None for a concept, and if nothing has that id
    title: str  # empty if nothing has that id

    @property
    def verb(self) -> str:
        return VERBS[self.relation][not self.outgoing]


class Page(NamedTuple):
    """All that there is to read of one item or method."""

    item: Found
    written: Item  # every field of its header, and its `body`
    text: str  # the whole file
    links: list[Link]
    inherited_tags: list[str]  # the subjects of a card's sources and methods


class Passage(NamedTuple):
    """A paragraph or bullet of the user's notes."""

    item: Found
    text: str


def page(index: Index, item: Found) -> Page:
    from kb.library.document import Document  # YAML is slow to import

    edges = sorted(graph.edges_at(index, item.key, broken=True), key=lambda e: (-e[2], e[1], e[0]))
    others = {other.key: other for other in by_keys(index, [end for end, _, _ in edges])}
    titles = {name: other.title for name, other in (all_concepts(index) | others).items()}
    links = [
        Link(relation, bool(outgoing), end, others.get(end), titles.get(end, ""))
        for end, relation, outgoing in edges
        if relation not in ("TAGGED", "WRITTEN_BY")
    ]
    if item.path is None:
        return Page(item, Item(body=methods()[item.id].summary), "", links, [])
    text = index.library.text(item.path)
    tags = graph.inherited_tags(index, item.key) if item.type == "card" else []
    subjects = [tag.removeprefix("tag:") for tag in tags if tag not in READING_STATES]
    return Page(item, Document(text, item.path).item, text, links, subjects)


def linked_methods(index: Index, item: Found) -> list[Method]:
    used = graph.ends(index, item.key, "MENTIONS", "RUNS")
    return [methods()[end.removeprefix("method:")] for end in used if end.startswith("method:")]


def passages(index: Index, card: Found) -> list[Passage]:
    """Passages of the user's notes that name the card, its title or one of its methods.

    The card's own sources come first, then the works that describe its methods.
    """
    subjects = Subjects(linked_methods(index, card))
    found = []
    for item in by_keys(index, graph.sources_about(index, card.key, phrase(card.title))):
        assert item.path
        for text in _paragraphs(index.library.read(item.path).body):
            if (at := _place(text, card, subjects)) is not None:
                found.append(Passage(item, _around(text, at)))
                if len(found) == MOST_PASSAGES:
                    return found
    return found


def origin(index: Index, card: Found) -> list[Passage]:
    """The one passage that the card most likely came from, if the notes have one.

    It is the passage of the card's sources that shares most words with it, or else the first
    that names the card or its method.
    """
    own = index.library.read(str(card.path))
    words = _telling_words(f"{own.title} {own.body}")
    scored = [
        (len(words & _telling_words(text)), Passage(source, _around(text, 0, 3)))
        for source in by_keys(index, graph.ends(index, card.key, "FROM"))
        for text in _paragraphs(index.library.read(str(source.path)).body)
    ]
    best = max(scored, key=lambda pair: pair[0], default=None)
    return [best[1]] if best else passages(index, card)[:1]


def _telling_words(text: str) -> set[str]:
    """Without those of an address, which often spells out the subject and explains nothing."""
    return {word for word in plain_words(re.sub(r"https?://\S+", " ", text)) if len(word) > 3}


def _paragraphs(markdown: str) -> Iterator[str]:
    from kb.markup.parser import parser

    for token in parser("inline", "table", "math_block").parse(markdown):
        if token.type == "inline":
            yield " ".join(token.content.split())


def _place(text: str, card: Found, subjects: Subjects) -> int | None:
    """Where a text speaks of the card, if it does."""
    places = list(subjects.mentioned_in(text).values())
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
