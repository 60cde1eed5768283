"""The Markdown of a card as the HTML of a field."""

import re
from collections.abc import Callable
from html import escape

from kb.markup.cloze import DEEPEST, deletions, opening
from kb.markup.html import HtmlRenderer

CLOSER = "\ufdd0"  # a noncharacter, for the `}}` that does end a deletion


class FieldRenderer(HtmlRenderer):
    def __init__(self, attach: Callable[[str], str | None]) -> None:
        """`attach` puts a file in the package and gives its name there, or None if it stays out."""
        self.attach = attach

    def formula(self, latex: str, display: bool) -> str:
        return escape(rf"\[{latex}\]" if display else rf"\({latex}\)", quote=False)

    def media_address(self, target: str) -> str | None:
        return target if re.match("https?://|data:image/", target) else self.attach(target)

    def sound(self, address: str) -> str:
        return f"[sound:{escape(address, quote=False)}]"

    def render(self, markdown: str) -> str:
        return _closed(super().render(markdown)).replace(CLOSER, "}}")


def _closed(text: str, depth: int = 0) -> str:
    """Anki ends a deletion at the first `}}`, so the braces inside one are set apart."""
    parts, at = [], 0
    outermost = deletions(text, DEEPEST - 1) if depth < DEEPEST else ()
    for numbers, inside, hint, start, end in outermost:
        inner = _closed(inside, depth + 1) + (f"::{hint}" if hint else "")
        inner = re.sub(rf"\}}(?=\}}|{CLOSER}|\Z)", "} ", inner)
        parts += [text[at:start], opening(numbers) + inner + CLOSER]
        at = end
    return "".join(parts) + text[at:]
