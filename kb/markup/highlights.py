"""Highlights as they stand in a source's file. Each is one bullet, and the rest is the user's:

    ## Highlights

    - [p. 3, yellow](#at72x700x300x712)
      > The marked passage.

      The comment.

The link holds the rectangles as one word, so that no search for a number finds them.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kb.model.highlights import Highlight, rounded

HEADING = "## Highlights"
SECTION = re.compile(r"(?im)^## +highlights *\n(?:(?!#{1,2} ).*\n)*")
_RECTANGLE = r"-?\d{1,9}(?:x-?\d{1,9}){3}"
BULLET = re.compile(
    r"(?m)^[-*+] \[(?:p\. (?P<page>\d{1,6})|marked)(?:, (?P<colour>[^\]\n]*))?\]"
    rf"\(#at(?P<at>{_RECTANGLE}(?:x{_RECTANGLE})*)?\)"
    r"(?P<text>.*\n(?:(?:[ \t]*\n)*(?:  |\t)[ \t]*\S.*\n)*)"
)
PARTS = re.compile(
    r"\s*(?P<quote>(?:>.*\n)*)\s*(?:!\[\]\((?:\.\./)+(?P<picture>media/[^\s()]+)\)\n)?(?P<rest>[\s\S]*)"
)
# `\[` and `\(` would open a formula, so a bracket is disarmed by what follows it.
MARKS = re.compile(r"[\\`*$<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<=\{)\{|^[#>+=|-]")
BRACKETS = {"[[": "[&#91;", "](": "]&#40;", "]:": "]&#58;"}


class Bullet(NamedTuple):
    """A highlight, and where it stands in a text."""

    highlight: Highlight
    start: int
    end: int


def literal(text: str) -> str:
    """Plain text as one line of Markdown that shows just that."""
    text = MARKS.sub(r"\\\g<0>", " ".join(text.split()))
    text = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
    return re.sub(r"\[\[|\][(:]", lambda mark: BRACKETS[mark[0]], text)


def _plain(markdown: str) -> str:
    for marks, written in BRACKETS.items():
        markdown = markdown.replace(written, marks)
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", markdown)


def written(highlight: Highlight) -> str:
    """One highlight's bullet."""
    page, rectangles, quote, colour, comment, picture = highlight
    label = ", ".join(filter(None, (f"p. {page}" if page else "marked", colour)))
    place = "x".join(str(number) for rectangle in rectangles for number in rectangle)
    comment = re.sub(r"^(?=[>!])", r"\\", "\n".join(comment.strip().splitlines()))
    parts = (quote and f"> {literal(quote)}", picture and f"![](../{picture})", comment)
    lines = "\n\n".join(filter(None, parts)).splitlines()
    return f"- [{label}](#at{place})\n" + "".join(f"  {line}".rstrip() + "\n" for line in lines)


def section(highlights: Sequence[Highlight]) -> str:
    return "\n".join([f"{HEADING}\n", *map(written, highlights)]) if highlights else ""


def bullets(body: str) -> Iterator[Bullet]:
    for found in BULLET.finditer(f"{body}\n") if "](#at" in body else ():
        numbers = [int(number) for number in (found["at"] or "").split("x") if number]
        parts = PARTS.match(re.sub(r"(?m)^(?:  |\t)", "", found["text"]))
        assert parts
        highlight = Highlight(
            page=int(found["page"] or 0),
            rectangles=rounded(numbers[at : at + 4] for at in range(0, len(numbers), 4)),
            quote=_plain(" ".join(re.sub(r"(?m)^>", "", parts["quote"]).split())),
            colour=found["colour"] or "",
            comment=re.sub(r"^\\(?=[>!])", "", parts["rest"].strip()),
            picture=parts["picture"] or "",
        )
        yield Bullet(highlight, found.start(), min(found.end(), len(body)))


def around_highlights(body: str) -> tuple[str, str]:
    """The text above the heading, without its blank lines, and the rest."""
    start = found.start() if (found := SECTION.search(body)) else len(body)
    above = body[:start].rstrip("\n")
    return above and f"{above}\n", body[start:]


def highlights_in(body: str) -> list[Highlight]:
    return [bullet.highlight for bullet in bullets(body)]


def inserted(body: str, new: Sequence[Highlight], order: Sequence[Highlight] = ()) -> str:
    """The body with new highlights in reading order. `order` gives that for those that it has.

    Each goes just above the next one, so that what the user wrote below a highlight stays there.
    """
    if not new:
        return body
    body = body if body.endswith("\n") or not body else f"{body}\n"
    if not (present := list(bullets(body))) and not SECTION.search(body):
        return f"{body}\n{section(new)}" if body.strip() else section(new)
    ranks = {highlight.id: at for at, highlight in enumerate(order)}
    last = re.compile(r"(?m)^#{1,2} |\Z").search(body, _last_end(body, present))
    assert last
    places: dict[int, list[str]] = {}
    for highlight in new:
        later = (b.start for b in present if _precedes(highlight, b.highlight, ranks))
        places.setdefault(next(later, last.start()), []).append(written(highlight))
    for at in sorted(places, reverse=True):
        above = body[:at] if body[:at].endswith("\n\n") or not at else f"{body[:at]}\n"
        body = above + "\n".join(places[at]) + (body[at:] and f"\n{body[at:]}")
    return body


def _last_end(body: str, present: Sequence[Bullet]) -> int:
    return present[-1].end if present else next(SECTION.finditer(body)).end()


def _precedes(one: Highlight, other: Highlight, ranks: dict[str, int]) -> bool:
    if one.page != other.page:
        return one.page < other.page
    if one.id in ranks and other.id in ranks:
        return ranks[one.id] < ranks[other.id]
    if not (one.rectangles and other.rectangles):
        return False
    return one.rectangles[0][3] > other.rectangles[0][3]
