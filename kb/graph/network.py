"""The graph in NetworkX."""

import networkx as nx

from kb.graph.elements import Elements, node_names


def to_networkx(graph: Elements) -> nx.MultiDiGraph:
    """Nodes carry `kind` and `title`, and items their other fields. Edges are keyed by relation."""
    names = node_names(graph.nodes)
    network = nx.MultiDiGraph()
    network.add_nodes_from(
        (names[key], {"kind": kind, "title": title} | (item._asdict() if item else {}))
        for key, kind, title, item, _ in graph.nodes.values()
    )
    for edge in graph.edges:
        why = graph.likeness[edge]._asdict() if edge in graph.likeness else {}
        ends = names[edge.start], names[edge.end]
        network.add_edge(*ends, key=edge.relation, relation=edge.relation, **why)
    return network
