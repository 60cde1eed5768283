"""A Markdown file as an outline: headings, bullets and loose text, each with its line number.

markdown-it finds the structure in a straightened copy of the file that has the same lines.
The text is then taken from the file itself, so that it stays as typed.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it.token import Token

from kb.errors import FileError
from kb.formats import limits
from kb.markup.front_matter import split_front_matter
from kb.markup.parser import parser

BULLET = re.compile(r"([-*+–—]|\d{1,9}[.)])(?:\s+|$)|([•◦▪▫‣⁃●○■□·∙\uf0b7])\s*")
RULE = re.compile(r"([-*_])(?: *\1){2,}")
BLOCKS = parser("inline", "code", "table", "math_block", github=True)


@dataclass
class Node:
    kind: str  # heading, bullet, paragraph, or other: a fence, a quotation, HTML
    line: int
    text: str = ""
    level: int = 0  # a heading's level, or the column of a bullet
    ordinal: str = ""  # "3." in a numbered list
    children: list["Node"] = field(default_factory=list)
    is_row: bool = False  # a bullet that was a table's row

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Definition(NamedTuple):
    """The target of a reference link: `[label]: address`."""

    line: int
    label: str
    address: str


class Outline(NamedTuple):
    nodes: list[Node]
    definitions: dict[str, Definition]  # by markdown-it's normalised label
    skipped: list[int]  # lines with text that markdown-it left out of every block


def read_outline(text: str, path: str, is_heading: Callable[[str], bool]) -> Outline:
    """`is_heading` knows the bare lines that end a list even with no blank line before them."""
    parts = split_front_matter(re.sub(r"\r\n?", "\n", text))
    lines = [""] * (parts.body_line - 1) + [_spaced(line) for line in parts.body.split("\n")]
    tokens = BLOCKS.parse("\n".join(_straighten(lines, path, is_heading)))
    outline = Outline([], {}, [])
    unread = {number for number, line in enumerate(lines) if line}
    bullets: list[Node] = []
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        siblings = bullets[-1].children if bullets else outline.nodes
        if token.type == "list_item_close" and token.level < 2 * len(bullets):  # not in a quotation
            bullets.pop()
        elif token.map is None or token.level > 2 * len(bullets) + 1:
            continue
        elif token.type == "list_item_open":
            siblings.append(_bullet(token.map[0], lines[token.map[0]]))
            bullets.append(siblings[-1])
        elif token.level == 2 * len(bullets) and not token.type.endswith("list_open"):
            unread.difference_update(range(*token.map))
            if token.type == "definition" and not bullets:
                found = Definition(token.map[0] + 1, token.meta["label"], token.meta["url"])
                outline.definitions.setdefault(token.meta["id"], found)
            else:
                _add_block(token, after, lines, bullets, siblings)
    outline.skipped.extend(sorted(number + 1 for number in unread))
    return outline


def _spaced(line: str) -> str:
    """The line with plain spaces for its indentation and nothing after its text."""
    text = line.lstrip()
    return " " * len(line[: len(line) - len(text)].expandtabs(4)) + text.rstrip() if text else ""


def _column(line: str) -> int:
    return len(line) - len(line.lstrip())


def _straighten(lines: list[str], path: str, is_heading: Callable[[str], bool]) -> Iterator[str]:
    """Each line with `-` for its bullet and two spaces for each bullet that it stands under."""
    columns: list[int] = []
    for number, line in enumerate(lines):
        text, column = line.lstrip(), _column(line)
        depth = sum(column >= above + 2 for above in columns)
        if depth >= limits.NESTING:
            message = f"lists nest at most {limits.NESTING} deep. Indent this line less."
            raise FileError(path, number + 1, message)
        if (bullet := BULLET.match(text)) and not RULE.fullmatch(text):
            columns[depth:] = [column]
            content = text[bullet.end() :]
            # Markdown reads an empty bullet as an underline, and `- 1. a` as two lists.
            text = "- " + (content if content and not BULLET.match(content) else "text")
        elif text and depth == 0 and is_heading(text):
            columns.clear()
            text = "***"
        elif text and (not lines[number - 1] or re.match(r"#+ |```|~~~", text)):
            del columns[depth:]
        yield "  " * depth + text


def _bullet(number: int, line: str) -> Node:
    marker = re.match(r" *(\d+[.)])", line)
    return Node("bullet", number + 1, level=_column(line), ordinal=marker[1] if marker else "")


def _add_block(
    token: Token, after: Token | None, lines: list[str], bullets: list[Node], siblings: list[Node]
) -> None:
    start, end = token.map or (0, 0)
    typed = lines[start:end]
    opens_bullet = bool(bullets) and bullets[-1].line == start + 1
    if opens_bullet and (marker := BULLET.match(typed[0], _column(typed[0]))):
        typed[0] = " " * marker.end() + typed[0][marker.end() :]
    if token.type in ("paragraph_open", "hr"):
        kind, text = "paragraph", "\n".join(line.lstrip() for line in typed)
    else:
        kind, text = "other", textwrap.dedent("\n".join(typed))
    if opens_bullet:
        bullets[-1].text = text.strip()
        bullets[-1].line += text.startswith("\n")  # its text starts under an empty bullet
    elif token.type == "heading_open" and after and not bullets:
        siblings.append(Node("heading", start + 1, after.content, int(token.tag[1])))
    elif not RULE.fullmatch(text):
        siblings.append(Node(kind, start + 1, text.strip()))
