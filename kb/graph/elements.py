"""The nodes and edges of a library, as every back end receives them."""

from collections.abc import Iterable
from typing import NamedTuple

from kb.index import Index
from kb.index.concepts import all_concepts
from kb.index.graph import edges as all_edges
from kb.model import Edge, author_name
from kb.query.search import Found, everything, wholes


class Node(NamedTuple):
    """`key` is unique; edges name their ends by it."""

    key: str
    kind: str  # source, card, method, concept, tag or author
    title: str
    item: Found | None = None  # concepts, tags and authors have none
    aliases: tuple[str, ...] = ()  # a concept's other names


class Elements(NamedTuple):
    """A whole graph, in an order that depends on its content alone."""

    nodes: dict[str, Node]
    edges: list[Edge]


def node_of(item: Found) -> Node:
    kind = item.type if item.type in ("card", "method") else "source"
    return Node(item.key, kind, item.title, item)


def elements(index: Index) -> Elements:
    """Every node, and every edge whose ends both exist."""
    items = wholes(index, everything(index))
    nodes = {item.key: node_of(item) for item in items}
    for name, concept in all_concepts(index).items():
        nodes[name] = Node(name, "concept", concept.title, aliases=concept.aliases)
    names = sorted({name for item in items for name in item.authors})
    spellings = {f"author:{author_name(name)}": name for name in names}
    edges = all_edges(index)
    for end in sorted({edge.end for edge in edges if edge.relation == "WRITTEN_BY"}):
        nodes[end] = Node(end, "author", spellings[end])
    tags = {edge.end for edge in edges if edge.relation == "TAGGED"}
    edges += (above := broader(tags))
    for tag in sorted(tags.union(edge.end for edge in above)):
        nodes[tag] = Node(tag, "tag", tag.removeprefix("tag:"))
    return Elements(nodes, [edge for edge in edges if edge.end in nodes])


def broader(tags: Iterable[str]) -> list[Edge]:
    """The edges from each of these tags up to the top: a/b/c to a/b to a."""
    edges = set()
    for tag in tags:
        while above := tag.rpartition("/")[0]:
            edges.add(Edge(tag, "BROADER", above))
            tag = above
    return sorted(edges)


def part(graph: Elements, items: list[Found]) -> Elements:
    """These items, their tags, authors, methods and concepts, and the edges among all of them."""
    chosen = {item.key for item in items}
    keys = set(chosen)
    for start, _, end in graph.edges:
        for near, far in ((start, end), (end, start)):
            if near in chosen and graph.nodes[far].kind not in ("source", "card"):
                keys.add(far)
    nodes = {key: node for key, node in graph.nodes.items() if key in keys}
    return Elements(
        nodes, [edge for edge in graph.edges if edge.start in keys and edge.end in keys]
    )
