"""Prints method-table.md, from the catalog and the starter library. A test keeps the two alike."""

from pathlib import Path

import kb
from kb.methods.catalog import methods

HEAD = """# Every method

Run a method's worked example with `kb run method NAME`, and a card with `kb run card ID`. If it
needs an extra, [install that first](../README.md#extras). `python docs/method_table.py` prints this
page.

| method | source | cards that run it, or else name it | extra | checked against |
|---|---|---|---|---|"""

print(HEAD)
graph = kb.open(Path(__file__).resolve().parents[1]).graph()
for method in methods().values():
    users = [(card, edge) for card, _, edge in graph.in_edges(method.id, keys=True)]
    cards = [card for card, edge in users if edge == "RUNS"] or [
        card for card, _ in users if graph.nodes[card]["kind"] == "card"
    ]
    held = [end for _, end, edge in graph.out_edges(method.id, keys=True) if edge == "DESCRIBED_IN"]
    sources = [f"[{source}](../papers/{source}.md)" for source in held]
    cells = (
        f"`{method.id}`",
        ", ".join(sources) or "; ".join(work.title for work in method.described_in),
        ", ".join(f"[{card}](../cards/{card}.md)" for card in cards),
        method.extra,
        method.checked_against,
    )
    print("|", " | ".join(cells), "|")
