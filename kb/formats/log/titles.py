"""What stands around the title of a source or a card: ticks, tags, addresses and `[pdf]` links."""

import re

from kb.formats.log.fields import HASHTAG, with_tags
from kb.formats.log.inline import LABEL, Line
from kb.model import Item
from kb.model.identifiers import ARXIV, DOI

TICK = re.compile(r"\[([ xX])\]\s+")
STATUS = re.compile(r"\s*[(\[](done|review)(?:ed)?[)\]]", re.IGNORECASE)
END_TAGS = re.compile(rf"(?:\s[(\[]?(?:{HASHTAG}|tags?: ?[\w/-]+),?[)\]]?)+\s*$", re.IGNORECASE)
LEAD_IN = re.compile(rf"(?i)(?:\([^()\0\d]*|\[*(?:\b{LABEL}:\s*|\bdoi )?)\0")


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
    return item, line


def without_addresses(line: Line) -> str:
    """The text, with a NUL for each letter of an address, identifier, picture or `(pdf: …)`."""
    named, text = line.named_links(), line.text
    places = [(link.start, link.end) for link in line.links() if link not in named]
    places += [(span.start, span.end) for span in line.spans if span.kind in ("break", "image")]
    places += [found.span() for pattern in (DOI, ARXIV) for found in pattern.finditer(text)]
    for start, end in places:
        text = text[:start] + "\0" * (end - start) + text[end:]
    return LEAD_IN.sub(lambda lead: "\0" * len(lead[0]), text)


def cut(line: Line, end: int) -> tuple[str, Line]:
    """The title, and the rest of the line."""
    text = line.text[:end]
    if not line.part(0, end).is_struck():
        for span in reversed([span for span in line.spans if span.kind == "s" and span.end <= end]):
            text = f"{text[: span.start]}~~{text[span.start : span.end]}~~{text[span.end :]}"
    title = " ".join(text.split()).rstrip(" ,;:|–—").removesuffix(" -")
    title = re.sub(r"^(?:“(.+)”|\"([^\"]+)\"|[‘'](.+)[’'])$", r"\1\2\3", title).rstrip(",")
    if end < len(line.text) or title != text:
        title = re.sub(r"(?<=[\w)]{2})\.$", "", title)
    rest = line.part(end)
    return title, rest.part(len(rest.text) - len(rest.text.lstrip(" \n.,;:|-–—")))
