"""Where an entry's title ends, and the marks around it that are no part of it."""

import re

from kb.formats.log.fields import HASHTAG, with_tags
from kb.formats.log.inline import Line, Span
from kb.formats.log.names import LABEL, QUOTED, is_label, without_tail
from kb.model import Item
from kb.model.identifiers import ARXIV, DOI

TICK = re.compile(r"\[([ xX])\]\s+")
STATUS = re.compile(r"\s*[(\[](done|review)(?:ed)?[)\]]", re.IGNORECASE)
END_TAGS = re.compile(rf"(?:\s[(\[]?(?:{HASHTAG}|tags?: ?[\w/-]+),?[)\]]?)+\s*$", re.IGNORECASE)
PAGE = r"(?:pp?\.? ?|pages? |ch(?:apter|\.)? ?|sec(?:tion|\.) ?|§ ?)\d"
SEE = re.compile(
    r"(?:[(\[]|[,;:]\s|\s[-–—]+\s|—)\s*(?:also )?(?i:see|cf)\b|(?<=[.?!])\s(?:See|[Cc]f)\b"
)
CITED = re.compile(rf"(?:[,(]|\s[-–—]|\b[A-Z]\w*|\bbook)\s*\b(?={PAGE})|\b[ea]t\.? al\b")
ASIDE = re.compile(r"\s[-–—]+\s|—|:\s(?=[A-Z])|\s\((?![^()]*\))")


def read_marks(item: Item, line: Line) -> tuple[Item, Line]:
    """Take a tick, `(done)`, `(review)` and closing tags off the line and put them on the item."""
    if tick := TICK.match(line.text):
        item = item._replace(status="" if tick[1] == " " else "done" if item.is_card else "read")
        item = item._replace(read=item.read if item.status else "")
        line = line.part(tick.end())
    while status := STATUS.search(line.text):
        item = item._replace(status=status[1].lower())
        line = line.without(*status.span())
    if tags := END_TAGS.search(line.text):
        item = with_tags(item, re.sub(r"[()]", "", tags[0]))
        line = line.part(0, tags.start())
    return (item._replace(status="struck out") if line.is_struck() else item), line


def source_title_end(line: Line) -> int:
    """A link or emphasis that opens the line is the title; else it runs up to a link or a year."""
    text = line.text
    ends = [_link_start(line)]
    for span in line.spans:
        # A colon after bold text starts a subtitle: `**DeepHit**: a deep learning approach`.
        colon = "|:" if span.kind == "link" else ""
        after = rf" *(?:[\n(\[,.;|—]{colon}|[-–]+\s|by\s)"
        if span.kind == "link" or len(text[: span.end].split()) > 2:
            after += r"| +[^a-z\s]"
        if span.start == 0 and span.kind not in ("s", "code") and re.match(after, text[span.end :]):
            ends.append(span.end)
        if span.kind == "break" or (span.kind == "link" and _is_closing_label(line, span)):
            ends.append(len(text[: span.start].rstrip("[( ")))
    if (quoted := QUOTED.match(text)) and not re.match(
        r":| +(?!by |in [A-Z]|arXiv)[a-z]", text[quoted.end() :]
    ):
        ends.append(quoted.end())
    return without_tail(line, min(filter(None, ends), default=len(text)))


def _is_closing_label(line: Line, link: Span) -> bool:
    label = line.text[link.start : link.end]
    return is_label(label) and not re.match(r" [a-z]", line.text[link.end :])


def card_title_end(line: Line) -> int:
    """A card's title runs up to its reference: a link, `see …`, `cf. …` or a cited page."""
    text = line.text
    ends = [_link_start(line)]
    if see := SEE.search(text):
        ends.append(see.start())
    for cited in CITED.finditer(text):
        asides = [aside.start() for aside in ASIDE.finditer(text[: cited.end() + 1])]
        if asides:
            ends.append(asides[-1])
            break
        if cited[0][0] == "," and not re.search(rf"\b{PAGE}", text[: cited.start()]):
            ends.append(cited.start())
            break
    return min(filter(None, ends), default=len(text))


def _link_start(line: Line) -> int:
    """Where the first address, identifier or `[pdf]` begins, with the words that lead up to it."""
    text = line.text
    starts = [
        link.start
        for link in line.links()
        if re.fullmatch(rf"(?i)\W*{LABEL}\W*", label := text[link.start : link.end])
        or label == link.address
        or re.search(r"(?:[(\[]|\s[-–—]\s)$", text[: link.start])
    ]
    starts += [found.start() for found in (DOI.search(text), ARXIV.search(text)) if found]
    before = text[: min(filter(None, starts), default=0)]
    lead = re.search(rf"(?i)\([^()]*$|\[*(?:\b{LABEL}:\s*|\bdoi )?$", before)
    return lead.start() if lead else len(before)


def cut(line: Line, end: int) -> tuple[str, Line]:
    """The title, and the rest of the line."""
    text = line.text[:end]
    if not line.part(0, end).is_struck():
        for span in reversed([span for span in line.spans if span.kind == "s" and span.end <= end]):
            text = f"{text[: span.start]}~~{text[span.start : span.end]}~~{text[span.end :]}"
    title = " ".join(text.split()).rstrip(" ,;:|–—").removesuffix(" -")
    if end < len(line.text):
        title = re.sub(r"(?<=\w\w\w)\.$", "", title)
    title = re.sub(r'^["“]([^"“”]+?)[.,]?["”]$', r"\1", title)
    rest = line.part(end)
    return title, rest.part(len(rest.text) - len(rest.text.lstrip(" \n.,;:|-–—")))
