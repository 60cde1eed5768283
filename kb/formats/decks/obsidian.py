"""The cards of obsidian-spaced-repetition, with its default separators."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from kb.errors import Problem
from kb.formats import limits
from kb.formats.contents import Contents, DeckCard
from kb.formats.decks.markup import HEADING, RULE, Line, deletion, is_prose, split
from kb.markup.cloze import DEEPEST, deletions, numbers
from kb.markup.maths import masked
from kb.model import Item

DECK = re.compile(r"(?i)(?<!\S)#flashcards?(?:/([\w/-]+))?(?![\w-])")
DECK_IN_HEADER = re.compile(r"(?i)(?<![\w/-])flashcards?(?:/([\w/-]+))?(?![\w-])")
HIGHLIGHT = re.compile(
    r"==(?=[^\s=])([^=\n]+(?:=[^=\n]+)*)==(?:\^\[([^\]]*)\])?(?:\[\^([1-9]\d{0,2}|[ash]+)\])?"
)
# Inside a highlight: the cards that hide it, the answer, and a hint.
INSIDE = re.compile(r"(?:([1-9]\d{0,2}|[ash]+);;)?(.+?)(?:;;(.+))?")
CALLOUT = re.compile(r"(?m)^> ?\[!sr\|card-metadata\].*(?:\n>[ >]*$)*\n?")  # without its comment
BLOCK_ID = re.compile(r"(?:^|\s+)\^[a-zA-Z0-9-]+$")
MARKS = ("?", "??")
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
        card = DeckCard(line, item, front, back, lines=[each.text for each in lines])
        if separator and not (front and back):
            message = f"not imported: a card needs text on both sides of {separator}."
            problems.append(Problem(path, line, message))
        elif front.count("{{c") > limits.DELETIONS:
            message = f"not imported: a card may have {limits.DELETIONS} deletions. Split it."
            problems.append(Problem(path, line, message))
        elif separator in (":::", "??"):
            card = card._replace(item=item._replace(groups=(str(line),)))
            cards += card, card._replace(question=back, answer=front)
        else:
            cards.append(card)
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
    for _, run in groupby(lines, _is_text):
        block: list[Line] = []
        named: dict[int, list[str]] = {}
        for line in run:
            own = [] if line.fenced else DECK.findall(masked(line.text))
            text = DECK.sub("", line.text).strip() if own else line.text
            words = re.sub(r"#\S*|(?i:^tags:+)", "", text).strip()
            if own and not (words and is_prose(line)):
                decks = own
            if _is_text(line) and (words or not own):
                block.append(line._replace(text=text.partition("<!--SR:")[0].rstrip()))
                named[line.number] = own or decks
        for note in _in_block(block):
            text = BULLET.sub("", note.lines[0].text)
            if started or not (FIELD.match(text) and DATAVIEW.match(text)):
                started = True
                yield note._replace(decks=tuple(filter(None, named[note.lines[0].number])))


def _is_text(line: Line) -> bool:
    return line.fenced or bool(line.text.strip() and not RULE.match(line.text))


def _in_block(block: list[Line]) -> Iterator[Note]:
    """The cards among lines that touch."""
    start = 0
    for at, line in enumerate(block):
        if line.fenced or at < start:
            continue
        if (mark := line.text.strip()) in MARKS:
            end = _answer_end(block, at)
            front, back = _joined(block[start:at]), _joined(block[at + 1 : end])
            yield Note(block[start:end], (), mark, _unheaded(front), back)
            start = end
            continue
        text = _unheaded(BULLET.sub("", _joined([line])))
        bare = _outside_markup(text)
        found = re.search(":::", bare) or re.search("::", bare)
        asks = any(
            not below.fenced and below.text.strip() in MARKS for below in block[at + 1 : at + 2]
        )
        if found and not asks and text.strip(": ") and text[:3] != ":::":
            yield from _cloze(block[start:at])
            yield Note(
                [line], (), found[0], text[: found.start()].strip(), text[found.end() :].strip()
            )
            start = at + 1
    yield from _cloze(block[start:])


def _answer_end(block: list[Line], mark: int) -> int:
    """An answer runs to the blank line, or to a heading that is the next question or ends it."""
    heading = None
    for at in range(mark + 1, len(block)):
        if not block[at].fenced and HEADING.match(block[at].text) and at > mark + 1:
            heading = at
        elif heading and not block[at].fenced and block[at].text.strip() in MARKS:
            break
    else:
        return heading if heading == len(block) - 1 else len(block)
    return heading


def _outside_markup(text: str) -> str:
    """The line with all blotted out in which `::` is text, such as Dataview's [key:: value]."""
    bare = list(masked(text))
    for *_, start, end in deletions(text, DEEPEST - 1):  # the outermost
        bare[start:end] = "\0" * (end - start)
    # The first `==` of `a==b::c==d` opens no highlight.
    spans = rf"(?<![a-zA-Z0-9)]){HIGHLIGHT.pattern}|\[[^\[\]]*\]|\([^()]*\)|\{{\{{[^{{}}]*\}}\}}"
    return re.sub(spans, lambda span: "\0" * len(span[0]), "".join(bare))


def _unheaded(text: str) -> str:
    """A heading that is the whole question needs no marks."""
    return re.sub(r"^#{1,6}\s+(.*)$", r"\1", text)


def _joined(lines: list[Line]) -> str:
    """Their text, without what the plug-in and Obsidian add to it."""
    text = CALLOUT.sub("", "\n".join(line.text for line in lines)).strip()
    found = BLOCK_ID.search(masked(text))
    return text[: found.start()] if found else text


def _cloze(lines: list[Line]) -> Iterator[Note]:
    text = _joined(lines)
    fenced = {line.text for line in lines if line.fenced}
    bare = "\n".join("\0" * len(row) if row in fenced else masked(row) for row in text.split("\n"))
    marks = list(HIGHLIGHT.finditer(bare))
    insides = [INSIDE.fullmatch(bare, *mark.span(1)) for mark in marks]
    labels = [inside[1] if inside else None for inside in insides]
    if not any(labels):  # a footnote after one highlight of several is only a footnote
        noted = [mark[3] for mark in marks]
        labels = noted if all(noted) else [str(n) for n in range(1, len(marks) + 1)]
    parts, at = list[str](), 0
    for mark, inside, label in zip(marks, insides, labels, strict=True):
        if inside and label:  # beside numbered ones, any other is a plain highlight
            hint = text[slice(*(inside.span(3) if inside[3] else mark.span(2)))]
            parts += (
                text[at : mark.start()],
                deletion(_hiding(label), text[slice(*inside.span(2))], hint),
            )
            at = mark.end()
    if marks or numbers(bare):
        yield Note(lines, (), "", _unheaded("".join(parts) + text[at:]), "")


def _hiding(label: str) -> list[int]:
    """The cards that hide a deletion: `2`, or a letter for each card: ask, show or hide."""
    if label.isdecimal():
        return [int(label)]
    return [n for n, letter in enumerate(label[: limits.DELETIONS], 1) if letter != "s"]
