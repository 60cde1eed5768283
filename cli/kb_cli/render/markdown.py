"""Markdown, code and LaTeX for the terminal."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from kb_cli.terminal import printable


class Lines(NamedTuple):
    """Text that is laid out once the width is known, and never padded to it."""

    lay_out: Callable[[Console, int], Iterable[Text]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.lay_out(console, options.max_width):
            line.rstrip()
            yield from line.render(console, end="\n")


def render(text: str) -> RenderableType:
    """Markdown with formulas. Whatever is not plainly markup shows as it was typed."""
    from kb_cli.render.blocks import document

    return Lines(lambda console, width: document(printable(text), console, width))


def render_code(code: str, first_line: int = 1, language: str = "python") -> RenderableType:
    """Code, numbered as in its file."""
    from kb_cli.render.code_listing import listing

    return Lines(lambda console, width: listing(code, language, console, width, first_line))
