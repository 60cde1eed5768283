"""Where notes go in an item's body: anywhere in a source, and under `## Notes` in a card."""

from itertools import pairwise

from markdown_it import MarkdownIt

from kb.errors import KbError
from kb.library.merge.notes import merge_notes
from kb.markup.sections import section_name
from kb.model import Item

BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")
NOTES = "## Notes\n"


def merge_body(held: Item, base: str, said: str) -> tuple[str, list[str]]:
    """The item's body with the changes to its notes, and the edits that were left out."""
    if not held.is_card or base == said:
        return merge_notes(held.body, base, said)
    above, notes, below = _around_notes(held.body) or (_with_heading(held.body), "", "")
    merged, overruled = merge_notes(notes, base, said)
    if merged == notes:
        return held.body, overruled
    if held.body and not _around_notes(above):
        raise KbError(f"card {held.id} ends in an open code fence. Close it, then import again.")
    gap = "\n" if below and notes.endswith("\n\n") else ""
    return above + merged + gap + below, overruled


def _with_heading(body: str) -> str:
    return body.rstrip("\n") + "\n\n" + NOTES if body.strip() else NOTES


def _around_notes(body: str) -> tuple[str, str, str] | None:
    """The text up to the end of the Notes heading, its section, and what follows."""
    tokens = BLOCKS.parse(body.replace("\r", " ")) if body else []
    lines = [f"{line}\n" for line in body.removesuffix("\n").split("\n")]
    start = None
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            name = section_name(inline)
            if start is None and name == "notes":
                start = token.map[1]
            elif start is not None and name:
                end = token.map[0]
                return "".join(lines[:start]), "".join(lines[start:end]), "".join(lines[end:])
    return None if start is None else ("".join(lines[:start]), "".join(lines[start:]), "")
