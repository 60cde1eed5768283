"""The authors below a title. One part that is no name spoils them all."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kb.formats.pdf.characters import Characters, whole_characters
from kb.formats.pdf.text import HYPHEN, cleaned
from kb.model import letters
from kb.model.authors import split_authors, surname

MOST_LINES = 40
PARTICLES = "van von der den de del della di da dos du la le ten ter bin al el y".split()
NO_NAME = re.compile(
    r"(?i)\b(?:univ|institu|depart|dept|laborator|college|school|facult|academ|cent(?:er|re)\b"
    r"|hospital|clinic|research|group|team|project|foundation|societ|compan|corporat|inc\b|ltd"
    r"|report|version|package|vignette|manual|guide|edition|chapter|lecture|thesis|draft|paper"
    r"|anonymous|author|introduc|abstract|contents|supplement|appendix|editor|journal|volume"
    r"|(?:the|of|for|in|on|to|with|from|using|by)\b)"
    r"|(?:tions?|ments?|ysis|ics|ology|ences?|ities|ism|odels?|ethods?|ystems?|ning|tive|ical)\b"
)
END = re.compile(r"(?i)\W*(?:a ?b ?s ?t ?r ?a ?c ?t|summary|contents|(?:1\W+)?introduction)\b")


class Line(NamedTuple):
    text: str
    start: int  # among the page's characters
    end: int
    first: int  # a letter that has the line's size
    size: float


def is_raised(characters: Characters, line: Line, at: int) -> bool:
    height = characters.baseline(at) - characters.baseline(line.first)
    return height > 0.2 * line.size and characters.size(at) < 0.9 * line.size


def _with_commas(characters: Characters, line: Line) -> str:
    """A line with a comma for each raised mark and each wide gap, since both part two names."""
    text = ""
    for at in range(line.start, line.end):
        letter = characters.text[at]
        if letter == " " and line.start < at < line.end - 1:
            gap = characters.box(at + 1)[0] - characters.box(at - 1)[2]
            text += ", " if gap > line.size else " "
        else:
            text += "," if is_raised(characters, line, at) else letter
    return cleaned(whole_characters(text))


def authors_of(
    characters: Characters, below: Sequence[Line], stated: str, page: str
) -> tuple[tuple[str, ...], bool]:
    """The names, and whether there may be more. The file's own count if the page has them."""
    read, et_al = _byline(characters, below[:MOST_LINES])
    named, shown = split_authors(stated), letters(page)
    # Some publishers state only the first author, and Word states whoever saved the file.
    if len(named) >= max(len(read), 1) and all(_is_name(n) and surname(n) in shown for n in named):
        return named, not read and len(named) == 1
    return read, et_al


def _byline(characters: Characters, lines: Sequence[Line]) -> tuple[tuple[str, ...], bool]:
    lines = lines[: next((n for n, line in enumerate(lines) if END.match(line.text)), None)]
    fonts = [(characters.font(line.first), round(line.size)) for line in lines]
    names: tuple[str, ...] = ()
    text, other_fonts = "", False
    for at, line in enumerate(lines):
        if fonts[at] != fonts[0]:
            other_fonts = True
            continue
        if END.match(line.text) or (other_fonts and len(line.text) > 60 and "@" not in line.text):
            break
        part = _with_commas(characters, line)
        # A name may be broken over two lines.
        joint = " " if text and not _names(text) else ", "
        if more := _names(text := f"{text}{joint}{part}"):
            runs_on = re.search(r"^\W*(and\b|&)|[,@]", part) or joint == " "
            if names and not (runs_on or other_fonts or _is_open(lines[at - 1].text)):
                return names, True  # in the same font, "Google Brain" looks like a name too
            names = more
        elif not _names(re.sub(r"(,|\band) +\S+( \w\.)*$", "", text)):
            later = (other for n, other in enumerate(lines) if n >= at and fonts[n] == fonts[0])
            return names, bool(names) and any(_names(o.text.partition(",")[0]) for o in later)
    return names, bool(names) and not _names(text)


def _is_open(line: str) -> bool:
    return line.endswith((",", " and", "&"))


def _names(text: str) -> tuple[str, ...]:
    text = re.sub(r"\S*@\S+|\([^()]*\)|^\W*[Bb]y\b|\b(?:Ph\.?D|M\.?D|MSc|MPH)\b\.?", ",", text)
    text = re.sub(r"[\d*∗†‡§¶⋆·•|✉]+|\bAND\b", ",", text.replace(f"{HYPHEN} ", ""))
    names = tuple(name.title() if name.isupper() else name for name in split_authors(text))
    return names if all(map(_is_name, names)) else ()


def _is_name(text: str) -> bool:
    words = [word for word in text.replace(",", "").split() if word not in PARTICLES]
    spelled = [word for word in words if len(word.strip(".")) > 1 and "." not in word]
    shaped = all(
        re.fullmatch(r"(?:[^\W\d_]|[.'’-])+", word) and word[0].isupper() for word in words
    )
    return shaped and len(words) > 1 and 0 < len(spelled) < 4 and not NO_NAME.search(text)
