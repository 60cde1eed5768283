"""What the Markdown decks share: lines that know their place, and writing a deletion."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kb.markup.cloze import deletions, opening
from kb.markup.front_matter import split_front_matter

HEADING = re.compile(r"#{1,6}\s")
RULE = re.compile(r"---+\s*$")


class Line(NamedTuple):
    number: int
    text: str
    fenced: bool


def split(text: str) -> tuple[str, list[Line]]:
    """The front matter, and the lines below it without those that are comments."""
    from kb.markup.parser import parser

    header, body, _, body_line = split_front_matter(re.sub(r"\r\n?", "\n", text))
    text = "\n" * (body_line - 1) + body
    # A fence may open after a marker, where Markdown alone would not see it.
    bare = re.sub(r"(?mi)^[QAC]:[ \t]*(?=```|~~~)", "", text)
    blocks = parser("inline", "code", "list").parse(bare)  # a fence counts at any indentation
    fenced = {n for t in blocks if t.type == "fence" and t.map for n in range(*t.map)}
    lines, commented = [], False
    last_closed = text.count("\n", 0, text.rfind("-->") + 1) if "-->" in text else -1
    for at, line in enumerate(text.split("\n")):
        if at <= last_closed and at not in fenced and (commented or line.startswith("<!--")):
            _, closed, line = line.partition("-->")
            commented = not closed
            if not line.strip():
                continue
        opens = at in fenced and at - 1 not in fenced and line[1:2] == ":"
        lines.append(Line(at + 1, line, at in fenced and not opens))
    return header, lines


def is_prose(line: Line) -> bool:
    return bool(line.text.strip()) and not (HEADING.match(line.text) or RULE.match(line.text))


def deletion(numbers: Sequence[int], text: str, hint: str = "") -> str:
    def written(inside: str) -> str:
        return f"{opening(numbers)}{inside}{'::' * bool(hint)}{hint}}}}}"

    # Colons that start a hint, or braces that end the deletion, would show the rest of it.
    unparted = re.sub(":(?=:|$)", ":\u2060", text)
    for inside in (text, unparted):
        found = next(deletions(whole := written(inside)), None)
        if found and (found.text, found.hint, found.end) == (inside, hint, len(whole)):
            return whole
    return written(re.sub(r"(?<!\\)[{}]", r"\\\g<0>", unparted))
