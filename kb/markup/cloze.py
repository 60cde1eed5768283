"""Cloze deletions in Anki's form: `{{c1::text}}`, `{{c1::text::hint}}` and `{{c1,2::text}}`.

Anki ends a deletion at the first `}}`, which cuts `{{c1::\\frac{a}{b^{2}}}}` short. Here braces are
counted. Only where they do not balance does the first `}}` end it. A `::` in code or a formula
that the deletion holds is text, and starts no hint.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kb.markup.maths import code_and_formulas, masked

OPENING = r"\{\{[cC]((?:0|[1-9][0-9]{0,2})(?:,[0-9]{1,3})*),?::"
MARK = rf"{OPENING}|\\.|[{{}}]|::"
DEEPEST = 10
UNPARTED = ":\u2060:"  # with a word joiner between them, two colons start no hint
MASK = "image-occlusion:"  # starts a deletion that hides a part of a picture
MARK_START, MARK_END = "\ufdd2", "\ufdd3"  # noncharacters, which no text holds


class Deletion(NamedTuple):
    """One deletion, and where it stands. Its text may hold others."""

    numbers: tuple[int, ...]  # the questions that hide it; none for `c0`
    text: str
    hint: str
    start: int
    end: int


def _outermost(text: str) -> Iterator[Deletion]:
    closers, colons = _structure(text)
    at = 0
    for mark in re.finditer(OPENING, text):
        if mark.start() < at:
            continue
        inner = mark.start() + 1
        close = closers.get(inner, -1)
        if text[close : close + 2] != "}}" and (close := text.find("}}", mark.end())) < 0:
            return
        split = min(_hint_at(text, mark.end(), colons.get(inner, ()), close), close)
        at = close + 2
        hidden, hint = text[mark.end() : split], text[split + 2 : close]
        asked = tuple(filter(None, map(int, mark[1].split(","))))
        yield Deletion(asked, hidden, hint, mark.start(), at)


def _hint_at(text: str, start: int, colons: Sequence[int], close: int) -> int:
    bare = masked(text[start:close]) if colons else ""
    return next((at for at in colons if bare[at - start : at - start + 1] == ":"), close)


def opening(numbers: Iterable[int]) -> str:
    return f"{{{{c{','.join(map(str, numbers)) or 0}::"


def _structure(text: str) -> tuple[dict[int, int], dict[int, list[int]]]:
    """By the place of each `{`: the place of its `}`, and of each `::` directly inside."""
    closers: dict[int, int] = {}
    colons: dict[int, list[int]] = {}
    opened: list[int] = []
    for mark in re.finditer(MARK, text):
        if mark[1]:
            opened += mark.start(), mark.start() + 1
        elif mark[0] == "{":
            opened.append(mark.start())
        elif mark[0] == "}" and opened:
            closers[opened.pop()] = mark.start()
        elif mark[0] == "::" and opened:
            colons.setdefault(opened[-1], []).append(mark.start())
    return closers, colons


def deletions(text: str, depth: int = 0) -> Iterator[Deletion]:
    """Every deletion, nested ones too."""
    if "{{" in text and depth < DEEPEST:
        for deletion in _outermost(text):
            yield deletion
            yield from deletions(deletion.text, depth + 1)


def numbers(text: str) -> list[int]:
    return sorted({number for deletion in deletions(text) for number in deletion.numbers})


def blanked(text: str, *hidden: int, in_math: bool = False, depth: int = 0) -> str:
    """The text with these deletions blanked, and the others filled in."""
    if "{{" not in text or depth >= DEEPEST:
        return text
    formulas = [match.span() for match in code_and_formulas(text) if match.lastgroup]
    parts: list[str] = []
    at = 0
    for asked, inside, hint, start, end in _outermost(text):
        before = bisect_left(formulas, (start, 0))
        math = in_math or (before > 0 and end < formulas[before - 1][1])
        if any(number in hidden for number in asked):
            shown = f"[{hint or '…'}]"
            shown = rf"{{\text{{{shown}}}}}" if math else shown
            shown += " " if text[end : end + 1] == "(" and not math else ""  # or it is a link
        elif inside.startswith(MASK):
            shown = ""
        else:
            shown = blanked(inside, *hidden, in_math=math, depth=depth + 1)
            shown = f"{{{shown}}}" if math else shown
        parts += text[at:start], shown
        at = end
    return "".join(parts) + text[at:]


def marked(text: str, number: int, depth: int = 0) -> str:
    """The text with marks around this deletion, which stay when it is blanked or filled in."""
    for each in reversed(list(_outermost(text))) if depth < DEEPEST else ():
        whole = text[each.start : each.end]
        if number in each.numbers and not each.text.startswith(MASK):
            whole = MARK_START + whole + MARK_END
        else:
            whole = whole.replace(each.text, marked(each.text, number, depth + 1), 1)
        text = text[: each.start] + whole + text[each.end :]
    return text


def filled_in(markdown: str) -> str:
    """A text to be read whole: each deletion shows what it hides, but code stays as typed."""
    if "{{" not in markdown:
        return markdown
    held = "\ufdd0"  # a noncharacter, which keeps a deletion from opening
    letters = list(markdown)
    for match in code_and_formulas(markdown):
        if not match.lastgroup:
            letters[match.start() : match.end()] = match[0].replace(":", held)
    return blanked("".join(letters)).replace(held, ":")
