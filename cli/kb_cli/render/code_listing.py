"""Code, highlighted and wrapped."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from kb_cli.terminal import ACCENT, printable


def listing(
    code: str, language: str, console: Console, width: int, first_line: int | None = None
) -> Iterator[Text]:
    """The code's lines, numbered if `first_line` is given. An arrow marks a wrapped line."""
    code = printable(code).expandtabs(4).rstrip()
    text = _highlighted(code, language) if console.color_system and language else Text(code)
    lines = text.split("\n", allow_blank=True)
    gutter = 1 if first_line is None else len(str(first_line + len(lines) - 1))
    room = max(width - gutter - 1, 2)
    for number, line in enumerate(lines, first_line or 0):
        label = "" if first_line is None else str(number)
        indent = min(len(line.plain) - len(line.plain.lstrip(" ")), room // 2)
        for part in line[indent:].wrap(console, room - indent, overflow="fold"):
            yield Text.assemble((label.rjust(gutter), "dim"), " " * (1 + indent), part)
            label = "↪"


def _highlighted(code: str, language: str) -> Text:
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Keyword, Operator, is_token_subtype
    from pygments.util import ClassNotFound

    text = Text(code)
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return text
    for start, kind, word in lexer.get_tokens_unprocessed(code + "\n"):
        if is_token_subtype(kind, Keyword) or kind is Operator.Word:
            text.stylize(ACCENT, start, start + len(word))
        elif is_token_subtype(kind, Comment):
            text.stylize("dim", start, start + len(word))
    return text
