"""Card lines: `427: title`, `186, 222: title`, `199 to ~217: title`, `xx?: an idea`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kb.errors import KbError
from kb.formats import limits
from kb.formats.log.dates import DATE
from kb.formats.log.inline import Line
from kb.formats.log.notes import as_list, note
from kb.formats.log.outline import Node
from kb.formats.log.titles import cut, read_marks, without_addresses
from kb.model import Entry, Item, key, plain_words

NUMBER = r"(?:#|cards? ?#?|no\. ?)?~?(\d{1,18}[a-z]?)\b(\??)"
SPAN = re.compile(rf"{NUMBER}(?:(?: ?(?:to|through|\.\.+) ?|[-–]| [-–] (?=~?\d+:)){NUMBER})?", re.I)
NUMBERS = rf"{SPAN.pattern}(?:(?: ?[,&+/] ?(?:and )?| and ){SPAN.pattern})*"
LEAD = re.compile(
    rf"(?:(?P<idea>#?x{{2,}}\b\??|\?+)|(?P<numbers>{NUMBERS}))(?: ?\((?P<aside>[^()]*)\)(?= ?:))?"
    r"(?P<stop> ?[:：](?!\d\d\b)|[.)](?!\S)| [-–—]+(?!\S)| ?—|\s*$|(?=\s))\s*",
    re.IGNORECASE,
)
PAGE = r"(?:pp?\.? ?|pages? |ch(?:apter|\.)? ?|sec(?:tion|\.) ?|§ ?)\d"
# Where a card's reference starts: an address, `see`, or the aside that cites a page or authors.
REFERENCE = re.compile(
    r"\0|(?:[(\[]|[,;:]\s|\s[-–—]+\s|—)\s*(?:also )?(?i:see|cf)\b|(?<=[.?!])\s(?:See|[Cc]f)\b"
)
CITED = re.compile(rf"(?:[,(]|\s[-–—]|\b[A-Z]\w*|\bbook)\s*\b(?={PAGE})|\b[ea]t\.? al\b")
ASIDE = re.compile(r"\s[-–—]+\s|—|:\s(?=[A-Z])|\s\((?![^()]*\))")


class CardLine(NamedTuple):
    """What one line says of one card."""

    node: Node
    item: Item
    notes: list[Node]
    vagueness: tuple[bool, int]  # under "Card reviews", and how many cards share the line


class Reading(NamedTuple):
    cards: list[Item]
    notes: list[Node]
    remark: str = ""


def starts_with_number(text: str) -> bool:
    lead = LEAD.match(text)
    return bool(lead and lead["stop"] and not DATE.match(text))


def read_cards(item: Item, line: Line, ordinal: str) -> Reading:
    """The cards of one line. `ordinal` is its place in a numbered list, if that is its number."""
    item, line = read_marks(item, line)
    notes = []
    if date := DATE.match(line.text):
        notes, line = [note(date[0].rstrip(" :,–—-"))], line.part(date.end())
    numbers, remark = {ordinal: False}, ""
    lead = LEAD.match(line.text)
    if lead and (lead["stop"] or not (ordinal or _is_quantity(lead, line.text))):
        numbers = _numbers(lead["numbers"]) if lead["numbers"] else {"": False}
        item = _struck(item, line.part(0, lead.start("stop")))
        notes += [note(lead["aside"])] if lead["aside"] else []
        line = line.part(lead.end())
    elif not ordinal:
        remark = "this line starts with no card number, such as `12:`, so it is kept as an idea."
    end = _title_end(line)
    title, rest = cut(line, end)
    item = _struck(item, line.part(0, end))
    links = line.links()
    item = item._replace(title=title, url=links[0].address if links else "")
    notes += [note(link.address) for link in line.part(0, end).links()[1:]]
    if rest.markdown() != item.url:
        notes.append(note(rest.markdown()))
    if len(numbers) > 1:
        first, *_, last = numbers
        item = item._replace(groups=(f"{first} with {last}",))
    cards = [
        item._replace(id=number, idea=not number, status=item.status or "tentative" * unsure)
        for number, unsure in numbers.items()
    ]
    return Reading(cards, notes, remark)


def _struck(item: Item, words: Line) -> Item:
    return item._replace(status="struck out") if words.is_struck() else item


def _title_end(line: Line) -> int:
    text = without_addresses(line)
    ends = [found.start() for found in REFERENCE.finditer(text)]
    ends += [link.start for link in line.links() if re.search(r"\s[-–—]\s$", text[: link.start])]
    for cited in CITED.finditer(text):
        if asides := list(ASIDE.finditer(text[: cited.end() + 1])):
            ends.append(asides[-1].start())
        elif cited[0][0] == "," and not re.search(rf"\b{PAGE}", text[: cited.start()]):
            ends.append(cited.start())
    return min(filter(None, ends), default=len(text))


def _is_quantity(lead: re.Match[str], text: str) -> bool:
    """Whether figures with no separator after them are words of a title: `80/20 rule`, `3D`."""
    figures = lead[0].strip()
    runs_on = re.fullmatch(r"~?\d.*[^?]|\d", figures) and text[lead.end() :]
    return bool(runs_on or re.fullmatch(r"\d+[a-zA-Z]", figures))


def _numbers(text: str) -> dict[str, bool]:
    """Each number of `31, 31A, 40 to ~42, 62?`, and whether it has a question mark."""
    numbers = {}
    for first, unsure, last, last_unsure in SPAN.findall(text):
        for number in _range(first, last) if last else [first]:
            numbers[number] = bool(unsure or last_unsure)
        if len(numbers) > limits.RANGE_LENGTH:
            raise KbError(f"a line names at most {limits.RANGE_LENGTH:,} cards. Split this one.")
    return numbers


def _range(first: str, last: str) -> list[str]:
    if first[:-1] == last[:-1] and first[-1].isalpha() and first[-1] < last[-1]:
        letters = filter(str.isalpha, map(chr, range(ord(first[-1]), ord(last[-1]) + 1)))
        return [first[:-1] + letter for letter in letters]
    if not (first + last).isdigit() or int(first) > int(last):
        raise KbError(f'"{first} to {last}" is no range. Write both numbers in full, lower first.')
    if int(last) - int(first) >= limits.RANGE_LENGTH:
        raise KbError(
            f'"{first} to {last}" is more than the {limits.RANGE_LENGTH:,} cards '
            "that a range may hold. Correct it or split it."
        )
    return [str(number).zfill(len(first)) for number in range(int(first), int(last) + 1)]


def gather(lines: Iterable[CardLine]) -> list[Entry]:
    """One entry for each number, however many lines name it."""
    by_number: dict[str, list[CardLine]] = {}
    for line in lines:
        by_number.setdefault(key(line.item.id), []).append(line)
    return [_one_card(group) for group in by_number.values()]


def _one_card(lines: list[CardLine]) -> Entry:
    best, *others = sorted(lines, key=lambda line: (not line.item.title, line.vagueness))
    item, notes = best.item, list(best.notes)
    titles = {(), tuple(plain_words(item.title))}
    for other in others:
        title = tuple(plain_words(other.item.title))
        if title not in titles:
            notes.append(note(other.item.title))
        if item.url and other.item.url not in ("", item.url):
            notes.append(note(other.item.url))
        titles.add(title)
        notes += other.notes
        item = item._replace(
            groups=tuple(dict.fromkeys(item.groups + other.item.groups)),
            tags=tuple(dict.fromkeys(item.tags + other.item.tags)),
            url=item.url or other.item.url,
        )
    # A review that was struck out or in doubt says nothing about the card itself.
    words = [line.item.status for line in others if line.item.status in ("done", "review")]
    status = item.status or next(iter(words), "")
    return Entry(best.node.line, item._replace(status=status, body=as_list(notes)))
