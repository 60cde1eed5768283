"""The `Key: value` lines under a log's entry."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from kb.formats import limits
from kb.formats.citation import YEAR
from kb.formats.log.dates import read_date
from kb.formats.log.inline import LABELS, Line, read_line
from kb.formats.log.outline import Definition, Node
from kb.model import Item, tag_name
from kb.model.authors import OTHERS, split_authors
from kb.model.identifiers import find_arxiv, find_doi

# `Exact title: …` sets a field to the letter. An export uses it where no plainer line would do.
UNLISTED = ("id", "body", "idea", "groups", "drill", "pdf", "page", "highlight")
EXACT = [name for name in Item._fields if name not in UNLISTED]
AS_TYPED = "Notes, as typed:"
KEY = (
    r"authors?|author\(s\)|by|presenters?|speakers?|tags?|keywords?|year|url|link|pdf|doi|arxiv"
    rf"|read on|exact (?:{'|'.join(EXACT)})"
)
FIELD = re.compile(rf"[*_]*({KEY})[*_]* ?[:：]+(?:[*_]+(?=\s))?\s*", re.IGNORECASE)
HASHTAG = r"#[^\W\d][\w/-]*"
HASHTAGS = re.compile(rf"{HASHTAG}(?:[ ,]+{HASHTAG})*")


def is_field(text: str) -> bool:
    return bool(FIELD.match(text) or HASHTAGS.fullmatch(text))


def split_fields(node: Node) -> list[Node]:
    """A bullet, and the fields that follow it on lines with no bullet of their own."""
    first, *more = node.text.split("\n")
    if node.kind == "other" or first.startswith(("```", "~~~")):
        return [node]
    parts = [[first]]
    for line in more:
        field_ended = is_field(parts[-1][0]) and not parts[-1][-1].endswith((",", "&", " and", ":"))
        if is_field(line) or field_ended:
            parts.append([])
        parts[-1].append(line)
    nodes = [replace(node, text="\n".join(parts[0]), children=[])]
    for above, part in pairwise(parts):
        nodes.append(Node("bullet", nodes[-1].line + len(above), "\n".join(part)))
    nodes[-1].children = node.children
    return nodes


def read_fields(
    item: Item, lines: list[Node], definitions: Mapping[str, Definition]
) -> tuple[Item, list[Node]]:
    """The item with its fields filled in, and the lines that are notes."""
    notes: list[Node] = []
    for node in _levelled(lines):
        item, left_over = _read_field(item, node, definitions)
        notes += left_over
    return item, notes


def _levelled(lines: list[Node]) -> Iterator[Node]:
    """One field to a node. What hangs under a field that has its value hangs there by a slip."""
    for line in lines:
        for node in split_fields(line):
            if is_field(node.text) and not FIELD.fullmatch(node.text):
                yield replace(node, children=[])
                yield from _levelled(node.children)
            else:
                yield node


def _read_field(
    item: Item, node: Node, definitions: Mapping[str, Definition]
) -> tuple[Item, list[Node]]:
    if not is_field(node.text) or len(node.text) > limits.ENTRY_LENGTH:
        return item, [node]
    found = FIELD.match(node.text)
    name, value = (found[1].lower(), node.text[found.end() :]) if found else ("tags", node.text)
    below = node.children
    if not value and not any(child.children for child in below):
        value, below = "; ".join(child.text for child in below), []
    line = read_line(value, definitions)
    if name.startswith(("tag", "keyword")):
        filled, whole = with_tags(item, line.text), not line.links()
    elif item.is_card or (name.startswith(("presenter", "speaker")) and item.authors):
        return item, [node]
    elif name == "read on":
        date = read_date(line.text)
        filled = item._replace(read=date, status=item.status or "read") if date else item
        whole = bool(date)
    elif name.startswith("exact "):
        filled, whole = _with_exact(item, name.removeprefix("exact "), line.text)
    elif name in ("url", "link", "pdf", "doi", "arxiv"):
        filled, whole = _with_link(item, name, line)
    elif name == "year":
        year = re.search(YEAR, line.text)
        filled = item._replace(year=year[0]) if year and not item.year else item
        whole = filled.year == line.text
    else:
        filled, whole = _with_authors(item, line)
    return filled, below if whole else [node]


def _with_exact(item: Item, name: str, text: str) -> tuple[Item, bool]:
    if not text or (name == "type" and text.lower() in ("card", "method")):
        return item, False
    held = getattr(item, name)
    value: Any = (*held, text) if isinstance(held, tuple) else text
    if isinstance(held, bool):
        value = text.lower() == "yes"
    return item._replace(**{name: value}), True


def as_typed(notes: list[Node]) -> str | None:
    """The text of notes that are one quotation under "Notes, as typed:"."""
    if [node.text for node in notes] != [AS_TYPED] or len(notes[0].children) != 1:
        return None
    return re.sub(r"(?m)^> ?", "", notes[0].children[0].text) + "\n"


def with_tags(item: Item, text: str) -> Item:
    parts = re.split(r"(?i)[,;\n]|(?:^|\s)#|\btags? ?:", text)
    tags = (tag_name(part.strip(" .`[]\"'")) for part in parts)
    return item._replace(tags=tuple(dict.fromkeys([*item.tags, *filter(None, tags)])))


def with_identifiers(item: Item, text: str) -> Item:
    return item._replace(doi=item.doi or find_doi(text), arxiv=item.arxiv or find_arxiv(text))


def _with_link(item: Item, name: str, line: Line) -> tuple[Item, bool]:
    """Also whether the item now holds all that the line said."""
    links = line.links()
    address = links[0].address if links else ""
    item = with_identifiers(
        item._replace(url=item.url or address), address or f"{name}:{line.text}"
    )
    only_label = len(links) == 1 and address == item.url and bool(LABELS.fullmatch(line.text))
    return item, only_label or line.markdown() in (item.url, item.doi, item.arxiv)


def _with_authors(item: Item, line: Line) -> tuple[Item, bool]:
    names, *aside = re.split(rf"\s[-–—]\s|\b{YEAR}\b", line.text, maxsplit=1)
    bare = re.sub(r"\([^()]*\)?", "", names)
    year = re.search(rf"\b{YEAR}\b", line.text)
    item = item._replace(
        authors=tuple(dict.fromkeys(item.authors + split_authors(bare))),
        et_al=item.et_al or bool(OTHERS.search(bare)),
        year=item.year or (year[0] if year else ""),
    )
    return item, not line.links() and not re.search(r"\w", "".join([*aside, *names.split("(")[1:]]))
