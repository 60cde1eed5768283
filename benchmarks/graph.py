"""The graph's commands as the library grows, then SPARQL and GraphML. Usage: graph.py [ITEMS…]

The peers are kb's own graph in rdflib's memory store, and written by NetworkX.
"""

import sys
import tempfile
from pathlib import Path

from libraries import QUERIED_TAG, TAGS, write_library
from timing import Job, head, isolate, once, row, side_by_side

SPARQL = f"SELECT ?title {{ ?item dcterms:subject tag:{TAGS[50]} ; dcterms:title ?title }}"
RDFLIB = f"import kb; print(len(kb.open().rdf().query({SPARQL!r})))"
NETWORKX = """
import json, sys, kb, networkx
data = json.loads(kb.open().export("json"))
for node in data["nodes"]:
    node.update({k: "; ".join(v or ()) for k, v in node.items() if v is None or type(v) is list})
networkx.write_graphml_xml(networkx.node_link_graph(data, edges="edges"), sys.stdout.buffer)
"""


def measure(library: Path, size: int) -> None:
    write_library(library, cards=size * 9 // 10, papers=size // 10, seed=size)
    inside, card = ["env", f"--chdir={library}"], library / "cards" / "50.md"

    def kb(*words: str) -> Job:
        return Job([*inside, "kb", *words])

    def edit() -> None:
        card.write_text(f"{card.read_text()}more\n")

    query, related = kb("query", f"tag:{QUERIED_TAG}"), kb("graph", "related", "50")
    once(query)
    head(f"{size:,} items", "kb", "beside", "its time", "ratio")
    row("the first `related`", once(related), "", "", "")
    for words in ("graph topics", "graph path 50 p7", "gaps"):
        row(f"`{words}`", once(kb(*words.split())), "", "", "")
    row("the first `sparql`", once(kb("sparql", SPARQL)), "", "", "")
    for name, ours, other, theirs, runs in (
        ("`related`", related, "a tag query", query, 7),
        ("`sparql`", kb("sparql", SPARQL), "rdflib", Job([*inside, "python", "-c", RDFLIB]), 1),
        (
            "GraphML",
            kb("export", "graphml"),
            "NetworkX",
            Job([*inside, "python", "-c", NETWORKX]),
            1,
        ),
        ("`related` after an edit", related._replace(before=edit), "a tag query", query, 3),
    ):
        mine, peer = side_by_side(ours, theirs, runs=runs)
        row(name, mine, other, peer, f"{peer.seconds / mine.seconds:.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        for items in map(int, sys.argv[1:] or (10_000, 100_000)):
            measure(Path(folder) / str(items), items)
