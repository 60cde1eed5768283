"""Which words of a list's line name the work, and which name its topic, venue or authors."""

import re

from kb.formats.log.dates import YEAR
from kb.formats.log.inline import Line, Span
from kb.model.authors import OTHERS, split_authors

LABEL = r"(?:pdf|doi|arxiv|url|link|html|code|github|paper|slides|video|here|source)"
LABELS = re.compile(
    rf"(?i)(?:\b(?:{LABEL}|notes?|summary|review|project|page|web(?:site|page)?|blog|post|demo"
    r"|abs(?:tract)?|bib(?:tex)?|openreview|official|pytorch|tensorflow|repo|v?\d+)\b|\W)*+"
)
EMOJI = r"[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d]|(?<!\w):[a-z][a-z_\d]+:"
VENUE = rf"(?:[A-Z][A-Za-z]*[A-Z]\w*|arXiv|Nature|Science)[ ,'’-]{{0,2}}(?:{YEAR}|(?<=['’])\d\d)"
ORNAMENT = re.compile(rf"(?:{EMOJI}|\s|\[[^][]{{1,30}}\](?= +\S)|\((?:{VENUE}|{YEAR})\))*")
TAIL = re.compile(
    rf"\s[(\[](?:[^()\[\]]{{0,60}}[ ,])?{YEAR}(?:[-/.]\d\d?){{0,2}}[)\]](?!:|\s*[a-z])"
    rf"|\s[(\[]{VENUE}[^()\[\]]{{0,20}}[)\]](?!:|\s*[a-z])"
    rf"|(?:[,.|]|\s[-–—|])\s(?:In )?(?:{VENUE}|{YEAR})(?=[.,]?\s*(?:$|[(\[]|http))"
    rf"|(?<=\S)\s?(?:(?:{EMOJI})\s?){{1,20}}$"
)
NAME = re.compile(r"(?:(?:[^\W\d_a-z][\w.'’-]*|van|von|der?|den|la|di)\*?(?: |$)){1,4}")
NOT_A_NAME = re.compile(r"\w{3}(?:ing|ion|ment|ity|ive|ysis|ics|ence|ed|ork|al)s?\b|[A-Z]{3}|\d")
QUOTED = re.compile(r'["“]([^"“”]{4,})["”]')


def is_label(text: str) -> bool:
    """Whether a link's text says only what it leads to: `pdf`, `project page`."""
    return bool(LABELS.fullmatch(text))


def named_link(line: Line) -> Span | None:
    """The first link out of the page whose text could be a title."""
    for link in line.links():
        text = line.text[link.start : link.end]
        if not (
            link.address[0] == "#" or text == link.address or text[:2] == "![" or is_label(text)
        ):
            return link
    return None


def people(text: str) -> tuple[str, ...]:
    """The authors, if the text is a list of names and nothing else."""
    names = split_authors(text.strip(" .,:;-–—\n")) if len(text) < 1000 else ()
    if not all(NAME.fullmatch(name.replace(",", "")) for name in names):
        return ()
    inverted = any(" " in name for name in names[1:]) or (len(names) == 2 and OTHERS.search(text))
    if inverted and text.strip().startswith(f"{names[0]},") and " " not in names[0]:
        names = (f"{names[0]}, {names[1]}", *names[2:])  # Roe, Al, and Jo Doe
    if OTHERS.search(text) or re.search(r"\b[A-Z]\.", text):
        return names
    several_words = len(names) > 1 or " " in "".join(names)
    return names if several_words and not NOT_A_NAME.search(text) else ()


def title_start(line: Line) -> int:
    """Where the title begins: after emoji, a bracketed label, or a prefix and its separator."""
    text = line.text
    link = named_link(line)
    quoted = [Span("quote", *found.span()) for found in QUOTED.finditer(text)]
    bold = [span for span in line.spans if span.kind in ("strong", "em")]
    ornament = ORNAMENT.match(text)
    start = ornament.end() if ornament and re.search(r"\w", text[ornament.end() :]) else 0
    if is_label(text[start:]) or text[start:].startswith("http"):
        start = 0
    for span in sorted([*[link] * bool(link), *quoted[:1], *bold[:2]], key=_links_first):
        if span and span.start > start and _is_prefix(line, start, span):
            opening = ORNAMENT.match(text, span.start)
            return opening.end() if opening and opening.end() < span.end else span.start
        if span and span is link and span.start <= start:
            break
    return start


def _links_first(span: Span | None) -> tuple[bool, int]:
    return (span.kind != "link", span.start) if span else (True, 0)


def _is_prefix(line: Line, start: int, span: Span) -> bool:
    before, title = line.text[start : span.start].rstrip(' "“'), line.text[span.start : span.end]
    runs_on = re.match(r" +(?!by |in |arXiv)[a-z]", line.text[span.end :])
    if is_label(title) or runs_on:
        return False
    if any(link.end <= span.start and link.start >= start for link in line.links()):
        return False
    if not re.search(r"\w", before):
        return span.kind != "quote"
    if span.kind == "link" and before.endswith(":") and len(before.split()) <= 5:
        return not people(title) or len(before.split()) <= len(title.split())
    if span.kind != "link" and any(other.start <= start < other.end for other in line.spans):
        return False
    authors = people(re.sub(rf"\(?{YEAR}\)?", "", before))
    if authors and (OTHERS.search(before) or "," in before[:-1] or span.kind == "quote"):
        return True
    parted = re.search(r"(?:[.,|)\]]|\s[-–—])$", before)
    return bool(parted) and span.kind != "em" and len(title.split()) > max(2, len(before.split()))


def without_tail(line: Line, end: int) -> int:
    """Where the title ends once its year, venue, emoji and `by Authors` are off."""
    text = line.text[:end].rstrip()
    if tail := TAIL.search(text):
        end, text = tail.start(), text[: tail.start()]
    if any(span.start == 0 and span.end >= len(text) for span in line.spans):
        return end
    first, *below = text.split("\n")
    if below and "," in below[0] and len(people(below[0])) > 2:
        return len(first)
    for mark in re.finditer(r",? by |\s[-–—]\s|[.,]\s|\n", text[:500]):
        rest = text[mark.end() :]
        certain = OTHERS.search(rest) or re.match(r"[A-Z]\. ", rest) or "by" in mark[0]
        names = people(rest) if certain or rest.count(",") > 1 else ()
        if names and (certain or all(" " in name for name in names)):
            return mark.start()
    return end
