"""The parts of a card, and the code in them."""

from __future__ import annotations

import ast
import builtins
import warnings
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from kb.errors import KbError
from kb.markup.cloze import numbers
from kb.methods.catalog import Method, methods

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from markdown_it import MarkdownIt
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
    tokens = _parser().parse(body)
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


def worked_example(method: Method) -> Snippet:
    """The Python fence in a method's docstring, read without importing the method."""
    module = ast.parse(method.path.read_text(encoding="utf-8"))
    docstring = ast.get_docstring(module, clean=False) or ""
    fences = [token for token in _parser().parse(docstring) if _is_python(token)]
    path = f"{method.package.replace('.', '/')}/{method.path.name}"
    snippet = _join(fences, path, module.body[0].lineno) if fences else None
    if snippet is None:
        raise KbError(f"{path}: the docstring has no worked example in a Python fence.")
    return snippet


def imported_names(code: str) -> set[str]:
    """The dotted names that the code takes from `kb.methods`, however it imports them."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they are for when the code runs
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    imports = [pair for node in nodes for pair in _imports(node)]
    bound = dict(imports)
    starred = [full.removesuffix("*") for name, full in imports if name == "*"]
    own = {
        *dir(builtins),
        *(n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store),
    }
    found = {full for _, full in imports}
    for node in nodes:
        first, *rest = _dotted(node)
        if first in bound:
            found.add(".".join([bound[first], *rest]))
        elif first and first not in own:
            found.update(package + first for package in starred)
    # The shape is kb.methods.family.name: anything shorter is only a package.
    paths = [name.split(".") for name in found if name.startswith("kb.methods.")]
    return {_public(parts) for parts in paths if len(parts) > 3 and parts[-1] != "*"}


def _public(parts: list[str]) -> str:
    """The name under which a family exports this, even if it was taken from the method's module."""
    package = ".".join(parts[:3])
    for method in methods().values():
        if (package, parts[3]) == (method.package, method.path.stem):
            for name in set(parts[4:5]) & set(method.exports):
                return f"{package}.{name}"
    return f"{package}.{parts[3]}"


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Without HTML blocks, a line such as `<details>` cannot swallow the heading below it.
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])


def section_name(inline: Token) -> str:
    name = inline.content.strip("*_: \t").casefold()
    return name if name in HEADINGS else "answer" if _says_answer(name) else ""


def _says_answer(line: str) -> bool:
    """The word alone, also in the plural or with its letters swapped."""
    return sorted(line.strip("#*_: \t").casefold()) in (sorted("answer"), sorted("answers"))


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


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that an import statement binds, with the dotted name it stands for."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (top, top)
    elif isinstance(node, ast.ImportFrom) and not node.level:
        for alias in node.names:
            yield alias.asname or alias.name, f"{node.module}.{alias.name}"


def _dotted(node: ast.AST) -> list[str]:
    """`a.b.c` as its parts; the first is empty for any other expression."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return [node.id if isinstance(node, ast.Name) else "", *reversed(parts)]
