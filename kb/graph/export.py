"""The graph as plain data for other programs: JSON and GraphML.

An export is for sharing. It holds what the library says of each work and card, and leaves out what
is personal: review state, notes, and the names of files.
"""

import io
import json
import re
from typing import Any

from kb.graph.elements import Elements, Node
from kb.library.folder import Library
from kb.markup.sections import split_card

SOURCE = ("authors", "year", "url", "doi", "arxiv")
CARD = ("idea", "question", "answer", "code")
FIELDS = ("id", "type", "title", "tags", *SOURCE, *CARD)
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def web_address(url: str) -> str:
    """The address if it is one on the web; nothing for a local file or a script."""
    url = re.sub(r"(?i)^(?=www\.)", "https://", url.strip())
    return url if re.match(r"(?i)https?://[^/]", url) else ""


def shared_fields(library: Library, node: Node) -> dict[str, Any]:
    """What every format says of a node."""
    item = node.item
    if item is None:
        aliases = {"aliases": list(node.aliases)} if node.aliases else {}
        return {"id": node.key, "type": node.kind, "title": node.title, **aliases}
    fields: dict[str, Any] = {name: getattr(item, name) for name in ("id", "type", "title", "tags")}
    if node.kind == "source":
        fields |= {name: getattr(item, name) for name in SOURCE} | {"url": web_address(item.url)}
    elif node.kind == "card" and item.path:
        card = split_card(library.read(item.path).body)
        code = card.snippet.code if card.snippet else ""
        fields |= zip(CARD, (item.idea, card.question, card.answer, code), strict=True)
    return fields


def node_link(library: Library, graph: Elements) -> dict[str, Any]:
    """Nodes and edges in the layout that NetworkX and D3 call node-link."""
    from kb.graph.network import node_names

    names = node_names(graph.nodes)
    nodes = [
        shared_fields(library, node) | {"id": names[key], "kind": node.kind}
        for key, node in graph.nodes.items()
    ]
    edges = [
        {"source": names[edge.start], "target": names[edge.end], "relation": edge.relation}
        | (graph.likeness[edge]._asdict() if edge in graph.likeness else {})
        for edge in graph.edges
    ]
    return {"directed": True, "multigraph": True, "nodes": nodes, "edges": edges}


def to_json(library: Library, graph: Elements) -> str:
    return json.dumps(node_link(library, graph), ensure_ascii=False, indent=1) + "\n"


def to_graphml(library: Library, graph: Elements) -> str:
    """Nodes also have a `label`, which is what Gephi shows."""
    import networkx as nx

    data, network = node_link(library, graph), nx.MultiDiGraph()
    for node in data["nodes"]:
        fields = {name: _xml(value) for name, value in node.items() if value not in (None, "", [])}
        network.add_node(fields.pop("id"), label=_xml(node["title"]), **fields)
    for number, edge in enumerate(data["edges"]):
        # The key becomes the edge's id, which GraphML wants unique in the whole file.
        ends = _xml(edge["source"]), _xml(edge["target"])
        network.add_edge(*ends, key=f"e{number}", relation=edge["relation"])
    file = io.BytesIO()
    nx.write_graphml_xml(network, file, named_key_ids=True)
    return file.getvalue().decode()


def _xml(value: Any) -> Any:
    """GraphML has no lists, and XML no way to write most control characters."""
    if isinstance(value, list):
        value = "; ".join(value)
    return NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value
