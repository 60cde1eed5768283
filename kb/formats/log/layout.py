"""Which lines of a log are entries, and in which section each stands."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kb.formats import limits
from kb.formats.log.cards import starts_with_number
from kb.formats.log.dates import DATE, is_date
from kb.formats.log.fields import is_field
from kb.formats.log.inline import read_line
from kb.formats.log.outline import Node
from kb.formats.log.sections import BARE, Section, is_bare_section, names_section
from kb.formats.log.sources import citation_in
from kb.formats.log.tables import rows_as_bullets

Placed = tuple[Section, Node]


def place(nodes: list[Node]) -> list[tuple[Section, Node]]:
    """Each bullet with its section and all the lines that belong to it, and the loose text."""
    placed: list[tuple[Section, Node]] = []
    section = Section()
    entry: Node | None = None
    notes_column: int | None = None  # bullets from this column on are the entry's notes
    heading = 0  # the level of the entry, if it is a linked heading
    nodes, title = [row for node in nodes for row in rows_as_bullets(node)], _file_title(nodes)
    for node, after in zip(nodes, [*nodes[1:], None], strict=False):
        linked = node is not title and _is_linked_heading(node, after)
        titled = (section.kind or node is not title) and _heads_fields(node, after)
        if (
            (not entry or entry.level < 0)
            and section.kind != "card"
            and (pasted := _references(node))
        ):
            placed += [(section, reference) for reference in pasted]
            entry, notes_column = pasted[-1], None
        elif section.kind != "card" and (linked or (titled and (section.kind or node.level))):
            entry, notes_column = replace(node, kind="bullet", children=[]), 0
            heading = node.level if linked else 0
            placed.append((section, entry))
        elif entry and 0 < heading < _heading_level(node, after) and not _divides(node.text):
            entry.children.append(node)
        elif level := _heading_level(node, after):
            section = section.under(read_line(node.text[:200]).text, level)
            section = replace(section, topics={}) if node is title else section
            entry, notes_column, heading = None, None, 0
            if node is not title or "://" in node.text:
                kind = "paragraph" if "://" in node.text else "heading"
                placed.append((section, replace(node, kind=kind)))
        elif entry and not node.is_row and _belongs(node, notes_column):
            entry.children.append(node)
            if node.kind == "bullet" and notes_column is None and node.level > entry.level:
                notes_column = node.level
        elif node.kind == "bullet":
            for inner, bullet in _ungroup(section, node):
                entry = replace(bullet, children=list(bullet.children))
                placed.append((inner, entry))
            notes_column, heading = None, 0
        else:
            placed.append((section, node))
    return placed


def _references(node: Node) -> list[Node]:
    """A pasted bibliography has no bullets: a paragraph is one reference, or each line is."""
    lines = node.text.split("\n") if node.kind == "paragraph" else []
    if not lines or not is_reference(" ".join(lines)):
        return []
    parts = lines if all(map(is_reference, lines)) else [node.text]
    return [Node("bullet", node.line + at, text, level=-1) for at, text in enumerate(parts)]


def is_reference(text: str) -> bool:
    """Whether a line surely gives authors, then a title, and a year or a page."""
    if not re.search(r"\d\d", text) or len(text) > limits.ENTRY_LENGTH:
        return False
    found = citation_in(read_line(text))
    return 0 < found.names.end <= found.start and not found.doubtful


def _file_title(nodes: list[Node]) -> Node | None:
    """The first heading, if it is the only `#` one. It names the list, not a topic."""
    headings = [node for node in nodes if node.kind == "heading"]
    return headings[0] if [n for n in headings if n.level == 1] == headings[:1] != [] else None


def _divides(text: str) -> bool:
    return is_date(text) or names_section(text)


def _is_linked_heading(node: Node, after: Node | None) -> bool:
    """A heading that links to a work. One over a list of linked works is their topic."""
    if node.kind != "heading" or not _opens_with_link(node.text):
        return False
    return not (after and after.kind == "bullet" and _opens_with_link(after.text, words=3))


def _opens_with_link(text: str, words: int = 1) -> bool:
    line = read_line(re.sub(r"^(?:\d+[.)]|\[[ xX]\]) ", "", text[:1000]))
    links = line.named_links()
    if not links or links[0].address[0] == "#" or links[0].start > citation_in(line).start:
        return False
    label = line.text[links[0].start : links[0].end]
    return len(label.split()) >= words and not _divides(label)


def _heads_fields(node: Node, after: Node | None) -> bool:
    """A title set as a heading or a paragraph, which the fields below it give away."""
    if node.kind not in ("heading", "paragraph") or is_field(node.text):
        return False
    title, _, below = node.text.partition("\n")
    below = below or (after.text if after and after.kind != "heading" else "")
    is_title = not (title.endswith(".") or names_section(title) or is_date(title))
    return is_title and is_field(below)


def _heading_level(node: Node, after: Node | None) -> int:
    if node.kind == "heading":
        return node.level
    if node.kind != "paragraph" or "\n" in node.text or is_field(node.text):
        return 0
    if is_bare_section(node.text) or is_date(node.text):
        return BARE
    bold = re.fullmatch(r"(\*\*|__)[^*]+\1:?", node.text)
    short = len(node.text.split()) <= 5 and not re.search(r"[.!?]$|://|: ", node.text)
    heads_list = after and after.kind == "bullet" and after.text and not is_field(after.text)
    return BARE if (bold or short) and heads_list else 0


def _belongs(node: Node, notes_column: int | None) -> bool:
    """Whether a line at the level of the entries is part of the entry above it."""
    if node.kind == "other":
        return not node.text.startswith("<") and not is_open_fence(node)
    if node.kind == "paragraph":
        return not starts_with_number(node.text)
    return is_field(node.text) or (notes_column is not None and node.level >= notes_column)


def is_open_fence(node: Node) -> bool:
    fence = node.text[:3]
    return fence in ("```", "~~~") and not node.text[3:].endswith(fence)


def _ungroup(section: Section, node: Node) -> Iterator[tuple[Section, Node]]:
    """The entries under a bullet that is only a heading, or else the bullet itself."""
    if not _is_group(section, node):
        yield section, node
        return
    inner = (
        section.under(read_line(node.text[:200]).text, BARE + 1 + node.level)
        if node.text
        else section
    )
    if names_section(node.text):
        inner = replace(inner, level=section.level)
    yield inner, Node("heading", node.line, node.text)
    for child in node.children:
        yield from _ungroup(inner, child)


def _is_group(section: Section, node: Node) -> bool:
    below = [child.text for child in node.children]
    if not below or any(map(is_field, below)):
        return False
    if not node.text or (not section.kind and names_section(node.text)):
        return True
    if section.kind == "card":
        return not starts_with_number(node.text) and all(map(starts_with_number, below))
    if re.match(r"#+ [^[]*$", node.text) or _is_topic(section, node):
        return True
    # "1984" is a book.
    return bool(DATE.fullmatch(node.text)) or (is_date(node.text) and " " in node.text)


def _is_topic(section: Section, node: Node) -> bool:
    """A few words over linked works. Under "Papers" that is a work with links in its notes."""
    if len(node.text.split()) > 5 or re.search(r"\]\(|://|^\[[ xX]\]", node.text):
        return False
    if section.named and not node.text.endswith(":"):
        return False
    return all(_opens_with_link(n.text, 2) or _is_group(section, n) for n in node.children)
