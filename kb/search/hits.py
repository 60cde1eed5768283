"""Answering a question with items, and the passage of each that answers it."""

from datetime import date
from typing import NamedTuple

from kb.index import Index
from kb.query.search import Found, by_keys
from kb.search import store
from kb.search.words import terms, words

Spans = list[tuple[int, int]]


class Hit(NamedTuple):
    """An item that a search found."""

    id: str
    title: str
    passage: str  # plain text; empty if the item has only a title
    page: int | None  # of the PDF that the passage is from
    spans: Spans  # where the matching words start and end in `passage`
    title_spans: Spans
    score: float  # higher is better, within one search
    item: Found


def search(index: Index, text: str, today: date, limit: int, prefix: bool = False) -> list[Hit]:
    store.update(index)
    asked = list(dict.fromkeys(terms(text)))
    if not asked:
        return []
    match = " OR ".join(f'"{term}"' for term in asked) + "*" * prefix
    best: dict[str, tuple[str, int | None, float]] = {}
    for key, passage, page, score in index.rows(
        "SELECT key, text, page, -rank FROM (SELECT rowid, rank FROM passage_terms(?)"
        " ORDER BY rank LIMIT ?) AS f JOIN passages p ON p.id = f.rowid JOIN items USING (n)"
        " ORDER BY rank",
        [match, 20 * limit],
    ):
        best.setdefault(key, (passage, page, score))

    def spans(text: str) -> Spans:
        return [(word.start, word.end) for word in words(text) if word.term in asked]

    hits = []
    for item in by_keys(index, list(best)[:limit]):
        passage, page, score = best[item.key]
        marks = spans(passage), spans(item.title)
        hits.append(Hit(item.id, item.title, passage, page, *marks, score, item))
    return hits
