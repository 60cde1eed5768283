"""The entries of a BibTeX file, with @string, `#` and crossref resolved. Values stay LaTeX."""

import logging
import re
from collections.abc import Iterator
from typing import NamedTuple

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from kb.errors import KbError, Problem
from kb.formats import limits
from kb.formats.bibliography.sources import MONTHS, refused

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # each failure is a Problem

# BibLaTeX and people write comments inside entries, which BibTeX's grammar has no place for.
COMMENT = re.compile(
    r"""^[ \t]*%(?:[% \t]*(?:@|\w+[ \t]*=|\}[ \t]*$).*|[^{}\n]*$)|(?<=[}"],)[ \t]*%[^{}\n]*$""",
    re.MULTILINE,
)
MARK = re.compile(r'(?<!\\)[{}"#]')
OWN = frozenset("title subtitle doi eprint abstract keywords annote annotation crossref".split())


class Block(NamedTuple):
    line: int
    type: str
    key: str
    fields: dict[str, str]


def read_blocks(text: str, path: str) -> tuple[list[Block], list[Problem]]:
    text = COMMENT.sub("", re.sub(r"\r\n?", "\n", text))
    strings = {month: month for month in MONTHS}
    blocks, problems = list[Block](), list[Problem]()
    for block in parse_string(text, parse_stack=[]).blocks:
        line = (block.start_line or 0) + 1
        unknown: list[str] = []
        try:
            if isinstance(block, model.ParsingFailedBlock):
                block = _despite_repeats(block)
            if isinstance(block, model.String):
                strings[block.key.lower()] = _value(block.value, strings, unknown)
            elif isinstance(block, model.Entry):
                fields = _fields(block, strings, unknown)
                blocks.append(Block(line, block.entry_type.lower(), block.key, fields))
            elif isinstance(block, model.ImplicitComment):
                problems += _strays(block.comment, path, line)
        except KbError as error:
            problems.append(refused(path, line, error))
        problems += [
            Problem(path, line, f"no @string defines `{name}`, so it is taken as text.", False)
            for name in unknown
        ]
    parents = {block.key.lower(): block for block in reversed(blocks)}
    works = (block for block in blocks if block.type not in ("xdata", "set"))
    return [_inheriting(block, parents) for block in works], problems


def _despite_repeats(block: model.ParsingFailedBlock) -> model.Block:
    """A key or a field that is given twice is no reason to lose an entry."""
    inner = block.ignore_error_block
    if inner is None:
        cause = getattr(block.error, "abort_reason", "").split(". ")[0].rstrip(". ")[:80]
        raise KbError(f"broken BibTeX ({cause}). Check its braces, quotes and commas.")
    return _despite_repeats(inner) if isinstance(inner, model.ParsingFailedBlock) else inner


def _strays(comment: str, path: str, line: int) -> Iterator[Problem]:
    for at, text in enumerate(comment.split("\n")):
        if re.match(r"\s*(?:@\w+\s+\S+,|\w+\{\S+,)\s*$", text):
            yield refused(path, line + at, "it does not start like `@article{key,`. Mend that.")


def _fields(entry: model.Entry, strings: dict[str, str], unknown: list[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for field in entry.fields:
        name, value = field.key.lower(), _value(field.value, strings, unknown)
        if name == "keywords" and name in fields:
            fields[name] += f", {value}"
        elif value.strip():
            fields.setdefault(name, value.strip())  # the first counts, as in BibTeX
    return fields


def _value(raw: str, strings: dict[str, str], unknown: list[str]) -> str:
    """The parser leaves `jan # " 1"` as it is."""
    value = ""
    for piece in _pieces(raw):
        if piece[:1] + piece[-1:] in ("{}", '""'):
            value += piece[1:-1]
        elif re.search(r'[={}"]', piece):
            raise KbError(f"a comma is missing or a brace is astray in `{piece[:40]}`. Mend it.")
        else:
            value += strings.get(piece.lower(), piece)
            if piece[:1].isalpha() and piece.lower() not in strings:
                unknown += [piece[:40]] if piece[:3].lower() not in MONTHS else []
        if len(value) > limits.CITATION_NOTES:
            raise KbError(f"a field has over {limits.CITATION_NOTES:,} characters. Shorten it.")
    return value


def _pieces(raw: str) -> Iterator[str]:
    start, depth, quoted, groups = 0, 0, False, 0
    for mark in MARK.finditer(raw):
        if mark[0] == "#" and not (depth or quoted):
            yield raw[start : mark.start()].strip()
            start, groups = mark.end(), 0
        elif mark[0] != "#":
            groups += not (depth or quoted)
            quoted ^= mark[0] == '"' and not depth
            depth += (mark[0] == "{") - (mark[0] == "}")
            if groups > 1:
                near = " ".join(raw[: mark.start()].split())[-40:]
                raise KbError(f"a comma is missing in `{near}`. Put one after each field.")
            if depth > limits.NESTING:
                raise KbError(f"its braces are nested over {limits.NESTING} deep. Remove some.")
    yield raw[start:].strip()


def _inheriting(block: Block, parents: dict[str, Block]) -> Block:
    """A parent's title is its child's book title. Its DOI and abstract are not the child's."""
    names = f"{block.fields.get('crossref', '')},{block.fields.get('xdata', '')}".lower()
    fields = block.fields
    for name in filter(None, map(str.strip, names.split(","))):
        if parent := parents.get(name):
            shared = {k: v for k, v in parent.fields.items() if k not in OWN and k != "url"}
            fields = {"booktitle": parent.fields.get("title", "")} | shared | fields
    return block._replace(fields=fields)
