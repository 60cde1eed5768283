"""References that open with their title, as people type them in a list."""

import re
from collections.abc import Sequence

from kb.formats.citation.names import SPOKEN, Names, is_name, read_names
from kb.formats.citation.parts import (
    DETAILS,
    LEFT_OVER,
    STOP,
    YEAR,
    Citation,
    Mark,
    after_labels,
    find_year,
    first_of,
)

VENUE = re.compile(  # `. In Neural Computation, 2019`, `, ICML 2019` or ` (ICML'19)`
    r"(?:\.\s(?:[A-Z][\w/&.-]*:?,?\s(?:(?:of|[io]n|for|the|and)\s){0,2}){0,12}"
    r"|(?:,|\s[-–—|])\s(?:[A-Z]\w+ ?|\w+[A-Z]\w*, )?|\s[(\[][A-Z]\w*?)"
    rf"(?:{YEAR}|['’]\d\d)(?=[.,)\]]?\s*(?:$|[(\[\0]))"
)
BREAK = re.compile(r",?\sby\s|\s[-–—|]\s|(?<!\b[A-Z])[.,]\s|\n|\s\(")
LEAD = re.compile(rf"(?:\W|{YEAR})*(?:by\s)?")
ABSTRACT = re.compile(r"\w{5}(?:ing|ion|ity|ive|ment|ysis)s?\b")  # "Clustering", but not "Welling"


def title_first(text: str, start: int, marks: Sequence[Mark], is_book: bool) -> Citation:
    if mark := next((mark for mark in marks if _is_title(text, start, mark)), None):
        start = after_labels(text, max(start, mark.start), mark.end)
        aside = DETAILS.search(text, start, mark.end)  # [Title (2013)](address)
        end = mark.end
        if aside and (aside[0] == "\0" or (aside.end() == end and aside[0][0] == " ")):
            end = aside.start()
        return Citation(start, end, _names_after(text, end, is_book, marked=True) or Names())
    end = first_of(text, start, DETAILS, VENUE)
    for mark in marks:
        if mark.is_link and re.search(r"[-–—|.\n] ?$", text[start : mark.start]):
            end = min(end, mark.start)
    breaks = (found.start() for found in BREAK.finditer(text, start + 1, min(end, 500)))
    named = ((at, names) for at in (*breaks, end) if (names := _names_after(text, at, is_book)))
    end, names = next(named, (end, Names()))
    if _is_unread(text, start, end, names):
        return Citation(start, f"{text}\0".index("\0", start), doubtful=True)
    return Citation(start, end, names)


def _is_title(text: str, start: int, mark: Mark) -> bool:
    """Whether marked words open the line, or follow a mere prefix: `Topic:`, `2017 -`."""
    before, words = text[start : mark.start].rstrip(' "“'), text[mark.start : mark.end].split()
    if not re.search(r"\w", before):
        return mark.end > start
    if mark.is_link and before.endswith(":"):
        return len(before.split()) <= 5
    return before[-1] in "-–—.,|)]" and len(words) > max(2, len(before.split()))


def _names_after(text: str, at: int, is_book: bool, marked: bool = False) -> Names | None:
    """The authors that follow a title. A venue has the shape of one name, but no book has one."""
    lead = found[0] if (found := LEAD.match(text, at)) else ""
    by = "by" in lead or (is_book and bool(re.search(r"[-–—]\s", lead)))
    for names in read_names(text, at + len(lead)):
        words, rest = text[names.start : names.end], text[names.end :]
        if not names.several and re.match(rf"[.,]? (?!{YEAR})\d|\. \w{{1,6}}\.", rest):
            continue  # J. Mach. Learn. Res. 12
        if names.sure and (names.several or "." in words):  # not `Ann Arbor, MI`
            return names
        if marked and ("by" in lead or len(names.authors) > 2):
            return names
        if "&" in words and (marked or re.match(rf",? {YEAR}\)", rest)):
            return names
        if names.form is SPOKEN and (by or names.several):
            # Not `by Spectral Clustering`, nor `Computer Vision and Pattern Recognition`.
            return names if "," in words or not ABSTRACT.search(words) else None
        if "by" in lead and names.several:
            return names
    return None


def _is_unread(text: str, start: int, end: int, names: Names) -> bool:
    """Whether an unmarked title may hold authors or a venue, or be the author itself."""
    title = text[start:end].rstrip(". ")
    if LEFT_OVER.search(title) or (STOP.search(title) and find_year(text[start:])):
        return True
    if names.authors and any(opening.sure for opening in read_names(text, start)):
        return True  # Roe J, Xia Ada, Doe A: one list, broken at a name that fits no form
    if names.authors:  # Jo Roe - Deep Tides
        return is_name(title, 0, len(title)) and " by " not in text and not names.sure
    return any(is_name(title, by.end(), len(title)) for by in re.finditer(" by ", title))
