"""The one definition of the graph's edges. All of them come from what the user already wrote."""

from collections.abc import Iterator
from functools import cache

from kb.index.mentions import mentions
from kb.markup.links import links_in
from kb.methods.catalog import Method, methods
from kb.model import Edge, Item, author_name, key, method_key, tag_name
from kb.model.identity import clues


def edges_of(item: Item, imported: set[str]) -> Iterator[Edge]:
    """The edges that one file declares. `imported` is what its snippet takes from kb.methods."""
    start, text = key(item.id), f"{item.title}\n{item.body}"
    yield from _tagged(start, item.tags)
    for target in (*item.links, *(link.id for link in links_in(text))):
        if key(target) != start:
            yield Edge(start, "LINKS_TO", key(target))
    for method_id in mentions(text):
        yield Edge(start, "MENTIONS", method_key(method_id))
    if item.is_card:
        yield from (Edge(start, "FROM", key(target)) for target in item.sources)
        yield from (Edge(start, "REQUIRES", key(target)) for target in item.requires)
        for method in methods().values() if imported else ():
            if any(f"{method.package}.{name}" in imported for name in method.exports):
                yield Edge(start, "RUNS", method_key(method.id))
    else:
        for name in filter(None, map(author_name, item.authors)):
            yield Edge(start, "WRITTEN_BY", f"author:{name}")
        for clue in clues(item):
            for method_id in _described().get(clue, ()):
                yield Edge(method_key(method_id), "DESCRIBED_IN", start)


def method_edges(method: Method) -> Iterator[Edge]:
    return _tagged(method_key(method.id), method.tags)


def _tagged(start: str, tags: tuple[str, ...]) -> Iterator[Edge]:
    return (Edge(start, "TAGGED", f"tag:{name}") for name in map(tag_name, tags) if name)


@cache
def _described() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for method in methods().values():
        for work in method.described_in:
            for clue in clues(Item(type="paper", title=work.title, doi=work.doi, arxiv=work.arxiv)):
                found.setdefault(clue, []).append(method.id)
    return found
