"""Pairs of items that are probably one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kb.index import Index, catalog
from kb.markup.cloze import blanked, numbers
from kb.markup.sections import has_answer, split_card
from kb.model import Item
from kb.model.identity import identity
from kb.model.titles import CROWD, in_series, likeness, stems, title_key
from kb.query.search import Found

NEAREST = 5  # of the items that share words with one, so many are compared with it
IDENTIFIERS = {"doi": "DOI", "arxiv": "arXiv id", "url": "address"}


class Duplicate(NamedTuple):
    """`keep` is the one that says more."""

    keep: Found
    other: Found
    reason: str


def duplicates(index: Index, items: Sequence[Found]) -> list[Duplicate]:
    """Among whole sources and cards. Siblings share a title on purpose."""
    groups = defaultdict(set)
    for name, group in catalog.groups(index):
        groups[name].add(group)
    works = [
        Item(
            i.id,
            i.type,
            i.title,
            authors=(*i.authors,),
            year=str(i.year or ""),
            url=i.url,
            doi=i.doi,
            arxiv=i.arxiv,
        )
        for i in items
    ]
    found = []
    for first, second in _candidates(works):
        pair = [items[first], items[second]]
        if pair[0].type != "card":
            pair.sort(key=lambda i: -len(i.authors) - len(i.title) - 20 * bool(i.doi or i.arxiv))
            reason = _as_sources(works[first], works[second])
        elif groups[pair[0].key].isdisjoint(groups[pair[1].key]):
            reason = _as_cards(index, pair)
        else:
            continue
        found += [Duplicate(pair[0], pair[1], reason)] if reason else []
    return found


def _candidates(works: Sequence[Item]) -> Iterator[tuple[int, int]]:
    """Each item with the earlier ones that share the most with it, so that this stays quick."""
    under: dict[object, list[int]] = defaultdict(list)
    for at, work in enumerate(works):
        own, words = identity(work), stems(work.title, loosely=work.is_card)
        starts = [word[:4] for word in words]
        clues = [*starts, *pairwise(starts), *[own.title] * 3]
        clues += [own.author, (own.author, own.year), *((own.author, s) for s in starts)] * bool(
            own.author
        )
        clues += [value for name in IDENTIFIERS if (value := getattr(own, name))] * 10
        lists = [under[work.is_card, clue] for clue in clues]
        near = Counter(other for others in lists if len(others) <= CROWD for other in others)
        yield from ((other, at) for other, _ in near.most_common(NEAREST))
        for others in lists:
            others += [at] if others[-1:] != [at] else []


def _as_sources(first: Item, second: Item) -> str:
    one, other = identity(first), identity(second)

    def differ(part: str) -> bool:
        return bool(getattr(one, part) and getattr(other, part)) and not same(part)

    def same(part: str) -> bool:
        return bool(getattr(one, part)) and getattr(one, part) == getattr(other, part)

    for part, noun in IDENTIFIERS.items():
        if same(part) and not (differ("author") and differ("title")):
            return f"the same {noun}"
    if differ("author") or in_series(first.title, second.title):
        return ""
    by_author = ", with the same first author" * same("author")
    if same("title") and (by_author or not (differ("doi") or differ("year"))):
        return f"the same title{by_author}"
    if differ("doi") or differ("arxiv"):
        return ""
    if likeness(first.title, second.title) and (by_author or not differ("year")):
        return f"nearly the same title{by_author}"
    shortened = by_author and not differ("year") and _abbreviates(first.title, second.title)
    return f"an abbreviated title{by_author}" if shortened else ""


def _abbreviates(*titles: str) -> bool:
    """Whether one has only words of the other, their beginnings or their initials."""
    short, long = sorted(map(stems, titles), key=lambda words: len("".join(words)))
    initials = "".join(word[0] for word in long)
    return all(
        any(full.startswith(word) for full in long) or (len(word) > 1 and word in initials)
        for word in short
    )


def _as_cards(index: Index, pair: list[Found]) -> str:
    """Also puts the card to keep first."""
    if likeness(pair[0].title, pair[1].title, loosely=True) < 0.45:
        return ""
    files = {card.key: index.library.read(str(card.path)) for card in pair}
    written = {name: has_answer(file) for name, file in files.items()}
    pair.sort(key=lambda card: (not written[card.key], card.idea, -card.reviews))
    keep, other = pair
    if other.idea and not keep.idea:
        return f"an idea beside its {'written ' * written[keep.key]}card"
    first, second = (_in_full(files[card.key]) or card.title for card in pair)
    if title_key(first) == title_key(second):
        return "the same title"
    return "nearly the same title" if likeness(first, second, loosely=True) > 0.9 else ""


def _in_full(card: Item) -> str:
    """A cloze card's title with what it hides, in which alone two cards may differ."""
    text = card.title or split_card(card.body).question
    return blanked(text) if numbers(text) else ""
