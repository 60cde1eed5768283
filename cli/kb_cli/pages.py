"""An item on the screen: its facts, its text, its links and its history."""

from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from kb.graph import neighbours
from kb.methods.catalog import methods
from kb.model import CITATION, Item
from kb.query.search import Found
from kb_cli.render import render, render_code
from kb_cli.table import print_table
from kb_cli.terminal import ACCENT, counted, printable

if TYPE_CHECKING:
    from kb.api import KnowledgeBase


def title(screen: Console, item: Found) -> None:
    name = "" if item.title == item.id else printable(item.title)
    screen.print(Text.assemble((printable(item.id), ACCENT), "  " * bool(name), (name, "bold")))


def heading(screen: Console, text: str) -> None:
    screen.print()
    screen.print(Text(printable(text), ACCENT))


def paragraph(screen: Console, markdown: str) -> None:
    if markdown.strip():
        screen.print()
        screen.print(render(markdown))


def show_item(screen: Console, base: "KnowledgeBase", item: Found) -> None:
    title(screen, item)
    facts = {name: str(value) for name, value in _facts(base, item).items() if value}
    indent = max(8, *(len(name) + 1 for name in facts))
    for name, value in facts.items():
        line = Text.assemble((name.ljust(indent), "dim"), printable(value))
        whole = " " not in value or not screen.is_terminal  # an address is there to be copied
        screen.print(line, soft_wrap=whole)
    if item.path is None:
        _show_method(screen, item)
    else:
        paragraph(screen, base.library.read(item.path).body)
    if links := neighbours.links(base.index, item):
        heading(screen, "Links")
        columns = {
            "link": [neighbours.VERBS[link.relation][not link.outgoing] for link in links],
            "id": [link.item.id if link.item else link.key for link in links],
            "title": [link.item.title if link.item else "(not in the library)" for link in links],
        }
        print_table(columns, header=False)
    if item.type == "card":
        _show_history(screen, base, item)


def _facts(base: "KnowledgeBase", item: Found) -> dict[str, object]:
    inherited = neighbours.inherited_tags(base.index, item) if item.type == "card" else []
    written = base.library.read(item.path) if item.path else Item()
    return {
        "type": "idea" if item.idea else item.type,
        "authors": "; ".join(item.authors) + " et al." * written.et_al,
        "editors": "; ".join(written.editors),
        "year": item.year or written.year,
        **{name: getattr(written, name) for name in (*CITATION, "citekey")},
        "url": item.url,
        "doi": item.doi,
        "arxiv": item.arxiv,
        "read": written.read,
        "tags": ", ".join([*item.tags, *(f"{tag} (inherited)" for tag in inherited)]),
        "status": ", ".join(
            filter(None, (item.status, "suspended" * item.suspended, "leech" * item.leech))
        ),
        "clozes": ", ".join(f"c{number}" for number in item.clozes),
        "file": item.path,
    }


def _show_method(screen: Console, item: Found) -> None:
    method = methods()[item.id]
    paragraph(screen, method.summary)
    screen.print()
    screen.print(render_code(f"from {method.package} import {', '.join(method.exports)}"))
    paragraph(screen, f"Its code: `{method.path}`\n\nIts example: `kb run method {method.id}`")
    if method.drills:
        lines = " or ".join(f"`drill: {name}`" for name in method.drills)
        paragraph(screen, f"Its drills, for a card's header: {lines}")


def _show_history(screen: Console, base: "KnowledgeBase", card: Found) -> None:
    heading(screen, "History")
    for event in base.history(card.id):
        what = f"renamed from {event.card}" if event.kind == "move" else event.grade or event.kind
        deletion = f"c{event.cloze}  " if event.cloze and not card.cloze else ""
        screen.print(printable(f"{event.time:%Y-%m-%d %H:%M}  {deletion}{what}"))
    if card.due is None:
        screen.print("An idea stays out of review." if card.idea else "Not reviewed yet.")
    else:
        reviews = counted(card.reviews, "review")
        screen.print(f"{reviews}; stability {card.stability:.1f} days; due {card.due[:10]}")


def show_what_is_known(screen: Console, base: "KnowledgeBase", card: Found) -> bool:
    """For a card with no answer: its methods, and the notes that speak of it. False if none."""
    linked = neighbours.linked_methods(base.index, card)
    for method in linked:
        heading(screen, method.title)
        screen.print(render(method.summary))
    return show_passages(screen, neighbours.passages(base.index, card)) or bool(linked)


def show_lapse(screen: Console, base: "KnowledgeBase", card: Found) -> bool:
    """After "again": where the card came from, and whether it is a leech. False if neither."""
    origin = neighbours.origin(base.index, card)
    if not (origin or card.leech):
        return False
    screen.print(
        Text(printable(f"You forgot {card.id}"), "dim")
    )  # or it passes for the next card's
    show_passages(screen, origin)
    if card.leech:
        heading(screen, f"{card.id} is a leech, forgotten {card.lapses} times")
        screen.print(printable(f"Reword it or split it, or put it aside: kb suspend {card.id}"))
    return True


def show_passages(screen: Console, passages: list[neighbours.Passage]) -> bool:
    source = None
    for passage in passages:
        if passage.item != source:
            source = passage.item
            heading(screen, f"From your notes on {source.title} ({source.id})")
        screen.print(render(f"- {passage.text}"))
    return bool(passages)
