"""kb graph"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb_cli.arguments import Expression, Format, ItemId, completer
from kb_cli.context import reading
from kb_cli.render import listing
from kb_cli.terminal import counted, remark, say

if TYPE_CHECKING:
    from kb.api import KnowledgeBase

app = typer.Typer(
    help="Ask the graph: neighbours, paths, plans, topics, a map.", rich_markup_mode=None
)


@app.command()
def related(
    item_id: ItemId,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many to list.")] = 10,
    form: Format = "table",
) -> None:
    """List the nearest sources and cards, each with the reason.

    Example: kb graph related 427
    """
    with reading() as base:
        near = base.related(item_id, limit)
    _mention_backlog(base)
    listing.list_noted(
        [other.item for other in near],
        form,
        {"reason": [other.reason for other in near]},
        unseen={"score": [other.score for other in near]},
        nothing=f"Nothing is linked to {item_id}, or reads like it.",
    )


@app.command()
def path(
    start: Annotated[str, typer.Argument(metavar="A", autocompletion=completer("any"))],
    end: Annotated[str, typer.Argument(metavar="B", autocompletion=completer("any"))],
    form: Format = "table",
) -> None:
    """Show how two items connect.

    Example: kb graph path 427 graf-1999
    """
    with reading() as base:
        hops = base.path(start, end)
    _mention_backlog(base)
    records: list[dict[str, Any]] = [
        (listing.record(node.item) if node.item else {"type": node.kind, "tags": []})
        | {"id": name, "title": node.title, "link": link}
        for name, node, link in hops
    ]
    columns = {name: [row[name] for row in records] for name in ("link", "id", "type", "title")}
    nothing = f"Nothing connects {start} and {end}."
    listing.show(records, form, ("id", "type", "title", "link"), lambda: columns, nothing)


@app.command()
def plan(item_id: ItemId, form: Format = "table") -> None:
    """List what to learn first, and how well you remember each card.

    ID is a card, or a source or method whose cards you want to learn.

    Example: kb graph plan 427
    """
    with reading() as base:
        lessons = base.plan(item_id)
    listing.list_noted(
        [card for card, _ in lessons],
        form,
        {"remembered": ["new" if recall is None else f"{recall:.0%}" for _, recall in lessons]},
        unseen={"recall": [recall for _, recall in lessons]},
        nothing=f"{item_id} has no cards.",
    )


@app.command()
def topics(form: Format = "table") -> None:
    """List the groups of items that belong together.

    Example: kb graph topics --format json
    """
    with reading(label="Finding topics") as base:
        groups = base.topics()
    _mention_backlog(base)
    records: list[dict[str, Any]] = [
        {"id": str(number), "name": name, "size": len(items), "items": [item.id for item in items]}
        for number, (name, items) in enumerate(groups, 1)
    ]

    def columns() -> dict[str, list[str]]:
        return {
            "name": [str(topic["name"]) for topic in records],
            "size": [str(topic["size"]) for topic in records],
            "items": [_some(topic["items"]) for topic in records],
        }

    listing.show(
        records, form, ("id", "name", "size", "items"), columns, "No items are linked or alike yet."
    )


def _mention_backlog(base: "KnowledgeBase") -> None:
    if waiting := base.inferred_without():
        remark(
            f"Compared by words alone so far: {counted(waiting, 'passage')}. To finish: kb embed"
        )


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:12]) + (" …" if len(ids) > 12 else "")


@app.command()
def view(
    expression: Expression = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the map.")] = Path(
        "kb-map.html"
    ),
) -> None:
    """Draw the graph as one HTML file, to search and read in a browser.

    The file holds your notes and how well you remember each card.

    Example: kb graph view tag:survival_analysis
    """
    with reading(expression, "Drawing") as base:
        nodes = base.view(*expression or (), output=output)
    say(f"Wrote a map of {counted(nodes, 'node')} to {output.absolute()}")
