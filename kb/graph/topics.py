"""The graph's communities, named by their key phrases."""

from collections import Counter, defaultdict
from typing import NamedTuple

from sknetwork.clustering import Louvain

from kb.graph.elements import node
from kb.graph.matrix import Matrix, weighted
from kb.index import Index
from kb.query.search import Found, everything, wholes
from kb.query.values import READING_STATES
from kb.search.key_phrases import key_phrases

NAME_PARTS = 3


class Topic(NamedTuple):
    """Sources and cards that are linked more with each other than with the rest."""

    name: str
    items: list[Found]


def topics(index: Index) -> list[Topic]:
    """Louvain communities of two items or more, largest first. The same on every run."""
    graph = weighted(index)
    if not graph.weights.nnz:
        return []
    communities = defaultdict(list)
    labels = Louvain(return_probs=False, return_aggregate=False).fit_predict(graph.weights)
    for row, label in enumerate(labels[: graph.items].tolist()):
        communities[label].append(row)
    groups = [rows for rows in communities.values() if len(rows) > 1]
    items = {item.key: item for item in wholes(index, everything(index))}
    keys = [[graph.keys[row] for row in rows] for rows in groups]
    found = []
    for rows, members, phrases in zip(
        groups, keys, key_phrases(index, keys, NAME_PARTS), strict=True
    ):
        parts = _own_names(index, graph, rows)
        said = " ".join(parts).casefold()
        parts += [phrase for phrase in phrases if phrase.casefold() not in said]
        name = ", ".join(parts[:NAME_PARTS]) or items[members[0]].title
        found.append(Topic(name, [items[key] for key in members]))
    return sorted(found, key=lambda topic: (-len(topic.items), topic.name))


def _own_names(index: Index, graph: Matrix, rows: list[int]) -> list[str]:
    """The tags, concepts and methods that set these items apart: common here, rare elsewhere."""
    counts = Counter(hub for hub in graph.weights[rows].indices.tolist() if hub >= graph.items)
    typical = {
        graph.keys[hub]: count**2 / len(rows) / graph.weights[hub].nnz
        for hub, count in counts.items()
        if count > max(1, len(rows) / 4)
    }
    best = sorted(typical, key=lambda key: (-typical[key], key))
    return [
        node(index, key).title.replace("_", " ")
        for key in best
        if typical[key] >= 0.25 and not key.startswith("author:") and key not in READING_STATES
    ]
