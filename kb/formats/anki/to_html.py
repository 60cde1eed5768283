"""The Markdown of a card as the HTML of a field."""

import html
import re
from collections.abc import Callable
from functools import cache
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from kb.markup.cloze import DEEPEST, MATH_EDGE, deletions

FORMULA = re.compile(MATH_EDGE)
SOUND = re.compile(r'<a href="([^"]+\.(?:mp3|ogg|wav|m4a|flac|opus|mp4|webm))">.*?</a>')
CLOSER = "\ufdd0"  # a noncharacter, for the `}}` that does end a deletion


def to_html(markdown: str, attach: Callable[[str], str | None]) -> str:
    """`attach` puts a file in the package and gives its name there; None if it is no such file."""

    def image(match: re.Match[str]) -> str:
        name = attach(unquote(html.unescape(match[1])))
        return f'<img src="{quote(name)}"' if name else match[0]

    def sound(match: re.Match[str]) -> str:
        name = attach(unquote(html.unescape(match[1])))
        return f"[sound:{name}]" if name else match[0]

    page = SOUND.sub(sound, re.sub(r'<img src="([^"]+)"', image, _parser().render(markdown)))
    return _closed(page.strip()).replace(CLOSER, "}}")


def _closed(text: str, depth: int = 0) -> str:
    """Anki ends a deletion at the first `}}`, so the braces inside one are set apart."""
    parts, at = [], 0
    outermost = deletions(text, DEEPEST - 1) if depth < DEEPEST else ()
    for number, inside, hint, start, end in outermost:
        inner = _closed(inside, depth + 1) + (f"::{hint}" if hint else "")
        inner = re.sub(rf"\}}(?=\}}|{CLOSER}|\Z)", "} ", inner)
        parts += [text[at:start], f"{{{{c{number}::{inner}{CLOSER}"]
        at = end
    return "".join(parts) + text[at:]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.inline.ruler.before("escape", "math", _math)
    return parser


def _math(state: StateInline, silent: bool) -> bool:
    match = FORMULA.match(state.src, state.pos, state.posMax)
    if not match or "`" in match[0] or re.fullmatch(r"\\\[\w[\w ,.–-]*\\\]", match[0]):
        return False  # the last is a citation with its brackets escaped
    if not silent:
        source = match[0]
        if source.startswith("$"):
            source = rf"\[{source[2:-2]}\]" if source[1] == "$" else rf"\({source[1:-1]}\)"
        state.push("text", "", 0).content = source
    state.pos = match.end()
    return True
