"""The items nearest to one item, by personalised PageRank.

A walker starts at the item, follows edges in proportion to their strength, and at each step starts
again with probability RESTART. An item's score is the share of time that the walker spends there.

NetworkX's `pagerank` needs the whole graph in memory, which takes seconds in a large library. Here
the walker's probability is pushed outwards from the start, and a node is read from the index only
when enough has gathered there (the push method of Andersen, Chung and Lang).
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from kb.graph.elements import broader
from kb.graph.neighbours import VERBS
from kb.graph.strength import is_hub, strength
from kb.index import Index
from kb.index.catalog import tags
from kb.index.concepts import all_concepts
from kb.index.graph import degree, edges_at
from kb.model import author_name
from kb.query.search import Found, by_keys

RESTART = 0.3
# Less than this for each of a node's edges is not pushed on. It bounds both the work and the error.
NEGLIGIBLE = 2e-5


class Related(NamedTuple):
    """An item near the one asked about."""

    item: Found
    score: float
    reason: str


class Surroundings:
    """The graph of `kb.graph.elements`, read from the index one node at a time."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.tag_edges: dict[str, list[tuple[str, str, bool]]] = defaultdict(list)
        for start, relation, end in broader(f"tag:{name}" for name in tags(index)):
            self.tag_edges[start].append((end, relation, True))
            self.tag_edges[end].append((start, relation, False))
        self.edges, self.degree = cache(self._edges), cache(self._degree)
        self.shares = cache(self._shares)

    def _edges(self, key: str) -> list[tuple[str, str, bool]]:
        return edges_at(self.index, key) + self.tag_edges.get(key, [])

    def _degree(self, key: str) -> int:
        if not is_hub(key):
            return len(self.edges(key))
        return degree(self.index, key) + len(self.tag_edges.get(key, ()))

    def _shares(self, key: str) -> dict[str, float]:
        """The chance of stepping to each neighbour."""
        weights: dict[str, float] = defaultdict(float)
        for other, _, _ in self.edges(key):
            weights[other] += strength(key, other, self.degree)
        total = sum(weights.values())
        return {other: weight / total for other, weight in weights.items()}


def page_rank(graph: Surroundings, start: str) -> dict[str, float]:
    """The score of each node that the walker reaches."""
    scores: dict[str, float] = defaultdict(float)
    waiting: dict[str, float] = defaultdict(float, {start: 1.0})
    # The start's own tags are followed however large they are: they may be all that it has.
    turn = [start, *graph.shares(start)]
    while turn:
        for key in turn:
            mass = waiting.pop(key, 0.0)
            scores[key] += RESTART * mass
            for other, share in graph.shares(key).items():
                waiting[other] += (1 - RESTART) * mass * share
        turn = [
            key
            for key, mass in waiting.items()
            if mass >= 2 * NEGLIGIBLE and mass >= NEGLIGIBLE * graph.degree(key)
        ]
    for key, mass in waiting.items():
        scores[key] += RESTART * mass
    return scores


def related(index: Index, item: Found, limit: int) -> list[Related]:
    """The sources and cards with the highest scores."""
    graph = Surroundings(index)
    scores = page_rank(graph, item.key)
    others = (key for key in scores if key != item.key and not is_hub(key))
    nearest = sorted(others, key=lambda key: (-round(scores[key], 12), key))[:limit]
    return [
        Related(other, scores[other.key], _reason(graph, scores, item, other))
        for other in by_keys(index, nearest)
    ]


def _reason(graph: Surroundings, scores: dict[str, float], item: Found, other: Found) -> str:
    """A direct link; else the most telling thing that both have; else the way in."""
    links = sorted(
        (relation, out) for key, relation, out in graph.edges(other.key) if key == item.key
    )
    if links:
        relation, outgoing = min(links, key=lambda link: list(VERBS).index(link[0]))
        return f"{VERBS[relation][not outgoing]} {item.id}"
    shared = graph.shares(item.key).keys() & graph.shares(other.key).keys()
    via = max(
        sorted(shared or graph.shares(other.key)),
        key=lambda key: scores.get(key, 0) / graph.degree(key),
    )
    kind, _, name = via.partition(":") if is_hub(via) else ("item", "", via)
    if kind in ("item", "method"):
        (found,) = by_keys(graph.index, [via])
        name = found.title if kind == "method" else found.id
    elif kind == "concept":
        name = all_concepts(graph.index)[via].title
    elif kind == "author":
        name = next(author for author in other.authors if author_name(author) == name)
    if not shared:
        return f"through {'the tag ' if kind == 'tag' else ''}{name}"
    verb = {"tag": "are tagged", "author": "are by", "method": "use", "concept": "mention"}
    return f"both {verb.get(kind, 'are linked with')} {name}"
