"""The parts that references of every shape have."""

import re
from typing import NamedTuple

from kb.formats.citation.names import Names


def either(*shapes: str) -> re.Pattern[str]:
    return re.compile("|".join(shapes))


YEAR = r"(?:1[5-9]|20)\d\d"
EMOJI = r"[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d]|(?<!\w):[a-z][a-z_\d]+:"
LABEL = either(
    EMOJI,
    r"\s",
    r"Title:",
    r"\0++[-–—:| ]*",
    r"\[[^][]{1,30}\](?=\s+[^\s\0])",  # [12], [CVPR 2020]
    r"\((?:[\w -]{1,20})?\d\)",  # (12), (CVPR 2020)
)
STOP = re.compile(r"(?<!\b[A-Z]\.[A-Z])(?<!\b(?:vs|St|Dr|Mr|[Nn]o|al))\.(?=\s|$|, in )")
# What follows a title, and is no part of any.
DETAILS = either(
    r"\0",
    rf"\s[(\[](?:[^][()]*[\s,])?{YEAR}[-/.\d]*(?:; \0+)?[)\]](?!:|\s*[a-z])",  # (Norton, 1999)
    r"\s\((?:[^()]*, )?(?:Eds?|Trans|Vol|pp)\.[^()]*\)",
    rf"[,;]\s(?:{YEAR}(?=[.,;]|\s*$)|[Vv]ol\.|pp\.|(?:ed|trans)\w*\.? by)",
    r",?\s\(?\d+\w\w [Ee]d",
    r"\s\[[\w ]+\]\.",  # [PhD thesis].
    rf"(?:\s?(?:{EMOJI})){{1,20}}\s*(?=$|\0)",
)
# What shows that a title was not told from the rest of its reference.
LEFT_OVER = either(
    r"^(?:and|&) ", r"\bet al\b", r"\d[,:)]?\s?\d+[-–]\d+$", r"\b(?:pp|[Vv]ol)\. ?\d"
)
YEARS = (  # the surest first
    re.compile(rf"(?<!\d)[(\[](?:[^][():]*[\s,])?({YEAR})(?:[a-z]|[-–/.,][^()]{{0,20}})?[)\]]"),
    # It ends a clause, and is no page.
    re.compile(
        rf"(?<![\d–:/.-])(?<!\b(?:p\.|in) )({YEAR})[a-z]?"
        r"(?=[,;:)\]]|\.(?!\d)|\s*(?:$|[(\[\0|]|[-–—]\s)| [A-Z])"
    ),
)


class Mark(NamedTuple):
    """Words that are set off, as a link's text or by emphasis or quotation marks."""

    start: int
    end: int
    is_link: bool = False


class Citation(NamedTuple):
    start: int  # of the title
    end: int
    names: Names = Names()
    year: str = ""
    doubtful: bool = False


def after_labels(text: str, start: int, end: int) -> int:
    """Past what stands before a reference, unless that is all there is."""
    at = start
    while label := LABEL.match(text, at, end):
        at = label.end()
    return at if re.search(r"\w", text[at:end]) else start


def first_of(text: str, start: int, *patterns: re.Pattern[str]) -> int:
    found = filter(None, (pattern.search(text, start) for pattern in patterns))
    return min((match.start() for match in found), default=len(text))


def find_year(text: str) -> str:
    text = re.split(r"(?i)\b(?:accessed|retrieved|cited)\b", text)[0]
    return next((found[1] for shape in YEARS if (found := shape.search(text))), "")
