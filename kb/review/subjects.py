"""What today's cards are about."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from kb.index import Index, graph
from kb.index.concepts import all_concepts
from kb.model import term_text
from kb.query.search import Found, by_keys
from kb.query.syntax import parse
from kb.query.values import READING_STATES
from kb.review.queue import Day


class Subject(NamedTuple):
    """A tag, a concept or a source, and the queue that a review of it alone would have."""

    name: str
    query: str
    cards: list[Found]


def subjects(index: Index, waiting: list[Found], now: datetime, limit: int) -> list[Subject]:
    """Those with most cards waiting, then the rest. A card with no other goes by its source."""
    concepts = all_concepts(index)
    counts: Counter[tuple[str, str]] = Counter()
    for card in waiting:
        own = graph.ends(index, card.key, "TAGGED", "MENTIONS")
        ends = dict.fromkeys([*own, *graph.inherited_tags(index, card.key)])
        tags = (end[4:] for end in ends if end.startswith("tag:") and end not in READING_STATES)
        found = [(tag.replace("_", " "), term_text("tag", tag)) for tag in tags]
        named = (concepts[end] for end in ends if end in concepts)
        found += [(concept.title, term_text("concept", concept.id)) for concept in named]
        if not found:
            sources = by_keys(index, graph.ends(index, card.key, "FROM"))
            found = [(source.title, term_text("from", source.id)) for source in sources]
        counts.update(found)

    def subject(name: str, query: str) -> Subject:
        return Subject(name, query, Day(index, now).queue(parse(query)))

    chosen = [subject(*pair) for pair, _ in counts.most_common(limit)]
    chosen.sort(key=lambda each: -len(each.cards))
    if chosen:
        chosen.append(subject("Everything else", " ".join(f"-{each.query}" for each in chosen)))
    return [each for each in chosen if each.cards]
