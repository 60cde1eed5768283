"""One line of Markdown as plain text that remembers where its links and emphasis were."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from kb.formats.log.outline import Definition
from kb.markup.parser import parser
from kb.model.identifiers import URL

STYLE_TAG = re.compile(r"(?i)</?(?:b|i|u|em|strong|mark|small|ins|span|font|a)(?:\s[^>]*)?>|<!--")
BREAK = re.compile(r"(?i)</?br ?/?>")
ANCHOR = re.compile(r"""(?i)<a\s[^<>]*?href=["']([^"'<>]+)["'][^<>]*>([^<>]*)</a>""")
BADGE = re.compile(r"(?<!\[)!\[[^][]*\]\(http[^()]*(?:badge|\.svg)[^()]*\) ?")
LINKED_PICTURE = re.compile(r"\[!\[[^][]*\]\([^()]*\)\]\(")
LABEL = r"(?:pdf|doi|arxiv|url|link|html|code|github|paper|slides|video|here|source)"
# A link's text that says only what it leads to: `pdf`, `project page`.
LABELS = re.compile(
    rf"(?i)(?:\b(?:{LABEL}|notes?|summary|review|project|page|web(?:site|page)?|blog|post|demo"
    r"|abs(?:tract)?|bib(?:tex)?|official|repo|v?\d{1,2})\b|\W)*+"
)


class Span(NamedTuple):
    kind: str  # link, strong, em, s (struck out), code, image or break
    start: int
    end: int
    address: str = ""


class Line(NamedTuple):
    text: str
    spans: list[Span]

    def links(self) -> list[Span]:
        """Markdown links and bare addresses, from left to right."""
        marked = [span for span in self.spans if span.address]
        bare = [
            Span("link", found.start(), found.end(), found[0])
            for found in URL.finditer(self.text)
            if not any(span.start <= found.start() < span.end for span in marked)
        ]
        return sorted(marked + bare, key=lambda span: span.start)

    def named_links(self) -> list[Span]:
        """The links whose text could be a title: no address, no label, no aside in brackets."""
        return [link for link in self.links() if self._names_something(link)]

    def _names_something(self, link: Span) -> bool:
        label = self.text[link.start : link.end]
        bracketed = re.search(r"[(\[]", self.text[max(link.start - 1, 1) : link.start + 1])
        is_label = LABELS.fullmatch(label) and not re.match(" [a-z]", self.text[link.end :])
        return not (label == link.address or is_label or (bracketed and label.count(" ") < 3))

    def part(self, start: int, end: int | None = None) -> "Line":
        end = len(self.text) if end is None else end
        spans = [
            span._replace(start=max(span.start, start) - start, end=min(span.end, end) - start)
            for span in self.spans
            if span.start < end and span.end > start
        ]
        return Line(self.text[start:end], spans)

    def without(self, start: int, end: int) -> "Line":
        def moved(place: int) -> int:
            return place - min(max(place - start, 0), end - start)

        spans = [span._replace(start=moved(span.start), end=moved(span.end)) for span in self.spans]
        return Line(self.text[:start] + self.text[end:], spans)

    def is_struck(self) -> bool:
        """Whether a stroke runs through every word."""
        letters = [at for at, letter in enumerate(self.text) if letter.isalnum()]
        return bool(letters) and any(
            span.kind == "s" and span.start <= letters[0] and letters[-1] < span.end
            for span in self.spans
        )

    def markdown(self, own: str = "") -> str:
        """The text on one line, with its links but that to `own`."""
        text = self.text
        for link in reversed(self.links()):
            if (label := text[link.start : link.end]) != link.address != own:
                text = f"{text[: link.start]}[{label}]({link.address}){text[link.end :]}"
        return " ".join(text.split())


def read_line(text: str, definitions: Mapping[str, Definition] | None = None) -> Line:
    known = definitions or {}
    env = {"references": {k: {"href": known[k].address, "title": ""} for k in labels(text, known)}}
    plain = ""
    spans: list[Span] = []
    opened: list[tuple[int, str]] = []
    text = LINKED_PICTURE.sub("[link](", BADGE.sub("", ANCHOR.sub(r"[\2](<\1>)", text)))
    (parsed,) = parser(github=True).parseInline(text, env)
    for token in parsed.children or []:
        if token.nesting == 1:
            opened.append((len(plain), str(token.attrs.get("href", ""))))
        elif token.nesting == -1:
            start, address = opened.pop()
            # Pasting a link over a selected link leaves `[text]([url](address))`.
            address = found[0] if address[:1] == "[" and (found := URL.search(address)) else address
            spans.append(Span(token.type.removesuffix("_close"), start, len(plain), address))
        else:
            start, plain = len(plain), plain + _text(token)
            spans += [Span(kind, start, len(plain))] if (kind := _kind(token)) else []
    return Line(plain, spans)


def labels(text: str, definitions: Mapping[str, Definition]) -> list[str]:
    """The reference links that a text uses."""
    used = map(normalizeReference, re.findall(r"\[([^][]+)\](?!\()", text))
    return [label for label in dict.fromkeys(used) if label in definitions]


def _kind(token: Token) -> str:
    if token.type == "html_inline":
        return "break" if BREAK.match(token.content) else "image" * token.content.startswith("<img")
    return {"code_inline": "code", "image": "image", "hardbreak": "break"}.get(token.type, "")


def _text(token: Token) -> str:
    if token.type == "softbreak" or _kind(token) == "break":
        return "\n"
    if token.type in ("math", "math_display"):
        return str(token.meta["typed"])
    if token.type == "code_inline":
        return token.markup + token.content + token.markup
    if token.type == "image":
        return f"![{token.content}]({token.attrs['src']})"
    return "" if token.type == "html_inline" and STYLE_TAG.match(token.content) else token.content
