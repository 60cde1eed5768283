"""The `Q:`, `A:`, `C:`, `T:` and `D:` cards of hashcards and repeater."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import PurePath

from kb.errors import KbError, Problem
from kb.formats import limits
from kb.formats.contents import Contents, DeckCard
from kb.formats.decks.markup import HEADING, RULE, Line, deletion, is_prose, split
from kb.markup.maths import masked
from kb.model import Item

Block = tuple[str, list[Line]]  # a marker's letter, and the lines that it governs


def recognises(text: str) -> bool:
    """Cards may stand among notes, but a long document with a few questions is no deck."""
    if not re.search(r"(?mi)^(?:[QT]:|C:(?!\\))", text):
        return False
    lines = split(text)[1]
    blocks = list(_blocks(lines))
    cards = sum(kind in "AD" or (kind == "C" and "]" in _text(part)) for kind, part in blocks)
    inside = 0
    for _, part in blocks:
        headings = (n for n, line in enumerate(part) if n and HEADING.match(line.text))
        inside += sum(map(is_prose, part[: next(headings, None)]))
    return bool(cards) and (cards >= 10 or 3 * inside >= sum(map(is_prose, lines)))


def read(text: str, path: str) -> Contents:
    header, lines = split(text)
    name = re.search(r"""(?m)^name *= *(["'])(.+)\1""", header)
    item = Item(tags=(name[2] if name else PurePath(path).stem,))
    blocks = list(_blocks(lines))
    cards, problems = [], []
    for at, (kind, part) in enumerate(blocks):
        card = DeckCard(part[0].number, item, _text(part), "", lines=[_text(part)])
        try:
            if kind == "C":
                # A reader that knows no T: and D: takes those below for a part of this card.
                below = takewhile(
                    lambda block: block[0] in "TD", (blocks[n] for n in range(at + 1, len(blocks)))
                )
                typed = [card.question, *(f"{letter}: {_text(rest)}" for letter, rest in below)]
                cards.append(card._replace(question=_cloze(card.question), lines=typed))
            elif kind == "T":
                term = card.question
                meaning = "".join(_text(d) for after, d in blocks[at + 1 : at + 2] if after == "D")
                if not (term and meaning):
                    raise KbError("a card needs text after both T: and D:.")
                text = f"Term: {deletion([1], term)}\n\nDefinition: {deletion([2], meaning)}"
                cards.append(card._replace(question=text, lines=[term, meaning]))
            elif kind == "Q":
                answer = "".join(_text(a) for after, a in blocks[at + 1 : at + 2] if after == "A")
                if not (answer and _text(part)):
                    raise KbError("a card needs text after both Q: and A:.")
                cards.append(card._replace(answer=answer, lines=[card.question, answer]))
            elif kind == "A" and (not at or blocks[at - 1][0] != "Q"):
                raise KbError("this A: follows no question. Put Q: before the question.")
        except KbError as error:
            problems.append(Problem(path, part[0].number, f"not imported: {error}"))
    return Contents(cards=cards, problems=problems)


def _blocks(lines: list[Line]) -> Iterator[Block]:
    # Beside capital markers, `a:` and `c:` are more likely the options of a question.
    small = any(line.text.startswith("q:") for line in lines) or not any(
        line.text.startswith(("Q:", "C:")) for line in lines
    )
    marker = re.compile(r"([QAC]):(?!\\[A-Z]|:)[ \t]*", re.IGNORECASE if small else 0)
    # Likewise T: and D: are markers only as a pair.
    labels = [line for line in lines if not line.fenced and re.match("[QACTD]:|---", line.text)]
    pairs = (pair for pair in pairwise(labels) if pair[0].text[0] + pair[1].text[0] == "TD")
    defining = {line.number for pair in pairs for line in pair}
    block: Block | None = None
    for line in lines:
        found = None if line.fenced else marker.match(line.text)
        found = re.match(r"([TD]):[ \t]*", line.text) if line.number in defining else found
        if found or (not line.fenced and RULE.match(line.text)):
            yield from [block] if block else []
            block = found and (found[1].upper(), [line._replace(text=line.text[found.end() :])])
        elif block:
            block[1].append(line)
    yield from [block] if block else []


def _text(lines: list[Line]) -> str:
    """Headings at the end belong to the cards that follow."""
    last = max((n for n, line in enumerate(lines) if line.fenced or is_prose(line)), default=0)
    return "\n".join(line.text for line in lines[: last + 1]).strip()


def _cloze(text: str) -> str:
    spans = list(_brackets(text))
    if not 0 < len(spans) <= limits.DELETIONS:
        raise KbError(f"a C: card needs 1 to {limits.DELETIONS} deletions in [square brackets].")
    parts, at = [], 0
    for number, (start, end) in enumerate(spans, 1):
        if not text[start + 1 : end].strip():
            raise KbError(r"a deletion is empty. Write \[\] for plain brackets.")
        parts += [text[at:start], deletion([number], text[start + 1 : end])]
        at = end + 1
    return re.sub(r"\\([\[\]])", r"\1", "".join(parts) + text[at:])


def _brackets(text: str) -> Iterator[tuple[int, int]]:
    """The outermost pairs, but for pictures, links, and subscripts such as $E[X]$."""
    literal, opened = masked(text), list[int]()
    for mark in re.finditer(r"\\.|[\[\]]", text):
        if mark[0] == "[":
            opened.append(mark.start())
        elif mark[0] == "]" and opened:
            start, end = opened.pop(), mark.start()
            before = text[start - 1 : start]
            subscript = literal[start] == "\0" and (before.isalnum() or before in "}])")
            link = literal[end : end + 2] == "]("
            if not (opened or subscript or link or before == "!"):
                yield start, end
    if any(literal[start] != "\0" for start in opened):
        raise KbError(r"a [ is not closed. Close it, or write \[ for a plain bracket.")
