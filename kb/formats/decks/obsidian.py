"""The cards of obsidian-spaced-repetition, with its default separators."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from kb.errors import Problem
from kb.formats import limits
from kb.formats.contents import Contents, DeckCard
from kb.formats.decks.markup import Line, deletion, is_prose, split
from kb.markup.cloze import numbers
from kb.markup.maths import masked
from kb.model import Item

DECK = re.compile(r"(?i)(?<!\S)#flashcards?(?:/([\w/-]+))?(?![\w-])")
DECK_IN_HEADER = re.compile(r"(?i)(?<![\w/-])flashcards?(?:/([\w/-]+))?(?![\w-])")
HIGHLIGHT = re.compile(r"==(?=[^\s=])([^=\n]+(?:=[^=\n]+)*)==(?:\^\[([^\]]*)\])?(?:\[\^(\d+)\])?")
BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")
DATAVIEW = re.compile(r"[\w*/ -]{1,40}(?<! )::(?:\s|$)")
FIELD = re.compile(
    r"(?i)\W*(title|authors?|year|date|tags?|status|type|source|url|link|doi|related|up|created"
    r"|modified|rating|citekey|journal|topics?|alias(es)?)\W*::"
)


class Note(NamedTuple):
    lines: list[Line]
    decks: tuple[str, ...]
    separator: str  # empty for a cloze
    front: str
    back: str


def recognises(text: str) -> bool:
    """A note with the plug-in's tag or schedules, or else one that is nearly all cards."""
    if not re.search(r"::|==|(?m:^\s{0,3}\?\??\s*$)", text):
        return False
    header, lines = split(text)
    notes = list(_notes(header, lines))
    tagged = any(DECK.search(masked(line.text)) for line in lines if not line.fenced)
    if tagged or _header_decks(header) or "<!--SR:" in text:
        return bool(notes)
    cards = [note for note in notes if not _may_be_field(note)]
    pairs = [note for note in cards if note.separator]
    sure = any(n.separator != "::" or "?" in n.front or " :: " in n.lines[0].text for n in pairs)
    inside = sum(is_prose(line) for note in cards for line in note.lines)
    return (sure or len(pairs) > 2) and 3 * inside >= 2 * sum(map(is_prose, lines))


def read(text: str, path: str) -> Contents:
    cards, problems = list[DeckCard](), []
    for lines, decks, separator, front, back in _notes(*split(text)):
        line, item = lines[0].number, Item(tags=decks or (PurePath(path).stem,))
        if separator and not (front and back):
            message = f"not imported: a card needs text on both sides of {separator}."
            problems.append(Problem(path, line, message))
        elif front.count("{{c") > limits.DELETIONS:
            message = f"not imported: a card may have {limits.DELETIONS} deletions. Split it."
            problems.append(Problem(path, line, message))
        elif separator in (":::", "??"):
            item = item._replace(groups=(str(line),))
            cards += DeckCard(line, item, front, back), DeckCard(line, item, back, front)
        else:
            cards.append(DeckCard(line, item, front, back))
    return Contents(cards=cards, problems=problems)


def _may_be_field(note: Note) -> bool:
    text = BULLET.sub("", note.lines[0].text)
    return note.separator == "::" and bool(DATAVIEW.match(text) or FIELD.match(text))


def _header_decks(header: str) -> list[str]:
    tags = re.search(r"(?mi)^tags?:.*(?:\n[ \t-].*)*", header)
    return DECK_IN_HEADER.findall(tags[0]) if tags else []


def _notes(header: str, lines: list[Line]) -> Iterator[Note]:
    """A tag holds until the next one; at the start of a card's line, for that card alone."""
    decks, started = _header_decks(header), False
    for _, run in groupby(lines, lambda line: line.fenced or is_prose(line)):
        block: list[Line] = []
        named: dict[int, list[str]] = {}
        for line in run:
            own = [] if line.fenced else DECK.findall(masked(line.text))
            text = DECK.sub("", line.text).strip() if own else line.text
            if own and not (is_prose(line) and re.sub(r"#\S+|(?i:^tags:+)", "", text).strip()):
                decks = own
            elif line.fenced or is_prose(line):
                block.append(line._replace(text=text.partition("<!--SR:")[0].rstrip()))
                named[line.number] = own or decks
        for note in _in_block(block):
            text = BULLET.sub("", note.lines[0].text)
            if started or not (FIELD.match(text) and DATAVIEW.match(text)):
                started = True
                yield note._replace(decks=tuple(filter(None, named[note.lines[0].number])))


def _in_block(block: list[Line]) -> Iterator[Note]:
    """The cards among lines that touch."""
    start = 0
    for at, line in enumerate(block):
        if line.fenced:
            continue
        if (mark := line.text.strip()) in ("?", "??"):
            yield Note(block[start:], (), mark, _joined(block[start:at]), _joined(block[at + 1 :]))
            return
        text = BULLET.sub("", line.text)
        # Neither Dataview's [key:: value] nor a deletion in Anki's form parts a card.
        bare = re.sub(
            r"\[[^\[\]]*\]|\([^()]*\)|\{\{[^{}]*\}\}", lambda m: "\0" * len(m[0]), masked(text)
        )
        if (found := re.search(":::?", bare)) and text.strip(": ") and text[:3] != ":::":
            yield from _cloze(block[start:at])
            yield Note(
                [line], (), found[0], text[: found.start()].strip(), text[found.end() :].strip()
            )
            start = at + 1
    yield from _cloze(block[start:])


def _joined(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines).strip()


def _cloze(lines: list[Line]) -> Iterator[Note]:
    text = "\n".join(line.text for line in lines)
    bare = "\n".join("\0" * len(line.text) if line.fenced else masked(line.text) for line in lines)
    marks = list(HIGHLIGHT.finditer(bare))
    grouped = all(mark[3] for mark in marks)
    order: dict[object, int] = {}
    parts, at = [], 0
    for mark in marks:
        number = order.setdefault(mark[3] if grouped else mark.start(), len(order) + 1)
        hidden, hint = (text[slice(*mark.span(group))] for group in (1, 2))
        parts += [text[at : mark.start()], deletion(number, hidden, hint)]
        at = mark.end()
    if marks or numbers(bare):
        yield Note(lines, (), "", ("".join(parts) + text[at:]).strip(), "")
