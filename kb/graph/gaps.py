"""What is unfinished in a library."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kb.graph.strength import is_hub
from kb.index import Index, catalog, graph
from kb.markup.sections import has_answer
from kb.query.search import Found, wholes
from kb.query.values import READING_STATES

KINDS = ("no card", "no answer", "unwritten idea", "no tag")
MOST_SUGGESTED = 3


class Gap(NamedTuple):
    """One thing that an item lacks."""

    item: Found
    kind: str
    suggested_tags: tuple[str, ...] = ()


def gaps(index: Index, items: list[Found]) -> list[Gap]:
    """The gaps of these items, in the order of KINDS."""
    items = [item for item in wholes(index, items) if item.type != "method"]
    found = [*_unfinished(index, items), *_untagged(index, items)]
    return sorted(found, key=lambda gap: KINDS.index(gap.kind))


def _unfinished(index: Index, items: list[Found]) -> Iterator[Gap]:
    carded = set(graph.with_cards(index))
    bodies = catalog.plain_cards(index)  # a cloze card and a drill hold their own answers
    for item in items:
        if item.type != "card":
            if item.key not in carded:
                yield Gap(item, "no card")
        elif item.idea:
            yield Gap(item, "unwritten idea")
        elif item.key in bodies and not has_answer(index.library.read(str(item.path))):
            yield Gap(item, "no answer")


def _untagged(index: Index, items: list[Found]) -> Iterator[Gap]:
    if not (untagged := [item for item in items if not item.tags]):
        return
    tags: dict[str, list[str]] = defaultdict(list)
    neighbours: dict[str, set[str]] = defaultdict(set)
    for start, relation, end in graph.edges(index):
        if relation != "TAGGED":
            neighbours[start].add(end)
            neighbours[end].add(start)
        elif end not in READING_STATES:
            tags[start].append(end.removeprefix("tag:"))

    @cache
    def votes(key: str) -> dict[str, float]:
        """A vote for each of its own tags; a method or author adds its items' tags by share."""
        around = Counter(tag for other in neighbours[key] if is_hub(key) for tag in tags[other])
        shares = {tag: count / len(neighbours[key]) for tag, count in around.items()}
        return shares | dict.fromkeys(tags[key], 1.0)

    for item in untagged:
        tally: dict[str, float] = defaultdict(float)
        for neighbour in sorted(neighbours[item.key]):
            for tag, vote in votes(neighbour).items():
                tally[tag] += vote
        best = sorted((tag for tag in tally if tally[tag] >= 0.3), key=lambda t: (-tally[t], t))
        yield Gap(item, "no tag", tuple(best[:MOST_SUGGESTED]))
