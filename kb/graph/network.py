"""The graph in NetworkX."""

from collections import Counter, defaultdict

import networkx as nx

from kb.graph.elements import Elements, Node
from kb.graph.strength import strength


def node_names(nodes: dict[str, Node]) -> dict[str, str]:
    """What users call each node, by key: an item's id, `tag:name` or `author:name`."""
    return {
        key: node.item.id
        if node.item and (node.kind != "method" or node.item.id not in nodes)
        else key
        for key, node in nodes.items()
    }


def to_networkx(graph: Elements) -> nx.MultiDiGraph:
    """Nodes carry `kind` and `title`, and items their other fields. Edges are keyed by relation."""
    names = node_names(graph.nodes)
    network = nx.MultiDiGraph()
    network.add_nodes_from(
        (names[key], {"kind": kind, "title": title} | (item._asdict() if item else {}))
        for key, kind, title, item, _ in graph.nodes.values()
    )
    for start, relation, end in graph.edges:
        network.add_edge(names[start], names[end], key=relation, relation=relation)
    return network


def weighted(graph: Elements) -> nx.Graph:
    """The graph without direction, each edge with the `weight` of `strength`.

    Nodes are numbered in the order of `graph.nodes`: sets of text are walked in another order on
    every run, and sets of numbers are not.
    """
    numbers = {key: number for number, key in enumerate(graph.nodes)}
    degrees = Counter(key for start, _, end in graph.edges for key in (start, end))
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for start, _, end in graph.edges:
        pair = min(numbers[start], numbers[end]), max(numbers[start], numbers[end])
        weights[pair] += strength(start, end, degrees.__getitem__)
    network = nx.empty_graph(len(numbers))
    network.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    return network
