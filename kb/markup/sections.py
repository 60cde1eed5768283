"""The parts of a card, and the code in them."""

from __future__ import annotations

import re
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from kb.markup.cloze import numbers

if TYPE_CHECKING:
    from collections.abc import Sequence

    from markdown_it.token import Token

    from kb.model import Item

HEADINGS = ("question", "answer", "code", "notes")
# One line that starts with a letter is a paragraph, and with this many it is no `Answer` label.
PLAIN = re.compile(r"(?=(?:[^a-z\n]*[a-z]){8})[A-Za-z].*")
LANGUAGES = {"python": "python", "py": "python", "python3": "python", "r": "r"}


class Snippet(NamedTuple):
    """Code to run, and where it is written."""

    code: str
    path: str  # as shown to the user
    line: int  # of the code's first line in that file
    language: str = "python"  # or "r"


class Sections(NamedTuple):
    """A card's body, taken apart."""

    question: str
    answer: str
    notes: str
    snippet: Snippet | None
    idle_code_line: int = 0  # of what is under Code and looks as if it should run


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
        elif owners[start] == "code" and _language(token):
            fences.append(token)
        elif owners[start] == "question" and token.type == "paragraph_open":
            # `**Answer**` and `##Answer` are no headings, but what follows must stay hidden.
            for row in (row for row in range(start, end) if _says_answer(lines[row])):
                owners[row:] = [""] + ["answer"] * (len(lines) - row - 1)

    # A snippet has one language. Beside Python, R is only shown.
    running = [fence for fence in fences if _language(fence) == "python"] or fences
    for start, end in (fence.map for fence in running if fence.map):
        owners[start:end] = [""] * (end - start)

    groups = groupby(zip(owners, lines, strict=True), key=lambda pair: pair[0])
    runs = [(owner, "\n".join(line for _, line in group).rstrip()) for owner, group in groups]

    def text(*names: str) -> str:
        return "\n\n".join(run.lstrip("\n") for owner, run in runs if run and owner in names)

    asks = "question" not in seen and ("answer" in seen or bool(numbers(text("preamble"))))
    idle = running != fences or (text("code") and not fences)
    return Sections(
        question=text("preamble" if asks else "question"),
        answer=text("answer"),
        notes=text("notes", "code") if asks else text("preamble", "notes", "code"),
        snippet=_join(running, path, first_line),
        idle_code_line=first_line + owners.index("code") if idle else 0,
    )


def card_body(question: str, answer: str) -> str:
    return f"## Question\n\n{question}\n\n## Answer\n\n{answer}\n".replace("\n\n\n", "\n")


def contained(text: str) -> str:
    """Text that would start a section, a snippet or an endless fence is set as a quotation."""
    text = "\n".join(text.replace("\0", "").splitlines()).strip()
    if PLAIN.fullmatch(text):
        return text
    probe = split_card(f"## Question\n\n{text}\n\n## Answer\n\nend\n")
    if probe == Sections(text, "end", "", None):
        return text
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def has_answer(card: Item) -> bool:
    """Whether review has an answer to show: under its heading, as a cloze or a drill, or as prose.

    The bullets that a log adds only say where to look, and a first line may stand for the title.
    """
    question, answer, notes, *_ = split_card(card.body)
    prose = [line for line in notes.split("\n") if not re.match(r"[-*+] |\s|$", line)]
    own = prose if card.title or question else prose[1:]
    return bool(answer.strip() or own or card.drill or numbers(f"{card.title}\n{question}"))


def sections_of(body: str) -> list[tuple[str, str, str]]:
    """The name, heading and text of each section as typed. What is above them all has no name."""
    lines = [f"{line}\n" for line in body.removesuffix("\n").split("\n")] if body else []
    headings = [("", 0, 0)] + [
        (name, token.map[0], token.map[1])
        for token, inline in pairwise(_blocks(body.replace("\r", " ")))
        if token.type == "heading_open" and not token.level and token.map
        if (name := section_name(inline))
    ]
    ends = [*(top for _, top, _ in headings[1:]), len(lines)]
    return [
        (name, "".join(lines[top:below]), "".join(lines[below:end]))
        for (name, top, below), end in zip(headings, ends, strict=True)
    ]


def around_notes(body: str) -> tuple[str, str, str] | None:
    """The text up to the end of the Notes heading, its section, and what follows."""
    sections = sections_of(body)
    texts = [heading + text for _, heading, text in sections]
    for at, (name, heading, text) in enumerate(sections):
        if name == "notes":
            return "".join(texts[:at]) + heading, text, "".join(texts[at + 1 :])
    return None


def with_section(body: str, name: str, text: str) -> str:
    """The body with `text` at the end of one of the HEADINGS, which is added if need be."""
    (_, _, above), *sections = sections_of(body)
    if name == "answer" and above.strip() and above.strip() not in split_card(body).question:
        # An Answer heading would turn it into the question.
        return with_section(with_section(body[len(above) :], "notes", above), name, text)
    names = [own for own, _, _ in sections]
    parts = [above, *(heading + own for _, heading, own in sections)]
    if name in names:
        at = names.index(name) + 1
        tight = text.startswith("- ") and re.search(r"(?m)^(- | ).*\s*\Z", parts[at])
        parts[at] = parts[at].rstrip() + ("\n" if tight else "\n\n") + text.strip("\n") + "\n"
    else:
        later = HEADINGS[HEADINGS.index(name) :]
        at = next((n for n, own in enumerate(names, 1) if own in later), len(parts))
        parts.insert(at, f"## {name.title()}\n\n{text.strip(chr(10))}".rstrip() + "\n")
    return "\n".join(part.rstrip("\n") + "\n" for part in parts if part.strip())


def python_in(markdown: str, path: str, first_line: int) -> Snippet | None:
    """All the Python fences of a text, as one snippet."""
    return _join([t for t in _blocks(markdown) if _language(t) == "python"], path, first_line)


def _blocks(markdown: str) -> list[Token]:
    from kb.markup.parser import parser

    # Neither a table nor an unclosed formula may swallow the heading below it.
    return parser("inline", "text_join", "table", "math_block").parse(markdown)


def section_name(inline: Token) -> str:
    name = inline.content.strip("*_: \t").casefold()
    return name if name in HEADINGS else "answer" if _says_answer(name) else ""


def _says_answer(line: str) -> bool:
    return line.strip("#*_: \t").casefold() in ("answer", "answers")


def _language(token: Token) -> str:
    """Of a fence that can run, also as pandoc and R Markdown write it: `{.python}`, `{r, …}`."""
    name = re.split(r"[\s,}]", token.info.strip().lstrip("{. "))[0].casefold()
    return LANGUAGES.get(name, "") if token.type == "fence" and token.level == 0 else ""


def _join(fences: Sequence[Token], path: str, first_line: int) -> Snippet | None:
    """Blank lines stand for whatever lies between fences, so that line numbers stay true."""
    placed = [(fence.map[0] + 1, fence.content) for fence in fences if fence.map]
    if not any(content.strip() for _, content in placed):
        return None
    top, code = placed[0][0], ""
    for start, content in placed:
        code += "\n" * (start - top - code.count("\n")) + content
    return Snippet(code, path, first_line + top, _language(fences[0]))
