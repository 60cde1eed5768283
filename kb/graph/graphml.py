"""The graph as GraphML, written a node at a time: a tree of it all would take gigabytes."""

import html
import io
import re
from collections.abc import Iterator

from kb.graph.elements import Elements, node_names
from kb.graph.export import FIELDS, node_records
from kb.index import Index
from kb.model.text import escaped

NODE_KEYS = ("label", "kind", *FIELDS[1:], "aliases")  # the label is what Gephi shows
EDGE_KEYS = ("relation", "score", "reason")
TYPES = {"year": "long", "idea": "boolean", "score": "double"}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_graphml(index: Index, graph: Elements) -> bytes:
    file = io.BytesIO()
    file.writelines(map(str.encode, _lines(index, graph)))
    return file.getvalue()


def _lines(index: Index, graph: Elements) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in (("node", NODE_KEYS), ("edge", EDGE_KEYS)):
        for key in keys:
            kind = TYPES.get(key, "string")
            yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for record in node_records(index, graph):
        name, record["label"] = record.pop("id"), record["title"]
        yield f'<node id="{_text(name)}">{"".join(map(_data, record, record.values()))}</node>\n'
    names = {key: _text(name) for key, name in node_names(graph.nodes).items()}
    for number, edge in enumerate(graph.edges):
        data = f'<data key="relation">{edge.relation}</data>'
        if likeness := graph.likeness.get(edge):
            data += _data("score", likeness.score) + _data("reason", likeness.reason)
        ends = f'source="{names[edge.start]}" target="{names[edge.end]}"'
        yield f'<edge id="e{number}" {ends}>{data}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(key: str, value: object) -> str:
    """GraphML has no lists."""
    if isinstance(value, list):
        value = "; ".join(value)
    if value is None or value == "":
        return ""
    return (
        f'<data key="{key}">{_text(value) if isinstance(value, str) else str(value).lower()}</data>'
    )


def _text(text: str) -> str:
    """XML has no way to write most control characters."""
    text = html.escape(text)
    return text if text.isprintable() else escaped(NOT_XML.sub("\ufffd", text), "&#{};")
