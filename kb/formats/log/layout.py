"""Which lines of a log are entries, and in which section each stands."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from kb.formats import limits
from kb.formats.log.cards import starts_with_number
from kb.formats.log.dates import is_date
from kb.formats.log.fields import is_field
from kb.formats.log.inline import read_line
from kb.formats.log.outline import Node
from kb.formats.log.sections import BARE, Section, names_section
from kb.formats.log.sources import citation_in
from kb.formats.log.tables import rows_as_bullets

Placed = tuple[Section, Node]
PASTED = -1  # the column of a reference that has no bullet


def place(nodes: list[Node]) -> list[Placed]:
    """Each bullet with its section and all the lines that belong to it, and the loose text."""
    placed: list[Placed] = []
    section, title = Section(), _file_title(nodes)
    entry: Node | None = None
    notes_column: int | None = None  # bullets from this column on are the entry's notes
    rank = 0  # of the entry, if it is a heading
    rows = [row for node in nodes for row in rows_as_bullets(node)]
    for node, after in pairwise([*rows, Node("other", 0)]):
        level = _heading_level(node, after)
        if (not entry or entry.level == PASTED) and (pasted := _references(node)):
            placed += [(section, reference) for reference in pasted]
            entry = pasted[-1]
        elif node is not title and _names_a_work(section, node, after):
            entry, notes_column, rank = replace(node, kind="bullet", children=[]), 0, node.level
            placed.append((section, entry))
        elif level and not (0 < rank < level and not _divides(node.text)):
            section = section.under(read_line(node.text[:200]).text, level)
            entry, notes_column, rank = None, None, 0
            if node is title:
                section = replace(section, topics={})
            if node is not title or "://" in node.text:
                placed.append((section, replace(node, kind="heading")))
        elif entry and not node.is_row and _belongs(node, notes_column):
            entry.children.append(node)
            if notes_column is None and node.level > entry.level:
                notes_column = node.level
        elif node.kind == "bullet":
            placed += _ungroup(section, node)
            entry, notes_column, rank = placed[-1][1], None, 0
        else:
            placed.append((section, node))
    return placed


def is_reference(text: str) -> bool:
    """Whether a line surely gives authors, then a title, and a year or a page."""
    if not re.search(r"\d\d", text := text[: limits.ENTRY_LENGTH]):
        return False
    found = citation_in(read_line(text))
    return 0 < found.names.end <= found.start and not found.doubtful


def is_open_fence(node: Node) -> bool:
    fence = node.text[:3]
    return fence in ("```", "~~~") and not node.text[3:].endswith(fence)


def _references(node: Node) -> list[Node]:
    """A pasted bibliography has no bullets: a paragraph is one reference, or each line is."""
    if node.kind != "paragraph" or not is_reference(node.text):
        return []
    lines = node.text.split("\n")
    parts = lines if all(map(is_reference, lines)) else [node.text]
    return [Node("bullet", node.line + at, text, PASTED) for at, text in enumerate(parts)]


def _file_title(nodes: list[Node]) -> Node | None:
    """The first heading, if it is the only `#` one. It names the list, not a topic."""
    headings = [node for node in nodes if node.kind == "heading"]
    return headings[0] if [n for n in headings if n.level == 1] == headings[:1] != [] else None


def _divides(text: str) -> bool:
    return is_date(text) or names_section(text)


def _names_a_work(section: Section, node: Node, after: Node) -> bool:
    """A heading that links to a work, unless it is the topic of linked works; or a heading or
    paragraph that the fields below it give away."""
    title, _, below = node.text.partition("\n")
    if node.kind not in ("heading", "paragraph") or section.kind == "card" or is_field(title):
        return False
    if _divides(read_line(title[:200]).text):
        return False
    if node.kind == "heading":
        is_topic = after.kind == "bullet" and _opens_with_link(after.text, words=3)
        return is_field(after.text) or (_opens_with_link(title) and not is_topic)
    is_title = section.kind and not title.endswith(".")
    return bool(is_title) and is_field(below or after.text)


def _opens_with_link(text: str, words: int = 1) -> bool:
    line = read_line(re.sub(r"^\d+[.)] ", "", text[:1000]))
    links = [link for link in line.named_links()[:1] if link.start <= citation_in(line).start]
    return any(len(line.text[link.start : link.end].split()) >= words for link in links)


def _heading_level(node: Node, after: Node) -> int:
    """A heading may have no `#`: a section's name, a date, or a few words over a list."""
    if node.kind != "paragraph":
        return node.level if node.kind == "heading" else 0
    short = re.fullmatch(r"\*\*[^*\n]+\*\*:?|(?:[^\s:]+ ){0,4}[^\s:]*[^\s:.!?]:?", node.text)
    heads_list = short and after.kind == "bullet" and not is_field(after.text)
    return BARE if heads_list or _divides(node.text) else 0


def _belongs(node: Node, notes_column: int | None) -> bool:
    """Whether a line at the level of the entries is part of the entry above it."""
    if node.kind != "bullet":
        return not (is_open_fence(node) or starts_with_number(node.text))
    return is_field(node.text) or (notes_column is not None and node.level >= notes_column)


def _ungroup(section: Section, node: Node) -> Iterator[Placed]:
    """The entries under a bullet that is only a heading, or else the bullet itself."""
    if not _is_group(section, node):
        yield section, replace(node, children=list(node.children))
        return
    inner = section.under(read_line(node.text[:200]).text, BARE + 1 + node.level)
    yield inner, Node("heading", node.line, node.text)
    for child in node.children:
        yield from _ungroup(inner, child)


def _is_group(section: Section, node: Node) -> bool:
    below = [child.text for child in node.children]
    if not below or any(map(is_field, below)):
        return False
    if section.kind == "card":
        return not starts_with_number(node.text) and all(map(starts_with_number, below))
    if re.fullmatch(r"(?:#+ [^[]*)?", node.text) or (
        _divides(node.text) and not node.text.isdigit()
    ):
        return True  # but "1984" is a book
    # A few words over linked works. Under "Papers" that is a work with links in its notes.
    topic = len(node.text.split()) <= 5 and not re.search(r"\]\(|://|^\[[ xX]\]", node.text)
    linked = (_opens_with_link(n.text, 2) or _is_group(section, n) for n in node.children)
    return topic and (not section.named or node.text.endswith(":")) and all(linked)
