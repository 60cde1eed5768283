"""Sources as a Markdown reading list that the log's reader gives back the same."""

import re
from collections.abc import Iterable

from kb.errors import FileError
from kb.formats.log.fields import AS_TYPED, EXACT
from kb.formats.log.reading import read_log
from kb.model import Item

HEADINGS = {
    "paper": "Papers",
    "book": "Books",
    "post": "Posts",
    "talk": "Talks",
    "course": "Courses",
}


def to_markdown(items: Iterable[Item]) -> str:
    sections: dict[str, list[str]] = {heading: [] for heading in HEADINGS.values()}
    for item in items:
        heading = HEADINGS.get(item.type, "Papers")
        sections[heading].append(_entry(item, heading))
    parts = (f"\n## {name}\n\n{''.join(found)}" for name, found in sections.items() if found)
    return "# Reading list\n" + "".join(parts)


def _entry(item: Item, heading: str) -> str:
    """The plainest lines, with a field spelt out wherever they would be read otherwise."""
    item = item._replace(title=" ".join(item.title.split()) or item.id)
    exact: set[str] = set()
    while True:
        lines = _lines(item, exact)
        back = _read_back(heading, lines)
        differing = {name for name in Item._fields if getattr(back, name) != getattr(item, name)}
        if differing & {"doi", "arxiv"}:  # or the link would give the item one that it has not
            differing.add("url")
        if "url" in exact and differing & {"url", "doi", "arxiv"}:  # it is in the title
            differing.add("title")
        if "body" in exact & differing:  # a field's line was kept as a note as well
            differing |= {"authors", "tags", "year", "title"}
        if "status" in differing:
            differing.add("read")
        if differing & {*EXACT, "body"} <= exact:
            return lines
        exact |= differing


def _read_back(heading: str, lines: str) -> Item:
    try:
        entries, _ = read_log(f"## {heading}\n{lines}")
    except FileError:
        return Item()
    return entries[0].item if len(entries) == 1 else Item()


def _lines(item: Item, exact: set[str]) -> str:
    linked = re.fullmatch(r"https?://[^\s<>\\]+", item.url) and "url" not in exact
    title = _escaped(item.title[:1000])
    if "title" in exact:  # its words alone, which give no tag, year or link
        title = " ".join(re.findall(r"[^\W\d_]+", item.title[:1000])) or "Untitled"
    head = f"[{title}]({item.url})" if linked else f"**{title}**"
    others = " et al." * bool(item.et_al and item.authors)
    fields = [
        ("Authors", "" if "authors" in exact else "; ".join(item.authors) + others),
        ("Year", "" if "year" in exact else item.year),
        ("DOI", "" if "doi" in exact else item.doi),
        ("arXiv", "" if "arxiv" in exact else item.arxiv),
        ("Tags", "" if "tags" in exact else ", ".join(item.tags)),
        ("Read on", "" if {"read", "status"} & exact else item.read),
        *[
            (f"Exact {name}", text)
            for name in EXACT
            if name in exact
            for text in _texts(item, name)
        ],
    ]
    below = [f"- {key}: {_escaped(value)}" for key, value in fields if value]
    notes = item.body.rstrip().split("\n") if item.body.strip() else []
    if notes and "body" in exact:
        notes = [f"- {AS_TYPED}", *(f"  > {line}".rstrip() for line in notes)]
    tick = "[x] " * (item.status == "read")
    return f"- {tick}{head}\n" + "".join(f"  {line}".rstrip() + "\n" for line in below + notes)


def _texts(item: Item, name: str) -> tuple[str, ...]:
    value = getattr(item, name)
    return value if isinstance(value, tuple) else ("yes" if value is True else value or "",)


def _escaped(text: str) -> str:
    marks = r"[\\`*\[\]<$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(marks, r"\\\g<0>", " ".join(text.split()))
