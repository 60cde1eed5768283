"""The parts of a card, and the code in them."""

from __future__ import annotations

from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from kb.markup.cloze import numbers

if TYPE_CHECKING:
    from collections.abc import Sequence

    from markdown_it.token import Token

HEADINGS = ("question", "answer", "code", "notes")
PYTHON = ("python", "py", "python3")


class Snippet(NamedTuple):
    """Code to run, and where it is written."""

    code: str
    path: str  # as shown to the user
    line: int  # of the code's first line in that file


class Sections(NamedTuple):
    """A card's body, taken apart."""

    question: str
    answer: str
    notes: str
    snippet: Snippet | None
    idle_code_line: int = 0  # of text under Code where there is no snippet


def split_card(body: str, path: str = "", first_line: int = 1) -> Sections:
    """Divide a body, which starts on `first_line` of the file `path`, at its known headings."""
    lines = body.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    owners = ["preamble"] * len(lines)
    seen, fences = set(), []
    tokens = _blocks(body)
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        start, end = token.map
        if token.type == "heading_open" and (name := section_name(tokens[index + 1])):
            seen.add(name)
            owners[start:] = [""] * (end - start) + [name] * (len(lines) - end)
        elif owners[start] == "code" and _is_python(token):
            fences.append(token)
            owners[start:end] = [""] * (end - start)
        elif owners[start] == "question" and token.type == "paragraph_open":
            # `**Answer**` and `##Answer` are no headings, but what follows must stay hidden.
            for row in (row for row in range(start, end) if _says_answer(lines[row])):
                owners[row:] = [""] + ["answer"] * (len(lines) - row - 1)

    groups = groupby(zip(owners, lines, strict=True), key=lambda pair: pair[0])
    runs = [(owner, "\n".join(line for _, line in group).rstrip()) for owner, group in groups]

    def text(*names: str) -> str:
        return "\n\n".join(run.lstrip("\n") for owner, run in runs if run and owner in names)

    asks = "question" not in seen and ("answer" in seen or bool(numbers(text("preamble"))))
    return Sections(
        question=text("preamble" if asks else "question"),
        answer=text("answer"),
        notes=text("notes", "code") if asks else text("preamble", "notes", "code"),
        snippet=_join(fences, path, first_line),
        idle_code_line=first_line + owners.index("code") if text("code") and not fences else 0,
    )


def card_body(question: str, answer: str) -> str:
    return f"## Question\n\n{question}\n\n## Answer\n\n{answer}\n".replace("\n\n\n", "\n")


def around_notes(body: str) -> tuple[str, str, str] | None:
    """The text up to the end of the Notes heading, its section, and what follows."""
    headings = [
        (name, token.map[0], token.map[1])
        for token, inline in pairwise(_blocks(body.replace("\r", " ")))
        if token.type == "heading_open" and not token.level and token.map
        if (name := section_name(inline))
    ]
    start = next((below for name, _, below in headings if name == "notes"), None)
    if start is None:
        return None
    lines = [f"{line}\n" for line in body.removesuffix("\n").split("\n")]
    end = next((top for _, top, _ in headings if top >= start), len(lines))
    return "".join(lines[:start]), "".join(lines[start:end]), "".join(lines[end:])


def python_in(markdown: str, path: str, first_line: int) -> Snippet | None:
    """All the Python fences of a text, as one snippet."""
    return _join(list(filter(_is_python, _blocks(markdown))), path, first_line)


def _blocks(markdown: str) -> list[Token]:
    from kb.markup.parser import parser

    # Neither a table nor an unclosed formula may swallow the heading below it.
    return parser("inline", "text_join", "table", "math_block").parse(markdown)


def section_name(inline: Token) -> str:
    name = inline.content.strip("*_: \t").casefold()
    return name if name in HEADINGS else "answer" if _says_answer(name) else ""


def _says_answer(line: str) -> bool:
    return line.strip("#*_: \t").casefold() in ("answer", "answers")


def _is_python(token: Token) -> bool:
    language = next(iter(token.info.split()), "").strip("{.}").casefold()
    return token.type == "fence" and token.level == 0 and language in PYTHON


def _join(fences: Sequence[Token], path: str, first_line: int) -> Snippet | None:
    """Blank lines stand for whatever lies between fences, so that line numbers stay true."""
    placed = [(fence.map[0] + 1, fence.content) for fence in fences if fence.map]
    if not any(content.strip() for _, content in placed):
        return None
    top, code = placed[0][0], ""
    for start, content in placed:
        code += "\n" * (start - top - code.count("\n")) + content
    return Snippet(code, path, first_line + top)
