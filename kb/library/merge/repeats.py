"""Entries of one file that are about the same thing."""

from kb.model import Entry, Item
from kb.model.identity import Finder, identity
from kb.model.titles import title_key


def fold(entries: list[Entry]) -> list[Entry]:
    """One entry for each source or idea. The first mention leads, and the others add to it."""
    while len(folded := _fold_once(entries)) < len(entries):
        entries = folded  # a later line may have tied two earlier ones together
    return folded


def _fold_once(entries: list[Entry]) -> list[Entry]:
    folded: list[Entry] = []
    finder: Finder[int] = Finder()
    for line, item in entries:
        place = None if item.id else finder.find(item)
        if place is None:
            place = len(folded)
            folded.append(Entry(line, item))
        else:
            first = folded[place]
            folded[place] = first._replace(item=_joined(first.item, item))
        if not item.id:
            finder.add(folded[place].item, place)
    return folded


def _joined(first: Item, second: Item) -> Item:
    """What the second says differently is kept as a note."""
    one, other = identity(first), identity(second)
    asides = [
        second.title if title_key(first.title) != title_key(second.title) else "",
        second.url
        if first.url and first.url != second.url and (other.url or first.is_card)
        else "",
        "Authors: " + "; ".join(second.authors) if _differ(one.author, other.author) else "",
        f"Year: {second.year}" if _differ(first.year, second.year) else "",
        f"DOI: {second.doi or second.url}" if _differ(one.doi, other.doi) else "",
        f"Other citation key: {second.citekey}" if _differ(one.citekey, other.citekey) else "",
    ]
    notes = "".join(f"- {aside}\n" for aside in asides if aside)
    joined = Item._make(a or b for a, b in zip(first, second, strict=True))
    return joined._replace(
        authors=max(first.authors, second.authors, key=len)
        if one.author == other.author
        else joined.authors,
        tags=tuple(dict.fromkeys(first.tags + second.tags)),
        body=first.body + notes + (second.body if second.body != first.body else ""),
    )


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)
