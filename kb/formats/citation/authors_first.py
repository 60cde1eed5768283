"""References that open with their authors, as every printed style does."""

import re
from collections.abc import Sequence

from kb.formats.citation.names import ALONE, COMPACT, DITTO, FILED, INVERTED, Names, is_name
from kb.formats.citation.parts import (
    DETAILS,
    LEFT_OVER,
    STOP,
    YEAR,
    Citation,
    Mark,
    either,
    find_year,
    first_of,
)

JOINT = re.compile(  # between the authors and the title
    r"(?:,? \(?[Ee]ds?\.\)?)?(?P<before>[.,:]?)"
    rf"(?:\s(?P<date>\((?:{YEAR}|n\.d\.)[^()]{{0,20}}\)|{YEAR}(?:[a-z]|–\d+)?))?"
    r"(?P<after>[.,:]|\s[-–—]+|)\s+"
)
TITLE_END = either(
    # A question, unless a subtitle follows it and a venue follows that.
    r"(?<=[?!])\s(?![a-z]|(?!In\b)(?:[^\s.\d]+ ){2,}[^\s.\d]+[.?] \D)",
    r"\s\([A-Z](?:[a-z.]|\w+ )[^()]*\)\.?\s*(?:$|\0)",  # (Publisher).
    r";\s(?=[A-Z][^.]*[;:])",  # ; Publisher: Place
)
# In the styles that put a comma after the authors, one ends the title, but not in `A, B, and C`.
COMMA = re.compile(r",\s(?=[^a-z]|in [A-Z\d]|arXiv)(?![\w ]{1,20}, and )")
IMPRINT = re.compile(rf"\([^()]+, {YEAR}\)")


def authors_first(text: str, names: Names, marks: Sequence[Mark]) -> Citation | None:
    """The reference, if these are its authors and not the first words of its title."""
    if not (joint := JOINT.match(text, names.end)):
        return None
    start, dated = joint.end(), bool(joint["date"])
    stop = joint["after"].strip() or ("" if dated else joint["before"] or text[names.end - 1])
    parted = stop in (".", ":", ",") and (joint[0].strip() or not names.et_al)
    if re.match(r"[a-z]+\b(?!:)", text[start:]) and not parted:
        return None  # a sentence: Roe et al. (2020) showed…
    marked = next((mark for mark in marks if start <= mark.start <= start + 1), None)
    if around := next((mark for mark in marks if mark.start <= names.start < mark.end), None):
        within = around.end > start
        if not (dated and (names.sure or (within and (marked or names.several)))):
            return None  # a marked title, however much it looks like names
        text = text[: around.end] if within else text
    commas = stop == "," and not dated
    end = (
        marked.end if marked else first_of(text, start, STOP, DETAILS, TITLE_END, *[COMMA] * commas)
    )
    if not re.search(r"\w" if dated else r"[^\W\d]", text[start:end]):
        return None
    # After `Roe, J.,` comes another name, so such a list broke off at one that fits no form.
    unread = LEFT_OVER.search(text[start:end]) or (commas and names.form in (INVERTED, COMPACT))
    found = Citation(start, end, names, doubtful=bool(unread) and not marked)
    if dated:
        return found if names.sure else _if_dated(text, found, joint, bool(marked))
    if names.form is COMPACT:  # unlike `Vitamin D. A review` and `Explainable AI: a review (2020)`
        return found if (names.several or stop == ".") and find_year(text[end:]) else None
    if names.sure and (names.several or names.form in (INVERTED, DITTO)):
        return found
    if stop not in (".", ",") or names.form is ALONE:
        return None
    return found if marked else _if_undated(text, found, stop)


def _if_dated(text: str, found: Citation, joint: re.Match[str], marked: bool) -> Citation | None:
    """`Hebb (1949). Title`, whose shape `Random Forests (2001). A fine paper` has too."""
    names, after = found.names, joint["after"].strip()
    if not joint["before"] and joint["date"][0].isdigit() and after != ".":
        return None  # Windows 2000 Server
    if marked or joint["before"] or (after == "." and (names.several or names.form is FILED)):
        return found
    if text[found.start].islower() and after != ".":
        return None  # Tides (2020): a survey
    if is_name(text, found.start, found.end) or not (names.several or after in ("", ".", ":")):
        return None  # Dune (1965) - Frank Herbert
    plain = names.several or (after == "." and " " not in names.authors[0])
    return found if plain else found._replace(doubtful=True)


def _if_undated(text: str, found: Citation, stop: str) -> Citation | None:
    """`Jo Roe. Title. Venue, 1999`, whose shape `Deep Tides. Venue 1999` nearly has."""
    start, end, names, *_ = found
    if re.search(rf"{YEAR}$", text[start:end]):
        return None
    if names.form is FILED:
        return found if stop == "." or IMPRINT.search(text) else None
    if not find_year(text[end:]):
        return None
    if names.sure or names.several:
        return found
    return found._replace(doubtful=True) if stop == "." and not is_name(text, start, end) else None
